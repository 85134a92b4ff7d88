//! The one material, and its palette textures.

use super::buffer::Buffer;
use super::push;
use crate::figure::Paint;
use anyhow::Result;
use serde_json::{Value, json};

/// A whole number of compression blocks, so that compressing the texture never mixes two paints.
const SWATCH_PIXELS: usize = 8;
const NEAREST_FILTER: u32 = 9728;

pub fn add_to(document: &mut Value, buffer: &mut Buffer) -> Result<()> {
    let mut texture = |name: &str, texel: fn(Paint) -> [u8; 3]| -> Result<Value> {
        let view = buffer.view(swatches(texel)?, None);
        let image =
            push(&mut document["images"], json!({"name": name, "mimeType": "image/png", "bufferView": view}));
        Ok(json!({"index": push(&mut document["textures"], json!({"source": image, "sampler": 0}))}))
    };
    let material = json!({
        "name": "Paint",
        "pbrMetallicRoughness": {
            "baseColorTexture": texture("colour", Paint::colour)?,
            "metallicRoughnessTexture": texture("finish", Paint::finish)?,
        },
        "emissiveTexture": texture("emission", Paint::emission)?,
        "emissiveFactor": [1.0, 1.0, 1.0],
    });
    document["materials"] = json!([material]);
    document["samplers"] = json!([{"magFilter": NEAREST_FILTER, "minFilter": NEAREST_FILTER}]);
    Ok(())
}

fn swatches(texel: fn(Paint) -> [u8; 3]) -> Result<Vec<u8>> {
    let row = Paint::ALL.map(|paint| texel(paint).repeat(SWATCH_PIXELS)).concat();
    let mut bytes = Vec::new();
    let mut encoder =
        png::Encoder::new(&mut bytes, (Paint::ALL.len() * SWATCH_PIXELS) as u32, SWATCH_PIXELS as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&row.repeat(SWATCH_PIXELS))?;
    writer.finish()?;
    Ok(bytes)
}

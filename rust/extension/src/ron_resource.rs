//! Makes `.ron` files resources, so that they can be picked in the inspector and exported games include them.

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, IResourceFormatLoader};
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::{recording, ron_file};
use serde::de::DeserializeOwned;

const EXTENSION: &str = "ron";

/// The text of a `.ron` file, such as an animator's profile. Load one like any other resource.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct RustCharacterRon {
    /// The file's contents. A node reads them when the resource is assigned to it.
    #[export(multiline)]
    pub text: GString,
    base: Base<Resource>,
}

impl RustCharacterRon {
    /// The error names the file, the line and the field.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        ron_file::parse(&self.text.to_string())
            .map_err(|error| format!("\"{}\", {error}", self.base().get_path()))
    }
}

#[derive(GodotClass)]
#[class(base = ResourceFormatLoader, init, tool, internal)]
pub struct RustCharacterRonLoader;

#[godot_api]
impl IResourceFormatLoader for RustCharacterRonLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        PackedStringArray::from([GString::from(EXTENSION)])
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "Resource" || class == RustCharacterRon::class_id().to_string_name()
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION {
            RustCharacterRon::class_id().to_gstring()
        } else {
            GString::new()
        }
    }

    fn load(
        &self,
        path: GString,
        _original_path: GString,
        _use_sub_threads: bool,
        _cache_mode: i32,
    ) -> Variant {
        let Some(mut file) = FileAccess::open(&path, ModeFlags::READ) else {
            return Error::ERR_FILE_CANT_OPEN.to_variant();
        };
        // One byte over the largest limit is enough for the parser to refuse the file.
        let length = file.get_length().min(recording::MAX_BYTES as u64 + 1);
        let bytes = file.get_buffer(length as i64);
        let text = GString::from(String::from_utf8_lossy(bytes.as_slice()).as_ref());
        Gd::from_init_fn(|base| RustCharacterRon { text, base }).to_variant()
    }
}

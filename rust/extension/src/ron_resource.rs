//! Makes `.ron` files resources, so that they can be picked in the inspector and exported games include them.

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, IResourceFormatLoader, IResourceFormatSaver};
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::{recording, ron_file};
use serde::Serialize;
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

/// Writes a value as a `.ron` file.
pub fn save_as_ron(value: &impl Serialize, path: &GString) -> Error {
    ron_file::to_text(value).map_or(Error::ERR_INVALID_DATA, |text| save_text(&GString::from(&text), path))
}

pub fn save_text(text: &GString, path: &GString) -> Error {
    let Some(mut file) = FileAccess::open(path, ModeFlags::WRITE) else {
        return FileAccess::get_open_error();
    };
    if file.store_string(text) { Error::OK } else { Error::ERR_FILE_CANT_WRITE }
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
        let text = GString::from(&ron_file::decode(bytes.as_slice()));
        Gd::from_init_fn(|base| RustCharacterRon { text, base }).to_variant()
    }
}

#[derive(GodotClass)]
#[class(base = ResourceFormatSaver, init, tool, internal)]
pub struct RustCharacterRonSaver;

#[godot_api]
impl IResourceFormatSaver for RustCharacterRonSaver {
    fn recognize(&self, resource: Option<Gd<Resource>>) -> bool {
        resource.is_some_and(|resource| resource.try_cast::<RustCharacterRon>().is_ok())
    }

    fn get_recognized_extensions(&self, resource: Option<Gd<Resource>>) -> PackedStringArray {
        self.recognize(resource).then(|| GString::from(EXTENSION)).into_iter().collect()
    }

    fn save(&mut self, resource: Option<Gd<Resource>>, path: GString, _flags: u32) -> Error {
        let file = resource.and_then(|resource| resource.try_cast::<RustCharacterRon>().ok());
        // The loader keeps only the start of a file that is too large.
        let text = file
            .map(|file| file.bind().text.clone())
            .filter(|text| text.to_string().len() <= recording::MAX_BYTES);
        text.map_or(Error::ERR_INVALID_DATA, |text| save_text(&text, &path))
    }
}

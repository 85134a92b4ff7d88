//! What the extension adds to the engine while it is loaded, besides its classes.

use std::cell::Cell;

use godot::classes::{GltfDocument, ResourceLoader};
use godot::prelude::*;

use crate::animator::{RustCharacterSpeedImporter, clear_cache};
use crate::ron_resource::RustCharacterRonLoader;

thread_local! {
    static ADDED: Cell<Option<(Gd<RustCharacterRonLoader>, Gd<RustCharacterSpeedImporter>)>> = const { Cell::new(None) };
}

pub fn add() {
    let (loader, importer) = (RustCharacterRonLoader::new_gd(), RustCharacterSpeedImporter::new_gd());
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    GltfDocument::register_gltf_document_extension(&importer);
    ADDED.set(Some((loader, importer)));
}

pub fn remove() {
    clear_cache();
    crate::controller::free_queries();
    if let Some((loader, importer)) = ADDED.take() {
        // A game has already dropped every loader that is not the engine's own; a reloading editor has not.
        if loader.get_reference_count() > 1 {
            ResourceLoader::singleton().remove_resource_format_loader(&loader);
        }
        GltfDocument::unregister_gltf_document_extension(&importer);
    }
}

//! What the extension adds to the engine while it is loaded, besides its classes.

use godot::classes::{ClassDb, GltfDocument, Os, ResourceLoader, ResourceSaver};
use godot::prelude::*;

use crate::animator::RustCharacterSpeedImporter;
use crate::ron_resource::{RustCharacterRonLoader, RustCharacterRonSaver};
use crate::world;

struct Added {
    loader: Gd<RustCharacterRonLoader>,
    saver: Gd<RustCharacterRonSaver>,
    /// None in an engine that was built without glTF.
    importer: Option<Gd<RustCharacterSpeedImporter>>,
}

/// One library serves the editor and exported games, so it holds the F1 help on purpose. gdext warns about that
/// in a game unless this variable names the warning.
pub fn allow_help_in_games() {
    const VARIABLE: &str = "GDRUST_SUPPRESSED_WARNINGS";
    let os = Os::singleton();
    if !os.has_feature("editor") {
        os.set_environment(VARIABLE, &format!("{},RegisterDocsInExport", os.get_environment(VARIABLE)));
    }
}

pub fn add() {
    let (loader, saver, importer) = (
        RustCharacterRonLoader::new_gd(),
        RustCharacterRonSaver::new_gd(),
        ClassDb::singleton().class_exists("GLTFDocument").then(RustCharacterSpeedImporter::new_gd),
    );
    ResourceSaver::singleton().add_resource_format_saver(&saver);
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    importer.iter().for_each(GltfDocument::register_gltf_document_extension);
    world::with(|added| *added = Some(Added { loader, saver, importer }));
}

pub fn remove() {
    let added = world::with(Option::take);
    world::clear();
    if let Some(Added { loader, saver, importer }) = added {
        // A game has already dropped every loader and saver that is not the engine's own; a reloading editor has not.
        if loader.get_reference_count() > 1 {
            ResourceLoader::singleton().remove_resource_format_loader(&loader);
        }
        if saver.get_reference_count() > 1 {
            ResourceSaver::singleton().remove_resource_format_saver(&saver);
        }
        importer.iter().for_each(GltfDocument::unregister_gltf_document_extension);
    }
}

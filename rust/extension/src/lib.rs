//! The Godot nodes of Rust Character: a thin layer over `rust_character_core`.

mod action;
mod animator;
mod busy;
mod camera;
mod containers;
mod controller;
mod convert;
mod direct;
mod dirty;
mod discovery;
mod editor;
mod hooks;
mod input;
mod kit;
mod landmarks;
mod network;
mod overlay;
mod problems;
mod recorder;
mod ron_resource;
mod services;
mod settings;
mod shapes;
mod stripped_engine;
mod threads;
mod world;

use godot::prelude::*;
use godot::sys;

struct RustCharacter;

/// The entry point that the `.gdextension` names.
#[unsafe(no_mangle)]
unsafe extern "C" fn rust_character_init(
    engine: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: these are the engine's own arguments, but for a look-up of the same type.
    unsafe { rust_character_start_gdext(stripped_engine::fill_gaps(engine), library, initialization) }
}

// SAFETY: the library defines no class other than those that gdext registers.
#[gdextension(entry_symbol = rust_character_start_gdext)]
unsafe impl ExtensionLibrary for RustCharacter {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Servers => services::allow_help_in_games(),
            InitStage::Scene => services::add(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            services::remove();
        }
    }
}

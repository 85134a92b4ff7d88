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
mod threads;
mod world;

use godot::prelude::*;

struct RustCharacter;

// SAFETY: the library defines no entry point or class other than those that gdext registers.
#[gdextension]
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

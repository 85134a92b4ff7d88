//! The Godot nodes of Rust Character: a thin layer over `rust_character_core`.

mod convert;
mod discovery;
mod problems;

use godot::prelude::*;

struct RustCharacter;

// SAFETY: the library defines no entry point or class other than those that gdext registers.
#[gdextension]
unsafe impl ExtensionLibrary for RustCharacter {}

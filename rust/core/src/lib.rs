//! The rules of Rust Character, with no engine in them.

#![forbid(unsafe_code)]

pub mod actions;
pub mod animation;
pub mod body;
pub mod boom;
pub mod character;
pub mod events;
pub mod intent;
pub mod kit;
pub mod lod;
pub mod movement;
pub mod net;
pub mod occlusion;
pub mod orbit;
pub mod preset;
pub mod recording;
pub mod ron_file;
pub mod settings;
pub mod snapshot;
pub mod targeting;
pub mod turn;

//! Generates the sample character: its skeleton, meshes and clips, and the GLB that holds them. The addon
//! links all but the last, for its built-in clips.

pub mod clips;
#[cfg(feature = "export")]
pub mod export;
pub mod figure;
pub mod motion;
pub mod rig;
#[cfg(feature = "export")]
pub mod variants;

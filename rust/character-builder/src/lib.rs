//! Generates the sample character: its skeleton, meshes and clips, and the GLB that holds them.

pub mod clips;
pub mod export;
pub mod figure;
pub mod motion;
pub mod rig;
pub mod variants;

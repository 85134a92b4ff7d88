//! Finds out how any animated model is built and moves, prepares its clips, and poses it.
//!
//! Once for each model, `import` turns a skeleton and its clips into an `AnimSet`. In each frame, a character's
//! `AnimState` advances, lists its weighted samples, blends them, and finishes the pose with `post`.
//!
//! "Model space" is the model node's local space, with +Y up. The "facing frame" is model space turned so
//! that +Z is the way the character faces and +X is its left; on the ground it is a `Vec2` of (x, z).

pub mod import;
pub(crate) mod math;
pub mod post;
pub mod rig;
pub mod runtime;
mod spring;
#[cfg(test)]
mod tests;

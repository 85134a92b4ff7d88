//! Finds out how any animated model is built and moves, prepares its clips, and decides what plays.
//!
//! Once for each model, [`analyse`] turns a [`Skeleton`] and its clips into an [`Analysis`]. On each frame,
//! [`Playback`] says which clips play with what weight, [`PoseTables`] or the engine blends them, and
//! [`Posture`] adjusts the pose that results.
//!
//! "Model space" is the model node's local space, with +Y up. The "facing frame" is model space turned so
//! that +Z is the way the character faces and +X is its left; on the ground it is a `Vec2` of (x, z).

mod analysis;
mod arm;
mod casting;
mod choosing;
mod clip;
mod clip_names;
mod crossfade;
mod cuts;
mod cutter;
mod easing;
mod footing;
mod gait;
mod gait_cycle;
mod hold;
mod jump;
mod layer;
mod limbs;
mod look;
mod playback;
mod posture;
mod profile;
mod reach;
mod rig;
mod roles;
mod shelf;
mod skeleton;
mod slowed_run;
mod stance;
mod stride;
mod table;
mod tables;
#[cfg(test)]
mod tests;
mod words;

pub use analysis::{Analysis, ClipInfo, ClipSource, analyse};
pub use clip::{Clip, Track};
pub use crossfade::Crossfade;
pub use cuts::{Cut, Looping, cut_action};
pub use footing::Ground;
pub use gait_cycle::GaitCycle;
pub use hold::{Gesture, HoldStyle};
pub use layer::{ActionPlayback, Layer, Slot};
pub use look::LookLimits;
pub use playback::{Playback, State};
pub use posture::{Posture, PostureInput, Surroundings};
pub use profile::{Facing, JumpTimes, Positive, Profile};
pub use rig::{Rig, Side};
pub use roles::{ACTION_ROLES, BONE_ROLES, BoneRole, CROUCHED, ClipRole, Pace, STANDING};
pub use skeleton::{Joint, Pose, Skeleton, Trs};
pub use stance::Stance;
pub use tables::PoseTables;

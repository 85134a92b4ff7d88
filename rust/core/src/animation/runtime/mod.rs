//! What runs in each frame. It touches no engine object, and a character's state is `Send`.

mod blend;
mod clip;
mod gait_cycle;
mod handover;
mod inertializer;
mod layer;
mod layer_effects;
mod locomotion;
mod set;
mod stance;
mod state;
mod traversal;

pub use self::blend::{Origin, Sample, Slot, blend};
pub use self::clip::{BakedClip, Channels, ClipId, Looping};
pub use self::handover::Handover;
pub use self::layer::{Ending, Layer, Playback};
pub use self::locomotion::MotionState;
pub use self::set::AnimSet;
pub use self::stance::{BLEND_SAMPLES, BLENDS_PER_PACE, Column, Gait, PACES, Stance};
pub use self::state::{AnimEvent, AnimInput, AnimState};
pub use self::traversal::{TraversalMove, TraversalView};

//! What clips are written with: poses, curves through them, and a gait generator.

mod curve;
mod gait;
mod pose;
mod solve;

pub use curve::{curve, smoothstep};
pub use gait::Gait;
pub use pose::Pose;

use crate::rig::Skeleton;
use glam::Vec3;

pub const FRAMES_PER_SECOND: f32 = 60.0;

#[derive(Clone)]
pub struct Clip {
    pub name: String,
    /// Evenly spaced, and both ends included: a loop's last frame repeats its first.
    pub frames: Vec<Skeleton>,
    /// The travel that a gait was made for, in metres a second.
    pub velocity: Option<Vec3>,
}

impl Clip {
    /// Samples a function from seconds to a pose.
    pub fn sampled(name: &str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        let last = (seconds * FRAMES_PER_SECOND).round() as usize;
        let frames = (0..=last).map(|frame| pose_at(frame as f32 / FRAMES_PER_SECOND).solve()).collect();
        Self { name: name.to_owned(), frames, velocity: None }
    }

    /// Passes smoothly through poses at their times in seconds.
    pub fn keyed(name: &str, keys: &[(f32, Pose)]) -> Self {
        let seconds = keys.last().expect("a clip has keys").0;
        Self::sampled(name, seconds, |time| Pose::between(keys, time))
    }
}

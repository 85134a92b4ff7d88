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
    /// What the clip is for. It is also the clip's name, except in a variant.
    pub role: &'static str,
    pub name: String,
    /// Evenly spaced, and both ends included: a loop's last frame repeats its first.
    pub frames: Vec<Skeleton>,
    pub loops: bool,
    /// The travel that a gait was made for, in metres a second.
    pub velocity: Option<Vec3>,
}

impl Clip {
    pub fn new(role: &'static str, frames: Vec<Skeleton>) -> Self {
        Self { role, name: role.to_owned(), frames, loops: false, velocity: None }
    }

    /// A loop, from a function of the phase, which goes from 0 to 1.
    pub fn cycle(role: &'static str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        Self { loops: true, ..Self::sampled(role, seconds, |time| pose_at(time / seconds)) }
    }

    /// Passes smoothly through poses at their times in seconds.
    pub fn keyed(role: &'static str, keys: &[(f32, Pose)]) -> Self {
        let seconds = keys.last().expect("a clip has keys").0;
        Self::sampled(role, seconds, |time| Pose::between(keys, time))
    }

    pub fn seconds(&self) -> f32 {
        (self.frames.len() - 1) as f32 / FRAMES_PER_SECOND
    }

    /// A gait's speed, rounded so that it is written as it was typed.
    pub fn speed_mps(&self) -> Option<f64> {
        const MILLIMETRES_PER_M: f64 = 1000.0;
        Some((f64::from(self.velocity?.length()) * MILLIMETRES_PER_M).round() / MILLIMETRES_PER_M)
    }

    fn sampled(role: &'static str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        let solve = |frame| pose_at(frame as f32 / FRAMES_PER_SECOND).solve();
        Self::new(role, (0..=frame_at(seconds)).map(solve).collect())
    }
}

pub fn frame_at(seconds: f32) -> usize {
    (seconds * FRAMES_PER_SECOND).round() as usize
}

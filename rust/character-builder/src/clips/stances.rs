//! Standing and crouching still. Other clips start from these poses.

use crate::motion::{Clip, Pose};
use crate::rig::Side::{Left, Right};
use std::f32::consts::TAU;

pub fn stand() -> Pose {
    Pose::ZERO
        .hips(0.0, -0.02, 0.0)
        .pelvis(2.0, -6.0, 0.0)
        .spine(-1.0, 3.0, 0.0)
        .arm(Left, -5.0, 13.0, -12.0, 24.0)
        .arm(Right, -7.0, 14.0, 6.0, 24.0)
        .wrist(Right, 0.0, 38.0)
        .foot(Left, 0.15, 0.0, 0.04)
        .foot(Right, -0.16, 0.0, -0.06)
        .ankle(Left, 0.0, 7.0)
        .ankle(Right, 0.0, 15.0)
}

/// Low enough that the whole figure, sword included, fits under 1.2 m.
pub fn crouch() -> Pose {
    stand()
        .hips(0.0, -0.5, -0.17)
        .pelvis(30.0, -8.0, 0.0)
        .spine(24.0, 6.0, 0.0)
        .gaze(8.0, 0.0, 0.0)
        .arm(Left, 40.0, 24.0, -25.0, 80.0)
        .arm(Right, 20.0, 30.0, 10.0, 60.0)
        .wrist(Right, 0.0, 35.0)
        .foot(Left, 0.16, 0.0, 0.07)
        .foot(Right, -0.16, 0.0, -0.2)
        .ankle(Left, 0.0, 10.0)
        .ankle(Right, 32.0, 12.0)
}

pub fn idle() -> Clip {
    breathing("idle", stand())
}

pub fn crouch_idle() -> Clip {
    breathing("crouch_idle", crouch())
}

/// Two breaths, and one slow shift of weight from foot to foot.
pub fn breathing(role: &'static str, stance: Pose) -> Clip {
    const SECONDS: f32 = 4.0;
    Clip::cycle(role, SECONDS, |phase| {
        let wave = |cycles: f32, lag: f32| ((phase * cycles - lag) * TAU).sin();
        let (breath, late_breath, shift) = (wave(2.0, 0.0), wave(2.0, 0.12), wave(1.0, 0.0));
        let mut motion = Pose::ZERO
            .hips(0.012 * shift, 0.004 * breath, 0.0)
            .pelvis(0.0, 0.0, 1.2 * shift)
            .spine(-1.5 * breath, wave(1.0, 0.1), -1.8 * shift)
            .gaze(-late_breath, 3.0 * wave(1.0, 0.05), 0.0);
        for side in [Left, Right] {
            motion = motion.shoulder(side, 1.5 * breath, 0.0, 0.0);
            motion = motion.arm(side, -1.5 * late_breath, late_breath, 0.0, 2.0 * late_breath);
        }
        stance.plus(motion)
    })
}

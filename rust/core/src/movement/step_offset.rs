//! Hides the body's sudden rises and drops on stairs from the model and the camera.

use glam::Vec3;

use super::ground::Ground;
use crate::body::Physics;
use crate::settings::movement::Settings;

/// Smaller bumps than this are not worth hiding, in metres.
const LEAST_BUMP: f32 = 0.003;
/// Above this speed over the ground, in m/s, the gap closes in proportion faster.
const BRISK_SPEED: f32 = 2.0;
/// The share of `step_catch_up` that remains for the last of the gap, so that it does close.
const LEAST_SHARE: f32 = 0.1;

/// How far a slope with `normal` lifts a body that crosses it by `motion`.
pub fn slope_rise(motion: Vec3, normal: Vec3, physics: &Physics) -> f32 {
    -physics.flat(motion).dot(normal) / physics.height(normal).max(0.1)
}

/// The part of a move's rise that the slopes at its two ends do not explain.
pub fn sudden_rise(moved: Vec3, before: Ground, after: Ground, physics: &Physics) -> f32 {
    let [first, second] = [before, after].map(|ground| slope_rise(moved, ground.normal, physics));
    let rise = physics.height(moved);
    let sudden = rise - rise.clamp(first.min(second).min(0.0), first.max(second).max(0.0));
    if sudden.abs() > LEAST_BUMP { sudden } else { 0.0 }
}

/// The gap between the model and the body after `dt`.
pub fn catch_up(gap: f32, ground_speed: f32, settings: &Settings, dt: f32) -> f32 {
    let half_step = (settings.step_height / 2.0).max(LEAST_BUMP);
    let share = (gap.abs() / half_step).max(LEAST_SHARE) * (ground_speed / BRISK_SPEED).max(1.0);
    gap - gap.signum() * (settings.step_catch_up * share * dt).min(gap.abs())
}

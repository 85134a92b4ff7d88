//! Ways for a value to follow its target. Each arrives exactly, so that a settled value costs nothing.

use std::f32::consts::{PI, TAU};

const ARRIVED: f32 = 1e-4;

pub fn move_toward(value: f32, target: f32, step: f32) -> f32 {
    if (target - value).abs() <= step { target } else { value + step.copysign(target - value) }
}

/// Closes the gap by a factor of e in each `1 / sharpness` seconds.
pub fn ease(value: f32, target: f32, sharpness: f32, dt: f32) -> f32 {
    let gap = value - target;
    if gap.abs() < ARRIVED { target } else { target + gap * (-sharpness * dt).exp() }
}

/// 0 up to `low`, 1 from `high`, and linear between them.
pub fn ramp(value: f32, low: f32, high: f32) -> f32 {
    if value <= low { 0.0 } else { ((value - low) / (high - low).max(f32::EPSILON)).min(1.0) }
}

/// The same angle, from -π to π.
pub fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

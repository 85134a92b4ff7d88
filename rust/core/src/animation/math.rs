//! Small helpers. Those that follow a target arrive exactly, so that a settled value costs nothing.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4};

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

/// The angle from forward towards the left of a direction in the facing frame.
pub fn bearing(direction: Vec2) -> f32 {
    direction.x.atan2(direction.y)
}

pub fn lowest_by<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (cost(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

pub fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// The axis of a rotation, with half of its angle as the length.
pub fn log(turn: Quat) -> Vec3A {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    Vec3A::from(turn.xyz().normalize_or_zero() * turn.xyz().length().atan2(turn.w))
}

/// The inverse of `log`, by the series of sin(x) / x and cos(x). It is good to six digits up to half a turn.
#[inline]
pub fn exp(turn: Vec3A) -> Quat {
    const fn term(sine: f32, cosine: f32) -> Vec4 {
        Vec4::new(1.0 / sine, 1.0 / sine, 1.0 / sine, 1.0 / cosine)
    }
    const SERIES: [Vec4; 5] =
        [term(362_880.0, 40_320.0), term(-5040.0, -720.0), term(120.0, 24.0), term(-6.0, -2.0), Vec4::ONE];
    const HIGHEST: Vec4 = term(-39_916_800.0, -3_628_800.0);
    let square = turn.length_squared();
    Quat::from_vec4(turn.extend(1.0) * SERIES.iter().fold(HIGHEST, |sum, &term| sum * square + term))
}

/// The point `share` of the way along evenly spaced ones, or zero if there are none.
pub fn sample_evenly(points: &[Vec3], share: f32) -> Vec3 {
    let Some(last) = points.len().checked_sub(1) else { return Vec3::ZERO };
    let place = share.clamp(0.0, 1.0) * last as f32;
    points[place as usize].lerp(points[(place as usize + 1).min(last)], place.fract())
}

/// As `ramp`, starting and ending gently.
pub fn smoothstep(value: f32, low: f32, high: f32) -> f32 {
    let share = ramp(value, low, high);
    share * share * (3.0 - 2.0 * share)
}

//! Speeding up, slowing down and turning.

use glam::{Quat, Vec3};

use super::Motion;
use crate::body::Physics;
use crate::settings::movement::Settings;
use crate::turn;

/// With `floor_stop_on_slope` off, it slips at the speed that the slope would give it in this many seconds.
const SLIP_TIME: f32 = 0.25;
/// A heading within this many radians of the tangent circles a lock target.
const CIRCLING: f32 = 0.12;

impl Motion {
    /// Eases the velocity toward `target`. Unless it floats, only the part across `up` is steered.
    pub fn accelerate(&mut self, target: Vec3, settings: &Settings, physics: &Physics, dt: f32) {
        let grip = if self.ground().is_some() || physics.floating { 1.0 } else { settings.air_control };
        let slope = self.ground().filter(|_| !physics.stops_on_slope);
        let slip = slope
            .map_or(Vec3::ZERO, |ground| physics.gravity.reject_from_normalized(ground.normal) * SLIP_TIME);
        let change = target + slip + self.momentum() - self.velocity;
        let change = if physics.floating { change } else { physics.flat(change) };
        let is_braking = target == Vec3::ZERO && settings.friction > 0.0;
        let rate = if is_braking { settings.friction } else { settings.acceleration };
        self.velocity += change.clamp_length_max(rate * grip * dt);
    }

    /// Replaces the velocity across `up`.
    pub fn set_flat_velocity(&mut self, velocity: Vec3) {
        let change = velocity + self.momentum() - self.velocity;
        self.velocity += change.reject_from_normalized(self.up);
    }

    /// Turns by at most `most` radians, the shorter way round. Returns whether it then faces `direction`.
    pub fn turn_toward(&mut self, direction: Vec3, most: f32) -> bool {
        let Some(goal) = direction.reject_from_normalized(self.up).try_normalize() else { return false };
        let angle = turn::angle_about(self.up, self.facing, goal);
        if angle.abs() <= most {
            self.facing = goal;
        } else if most > 0.0 {
            self.turn_by(Quat::from_axis_angle(self.up, most.copysign(angle)));
        }
        angle.abs() <= most
    }

    /// As `accelerate`, round a point at `to_centre`. Steps along the tangent would spiral outwards.
    pub fn circle(&mut self, target: Vec3, to_centre: Vec3, settings: &Settings, physics: &Physics, dt: f32) {
        let (inward, radius) = physics.flat(to_centre).normalize_and_length();
        let is_circling =
            self.ground().is_some() && radius > 0.0 && target.dot(inward).abs() < CIRCLING * target.length();
        if !is_circling {
            return self.accelerate(target, settings, physics, dt);
        }
        let closing = |velocity: Vec3| {
            physics.flat(velocity).reject_from_normalized(inward).length_squared() * dt / (2.0 * radius)
        };
        // The last step was a chord, and the inward direction has turned since.
        self.velocity += inward * closing(self.velocity);
        self.accelerate(target.reject_from_normalized(inward), settings, physics, dt);
        self.velocity += inward * closing(self.velocity);
    }
}

//! Jumping, with coyote time and a short hop.

use glam::Vec3;

use super::Motion;
use super::step_offset::slope_rise;
use crate::body::Physics;
use crate::settings::movement::Settings;

/// A jump uphill leaves the slope with at least this share of its speed.
const LEAST_CLEARANCE: f32 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Jump {
    /// Seconds for which a jump still works off the ground.
    pub(crate) grace: f32,
    /// The rise is a jump's own, so letting go may cut it short.
    pub(crate) may_cut: bool,
    pub(crate) air_jumps_used: i32,
}

impl Motion {
    /// The speed over the ground at which a full jump comes down `way` from where it left. Infinite if it is too high.
    pub fn leap_speed(&self, way: Vec3, settings: &Settings, gravity: f32) -> f32 {
        let (pull, drop) = (gravity * settings.gravity_scale, settings.jump_height - way.dot(self.up));
        let seconds = (2.0 * settings.jump_height / pull).sqrt()
            + (2.0 * drop / (pull * settings.fall_gravity_scale)).sqrt();
        Some(way.reject_from_normalized(self.up).length() / seconds)
            .filter(|speed| *speed > 0.0)
            .unwrap_or(f32::INFINITY)
    }
}

impl Jump {
    pub fn advance(&mut self, motion: &mut Motion, held: bool, settings: &Settings, dt: f32) {
        let rising = (motion.velocity - motion.momentum()).dot(motion.up);
        let on_ground = motion.ground().is_some() && rising <= super::LEAST_LAUNCH_SPEED;
        self.grace = if on_ground { settings.coyote_time + dt } else { (self.grace - dt).max(0.0) };
        if on_ground {
            self.air_jumps_used = 0;
        }
        if self.may_cut && rising > 0.0 && !held {
            motion.velocity -= motion.up * rising * (1.0 - settings.short_hop.min(1.0));
        }
        self.may_cut &= rising > 0.0 && held;
    }

    /// Returns whether it could jump.
    pub fn launch(&mut self, motion: &mut Motion, settings: &Settings, physics: &Physics) -> bool {
        let in_air = self.grace <= 0.0;
        if physics.floating
            || settings.jump_height == 0.0
            || (in_air && self.air_jumps_used >= settings.air_jumps)
        {
            return false;
        }
        let strength = if in_air { settings.air_jump_strength } else { 1.0 };
        let pull = physics.height(-physics.gravity).max(0.0) * settings.gravity_scale;
        let speed = strength * (2.0 * pull * settings.jump_height).sqrt();
        let slope = motion.ground().filter(|ground| !ground.on_edge);
        let climb = slope.map_or(0.0, |ground| slope_rise(motion.velocity, ground.normal, physics));
        let (speed, rising) =
            (speed.max(climb + LEAST_CLEARANCE * speed), physics.height(motion.velocity - motion.momentum()));
        motion.velocity += physics.up * (speed - rising).max(0.0);
        motion.leave_ground(physics);
        *self = Self {
            grace: 0.0,
            may_cut: rising < speed,
            air_jumps_used: self.air_jumps_used + i32::from(in_air),
        };
        true
    }

    /// Something else threw or moved the character, and the jump button has no say in it.
    pub fn forget(&mut self) {
        (self.grace, self.may_cut) = (0.0, false);
    }
}

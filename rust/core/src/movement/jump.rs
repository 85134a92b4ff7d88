//! Jumping, with coyote time and a short hop.

use serde::{Deserialize, Serialize};

use super::Motion;
use crate::body::Physics;
use crate::settings::movement::Settings;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Jump {
    /// Seconds for which a jump still works off the ground.
    grace: f32,
    /// The rise is a jump's own, so letting go may cut it short.
    may_cut: bool,
}

impl Jump {
    pub fn advance(&mut self, motion: &mut Motion, held: bool, settings: &Settings, dt: f32) {
        let rising = (motion.velocity - motion.momentum).dot(motion.up);
        let on_ground = motion.ground.is_some() && rising <= super::LEAST_LAUNCH_SPEED;
        self.grace = if on_ground { settings.coyote_time + dt } else { (self.grace - dt).max(0.0) };
        if self.may_cut && rising > 0.0 && !held {
            motion.velocity -= motion.up * rising * (1.0 - settings.short_hop.min(1.0));
        }
        self.may_cut &= rising > 0.0 && held;
    }

    pub fn is_possible(&self, physics: &Physics) -> bool {
        self.grace > 0.0 && !physics.floating
    }

    pub fn launch(&mut self, motion: &mut Motion, settings: &Settings, physics: &Physics) {
        let speed = (2.0 * physics.height(-physics.gravity).max(0.0) * settings.jump_height).sqrt();
        motion.velocity += physics.up * (speed - physics.height(motion.velocity - motion.momentum));
        motion.leave_ground(physics);
        *self = Self { grace: 0.0, may_cut: true };
    }

    /// Something else threw or moved the character, and the jump button has no say in it.
    pub fn forget(&mut self) {
        *self = Self::default();
    }
}

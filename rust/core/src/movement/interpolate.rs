//! The motion between two known ones, for a character that is shown and not simulated.

use glam::Quat;

use super::traversal::{Knockdown, Mantle, Traversal};
use super::{Motion, TELEPORT_DISTANCE};
use crate::turn;

impl Motion {
    /// Whether it is further from `earlier` than `seconds` of moving explain.
    pub fn has_teleported_from(&self, earlier: &Self, seconds: f32) -> bool {
        let speed = self.velocity.length().max(earlier.velocity.length());
        self.position.distance(earlier.position) > TELEPORT_DISTANCE + 2.0 * speed * seconds
    }

    /// Goes to `share` of the way. Returns the angle that the whole way turns by.
    pub fn pass_between(&mut self, from: &Self, to: &Self, share: f32) -> f32 {
        let angle = turn::angle_about(to.up, from.facing, to.facing);
        self.position = from.position.lerp(to.position, share);
        self.velocity = from.velocity.lerp(to.velocity, share);
        self.travel_velocity = from.travel_velocity.lerp(to.travel_velocity, share);
        self.step_offset = from.step_offset + (to.step_offset - from.step_offset) * share;
        self.up = from.up.lerp(to.up, share).normalize_or(to.up);
        self.face(Quat::from_axis_angle(to.up, angle * (share - 1.0)) * to.facing);
        angle
    }
}

impl Traversal {
    /// As it was `seconds` earlier, as far as its timer says.
    pub fn earlier_by(self, seconds: f32) -> Self {
        match self {
            Self::Mantle(mantle) => Self::Mantle(Mantle { elapsed: mantle.elapsed - seconds, ..mantle }),
            Self::Knockdown(Knockdown::GettingUp(elapsed)) => {
                Self::Knockdown(Knockdown::GettingUp((elapsed - seconds).max(0.0)))
            }
            other => other,
        }
    }
}

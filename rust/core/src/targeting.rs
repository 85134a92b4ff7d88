//! Chooses what a character means among several things: what to use, and what to lock on to.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use crate::turn::angle_about;

/// Radians to either side within which something can be used.
const USE_ANGLE: f32 = 1.05;
/// Something within this many metres of the body's own outline is at its feet, on any side.
const UNDERFOOT: f32 = 0.25;
/// Something that is a radian aside counts as this many times further away again.
const COST_OF_ANGLE: f32 = 2.0;

/// Where a character is looking from.
#[derive(Clone, Copy)]
pub struct Outlook {
    pub ahead: Vec3,
    pub up: Vec3,
}

impl Outlook {
    /// To the right, in radians.
    fn bearing(self, way: Vec3) -> f32 {
        let [ahead, way] = [self.ahead, way].map(|vector| vector.reject_from_normalized(self.up));
        -angle_about(self.up, ahead, way)
    }

    /// The lowest cost wins. None for what is beside or behind it. `way` leads to the thing's middle.
    pub fn cost_to_use(self, way: Vec3, body_radius: f32) -> Option<f32> {
        let (angle, distance) = (self.bearing(way).abs(), way.reject_from_normalized(self.up).length());
        (angle < USE_ANGLE || distance < body_radius + UNDERFOOT)
            .then_some(distance * (1.0 + COST_OF_ANGLE * angle))
    }

    /// Whatever is ahead comes before all that is behind.
    pub fn cost_to_lock(self, way: Vec3) -> (bool, f32) {
        let angle = self.bearing(way).abs();
        (angle > FRAC_PI_2, way.length() * (1.0 + COST_OF_ANGLE * angle))
    }

    /// For a change from the target that is ahead to the next on the right, or the left. It goes round.
    pub fn cost_to_switch(self, way: Vec3, to_right: bool) -> (bool, f32) {
        let angle = if to_right { self.bearing(way) } else { -self.bearing(way) };
        (angle < 0.0, angle)
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    const NORTH: Outlook = Outlook { ahead: Vec3::NEG_Z, up: Vec3::Y };

    #[test]
    fn what_is_ahead_or_underfoot_can_be_used() {
        let cost = |x, z| NORTH.cost_to_use(vec3(x, -0.9, z), 0.3);
        assert!(cost(0.0, -2.0) < cost(1.1, -1.0) && cost(0.4, -1.0) < cost(0.0, -2.5));
        assert!(cost(0.0, 0.3).is_some() && cost(0.0, 1.0).is_none() && cost(1.0, 0.0).is_none());
    }

    #[test]
    fn switching_goes_to_the_nearest_on_that_side_and_then_round() {
        let [left, right, far_right] = [-1.0, 1.0, 4.0].map(|x| vec3(x, 0.0, -5.0));
        let cost = |way| NORTH.cost_to_switch(way, true);
        assert!(cost(right) < cost(far_right) && cost(far_right) < cost(left));
        assert!(NORTH.cost_to_switch(left, false) < NORTH.cost_to_switch(right, false));
    }
}

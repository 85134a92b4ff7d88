//! Crosses a navigation link by the intent that a player would give.

use glam::Vec3;

use super::flat;
use crate::actions::StateName;

/// A link's end that is this many metres lower, and no further away over the ground than the second, is dropped to.
const DROP: (f32, f32) = (0.5, 2.5);
/// One that is this many metres higher is jumped at from this near, or at a wall.
const LEDGE: (f32, f32) = (0.5, 1.6);
/// Slower than this, in m/s, a wall has stopped it.
const STOPPED: f32 = 0.2;
/// It jumps this much faster than would just get there.
const MARGIN: f32 = 1.05;

/// A character on a link.
pub struct Crossing {
    pub ends: [Vec3; 2],
    pub position: Vec3,
    pub velocity: Vec3,
    pub state: StateName,
    /// The floor ends before its next decision.
    pub is_at_edge: bool,
    pub is_by_ladder: bool,
    pub is_held_up: bool,
    pub holds_jump: bool,
    /// The speed at which a jump from here lands on the end.
    pub leap_speed: f32,
}

pub struct Order {
    /// A unit vector or zero, and the speed along it. None is its usual one.
    pub direction: Vec3,
    pub speed: Option<f32>,
    pub jump: bool,
}

impl Crossing {
    /// None in mid-jump, where it keeps its course.
    pub fn order(&self) -> Option<Order> {
        let ([from, to], way) = (self.ends, self.ends[1] - self.position);
        // On a ladder the end may be straight above or below.
        let along = flat(to - from).normalize_or_zero();
        let direction = if self.state == StateName::Climb { along } else { flat(way).normalize_or(along) };
        let is_drop = to.y - from.y < -DROP.0 && flat(to - from).length() < DROP.1;
        let is_walked = is_drop || (self.is_by_ladder && (to.y - from.y).abs() > LEDGE.0);
        match self.state {
            StateName::Air if !is_drop && way.dot(along) > 0.0 => None,
            // Turning back to an end that it has passed, it would catch the ledge that it has left.
            StateName::Air if is_drop && way.dot(along) <= 0.0 => {
                Some(Order { direction: Vec3::ZERO, speed: None, jump: false })
            }
            StateName::Idle | StateName::Move if !is_walked => {
                let is_stopped = self.is_held_up && flat(self.velocity).length() < STOPPED;
                let is_under_ledge = way.y > LEDGE.0 && flat(way).length() < LEDGE.1;
                let jump = (self.is_at_edge || is_stopped || is_under_ledge) && !self.holds_jump;
                Some(Order { direction, speed: (way.y <= LEDGE.0).then_some(self.leap_speed * MARGIN), jump })
            }
            _ => Some(Order { direction, speed: None, jump: false }),
        }
    }
}

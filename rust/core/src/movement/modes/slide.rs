//! Sliding out of a sprint.

use glam::Vec3;

use super::traversal::{Controls, Outcome, Traversal};
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::Body;
use crate::movement::Motion;
use crate::movement::probe::Probe;

/// It starts from this share of the sprint's speed.
const LEAST_SPRINT: f32 = 0.7;
/// It ends below this share of the speed that it started with.
const SPENT: f32 = 0.3;
/// Downhill it reaches at most this many times that speed.
const FASTEST: f32 = 2.0;
/// Seconds that it lasts with crouch let go, and that it goes on over a gap.
const SHORTEST: f32 = 0.35;
const FLIGHT: f32 = 0.3;
/// In radians a second.
const STEERING: f32 = 1.2;
/// A slope pulls by this many times its share of gravity, so that an ordinary hill carries it on.
const DOWNHILL: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sliding {
    pub first_speed: f32,
    pub elapsed: f32,
    pub in_air: f32,
}

impl Sliding {
    pub(crate) fn begin(motion: &Motion, run_speed: f32) -> Option<Self> {
        let first_speed = motion.travel_velocity.length();
        (motion.ground().is_some() && first_speed > LEAST_SPRINT * run_speed).then_some(Self {
            first_speed,
            elapsed: 0.0,
            in_air: 0.0,
        })
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (physics, dt) = (probe.physics, controls.dt);
        let mut velocity = physics.flat(motion.velocity - motion.momentum());
        self.elapsed += dt;
        self.in_air = if motion.ground().is_some() { 0.0 } else { self.in_air + dt };
        if let Some(ground) = motion.ground() {
            velocity += physics.flat(physics.gravity.reject_from_normalized(ground.normal)) * DOWNHILL * dt;
            velocity = velocity.move_towards(Vec3::ZERO, probe.settings.slide_friction * dt);
        }
        let speed = velocity.length().min(FASTEST * self.first_speed);
        let is_over = speed < SPENT * self.first_speed || (!controls.crouch_held && self.elapsed > SHORTEST);
        if is_over || self.in_air > FLIGHT {
            return Outcome::Finish(velocity);
        }
        let steered = crate::turn::toward(
            velocity.normalize_or(motion.facing),
            controls.heading.normalize_or(velocity.normalize_or(motion.facing)),
            motion.up,
            STEERING * dt,
        );
        motion.set_flat_velocity(steered * speed);
        motion.turn_toward(steered, probe.settings.turn_speed * dt);
        Outcome::Continue(Traversal::Slide(self))
    }

    pub(super) fn view(&self, motion: &Motion, sole: Vec3) -> TraversalView {
        let pitch =
            motion.ground().map_or(0.0, |ground| ground.normal.dot(motion.facing).clamp(-1.0, 1.0).asin());
        TraversalView { pitch, progress: self.elapsed, ..TraversalView::at(TraversalMove::Slide, sole) }
    }
}

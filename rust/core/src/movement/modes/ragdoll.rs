//! Being knocked down, and getting up. The collider flies and skids as a limp body would, and the engine's ragdoll is
//! kept with it. So where the character gets up is the same on every peer and in every replay, whatever its limbs do.

use glam::Vec3;

use super::traversal::{Controls, Outcome, Traversal};
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::Body;
use crate::movement::Motion;
use crate::movement::probe::Probe;

/// Of a body on the ground, as a share of its weight.
const FRICTION: f32 = 0.7;
const WATER_DRAG: f32 = 8.0;
/// In legs: how far the hips may stray from the collider, and how much further they are pulled back from, and lost.
const PLAY: f32 = 0.5;
const TAUT: f32 = 0.05;
const LOST: f32 = 3.0;
/// The sharpness of that pull.
const TETHER: f32 = 8.0;
/// In m/s.
const BLOW: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Knockdown {
    Ragdoll,
    /// For this many seconds.
    GettingUp(f32),
}

impl Knockdown {
    /// What a limb gets beyond the body's own change of speed. The head gets more and the feet less, so that it falls over.
    pub fn topple(change: Vec3, from_hips: Vec3, up: Vec3, leg: f32) -> Vec3 {
        const SHARE: f32 = 0.55;
        change.reject_from_normalized(up) * SHARE * from_hips.dot(up) / leg
    }

    pub(super) fn tick(
        self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (physics, dt) = (probe.physics, controls.dt);
        let gravity = physics.gravity * probe.settings.gravity_scale;
        if let Some(ground) = motion.ground() {
            let velocity = physics.flat(motion.velocity + gravity.reject_from_normalized(ground.normal) * dt);
            motion.set_flat_velocity(
                velocity.move_towards(Vec3::ZERO, FRICTION * gravity.dot(ground.normal).abs() * dt),
            );
        } else if physics.floating {
            motion.velocity *= (-FRICTION * dt).exp();
        }
        let water = controls
            .landmarks
            .water
            .and_then(|water| Some((water.current, water.lift_at(probe.sole(), physics)?)));
        if let Some((current, lift)) = water.filter(|_| probe.settings.swim_speed > 0.0) {
            motion.velocity =
                motion.velocity.lerp(current + physics.up * lift, 1.0 - (-WATER_DRAG * dt).exp())
                    - gravity * dt;
        }
        match self {
            Self::GettingUp(elapsed)
                if elapsed >= probe.settings.get_up_time || water.is_some() && motion.ground().is_none() =>
            {
                Outcome::Finish(motion.velocity)
            }
            Self::GettingUp(elapsed) => {
                Outcome::Continue(Traversal::Knockdown(Self::GettingUp(elapsed + dt)))
            }
            Self::Ragdoll => Outcome::Continue(Traversal::Knockdown(self)),
        }
    }

    /// The change of velocity that keeps the limbs with the collider, or None if they are too far to bring back. The hips
    /// are `offset` from the sole, and `slip` is their velocity beside it. `kick` is how much that has just changed.
    pub fn tether(offset: Vec3, slip: Vec3, kick: Vec3, up: Vec3, leg: f32, dt: f32) -> Option<Vec3> {
        let free = offset.reject_from_normalized(up).clamp_length_max(PLAY * leg)
            + up * offset.dot(up).clamp(0.0, (1.0 + PLAY) * leg);
        let (outward, stretch) = (offset - free).normalize_and_length();
        let pull = (stretch * TETHER * TETHER + slip.dot(outward) * 2.0 * TETHER).max(0.0) * dt;
        // A blow to the body is one to the limbs, unless they are going that way already.
        let blow = if kick.length() > BLOW {
            kick * (-slip.dot(kick) / kick.length_squared()).clamp(0.0, 1.0)
        } else {
            Vec3::ZERO
        };
        let is_taut = stretch > TAUT * leg;
        (stretch < LOST * leg).then(|| blow - if is_taut { outward * pull } else { Vec3::ZERO })
    }

    pub(super) fn view(&self, sole: Vec3, get_up_time: f32) -> Option<TraversalView> {
        let Self::GettingUp(elapsed) = self else { return None };
        Some(TraversalView {
            progress: (elapsed / get_up_time).min(1.0),
            ..TraversalView::at(TraversalMove::GetUp, sole)
        })
    }
}

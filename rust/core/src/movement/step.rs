//! Finds the way over a step: up, across and down again. It only probes; the caller moves.

use glam::Vec3;

use super::footing::Ground;
use super::probe::{Probe, SLACK};
use crate::body::{Body, Contact, Contacts};

/// The least that a collider must overlap a step to come down on it, in metres.
const LEAST_OVERLAP: f32 = 0.012;
/// A contact whose normal rises less than this is beside the collider and not yet under it.
const SHEER: f32 = 0.25;
/// A long motion is cut into pieces so that each meets one riser, but into no more than this.
const MOST_PIECES: f32 = 8.0;

impl<B: Body> Probe<'_, B> {
    /// Where `motion` ends if the body steps over what is in its way. `walls` stopped the plain move.
    pub(super) fn step_over(
        &mut self,
        start: Vec3,
        ground: Ground,
        motion: Vec3,
        walls: &Contacts,
    ) -> Option<(Vec3, Ground)> {
        let riser =
            walls.iter().find(|wall| wall.normal.dot(motion) < 0.0 && self.is_riser(wall, start, ground));
        if riser.is_none() && !walls.is_empty() && !ground.on_edge {
            return None;
        }
        // A slow or glancing approach would otherwise come down beside the step for ever.
        let unmounted = riser.filter(|riser| !ground.on_edge || self.physics.height(riser.normal) < SHEER);
        let inward =
            unmounted.map_or(Vec3::ZERO, |riser| -self.physics.flat(riser.normal).normalize_or_zero());
        let motion = motion + inward * (LEAST_OVERLAP - motion.dot(inward)).max(0.0);

        let pieces = (motion.length() / (2.0 * self.least_tread())).ceil().clamp(1.0, MOST_PIECES);
        let mut reached = self.stride(start, ground, motion / pieces)?;
        for _ in 1..pieces as usize {
            let Some(further) = self.stride(reached.0, reached.1, motion / pieces) else { break };
            reached = further;
        }
        Some(reached)
    }

    /// The height of the highest step that can be taken from here.
    pub(super) fn step_limit(&self, position: Vec3, ground: Ground) -> f32 {
        self.sole_height(position) + ground.level + self.settings.step_height + SLACK
    }

    /// Whether a wall has a tread on top, within reach. It takes only rays, and one for a tall wall.
    fn is_riser(&mut self, wall: &Contact, position: Vec3, ground: Ground) -> bool {
        let limit = self.step_limit(position, ground);
        // Looking straight out from the axis keeps a box's corner from seeing the wall beside it.
        let outward = self.physics.flat(wall.normal).normalize_or_zero();
        let axis = position + self.physics.hull.sole;
        let ahead = axis + outward * (wall.point - axis).dot(outward);
        let point = self.at_height(ahead, self.physics.height(wall.point).min(limit));
        self.tread_beyond(&Contact { point, ..*wall }, limit).is_some()
    }

    fn stride(&mut self, from: Vec3, ground: Ground, motion: Vec3) -> Option<(Vec3, Ground)> {
        let limit = self.step_limit(from, ground);
        let top = limit + SLACK;
        let (mut raised, _) = self.sweep_vertically(from, top - self.sole_height(from));
        if self.physics.flat(raised - from).length() > SLACK {
            // It overlapped the riser, and that sweep went on pushing it out.
            (raised, _) =
                self.sweep_vertically(raised - motion.normalize() * SLACK, top - self.sole_height(raised));
        }
        let across = self.sweep_across(raised, motion + self.physics.flat(from - raised));
        let drop = self.physics.height(across - from) + self.settings.step_height + SLACK;
        let (landing, contacts) = self.lower(across, drop, motion);
        Some((landing, self.ground_among(&contacts, landing, limit)?))
    }
}

//! Finds the way over a step: up, across and down again. It only probes; the caller moves.

use glam::Vec3;

use super::footing::Ground;
use super::probe::{Probe, SLACK};
use crate::body::{Body, Contacts};

/// The least that a collider must overlap a step to come down on it, in metres.
const LEAST_OVERLAP: f32 = 0.012;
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
        let limit = self.step_limit(start, ground);
        let least_tread = self.least_tread();
        let low_wall = walls.iter().find(|wall| self.room_beyond(wall, limit, least_tread) > 2.0 * SLACK);
        if low_wall.is_none() && !walls.is_empty() && !ground.on_edge {
            return None;
        }
        let inward = low_wall.map_or(Vec3::ZERO, |wall| -self.physics.flat(wall.normal).normalize_or_zero());
        // A slow or glancing approach would otherwise come down beside the step for ever.
        let shortfall = if ground.on_edge { 0.0 } else { (LEAST_OVERLAP - motion.dot(inward)).max(0.0) };
        let motion = motion + inward * shortfall;

        let pieces = (motion.length() / (2.0 * least_tread)).ceil().clamp(1.0, MOST_PIECES);
        let mut reached = self.stride(start, ground, motion / pieces, inward)?;
        for _ in 1..pieces as usize {
            let Some(further) = self.stride(reached.0, reached.1, motion / pieces, inward) else { break };
            reached = further;
        }
        Some(reached)
    }

    /// The height of the highest step that can be taken from here.
    pub(super) fn step_limit(&self, position: Vec3, ground: Ground) -> f32 {
        self.sole_height(position) + ground.level + self.settings.step_height + SLACK
    }

    fn stride(&mut self, from: Vec3, ground: Ground, motion: Vec3, inward: Vec3) -> Option<(Vec3, Ground)> {
        let limit = self.step_limit(from, ground);
        let (raised, _) = self.sweep_vertically(from, limit + SLACK - self.sole_height(from));
        let across = self.sweep_across(raised, motion);
        let drop = self.physics.height(across - from) + self.settings.step_height + SLACK;
        let (landing, contacts) = self.sweep_vertically(across, -drop);
        let ground = self.ground_among(&contacts, landing, limit)?;
        (!self.is_on_sliver(from, landing, inward)).then_some((landing, ground))
    }

    /// A flat-bottomed collider rests level on any ledge, so the room ahead tells whether it is a tread.
    fn is_on_sliver(&mut self, from: Vec3, landing: Vec3, inward: Vec3) -> bool {
        let has_risen = self.physics.height(landing - from) > 4.0 * SLACK;
        if self.physics.hull.rounding > 0.0 || !has_risen || inward == Vec3::ZERO {
            return false;
        }
        let needed = self.least_tread() - (landing - from).dot(inward);
        needed > 0.0 && {
            let ahead = self.body.sweep(landing + self.physics.up * 4.0 * SLACK, inward * needed, None);
            ahead.contacts.iter().any(|contact| contact.normal.dot(inward) < -self.physics.floor_cosine)
        }
    }
}

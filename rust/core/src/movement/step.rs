//! Finds the way over a step: up, across and down again. It only probes; the caller moves.

use glam::Vec3;

use super::ground::Ground;
use super::probe::{Probe, SLACK};
use super::step_offset::slope_rise;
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
        let ground = self.ground_ahead(ground, motion);
        let mut opposing = walls.iter().filter(|wall| wall.normal.dot(motion) < 0.0);
        let (riser, tread) =
            opposing.find_map(|wall| Some((wall, self.tread_above(wall, start, ground)?))).unzip();
        if riser.is_none() && !walls.is_empty() && !ground.on_edge {
            return None;
        }
        // A slow or glancing approach would otherwise come down beside the step for ever.
        let unmounted = riser.filter(|riser| !ground.on_edge || self.physics.height(riser.normal) < SHEER);
        let inward =
            unmounted.map_or(Vec3::ZERO, |riser| -self.physics.flat(riser.normal).normalize_or_zero());
        let motion = motion + inward * (LEAST_OVERLAP - motion.dot(inward)).max(0.0);

        let pieces = (motion.length() / (2.0 * self.least_tread())).ceil().clamp(1.0, MOST_PIECES);
        let mut reached = self.stride(start, ground, tread, motion / pieces)?;
        if unmounted.is_some() && pieces == 1.0 && self.physics.height(reached.0 - start) < SLACK {
            // Godot Physics now and then lowers a collider straight through a corner that it only just overlaps.
            let deeper = self.stride(start, ground, tread, motion + inward * LEAST_OVERLAP);
            reached = deeper.filter(|(end, _)| self.physics.height(*end - start) > SLACK).unwrap_or(reached);
        }
        for _ in 1..pieces as usize {
            let Some(further) = self.stride(reached.0, reached.1, None, motion / pieces) else { break };
            reached = further;
        }
        Some(reached)
    }

    /// The height of the highest step that can be taken from here.
    pub(super) fn step_limit(&self, position: Vec3, ground: Ground) -> f32 {
        self.sole_height(position) + ground.level + self.settings.step_height + SLACK
    }

    /// A step is measured from its own foot, which uphill is above where a round collider touches the slope.
    fn ground_ahead(&self, ground: Ground, motion: Vec3) -> Ground {
        let rounding = if ground.on_edge { 0.0 } else { self.physics.hull.rounding };
        let to_front = (motion.normalize_or_zero() + self.physics.flat(ground.normal)) * rounding;
        Ground { level: ground.level + slope_rise(to_front, ground.normal, self.physics).max(0.0), ..ground }
    }

    /// The height of the tread on top of a wall, if one is within reach. A tall wall costs one ray.
    fn tread_above(&mut self, wall: &Contact, position: Vec3, ground: Ground) -> Option<f32> {
        let limit = self.step_limit(position, ground);
        // Looking straight out from the axis keeps a box's corner from seeing the wall beside it.
        let outward = self.physics.flat(wall.normal).normalize_or_zero();
        let axis = position + self.physics.hull.sole;
        let ahead = axis + outward * (wall.point - axis).dot(outward);
        let point = self.at_height(ahead, self.physics.height(wall.point).min(limit));
        self.tread_beyond(&Contact { point, ..*wall }, limit).map(|tread| self.physics.height(tread.point))
    }

    /// `tread` is the height of the step ahead, if that is known.
    fn stride(
        &mut self,
        from: Vec3,
        ground: Ground,
        tread: Option<f32>,
        motion: Vec3,
    ) -> Option<(Vec3, Ground)> {
        let (physics, limit) = (self.physics, self.step_limit(from, ground));
        let miss = |end: Vec3| physics.flat(end - from).distance(motion);
        let mut across = self.cross_at(limit + SLACK, from, motion);
        if miss(across) > motion.length() / 10.0 {
            // Raised by a whole step, it may have met the top of a doorway that it fits through.
            let surface = tread.unwrap_or(self.sole_height(from) + ground.level);
            let lower = self.cross_at(surface + SLACK, from, motion);
            across = if miss(lower) < miss(across) { lower } else { across };
        }
        let drop = physics.height(across - from) + self.settings.step_height + SLACK;
        let (landing, contacts) = self.lower(across, drop, motion);
        Some((landing, self.ground_among(&contacts, landing, limit)?))
    }

    /// Where `motion` ends with the collider's bottom first raised to `height`.
    fn cross_at(&mut self, height: f32, from: Vec3, motion: Vec3) -> Vec3 {
        let (mut raised, met) = self.sweep_vertically(from, height - self.sole_height(from));
        if height - self.sole_height(raised) > SLACK
            && met.iter().all(|contact| self.physics.height(contact.normal) > SHEER)
        {
            // Nothing is above it. Godot Physics now and then stops a collider at the edge that it is leaving.
            (raised, _) = self.sweep_vertically(raised, height - self.sole_height(raised));
        }
        if self.physics.flat(raised - from).length() > SLACK {
            // It overlapped the riser, and that sweep went on pushing it out.
            (raised, _) =
                self.sweep_vertically(raised - motion.normalize() * SLACK, height - self.sole_height(raised));
        }
        self.sweep_across(raised, motion + self.physics.flat(from - raised))
    }
}

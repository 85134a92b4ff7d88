//! Keeps a walking body sliding where the engine's move would stop it dead.

use glam::Vec3;

use super::probe::{Probe, SLACK};
use crate::body::{Body, Contact, Slide};

/// How far from a surface the move starts again, in metres.
const CLEARANCE: f32 = 0.001;
/// The same from a ceiling, and the most that the body is moved sideways for it.
const HEADROOM: f32 = 0.003;
const MOST_ASIDE: f32 = 0.03;

impl<B: Body> Probe<'_, B> {
    pub(super) fn slide_on_ground(&mut self, wanted: Vec3, dt: f32) -> Slide {
        let start = self.body.position();
        let slide = self.slide(wanted, dt);
        let ceiling = slide.walls.iter().find(|wall| self.is_ceiling(wall) && wall.normal.dot(wanted) < 0.0);
        let second = match (ceiling, &slide.walls[..]) {
            (Some(ceiling), _) => Some(self.slide_under(ceiling, start, wanted, dt)),
            (None, [wall]) if slide.velocity == Vec3::ZERO => self.slide_past_seam(wall, start, wanted, dt),
            _ => None,
        };
        let Some(second) = second else { return slide };
        Slide { walls: slide.walls, ..second }
    }

    fn is_ceiling(&self, contact: &Contact) -> bool {
        self.physics.is_walkable(-contact.normal)
    }

    /// The engine stops at a second wall, even if that is the first one again.
    fn slide_past_seam(&mut self, wall: &Contact, start: Vec3, wanted: Vec3, dt: f32) -> Option<Slide> {
        let outward = self.physics.flat(wall.normal).normalize_or_zero();
        let along = wanted.reject_from_normalized(outward);
        (along.length() > wanted.length() * self.physics.wall_slide_sine + SLACK).then(|| {
            self.body.place(start + outward * CLEARANCE);
            self.slide(along, dt)
        })
    }

    /// The engine slides down a sloping ceiling into the floor. This takes it as an upright wall, and makes the move
    /// a little way out from it, as the wedge between the two holds a body fast.
    fn slide_under(&mut self, ceiling: &Contact, start: Vec3, wanted: Vec3, dt: f32) -> Slide {
        let tilt = self.physics.flat(ceiling.normal);
        let along = wanted.reject_from_normalized(tilt.normalize_or_zero());
        let aside = tilt.normalize_or_zero() * (HEADROOM / tilt.length()).min(MOST_ASIDE);
        self.body.place(start + aside);
        let slide = self.slide(along, dt);
        if slide.walls.is_empty() {
            self.body.place(self.body.position() - aside);
        }
        let is_free = slide.walls.iter().all(|wall| self.is_ceiling(wall));
        Slide { velocity: if is_free { along } else { slide.velocity }, ..slide }
    }
}

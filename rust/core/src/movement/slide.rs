//! Keeps a body sliding where the engine's own move would stop it dead, or cannot be made.

use glam::Vec3;

use super::probe::{Probe, SLACK};
use crate::body::{Body, BodyId, Contact, Physics, Slide};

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

/// A simpler slide than the engine's, from sweeps alone.
pub fn slide_by_sweeps(
    body: &mut impl Body,
    physics: &Physics,
    velocity: Vec3,
    dt: f32,
    slides: i32,
    ignoring: Option<BodyId>,
) -> Slide {
    let (mut position, mut remaining) = (body.position(), velocity * dt);
    let mut slide = Slide { velocity, ..Slide::default() };
    for _ in 0..slides {
        let sweep = body.sweep(position, remaining, ignoring);
        position += sweep.travel;
        remaining -= sweep.travel;
        let Some(&contact) = sweep.contacts.iter().find(|contact| contact.normal.dot(remaining) < 0.0) else {
            break;
        };
        if physics.is_walkable(contact.normal) && !physics.floating {
            slide.floor_normal = Some(contact.normal);
            remaining = physics.flat(remaining).reject_from_normalized(contact.normal);
        } else {
            // Walking into a steep slope does not climb it.
            let climbs = physics.height(contact.normal) > 0.0 && physics.height(velocity) >= 0.0;
            let wall = if climbs { physics.flat(contact.normal).normalize_or_zero() } else { contact.normal };
            remaining = remaining.reject_from_normalized(wall);
            slide.velocity -= wall * slide.velocity.dot(wall).min(0.0);
            slide.walls.try_push(contact).ok();
        }
    }
    body.place(position);
    slide
}

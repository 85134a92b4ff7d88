//! Questions about the level that move nothing.

use glam::Vec3;

use crate::body::{Body, Contacts, Physics, Sweep};
use crate::settings::movement::Settings;

/// Physics engines place contacts to about this, in metres.
pub const SLACK: f32 = 0.005;
/// A motion can meet this many surfaces and still go on.
const MOST_SLIDES: usize = 3;

/// A body, with the rules for reading the level around it.
pub struct Probe<'a, B> {
    pub body: &'a mut B,
    pub physics: &'a Physics,
    pub settings: &'a Settings,
}

impl<'a, B: Body> Probe<'a, B> {
    pub fn new(body: &'a mut B, physics: &'a Physics, settings: &'a Settings) -> Self {
        Self { body, physics, settings }
    }

    /// The height of the collider's bottom with the body at `position`.
    pub fn sole_height(&self, position: Vec3) -> f32 {
        self.physics.height(position + self.physics.hull.sole)
    }

    /// `point`, moved along `up` to `height`.
    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        point + self.physics.up * (height - self.physics.height(point))
    }

    /// Where a sweep straight up or down ends, and on what. The engine's sideways push out of a
    /// contact's margin is dropped, as it would make a body creep off an edge.
    pub fn sweep_vertically(&mut self, from: Vec3, rise: f32) -> (Vec3, Contacts) {
        let Sweep { travel, contacts } = self.body.sweep(from, self.physics.up * rise, None);
        (from + self.physics.up * self.physics.height(travel), contacts)
    }

    /// Where a motion ends if it slides along what it meets. `as_plane` gives the plane to slide on
    /// for a contact's normal.
    pub fn sweep_sliding(&mut self, from: Vec3, motion: Vec3, as_plane: impl Fn(Vec3) -> Vec3) -> Vec3 {
        let (mut position, mut remaining) = (from, motion);
        let mut previous: Option<Vec3> = None;
        for _ in 0..MOST_SLIDES {
            let sweep = self.body.sweep(position, remaining, None);
            position += sweep.travel;
            let planes = sweep.contacts.iter().map(|contact| as_plane(contact.normal));
            let Some(plane) = planes.min_by(|a, b| a.dot(remaining).total_cmp(&b.dot(remaining))) else {
                break;
            };
            let done = (sweep.travel.dot(remaining) / remaining.length_squared()).clamp(0.0, 1.0);
            remaining = (remaining * (1.0 - done)).reject_from_normalized(plane);
            if let Some(other) = previous.replace(plane).filter(|other| remaining.dot(*other) < 0.0) {
                let crease = other.cross(plane).normalize_or_zero();
                remaining = crease * remaining.dot(crease);
            }
            if remaining.dot(motion) <= 0.0 {
                break;
            }
        }
        position
    }

    /// The same across `up`, with every surface taken as an upright wall.
    pub fn sweep_across(&mut self, from: Vec3, motion: Vec3) -> Vec3 {
        let physics = self.physics;
        self.sweep_sliding(from, motion, |normal| physics.flat(normal).normalize_or(-motion.normalize()))
    }
}

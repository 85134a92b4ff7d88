//! Decides what a character can stand on.
//!
//! An engine judges a floor by the contact's normal. A round collider touches the edge of a step at a
//! steep angle, so that rule drops it off every stair. Here the surface beyond the contact decides.

use glam::Vec3;

use super::probe::{Probe, SLACK};
use crate::body::{Body, Contact, Contacts};

/// A ledge shallower than this is part of a wall, in metres.
const LEAST_TREAD: f32 = 0.07;
/// How far past a contact to look for a tread, in collider radii. The far ones find it above a bevel.
const TREAD_SEARCH: [f32; 4] = [0.03, 0.25, 0.6, 1.0];
/// The cosine between two normals that count as the same surface: 3 degrees.
pub const SAME_SURFACE: f32 = 0.9986;
/// How far a body is let slip to see whether it is wedged, in metres.
const WEDGE_TEST: f32 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// How far above the collider's bottom the surface is. More than 0 on an edge or a slope.
    pub level: f32,
    /// The surface's own normal, which on an edge is not the contact's.
    pub normal: Vec3,
    pub on_edge: bool,
    /// Held up by steep surfaces alone.
    pub wedged: bool,
}

impl Ground {
    pub(super) fn wedge(up: Vec3) -> Self {
        Self { level: 0.0, normal: up, on_edge: true, wedged: true }
    }
}

impl<B: Body> Probe<'_, B> {
    /// Puts the body on ground that the engine's own move did not find, and gives that back.
    pub(super) fn stand(&mut self, position: Vec3, ground: Ground) -> Ground {
        self.body.place(position);
        self.body.mark_on_floor();
        ground
    }

    /// The ground that the engine found, with the contact's `normal`, under the body at `position`.
    pub(super) fn floor_under(&mut self, position: Vec3, normal: Vec3, before: Option<Ground>) -> Ground {
        let (up, hull) = (self.physics.up, self.physics.hull);
        let plain =
            Ground { level: hull.rounding * (1.0 - normal.dot(up)), normal, on_edge: false, wedged: false };
        let is_known = |surface: Vec3| normal.dot(surface) > SAME_SURFACE;
        if hull.rounding == 0.0
            || is_known(up)
            || before.is_some_and(|old| !old.on_edge && is_known(old.normal))
        {
            return plain;
        }
        let contact = position + hull.sole + (up - normal) * hull.rounding;
        let beyond = contact - self.physics.flat(normal).normalize_or_zero() * 2.0 * SLACK;
        match self.body.ray(beyond + up * 4.0 * SLACK, beyond - up * 4.0 * SLACK) {
            Some(hit) if !is_known(hit.normal) && self.physics.is_walkable(hit.normal) => {
                Ground { normal: hit.normal, on_edge: true, ..plain }
            }
            _ => plain,
        }
    }

    /// The ground that one of `contacts` gives the body at `position`, if it is no higher than `limit`.
    pub(super) fn ground_among(&mut self, contacts: &Contacts, position: Vec3, limit: f32) -> Option<Ground> {
        let physics = self.physics;
        let low_enough = || contacts.iter().filter(|contact| physics.height(contact.point) <= limit);
        if let Some(floor) = low_enough().find(|contact| physics.is_walkable(contact.normal)) {
            return Some(self.floor_under(position, floor.normal, None));
        }
        let tread = low_enough().find_map(|contact| self.tread_beyond(contact, limit))?;
        let level = physics.height(tread.point).max(self.sole_height(position)) - self.sole_height(position);
        Some(Ground { level, normal: tread.normal, on_edge: true, wedged: false })
    }

    /// Where the body comes to stand if it is lowered by up to `reach`.
    pub(super) fn find_ground(&mut self, from: Vec3, reach: f32, heading: Vec3) -> Option<(Vec3, Ground)> {
        let (position, contacts) = self.lower(from, reach, heading);
        let contact = *contacts.first()?;
        let limit = self.physics.height(contact.point) + self.settings.step_height + SLACK;
        let on_floor = contacts.iter().any(|contact| self.physics.is_walkable(contact.normal));
        let ground = self
            .ground_among(&contacts, position, limit)
            .filter(|_| on_floor || self.has_step_below(position, &contact))
            .or_else(|| self.wedged_at(position))?;
        Some((position, ground))
    }

    /// How much room there is past a steep contact at `height`, up to `most`.
    fn room_beyond(&mut self, contact: &Contact, height: f32, most: f32) -> f32 {
        let inward = -self.physics.flat(contact.normal).normalize_or_zero();
        let above = self.at_height(contact.point, height);
        let hit = self.body.ray(above - inward * 4.0 * SLACK, above + inward * most);
        hit.map_or(most, |wall| (wall.point - above).dot(inward))
    }

    pub(super) fn least_tread(&self) -> f32 {
        LEAST_TREAD.min(self.physics.hull.radius / 2.0)
    }

    /// The walkable surface that a steep contact is the edge of.
    pub(super) fn tread_beyond(&mut self, contact: &Contact, limit: f32) -> Option<Contact> {
        let (physics, radius) = (self.physics, self.physics.hull.radius);
        let inward = -physics.flat(contact.normal).try_normalize()?;
        let room = self.room_beyond(contact, limit, radius + SLACK);
        let above = self.at_height(contact.point, limit);
        let edge_height = physics.height(contact.point);
        for distance in
            TREAD_SEARCH.map(|radii| radii * radius).into_iter().take_while(|distance| *distance < room)
        {
            let start = above + inward * distance;
            // Where the level falls away again, the obstacle is a rail or a sill, and its top is the contact.
            let top = Contact { normal: physics.up, ..*contact };
            let surface =
                self.body.ray(start, self.at_height(start, edge_height - 2.0 * SLACK)).unwrap_or(top);
            if physics.is_walkable(surface.normal) && self.is_deep_enough(&surface, inward) {
                return Some(surface);
            }
        }
        None
    }

    fn is_deep_enough(&mut self, tread: &Contact, inward: Vec3) -> bool {
        let start = tread.point + self.physics.up * 4.0 * SLACK;
        let along = inward.reject_from_normalized(tread.normal).normalize_or_zero();
        let obstacle = self.body.ray(start, start + along * self.least_tread());
        obstacle.is_none_or(|obstacle| self.physics.is_walkable(obstacle.normal))
    }

    /// Tells a stair, whose edge holds the body, from a cliff, which lets it go.
    fn has_step_below(&mut self, position: Vec3, edge: &Contact) -> bool {
        let hull = self.physics.hull;
        let outward = self.physics.flat(edge.normal).normalize_or_zero();
        let overhang = (position + hull.sole - edge.point).dot(outward);
        let clear = position + outward * ((hull.radius - overhang).max(0.0) + 2.0 * SLACK);
        let lowest = self.physics.height(edge.point) - self.settings.step_height - 2.0 * SLACK;
        // A round bottom hangs below what it rests on.
        let (_, below) = self.sweep_vertically(clear, lowest - hull.rounding - self.sole_height(position));
        let is_step = |contact: &Contact| {
            let is_same_slope =
                !self.physics.is_walkable(contact.normal) && contact.normal.dot(edge.normal) > SAME_SURFACE;
            self.physics.height(contact.point) >= lowest && !is_same_slope
        };
        below.iter().any(is_step)
    }

    /// Between steep surfaces that hold it up, as in a crevice, the body stands.
    fn wedged_at(&mut self, position: Vec3) -> Option<Ground> {
        let up = self.physics.up;
        let slipped = self.sweep_sliding(position, -up * WEDGE_TEST, |normal| normal);
        // A slope turns this share of a drop into descent when it is just too steep to stand on.
        let steep_share = 1.0 - self.physics.floor_cosine.powi(2);
        let is_held = self.physics.height(position - slipped) < 0.5 * steep_share * WEDGE_TEST;
        is_held.then_some(Ground::wedge(up))
    }
}

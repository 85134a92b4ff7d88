//! Finds ledges in a level with no markup, and keeps hold of one that moves.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::traversal::{Controls, Hang, Mantle, PUSHING, Traversal};
use crate::body::{Body, BodyId, Contact};
use crate::movement::probe::{Probe, SLACK};
use crate::movement::{Motion, Rider};

/// Distances in this file are metres for an adult. It looks this far ahead, and on the ground this many seconds further.
const LOOK_AHEAD: (f32, f32) = (0.5, 0.16);
/// A lower ledge is simply jumped onto, from the ground and from the air.
const LOWEST: [f32; 2] = [0.45, 0.2];
/// How far past a wall's face its top is looked for. The nearest finds a thin fence's, and the far ones one above a bevel.
const INSETS: [f32; 5] = [0.02, 0.004, 0.1, 0.2, 0.4];
/// So many tops, one under another, are tried.
const MOST_SHELVES: usize = 4;
/// The face is found this far under the top, from this far before it.
const FACE: (f32, f32) = (0.03, 0.25);
/// A surface whose normal is less level than this is no wall.
const LEAST_STEEPNESS: f32 = 0.3;
/// A floor this near before an edge, and within a step of it, makes it a stair.
const TREAD: f32 = 0.12;
/// It catches a ledge to hang from when it rises slower than this, in m/s.
const NEAR_APEX: f32 = 1.5;

/// A point of an edge or a ladder that the hands hold, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub point: Vec3,
    /// Into the wall, across `up`.
    pub inward: Vec3,
    pub(super) rider: Rider,
    /// False after a load, until it has found what it holds.
    is_anchored: bool,
}

impl Grip {
    pub fn at(point: Vec3, inward: Vec3) -> Self {
        Self { point, inward, rider: Rider::default(), is_anchored: false }
    }

    fn on(body: BodyId, point: Vec3, inward: Vec3, probe: &mut Probe<impl Body>) -> Self {
        Self { point, inward, rider: Rider::holding(body, probe), is_anchored: true }
    }

    pub(super) fn ride(&mut self, motion: &mut Motion, probe: &mut Probe<impl Body>, dt: f32) {
        let (start, scale) = (probe.body.position(), probe.physics.hull.scale());
        if !std::mem::replace(&mut self.is_anchored, true) {
            let face = self.point - motion.up * FACE.0 * scale;
            let [from, to] = [-FACE.1, FACE.1].map(|depth| face + self.inward * depth * scale);
            let wall = probe.body.first_surface(from, to);
            self.rider = wall.map(|wall| Rider::holding(wall.body, probe)).unwrap_or_default();
        }
        motion.floor_turn = self.rider.ride(self.inward, probe, dt);
        if motion.floor_turn != 0.0 || probe.body.position() != start {
            let turn = Quat::from_axis_angle(motion.up, motion.floor_turn);
            self.point = probe.body.position() + turn * (self.point - start);
            self.inward = probe.physics.flat(turn * self.inward).normalize_or(self.inward);
            motion.turn_by(turn);
        }
    }

    /// To the left of one who faces the wall.
    pub(super) fn left(&self, up: Vec3) -> Vec3 {
        up.cross(self.inward)
    }
}

/// A mantle or a hang, for a character that jumps at a ledge or comes at one in the air.
pub(super) fn catch(motion: &Motion, controls: Controls, probe: &mut Probe<impl Body>) -> Option<Traversal> {
    let (settings, physics, is_grounded) = (probe.settings, probe.physics, motion.ground().is_some());
    let wants = if is_grounded {
        controls.jump_pressed
    } else {
        controls.jump_held || controls.heading != Vec3::ZERO
    };
    let bank = controls.landmarks.water.and_then(|water| water.bank_reach(probe.sole(), physics));
    let (climbs, hangs) = (settings.mantle_enabled || bank.is_some(), settings.hang_enabled && !is_grounded);
    if !wants || !(climbs || hangs) {
        return None;
    }
    let (hull, direction) = (physics.hull, controls.heading.normalize_or(motion.facing));
    let velocity = motion.velocity - motion.momentum();
    let (speed, rising) = (velocity.dot(direction).max(0.0), physics.height(velocity).max(0.0));
    let gravity = physics.height(-physics.gravity) * settings.gravity_scale;
    let to_apex = if is_grounded { 0.0 } else { rising * rising / (2.0 * gravity).max(f32::EPSILON) };
    let lowest = (LOWEST[usize::from(!is_grounded)] * hull.scale()).max(to_apex);
    let own_reach = f32::from(settings.mantle_enabled) * settings.mantle_reach * hull.standing_height;
    let reach = own_reach.max(bank.unwrap_or_default());
    let highest = if hangs { reach.max(Hang::reach(hull)) } else { reach };
    let distance = LOOK_AHEAD.0 * hull.scale() + f32::from(is_grounded) * LOOK_AHEAD.1 * speed;
    probe.find_ledge(direction, distance, lowest..highest, |probe, grip| {
        let height = physics.height(grip.point - probe.sole());
        let mantle = (height <= reach).then(|| Mantle::begin(grip, direction * speed, probe)).flatten();
        // One that the jump will bring within reach is not hung from.
        let is_too_high = height > reach && height - to_apex > reach && rising < NEAR_APEX;
        let mut hang = || (hangs && (is_too_high || rising == 0.0)).then(|| Hang::begin(grip, probe))?;
        mantle.map(Traversal::Mantle).or_else(|| hang().map(Traversal::Hang))
    })
}

impl<B: Body> Probe<'_, B> {
    /// What `accept` makes of the highest ledge that it takes. `heights` are above the sole.
    pub(super) fn find_ledge<T>(
        &mut self,
        direction: Vec3,
        distance: f32,
        heights: Range<f32>,
        mut accept: impl FnMut(&mut Self, Grip) -> Option<T>,
    ) -> Option<T> {
        let (physics, hull, sole) = (self.physics, self.physics.hull, self.physics.height(self.sole()));
        // Two sweeps, one above the other, cover all the heights.
        let lifts =
            [self.settings.step_height.min(heights.start / 2.0), heights.end - hull.height + hull.rounding];
        for lift in lifts.into_iter().filter(|lift| *lift >= lifts[0] && !heights.is_empty()) {
            let sweep = self.body.sweep(self.body.position() + physics.up * lift, direction * distance, None);
            let inward = |contact: &Contact| {
                Some(-physics.flat(contact.normal)).filter(|flat| flat.length() > LEAST_STEEPNESS)
            };
            let walls = sweep
                .contacts
                .iter()
                .filter_map(|contact| Some((contact.point, inward(contact)?.normalize())));
            let Some((face, inward)) = walls.max_by(|a, b| a.1.dot(direction).total_cmp(&b.1.dot(direction)))
            else {
                continue;
            };
            let mut top = sole + heights.end;
            for _ in 0..MOST_SHELVES {
                let Some((height, grip)) = self.edge_near(face, inward, sole + heights.start..top) else {
                    break;
                };
                let grip = grip.filter(|grip| grip.inward.dot(direction) > PUSHING);
                if let Some(accepted) = grip.and_then(|grip| accept(self, grip)) {
                    return Some(accepted);
                }
                top = height - 4.0 * SLACK;
            }
        }
        None
    }

    /// The height of the first top behind a point of a wall's face, and its edge if that can be held.
    pub(super) fn edge_near(
        &mut self,
        face: Vec3,
        inward: Vec3,
        heights: Range<f32>,
    ) -> Option<(f32, Option<Grip>)> {
        let (physics, mut highest) = (self.physics, None);
        for inset in INSETS.into_iter().filter(|_| !heights.is_empty()) {
            let [from, to] = [heights.end, heights.start]
                .map(|height| self.at_height(face + inward * inset * physics.hull.scale(), height));
            let Some(top) = self.body.first_surface(from, to) else { continue };
            if physics.is_walkable(top.normal) {
                return Some((physics.height(top.point), self.edge_of(top, face, inward)));
            }
            highest = highest.or(Some((physics.height(top.point), None)));
        }
        highest
    }

    fn edge_of(&mut self, top: Contact, face: Vec3, inward: Vec3) -> Option<Grip> {
        let (physics, up, scale) = (self.physics, self.physics.up, self.physics.hull.scale());
        // The seam between two stacked blocks is no top.
        let is_buried = self.body.ray(top.point + up * 4.0 * SLACK, top.point + up * TREAD * scale).is_some();
        if is_buried || self.body.is_character(top.body) {
            return None;
        }
        let on_top =
            |point: Vec3| point + up * (top.point - point).dot(top.normal) / physics.height(top.normal);
        let below = on_top(face) - up * FACE.0 * scale;
        let wall = self
            .body
            .first_surface(below - inward * FACE.1 * scale, below + inward * (INSETS[4] + FACE.0) * scale);
        let wall = wall.filter(|wall| physics.flat(wall.normal).length() > LEAST_STEEPNESS);
        let (point, inward) =
            wall.map_or((face, inward), |wall| (wall.point, -physics.flat(wall.normal).normalize()));
        let before = on_top(point) - inward * TREAD * scale;
        let tread =
            self.body.first_surface(before + up * SLACK, before - up * (self.settings.step_height + SLACK));
        tread
            .is_none_or(|tread| !physics.is_walkable(tread.normal))
            .then(|| Grip::on(top.body, on_top(point), inward, self))
    }
}

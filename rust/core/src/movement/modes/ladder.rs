//! Climbing a ladder.

use glam::Vec3;

use super::traversal::{Controls, Grip, Mantle, Outcome, PUSHING, SQUARING_UP, Traversal};
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::{Body, Hull};
use crate::movement::Motion;
use crate::movement::probe::{Probe, SLACK};

/// Distances are metres for an adult. The collider keeps this far from the rungs, and takes hold from this far.
const STAND_OFF: f32 = 0.07;
const GRAB: f32 = 0.25;
/// It moves onto the ladder's line at this many m/s.
const CENTRING: f32 = 2.5;
/// The sole stays this share of its height from the top, where the hands still have a rung.
const TOP_ROOM: f32 = 0.6;
/// Rails may go on this far above the floor that they lead to.
const RAILS: f32 = 1.2;
/// A stick that is this little toward the ladder, or away, climbs.
const LEANING: f32 = 0.2;
/// It lets go when something has pushed it this far off its place.
const DISLODGED: f32 = 0.15;
/// It steps off onto a floor that is this far from the collider.
const STRIDE: f32 = 0.55;
/// Sections make one ladder if their ends are within these metres, whatever the climber's size.
const JOINT: f32 = 0.35;

/// In world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ladder {
    pub foot: Vec3,
    pub top: Vec3,
    /// The side that it is climbed from.
    pub front: Vec3,
    pub width: f32,
    pub rung_spacing: f32,
}

impl Ladder {
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let span = self.top - self.foot;
        point.distance(
            self.foot + span * ((point - self.foot).dot(span) / span.length_squared()).clamp(0.0, 1.0),
        )
    }

    /// This and a section that goes on from either end of it, as one.
    pub fn joined(self, other: Self) -> Option<Self> {
        let along = (self.top - self.foot).normalize_or_zero();
        let goes_on = |end: Vec3, far: Vec3, way: Vec3| {
            let (beyond, aside) = ((far - end).dot(way), (far - end).reject_from_normalized(way));
            other.distance_to(end) < JOINT && beyond > SLACK && aside.length() < JOINT
        };
        let joined = Self {
            foot: if goes_on(self.foot, other.foot, -along) { other.foot } else { self.foot },
            top: if goes_on(self.top, other.top, along) { other.top } else { self.top },
            ..self
        };
        (joined != self && self.front.dot(other.front) > PUSHING).then_some(joined)
    }

    /// Its point at the height of `point`. None if it lies flat.
    fn level_with(&self, point: Vec3, up: Vec3) -> Option<Vec3> {
        let span = self.top - self.foot;
        (span.dot(up) > PUSHING * span.length())
            .then(|| self.foot + span * (point - self.foot).dot(up) / span.dot(up))
    }

    /// How far below its top the sole stays.
    fn top_room(&self, up: Vec3, hull: Hull) -> f32 {
        TOP_ROOM * hull.standing_height * (self.top - self.foot).normalize_or_zero().dot(up)
    }

    /// How far before it the collider's axis is. Its top or its bottom comes nearer to one that leans.
    fn stand_off(&self, up: Vec3, hull: Hull) -> f32 {
        hull.radius + STAND_OFF * hull.scale() + (-self.front.dot(up)).max(0.0) * hull.height
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Climb {
    /// Level with the chest where it took hold. It only tells how the ladder is carried.
    pub grip: Grip,
    /// The ladder's ends from that grip, as of the last tick.
    pub ends: [Vec3; 2],
    pub rung_spacing: f32,
    /// Crouch lets go only if it was pressed on the ladder.
    pub came_crouched: bool,
}

impl Climb {
    /// At its foot or in the air from the front, and at its top from behind.
    pub(super) fn begin(
        motion: &Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Option<Traversal> {
        let ladder = controls.landmarks.ladder.filter(|_| probe.settings.climb_speed > 0.0)?;
        let (up, hull, sole) = (motion.up, probe.physics.hull, probe.sole());
        let (inward, line) =
            (-probe.physics.flat(ladder.front).try_normalize()?, ladder.level_with(sole, up)?);
        let (depth, scale, room) = ((sole - line).dot(inward), hull.scale(), ladder.top_room(up, hull));
        let (above_foot, below_top) = ((sole - ladder.foot).dot(up), (ladder.top - sole).dot(up));
        if (sole - line).dot(up.cross(inward)).abs() > ladder.width / 2.0 + hull.radius / 2.0 {
            return None;
        }
        let is_in_front = (-ladder.stand_off(up, hull) - GRAB * scale..0.0).contains(&depth);
        if is_in_front
            && controls.toward(inward) > PUSHING
            && above_foot > -hull.standing_height
            && below_top > room / 2.0
        {
            return Self::resume(controls, probe);
        }
        let is_on_top = motion.ground().is_some()
            && (0.0..hull.radius + GRAB * scale).contains(&depth)
            && (-GRAB * scale..RAILS * scale).contains(&below_top)
            && above_foot > room;
        let drop = below_top.min(0.0) - room;
        let lean = (ladder.level_with(sole + up * drop, up)? - line).dot(inward);
        let hold = Vec3::new(0.0, drop, lean.min(0.0) - ladder.stand_off(up, hull));
        (is_on_top && controls.toward(-inward) > PUSHING)
            .then(|| Mantle::descend(Grip::at(line, inward), hold, probe))?
            .map(Traversal::Mantle)
    }

    /// Takes hold of the ladder that is there.
    pub(super) fn resume(controls: Controls, probe: &mut Probe<impl Body>) -> Option<Traversal> {
        let (ladder, physics) = (controls.landmarks.ladder?, probe.physics);
        let point = ladder.level_with(probe.sole() + physics.up * physics.hull.height / 2.0, physics.up)?;
        let grip = Grip::at(point, -physics.flat(ladder.front).try_normalize()?);
        let ends = [ladder.foot, ladder.top].map(|end| end - point);
        Some(Traversal::Climb(Self {
            grip,
            ends,
            rung_spacing: ladder.rung_spacing,
            came_crouched: controls.crouch_held,
        }))
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (physics, hull, dt) = (probe.physics, probe.physics.hull, controls.dt);
        self.came_crouched &= controls.crouch_held;
        let Some(ladder) = controls.landmarks.ladder.filter(|_| !controls.crouch_held || self.came_crouched)
        else {
            return Outcome::Drop(Vec3::ZERO);
        };
        let inward = -physics.flat(ladder.front).normalize_or(-self.grip.inward);
        if controls.jump_pressed {
            return Outcome::leap_off(inward, motion, hull);
        }
        // A ladder with no body behind it carries the climber by itself.
        let drift = ladder.foot - self.grip.point - self.ends[0];
        let is_adrift = self.grip.rider.velocity() == Vec3::ZERO && drift.length() < hull.radius;
        let sole = probe.sole() + if is_adrift { drift } else { Vec3::ZERO };
        let toward = controls.toward(inward);
        let push =
            if toward.abs() > LEANING { controls.heading.length().copysign(toward) } else { controls.rise };
        let headroom = physics.height(ladder.top - sole) - ladder.top_room(physics.up, hull);
        let rise = (push * probe.settings.climb_speed * controls.haste() * dt).min(headroom.max(0.0));
        let Some(line) = ladder.level_with(sole + physics.up * rise, physics.up) else {
            return Outcome::Drop(Vec3::ZERO);
        };
        let aside = physics.flat(line - inward * ladder.stand_off(physics.up, hull) - sole);
        let before = probe.sole();
        probe.glide_to(sole + physics.up * rise + aside.clamp_length_max(CENTRING * hull.scale() * dt));
        motion.turn_toward(inward, SQUARING_UP * dt);
        let is_down = physics.height(probe.sole() - before) > physics.height(sole - before) + rise / 2.0;
        if rise < -SLACK / 10.0
            && is_down
            && probe.find_ground(probe.body.position(), 4.0 * SLACK, Vec3::ZERO).is_some()
        {
            return Outcome::Finish(Vec3::ZERO);
        }
        let astray = (aside + physics.flat(sole - probe.sole())).length();
        if physics.height(ladder.foot - probe.sole()) > hull.standing_height
            || astray > hull.standing_height
            || astray > (aside.length() + SLACK / 10.0).max(DISLODGED * hull.scale())
        {
            return Outcome::Drop(Vec3::ZERO);
        }
        if push > 0.0
            && headroom < RAILS * hull.scale()
            && let Some(mantle) = way_off(ladder, inward, headroom < SLACK, probe)
        {
            return Outcome::Continue(Traversal::Mantle(mantle));
        }
        (self.grip.inward, self.rung_spacing) = (inward, ladder.rung_spacing);
        self.ends = [ladder.foot, ladder.top].map(|end| end - self.grip.point);
        Outcome::Continue(Traversal::Climb(self))
    }

    pub(super) fn view(&self) -> TraversalView {
        let [foot, top] = self.ends.map(|end| self.grip.point + end);
        TraversalView { goal: top, size: self.rung_spacing, ..TraversalView::at(TraversalMove::Climb, foot) }
    }
}

/// Onto the floor that is ahead, or from the very top of a ladder in a hatch, beside or behind.
fn way_off(ladder: Ladder, inward: Vec3, is_at_top: bool, probe: &mut Probe<impl Body>) -> Option<Mantle> {
    let (hull, left) = (probe.physics.hull, probe.physics.up.cross(inward));
    let reach = if is_at_top { 1.0 } else { TOP_ROOM } * hull.standing_height;
    let (sole, lowest) = (probe.physics.height(probe.sole()), probe.settings.step_height);
    let mantle = |probe: &mut Probe<_>, grip| Mantle::begin(grip, Vec3::ZERO, probe);
    let look =
        |probe: &mut Probe<_>, way| probe.find_ledge(way, STRIDE * hull.scale(), lowest..reach, mantle);
    look(probe, inward).or_else(|| {
        // A ladder that leans keeps the collider far from the edge, and may be solid itself.
        let ahead = is_at_top.then(|| probe.edge_near(ladder.top, inward, sole + lowest..sole + reach))?;
        let ahead = ahead.and_then(|(_, grip)| mantle(probe, grip?));
        ahead.or_else(|| [left, -left, -inward].into_iter().find_map(|way| look(probe, way)))
    })
}

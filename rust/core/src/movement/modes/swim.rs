//! Wading, swimming and diving.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use super::traversal::{Climb, Controls, Mantle, Outcome, Traversal};
use crate::animation::math::ramp;
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::{Body, Hull, Physics};
use crate::events::Immersion;
use crate::movement::Motion;
use crate::movement::probe::{Probe, SLACK};

/// Depths are of the sole, in shares of its height: where it stands again, is lifted off its feet, and floats.
const STANDING: f32 = 0.7;
const LIFTED: f32 = 0.75;
const FLOATING: f32 = 0.8;
const KNEES: f32 = 0.2;
/// Where the eyes come out, and where they go under.
const EYES: [f32; 2] = [0.9, 0.96];
/// The joint of the head while it treads water, and while it swims.
const HEAD: [f32; 2] = [0.86, 0.83];
/// It climbs a bank up to this far above the surface, from this many metres for an adult.
const BANK: (f32, f32) = (0.45, 0.25);
/// The share of its speed that a wader loses before it swims.
const WADING: f32 = 0.55;
/// How quickly water brings it to its own speed, and brakes a fall, and how quickly it bobs to the surface.
const DRAG: [f32; 2] = [3.5, 7.0];
const BUOYANCY: f32 = 3.0;
/// Left alone under water, it rises at this share of `swim_speed`.
const DRIFTING_UP: f32 = 0.35;
/// It takes strokes from the second of these shares of `swim_speed`, and down to the first.
const STROKING: [f32; 2] = [0.15, 0.3];
/// It rises over a step at this share of its speed.
const STEPPING_UP: f32 = 0.75;
/// Diving straight down, the head is lower in the collider by this share.
const DIVING_HEAD: f32 = 0.7;
const TURN_SHARE: f32 = 0.5;
/// A chase camera looks down by up to these radians when its player means straight ahead.
const LEVEL_VIEW: f32 = 0.4;

/// The way that a diver takes for a stick that points along `direction` in the camera's view.
pub fn dive_direction(direction: Vec3, up: Vec3) -> Vec3 {
    let across = direction.reject_from_normalized(up);
    let pitch = direction.dot(up).atan2(across.length());
    let pitch = pitch.signum() * FRAC_PI_2 * ramp(pitch.abs(), LEVEL_VIEW, FRAC_PI_2 - LEVEL_VIEW);
    (across.normalize_or_zero() * pitch.cos() + up * pitch.sin()) * direction.length()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Water {
    /// The height of its surface along `up`.
    pub surface: f32,
    pub current: Vec3,
}

impl Water {
    /// In shares of a character's height.
    fn depth_at(&self, sole: Vec3, physics: &Physics) -> f32 {
        (self.surface - physics.height(sole)) / physics.hull.standing_height
    }

    /// The share of its speed that a walker keeps.
    pub fn wading_factor(&self, sole: Vec3, physics: &Physics) -> f32 {
        1.0 - WADING * ramp(self.depth_at(sole, physics), 0.0, LIFTED)
    }

    /// The highest bank that it climbs, in metres above its sole. None where it is shallow enough to jump out.
    pub(super) fn bank_reach(&self, sole: Vec3, physics: &Physics) -> Option<f32> {
        let depth = self.depth_at(sole, physics).min(EYES[0]);
        (depth > KNEES).then_some((depth + BANK.0) * physics.hull.standing_height)
    }

    /// Only on the ground does a low collider mean a low head.
    pub fn immersion(&self, motion: &Motion, physics: &Physics, before: Immersion) -> Immersion {
        let (depth, hull) = (self.depth_at(motion.position + physics.hull.sole, physics), physics.hull);
        match depth * motion.ground().map_or(1.0, |_| hull.standing_height / hull.height) {
            share if share > EYES[usize::from(before != Immersion::Submerged)] => Immersion::Submerged,
            share if share > 0.0 => Immersion::Wet,
            _ => Immersion::Dry,
        }
    }

    /// The upward speed at which it carries a limp body. None in the shallows.
    pub(super) fn lift_at(&self, sole: Vec3, physics: &Physics) -> Option<f32> {
        let depth = self.depth_at(sole, physics) - (1.0 - FLOATING);
        (depth > 0.0).then(|| (depth * physics.hull.standing_height * BUOYANCY).min(1.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swim {
    pub is_stroking: bool,
    /// How far its path under water points down, in radians.
    pub pitch: f32,
}

impl Swim {
    pub(super) fn begin(controls: Controls, probe: &Probe<impl Body>) -> Option<Self> {
        let water = controls.landmarks.water.filter(|_| probe.settings.swim_speed > 0.0)?;
        (water.depth_at(probe.sole(), probe.physics) > LIFTED)
            .then_some(Self { is_stroking: false, pitch: 0.0 })
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (physics, hull, dt, start) = (probe.physics, probe.physics.hull, controls.dt, probe.sole());
        let Some(water) = controls.landmarks.water.filter(|_| probe.settings.swim_speed > 0.0) else {
            return Outcome::Finish(motion.velocity);
        };
        let (depth, top_speed) =
            (water.depth_at(start, physics), probe.settings.swim_speed * controls.haste());
        if depth < STANDING / 2.0
            || (depth < STANDING
                && probe.find_ground(probe.body.position(), 8.0 * SLACK, Vec3::ZERO).is_some())
        {
            return Outcome::Finish(motion.velocity);
        }
        let is_up = depth < EYES[0];
        if let Some(exit) = Self::way_out(motion, controls, depth, probe) {
            return Outcome::Continue(exit);
        }
        let rise = (controls.rise + f32::from(controls.jump_held) - f32::from(controls.crouch_held))
            .clamp(-1.0, 1.0);
        let stroke =
            (controls.heading + physics.up * if is_up { rise.min(0.0) } else { rise }).clamp_length_max(1.0);
        let to_surface = (depth - FLOATING) * hull.standing_height * BUOYANCY;
        let own_rise = if rise.abs() < SLACK || is_up && rise > 0.0 {
            DRIFTING_UP + f32::from(is_up)
        } else {
            physics.height(stroke)
        };
        let mut climb = (own_rise * top_speed).min(to_surface);
        // A step under water lifts it like any other.
        let ahead = stroke * top_speed * dt + controls.heading * hull.radius / 2.0;
        if physics.height(stroke) >= 0.0
            && controls.heading != Vec3::ZERO
            && is_at_step(physics.flat(ahead), probe)
        {
            climb = climb.max(top_speed * STEPPING_UP);
        }
        let change = physics.flat(stroke) * top_speed + physics.up * climb + water.current - motion.velocity;
        let [along, upward] = DRAG.map(|drag| 1.0 - (-drag * dt).exp());
        motion.velocity += physics.flat(change) * along + physics.up * physics.height(change) * upward;
        if probe.glide_to(start + motion.velocity * dt) > SLACK / 10.0 {
            motion.velocity = ((probe.sole() - start) / dt).clamp_length_max(motion.velocity.length());
        }
        motion.turn_toward(controls.heading, probe.settings.turn_speed * TURN_SHARE * dt);
        self.is_stroking = stroke.length() > STROKING[usize::from(!self.is_stroking)];
        let pitch = if self.is_stroking {
            (-physics.height(stroke)).atan2(physics.flat(stroke).length())
        } else {
            0.0
        };
        self.pitch += (pitch - self.pitch) * along;
        Outcome::Continue(Traversal::Swim(self))
    }

    /// A ladder, or at the surface a bank.
    fn way_out(
        motion: &Motion,
        controls: Controls,
        depth: f32,
        probe: &mut Probe<impl Body>,
    ) -> Option<Traversal> {
        let hull = probe.physics.hull;
        if controls.crouch_held
            || depth > EYES[0]
            || (controls.heading == Vec3::ZERO && !controls.jump_pressed)
        {
            return None;
        }
        Climb::begin(motion, controls, probe).or_else(|| {
            let heights = probe.settings.step_height
                ..controls.landmarks.water?.bank_reach(probe.sole(), probe.physics)?;
            let direction = controls.heading.normalize_or(motion.facing);
            probe
                .find_ledge(direction, BANK.1 * hull.scale(), heights, |probe, grip| {
                    Mantle::begin(grip, Vec3::ZERO, probe)
                })
                .map(Traversal::Mantle)
        })
    }

    pub(super) fn view(&self, motion: &Motion, sole: Vec3, hull: Hull) -> TraversalView {
        let kind = if self.is_stroking { TraversalMove::Swim } else { TraversalMove::TreadWater };
        let head = motion.up * HEAD[usize::from(self.is_stroking)] * hull.standing_height;
        let lowered = head * (1.0 - DIVING_HEAD * self.pitch.max(0.0).sin());
        TraversalView { pitch: self.pitch, ..TraversalView::at(kind, sole + lowered) }
    }
}

/// Whether a move is stopped by something that it would pass a step higher.
fn is_at_step(way: Vec3, probe: &mut Probe<impl Body>) -> bool {
    let (position, lift) = (probe.body.position(), probe.physics.up * probe.settings.step_height);
    let gain = |probe: &mut Probe<_>, from: Vec3| {
        Body::sweep(probe.body, from, way, None).travel.dot(way) / way.length_squared()
    };
    let level = gain(probe, position);
    level < 1.0 - SLACK && gain(probe, position + lift) > level + (1.0 - level) / 4.0
}

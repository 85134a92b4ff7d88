//! A cheaper tick for the commonest case: plain, still ground with nothing in the way.
//!
//! The engine's move searches for contacts that are nearly always just the floor. One sweep that finds
//! nothing and one ray that finds the same floor prove as much, at a fraction of the cost.

use glam::Vec3;

use super::ground::{Ground, SAME_SURFACE};
use super::probe::{Probe, SLACK};
use super::step_offset;
use crate::body::{Body, Contacts, Physics, Slide, Sweep};

/// The sweep runs this far above the floor, so as not to find it, in metres.
const LIFT: f32 = 0.015;
/// The gap that the engine's own move leaves above a floor, in metres.
const HOVER: f32 = 0.001;
/// The engine's record of the velocity may lag by this much, in m/s, and only while the velocity changes.
const VELOCITY_LAG: f32 = 0.7;
/// How many ticks one proof may cover when nobody is near enough to watch.
const LOOK_AHEAD: u8 = 6;
/// A round collider mostly rises or sinks over an edge by less than this many times its way across.
const STEEPEST_ROLL: f32 = 2.0;
/// The cosine of the tilt up to which a slope changes the speed by under 1%.
pub const NEARLY_LEVEL: f32 = 0.995;

/// How much a tick may save.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum MovementDetail {
    /// Always the engine's own move.
    #[default]
    Exact,
    /// The same outcome by cheaper queries, on every tick.
    EachTick,
    /// One check for a few ticks. What moves into its way meanwhile is noticed at the next.
    LookAhead,
}

/// What the engine last found. It only saves work.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FastPath {
    /// The velocity and the floor's normal in the engine's records, if its move met nothing but the floor.
    recorded: Option<(Vec3, Vec3)>,
    last_velocity: Vec3,
    is_steady: bool,
    is_on_still_edge: bool,
    way: Option<Way>,
    /// The last move and its duration, if it was made without the engine.
    step: Option<(Vec3, f32)>,
}

/// A stretch of floor that was found to be clear, and for how many more ticks that is trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Way {
    from: Vec3,
    to: Vec3,
    up: Vec3,
    ticks: u8,
}

impl FastPath {
    pub(super) fn after_engine_move(velocity: Vec3, ground: Ground, slide: &Slide) -> Self {
        let still = (!slide.touched_moving_body).then_some(ground);
        let plain =
            still.filter(|ground| !ground.on_edge && slide.walls.is_empty() && slide.floor_normal.is_some());
        Self {
            recorded: plain.map(|ground| (velocity, ground.normal)),
            last_velocity: velocity,
            is_on_still_edge: still.is_some_and(|ground| ground.on_edge && !ground.wedged),
            ..Self::default()
        }
    }

    /// Whether it is on a still edge, and the velocity in the engine's records. The choice of the next move rests on
    /// these, and the engine's move ends a few millimetres from ours, so a replay needs them.
    pub(crate) fn memory(&self) -> (bool, Option<Vec3>) {
        (self.is_on_still_edge, self.recorded.map(|(velocity, _)| velocity))
    }

    pub(crate) fn remembering(
        (is_on_still_edge, recorded): (bool, Option<Vec3>),
        last_velocity: Vec3,
        ground: Ground,
    ) -> Self {
        Self {
            recorded: recorded.map(|velocity| (velocity, ground.normal)),
            last_velocity,
            is_on_still_edge,
            ..Self::default()
        }
    }

    pub(super) fn has_way_ahead(&self) -> bool {
        self.way.is_some_and(|way| way.ticks > 0)
    }

    pub(super) fn step(&self) -> Option<(Vec3, f32)> {
        self.step
    }

    /// Where the last step leads from `position`, if the way is known to be clear.
    pub(super) fn repeat(&mut self, position: Vec3) -> Option<Vec3> {
        let (step, _) = self.step.filter(|_| self.is_steady)?;
        let (way, position) = self.way?.follow(position, step)?;
        self.way = Some(way);
        Some(position)
    }

    /// Makes the move if it can, and gives the ground at its end.
    pub(super) fn advance(
        &mut self,
        ground: Ground,
        velocity: Vec3,
        detail: MovementDetail,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) -> Option<Ground> {
        match detail {
            MovementDetail::Exact => None,
            _ if !ground.on_edge => self.cross_floor(ground, velocity, detail, probe, dt),
            _ if self.is_on_still_edge => self.cross_edge(ground, velocity, probe, dt),
            _ => None,
        }
    }

    /// On the edge of a stair the engine's move only fails, so it goes straight to the step.
    fn cross_edge(
        &mut self,
        mut ground: Ground,
        velocity: Vec3,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) -> Option<Ground> {
        let (physics, start) = (probe.physics, probe.body.position());
        let motion = physics.flat(velocity) * dt;
        if motion == Vec3::ZERO {
            let below = probe.body.sweep(start, -physics.up * LIFT, None);
            let is_held = !below.contacts.is_empty() && below.travel.length() < SLACK;
            if !is_held || !below.contacts.iter().all(|contact| probe.body.is_fixed(contact.body)) {
                return None;
            }
        } else {
            let step = probe
                .roll_over_edge(start, ground, motion)
                .or_else(|| probe.step_over(start, ground, motion, &Contacts::new()));
            let end;
            (end, ground) = step.filter(|(end, _)| physics.flat(*end - start).distance(motion) < HOVER)?;
            probe.body.place(end);
        }
        self.step = Some((probe.body.position() - start, dt));
        Some(ground)
    }

    fn cross_floor(
        &mut self,
        mut ground: Ground,
        velocity: Vec3,
        detail: MovementDetail,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) -> Option<Ground> {
        let physics = probe.physics;
        let (recorded_velocity, recorded_normal) = self.recorded?;
        let change = velocity - std::mem::replace(&mut self.last_velocity, velocity);
        let allowed_lag = match detail {
            _ if change == Vec3::ZERO => 0.0,
            MovementDetail::LookAhead => f32::MAX,
            _ => VELOCITY_LAG,
        };
        let is_level = physics.height(ground.normal) > NEARLY_LEVEL;
        let suits_slope =
            physics.constant_speed && physics.hull.rounding > 0.0 && physics.free_axes == Vec3::ONE;
        if velocity.distance(recorded_velocity) > allowed_lag || !(is_level || suits_slope) {
            return None;
        }

        let start = probe.body.position();
        let step = along_slope(velocity * dt, ground, physics);
        let known =
            self.way.filter(|_| detail == MovementDetail::LookAhead).and_then(|way| way.follow(start, step));
        let (way, end) = known.or_else(|| {
            // No hole that could swallow the collider fits between two rays a radius apart.
            let most = if detail == MovementDetail::LookAhead { LOOK_AHEAD } else { 1 };
            let ticks = ((physics.hull.radius / step.length()) as u8).clamp(1, most);
            let (count, gain) = (f32::from(ticks), along_slope(change * dt, ground, physics));
            let (to, normal) =
                probe.prove_clear(start, (step + gain * (count - 1.0) / 2.0) * count, recorded_normal)?;
            ground.normal = normal;
            Way { from: start, to, up: physics.up, ticks }.follow(start, step)
        })?;
        if end != start {
            probe.body.place(end);
        }
        (self.way, self.is_steady, self.step) = (Some(way), change == Vec3::ZERO, Some((end - start, dt)));
        Some(ground)
    }
}

impl Way {
    /// Where `step` leads from `position`, and what is then left of the way, if it keeps to the way.
    fn follow(self, position: Vec3, step: Vec3) -> Option<(Self, Vec3)> {
        let (ticks, end, along) = (self.ticks.checked_sub(1)?, position + step, self.to - self.from);
        let share = (end - self.from).dot(along) / along.length_squared().max(f32::EPSILON);
        let off = end - self.from.lerp(self.to, share.clamp(0.0, 1.0));
        let end = if step == Vec3::ZERO { end } else { end - self.up * off.dot(self.up) };
        (off.length() < LIFT).then_some((Self { ticks, ..self }, end))
    }
}

/// A level motion, turned to follow the ground at the same speed.
pub(super) fn along_slope(motion: Vec3, ground: Ground, physics: &Physics) -> Vec3 {
    let across = physics.flat(motion);
    (across + physics.up * step_offset::slope_rise(across, ground.normal, physics))
        .clamp_length_max(across.length())
}

impl<B: Body> Probe<'_, B> {
    /// Where a short `motion` ends, by one sweep down from just above there. A whole step's three sweeps are needed only
    /// if that starts in something or finds nothing.
    fn roll_over_edge(&mut self, start: Vec3, ground: Ground, motion: Vec3) -> Option<(Vec3, Ground)> {
        let (physics, lift) = (self.physics, STEEPEST_ROLL * motion.length() + LIFT);
        if lift > physics.hull.rounding.min(self.settings.step_height) {
            return None;
        }
        let above = start + motion + physics.up * lift;
        let Sweep { travel, contacts } = self.body.sweep(above, -physics.up * 2.0 * lift, None);
        if physics.flat(travel).length() > HOVER / 10.0 || physics.height(travel) > -SLACK {
            return None;
        }
        let landing = above + physics.up * physics.height(travel);
        Some((landing, self.ground_among(&contacts, landing, self.step_limit(start, ground))?))
    }

    /// Where `motion` ends and the floor's normal there, if it meets nothing and the floor goes on as it was.
    fn prove_clear(&mut self, start: Vec3, motion: Vec3, normal: Vec3) -> Option<(Vec3, Vec3)> {
        let (end, contacts) = self.lower_by_ray(start + motion, LIFT)?;
        let (floor, end) = (contacts.first()?, end + self.physics.up * HOVER);
        let is_same_floor = floor.normal.dot(normal) > SAME_SURFACE
            && self.physics.height(end - start - motion).abs() < 2.0 * SLACK;
        if !is_same_floor || !self.body.is_fixed(floor.body) {
            return None;
        }
        let sweep = self.body.sweep(start + self.physics.up * LIFT, end - start, None);
        (sweep.contacts.is_empty() && sweep.travel == end - start).then_some((end, floor.normal))
    }
}

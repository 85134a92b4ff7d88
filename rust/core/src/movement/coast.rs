//! A cheaper tick for the commonest case: plain, still ground with nothing in the way.
//!
//! The engine's move searches for contacts that are nearly always just the floor. One sweep that finds
//! nothing and one ray that finds the same floor prove as much, at a fraction of the cost.

use glam::Vec3;

use super::footing::{Ground, SAME_SURFACE};
use super::probe::{Probe, SLACK};
use super::{Motion, glide};
use crate::body::Body;

/// The sweep runs this far above the floor, so as not to find it, in metres.
const LIFT: f32 = 0.015;
/// The gap that the engine's own move leaves above a floor, in metres.
const HOVER: f32 = 0.001;
/// The engine's record of the velocity may lag by this much, in m/s, and only while the velocity changes.
const VELOCITY_LAG: f32 = 0.7;
/// How many ticks one proof may cover when nobody is near enough to watch.
const LOOK_AHEAD: u8 = 6;
/// The cosine of the tilt up to which a slope changes the speed by under 1%.
pub const NEARLY_LEVEL: f32 = 0.995;

/// How much a tick may save.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Thrift {
    /// Always the engine's own move.
    #[default]
    None,
    /// The same outcome by cheaper queries, on every tick.
    CheckEachTick,
    /// One check for a few ticks. What moves into its way meanwhile is noticed at the next.
    CheckAhead,
}

/// What the engine last found. It only saves work, and is no part of the state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Coasting {
    /// The velocity and the floor's normal in the engine's records, if its move met nothing but the floor.
    recorded: Option<(Vec3, Vec3)>,
    last_velocity: Vec3,
    /// How many more ticks of `step` are known to be clear.
    clear_ticks: u8,
    step: Vec3,
    /// The seconds that `step` took, if the last move was made without the engine.
    dt: Option<f32>,
}

impl Coasting {
    pub(super) fn after_engine_move(velocity: Vec3, ground: Option<Ground>, met_anything: bool) -> Self {
        let plain = ground.filter(|ground| !ground.on_edge && !met_anything);
        Self {
            recorded: plain.map(|ground| (velocity, ground.normal)),
            last_velocity: velocity,
            ..Self::default()
        }
    }

    /// The last move and its duration, if it was made without the engine.
    pub fn step(&self) -> Option<(Vec3, f32)> {
        Some(self.step).zip(self.dt)
    }
}

impl Motion {
    /// Takes the next step of a way that is known to be clear, with no query at all.
    pub fn cruise(&mut self) -> Option<Vec3> {
        self.coasting.clear_ticks = self.coasting.clear_ticks.checked_sub(1)?;
        self.position += self.coasting.step;
        Some(self.position)
    }

    /// Returns whether it made the move.
    pub(super) fn coast(&mut self, thrift: Thrift, probe: &mut Probe<impl Body>, dt: f32) -> bool {
        let physics = probe.physics;
        let Some((recorded_velocity, recorded_normal)) =
            self.coasting.recorded.filter(|_| thrift != Thrift::None)
        else {
            return false;
        };
        let Some(ground) = self.ground else { return false };
        let is_steady = std::mem::replace(&mut self.coasting.last_velocity, self.velocity) == self.velocity;
        let is_level = physics.height(ground.normal) > NEARLY_LEVEL;
        let suits_slope =
            physics.constant_speed && physics.hull.rounding > 0.0 && physics.free_axes == Vec3::ONE;
        if self.velocity.distance(recorded_velocity) > if is_steady { 0.0 } else { VELOCITY_LAG }
            || !(is_level || suits_slope)
        {
            return false;
        }

        let across = physics.flat(self.velocity) * dt;
        let step = (across + physics.up * glide::slope_rise(across, ground.normal, physics))
            .clamp_length_max(across.length());
        // No hole that could swallow the collider fits between two rays a radius apart.
        let safe_ticks = (physics.hull.radius / step.length()) as u8;
        let ticks =
            if thrift == Thrift::CheckAhead && is_steady { LOOK_AHEAD.min(safe_ticks).max(1) } else { 1 };
        let start = probe.body.position();
        let Some((end, normal)) = probe.prove_clear(start, step * f32::from(ticks), recorded_normal) else {
            return false;
        };

        let step = if step == Vec3::ZERO { step } else { (end - start) / f32::from(ticks) };
        if step != Vec3::ZERO {
            probe.body.place(start + step);
            self.platform = None;
        }
        self.ground = Some(Ground { normal, ..ground });
        self.coasting = Coasting { clear_ticks: ticks - 1, step, dt: Some(dt), ..self.coasting };
        true
    }
}

impl<B: Body> Probe<'_, B> {
    /// Where `motion` ends and the floor's normal there, if it meets nothing and the floor goes on as it was.
    fn prove_clear(&mut self, start: Vec3, motion: Vec3, normal: Vec3) -> Option<(Vec3, Vec3)> {
        let (end, contacts) = self.lower_by_ray(start + motion, LIFT)?;
        let (floor, end) = (contacts.first()?, end + self.physics.up * HOVER);
        let is_same_floor = floor.normal.dot(normal) > SAME_SURFACE
            && self.physics.height(end - start - motion).abs() < 2.0 * SLACK;
        let is_clear = is_same_floor
            && self.body.is_fixed(floor.body)
            && self.body.is_clear(start + self.physics.up * LIFT, end - start);
        is_clear.then_some((end, floor.normal))
    }
}

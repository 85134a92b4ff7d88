//! Which part of a jump or a fall the model shows. It never affects movement.

use crate::events::{AirPhase, Event, Events};
use crate::settings::movement::Settings;

/// A drop that lands slower than this, in m/s, is walked off without a landing.
const SOFT_LANDING: f32 = 3.4;
/// A landing this fast, in m/s, squashes the model fully.
const HARD_LANDING: f32 = 8.0;
/// In seconds.
const SQUASH_TIME: f32 = 0.25;
const DEEPEST_SQUASH: f32 = 0.9;
/// Seconds of a landing that show even when it runs on.
const SHORTEST_LANDING: f32 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct AirState {
    pub phase: AirPhase,
    /// How hard it last landed, from 0 to 1.
    pub(crate) impact: f32,
    /// Seconds since it left or touched the ground, or died.
    pub elapsed: f32,
    pub(crate) airborne: bool,
}

impl AirState {
    pub fn jumped(&mut self, events: &mut Events) {
        self.show(AirPhase::Jump, events);
    }

    /// `impact_speed` is given on the tick of a landing.
    pub fn advance(
        &mut self,
        airborne: bool,
        impact_speed: Option<f32>,
        moving: bool,
        settings: &Settings,
        dt: f32,
        events: &mut Events,
    ) {
        self.elapsed = if airborne == self.airborne { self.elapsed + dt } else { 0.0 };
        self.airborne = airborne;
        if airborne || impact_speed.is_some() {
            self.impact = (impact_speed.unwrap_or_default() / HARD_LANDING).min(1.0);
        }
        let landing_time =
            if moving { SHORTEST_LANDING.min(settings.landing_time) } else { settings.landing_time };
        let next = match (self.phase, airborne) {
            (AirPhase::Move | AirPhase::Land, true) if self.elapsed >= settings.coyote_time => AirPhase::Fall,
            (AirPhase::Jump, false) if impact_speed.is_some() => AirPhase::Land,
            (AirPhase::Move | AirPhase::Fall, false) if impact_speed > Some(SOFT_LANDING) => AirPhase::Land,
            (AirPhase::Jump | AirPhase::Fall, false) => AirPhase::Move,
            (AirPhase::Land, false) if self.elapsed >= landing_time => AirPhase::Move,
            _ => return,
        };
        self.show(next, events);
    }

    /// The share of its height that the model has lost to the landing: down fast, and back up gently.
    pub fn squash(&self, settings: &Settings) -> f32 {
        let progress = self.elapsed / SQUASH_TIME;
        let depth = if progress < 1.0 { (progress.sqrt() * std::f32::consts::PI).sin() } else { 0.0 };
        depth * self.impact * settings.landing_squash.min(DEEPEST_SQUASH)
    }

    fn show(&mut self, phase: AirPhase, events: &mut Events) {
        self.phase = phase;
        events.push(Event::AirPhaseChanged(phase));
    }
}

//! What an action is, and one in progress.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::settings::movement::{Footwork, Settings};

/// The share of a dodge's distance covered at even steps of its time: a burst that runs out.
const DODGE_PROGRESS: [f32; 6] = [0.0, 0.24, 0.5, 0.73, 0.9, 1.0];

/// An index into a character's list of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct TimedEvent {
    pub time: f32,
    pub name: String,
}

/// All times are seconds of play from the action's start.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub length: f32,
    pub footwork: Footwork,
    /// In order of time.
    pub events: Vec<TimedEvent>,
    /// From here on, input means what it would with no action playing.
    pub cancel_after: Option<f32>,
    /// What an attack pressed during this action leads to.
    pub next: Option<ActionId>,
    /// Where it takes the body: evenly spaced offsets in the facing frame. Empty if it stays.
    pub travel: Vec<Vec3>,
    pub invulnerable: Range<f32>,
    pub is_dodge: bool,
}

impl Action {
    pub fn lasting(length: f32, footwork: Footwork) -> Self {
        let (events, travel) = (Vec::new(), Vec::new());
        Self {
            length,
            footwork,
            events,
            cancel_after: None,
            next: None,
            travel,
            invulnerable: 0.0..0.0,
            is_dodge: false,
        }
    }

    pub fn dodge(settings: &Settings) -> Self {
        let safe_from = settings.dodge_invulnerable_after;
        Self {
            travel: DODGE_PROGRESS.map(|share| Vec3::Z * share * settings.dodge_distance).to_vec(),
            invulnerable: safe_from..safe_from + settings.dodge_invulnerable_time,
            is_dodge: true,
            ..Self::lasting(settings.dodge_time, Footwork::Planted)
        }
    }

    /// Changes the length, and keeps the travel at its pace.
    pub fn cut_to(&mut self, length: f32) {
        let steps = self.travel.len().saturating_sub(1).max(1) as f32;
        self.travel =
            (0..self.travel.len()).map(|step| self.offset_at(length * step as f32 / steps)).collect();
        self.length = length;
    }

    pub fn offset_at(&self, time: f32) -> Vec3 {
        let Some(last) = self.travel.len().checked_sub(1) else { return Vec3::ZERO };
        let place = (time / self.length.max(f32::EPSILON)).clamp(0.0, 1.0) * last as f32;
        let index = place as usize;
        self.travel[index].lerp(self.travel[(index + 1).min(last)], place.fract())
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Running {
    pub id: ActionId,
    pub elapsed: f32,
    pub planted: bool,
    /// How many of its events have fired.
    pub fired: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum EndReason {
    Finished,
    /// By input, by a script, or by another action.
    Cancelled,
    Combo,
    Hit,
    Died,
}

impl EndReason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Cancelled => "cancelled",
            Self::Combo => "combo",
            Self::Hit => "hit",
            Self::Died => "died",
        }
    }
}

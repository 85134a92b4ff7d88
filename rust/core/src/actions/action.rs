//! What an action is, and one in progress.

use std::ops::Range;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::table::Input;
use crate::animation::math::sample_evenly;
use crate::settings::movement::{Footwork, Settings};

/// The share of a dodge's distance covered at even steps of its time: a burst that runs out.
const DODGE_PROGRESS: [f32; 6] = [0.0, 0.24, 0.5, 0.73, 0.9, 1.0];
/// Seconds for which a swing follows its target, and that a lunge takes if no event marks the blow.
pub const WIND_UP: f32 = 0.3;

/// An index into a character's list of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(pub usize);

#[derive(Clone, Debug, PartialEq)]
pub struct TimedEvent {
    pub time: f32,
    pub name: String,
}

/// Which of an action's clips is playing. Each counts its own time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Part {
    #[default]
    Main,
    Enter,
    Exit,
    /// A dodge that does not turn plays one of these in place of `Main`.
    Back,
    Left,
    Right,
}

/// The moments that give an action its rules, in seconds from the start of its main clip.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Windows {
    /// In order of time.
    pub events: Vec<TimedEvent>,
    /// From here on, input means what it would with no action playing.
    pub cancel_after: Option<f32>,
    /// When an attack leads to the next action. By default from `cancel_after`, or else the end, until the end.
    pub combo_after: Option<f32>,
    pub combo_until: Option<f32>,
    pub invulnerable: Range<f32>,
    /// Hits land, but it does not flinch.
    pub armor: Range<f32>,
}

impl Windows {
    pub fn stretched(mut self, factor: f32) -> Self {
        self.events.iter_mut().for_each(|event| event.time *= factor);
        self.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        let [cancel_after, combo_after, combo_until] =
            [self.cancel_after, self.combo_after, self.combo_until].map(|time| Some(time? * factor));
        let [invulnerable, armor] =
            [self.invulnerable, self.armor].map(|window| window.start * factor..window.end * factor);
        Self { events: self.events, cancel_after, combo_after, combo_until, invulnerable, armor }
    }
}

/// How an action goes for a lock target.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Homing {
    /// In radians a second, while the feet are planted.
    pub turn_speed: f32,
    /// The furthest that it goes, in metres, to end `reach` from the target. At 0 it does not lunge.
    pub lunge: f32,
    pub reach: f32,
}

/// All times are seconds of play.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Action {
    /// Of its main part. Infinite for a loop that waits to be ended.
    pub length: f32,
    /// The length of a loop's lap. Its events fire in each.
    pub lap: Option<f32>,
    /// The lengths of the parts before and after the main one, or 0.
    pub enter: f32,
    pub exit: f32,
    pub footwork: Footwork,
    pub windows: Windows,
    /// The inputs that end it from `cancel_after` on. Empty is all of them.
    pub ended_by: Vec<Input>,
    /// What an attack pressed during this action leads to.
    pub next: Option<ActionId>,
    /// Where it takes the body: evenly spaced offsets in the facing frame. Empty if it stays.
    pub travel: Vec<Vec3>,
    pub homing: Homing,
    pub kind: ActionKind,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ActionKind {
    #[default]
    Attack,
    /// It reports a state of its own.
    Activity,
    /// One that `strafes` keeps its facing while the character aims.
    Dodge { strafes: bool },
}

impl Action {
    pub fn lasting(length: f32, footwork: Footwork) -> Self {
        Self { length, footwork, ..Self::default() }
    }

    pub fn dodge(settings: &Settings) -> Self {
        let safe_from = settings.dodge_invulnerable_after;
        Self {
            travel: DODGE_PROGRESS.map(|share| Vec3::Z * share * settings.dodge_distance).to_vec(),
            windows: Windows {
                invulnerable: safe_from..safe_from + settings.dodge_invulnerable_time,
                ..Windows::default()
            },
            kind: ActionKind::Dodge { strafes: true },
            ..Self::lasting(settings.dodge_time, Footwork::Planted)
        }
    }

    pub fn is_dodge(&self) -> bool {
        matches!(self.kind, ActionKind::Dodge { .. })
    }

    /// Changes the length, and keeps the travel at its pace.
    pub fn cut_to(&mut self, length: f32) {
        if self.lap.is_none() {
            let steps = self.travel.len().saturating_sub(1).max(1) as f32;
            self.travel =
                (0..self.travel.len()).map(|step| self.offset_at(length * step as f32 / steps)).collect();
        }
        self.length = length;
    }

    pub fn length_of(&self, part: Part) -> f32 {
        match part {
            Part::Enter => self.enter,
            Part::Exit => self.exit,
            _ => self.length,
        }
    }

    pub fn offset_at(&self, time: f32) -> Vec3 {
        let progress = time / self.lap.unwrap_or(self.length).max(f32::EPSILON);
        let laps = if self.lap.is_some() { progress.floor() } else { 0.0 };
        sample_evenly(&self.travel, 1.0) * laps + sample_evenly(&self.travel, progress - laps)
    }

    /// When the event that follows `fired` others is due.
    pub fn event_time(&self, fired: usize) -> Option<f32> {
        let events = &self.windows.events;
        let Some(lap) = self.lap else { return events.get(fired).map(|event| event.time) };
        let laps = fired.checked_div(events.len())?;
        Some(laps as f32 * lap + events[fired % events.len()].time.min(lap))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Running {
    pub id: ActionId,
    pub part: Part,
    pub elapsed: f32,
    pub planted: bool,
    /// How many of its events have fired.
    pub fired: usize,
    /// The way that a swing turns to, or that a dodge goes without turning. Zero for neither.
    pub heading: Vec3,
    /// How far a lunge goes in metres, or how even a dodge's pace is from 0 to 1.
    pub warp: Option<f32>,
    /// Why it ends, once its exit has played.
    pub is_cancelled: bool,
}

impl Running {
    pub fn of(id: ActionId, planted: bool) -> Self {
        let (part, elapsed, fired, heading, warp, is_cancelled) = Default::default();
        Self { id, part, elapsed, planted, fired, heading, warp, is_cancelled }
    }

    /// Its time in the main part. None before and after that.
    pub fn main_time(&self) -> Option<f32> {
        (!matches!(self.part, Part::Enter | Part::Exit)).then_some(self.elapsed)
    }

    /// A window that opens at 0 is open while it enters too.
    pub fn is_within(&self, window: &Range<f32>) -> bool {
        self.part != Part::Exit && window.contains(&self.main_time().unwrap_or_default())
    }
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

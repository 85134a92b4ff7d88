//! An onlooker's view of a character: the server's states, played a little late so that there is a next one.

use std::collections::VecDeque;

use super::{Cue, STATE_RATE, TickRate};

/// How far behind the newest state it plays, in intervals between states. Two outlast a lost packet.
const DELAY: f64 = 2.0;
const MOST_STATES: usize = 64;
/// The seconds in which the clock would make up its error, and the most that this may change its speed.
const PULL_TIME: f64 = 0.83;
const MOST_PULL: f64 = 0.25;
/// A clock that is further behind than this many seconds jumps.
const MOST_LAG: f64 = 0.5;
/// Cues that had to be resent play this much faster until they have caught up. All at once, a landing would
/// hide its jump. Only those that are more than `STALE` seconds late are rushed through.
const CATCH_UP: f64 = 2.0;
const STALE: f64 = 3.0;

pub struct Timeline<T> {
    /// Each with its tick on the server, in order.
    states: VecDeque<(u32, T)>,
    cues: VecDeque<(u32, Cue)>,
    /// The first state already holds what happened up to its tick.
    first_tick: Option<u32>,
    clock: f64,
    cue_clock: f64,
    rate: TickRate,
}

impl<T> Timeline<T> {
    pub fn new(rate: TickRate) -> Self {
        let (states, cues, first_tick, clock, cue_clock) = Default::default();
        Self { states, cues, first_tick, clock, cue_clock, rate }
    }

    pub fn add_state(&mut self, tick: u32, state: T) {
        self.first_tick.get_or_insert(tick);
        if self.states.back().is_none_or(|(newest, _)| tick > *newest) {
            self.states.push_back((tick, state));
        }
        // States keep coming while the game is paused.
        if self.states.len() > MOST_STATES {
            self.states.pop_front();
        }
    }

    pub fn add_cues(&mut self, cues: Vec<(u32, Cue)>) {
        if let (true, Some((tick, _))) = (self.cues.is_empty(), cues.first()) {
            self.cue_clock = f64::from(*tick);
        }
        self.cues.extend(cues);
    }

    /// Moves on by a tick. Returns the cues that are due.
    pub fn advance(&mut self) -> Vec<Cue> {
        let (Some(&(newest, _)), Some(first_tick)) = (self.states.back(), self.first_tick) else {
            return Vec::new();
        };
        let (second, delay) = (f64::from(self.rate.0), DELAY * f64::from(self.rate.interval(STATE_RATE)));
        let lag = f64::from(newest) - delay - self.clock;
        let pull = (lag / second / PULL_TIME).clamp(-MOST_PULL, MOST_PULL);
        self.clock += if lag > MOST_LAG * second { lag } else { 1.0 + pull };
        self.clock = self.clock.min(newest.into());
        while self.states.get(1).is_some_and(|(tick, _)| f64::from(*tick) < self.clock) {
            self.states.pop_front();
        }
        self.cue_clock = (self.cue_clock + CATCH_UP).clamp(self.clock - STALE * second, self.clock);
        let due = self.cues.iter().take_while(|(tick, _)| f64::from(*tick) <= self.cue_clock).count();
        self.cues.drain(..due).filter(|(tick, _)| *tick > first_tick).map(|(_, cue)| cue).collect()
    }

    /// The states before and after the present, each with its tick, and how far it is from one to the other.
    pub fn span(&self) -> Option<([&(u32, T); 2], f32)> {
        let from = self.states.front()?;
        let to = self.states.get(1).filter(|_| self.clock > f64::from(from.0)).unwrap_or(from);
        let share = (self.clock - f64::from(from.0)) / f64::from(to.0 - from.0).max(1.0);
        Some(([from, to], share.clamp(0.0, 1.0) as f32))
    }
}

//! The owner's record of the commands that the server has yet to confirm.

use std::collections::VecDeque;

use glam::Vec3;

use super::packets::{Command, Commands, State, encode};
use super::{TickRate, WINDOW};
use crate::movement::TELEPORT_DISTANCE;

/// A packet with more runs than this gives older directions roughly. They matter only if packets were lost.
const MOST_RUNS: usize = 8;
/// The newest runs are always exact.
const EXACT_RUNS: usize = 5;
/// Directions that drift are sampled this many times a second, so that a packet holds no more at a higher tick rate.
const STEERING_RATE: u32 = 60;
/// A larger change of direction than this is no drift.
const LARGEST_DRIFT: f32 = 0.25;
/// Seconds in which what is left of a correction shrinks to a third.
const SMOOTHING_TIME: f32 = 0.1;
/// In metres.
const LEAST_OFFSET: f32 = 1e-4;

#[derive(Default)]
pub struct Prediction {
    /// Each with the snapshot that it led to.
    pub unconfirmed: VecDeque<(Command, Vec<u8>)>,
    /// The number of the first of them, and the snapshot before it.
    first: u32,
    before: Vec<u8>,
    /// From where the character is to where it is shown.
    offset: Vec3,
}

impl Prediction {
    /// The command to run next, when the player wants this one.
    pub fn steadied(&self, wanted: Command, rate: TickRate) -> Command {
        let number = self.first + self.unconfirmed.len() as u32;
        let last = self.unconfirmed.back().filter(|_| !number.is_multiple_of(rate.interval(STEERING_RATE)));
        last.map(|(last, _)| *last)
            .filter(|last| last.distance(&wanted).is_some_and(|far| far < LARGEST_DRIFT))
            .unwrap_or(wanted)
    }

    pub fn add(&mut self, command: Command, outcome: Vec<u8>, rate: TickRate) {
        self.unconfirmed.push_back((command, outcome));
        if self.unconfirmed.len() > rate.ticks(WINDOW) as usize {
            self.drop_first();
        }
    }

    pub fn packet(&self) -> Vec<u8> {
        let commands = Vec::from_iter(self.unconfirmed.iter().map(|(command, _)| *command));
        let mut runs = Vec::from_iter(commands.chunk_by(PartialEq::eq).map(|run| (run[0], run.len() as u16)));
        while runs.len() > MOST_RUNS {
            let older = runs[..runs.len() - EXACT_RUNS].windows(2).enumerate();
            let gaps = older.filter_map(|(index, pair)| Some((index, pair[0].0.distance(&pair[1].0)?)));
            let Some((index, _)) = gaps.min_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            runs[index].1 += runs.remove(index + 1).1;
        }
        encode(&Commands { first: self.first, runs })
    }

    /// Returns whether the prediction was wrong, so that the state must be loaded and the rest replayed.
    pub fn confirm(&mut self, state: &State) -> bool {
        if state.confirmed > self.first + self.unconfirmed.len() as u32 {
            return false;
        }
        while self.first < state.confirmed {
            self.drop_first();
        }
        std::mem::replace(&mut self.before, state.snapshot.clone()) != state.snapshot
    }

    /// Hides a correction, to let it out over the next ticks. False if it is too large for that.
    pub fn absorb(&mut self, correction: Vec3) -> bool {
        let offset = Some(self.offset - correction).filter(|offset| offset.length() < TELEPORT_DISTANCE);
        self.offset = offset.unwrap_or_default();
        offset.is_some()
    }

    /// The offset at which to show the character after another `dt`.
    pub fn ease(&mut self, dt: f32) -> Vec3 {
        self.offset *= if self.offset.length() > LEAST_OFFSET { (-dt / SMOOTHING_TIME).exp() } else { 0.0 };
        self.offset
    }

    fn drop_first(&mut self) {
        if let Some((_, outcome)) = self.unconfirmed.pop_front() {
            (self.first, self.before) = (self.first + 1, outcome);
        }
    }
}

//! The server's queue of one owner's commands. Whatever is sent, it hands out one for each tick that has passed.

use std::collections::VecDeque;
use std::iter::repeat_n;

use super::packets::{Command, Commands, decode};
use super::{TickRate, WINDOW};

const LARGEST_PACKET_BYTES: usize = 1200;
/// Packets beyond one a tick are dropped unread, after a burst of this many.
const PACKET_BURST: u32 = 32;
/// Time spent waiting for commands can be made up for, up to this many seconds.
const MOST_CREDIT: f32 = 1.0 / 3.0;
/// A queue of more seconds than this is delay, and not a cushion against jitter.
const CUSHION: f32 = 0.15;
/// After this many seconds without a command the character goes on without, so that it cannot hang in the air.
const PATIENCE: f32 = 0.5;

#[derive(Default)]
pub struct Inbox {
    /// Each with its number.
    queue: VecDeque<(u32, Command)>,
    /// The number of the first command not yet received, and of the first not yet run.
    expected: u32,
    confirmed: u32,
    credit: u32,
    starved: u32,
    recent_packets: u32,
}

impl Inbox {
    pub fn confirmed(&self) -> u32 {
        self.confirmed
    }

    /// The owner counts from 0 again. That earns it no time.
    pub fn restart(&mut self) {
        (self.queue, self.expected, self.confirmed) = Default::default();
    }

    pub fn receive(&mut self, packet: &[u8], rate: TickRate) {
        let window = rate.ticks(WINDOW) as usize;
        if packet.len() > LARGEST_PACKET_BYTES || self.recent_packets >= PACKET_BURST {
            return;
        }
        self.recent_packets += 1;
        let Some(Commands { first, runs }) = decode(packet) else { return };
        let commands = runs.into_iter().flat_map(|(command, ticks)| repeat_n(command, ticks.into()));
        for (number, command) in (first..u32::MAX).zip(commands).take(window) {
            if number >= self.expected && self.queue.len() < window {
                self.queue.push_back((number, command));
                self.expected = number + 1;
            }
        }
    }

    /// The commands to run in this tick: usually one, none while waiting, and two to catch up.
    pub fn advance(&mut self, rate: TickRate) -> Vec<Command> {
        self.recent_packets = self.recent_packets.saturating_sub(1);
        self.credit = (self.credit + 1).min(rate.ticks(MOST_CREDIT));
        self.starved = if self.queue.is_empty() { self.starved.saturating_add(1) } else { 0 };
        if self.starved > rate.ticks(PATIENCE) {
            return vec![Command::default()];
        }
        let mut due = Vec::from_iter(self.take());
        if self.queue.len() > rate.ticks(CUSHION) as usize {
            if self.credit as usize > due.len() {
                due.extend(self.take());
            } else if !self.queue[0].1.has_press() {
                // The owner's clock runs fast.
                self.take();
            }
        }
        self.credit -= due.len() as u32;
        due
    }

    fn take(&mut self) -> Option<Command> {
        let (number, command) = self.queue.pop_front()?;
        self.confirmed = number + 1;
        Some(command)
    }
}

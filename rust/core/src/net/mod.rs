//! The rules of playing over a network, with no transport in them.
//!
//! The owner sends commands and predicts their outcome (`Prediction`). The server runs them no faster than its
//! own clock (`Inbox`) and sends snapshots back. Everyone else shows those a little late (`Timeline`).

mod inbox;
mod packets;
mod prediction;
mod timeline;

pub use self::inbox::Inbox;
pub use self::packets::{Command, Cue, State, decode, encode};
pub use self::prediction::Prediction;
pub use self::timeline::Timeline;

/// Packets a second.
pub const STATE_RATE: u32 = 15;
pub const COMMAND_RATE: u32 = 20;
/// The most seconds of commands that may await the server's answer.
const WINDOW: f32 = 1.07;

/// Ticks a second.
#[derive(Clone, Copy)]
pub struct TickRate(pub u32);

impl TickRate {
    /// The ticks between two things that happen `rate` times a second.
    pub fn interval(self, rate: u32) -> u32 {
        self.0.div_ceil(rate).max(1)
    }

    fn ticks(self, seconds: f32) -> u32 {
        ((self.0 as f32 * seconds).round() as u32).max(1)
    }
}

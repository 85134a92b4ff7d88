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
/// The most commands that may await the server's answer: a second's worth.
const WINDOW: usize = 64;

/// The ticks between two packets.
pub fn interval(ticks_per_second: u32, packets_per_second: u32) -> u32 {
    ticks_per_second.div_ceil(packets_per_second).max(1)
}

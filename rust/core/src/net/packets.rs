//! What is sent. Both ends run the same build, so unlike a snapshot it has no version.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::events::Event;
use crate::intent::Intent;
use crate::snapshot::{Flags, buttons_of, pressing};

const MOVE_SCALE: f32 = i8::MAX as f32;
/// The most that fits into two bytes of a signed varint.
const AIM_SCALE: f32 = 8191.0;
/// In metres.
const RANGE_STEP: f32 = 0.05;

pub fn encode(packet: &impl Serialize) -> Vec<u8> {
    postcard::to_vec(packet).unwrap_or_default()
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// One tick's intent. It holds only small integers, so every value that can be sent is a fair one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    movement: [i8; 3],
    aim: [i16; 3],
    buttons: Flags<7>,
    /// The distance to a lock target, in `RANGE_STEP`s.
    range: u8,
    /// The place of an action that a script pressed, among those that the character offers.
    pub action: Option<u8>,
}

impl Command {
    pub fn of(intent: Intent, action: Option<u8>) -> Self {
        let movement = (intent.move_direction.clamp_length_max(1.0) * MOVE_SCALE).round();
        let aim = (intent.aim_direction.normalize_or_zero() * AIM_SCALE).round();
        Self {
            movement: movement.to_array().map(|part| part as i8),
            aim: aim.to_array().map(|part| part as i16),
            buttons: buttons_of(intent),
            range: intent.toward_target().map_or(0, |way| (way.length() / RANGE_STEP).round() as u8),
            action,
        }
    }

    pub fn intent(&self) -> Intent {
        let range = if self.range > 0 { f32::from(self.range) * RANGE_STEP } else { 1.0 };
        Intent {
            move_direction: (Vec3::from(self.movement.map(f32::from)) / MOVE_SCALE).clamp_length_max(1.0),
            aim_direction: Vec3::from(self.aim.map(f32::from)).normalize_or_zero() * range,
            ..pressing(self.buttons)
        }
    }

    pub(super) fn has_press(&self) -> bool {
        let intent = self.intent();
        intent.jump_pressed || intent.attack_pressed || intent.dodge_pressed || self.action.is_some()
    }

    /// How far its directions are from another's. None if its buttons differ.
    pub(super) fn distance(&self, other: &Self) -> Option<f32> {
        let (own, others) = (self.intent(), other.intent());
        (self.buttons == other.buttons && self.action == other.action).then(|| {
            own.move_direction.distance(others.move_direction)
                + own.aim_direction.normalize_or_zero().distance(others.aim_direction.normalize_or_zero())
        })
    }
}

/// From the owner: every command that the server has not confirmed, so that a lost packet loses none.
#[derive(Serialize, Deserialize)]
pub(super) struct Commands {
    /// The number of the first.
    pub first: u32,
    /// Each command, and for how many ticks it holds.
    pub runs: Vec<(Command, u16)>,
}

/// From the server, unreliably.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    pub tick: u32,
    /// The number of the owner's first command that is not yet in it.
    pub confirmed: u32,
    pub snapshot: Vec<u8>,
}

/// From the server, reliably: something that onlookers must see exactly once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    pub event: Event,
    /// The name of the event's action, whose id differs from peer to peer.
    pub action: Option<String>,
}

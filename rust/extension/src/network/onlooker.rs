//! The character on every other client: it is shown between the server's states, and never simulated.

use godot::prelude::*;
use rust_character_core::net::{State, Timeline};
use rust_character_core::snapshot::{Saved, Snapshot};

use super::{Link, tick_rate};
use crate::controller::RustCharacterController;

pub struct Onlooker {
    pub timeline: Timeline<Snapshot>,
    /// The tick of the state that the character has taken on.
    mirrored: Option<u32>,
    has_subscribed: bool,
}

impl Default for Onlooker {
    fn default() -> Self {
        Self { timeline: Timeline::new(tick_rate()), mirrored: None, has_subscribed: false }
    }
}

impl Onlooker {
    pub fn receive(&mut self, state: State) {
        if let Ok(snapshot) = Snapshot::from_bytes(&state.snapshot) {
            self.timeline.add_state(state.tick, snapshot);
        }
    }

    pub fn tick(&mut self, character: &mut Gd<RustCharacterController>, link: &mut Link, dt: f32) {
        if !std::mem::replace(&mut self.has_subscribed, true) {
            link.subscribe();
        }
        let cues = self.timeline.advance();
        let Some(([(from_tick, from), (to_tick, to)], share)) = self.timeline.span() else { return };
        let mut character = character.bind_mut();
        // The later state, so that a handler of a cue finds what the cue announces.
        match self.mirrored.replace(*to_tick) {
            None => character.load(from),
            Some(tick) if tick != *to_tick => character.mirror(to),
            Some(_) => {}
        }
        character.show_between([from, to], share, (to_tick - from_tick).max(1) as f32 * dt, cues);
    }
}

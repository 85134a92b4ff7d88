//! The character on the client that steers it: it moves at once, and is put right when the server disagrees.

use godot::prelude::*;
use rust_character_core::net::{COMMAND_RATE, Command, Prediction, State};
use rust_character_core::snapshot::{Saved, Snapshot};

use super::overlay::SharedOverlay;
use super::{COMMANDS, Link, OVERLAY, SERVER, server, tick_rate};
use crate::controller::RustCharacterController;

#[derive(Default)]
pub struct Owner {
    pub overlay: SharedOverlay,
    prediction: Prediction,
    /// The newest state, until a tick has dealt with it.
    news: Option<State>,
    newest_tick: u32,
    /// Whether it has had a state to start from.
    has_started: bool,
    ticks: u32,
}

impl Owner {
    pub fn receive(&mut self, state: State) {
        if state.tick > self.newest_tick {
            (self.newest_tick, self.news) = (state.tick, Some(state));
        }
    }

    pub fn tick(&mut self, character: &mut Gd<RustCharacterController>, link: &mut Link, dt: f32) {
        if self.ticks == 0 {
            link.subscribe();
        }
        self.ticks += 1;
        if self.has_started {
            self.predict(&mut character.bind_mut(), link, dt);
        }
        let distance = self.reconcile(&mut character.bind_mut(), dt);
        character.bind_mut().show_off_by(self.prediction.ease(dt));
        if distance > 0.0 {
            link.node.signals().corrected().emit(distance);
        }
    }

    fn predict(&mut self, character: &mut RustCharacterController, link: &mut Link, dt: f32) {
        // It runs the intent as rounded for sending, which is what the server will run.
        let (rate, mut command) = (tick_rate(), Command::default());
        let input = character.step_local(dt, |intent| {
            command = self.prediction.steadied(Command::of(intent, None), rate);
            command.intent()
        });
        command.action = input.action.and_then(|name| {
            let place = character.offered_actions().position(|offered| offered == name);
            if place.is_none() {
                link.node.bind_mut().report(format!(
                    "the server will not play \"{name}\". Add it to the controller's `actions`."
                ));
            }
            place?.try_into().ok()
        });
        self.prediction.add(command, character.snapshot_bytes(), rate);
        if self.ticks.is_multiple_of(rate.interval(COMMAND_RATE)) {
            link.send(SERVER, COMMANDS, &self.prediction.packet());
            self.overlay
                .take_change(character)
                .into_iter()
                .for_each(|packet| link.send(SERVER, OVERLAY, &packet));
        }
    }

    /// Returns how far the character was moved.
    fn reconcile(&mut self, character: &mut RustCharacterController, dt: f32) -> f32 {
        let wrong = self.news.take().filter(|state| self.prediction.confirm(state));
        let Some(snapshot) = wrong.and_then(|state| Snapshot::from_bytes(&state.snapshot).ok()) else {
            return 0.0;
        };
        if !std::mem::replace(&mut self.has_started, true) {
            character.load(&snapshot);
            return 0.0;
        }
        let correction = character.rewind(&snapshot, |character| {
            for (command, outcome) in &mut self.prediction.unconfirmed {
                server::run(character, *command, dt);
                *outcome = character.snapshot_bytes();
            }
        });
        if !self.prediction.absorb(correction) {
            character.cut();
        }
        correction.length()
    }
}

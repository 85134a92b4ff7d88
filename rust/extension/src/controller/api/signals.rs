//! Passes the core's events on to the animator and to scripts.

use godot::prelude::*;
use rust_character_core::events::{Event, Immersion};

use super::RustCharacterController;
use crate::busy::Busy;

/// More events than this in one go means that signal handlers keep causing each other.
const MOST_EVENTS: usize = 256;

impl RustCharacterController {
    /// A handler may call back and cause more events. They wait their turn, so that all arrive in order.
    pub(super) fn announce(&mut self) {
        if !self.events.begin_announcing() {
            return;
        }
        let mut announced = 0;
        while !self.events.pending.is_empty() && announced < MOST_EVENTS {
            let event = self.events.pending.remove(0);
            announced += 1;
            self.events.note_cue(event, &self.library);
            self.animation.show(event, &self.library);
            self.emit(event);
        }
        self.events.is_held = false;
        if !self.events.pending.is_empty() {
            self.report("its signal handlers keep triggering each other. Check the state before calling back from one.");
        }
    }

    fn emit(&mut self, event: Event) {
        let _busy = Busy::new(self);
        let states = self.events.name_states(event, &self.library).filter(|[from, to]| from != to);
        if let Some([from, to]) = states.map(|names| names.map(StringName::from)) {
            self.signals().state_changed().emit(&from, &to);
        }
        match event {
            Event::ImmersionChanged { from, to } => {
                let passed = [
                    (from == Immersion::Dry, "entered_water"),
                    (to == Immersion::Submerged, "submerged"),
                    (from == Immersion::Submerged, "surfaced"),
                    (to == Immersion::Dry, "exited_water"),
                ];
                for (_, signal) in passed.into_iter().filter(|(has_passed, _)| *has_passed) {
                    self.base_mut().emit_signal(signal, &[]);
                }
            }
            Event::Jumped => self.signals().jumped().emit(),
            Event::Landed { impact_speed } => self.signals().landed().emit(impact_speed),
            Event::ActionStarted { action } => {
                let name = self.action_name(action);
                self.signals().action_started().emit(&name);
            }
            Event::ActionEnded { action, reason } => {
                let name = self.action_name(action);
                self.signals().action_ended().emit(&name, &StringName::from(reason.as_str()));
            }
            Event::ActionEvent { action, index } => {
                let Some(event) = self.library.actions[action.0].windows.events.get(index) else { return };
                let (name, event) = (self.action_name(action), StringName::from(&event.name));
                self.signals().action_event().emit(&name, &event);
            }
            Event::StateChanged { .. }
            | Event::ActionShown { .. }
            | Event::AirPhaseChanged(_)
            | Event::StanceChanged { .. }
            | Event::Flinched { .. }
            | Event::Died
            | Event::Revived => {}
        }
    }
}

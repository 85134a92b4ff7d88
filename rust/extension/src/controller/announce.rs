//! Passes the core's events on to the animator and to scripts.

use godot::prelude::*;
use rust_character_core::events::Event;
use rust_character_core::movement::Stage;

use super::RustCharacterController;
use crate::animator::ActionPlayback;

/// More events than this in one go means that signal handlers keep causing each other.
const MOST_EVENTS: usize = 256;

impl RustCharacterController {
    /// A handler may call back and cause more events. They wait their turn, so that all arrive in order.
    pub(super) fn announce(&mut self) {
        if self.events.is_empty() || std::mem::replace(&mut self.is_announcing, true) {
            return;
        }
        let mut announced = 0;
        while let Some(&event) = self.events.get(announced).filter(|_| announced < MOST_EVENTS) {
            announced += 1;
            self.animate(event);
            self.emit(event);
        }
        self.events.drain(..announced);
        self.is_announcing = false;
        if !self.events.is_empty() {
            self.report("its signal handlers keep triggering each other. Check the state before calling back from one.");
        }
    }

    fn animate(&mut self, event: Event) {
        let Some(mut animator) = self.parts.animator() else { return };
        let mut animator = animator.bind_mut();
        match event {
            Event::Staged(Stage::Jump) => animator.jump(),
            Event::Staged(Stage::Fall) => animator.fall(),
            Event::Staged(Stage::Land) => {
                animator.fall();
                animator.land();
            }
            Event::Staged(Stage::Move) => animator.back_to_moving(),
            Event::ActionStarted { action, planted } => {
                let playback =
                    ActionPlayback { upper_body: !planted, fade_in: 0.1, fade_out: 0.2, speed: 1.0 };
                animator.play_action(&self.action_names[action.0], playback);
            }
            Event::ActionEnded { .. } => animator.stop_action(),
            Event::Flinched => animator.hit(),
            Event::Died => animator.die(),
            Event::Revived => animator.revive(),
            Event::StateChanged { .. } | Event::Jumped | Event::Landed { .. } => {}
        }
    }

    fn emit(&mut self, event: Event) {
        match event {
            Event::StateChanged { from, to } => {
                let [from, to] = [from, to].map(|state| StringName::from(state.as_str()));
                self.signals().state_changed().emit(&from, &to);
            }
            Event::Jumped => self.signals().jumped().emit(),
            Event::Landed { impact_speed } => self.signals().landed().emit(impact_speed),
            Event::ActionStarted { action, .. } => {
                let name = self.action_names[action.0].clone();
                self.signals().action_started().emit(&name);
            }
            Event::ActionEnded { action, reason } => {
                let name = self.action_names[action.0].clone();
                self.signals().action_ended().emit(&name, &StringName::from(reason.as_str()));
            }
            Event::Staged(_) | Event::Flinched | Event::Died | Event::Revived => {}
        }
    }
}

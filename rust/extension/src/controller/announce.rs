//! Passes the core's events on to the animator and to scripts.

use godot::prelude::*;
use rust_character_core::events::Event;
use rust_character_core::movement::Stage;

use super::RustCharacterController;
use crate::action::Mask;
use crate::animator::ActionPlayback;
use crate::busy::Busy;
use crate::convert::ToEngine;

/// More events than this in one go means that signal handlers keep causing each other.
const MOST_EVENTS: usize = 256;

impl RustCharacterController {
    /// A handler may call back and cause more events. They wait their turn, so that all arrive in order.
    pub(super) fn announce(&mut self) {
        if self.resimulating {
            self.events.clear();
        }
        if self.events.is_empty() || std::mem::replace(&mut self.is_announcing, true) {
            return;
        }
        let mut announced = 0;
        while !self.events.is_empty() && announced < MOST_EVENTS {
            let event = self.events.remove(0);
            announced += 1;
            self.note_cue(event);
            self.animate(event);
            self.emit(event);
        }
        self.is_announcing = false;
        if !self.events.is_empty() {
            self.report("its signal handlers keep triggering each other. Check the state before calling back from one.");
        }
    }

    pub(super) fn animate(&mut self, event: Event) {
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
            Event::ActionStarted { action, whole_body } => {
                let showing = &self.repertoire.showings[action.0];
                let upper_body =
                    showing.mask == Mask::UpperBody || (showing.mask == Mask::ByFootwork && !whole_body);
                if let Some(clip) = &showing.clip {
                    animator.play_action(clip, ActionPlayback { upper_body, ..showing.playback });
                }
            }
            Event::ActionEnded { .. } => animator.stop_action(),
            Event::Flinched { from } if from == glam::Vec3::ZERO => animator.hit(),
            Event::Flinched { from } => animator.hit_from(from.to_engine()),
            Event::StanceChanged { crouched } => {
                animator.set_stance(if crouched { "crouched" } else { "standing" }.into())
            }
            Event::Died => animator.die(),
            Event::Revived => animator.revive(),
            Event::StateChanged { .. } | Event::ActionEvent { .. } | Event::Jumped | Event::Landed { .. } => {
            }
        }
    }

    fn emit(&mut self, event: Event) {
        let _busy = Busy::new(self);
        match event {
            Event::StateChanged { from, to } => {
                let [from, to] = [from, to].map(|state| StringName::from(state.as_str()));
                self.signals().state_changed().emit(&from, &to);
            }
            Event::Jumped => self.signals().jumped().emit(),
            Event::Landed { impact_speed } => self.signals().landed().emit(impact_speed),
            Event::ActionStarted { action, .. } => {
                let name = self.action_name(action);
                self.signals().action_started().emit(&name);
            }
            Event::ActionEnded { action, reason } => {
                let name = self.action_name(action);
                self.signals().action_ended().emit(&name, &StringName::from(reason.as_str()));
            }
            Event::ActionEvent { action, index } => {
                let Some(event) = self.repertoire.rules[action.0].events.get(index) else { return };
                let (name, event) = (self.action_name(action), StringName::from(&event.name));
                self.signals().action_event().emit(&name, &event);
            }
            Event::Staged(_)
            | Event::StanceChanged { .. }
            | Event::Flinched { .. }
            | Event::Died
            | Event::Revived => {}
        }
    }
}

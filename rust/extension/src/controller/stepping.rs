//! Ticks on demand, and ticks that are simulated again and must not show.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;

use super::RustCharacterController;
use crate::convert::ToEngine;

/// In seconds.
const LONGEST_STEP: f32 = 60.0;
/// A longer step is taken in parts, as one move can climb only so many stairs.
const LONGEST_TICK: f32 = 0.1;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Advances by `delta` seconds, as a physics tick does. Turn `auto_step` off, and call it as often as you like.
    #[func]
    pub fn step(&mut self, delta: f32) {
        if !(0.0..=LONGEST_STEP).contains(&delta) {
            self.report(format!("`step` did nothing. Give it a delta from 0 to {LONGEST_STEP} seconds."));
        } else if !self.has_space {
            self.report("`step` did nothing outside the tree, or while disabled. Call it after `add_child`.");
        } else if self.is_announcing {
            self.report("`step` did nothing in the middle of a step. Do not call it from an ability or a signal handler.");
        } else {
            let ticks = (delta / LONGEST_TICK).ceil().max(1.0);
            for _ in 0..ticks as u32 {
                if self.has_space {
                    self.tick(delta / ticks);
                }
            }
        }
    }
}

impl RustCharacterController {
    pub(super) fn held_intent(&self) -> Intent {
        let Self { sprint_held, crouch_held, jump_held, .. } = *self;
        Intent { sprint_held, crouch_held, jump_held, ..self.intent }
    }

    pub(super) fn hold(&mut self, intent: Intent) {
        self.intent = intent;
        Intent {
            sprint_held: self.sprint_held,
            crouch_held: self.crouch_held,
            jump_held: self.jump_held,
            ..
        } = intent;
    }

    /// Returns what the model has to show, if a re-simulation ends with this.
    pub(super) fn switch_resimulating(&mut self, on: bool) -> Events {
        match (std::mem::replace(&mut self.resimulating, on), on) {
            (false, true) => self.shown = self.character,
            (true, false) => {
                self.show_motion(0.0);
                return self.character.differences_from(&self.shown, self.rules());
            }
            _ => {}
        }
        Events::new()
    }

    /// Moves the node, and not the character that it shows.
    pub(super) fn show_body_at(&mut self, position: Vec3) {
        let origin = position.to_engine();
        if let Some(last) = self.last_transform.filter(|last| last.origin != origin && self.is_in_tree) {
            let transform = *self.last_transform.insert(Transform3D { origin, ..last });
            self.base_mut().set_global_transform(transform);
        }
    }
}

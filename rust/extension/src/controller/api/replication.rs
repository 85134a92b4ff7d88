//! What a node needs to run a character's ticks in its place: the recorder, and the network.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::actions::DODGE;
use rust_character_core::character::Host;
use rust_character_core::events::Events;
use rust_character_core::intent::{Intent, TickInput};
use rust_character_core::net::Cue;
use rust_character_core::snapshot::{Overlay, Snapshot};

use super::RustCharacterController;

/// How a character was run before a node took it over.
#[derive(Clone, Copy)]
pub struct ControlOverride {
    player_controlled: bool,
    auto_step: bool,
}

impl RustCharacterController {
    pub fn override_control(&mut self, keeps_player: bool) -> ControlOverride {
        let before = ControlOverride { player_controlled: self.player_controlled, auto_step: self.auto_step };
        (self.auto_step, self.asked_action) = (false, None);
        self.set_player_controlled(self.player_controlled && keeps_player);
        before
    }

    pub fn restore_control(&mut self, before: ControlOverride) {
        self.set_auto_step(before.auto_step);
        self.set_player_controlled(self.player_controlled || before.player_controlled);
    }

    /// Runs a tick on what the player and scripts want, as `adjust` leaves it. Returns what they wanted.
    pub fn step_local(&mut self, dt: f32, adjust: impl FnOnce(Intent) -> Intent) -> TickInput {
        self.take_in_changes();
        self.read_player();
        let (own_aim, action) = (self.intent.aim_direction, self.asked_action.take());
        let intent = self.intent.locked_on(self.toward_lock_target());
        let adjusted = adjust(intent);
        self.intent = adjusted;
        self.run_from_true_position(dt);
        self.intent.is_locked_on = false;
        if self.intent.aim_direction == adjusted.aim_direction {
            self.intent.aim_direction = own_aim;
        }
        TickInput { intent, action }
    }

    /// Runs a tick on input from elsewhere.
    pub fn step_remote(&mut self, input: &TickInput, dt: f32) {
        self.take_in_changes();
        self.intent = input.intent;
        input.action.iter().for_each(|name| _ = self.press(name));
        self.run_from_true_position(dt);
        self.intent.is_locked_on = false;
    }

    pub fn overlay(&self) -> Option<Overlay> {
        self.animation.overlay()
    }

    /// Another peer's. It is not reported if this model lacks a clip, as that peer chooses the names.
    pub fn show_overlay(&self, overlay: &Overlay) {
        self.animation.adopt_overlay(overlay, false);
    }

    pub fn clear_intent(&mut self) {
        self.intent = Intent::default();
    }

    /// The actions that an owner may ask a server for.
    pub fn offered_actions(&self) -> impl Iterator<Item = String> {
        let listed = self.actions.0.iter_shared().flatten().map(|action| action.bind().title().to_string());
        [DODGE.to_owned(), self.attack_clip.to_string()].into_iter().chain(listed)
    }

    /// Loads a server's state and lets `replay` bring it to the present, unseen. Then it shows and signals what
    /// turned out differently. Returns how far that moved the character.
    pub fn rewind(&mut self, snapshot: &Snapshot, replay: impl FnOnce(&mut Self)) -> Vec3 {
        self.take_in_changes();
        let (intent, asked, before) = (self.intent, self.asked_action.take(), self.character.motion.position);
        self.switch_resimulating(true);
        self.load(snapshot);
        replay(self);
        (self.intent, self.asked_action) = (intent, asked);
        self.events.pending = self.switch_resimulating(false);
        let correction = self.character.motion.position - before;
        self.announce();
        self.animation.seek_action(&self.character);
        correction
    }

    pub fn show_off_by(&mut self, offset: Vec3) {
        self.take_in_changes();
        self.show_body_at(self.character.motion.position + offset);
    }

    /// Returns what the model has to show, if a re-simulation ends with this.
    pub(in crate::controller) fn switch_resimulating(&mut self, on: bool) -> Events {
        if on {
            self.events.before_rollback.get_or_insert_with(|| Box::new(self.character));
        } else if let Some(shown) = self.events.before_rollback.take() {
            self.show_motion(0.0);
            self.events.loaded_overlay = None;
            return self.character.differences_from(&shown, self.rules());
        }
        Events::new()
    }

    /// Takes on a state that it does not simulate.
    pub fn mirror(&mut self, snapshot: &Snapshot) {
        self.take_in_changes();
        let (shown, was_on_floor) = (self.character.motion, self.base().is_on_floor());
        self.character = self.character_in(snapshot);
        if self.character.motion.ground().is_some() != was_on_floor {
            self.place_body();
            self.find_contacts();
        }
        (self.character.motion.position, self.character.motion.facing) = (shown.position, shown.facing);
        self.place_body();
        self.load_extras(snapshot);
    }

    /// Shows it `share` of the way between two states that are `seconds` apart, and plays `cues`.
    pub fn show_between(&mut self, states: [&Snapshot; 2], share: f32, seconds: f32, cues: Vec<Cue>) {
        self.take_in_changes();
        self.animation.set_paced(false, &self.character);
        let [from, to] = states.map(Snapshot::motion);
        let has_teleported = to.has_teleported_from(&from, seconds);
        let turn_rate =
            self.character.motion.pass_between(&from, &to, if has_teleported { 1.0 } else { share });
        self.character.traversal =
            states[1].traversal().map(|traversal| traversal.earlier_by((1.0 - share) * seconds));
        self.place_body();
        if has_teleported {
            self.cut();
        }
        self.camera_feed.advance(&self.character.motion, self.character.motion.floor_turn);
        self.show_motion(turn_rate / seconds);
        self.follow_with_ragdoll(self.base().get_physics_process_delta_time() as f32);
        for Cue { mut event, action } in cues {
            let own_id = action.and_then(|name| self.action_named(&name));
            if event.action_mut().is_none_or(|id| own_id.map(|own_id| *id = own_id).is_some()) {
                self.events.pending.push(event);
            }
        }
        self.announce();
    }

    /// Starts or stops noting events for `take_cues`.
    pub fn keep_cues(&mut self, keeps: bool) {
        self.events.cues = keeps.then(Vec::new);
    }

    pub fn take_cues(&mut self) -> Vec<Cue> {
        self.events.cues.as_mut().map(std::mem::take).unwrap_or_default()
    }

    fn run_from_true_position(&mut self, dt: f32) {
        self.show_body_at(self.character.motion.position);
        self.run_tick(dt);
    }
}

//! The methods with which scripts make the character do things.

use std::sync::PoisonError;

use godot::prelude::*;
use rust_character_core::actions::{ActionId, DODGE, StateName};
use rust_character_core::character::{Character, Host, Press, Rules};
use rust_character_core::events::{Events, Immersion};
use rust_character_core::intent::Intent;
use rust_character_core::movement::Ground;
use rust_character_core::settings::LARGEST;
use rust_character_core::settings::movement::Settings;

use super::RustCharacterController;
use super::changes::Relocations;
use crate::controller::actions::ListedActions;
use crate::controller::body::Trace;
use crate::convert::ToEngine;
use crate::threads::Turn;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Presses attack, with one of `actions`, a clip of the model, or its best match for `slash`, `punch` or
    /// `kick`. Without a name it uses `attack_clip`. The input rules apply. Returns whether it started now.
    #[func]
    pub fn attack(&mut self, #[opt(default = "")] clip: StringName) -> bool {
        let name = if clip.is_empty() { &self.attack_clip } else { &clip }.to_string();
        self.asked_action = Some(name.clone());
        self.command(|this| this.press(&name))
    }

    /// Presses dodge: a roll along `move_direction`, or straight ahead. Returns whether it started now.
    #[func]
    fn dodge(&mut self) -> bool {
        self.asked_action = Some(DODGE.into());
        self.command(|this| this.press(DODGE))
    }

    /// Plays one of `actions` or any clip of the model, whatever the input rules say, in place of any action
    /// that is playing. Returns whether it started.
    #[func]
    fn play_action(&mut self, name: StringName) -> bool {
        self.command(|this| {
            let id = this.prepare_action(&name.to_string());
            id.is_some_and(|id| {
                this.change(|character, intent, rules, events| {
                    character.play_action(id, intent, rules, events)
                })
            })
        })
    }

    /// Ends the action that is playing, with the reason `cancelled`. Its `exit_clip` plays first, unless `at_once`.
    /// With a `name`, it leaves any other action alone.
    #[func]
    fn stop_action(&mut self, #[opt(default = "")] name: StringName, #[opt(default = false)] at_once: bool) {
        if !name.is_empty() && name != self.get_action_name() {
            return;
        }
        self.command(|this| {
            this.change(|character, _, rules, events| character.stop_action(at_once, rules, events))
        });
    }

    /// Holds the character and its animation still for a moment, as a hit-stop. Presses made meanwhile count afterwards.
    /// At 0 it ends one.
    #[func]
    fn freeze(&mut self, seconds: f32) {
        if !(0.0..=LARGEST).contains(&seconds) {
            return self.report(format!("`freeze` did nothing. Give it from 0 to {LARGEST} seconds."));
        }
        self.command(|this| this.change(|character, _, _, _| character.freeze(seconds)));
    }

    /// Flinches, and interrupts any action. `from` points at the attacker, in world space. Returns false if the
    /// hit misses: while it is invulnerable, or dead. In an action's `armor_window` it lands with no flinch.
    #[func]
    pub fn take_hit(&mut self, #[opt(default = Vector3::ZERO)] from: Vector3) -> bool {
        let from = self.finite("take_hit", from).unwrap_or_default();
        self.command(|this| {
            this.change(|character, _, rules, events| character.take_hit(from, rules, events))
        })
    }

    /// Plays the death and ignores all input until `revive`.
    #[func]
    pub fn die(&mut self) {
        self.command(|this| this.change(|character, _, rules, events| character.die(rules, events)));
    }

    /// Brings a dead character back.
    #[func]
    pub fn revive(&mut self) {
        self.command(|this| this.change(|character, _, rules, events| character.revive(rules, events)));
    }

    /// Goes limp, with `velocity` added to its own. It uses the model's physical bones, or builds some until `get_up`.
    #[func]
    fn start_ragdoll(&mut self, #[opt(default = Vector3::ZERO)] velocity: Vector3) {
        let velocity = self.finite("start_ragdoll", velocity).unwrap_or_default();
        self.command(|this| {
            this.change(|character, _, rules, events| character.start_ragdoll(velocity, rules, events))
        });
    }

    /// Ends a ragdoll: it gets up from its front or its back, or into a crouch where there is no room to stand.
    /// Returns false if it is no ragdoll, or dead.
    #[func]
    fn get_up(&mut self) -> bool {
        self.command(|this| this.change(|character, _, rules, events| character.get_up(rules, events)))
    }

    /// Whether any of it is in a `RustCharacterWater`.
    #[func]
    fn is_in_water(&self) -> bool {
        self.character.immersion != Immersion::Dry
    }

    /// Whether its head is under water.
    #[func]
    fn is_submerged(&self) -> bool {
        self.character.immersion == Immersion::Submerged
    }

    /// Puts the character at a global position, at rest. The camera cuts there, and no platform follows. With a
    /// `facing`, it is turned that way too.
    #[func]
    fn teleport(&mut self, position: Vector3, #[opt(default = Vector3::ZERO)] facing: Vector3) {
        let Some(target) = self.finite("teleport", position) else { return };
        if !self.base().is_inside_tree() {
            return self.base_mut().set_position(position);
        }
        self.base_mut().set_global_position(position);
        self.base_mut().set_velocity(Vector3::ZERO);
        self.take_in_changes();
        if facing != Vector3::ZERO {
            self.set_facing(facing);
        }
        self.cut_to(target);
        self.relocations.teleports += 1;
    }

    /// Adds a velocity, in metres per second, that then wears off like any other. Writing `velocity` works too.
    #[func]
    pub fn apply_knockback(&mut self, velocity: Vector3) {
        if let Some(push) = self.finite("apply_knockback", velocity) {
            let pushed = self.base().get_velocity() + push.to_engine();
            self.base_mut().set_velocity(pushed);
        }
    }

    /// For abilities: whether a jump is pressed in this tick, or buffered.
    #[func]
    fn wants_to_jump(&self) -> bool {
        self.character.wants_to_jump(self.intent)
    }

    /// For abilities: uses up the press of jump, so that no ordinary jump follows. With a `velocity`, it
    /// jumps with that: the animation plays and `jumped` is emitted.
    #[func]
    fn consume_jump(&mut self, #[opt(default = Vector3::ZERO)] velocity: Vector3) {
        self.intent.jump_pressed = false;
        self.character.forget_buffered_jump();
        if let Some(velocity) =
            self.finite("consume_jump", velocity).filter(|velocity| *velocity != glam::Vec3::ZERO)
        {
            self.command(|this| this.change(|character, _, _, events| character.leap(velocity, events)));
        }
    }

    /// One of `idle`, `move`, `air`, `attack`, `flinch`, `crouch_idle`, `crouch_move`, `crouch_attack`,
    /// `crouch_flinch`, `dodge`, `dead`, `mantle`, `hang`, `climb`, `swim`, `slide`, `ragdoll` and `get_up`.
    /// An action may have a `state` of its own, and otherwise counts as an attack.
    #[func]
    pub fn get_state_name(&self) -> StringName {
        let name =
            self.library.state_name(self.character.state(), self.character.action.map(|running| running.id));
        // Scripts ask on every tick, and a StringName is dear to make.
        let (text, made) = &mut *self.last_state_name.lock().unwrap_or_else(PoisonError::into_inner);
        if text != name {
            (*text, *made) = (name.into(), name.into());
        }
        made.clone()
    }

    /// The action that is playing, or an empty name.
    #[func]
    pub fn get_action_name(&self) -> StringName {
        self.character.action.map(|running| self.action_name(running.id)).unwrap_or_default()
    }

    /// For how many seconds the action's `clip` has played, laps included. 0 before and after that.
    #[func]
    fn get_action_time(&self) -> f32 {
        self.character.action.and_then(|running| running.main_time()).unwrap_or_default()
    }

    /// Whether it is crouched. Under a ceiling it stays so after `crouch_held` is let go.
    #[func]
    pub fn is_crouching(&self) -> bool {
        self.character.crouched
    }

    /// Whether hits miss it now.
    #[func]
    pub fn is_invulnerable(&self) -> bool {
        self.character.is_invulnerable(self.rules())
    }

    /// How fast it really crosses its floor: zero against a wall, or standing on a moving platform.
    #[func]
    pub fn get_ground_velocity(&self) -> Vector3 {
        self.character.motion.travel_velocity.to_engine()
    }
}

impl RustCharacterController {
    pub fn state(&self) -> StateName {
        self.character.state()
    }

    pub fn relocations(&mut self) -> Relocations {
        self.take_in_changes();
        self.relocations
    }

    /// In the direction of `move_direction`, at its full length. With how fast it can slow down.
    pub fn top_speed_and_braking(&self) -> (f32, f32) {
        let Settings { acceleration, friction, .. } = self.settings;
        let braking = if friction > 0.0 { acceleration.min(friction) } else { acceleration };
        (self.top_speeds().for_gait(self.intent.sprint_held, self.character.crouched), braking)
    }

    pub fn travel_velocity(&self) -> glam::Vec3 {
        self.character.motion.travel_velocity
    }

    /// The speed over the ground at which a jump lands `way` from here, or its top speed if it falls short.
    pub fn leap_speed(&self, way: glam::Vec3) -> f32 {
        self.character
            .motion
            .leap_speed(way, &self.settings, self.body.node().get_gravity().length())
            .min(self.top_speeds().run)
    }

    pub fn intent_now(&self) -> Intent {
        self.intent
    }

    pub fn is_by_ladder(&self) -> bool {
        self.landmarks.as_ref().is_some_and(|landmarks| landmarks.ladder.is_some())
    }

    pub fn radius(&self) -> f32 {
        self.body.hull().radius
    }

    pub fn ground(&self) -> Option<Ground> {
        self.character.motion.ground()
    }

    /// What the ticks since the last call asked the engine about the level. It is recorded only while `go_on`.
    pub fn take_traces(&mut self, go_on: bool) -> Vec<Trace> {
        let traces = self.body.queries.as_mut().map(|queries| &mut queries.traces);
        traces.and_then(|traces| std::mem::replace(traces, go_on.then(Vec::new))).unwrap_or_default()
    }

    /// Presses dodge for the action of that name, and attack for any other.
    pub(super) fn press(&mut self, name: &str) -> bool {
        let press = self.prepare_action(name).map(if name == DODGE { Press::Dodge } else { Press::Attack });
        press.is_some_and(|press| {
            self.change(|character, intent, rules, events| character.press(press, intent, rules, events))
        })
    }

    pub(super) fn prepare_action(&mut self, name: &str) -> Option<ActionId> {
        let mut source =
            ListedActions { listed: &self.actions.0, animation: &self.animation, problems: Vec::new() };
        let id = self.library.prepare(name, &mut source, &self.settings);
        source.problems.into_iter().for_each(|problem| self.report(problem));
        id
    }

    pub(super) fn action_name(&self, id: ActionId) -> StringName {
        self.library.name(id).into()
    }

    pub(super) fn rules(&self) -> Rules<'_> {
        Rules { settings: &self.settings, table: &self.input_table, actions: &self.library.actions }
    }

    /// A script's call: it sees what scripts changed before it, and its signals follow at once.
    fn command<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let _turn = Turn::take();
        self.take_in_changes();
        let result = run(self);
        self.match_ragdoll();
        self.announce();
        result
    }

    /// Changes the character between ticks.
    pub(super) fn change<T>(
        &mut self,
        run: impl FnOnce(&mut Character, Intent, Rules, &mut Events) -> T,
    ) -> T {
        let intent = self.intent.locked_on(self.toward_lock_target());
        let rules =
            Rules { settings: &self.settings, table: &self.input_table, actions: &self.library.actions };
        let before = self.character.motion.velocity;
        let result = run(&mut self.character, intent, rules, &mut self.events.pending);
        self.lod.forbid_repeat();
        let velocity = self.character.motion.velocity;
        if velocity != before {
            self.base_mut().set_velocity(velocity.to_engine());
        }
        result
    }
}

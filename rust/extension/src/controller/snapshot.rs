//! Saves and loads a character.

use godot::global::{Error, bytes_to_var, var_to_bytes};
use godot::prelude::*;
use rust_character_core::actions::ActionId;
use rust_character_core::body::Physics;
use rust_character_core::character::Character;
use rust_character_core::events::Event;
use rust_character_core::snapshot::{Number, SavedAbility, Snapshot};

use super::RustCharacterController;
use super::body::{EngineBody, physics_of};
use super::queries::Queries;
use crate::ability::RustCharacterAbility as Ability;
use crate::busy;
use crate::convert::ToEngine;
use crate::hooks;

/// A tick's shortcuts depend on what came before the save, so both sides of it do without for this many ticks.
const EXACT_TICKS: u32 = 120;
const GAIT_PHASE_STEPS: f32 = 256.0;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Everything that decides what the character does next, abilities included, for `load_state`. Its settings
    /// are not part of it. The bytes can be loaded in another run of the game, and by later versions.
    #[func]
    pub fn save_state(&mut self) -> PackedByteArray {
        let mut snapshot = self.snapshot();
        self.exact_until = self.ticks.saturating_add(EXACT_TICKS);
        // The next move depends on the engine's floor normal. Shortcuts leave that behind, and on an edge it
        // depends on how the body came there, so both sides of the save go on from the one that a load finds.
        let motion = &self.character.motion;
        if self.is_in_tree
            && (motion.coasting.step().is_some() || motion.ground.is_some_and(|ground| ground.on_edge))
        {
            self.find_contacts();
        }
        let phase = self.parts.animator().map_or(0.0, |animator| animator.bind().gait_phase());
        (snapshot.intent, snapshot.gait_phase) =
            (self.held_intent().into(), (phase * GAIT_PHASE_STEPS) as u8);
        self.encode(&snapshot).into()
    }

    /// Goes back to what `save_state` returned, pose included, and emits no signal. Bytes that are damaged or
    /// from a newer version return `ERR_INVALID_DATA` and change nothing.
    #[func]
    pub fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        if !self.is_in_tree {
            self.report("`load_state` did nothing outside the tree. Call it after `add_child`, or in its own `_ready`.");
            return Error::ERR_UNCONFIGURED;
        }
        match Snapshot::from_bytes(bytes.as_slice()) {
            Ok(snapshot) => {
                self.hold(snapshot.intent.into());
                self.load(&snapshot);
                Error::OK
            }
            Err(refusal) => {
                self.report(format!(
                    "the state was not loaded, because {refusal}. Pass what `save_state` gave."
                ));
                Error::ERR_INVALID_DATA
            }
        }
    }
}

impl RustCharacterController {
    /// Without the intent and the gait's phase, which a server has no say in.
    pub fn snapshot_bytes(&mut self) -> Vec<u8> {
        let snapshot = self.snapshot();
        self.encode(&snapshot)
    }

    fn snapshot(&mut self) -> Snapshot {
        self.take_in_changes();
        let mut snapshot = Snapshot::of(&self.character, |id| self.action_name(id).to_string());
        snapshot.speed_modifiers =
            self.speed_modifiers.iter().map(|(name, factor)| (name.to_string(), Number(*factor))).collect();
        let abilities = self.ability_nodes();
        let _let_go = busy::let_go(self);
        snapshot.abilities = abilities.into_iter().filter_map(save_ability).collect();
        // Their order among the children is no part of the state.
        snapshot.abilities.sort_by(|a, b| a.name.cmp(&b.name));
        snapshot
    }

    /// Empty if it is too large.
    fn encode(&mut self, snapshot: &Snapshot) -> Vec<u8> {
        snapshot.to_bytes().unwrap_or_else(|refusal| {
            self.report(format!(
                "the state was not saved, because {refusal}. Return less from `_save_state`."
            ));
            Vec::new()
        })
    }

    pub fn load(&mut self, snapshot: &Snapshot) {
        self.take_in_changes();
        let before = self.character;
        self.character = self.character_in(snapshot);
        self.events.clear();
        self.exact_until = self.ticks.saturating_add(EXACT_TICKS);
        self.place_body();
        self.find_contacts();
        self.load_extras(snapshot);
        if !self.resimulating {
            self.character
                .differences_from(&before, self.rules())
                .into_iter()
                .for_each(|event| self.note_cue(event));
            self.cut_pose(f32::from(snapshot.gait_phase) / GAIT_PHASE_STEPS);
        }
    }

    pub(super) fn character_in(&mut self, snapshot: &Snapshot) -> Character {
        snapshot.character(|name| self.action_named(name))
    }

    pub(super) fn action_named(&mut self, name: &str) -> Option<ActionId> {
        let name = StringName::from(name);
        let known = self.repertoire.showings.iter().position(|showing| showing.name == name);
        known.map(ActionId).or_else(|| self.prepare_action(&name))
    }

    /// Puts the body and its collider as the character is.
    pub(super) fn place_body(&mut self) {
        let motion = self.character.motion;
        if self.base().get_up_direction() != motion.up.to_engine() {
            self.base_mut().set_up_direction(motion.up.to_engine());
            let physics = self.body_physics();
            self.stand_along(&physics);
        }
        self.turn_body_to_facing();
        self.show_body_at(motion.position);
        self.base_mut().set_velocity(motion.velocity.to_engine());
        self.fit_collider_to_stance();
    }

    fn body_physics(&self) -> Physics {
        Physics { up: self.character.motion.up, hull: self.hull(), ..physics_of(&self.base()) }
    }

    pub(super) fn find_contacts(&mut self) {
        let Some(transform) = self.last_transform.filter(|_| self.has_space) else { return };
        let physics = &self.body_physics();
        let (motion, heading) = (self.character.motion, self.intent.heading(physics));
        let mut queries = self.queries.take().unwrap_or_else(|| Queries::new(&self.base()));
        EngineBody { node: &mut self.base_mut(), queries: &mut queries, physics, transform }
            .find_contacts(&motion, heading);
        self.queries = Some(queries);
    }

    /// The speed modifiers and the abilities.
    pub(super) fn load_extras(&mut self, snapshot: &Snapshot) {
        self.speed_modifiers =
            snapshot.speed_modifiers.iter().map(|(name, factor)| (name.into(), factor.0)).collect();
        let mut unclaimed: Vec<&SavedAbility> = snapshot.abilities.iter().collect();
        let abilities = self.ability_nodes();
        let let_go = busy::let_go(self);
        for ability in abilities.into_iter().filter(Gd::is_instance_valid) {
            let name = ability.get_name().to_string();
            load_ability(ability, unclaimed.extract_if(.., |saved| saved.name == name).next());
        }
        drop(let_go);
        for SavedAbility { name, .. } in unclaimed {
            self.report(format!("the saved ability \"{name}\" was left out. Add a child with that name."));
        }
    }

    /// Shows the character as it is, with no fade from what was shown.
    fn cut_pose(&mut self, gait_phase: f32) {
        self.show_motion(0.0);
        self.cut();
        let Some(mut animator) = self.parts.animator() else { return };
        let character = self.character;
        let events = character.differences_from(&Character::default(), self.rules());
        self.animate(Event::StanceChanged { crouched: character.crouched });
        animator.bind_mut().start_afresh();
        let (actions, states): (Vec<_>, Vec<_>) =
            events.into_iter().partition(|event| matches!(event, Event::ActionStarted { .. }));
        states.into_iter().for_each(|event| self.animate(event));
        animator.bind_mut().skip(character.staging.elapsed);
        actions.into_iter().for_each(|event| self.animate(event));
        let _let_go = busy::let_go(self);
        animator.bind_mut().resume(gait_phase, character.action.map_or(0.0, |running| running.elapsed));
    }
}

/// None if there is nothing to say of it.
fn save_ability(ability: Gd<Ability>) -> Option<SavedAbility> {
    if !ability.is_instance_valid() {
        return None;
    }
    let (name, active) = (ability.get_name().to_string(), ability.bind().active);
    let answer = hooks::call(&ability, &"_save_state".into(), &[]);
    let state = answer.map(|state| var_to_bytes(&state).to_vec());
    (active || state.is_some()).then(|| SavedAbility { name, active, state: state.unwrap_or_default() })
}

fn load_ability(mut ability: Gd<Ability>, saved: Option<&SavedAbility>) {
    ability.bind_mut().active = saved.is_some_and(|saved| saved.active);
    if let Some(saved) = saved.filter(|saved| !saved.state.is_empty()) {
        // This decoder makes no objects, so a save or a packet cannot bring a script in.
        hooks::call(&ability, &"_load_state".into(), &[bytes_to_var(&saved.state.as_slice().into())]);
    }
}

//! Saves and loads a character.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::actions::ActionId;
use rust_character_core::body::Physics;
use rust_character_core::character::Character;
use rust_character_core::snapshot::{Number, Overlay, Saved, SavedAbility, Snapshot};

use super::RustCharacterController;
use crate::busy;
use crate::controller::ability::ScriptedAbility;
use crate::convert::ToEngine;
use crate::world;

const GAIT_PHASE_STEPS: f32 = 256.0;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Everything that decides what the character does next, abilities, layers and stance included, for `load_state`. Its settings
    /// are not part of it. The bytes can be loaded in another run of the game, and by later versions.
    #[func]
    pub fn save_state(&mut self) -> PackedByteArray {
        let mut snapshot = self.snapshot();
        (snapshot.intent, snapshot.gait_phase) =
            (self.intent.into(), (self.animation.gait_phase() * GAIT_PHASE_STEPS) as u8);
        snapshot.overlay = self.animation.overlay();
        self.encode(&snapshot).into()
    }

    /// Goes back to what `save_state` returned, pose included, and emits no signal. Bytes that are damaged or
    /// from a newer version return `ERR_INVALID_DATA` and change nothing.
    #[func]
    pub fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        if !self.body.is_in_tree {
            self.report("`load_state` did nothing outside the tree. Call it after `add_child`, or in its own `_ready`.");
            return Error::ERR_UNCONFIGURED;
        }
        match Snapshot::from_bytes(bytes.as_slice()) {
            Ok(snapshot) => {
                self.intent = snapshot.intent.into();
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
    /// Without the intent, the gait's phase and the layers, which a server has no say in.
    pub fn snapshot_bytes(&mut self) -> Vec<u8> {
        let snapshot = self.snapshot();
        self.encode(&snapshot)
    }

    fn snapshot(&mut self) -> Snapshot {
        self.take_in_changes();
        let mut snapshot = Snapshot::of(&self.character, |id| self.library.name(id).to_owned());
        snapshot.speed_modifiers =
            self.speed_modifiers.iter().map(|(name, factor)| (name.to_string(), Number(*factor))).collect();
        let abilities = self.abilities.clone();
        snapshot.abilities =
            busy::run_let_go(self, || abilities.iter().filter_map(ScriptedAbility::save).collect());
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
        self.events.pending.clear();
        self.place_body();
        self.find_contacts();
        self.load_extras(snapshot);
        self.outside = Default::default();
        if self.events.is_resimulating() {
            self.events.loaded_overlay = snapshot.overlay.clone().map(Box::new);
        } else {
            snapshot.overlay.iter().for_each(|overlay| self.adopt_overlay(overlay, true));
            for event in self.character.differences_from(&before, self.rules()) {
                self.events.note_cue(event, &self.library);
            }
            self.show_motion(0.0);
            self.cut();
            self.drop_ragdoll();
            self.animation.cut_to(
                &self.character,
                self.rules(),
                &self.library,
                f32::from(snapshot.gait_phase) / GAIT_PHASE_STEPS,
            );
            self.match_ragdoll();
        }
    }

    pub(super) fn adopt_overlay(&mut self, overlay: &Overlay, cut: bool) {
        self.animation.adopt_overlay(overlay, cut).into_iter().for_each(|problem| self.report(problem));
    }

    pub(super) fn character_in(&mut self, snapshot: &Snapshot) -> Character {
        snapshot.character(|name| self.action_named(name))
    }

    pub(super) fn action_named(&mut self, name: &str) -> Option<ActionId> {
        self.library.find(name).or_else(|| self.prepare_action(name))
    }

    /// Puts the body and its collider as the character is.
    pub(super) fn place_body(&mut self) {
        self.body.follow(&self.character.motion, &self.settings);
        self.move_node();
        self.body.fit_collider(self.character.crouched, &self.settings);
    }

    pub(super) fn find_contacts(&mut self) {
        self.body.lacks_contacts = !world::can_query();
        if self.body.lacks_contacts {
            return self.lod.forbid_repeat();
        }
        let motion = self.character.motion;
        let physics = Physics { up: motion.up, hull: self.body.hull(), ..self.body.floor_settings() };
        let heading = self.intent.heading(&physics);
        self.body.lend(&physics, false, |body| body.find_contacts(&motion, heading));
        self.base_mut().set_velocity(motion.velocity.to_engine());
    }

    /// The speed modifiers and the abilities.
    pub(super) fn load_extras(&mut self, snapshot: &Snapshot) {
        self.speed_modifiers =
            snapshot.speed_modifiers.iter().map(|(name, factor)| (name.into(), factor.0)).collect();
        let (abilities, mut unclaimed) = (self.abilities.clone(), snapshot.abilities.iter().collect());
        busy::run_let_go(self, || abilities.iter().for_each(|ability| ability.load(&mut unclaimed)));
        for SavedAbility { name, .. } in unclaimed {
            self.report(format!("the saved ability \"{name}\" was left out. Add a child with that name."));
        }
    }
}

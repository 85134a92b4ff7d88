//! Saves and loads a brain, with what its perception has noticed.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::kit::brain::{Brain, Order};
use rust_character_core::kit::saves::SavedBrain;

use super::RustCharacterBrain;
use crate::busy;
use crate::convert::ToEngine;
use crate::discovery::alive;
use crate::kit::perception::{RustCharacterPerception, stimulus_from};
use crate::kit::{character_of, decode, encode, part_of};

#[godot_api(secondary)]
impl RustCharacterBrain {
    /// Its state, its place in its patrol, and what its perception has noticed, for `load_state`.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let perception = self.perception();
        let senses = perception.as_ref().map(Gd::bind);
        let path_to = |node: Gd<Node>| {
            (node.is_inside_tree() && self.base().is_inside_tree())
                .then(|| self.base().get_path_to(&node).to_string())
        };
        let saved = SavedBrain {
            brain: self.brain,
            bucket: senses.as_ref().map(|senses| senses.bucket).unwrap_or_default(),
            seen: senses.as_ref().and_then(|senses| senses.seen),
            source: senses.and_then(|senses| senses.get_last_source()).and_then(path_to),
            custom: alive(&self.custom).map(Gd::upcast).and_then(path_to),
        };
        encode(&saved, |problem| self.report(problem))
    }

    /// Goes back to what `save_state` returned. Load the controller first. It finds its path again, and a state of your
    /// own is started afresh. Damaged bytes return `ERR_INVALID_DATA` and change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let Some(mut saved) = decode::<SavedBrain>(&bytes, |problem| self.report(problem)) else {
            return Error::ERR_INVALID_DATA;
        };
        let [source, custom] = [saved.source, saved.custom].map(|path| self.base().get_node_or_null(&path?));
        self.brain = None;
        self.give_control_to(custom.and_then(|state| state.try_cast().ok()));
        (self.brain, self.order) = (saved.brain, Order::default());
        self.brain.iter_mut().for_each(Brain::set_out_again);
        // The saved post is right, however the character came to its place.
        if let Some(mut character) = alive(&self.character) {
            self.relocations = busy::run_let_go(self, || character.bind_mut().relocations());
        }
        self.left_at = None;
        if let Some(mut perception) = self.perception() {
            saved.bucket.last =
                saved.bucket.last.map(|last| stimulus_from(last.position.to_engine(), source.as_ref()));
            let _let_go = busy::let_go(self);
            perception.bind_mut().seen = saved.seen;
            perception.bind_mut().change(|bucket, _| *bucket = saved.bucket);
        }
        self.announce();
        Error::OK
    }
}

impl RustCharacterBrain {
    /// Also outside the tree.
    fn perception(&self) -> Option<Gd<RustCharacterPerception>> {
        part_of(&character_of(&self.to_gd().upcast())?)
    }
}

//! Gives the action library the controller's `actions` and the model's clips.

use godot::prelude::*;
use rust_character_core::actions::{ActionSource, ActionSpec, ClipTiming};

use super::animation::AnimationLink;
use crate::action::RustCharacterAction;

pub struct ListedActions<'a> {
    pub listed: &'a Array<Option<Gd<RustCharacterAction>>>,
    pub animation: &'a AnimationLink,
    pub problems: Vec<String>,
}

impl ActionSource for ListedActions<'_> {
    fn spec(&mut self, name: &str) -> Option<ActionSpec> {
        let Some(action) = self.listed.iter_shared().flatten().find(|action| action.bind().title() == name)
        else {
            return Some(ActionSpec::of_clip(name));
        };
        let spec = action.bind().spec();
        spec.map_err(|fix| self.problems.push(format!("the action \"{name}\" was not played. {fix}"))).ok()
    }

    fn timing(&mut self, clip: &str) -> ClipTiming {
        self.animation.timing(clip)
    }

    fn lacks(&mut self, clip: &str) -> bool {
        self.animation.lacks(clip)
    }
}

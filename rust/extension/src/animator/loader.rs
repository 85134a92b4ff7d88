//! Keeps an animator matched to its model and its overrides, either of which may change at any time.

use std::rc::Rc;

use godot::classes::{AnimationPlayer, AnimationTree, Engine};
use godot::prelude::*;

use super::import::ModelAssets;
use super::instance::ModelInstance;
use super::model::{Missing, ModelNodes};
use super::overrides::Overrides;
use crate::dirty::DirtyFlag;

/// A script that adds the model has this many seconds to do so before its absence is reported.
const MODEL_GRACE: f32 = 0.25;
const LIBRARY_SIGNALS: [&str; 4] =
    ["animation_added", "animation_removed", "animation_renamed", "animation_changed"];

/// Loading changes no node of the game, so it can happen in the middle of any call.
#[derive(Default)]
pub struct ModelLoader {
    pub model: Option<Rc<ModelInstance>>,
    pub dirty: DirtyFlag,
    /// Counts the loads.
    pub loads: u32,
    /// What is wrong now. It is reported in the next frame, when scripts have had their say.
    pub problems: Vec<String>,
    overrides: Box<Overrides>,
    /// The load whose problems were last reported.
    reported: Option<u32>,
    /// Counts up while there is no model at all.
    seconds_without_model: Option<f32>,
}

impl ModelLoader {
    pub fn overrides(&self) -> &Overrides {
        &self.overrides
    }

    pub fn overrides_mut(&mut self) -> &mut Overrides {
        self.dirty.set();
        &mut self.overrides
    }

    /// Returns whether it looked for the model again.
    pub fn refresh(&mut self, animator: &Gd<AnimationTree>) -> bool {
        let was_dirty = self.dirty.take();
        if !was_dirty && self.model.as_ref().is_some_and(|model| model.nodes.is_alive()) {
            return false;
        }
        self.problems.clear();
        let (profile, speeds) =
            (self.overrides.profile(&mut self.problems), self.overrides.speeds(&mut self.problems));
        let (old, found) = (self.model.take(), ModelNodes::find(animator, &self.overrides.model_path));
        let waited = self.seconds_without_model.unwrap_or_default();
        self.seconds_without_model = matches!(found, Err(Missing::Model)).then_some(waited);
        match found {
            Ok(nodes) => {
                let sources = self.overrides.sources();
                let libraries = sources.files.iter().filter(|file| file.is_class("AnimationLibrary"));
                let edits = libraries
                    .flat_map(|library| LIBRARY_SIGNALS.map(|signal| (library.clone().upcast(), signal)));
                let assets = ModelAssets::of(&nodes, &sources, profile);
                self.problems.extend(assets.analysis.problems.iter().cloned());
                // The editor can reload this library, which connections to Rust code do not survive.
                let watch = (!Engine::singleton().is_editor_hint())
                    .then(|| self.dirty.watch(edits.chain(nodes.change_signals())));
                self.model = Some(Rc::new(ModelInstance::new(nodes, assets, speeds, watch, old.as_deref())));
            }
            Err(missing) => self.problems.push(missing.message()),
        }
        self.loads = self.loads.wrapping_add((was_dirty || old.is_some() || self.model.is_some()).into());
        true
    }

    /// The problems, if it is time to report them.
    pub fn take_due_problems(&mut self, dt: f32) -> Vec<String> {
        if let Some(seconds) = &mut self.seconds_without_model {
            *seconds += dt;
            // The gap between one model and the next is no mistake.
            if *seconds < MODEL_GRACE || self.reported.is_some() {
                return Vec::new();
            }
        } else if self.model.is_some() && self.reported == Some(self.loads) {
            return Vec::new();
        }
        self.reported = Some(self.loads);
        self.problems.clone()
    }

    /// The tree's `anim_player` says which model is meant, so it becomes `model_path`.
    pub fn adopt_player(&mut self, animator: &Gd<AnimationTree>, path: &NodePath) {
        let holder = animator.try_get_node_as::<AnimationPlayer>(path).and_then(|player| player.get_parent());
        let found = ModelNodes::find(animator, &self.overrides.model_path)
            .ok()
            .and_then(|nodes| nodes.player?.get_parent());
        if let Some(holder) =
            holder.filter(|holder| ![animator.get_parent(), found].contains(&Some(holder.clone())))
            && self.overrides.model_path.is_empty()
        {
            self.overrides.model_path = animator.get_path_to(&holder);
        }
        self.dirty.set();
    }
}

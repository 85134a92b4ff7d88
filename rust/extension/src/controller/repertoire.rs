//! Turns the names that scripts and input use into the core's actions.

use std::rc::Rc;

use godot::prelude::*;
use rust_character_core::actions::{Action, ActionId};

use super::RustCharacterController;
use crate::action::{Mask, RustCharacterAction};
use crate::animator::{ActionClip, ActionPlayback};

pub const DODGE: &str = "dodge";
/// Seconds that an action lasts with no clip to measure.
const LENGTH_WITHOUT_CLIP: f32 = 0.6;
const DODGE_FADE: f32 = 0.08;

/// How an action is named and shown.
pub struct Showing {
    pub name: StringName,
    pub clip: Option<StringName>,
    pub mask: Mask,
    pub playback: ActionPlayback,
}

/// The actions used so far. Both lists are indexed by `ActionId`.
#[derive(Default)]
pub struct Repertoire {
    /// Shared with a tick in progress.
    pub rules: Rc<Vec<Action>>,
    pub showings: Vec<Showing>,
}

impl Repertoire {
    fn store(&mut self, action: Action, showing: Showing) -> ActionId {
        match self.showings.iter().position(|known| known.name == showing.name) {
            Some(index) => {
                (Rc::make_mut(&mut self.rules)[index], self.showings[index]) = (action, showing);
                ActionId(index)
            }
            None => {
                Rc::make_mut(&mut self.rules).push(action);
                self.showings.push(showing);
                ActionId(self.rules.len() - 1)
            }
        }
    }
}

impl RustCharacterController {
    /// Prepares an action and the combo that follows it, as they are set up now.
    pub(super) fn prepare_action(&mut self, name: &StringName) -> Option<ActionId> {
        let mut chain: Vec<ActionId> = Vec::new();
        let mut name = name.clone();
        while !name.is_empty() {
            let known = chain.iter().copied().find(|id| self.repertoire.showings[id.0].name == name);
            let source =
                self.listed_action(&name).unwrap_or_else(|| RustCharacterAction::of_clip(name.clone()));
            let prepare =
                || if name == DODGE { self.prepare_dodge() } else { self.prepare_one(&source.bind()) };
            let Some(id) = known.or_else(prepare) else { break };
            if let Some(previous) = chain.last() {
                Rc::make_mut(&mut self.repertoire.rules)[previous.0].next = Some(id);
            }
            chain.push(id);
            name = if known.is_some() { StringName::default() } else { source.bind().next_action.clone() };
        }
        chain.first().copied()
    }

    /// A listed action named `dodge` gives the roll its clip, events, cancel window and combo.
    fn prepare_dodge(&mut self) -> Option<ActionId> {
        if self.settings.dodge_distance == 0.0 {
            return None;
        }
        let name = StringName::from(DODGE);
        let listed = self.listed_action(&name).and_then(|source| self.prepare_one(&source.bind()));
        let clip = listed.map_or(Some(name.clone()), |id| self.repertoire.showings[id.0].clip.clone());
        let length = clip.as_ref().and_then(|clip| self.measure(clip)).map(|clip| clip.length);
        let mut action = Action::dodge(&self.settings);
        if let Some(id) = listed {
            action.take_timing_from(&self.repertoire.rules[id.0]);
        }
        let speed = length.map_or(1.0, |length| length / self.settings.dodge_time);
        let playback = ActionPlayback { upper_body: false, fade_in: DODGE_FADE, fade_out: DODGE_FADE, speed };
        let showing = Showing { clip: length.and(clip), name, mask: Mask::WholeBody, playback };
        Some(self.repertoire.store(action, showing))
    }

    fn listed_action(&self, name: &StringName) -> Option<Gd<RustCharacterAction>> {
        self.actions.iter_shared().flatten().find(|action| action.bind().title() == *name)
    }

    fn prepare_one(&mut self, source: &RustCharacterAction) -> Option<ActionId> {
        let name = source.title();
        let action = source.to_rules(self.measure(&source.clip)?, self.settings.attack_footwork);
        let action =
            action.map_err(|fix| self.report(format!("the action \"{name}\" was not played. {fix}"))).ok()?;
        let playback = ActionPlayback {
            upper_body: false,
            fade_in: source.fade_in,
            fade_out: source.fade_out,
            speed: source.speed,
        };
        let clip = Some(source.clip.clone()).filter(|clip| !clip.is_empty());
        Some(self.repertoire.store(action, Showing { name, clip, mask: source.mask(), playback }))
    }

    /// None if the model lacks the clip, which the animator reports.
    fn measure(&self, clip: &StringName) -> Option<ActionClip> {
        match self.parts.animator().filter(|_| self.parts.is_animated && !clip.is_empty()) {
            Some(mut animator) => animator.bind_mut().action_clip(clip),
            None => Some(ActionClip { length: LENGTH_WITHOUT_CLIP, travel: Vec::new() }),
        }
    }
}

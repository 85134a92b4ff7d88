//! Turns the names that scripts and input use into actions, and links their combos.

use std::rc::Rc;

use glam::Vec3;

use super::action::{Action, ActionId, TimedEvent};
use crate::animation::runtime::Playback;
use crate::settings::movement::{Footwork, Settings};

pub const DODGE: &str = "dodge";
/// Seconds that an action lasts with no clip to measure.
const LENGTH_WITHOUT_CLIP: f32 = 0.6;
const DODGE_FADE: f32 = 0.08;

/// An action as a user describes it. All times but the fades are seconds of the clip.
#[derive(Clone, Debug)]
pub struct ActionSpec {
    pub animation: ActionAnimation,
    /// None follows the controller's `attack_footwork`.
    pub footwork: Option<Footwork>,
    pub root_motion: bool,
    /// None is the clip's own.
    pub length: Option<f32>,
    pub events: Vec<TimedEvent>,
    pub cancel_after: Option<f32>,
    /// Empty if no combo follows.
    pub next: String,
}

/// How an action is shown.
#[derive(Clone, Debug)]
pub struct ActionAnimation {
    /// Empty if nothing is.
    pub clip: String,
    /// None leaves it to the footwork.
    pub whole_body: Option<bool>,
    pub playback: Playback,
}

impl ActionSpec {
    pub const PLAYBACK: Playback = Playback::once(0.1, 0.2);

    pub fn of_clip(clip: &str) -> Self {
        let animation = ActionAnimation { clip: clip.to_owned(), whole_body: None, playback: Self::PLAYBACK };
        let (footwork, root_motion, length, events, cancel_after, next) = Default::default();
        Self { animation, footwork, root_motion, length, events, cancel_after, next }
    }
}

pub enum ClipTiming {
    /// In seconds, and its root motion as in `Action::travel`.
    Measured(f32, Vec<Vec3>),
    NoModel,
    /// The model lacks it.
    Missing,
}

/// It reports what is wrong with an action or missing from the model.
pub trait ActionSource {
    /// The listed action of that name, or else the clip's. None if it is faulty.
    fn spec(&mut self, name: &str) -> Option<ActionSpec>;
    fn timing(&mut self, clip: &str) -> ClipTiming;
}

/// The actions used so far, by `ActionId`.
#[derive(Default)]
pub struct ActionLibrary {
    /// Shared with a tick in progress.
    pub actions: Rc<Vec<Action>>,
    shown: Vec<(String, ActionAnimation)>,
}

impl ActionLibrary {
    pub fn name(&self, id: ActionId) -> &str {
        &self.shown[id.0].0
    }

    pub fn animation(&self, id: ActionId) -> &ActionAnimation {
        &self.shown[id.0].1
    }

    pub fn find(&self, name: &str) -> Option<ActionId> {
        self.shown.iter().position(|(known, _)| known == name).map(ActionId)
    }

    /// Prepares an action and the combo that follows it, as they are set up now.
    pub fn prepare(
        &mut self,
        name: &str,
        source: &mut impl ActionSource,
        settings: &Settings,
    ) -> Option<ActionId> {
        let (mut chain, mut name) = (Vec::<ActionId>::new(), name.to_owned());
        while !name.is_empty() {
            // A combo may lead back into itself.
            let known = self.find(&name).filter(|id| chain.contains(id)).map(|id| (id, String::new()));
            let Some((id, next)) = known.or_else(|| self.prepare_one(&name, source, settings)) else { break };
            if let Some(previous) = chain.last() {
                Rc::make_mut(&mut self.actions)[previous.0].next = Some(id);
            }
            chain.push(id);
            name = next;
        }
        chain.first().copied()
    }

    /// Also gives the name of the action that follows it.
    fn prepare_one(
        &mut self,
        name: &str,
        source: &mut impl ActionSource,
        settings: &Settings,
    ) -> Option<(ActionId, String)> {
        if name == DODGE && settings.dodge_distance == 0.0 {
            return None;
        }
        // A character can dodge with no clip, and with a faulty action of that name.
        let mut spec = source.spec(name).or_else(|| (name == DODGE).then(|| ActionSpec::of_clip(DODGE)))?;
        let timing = if spec.animation.clip.is_empty() {
            ClipTiming::NoModel
        } else {
            source.timing(&spec.animation.clip)
        };
        let (clip_length, travel) = match timing {
            ClipTiming::Measured(length, travel) => (length, travel),
            ClipTiming::Missing if name != DODGE => return None,
            ClipTiming::Missing | ClipTiming::NoModel => (LENGTH_WITHOUT_CLIP, Vec::new()),
        };
        let (length, speed) = (spec.length.unwrap_or(clip_length), spec.animation.playback.speed);
        let (mut action, stretch);
        if name == DODGE {
            (action, stretch) = (Action::dodge(settings), settings.dodge_time / length);
            spec.animation.whole_body = Some(true);
            spec.animation.playback = Playback {
                speed: clip_length / settings.dodge_time,
                ..Playback::once(DODGE_FADE, DODGE_FADE)
            };
        } else {
            (action, stretch) = (
                Action::lasting(clip_length / speed, spec.footwork.unwrap_or(settings.attack_footwork)),
                speed.recip(),
            );
            action.travel = if spec.root_motion { travel } else { Vec::new() };
            action.cut_to(length / speed);
        }
        action.cancel_after = spec.cancel_after.map(|time| time * stretch);
        action.events =
            spec.events.into_iter().map(|event| TimedEvent { time: event.time * stretch, ..event }).collect();
        action.events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Some((self.store(name, action, spec.animation), spec.next))
    }

    fn store(&mut self, name: &str, action: Action, animation: ActionAnimation) -> ActionId {
        let (known, actions) = (self.find(name), Rc::make_mut(&mut self.actions));
        if let Some(id) = known {
            (actions[id.0], self.shown[id.0].1) = (action, animation);
            return id;
        }
        actions.push(action);
        self.shown.push((name.to_owned(), animation));
        ActionId(actions.len() - 1)
    }
}

//! Turns the names that scripts and input use into actions, and links their combos.

use std::rc::Rc;

use glam::Vec3;

use super::action::{Action, ActionId, ActionKind, Homing, Part, Windows};
use super::state::StateName;
use super::table::Input;
use crate::animation::import::DODGE_ROLES;
use crate::animation::runtime::{Ending, Playback};
use crate::settings::movement::{Footwork, Settings};

pub const DODGE: &str = "dodge";
/// Seconds that an action lasts with no clip to measure.
const LENGTH_WITHOUT_CLIP: f32 = 0.6;
/// No loop is shorter, in seconds, or a pose of one frame would fire its events without end.
const SHORTEST_LAP: f32 = 0.02;
/// A clip holds its last pose until its action ends, so that another can follow with no seam. If the character's ticks
/// have stopped, it gives up after this many more seconds.
const OVERTIME: f32 = 0.25;
/// A dodge is fading into the gait as it ends, so that it flows into a run.
const DODGE_PLAYBACK: Playback = Playback::once(0.08, 0.16);

/// An action as a user describes it. All times but the fades are seconds of the clip.
#[derive(Clone, Debug, Default)]
pub struct ActionSpec {
    /// Any of the three may be empty.
    pub clip: String,
    pub enter_clip: String,
    pub exit_clip: String,
    /// Empty leaves it to the footwork.
    pub mask: String,
    pub playback: Playback,
    /// None follows the controller's `attack_footwork`.
    pub footwork: Option<Footwork>,
    pub root_motion: bool,
    /// None is the clip's own, or no end for a loop.
    pub length: Option<f32>,
    pub windows: Windows,
    pub ended_by: Vec<Input>,
    pub homing: Homing,
    /// Empty if it is an attack.
    pub state: String,
    /// Empty if no combo follows.
    pub next: String,
}

/// How an action is shown and reported.
#[derive(Clone, Debug)]
pub struct ActionAnimation {
    /// The clips that it has.
    clips: Vec<(Part, String, Playback)>,
    /// Empty leaves it to the footwork.
    pub mask: String,
    pub state: String,
}

impl ActionAnimation {
    pub fn clip(&self, part: Part) -> Option<(&str, Playback)> {
        self.clips
            .iter()
            .find(|clip| clip.0 == part && !clip.1.is_empty())
            .map(|(_, name, playback)| (name.as_str(), *playback))
    }
}

impl ActionSpec {
    pub const PLAYBACK: Playback = Playback::once(0.1, 0.2);
    pub const HOMING: Homing = Homing { turn_speed: 12.0, lunge: 0.0, reach: 1.2 };

    pub fn of_clip(clip: &str) -> Self {
        Self { clip: clip.to_owned(), playback: Self::PLAYBACK, homing: Self::HOMING, ..Self::default() }
    }

    fn dodge(&self, source: &mut impl ActionSource, settings: &Settings) -> (Action, ActionAnimation) {
        let clip_length = measure(source, &self.clip).map_or(LENGTH_WITHOUT_CLIP, |(length, _)| length);
        let mut action = Action::dodge(settings);
        let usual = action.windows.invulnerable;
        let stretch = settings.dodge_time / self.length.unwrap_or(clip_length);
        action.windows = self.windows.clone().stretched(stretch);
        if action.windows.invulnerable.is_empty() {
            action.windows.invulnerable = usual;
        }
        action.ended_by.clone_from(&self.ended_by);
        let strafes = DODGE_ROLES.iter().all(|role| !source.lacks(role));
        action.kind = ActionKind::Dodge { strafes };
        let sides = [Part::Back, Part::Left, Part::Right].into_iter().zip(DODGE_ROLES).filter(|_| strafes);
        let fitted = |(part, clip): (Part, &str)| {
            let speed = measure(source, clip)?.0 / settings.dodge_time;
            Some((part, clip.to_owned(), Playback { speed, ..DODGE_PLAYBACK }))
        };
        let clips = sides.chain([(Part::Main, self.clip.as_str())]).filter_map(fitted).collect();
        (action, ActionAnimation { clips, mask: String::new(), state: String::new() })
    }

    /// None if the model lacks one of its clips.
    fn action(
        &self,
        name: &str,
        source: &mut impl ActionSource,
        settings: &Settings,
    ) -> Option<(Action, ActionAnimation)> {
        let (speed, loops) = (self.playback.speed, self.playback.ending == Ending::Repeat);
        let (clip_length, travel) = measure(source, &self.clip)?;
        let mut length_of =
            |clip: &str| if clip.is_empty() { Some(0.0) } else { Some(measure(source, clip)?.0 / speed) };
        let state = if self.state.is_empty() && loops { name } else { &self.state };
        let mut action = Action {
            lap: loops.then_some((clip_length / speed).max(SHORTEST_LAP)),
            enter: length_of(&self.enter_clip)?,
            exit: length_of(&self.exit_clip)?,
            windows: self.windows.clone().stretched(speed.recip()),
            ended_by: self.ended_by.clone(),
            travel: if self.root_motion { travel } else { Vec::new() },
            homing: self.homing,
            kind: if state.is_empty() { ActionKind::Attack } else { ActionKind::Activity },
            ..Action::lasting(clip_length / speed, self.footwork.unwrap_or(settings.attack_footwork))
        };
        action.cut_to(self.length.unwrap_or(if loops { f32::INFINITY } else { clip_length }) / speed);
        let held = |seconds: f32| Playback { ending: Ending::Hold(seconds + OVERTIME), ..self.playback };
        // The way into a chair ends where the seated clip has the hips, and the way out starts there.
        let passage = |seconds| Playback { keeps_travel: true, ..held(seconds) };
        let clips = [
            (Part::Main, self.clip.clone(), if loops { self.playback } else { held(action.length) }),
            (Part::Enter, self.enter_clip.clone(), passage(action.enter)),
            (Part::Exit, self.exit_clip.clone(), passage(action.exit)),
        ];
        Some((
            action,
            ActionAnimation { clips: clips.into(), mask: self.mask.clone(), state: state.to_owned() },
        ))
    }
}

/// A clip's length and its travel. None if the model lacks it.
fn measure(source: &mut impl ActionSource, clip: &str) -> Option<(f32, Vec<Vec3>)> {
    match if clip.is_empty() { ClipTiming::NoModel } else { source.timing(clip) } {
        ClipTiming::Measured(length, travel) => Some((length, travel)),
        ClipTiming::NoModel => Some((LENGTH_WITHOUT_CLIP, Vec::new())),
        ClipTiming::Missing => None,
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
    /// Whether there is a model, and it has no such clip. That is not reported.
    fn lacks(&mut self, clip: &str) -> bool;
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

    /// What scripts call a state, in which `action` plays.
    pub fn state_name(&self, state: StateName, action: Option<ActionId>) -> &str {
        let own = action.filter(|_| state == StateName::Action).map(|id| self.animation(id).state.as_str());
        own.filter(|own| !own.is_empty()).unwrap_or(state.as_str())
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
        let spec = source.spec(name).or_else(|| (name == DODGE).then(|| ActionSpec::of_clip(DODGE)))?;
        let (action, animation) =
            if name == DODGE { spec.dodge(source, settings) } else { spec.action(name, source, settings)? };
        Some((self.store(name, action, animation), spec.next))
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

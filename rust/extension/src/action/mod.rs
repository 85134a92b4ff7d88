//! `RustCharacterAction`: a clip with the rules for playing it as an action.

use godot::prelude::*;
use rust_character_core::actions::{Action, Footwork, TimedEvent};
use rust_character_core::settings::LARGEST;

use crate::animator::ActionClip;
use crate::settings::Exported;

#[derive(Clone, Copy, PartialEq)]
pub enum Mask {
    ByFootwork,
    WholeBody,
    UpperBody,
}

/// A clip with the rules for playing it: a swing with a hit window, a step of a combo, a wave.
///
/// Add it to a `RustCharacterController`'s `actions`. Its name then works in `attack`, `play_action` and
/// `attack_clip`. Times are seconds of the clip, so they keep their place in it when `speed` changes.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct RustCharacterAction {
    /// What scripts and signals call it. The clip's name if empty.
    #[export]
    name: StringName,
    /// A clip of the model, or a role such as `slash`. If empty, nothing is shown and `length` times it.
    #[export]
    pub clip: StringName,
    /// Which bones play it: one of the `MASK_` constants.
    #[export]
    #[var(hint = ENUM, hint_string = "By Footwork,Whole Body,Upper Body")]
    mask: i32,
    /// Whether it plants the feet: one of the `FOOTWORK_` constants.
    #[export]
    #[var(hint = ENUM, hint_string = "By Speed,Planted,Free,Inherit")]
    #[init(val = Self::FOOTWORK_INHERIT)]
    footwork: i32,
    /// Moves the body by the travel that is in the clip. The feet are then not the player's to steer.
    #[export]
    root_motion: bool,

    #[export_group(name = "Timing")]
    /// How fast the clip plays.
    #[export(range = (0.01, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    pub speed: f32,
    /// Ends the action here. At 0 it lasts as long as the clip.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    length: f32,
    /// How long it takes to blend in.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.1)]
    pub fade_in: f32,
    /// How long it takes to blend out.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = 0.2)]
    pub fade_out: f32,
    /// Names and times, such as `{"hit_start": 0.25, "hit_end": 0.4}`. Each fires the controller's
    /// `action_event` once, unless the action is interrupted first.
    #[export]
    events: VarDictionary,
    /// From this time on, other input may cut it short. At 0 nothing may.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    cancel_after: f32,
    /// The action that follows if attack is pressed during this one: at `cancel_after`, or else at the end.
    #[export]
    pub next_action: StringName,
    base: Base<Resource>,
}

#[godot_api]
impl RustCharacterAction {
    /// The whole body plays it when the feet are planted, and otherwise the upper body.
    #[constant]
    const MASK_BY_FOOTWORK: i32 = 0;
    /// The whole body plays it.
    #[constant]
    const MASK_WHOLE_BODY: i32 = 1;
    /// The upper body plays it, and the legs go on with their gait.
    #[constant]
    const MASK_UPPER_BODY: i32 = 2;

    /// The feet are planted if it starts from a stand. Also a value of the controller's `attack_footwork`.
    #[constant]
    const FOOTWORK_BY_SPEED: i32 = 0;
    /// The character neither moves nor turns. Also a value of the controller's `attack_footwork`.
    #[constant]
    const FOOTWORK_PLANTED: i32 = 1;
    /// The character moves as usual. Also a value of the controller's `attack_footwork`.
    #[constant]
    const FOOTWORK_FREE: i32 = 2;
    /// As the controller's `attack_footwork` says.
    #[constant]
    const FOOTWORK_INHERIT: i32 = 3;
}

impl RustCharacterAction {
    pub fn of_clip(clip: StringName) -> Gd<Self> {
        let mut action = Self::new_gd();
        action.bind_mut().clip = clip;
        action
    }

    pub fn title(&self) -> StringName {
        if self.name.is_empty() { self.clip.clone() } else { self.name.clone() }
    }

    pub fn mask(&self) -> Mask {
        match self.mask {
            Self::MASK_WHOLE_BODY => Mask::WholeBody,
            Self::MASK_UPPER_BODY => Mask::UpperBody,
            _ => Mask::ByFootwork,
        }
    }

    /// The core's form of it, in seconds of play.
    pub fn to_rules(&self, clip: ActionClip, attack_footwork: Footwork) -> Result<Action, String> {
        let times = [
            ("length", self.length),
            ("fade_in", self.fade_in),
            ("fade_out", self.fade_out),
            ("cancel_after", self.cancel_after),
        ];
        if let Some((name, _)) = times.iter().find(|(_, time)| !(0.0..=LARGEST).contains(time)) {
            return Err(format!("Set its `{name}` to a time from 0 to {LARGEST}."));
        }
        if !(1.0 / LARGEST..=LARGEST).contains(&self.speed) {
            return Err("Set its `speed` above 0.".into());
        }
        if !(Self::MASK_BY_FOOTWORK..=Self::MASK_UPPER_BODY).contains(&self.mask) {
            return Err("Set its `mask` to one of the `MASK_` constants.".into());
        }
        let footwork = match self.footwork {
            Self::FOOTWORK_INHERIT => attack_footwork,
            own => Footwork::import(own).ok_or("Set its `footwork` to one of the `FOOTWORK_` constants.")?,
        };
        let length = if self.length > 0.0 { self.length } else { clip.length };
        let mut action = Action::lasting(clip.length / self.speed, footwork);
        if self.root_motion {
            action.travel = clip.travel;
        }
        action.cut_to(length / self.speed);
        action.cancel_after = (self.cancel_after > 0.0).then(|| self.cancel_after / self.speed);
        action.events = self.timed_events()?;
        Ok(action)
    }

    fn timed_events(&self) -> Result<Vec<TimedEvent>, String> {
        let timed = self.events.iter_shared().map(|(name, time)| {
            let time = time.try_to_relaxed::<f32>().ok().filter(|time| (0.0..=LARGEST).contains(time));
            let time = time.ok_or_else(|| format!("Give its event \"{name}\" a time in seconds."))?;
            Ok(TimedEvent { time: time / self.speed, name: name.to_string() })
        });
        let mut events = timed.collect::<Result<Vec<_>, String>>()?;
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        Ok(events)
    }
}

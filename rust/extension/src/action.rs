//! `RustCharacterAction`: a clip with the rules for playing it as an action.

use godot::prelude::*;
use rust_character_core::actions::{ActionAnimation, ActionSpec, Footwork, TimedEvent};
use rust_character_core::animation::runtime::Playback;
use rust_character_core::settings::LARGEST;

use crate::containers::Map;
use crate::settings::Exported;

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
    speed: f32,
    /// Ends the action here. At 0 it lasts as long as the clip.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    length: f32,
    /// How long it takes to blend in.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = ActionSpec::PLAYBACK.fade_in)]
    fade_in: f32,
    /// How long it takes to blend out.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = ActionSpec::PLAYBACK.fade_out)]
    fade_out: f32,
    /// Names and times, such as `{"hit_start": 0.25, "hit_end": 0.4}`. Each fires the controller's
    /// `action_event` once, unless the action is interrupted first.
    #[export]
    events: Map,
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
    pub fn title(&self) -> StringName {
        if self.name.is_empty() { self.clip.clone() } else { self.name.clone() }
    }

    /// The core's form of it, or the fix for what is wrong.
    pub fn spec(&self) -> Result<ActionSpec, String> {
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
        let whole_body = match self.mask {
            Self::MASK_BY_FOOTWORK => None,
            Self::MASK_WHOLE_BODY => Some(true),
            Self::MASK_UPPER_BODY => Some(false),
            _ => return Err("Set its `mask` to one of the `MASK_` constants.".into()),
        };
        let footwork = match self.footwork {
            Self::FOOTWORK_INHERIT => None,
            own => {
                Some(Footwork::import(own).ok_or("Set its `footwork` to one of the `FOOTWORK_` constants.")?)
            }
        };
        let playback = Playback { speed: self.speed, ..Playback::once(self.fade_in, self.fade_out) };
        Ok(ActionSpec {
            animation: ActionAnimation { clip: self.clip.to_string(), whole_body, playback },
            footwork,
            root_motion: self.root_motion,
            length: Some(self.length).filter(|length| *length > 0.0),
            events: self.timed_events()?,
            cancel_after: Some(self.cancel_after).filter(|time| *time > 0.0),
            next: self.next_action.to_string(),
        })
    }

    fn timed_events(&self) -> Result<Vec<TimedEvent>, String> {
        let timed = self.events.0.iter_shared().map(|(name, time)| {
            let time = time.try_to_relaxed::<f32>().ok().filter(|time| (0.0..=LARGEST).contains(time));
            let time = time.ok_or_else(|| format!("Give its event \"{name}\" a time in seconds."))?;
            Ok(TimedEvent { time, name: name.to_string() })
        });
        timed.collect()
    }
}

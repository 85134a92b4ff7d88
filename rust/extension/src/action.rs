//! `RustCharacterAction`: a clip with the rules for playing it as an action.

use godot::prelude::*;
use rust_character_core::actions::{ActionSpec, Footwork, Homing, Input, TimedEvent, Windows};
use rust_character_core::animation::runtime::{Ending, Playback};
use rust_character_core::settings::{Choice, LARGEST};

use crate::containers::Map;
use crate::settings::Exported;

/// A clip with the rules for playing it: a swing with a hit window, a step of a combo, sitting down.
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
    /// Wins over `mask`: any mask that `RustCharacterAnimator.play_layer` takes, such as `right_arm` or a bone's name.
    #[export]
    pub mask_name: StringName,
    /// Its bones point as they do in the clip, however the hips sway.
    #[export]
    steady: bool,
    /// Whether it plants the feet: one of the `FOOTWORK_` constants.
    #[export]
    #[var(hint = ENUM, hint_string = "By Speed,Planted,Free,Inherit")]
    #[init(val = Self::FOOTWORK_INHERIT)]
    footwork: i32,
    /// Moves the body by the travel that is in the clip. The feet are then not the player's to steer.
    #[export]
    root_motion: bool,

    /// What `get_state_name` gives while it plays. If empty that is `attack`, or the name of a looping action.
    #[export]
    state: StringName,

    #[export_group(name = "Loop")]
    /// Repeats the clip until `stop_action`, one of `ended_by`, a hit, or the end of its `length`.
    #[export]
    looping: bool,
    /// Plays once before `clip`, such as sitting down.
    #[export]
    pub enter_clip: StringName,
    /// Plays once after it, such as standing up. A hit, a death or another action skips it.
    #[export]
    pub exit_clip: StringName,

    #[export_group(name = "Timing")]
    /// How fast the clip plays.
    #[export(range = (0.01, 4.0, 0.01, or_greater))]
    #[init(val = 1.0)]
    speed: f32,
    /// Ends the action here. At 0 it lasts as long as the clip, or loops until it is ended.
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
    /// From this time on, other input may cut it short. At 0 only `ended_by` may, at any time.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    cancel_after: f32,
    /// The inputs that end it, as `INPUT_` flags. With none, any does from `cancel_after` on.
    #[export(flags = (Move = 1, Sprint = 2, Jump = 4, Attack = 8, Crouch = 16, Dodge = 32))]
    ended_by: i32,

    #[export_group(name = "Melee")]
    /// The action that follows if attack is pressed before `combo_until`.
    #[export]
    pub next_action: StringName,
    /// When `next_action` may start. An earlier press waits for this. At 0 it is `cancel_after`, or else the end.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    combo_after: f32,
    /// When the combo is broken, even if moving has ended the action before. It may be after the end. At 0 it is the end.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    combo_until: f32,
    /// How quickly a planted swing turns to the lock target or the aim, or else to where the stick was. At 0 it does not.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "rad/s"))]
    #[init(val = ActionSpec::HOMING.turn_speed)]
    turn_speed: f32,
    /// The furthest that it lunges at a lock target. It stretches `root_motion`, or else arrives by the first event.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    lunge_distance: f32,
    /// How far from the target's origin a lunge ends.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = ActionSpec::HOMING.reach)]
    lunge_reach: f32,
    /// The start and the end of the time in which hits miss. The end may be `INF`.
    #[export]
    invulnerable_window: Vector2,
    /// The start and the end of the time in which hits land but do not interrupt it. The end may be `INF`.
    #[export]
    armor_window: Vector2,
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

    /// A flag of `ended_by`: moving.
    #[constant]
    const INPUT_MOVE: i32 = 1;
    /// A flag of `ended_by`: sprinting.
    #[constant]
    const INPUT_SPRINT: i32 = 2;
    /// A flag of `ended_by`: pressing jump.
    #[constant]
    const INPUT_JUMP: i32 = 4;
    /// A flag of `ended_by`: pressing attack.
    #[constant]
    const INPUT_ATTACK: i32 = 8;
    /// A flag of `ended_by`: crouching or standing up.
    #[constant]
    const INPUT_CROUCH: i32 = 16;
    /// A flag of `ended_by`: pressing dodge.
    #[constant]
    const INPUT_DODGE: i32 = 32;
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
            ("combo_after", self.combo_after),
            ("combo_until", self.combo_until),
            ("turn_speed", self.turn_speed),
            ("lunge_distance", self.lunge_distance),
            ("lunge_reach", self.lunge_reach),
        ];
        if let Some((name, _)) = times.iter().find(|(_, time)| !(0.0..=LARGEST).contains(time)) {
            return Err(format!("Set its `{name}` to a number from 0 to {LARGEST}."));
        }
        if !(1.0 / LARGEST..=LARGEST).contains(&self.speed) {
            return Err("Set its `speed` above 0.".into());
        }
        let mask = match self.mask {
            _ if !self.mask_name.is_empty() => &self.mask_name.to_string(),
            Self::MASK_BY_FOOTWORK => "",
            Self::MASK_WHOLE_BODY => "whole_body",
            Self::MASK_UPPER_BODY => "upper_body",
            _ => return Err("Set its `mask` to one of the `MASK_` constants.".into()),
        };
        let footwork = match self.footwork {
            Self::FOOTWORK_INHERIT => None,
            own => {
                Some(Footwork::import(own).ok_or("Set its `footwork` to one of the `FOOTWORK_` constants.")?)
            }
        };
        let Self { speed, fade_in, fade_out, .. } = *self;
        let ending = if self.looping { Ending::Repeat } else { ActionSpec::PLAYBACK.ending };
        let inputs = Input::ALL.iter().enumerate().filter(|(bit, _)| self.ended_by >> bit & 1 == 1);
        Ok(ActionSpec {
            clip: self.clip.to_string(),
            enter_clip: self.enter_clip.to_string(),
            exit_clip: self.exit_clip.to_string(),
            mask: mask.to_owned(),
            playback: Playback { speed, ending, is_steady: self.steady, ..Playback::once(fade_in, fade_out) },
            footwork,
            root_motion: self.root_motion,
            length: if_set(self.length),
            windows: self.windows()?,
            ended_by: inputs.map(|(_, input)| *input).collect(),
            homing: Homing {
                turn_speed: self.turn_speed,
                lunge: self.lunge_distance,
                reach: self.lunge_reach,
            },
            state: self.state.to_string(),
            next: self.next_action.to_string(),
        })
    }

    fn windows(&self) -> Result<Windows, String> {
        let window = |name: &str, Vector2 { x: start, y: end }| {
            let is_valid = 0.0 <= start && start <= end;
            is_valid
                .then_some(start..end)
                .ok_or(format!("Give its `{name}` a start from 0 on, and an end after that."))
        };
        Ok(Windows {
            events: self.timed_events()?,
            cancel_after: if_set(self.cancel_after),
            combo_after: if_set(self.combo_after),
            combo_until: if_set(self.combo_until),
            invulnerable: window("invulnerable_window", self.invulnerable_window)?,
            armor: window("armor_window", self.armor_window)?,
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

fn if_set(time: f32) -> Option<f32> {
    (time > 0.0).then_some(time)
}

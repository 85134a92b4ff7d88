//! A character's intents, tick by tick, as RON that can be read and edited.

use glam::Vec3;
use ron::ser::PrettyConfig;
use serde::{Deserialize, Serialize};

use crate::intent::{Intent, TickInput};
use crate::ron_file;

pub const MAX_BYTES: usize = 16 << 20;
/// That many fit into `MAX_BYTES`.
pub const MOST_FRAMES: usize = 50_000;
/// The range of a tick's length, in seconds.
pub const DELTAS: std::ops::RangeInclusive<f32> = 1e-5..=60.0;
const USUAL_DELTA: f32 = 1.0 / 60.0;
/// The share of a tick by which rounding may bring it forward.
const ROUNDING: f32 = 0.01;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recording {
    /// A snapshot in hexadecimal. Without one, it plays from where the character is.
    pub start: String,
    frames: Vec<Frame>,
}

/// A run of ticks with the same intent. Its presses are made on the first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Frame {
    ticks: u32,
    #[serde(default = "usual_delta", skip_serializing_if = "is_usual")]
    delta: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    go: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    aim: Vec3,
    #[serde(default, skip_serializing_if = "is_default")]
    hold: Vec<Held>,
    #[serde(default, skip_serializing_if = "is_default")]
    press: Vec<Pressed>,
    #[serde(default, skip_serializing_if = "is_default")]
    action: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Held {
    Sprint,
    Crouch,
    Jump,
    Lock,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Pressed {
    Jump,
    Attack,
    Dodge,
}

fn usual_delta() -> f32 {
    USUAL_DELTA
}

fn is_usual(delta: &f32) -> bool {
    *delta == USUAL_DELTA
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn chosen<T, const COUNT: usize>(choices: [(bool, T); COUNT]) -> Vec<T> {
    choices.into_iter().filter_map(|(is_chosen, choice)| is_chosen.then_some(choice)).collect()
}

impl Frame {
    fn of(TickInput { intent, action }: TickInput, delta: f32) -> Self {
        Self {
            ticks: 1,
            delta,
            go: intent.move_direction,
            aim: intent.aim_direction,
            hold: chosen([
                (intent.sprint_held, Held::Sprint),
                (intent.crouch_held, Held::Crouch),
                (intent.jump_held, Held::Jump),
                (intent.is_locked_on, Held::Lock),
            ]),
            press: chosen([
                (intent.jump_pressed, Pressed::Jump),
                (intent.attack_pressed, Pressed::Attack),
                (intent.dodge_pressed, Pressed::Dodge),
            ]),
            action: action.unwrap_or_default(),
        }
    }

    fn order(&self, is_first: bool) -> TickInput {
        let presses = |button| is_first && self.press.contains(&button);
        let intent = Intent {
            move_direction: self.go,
            aim_direction: self.aim,
            is_locked_on: self.hold.contains(&Held::Lock),
            sprint_held: self.hold.contains(&Held::Sprint),
            crouch_held: self.hold.contains(&Held::Crouch),
            jump_held: self.hold.contains(&Held::Jump),
            jump_pressed: presses(Pressed::Jump),
            attack_pressed: presses(Pressed::Attack),
            dodge_pressed: presses(Pressed::Dodge),
        };
        TickInput { intent, action: (is_first && !self.action.is_empty()).then(|| self.action.clone()) }
    }
}

impl Recording {
    pub fn starting_at(start: String) -> Self {
        Self { start, frames: Vec::new() }
    }

    pub fn add(&mut self, order: TickInput, delta: f32) {
        match self.frames.last_mut() {
            Some(last) if last.delta == delta && last.order(false) == order => last.ticks += 1,
            _ => self.frames.push(Frame::of(order, delta)),
        }
    }

    pub fn is_full(&self) -> bool {
        self.frames.len() >= MOST_FRAMES
    }

    /// With one frame on each line.
    pub fn to_text(&self) -> Result<String, ron::Error> {
        Ok(ron::ser::to_string_pretty(self, PrettyConfig::new().new_line("\n").depth_limit(2))? + "\n")
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let recording: Self = ron_file::parse_within(text, MAX_BYTES).map_err(|error| error.to_string())?;
        let is_faulty = |frame: &Frame| {
            frame.ticks == 0
                || !DELTAS.contains(&frame.delta)
                || !(frame.go.length() + frame.aim.length()).is_finite()
        };
        match recording.frames.iter().position(is_faulty) {
            Some(index) => Err(format!(
                "`frames[{index}]`: it needs `ticks` above 0, a `delta` from {} to {}, and finite directions",
                DELTAS.start(),
                DELTAS.end()
            )),
            None => Ok(recording),
        }
    }
}

/// Plays a recording at its own tick lengths, whatever the game's.
pub struct Replay {
    recording: Recording,
    frame: usize,
    tick: u32,
    /// Seconds that have passed and are yet to be played.
    owed: f32,
}

impl Replay {
    pub fn of(recording: Recording) -> Self {
        Self { recording, frame: 0, tick: 0, owed: 0.0 }
    }

    pub fn is_over(&self) -> bool {
        self.frame == self.recording.frames.len()
    }

    /// The ticks that fall into the next `dt`, each with its length.
    pub fn advance(&mut self, dt: f32) -> Vec<(TickInput, f32)> {
        self.owed += dt;
        let mut due = Vec::new();
        while let Some(frame) = self.recording.frames.get(self.frame)
            && self.owed >= frame.delta * (1.0 - ROUNDING)
        {
            due.push((frame.order(self.tick == 0), frame.delta));
            self.owed -= frame.delta;
            self.tick = (self.tick + 1) % frame.ticks;
            self.frame += usize::from(self.tick == 0);
        }
        due
    }
}

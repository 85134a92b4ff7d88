//! What the animator is playing, as one plain value.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::analysis::{Analysis, ClipInfo};
use super::crossfade::Crossfade;
use super::gait_cycle::GaitCycle;
use super::layer::{ActionPlayback, Layer};
use super::rig::Side;
use super::stance::Stance;

/// Seconds in which an action gives way to a jump, a hit or death.
const INTERRUPT_FADE: f32 = 0.1;
/// A landing that nothing ends goes on for its clip, and for at least this many seconds.
const UNATTENDED_LANDING: f32 = 1.0;
const HIT: ActionPlayback = ActionPlayback { upper_body: false, fade_in: 0.05, fade_out: 0.25, speed: 1.0 };

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    #[default]
    Move,
    Jump,
    Fall,
    Land,
    Death,
}

impl State {
    pub const ALL: [Self; 5] = [Self::Move, Self::Jump, Self::Fall, Self::Land, Self::Death];

    pub fn name(self) -> &'static str {
        ["move", "jump", "fall", "land", "death"][self as usize]
    }

    /// The seconds that it takes to fade into this state.
    pub fn fade_in(self) -> f32 {
        match self {
            Self::Land => 0.06,
            Self::Jump => 0.1,
            Self::Fall => 0.15,
            Self::Move | Self::Death => 0.2,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Playback {
    state: State,
    state_time: f32,
    /// Goes up with each jump, so that one jump can follow another.
    jumps: u8,
    pub crossfade: Crossfade,
    /// The index of the stance that plays.
    pub stance: usize,
    /// The stance that fades out, with its gaits as they were, and the seconds of that fade still to go.
    pub left_stance: (usize, GaitCycle),
    pub stance_fade_left: f32,
    /// Where the idles' clips are, in seconds.
    pub idle_time: f64,
    pub gait: GaitCycle,
    pub upper_body: Layer,
    pub full_body: Layer,
    pub hit: Layer,
}

impl Playback {
    /// The seconds that it takes to change stance.
    pub const STANCE_FADE: f32 = 0.2;

    pub fn state(&self) -> State {
        self.state
    }

    /// From the lowest to the one on top.
    pub fn layers(&self) -> [&Layer; 3] {
        [&self.upper_body, &self.full_body, &self.hit]
    }

    fn enter(&mut self, state: State, from: &[State]) {
        if from.contains(&self.state) {
            self.state = state;
            self.state_time = 0.0;
        }
    }

    pub fn jump(&mut self) {
        self.enter(State::Jump, &[State::Move, State::Jump, State::Fall, State::Land]);
        self.jumps = self.jumps.wrapping_add(1);
        self.full_body.stop_within(INTERRUPT_FADE);
    }

    pub fn fall(&mut self) {
        self.enter(State::Fall, &[State::Move, State::Jump, State::Land]);
    }

    pub fn land(&mut self) {
        self.enter(State::Land, &[State::Jump, State::Fall]);
    }

    pub fn back_to_moving(&mut self) {
        self.enter(State::Move, &[State::Jump, State::Fall, State::Land]);
    }

    pub fn die(&mut self) {
        self.enter(State::Death, &State::ALL);
        for layer in [&mut self.upper_body, &mut self.full_body, &mut self.hit] {
            layer.stop_within(INTERRUPT_FADE);
        }
    }

    pub fn revive(&mut self) {
        self.enter(State::Move, &[State::Death]);
    }

    pub fn play_action(&mut self, clip: usize, length: f32, playback: ActionPlayback) {
        if self.state == State::Death {
            return;
        }
        self.stop_action();
        self.hit.stop_within(INTERRUPT_FADE);
        let layer = if playback.upper_body { &mut self.upper_body } else { &mut self.full_body };
        layer.play(clip, length, playback);
    }

    pub fn stop_action(&mut self) {
        self.upper_body.stop();
        self.full_body.stop();
    }

    pub fn is_acting(&self) -> bool {
        self.upper_body.is_playing() || self.full_body.is_playing()
    }

    /// Interrupts any action, and plays the reaction's clip if there is one. Busy legs carry on.
    pub fn take_hit(&mut self, reaction: Option<(usize, f32)>) {
        self.upper_body.stop_within(INTERRUPT_FADE);
        self.full_body.stop_within(INTERRUPT_FADE);
        if let Some((clip, length)) = reaction.filter(|_| self.state != State::Death) {
            let upper_body = self.state != State::Move || self.gait.effort > 0.0 || self.stance != 0;
            self.hit.play(clip, length, ActionPlayback { upper_body, ..HIT });
        }
    }

    /// Drops what belongs to one model, and keeps the state.
    pub fn forget_model(&mut self) {
        *self = Self { state: self.state, state_time: self.state_time, ..Self::default() };
    }

    /// How much of the legs' pose is left to the state machine by the layers above it.
    pub fn free_legs(&self) -> f32 {
        (1.0 - self.full_body.weight) * if self.hit.upper_body { 1.0 } else { 1.0 - self.hit.weight }
    }

    /// The clips that show, for debugging. The states' weights sum to 1, and each action is laid over them.
    pub fn weights(&self, stances: &[Stance], clips: &[ClipInfo]) -> Vec<(String, f32)> {
        let mut weights: Vec<(String, f32)> = Vec::new();
        let mut add = |clip: &str, weight: f32| match weights.iter_mut().find(|(known, _)| known == clip) {
            Some((_, sum)) => *sum += weight,
            None if weight > 0.0 => weights.push((clip.to_owned(), weight)),
            None => {}
        };
        let (fade, stance) = (&self.crossfade, &stances[self.stance]);
        let leaving = fade.leaving.map(|shown| (shown.state, 1.0 - fade.weight()));
        for (state, weight) in [(fade.current.state, fade.weight())].into_iter().chain(leaving) {
            if state != State::Move {
                add(state.name(), weight);
                continue;
            }
            add(&stance.idle, weight * (1.0 - self.gait.moving()));
            for (column, pace, share) in
                self.gait.weights().into_iter().filter(|_| !stance.columns.is_empty())
            {
                add(&stance.column(column).gaits[pace].clip, weight * self.gait.moving() * share);
            }
        }
        for layer in self.layers().into_iter().filter(|layer| layer.shows()) {
            for (slot, share) in layer.slots.iter().zip([1.0 - layer.mix, layer.mix]) {
                add(&clips[slot.clip].name, layer.weight * share);
            }
        }
        weights
    }

    /// `velocity` is in the facing frame, in model space. Gives the foot that came down, if one did.
    pub fn advance(
        &mut self,
        analysis: &Analysis,
        stances: &[Stance],
        stance: usize,
        velocity: Vec2,
        dt: f32,
    ) -> Option<Side> {
        self.state_time += dt;
        let is_over = |least: f32| self.state_time >= analysis.cuts[self.state.name()].clip.length.max(least);
        match self.state {
            State::Jump if is_over(0.0) => self.fall(),
            State::Land if is_over(UNATTENDED_LANDING) => self.back_to_moving(),
            _ => {}
        }
        self.crossfade.advance(self.state, self.jumps, dt);
        self.idle_time += f64::from(dt);
        for layer in [&mut self.upper_body, &mut self.full_body, &mut self.hit] {
            layer.advance(dt);
        }
        // The engine fades between two stances only, and only while they play, so a change waits for that.
        self.stance_fade_left = (self.stance_fade_left - dt).max(0.0);
        if stance != self.stance
            && self.stance_fade_left == 0.0
            && self.crossfade.current.state == State::Move
        {
            self.left_stance = (self.stance, self.gait);
            self.stance = stance;
            self.stance_fade_left = Self::STANCE_FADE;
            self.gait.enter(&stances[stance], velocity);
        }
        let step = self.gait.advance(&stances[self.stance], velocity, dt);
        step.filter(|_| self.state == State::Move && self.free_legs() > 0.5)
    }
}

//! The state that shows, which follows the wanted one as the engine's state machine does: one fade at a time.

use serde::{Deserialize, Serialize};

use super::playback::State;

/// No fade starts while one runs, and cutting it short would pop. So a fade that holds up another is run as if it
/// took this many seconds.
const HURRIED_FADE: f32 = 0.07;
/// The engine takes times within this many seconds of each other to be equal.
const SAME_TIME: f32 = 1e-5;

/// A state, and the time in its clip.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    pub state: State,
    pub time: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Crossfade {
    pub current: Shown,
    /// What `current` is fading in over.
    pub leaving: Option<Shown>,
    /// The state that starts to fade in on the next frame.
    pub next: Option<State>,
    /// By how much the fade is hurried, if it holds up another.
    pub hurry: Option<f32>,
    fade_time: f32,
    jumps: u8,
    has_started: bool,
}

impl Crossfade {
    /// That of `current`.
    pub fn weight(&self) -> f32 {
        self.leaving.map_or(1.0, |_| self.fade_time / self.current.state.fade_in())
    }

    /// Whether the state shows alone, with no change on its way.
    pub fn is_steady_in(&self, state: State) -> bool {
        self.current.state == state && self.leaving.is_none() && self.next.is_none()
    }

    pub fn advance(&mut self, wanted: State, jumps: u8, dt: f32) {
        if !self.has_started {
            let current = Shown { state: wanted, time: 0.0 };
            *self = Self { current, jumps, has_started: true, ..Self::default() };
            return;
        }
        let starts = self.next.take();
        if let Some(state) = starts {
            self.leaving = Some(std::mem::replace(&mut self.current, Shown { state, time: 0.0 }));
            self.fade_time = 0.0;
        }
        // A state cannot fade into itself, so a second jump goes by way of the fall.
        let jumps_again = self.current.state == State::Jump && wanted == State::Jump && self.jumps != jumps;
        let wanted = if jumps_again { State::Fall } else { wanted };
        let (is_changing, fade) = (wanted != self.current.state, self.current.state.fade_in());
        self.hurry = (is_changing && self.leaving.is_some()).then(|| (fade / HURRIED_FADE).max(1.0));
        if is_changing && self.leaving.is_none() {
            (self.next, self.jumps) = (Some(wanted), jumps);
        }

        let dt = dt * self.hurry.unwrap_or(1.0);
        if starts.is_none() {
            self.current.time += dt;
        }
        if let Some(leaving) = &mut self.leaving {
            leaving.time += dt;
            self.fade_time += dt;
        }
        self.leaving = self.leaving.filter(|_| self.fade_time + SAME_TIME < fade);
    }
}

//! What advances in every frame, whether or not the model is posed.

use rust_character_core::animation::{Playback, Posture, PostureInput, Side, Surroundings};

use super::link::{Link, Movement};
use super::setup::Setup;

/// It is kept outside the node, so that it can go on while the node dozes.
#[derive(Default)]
pub struct Live {
    pub movement: Movement,
    /// The index of the stance that was asked for.
    pub stance: usize,
    pub playback: Playback,
    pub posture: Posture,
    /// The last frame in which it was advanced while the node dozed.
    pub dozed_frame: Option<u64>,
}

impl Live {
    pub fn follow(&mut self, link: &Link) {
        self.movement = link.movement.take().unwrap_or(self.movement);
    }

    /// Gives the foot that came down, if one did.
    pub fn advance_playback(&mut self, setup: &Setup, dt: f32) -> Option<Side> {
        let velocity = self.movement.velocity / setup.ground_scale;
        self.playback.advance(&setup.prepared.analysis, setup.stances(), self.stance, velocity, dt)
    }

    pub fn advance(&mut self, setup: &Setup, surroundings: &Surroundings, dt: f32) -> Option<Side> {
        let step = self.advance_playback(setup, dt);
        let Movement { velocity, turn_rate, .. } = self.movement;
        let input = PostureInput {
            playback: &self.playback,
            stance: &setup.stances()[self.playback.stance],
            speed: (velocity / setup.ground_scale).length(),
            turning: turn_rate * velocity.y,
            surroundings,
        };
        self.posture.advance(&setup.prepared.analysis.rig, &input, dt);
        step
    }
}

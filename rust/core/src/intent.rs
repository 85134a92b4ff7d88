//! What a player, a script or a replay wants a character to do.

use glam::Vec3;

use crate::body::Physics;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Intent {
    /// In world space. Its length, up to 1, is the share of the top speed.
    pub move_direction: Vec3,
    /// The way to face. Zero faces the way that it moves.
    pub aim_direction: Vec3,
    /// `aim_direction` is the whole way to a lock target.
    pub is_locked_on: bool,
    pub sprint_held: bool,
    pub crouch_held: bool,
    pub jump_held: bool,
    /// Presses last one tick, so that a tap between two ticks still counts.
    pub jump_pressed: bool,
    pub attack_pressed: bool,
    pub dodge_pressed: bool,
}

/// A tick's intent, and the action that a script pressed before it with `attack` or `dodge`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TickInput {
    pub intent: Intent,
    pub action: Option<String>,
}

impl Intent {
    /// Below this tilt of the stick, a character counts as standing.
    const STANDING_TILT: f32 = 0.01;

    pub fn wants_to_move(&self) -> bool {
        self.move_direction.length() > Self::STANDING_TILT
    }

    /// The way to go, no longer than 1. A floating character rises with jump and sinks with crouch.
    pub fn heading(&self, physics: &Physics) -> Vec3 {
        let direction = self.move_direction.clamp_length_max(1.0);
        let climb = f32::from(self.jump_held) - f32::from(self.crouch_held);
        let heading = if physics.floating {
            (direction + physics.up * climb).clamp_length_max(1.0)
        } else {
            physics.flat(direction)
        };
        Some(heading * physics.free_axes)
            .filter(|heading| heading.length() > Self::STANDING_TILT)
            .unwrap_or_default()
    }

    /// With the way to a lock target, if there is one, as its aim.
    pub fn locked_on(self, toward_target: Option<Vec3>) -> Self {
        toward_target.map_or(self, |aim_direction| Self { aim_direction, is_locked_on: true, ..self })
    }

    pub fn toward_target(&self) -> Option<Vec3> {
        self.is_locked_on.then_some(self.aim_direction)
    }

    pub fn forget_presses(&mut self) {
        self.jump_pressed = false;
        self.attack_pressed = false;
        self.dodge_pressed = false;
    }
}

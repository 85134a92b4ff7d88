//! Honours what scripts did to the body and its children between ticks.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::movement::TELEPORT_DISTANCE;
use rust_character_core::turn;

use super::RustCharacterController;
use crate::convert::{ToCore, ToEngine};

impl RustCharacterController {
    pub(super) fn take_in_changes(&mut self) {
        if self.is_in_tree {
            self.take_in_own_changes();
            self.find_parts();
            self.take_in_model_transform();
        }
    }

    pub(super) fn take_in_own_changes(&mut self) {
        self.cruising = None;
        self.take_in_transform();
        let written = self.base().get_velocity();
        if written != self.character.motion.velocity.to_engine() {
            let velocity = self.finite("velocity", written).unwrap_or(self.character.motion.velocity);
            self.character.set_velocity(velocity);
        }
    }

    pub(super) fn cut_to(&mut self, position: Vec3) {
        self.character.relocate(position);
        self.sway.cut();
        self.place_model();
        self.base_mut().reset_physics_interpolation();
    }

    /// A script turns the character. A first-person view turns with it.
    pub(super) fn face(&mut self, direction: Vec3) {
        let motion = &mut self.character.motion;
        let before = motion.facing;
        motion.face(direction);
        self.sway.turn_by(turn::angle_about(motion.up, before, motion.facing));
    }

    fn take_in_transform(&mut self) {
        let now = self.base().get_global_transform();
        let Some(last) = self.last_transform.replace(now) else {
            let motion = &mut self.character.motion;
            (motion.position, motion.up) =
                (now.origin.to_core(), now.basis.col_b().to_core().normalize_or(Vec3::Y));
            let ahead = if self.settings.turn_body { -now.basis.col_c() } else { now.basis.col_c() };
            return motion.face(ahead.to_core());
        };
        if now == last {
            return;
        }
        if !now.is_finite() || now.basis.determinant() == 0.0 {
            self.report(
                "its transform was given NaN, infinity or a scale of 0, which it undid. Check what sets it.",
            );
            self.last_transform = Some(last);
            return self.base_mut().set_global_transform(last);
        }
        if now.basis != last.basis && last.basis.determinant() != 0.0 {
            self.face(
                (now.basis * (last.basis.inverse() * self.character.motion.facing.to_engine())).to_core(),
            );
        }
        self.character.motion.position = now.origin.to_core();
        if now.origin.distance_to(last.origin) > TELEPORT_DISTANCE {
            self.cut_to(now.origin.to_core());
        }
    }
}

//! The methods that scripts call.

use godot::prelude::*;
use rust_character_core::actions::ActionId;

use super::RustCharacterController;
use crate::convert::ToEngine;

/// Seconds that an action lasts with no model to measure it on.
const LENGTH_WITHOUT_CLIP: f32 = 0.6;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Attacks with a clip of the model, or with its best match for `slash`, `punch` or `kick`. Without a
    /// name it plays `attack_clip`. Returns whether it started.
    #[func]
    fn attack(&mut self, #[opt(default = "")] clip: StringName) -> bool {
        self.take_in_changes();
        let started = self.start_attack(if clip.is_empty() { self.attack_clip.clone() } else { clip });
        self.announce();
        started
    }

    /// Flinches, and interrupts any attack.
    #[func]
    fn take_hit(&mut self) {
        self.character.take_hit(&self.settings, &mut self.events);
        self.announce();
    }

    /// Plays the death and ignores all input until `revive`.
    #[func]
    fn die(&mut self) {
        self.character.die(&mut self.events);
        self.announce();
    }

    /// Brings a dead character back.
    #[func]
    fn revive(&mut self) {
        self.character.revive(&mut self.events);
        self.announce();
    }

    /// Puts the character at a global position, at rest. The camera cuts there, and no platform follows.
    #[func]
    fn teleport(&mut self, position: Vector3) {
        let Some(target) = self.finite("teleport", position) else { return };
        if !self.base().is_inside_tree() {
            return self.base_mut().set_position(position);
        }
        self.base_mut().set_global_position(position);
        self.base_mut().set_velocity(Vector3::ZERO);
        self.take_in_changes();
        self.cut_to(target);
    }

    /// Adds a velocity, in metres per second, that then wears off like any other. Writing `velocity` works too.
    #[func]
    fn apply_knockback(&mut self, velocity: Vector3) {
        if let Some(push) = self.finite("apply_knockback", velocity) {
            let pushed = self.base().get_velocity() + push.to_engine();
            self.base_mut().set_velocity(pushed);
        }
    }

    /// One of `idle`, `move`, `air`, `attack`, `flinch` and `dead`.
    #[func]
    fn get_state_name(&self) -> StringName {
        self.character.state().as_str().into()
    }

    /// How fast it really crosses its floor: zero against a wall, or standing on a moving platform.
    #[func]
    fn get_ground_velocity(&self) -> Vector3 {
        self.character.motion.travel_velocity.to_engine()
    }
}

impl RustCharacterController {
    pub(super) fn start_attack(&mut self, clip: StringName) -> bool {
        let length = match self.parts.animator().filter(|_| self.parts.is_animated) {
            Some(mut animator) => animator.bind_mut().action_clip(&clip).map(|clip| clip.length),
            None => Some(LENGTH_WITHOUT_CLIP),
        };
        let Some(length) = length else { return false };
        let known = self.action_names.iter().position(|name| *name == clip);
        let id = ActionId(known.unwrap_or(self.action_names.len()));
        self.action_names.extend(known.is_none().then_some(clip));
        let started = self.character.attack(id, length, self.intent, &self.settings, &mut self.events);
        let velocity = self.character.motion.velocity.to_engine();
        self.base_mut().set_velocity(velocity);
        started
    }
}

//! Steers a navigator's character over a navigation link.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::kit::link::{Crossing, Order};

use crate::controller::RustCharacterController;
use crate::convert::{ToCore, ToEngine};
use crate::world::{self, RayFilter};

/// A floor within this many metres above or below the feet goes on.
const FLOOR: f32 = 0.5;

#[derive(Default)]
pub struct LinkCrosser {
    /// While it is on a link, whether the character was sprinting before.
    was_sprinting: Option<bool>,
}

impl LinkCrosser {
    /// It is called again after `interval` seconds.
    pub fn steer(
        &mut self,
        character: &mut Gd<RustCharacterController>,
        ends: [Vec3; 2],
        is_held_up: bool,
        interval: f32,
    ) {
        let (position, velocity) =
            (character.get_global_position().to_core(), character.bind().travel_velocity());
        let is_at_edge = !has_floor(character, position + velocity * interval);
        let mut character = character.bind_mut();
        let intent = character.intent_now();
        let was_sprinting = *self.was_sprinting.get_or_insert(intent.sprint_held);
        let crossing = Crossing {
            ends,
            position,
            velocity,
            state: character.state(),
            is_at_edge,
            is_by_ladder: character.is_by_ladder(),
            is_held_up,
            holds_jump: intent.jump_held,
            leap_speed: character.leap_speed(ends[1] - position),
        };
        let Some(Order { direction, speed, jump }) = crossing.order() else { return };
        character.set_sprint_held(speed.is_some() || was_sprinting);
        let share = speed.map_or(1.0, |speed| (speed / character.top_speed_and_braking().0).min(1.0));
        character.set_move_direction((direction * share).to_engine());
        character.set_jump_held(jump);
    }

    pub fn leave(&mut self, character: &mut Gd<RustCharacterController>) {
        if let Some(was_sprinting) = self.was_sprinting.take() {
            character.bind_mut().set_sprint_held(was_sprinting);
            character.bind_mut().set_jump_held(false);
        }
    }
}

fn has_floor(character: &Gd<RustCharacterController>, point: Vec3) -> bool {
    let filter = RayFilter::through(character, character.get_collision_mask());
    let ends = [FLOOR, -FLOOR].map(|height| (point + Vec3::Y * height).to_engine());
    world::space_of(character).is_none_or(|space| world::cast_ray(&space, &filter, ends).is_some())
}

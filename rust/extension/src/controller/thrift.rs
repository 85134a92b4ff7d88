//! Decides how much of a tick a character can do without.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::body::Physics;
use rust_character_core::character::Speeds;
use rust_character_core::intent::Intent;
use rust_character_core::movement::Thrift;

use super::body::{put, tell_server};
use super::queries::Queries;
use super::{RustCharacterController, movers};
use crate::convert::ToEngine;
use crate::detail::{Detail, detail_at};

/// What must stay the same for the last tick's proof of a clear way to hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Cruising {
    intent: Intent,
    speeds: Speeds,
    dt: f32,
}

// While a character coasts the engine's own records lag a little, so these two answer for it.
#[godot_api(secondary)]
impl RustCharacterController {
    /// As in CharacterBody3D: the velocity that it really moved at in the last tick.
    #[func]
    fn get_real_velocity(&self) -> Vector3 {
        let coasted = self.character.motion.coasting.step();
        coasted.map_or_else(|| self.base().get_real_velocity(), |(step, dt)| (step / dt).to_engine())
    }

    /// As in CharacterBody3D: how far it moved in the last tick.
    #[func]
    fn get_position_delta(&self) -> Vector3 {
        let coasted = self.character.motion.coasting.step();
        let slid = || if self.is_in_tree { self.base().get_position_delta() } else { Vector3::ZERO };
        coasted.map_or_else(slid, |(step, _)| step.to_engine())
    }
}

impl RustCharacterController {
    pub(super) fn choose_thrift(&self, physics: &Physics) -> Thrift {
        if self.player_controlled || !self.auto_step || self.ticks < self.exact_until {
            return Thrift::None;
        }
        if self.parts.abilities.is_some() || self.is_near_mover() {
            return Thrift::CheckEachTick;
        }
        if self.is_routine_tick() && self.lod_enabled && self.thrift != Thrift::None {
            return self.thrift;
        }
        // Characters that block each other must see each other on every tick.
        let may_look_ahead = self.lod_enabled
            && self.queries.as_ref().is_some_and(|queries| !queries.meets_own_kind())
            && detail_at(&self.base().clone().upcast(), self.character.motion.position, physics.hull.height)
                != Detail::Near;
        if !may_look_ahead {
            return Thrift::CheckEachTick;
        }
        if self.thrift != Thrift::CheckAhead {
            movers::watch(self.base().get_tree());
        }
        Thrift::CheckAhead
    }

    fn is_near_mover(&self) -> bool {
        let (Some(queries), Some(physics)) = (&self.queries, &self.last_physics) else { return false };
        movers::is_any_near(
            self.character.motion.position,
            physics.hull.height + physics.hull.radius,
            queries.mask(),
        )
    }

    /// The engine works out a body's gravity only while the body is being moved.
    pub(super) fn keep_awake(&self) {
        let is_resting = self.character.motion.coasting.step().is_some_and(|(step, _)| step == Vec3::ZERO);
        let is_due = self.thrift == Thrift::CheckAhead || !self.is_routine_tick();
        if let Some(transform) = self.last_transform.filter(|_| is_resting && is_due) {
            tell_server(self.base().get_rid(), transform);
        }
    }

    pub(super) fn plan_cruise(&mut self, intent: Intent, old_facing: Vec3, dt: f32) {
        let is_calm =
            self.character.is_calm() && self.character.motion.facing == old_facing && self.events.is_empty();
        let may_cruise = is_calm && self.thrift == Thrift::CheckAhead;
        self.cruising = may_cruise.then(|| Cruising { intent, speeds: self.top_speeds(), dt });
    }

    /// The whole tick of a character whose way is known to be clear. False if anything has changed.
    pub(super) fn cruise(&mut self, dt: f32) -> bool {
        let (Some(cruising), Some(mut transform)) = (self.cruising, self.last_transform) else {
            return false;
        };
        let is_undisturbed = cruising
            == Cruising { intent: self.held_intent(), speeds: self.top_speeds(), dt }
            && self.lod_enabled
            && !self.player_controlled
            && self.lock_target.is_none()
            && self.parts.are_found
            && !self.is_near_mover()
            && {
                let node = self.base();
                node.get_velocity() == self.character.motion.velocity.to_engine()
                    && node.get_global_transform() == transform
            };
        let Some(position) = is_undisturbed.then(|| self.character.motion.cruise()).flatten() else {
            return false;
        };
        self.ticks_to_review = self.ticks_to_review.saturating_sub(1);
        if position.to_engine() != transform.origin {
            transform.origin = position.to_engine();
            self.last_transform = Some(transform);
            let quiet_body = self.queries.as_ref().and_then(Queries::quiet_body);
            put(&mut self.base_mut(), quiet_body, transform);
        }
        true
    }
}

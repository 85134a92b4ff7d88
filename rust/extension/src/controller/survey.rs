//! Reads the engine's settings for the body, and keeps the body turned as they and the facing require.

use glam::{Quat, Vec3};
use godot::classes::physics_server_3d::BodyAxis;
use godot::classes::{Engine, ProjectSettings};
use godot::prelude::*;
use rust_character_core::body::Physics;
use rust_character_core::settings::movement::MovementPlane;
use rust_character_core::turn;

use super::RustCharacterController;
use super::body::physics_of;
use super::hull::Collider;
use crate::convert::{ToCore, ToEngine};

/// The engine has no gravity for a body until it has simulated it for this many ticks.
const TICKS_WITHOUT_GRAVITY: u32 = 2;
/// Nothing announces a change to a collider's size or place, so it is measured again this often, in reviews.
const REMEASURE_EVERY: u32 = 8;
/// While it coasts, the floor settings and the model hardly matter, and are looked at this often, in ticks.
const REVIEW_EVERY: u32 = 8;
/// How fast `align_to_gravity` turns the body, in rad/s.
const ALIGN_SPEED: f32 = 8.0;
/// A change of `up` in one tick of less than this, in radians, is the curve of the ground.
const LARGEST_LEAN: f32 = 0.15;
/// In radians.
const SMALLEST_TURN: f32 = 1e-5;

impl RustCharacterController {
    /// None if a script has taken the character out of the physics world.
    pub(super) fn survey(&mut self, dt: f32) -> Option<Physics> {
        if !self.has_space {
            return None;
        }
        if self.ticks_to_review == 0 && self.reviews.is_multiple_of(REMEASURE_EVERY) {
            self.parts.collider = Collider::of(&self.to_gd().upcast());
        }
        let known = self.last_physics.filter(|_| self.is_routine_tick());
        let looked_ahead = self.character.motion.coasting.has_way_ahead() && !self.settings.align_to_gravity;
        if let Some(known) = known.filter(|_| looked_ahead) {
            return Some(Physics { hull: self.hull(), ..known });
        }
        self.lock_to_plane();
        let mut physics = Physics {
            up: self.base().get_up_direction().to_core(),
            gravity: self.gravity(),
            hull: self.hull(),
            ..known.unwrap_or_else(|| physics_of(&self.base()))
        };
        if self.settings.align_to_gravity
            && let Some(goal) = (-physics.gravity).try_normalize()
        {
            physics.up = turn::toward(physics.up, goal, self.character.motion.facing, ALIGN_SPEED * dt);
            self.base_mut().set_up_direction(physics.up.to_engine());
        }
        if physics.up != self.character.motion.up {
            self.stand_along(&physics);
            physics.hull = self.hull();
        }
        self.last_physics = Some(physics);
        if self.parts.collider.is_none() {
            self.report(
                "it has no collider, so it hovers and goes through walls. Add a CollisionShape3D child with a \
                 CapsuleShape3D whose bottom is at the feet.",
            );
            physics.floating = true;
        }
        Some(physics)
    }

    /// Whether this tick may take for granted what rarely changes.
    pub(super) fn is_routine_tick(&self) -> bool {
        self.character.motion.coasting.step().is_some() && self.ticks_to_review > 0
    }

    pub(super) fn count_to_review(&mut self) {
        self.reviews = self.reviews.wrapping_add((self.ticks_to_review == 0).into());
        self.ticks_to_review = self.ticks_to_review.checked_sub(1).unwrap_or(REVIEW_EVERY - 1);
    }

    pub(super) fn turn_body_to_facing(&mut self) {
        let Some(transform) = self.last_transform.filter(|_| self.settings.turn_body) else { return };
        let motion = &self.character.motion;
        let angle = turn::angle_about(motion.up, -transform.basis.col_c().to_core(), motion.facing);
        if angle.abs() > SMALLEST_TURN {
            self.rotate_body(Quat::from_axis_angle(motion.up, angle), Vec3::ZERO);
        }
    }

    /// Leans about the feet, but turns over about the middle, which does not swing it through the floor.
    pub(super) fn stand_along(&mut self, physics: &Physics) {
        let own_up = self.base().get_global_basis().col_b().to_core().normalize_or(physics.up);
        let is_lean =
            self.character.motion.ground.is_some() && own_up.angle_between(physics.up) < LARGEST_LEAN;
        let pivot = physics.hull.sole + if is_lean { Vec3::ZERO } else { own_up * physics.hull.height / 2.0 };
        self.rotate_body(turn::between(own_up, physics.up, self.character.motion.facing), pivot);
    }

    /// `pivot` is from the body's origin.
    fn rotate_body(&mut self, rotation: Quat, pivot: Vec3) {
        let mut transform = self.base().get_global_transform();
        let own = transform.to_core();
        transform.basis = Basis::from_quaternion((rotation * own.rotation).normalize().to_engine())
            * Basis::from_scale(own.scale.to_engine());
        transform.origin += (pivot - rotation * pivot).to_engine();
        self.base_mut().set_global_transform(transform);
        self.last_transform = Some(transform);
        self.parts.model.iter_mut().for_each(|model| model.forget_shown());
    }

    fn lock_to_plane(&mut self) {
        let plane = self.settings.movement_plane;
        if self.locked_plane.replace(plane).unwrap_or(MovementPlane::Free) != plane {
            self.base_mut().set_axis_lock(BodyAxis::LINEAR_X, plane == MovementPlane::ZY);
            self.base_mut().set_axis_lock(BodyAxis::LINEAR_Z, plane == MovementPlane::XY);
        }
    }

    fn gravity(&self) -> Vec3 {
        let gravity = self.base().get_gravity().to_core();
        // `step` can take many ticks in one frame.
        let frames = || Engine::singleton().get_physics_frames() - self.entry_frame;
        if gravity != Vec3::ZERO
            || (self.ticks >= TICKS_WITHOUT_GRAVITY && frames() >= TICKS_WITHOUT_GRAVITY.into())
        {
            return gravity;
        }
        let strength = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
        -self.base().get_up_direction().to_core() * strength.try_to_relaxed::<f32>().unwrap_or_default()
    }
}

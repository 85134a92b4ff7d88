//! One physics tick: take in what scripts changed, step the core, and show the result.

use glam::Vec3;
use godot::classes::ProjectSettings;
use godot::prelude::*;
use rust_character_core::body::{Hull, Physics};
use rust_character_core::character::Tick;
use rust_character_core::intent::Intent;
use rust_character_core::movement::TELEPORT_DISTANCE;
use rust_character_core::turn;

use super::body::{EngineBody, Queries, physics_of};
use super::{RustCharacterController, hull};
use crate::convert::{ToCore, ToEngine};

/// The engine has no gravity for a body until it has simulated it for this many ticks.
const TICKS_WITHOUT_GRAVITY: u32 = 2;
/// Nothing announces a change to a collider's size or place, so it is measured again this often, in ticks.
const REMEASURE_EVERY: u32 = 32;
/// How fast `align_to_gravity` turns the body, in rad/s.
const ALIGN_SPEED: f32 = 8.0;

/// A change of `up` in one tick of less than this, in radians, is the curve of the ground.
const LARGEST_LEAN: f32 = 0.15;

/// What a camera needs to know of the character.
#[derive(Clone, Copy)]
pub struct Anchor {
    pub facing: Vec3,
    pub up: Vec3,
    pub hull: Hull,
    /// The model's glide at the last two ticks.
    pub glide: [f32; 2],
    pub teleports: u32,
    pub is_player: bool,
    pub takes_input: bool,
}

impl RustCharacterController {
    pub(super) fn tick(&mut self, dt: f32) {
        self.take_in_changes();
        self.read_player();
        if dt > 0.0 {
            self.advance(dt);
        }
        self.announce();
    }

    pub fn anchor(&mut self) -> Anchor {
        // The camera, as a child, is ready before its character.
        if !self.has_entered {
            self.enter();
        } else if self.ticks == 0 {
            self.take_in_changes();
        }
        let motion = &self.character.motion;
        Anchor {
            facing: motion.facing,
            up: self.base().get_up_direction().to_core(),
            hull: self.hull(),
            glide: [self.previous_glide, motion.glide],
            teleports: self.teleports,
            is_player: self.player_controlled,
            takes_input: self.player_controlled && self.input_enabled,
        }
    }

    fn advance(&mut self, dt: f32) {
        let physics = self.survey(dt);
        if self.intent.attack_pressed {
            self.start_attack(self.attack_clip.clone());
        }
        let intent = Intent {
            sprint_held: self.sprint_held,
            crouch_held: self.crouch_held,
            jump_held: self.jump_held,
            ..self.intent
        };
        self.intent.forget_presses();
        let (settings, before) = (self.settings, self.character.motion);
        let tick = Tick {
            settings: &settings,
            physics: &physics,
            speeds: self.clip_speeds.overridden_by(&settings),
            dt,
        };

        // The engine may notify this node while it moves, so the core works on copies with the node let go.
        let (mut character, mut events) = (self.character, std::mem::take(&mut self.events));
        let mut queries = self.queries.take().unwrap_or_else(|| Queries::new(self.base().get_rid()));
        let transform = {
            let mut node = self.base_mut();
            let transform = node.get_global_transform();
            let mut body =
                EngineBody { node: &mut node, queries: &mut queries, physics: &physics, transform };
            character.step(intent, tick, &mut body, &mut events);
            body.node.set_velocity(character.motion.velocity.to_engine());
            body.transform
        };
        (self.character, self.events, self.queries) = (character, events, Some(queries));
        (self.last_transform, self.previous_glide) = (Some(transform), before.glide);
        self.ticks = self.ticks.wrapping_add(1).max(1);

        self.place_model();
        if let Some(mut animator) = self.parts.animator() {
            let (motion, mut animator) = (&self.character.motion, animator.bind_mut());
            animator.set_ground_velocity(motion.to_facing_frame(motion.travel_velocity).to_engine());
            animator.set_turn_rate(turn::angle_about(motion.up, before.facing, motion.facing) / dt);
        }
    }

    /// Honours what scripts did to the body and its children since the last tick.
    pub(super) fn take_in_changes(&mut self) {
        if !self.has_entered || !self.base().is_inside_tree() {
            return;
        }
        self.take_in_transform();
        self.find_parts();
        self.take_in_model_transform();

        let written = self.base().get_velocity();
        if written != self.character.motion.velocity.to_engine() {
            let velocity = self.finite("velocity", written).unwrap_or(self.character.motion.velocity);
            self.character.set_velocity(velocity);
        }
    }

    fn take_in_transform(&mut self) {
        let now = self.base().get_global_transform();
        let Some(last) = self.last_transform.replace(now) else {
            self.character.motion.position = now.origin.to_core();
            self.character.motion.up = now.basis.col_b().to_core().normalize_or(Vec3::Y);
            return self.character.motion.face(now.basis.col_c().to_core());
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
        let motion = &mut self.character.motion;
        if now.basis != last.basis && last.basis.determinant() != 0.0 {
            motion.face((now.basis * (last.basis.inverse() * motion.facing.to_engine())).to_core());
        }
        motion.position = now.origin.to_core();
        if now.origin.distance_to(last.origin) > TELEPORT_DISTANCE {
            self.cut_to(now.origin.to_core());
        }
    }

    pub(super) fn cut_to(&mut self, position: Vec3) {
        self.character.relocate(position);
        (self.previous_glide, self.teleports) = (0.0, self.teleports.wrapping_add(1));
        self.place_model();
        self.base_mut().reset_physics_interpolation();
    }

    fn hull(&self) -> Hull {
        let basis = self.last_transform.map_or(Basis::IDENTITY, |transform| transform.basis);
        self.parts.collider.map_or_else(Hull::default, |collider| collider.hull(basis))
    }

    /// Reads the engine's settings for the body, and stands the body along its `up_direction`.
    fn survey(&mut self, dt: f32) -> Physics {
        if self.ticks.is_multiple_of(REMEASURE_EVERY) {
            self.parts.collider = hull::find(&self.to_gd().upcast());
        }
        let mut physics = physics_of(&self.base(), self.hull(), self.gravity());
        if self.settings.align_to_gravity
            && let Some(goal) = (-physics.gravity).try_normalize()
        {
            physics.up = turn::toward(physics.up, goal, self.character.motion.facing, ALIGN_SPEED * dt);
            self.base_mut().set_up_direction(physics.up.to_engine());
        }
        if physics.up != self.character.motion.up {
            self.stand_along(&mut physics);
        }
        if self.parts.collider.is_none() {
            self.report(
                "it has no collider, so it hovers and goes through walls. Add a CollisionShape3D child with a \
                 CapsuleShape3D whose bottom is at the feet.",
            );
            physics.floating = true;
        }
        physics
    }

    /// Leans about the feet, but turns over about the middle, which does not swing it through the floor.
    fn stand_along(&mut self, physics: &mut Physics) {
        let mut transform = self.base().get_global_transform();
        let own_up = transform.basis.col_b().to_core().normalize_or(physics.up);
        let tilt = turn::between(own_up, physics.up, self.character.motion.facing);
        let is_lean =
            self.character.motion.ground.is_some() && own_up.angle_between(physics.up) < LARGEST_LEAN;
        let to_pivot =
            physics.hull.sole + if is_lean { Vec3::ZERO } else { own_up * physics.hull.height / 2.0 };
        let scale = Basis::from_scale(transform.basis.get_scale());
        transform.basis =
            (Basis::from_quaternion(tilt.to_engine()) * transform.basis).orthonormalized() * scale;
        transform.origin += (to_pivot - tilt * to_pivot).to_engine();
        physics.hull.sole = tilt * physics.hull.sole;
        self.base_mut().set_global_transform(transform);
    }

    fn gravity(&self) -> Vec3 {
        let gravity = self.base().get_gravity().to_core();
        if gravity != Vec3::ZERO || self.ticks >= TICKS_WITHOUT_GRAVITY {
            return gravity;
        }
        let strength = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
        -self.base().get_up_direction().to_core() * strength.try_to_relaxed::<f32>().unwrap_or_default()
    }
}

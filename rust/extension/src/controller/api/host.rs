//! What the core's tick asks of the controller.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::actions::DODGE;
use rust_character_core::body::Physics;
use rust_character_core::character::{Character, Host, Rules, Tick, Verdict};
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;

use super::RustCharacterController;
use crate::busy;
use crate::controller::ability::ScriptedAbility;
use crate::controller::body::{EngineBody, Queries};
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;

impl Host for RustCharacterController {
    type Body<'a> = EngineBody<'a>;
    type Ability = ScriptedAbility;

    fn character(&mut self) -> &mut Character {
        &mut self.character
    }

    fn intent(&mut self) -> &mut Intent {
        &mut self.intent
    }

    fn abilities(&mut self) -> &mut Rc<Vec<ScriptedAbility>> {
        &mut self.abilities
    }

    fn run_scripts<T>(&mut self, run: impl FnOnce() -> T) -> T {
        let result = busy::run_let_go(self, run);
        self.take_in_changes();
        result
    }

    fn press_attack(&mut self) {
        self.press(&self.attack_clip.to_string());
    }

    fn press_dodge(&mut self) {
        self.press(DODGE);
    }

    /// None while it is on top of the target, where the way to it swings about.
    fn toward_lock_target(&self) -> Option<Vec3> {
        let target = alive(&self.lock_target).filter(|target| target.is_inside_tree())?;
        let motion = &self.character.motion;
        let toward = target.get_global_position().to_core() - motion.position;
        (toward.is_finite() && toward.reject_from_normalized(motion.up).length() > self.body.hull().radius)
            .then_some(toward)
    }

    fn read_physics(&mut self, dt: f32) -> Option<Physics> {
        self.read_landmarks();
        if !self.body.has_space {
            return None;
        }
        let mut physics = self.body.read_physics(&self.character.motion, &self.settings, &self.lod, dt);
        self.move_node();
        if std::mem::take(&mut self.body.had_bad_up) {
            self.report(
                "`up_direction` was given NaN or infinity, which it undid. Look for a division by zero.",
            );
        }
        if self.body.collider.size.is_none() {
            self.report(
                "it has no collider, so it hovers and goes through walls. Add a CollisionShape3D child with a \
                 CapsuleShape3D whose bottom is at the feet.",
            );
            physics.floating = true;
        }
        self.choose_detail(&physics);
        Some(physics)
    }

    fn fit_collider(&mut self, physics: &mut Physics) {
        if self.body.fit_collider(self.character.crouched, &self.settings) {
            physics.hull = self.body.hull();
        }
    }

    fn simulate(
        &mut self,
        physics: &Physics,
        verdict: Verdict,
        dt: f32,
        run: impl FnOnce(&mut Character, Tick, &mut EngineBody, &mut Events),
    ) {
        // The engine may notify this node while it moves, so the core works on copies.
        let (settings, table, actions) = (self.settings, self.input_table, self.library.actions.clone());
        let rules = Rules { settings: &settings, table: &table, actions: &actions };
        let landmarks = self.landmarks.as_deref().copied();
        let tick = Tick {
            rules,
            physics,
            landmarks: landmarks.as_ref(),
            speeds: self.top_speeds(),
            verdict,
            detail: self.lod.detail,
            dt,
        };
        let (mut character, mut events) = (self.character, std::mem::take(&mut self.events.pending));
        self.lend_body(physics, |body| run(&mut character, tick, body, &mut events));
        self.body.direct().set_velocity(character.motion.velocity.to_engine());
        (self.character, self.events.pending) = (character, events);
    }
}

impl RustCharacterController {
    /// Does nothing while the body is out of the physics world.
    pub(super) fn lend_body(&mut self, physics: &Physics, run: impl FnOnce(&mut EngineBody)) {
        let Some(transform) = self.body.transform.filter(|_| self.body.has_space) else { return };
        let mut queries = self.body.queries.take().unwrap_or_else(|| Queries::new(self.body.node()));
        if !self.lod.is_routine(&self.character.motion) {
            queries.follow(self.body.node());
        }
        let mut node = self.base_mut();
        let mut body = EngineBody { node: &mut node, queries: &mut queries, physics, transform };
        run(&mut body);
        let transform = body.transform;
        drop(node);
        (self.body.queries, self.body.transform) = (Some(queries), Some(transform));
    }
}

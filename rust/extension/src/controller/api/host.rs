//! What the core's tick asks of the controller.

use std::rc::Rc;

use glam::Vec3;
use rust_character_core::actions::DODGE;
use rust_character_core::body::Physics;
use rust_character_core::character::{Character, Host, Rules, Tick, Verdict};
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;

use super::RustCharacterController;
use crate::busy;
use crate::controller::ability::ScriptedAbility;
use crate::controller::body::EngineBody;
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
        let tick = Tick {
            rules: Rules {
                settings: &self.settings,
                table: &self.input_table,
                actions: &self.library.actions,
            },
            physics,
            landmarks: self.landmarks.as_deref(),
            speeds: self.top_speeds(),
            verdict,
            detail: self.lod.detail,
            dt,
        };
        let is_routine = self.lod.is_routine(&self.character.motion);
        self.body
            .lend(physics, is_routine, |body| run(&mut self.character, tick, body, &mut self.events.pending));
        self.body.direct().set_velocity(self.character.motion.velocity.to_engine());
    }
}

//! One physics tick: take in what scripts changed, step the core, and show the result.

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use rust_character_core::body::Physics;
use rust_character_core::character::{Character, Rules, Speeds, Tick};
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;
use rust_character_core::turn;

use super::RustCharacterController;
use super::abilities::Verdict;
use super::body::EngineBody;
use super::queries::Queries;
use crate::animator::Movement;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;

impl RustCharacterController {
    pub(super) fn tick(&mut self, dt: f32) {
        if self.cruise(dt) {
            return;
        }
        self.take_in_own_changes();
        if !(self.is_routine_tick() && self.parts.are_found) {
            self.find_parts();
        }
        self.take_in_model_transform();
        self.read_player();
        self.run_tick(dt);
    }

    pub(super) fn run_tick(&mut self, dt: f32) {
        if dt > 0.0 {
            // Signals come last, also those that an ability causes.
            let was_announcing = std::mem::replace(&mut self.is_announcing, true);
            self.advance(dt);
            self.is_announcing = was_announcing;
        }
        self.announce();
    }

    fn advance(&mut self, dt: f32) {
        let before = self.character.motion;
        let verdict = self.consult_abilities(dt);
        let intent = self.take_intent(verdict);
        let Some(physics) = self.survey(dt) else { return };
        self.thrift = self.choose_thrift(&physics);
        if self.parts.abilities.is_none() && intent.crouch_held == self.character.crouched {
            self.run_core(&physics, verdict, dt, |character, tick, body, events| {
                character.plan(intent, tick, body, events);
                character.travel(tick, body, events);
            });
        } else {
            // The collider and the abilities have their turn in the middle.
            self.run_core(&physics, verdict, dt, |character, tick, body, events| {
                character.plan(intent, tick, body, events)
            });
            self.fit_collider_to_stance();
            self.tick_abilities(|ability| !verdict.has_ticked(ability), dt);
            let physics = Physics { hull: self.hull(), ..physics };
            self.run_core(&physics, verdict, dt, |character, tick, body, events| {
                character.travel(tick, body, events)
            });
        }
        self.fit_collider_to_stance();
        self.ticks = self.ticks.wrapping_add(1).max(1);

        self.turn_body_to_facing();
        self.keep_awake();
        self.count_to_review();
        if self.resimulating {
            return;
        }
        self.plan_cruise(intent, before.facing, dt);
        let motion = &self.character.motion;
        let turn = turn::angle_about(motion.up, before.facing, motion.facing);
        // A camera follows a lock target by itself.
        let is_scripted = !self.takes_input() && self.toward_lock_target().is_none();
        self.sway.advance(motion, if is_scripted { turn } else { motion.floor_turn });
        self.show_motion((turn - motion.floor_turn) / dt);
    }

    /// Places the model, and tells the animator how it moves.
    pub(super) fn show_motion(&mut self, turn_rate: f32) {
        self.place_model();
        if let Some(link) = &self.parts.link {
            let motion = &self.character.motion;
            link.movement.set(Some(Movement {
                velocity: motion.to_facing_frame(motion.travel_velocity).xz(),
                turn_rate,
                is_full_quality: self.player_controlled || !self.lod_enabled,
            }));
        }
    }

    /// This tick's intent. Its presses are used up, and those that ask for an action are made.
    fn take_intent(&mut self, verdict: Verdict) -> Intent {
        // Jump wins a tie, as it would be lost to an attack that plants the feet.
        if self.intent.dodge_pressed && !self.intent.jump_pressed {
            self.press_dodge();
        }
        if self.intent.attack_pressed && (!self.intent.jump_pressed || self.character.motion.ground.is_none())
        {
            self.press_attack(&self.attack_clip.clone());
        }
        let intent = Intent {
            aim_direction: self.toward_lock_target().unwrap_or(self.intent.aim_direction),
            sprint_held: self.sprint_held && !verdict.vetoes_sprint,
            crouch_held: self.crouch_held,
            jump_held: self.jump_held,
            ..self.intent
        };
        self.intent.forget_presses();
        intent
    }

    pub(super) fn top_speeds(&self) -> Speeds {
        self.clip_speeds.overridden_by(&self.settings).times(self.get_speed_factor())
    }

    /// None while it is on top of the target, where the way to it swings about.
    pub(super) fn toward_lock_target(&self) -> Option<Vec3> {
        let target = alive(&self.lock_target).filter(|target| target.is_inside_tree())?;
        let motion = &self.character.motion;
        let toward = target.get_global_position().to_core() - motion.position;
        (toward.is_finite() && toward.reject_from_normalized(motion.up).length() > self.hull().radius)
            .then_some(toward)
    }

    /// The engine may notify this node while it moves, so the core works on copies with the node let go.
    fn run_core(
        &mut self,
        physics: &Physics,
        verdict: Verdict,
        dt: f32,
        run: impl FnOnce(&mut Character, Tick, &mut EngineBody, &mut Events),
    ) {
        let Some(transform) = self.last_transform.filter(|_| self.has_space) else { return };
        let (settings, table, actions) = (self.settings, self.input_table, self.repertoire.rules.clone());
        let tick = Tick {
            rules: Rules { settings: &settings, table: &table, actions: &actions },
            physics,
            speeds: self.top_speeds(),
            may_jump: !verdict.vetoes_jump,
            is_taken_over: verdict.takes_over,
            thrift: self.thrift,
            dt,
        };
        let (mut character, mut events) = (self.character, std::mem::take(&mut self.events));
        let mut queries = self.queries.take().unwrap_or_else(|| Queries::new(&self.base()));
        if !self.is_routine_tick() {
            queries.follow(&self.base());
        }
        let transform = {
            let mut node = self.base_mut();
            let mut body = EngineBody { node: &mut node, queries: &mut queries, physics, transform };
            run(&mut character, tick, &mut body, &mut events);
            body.node.set_velocity(character.motion.velocity.to_engine());
            body.transform
        };
        (self.character, self.events, self.queries, self.last_transform) =
            (character, events, Some(queries), Some(transform));
    }
}

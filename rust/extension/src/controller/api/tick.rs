//! One physics tick: take in what scripts changed, step the core, and show the result.

use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rust_character_core::body::Physics;
use rust_character_core::character::{self, Host, Speeds};
use rust_character_core::lod::Detail;
use rust_character_core::movement::{Motion, MovementDetail};
use rust_character_core::turn;

use super::RustCharacterController;
use crate::convert::ToEngine;
use crate::world;

/// In seconds.
const LONGEST_STEP: f32 = 60.0;
/// A longer step is taken in parts, as one move can climb only so many stairs.
const LONGEST_TICK: f32 = 0.1;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Advances by `delta` seconds, as a physics tick does. Turn `auto_step` off, and call it as often as you like.
    #[func]
    pub fn step(&mut self, delta: f32) {
        if !(0.0..=LONGEST_STEP).contains(&delta) {
            self.report(format!("`step` did nothing. Give it a delta from 0 to {LONGEST_STEP} seconds."));
        } else if !self.body.has_space {
            self.report("`step` did nothing outside the tree, or while disabled. Call it after `add_child`.");
        } else if !world::can_query() {
            self.report(
                "`step` did nothing, as physics runs on a separate thread. Call it from `_physics_process`.",
            );
        } else if self.events.is_held {
            self.report("`step` did nothing in the middle of a step. Do not call it from an ability or a signal handler.");
        } else {
            let ticks = (delta / LONGEST_TICK).ceil().max(1.0);
            for _ in 0..ticks as u32 {
                if self.body.has_space {
                    self.tick(delta / ticks);
                }
            }
        }
    }

    /// Ends a rollback as turning `resimulating` off does, and also emits the signals for what has changed since it was
    /// turned on. So a character that was only loaded with a server's states has its signals too, each once.
    #[func]
    fn catch_up(&mut self) {
        let Some(shown) = self.events.before_rollback.take() else { return };
        let motion = self.character.motion;
        self.camera_feed.advance(&motion, 0.0);
        self.show_motion(0.0);
        self.events.loaded_overlay.take().into_iter().for_each(|overlay| self.adopt_overlay(&overlay, false));
        self.follow_with_ragdoll(0.0);
        self.events.pending = self.character.events_since(&shown, self.rules());
        self.announce();
        self.animation.seek_action(&self.character);
    }

    // The engine's own records lag on the fast path, and lack a vehicle's velocity in the air, so these two answer for it.
    /// As in CharacterBody3D: the velocity that it really moved at in the last tick.
    #[func]
    fn get_real_velocity(&self) -> Vector3 {
        if self.character.is_carried() {
            return self.character.motion.velocity.to_engine();
        }
        let fast = self.character.motion.fast_step();
        fast.map_or_else(
            || self.base().get_real_velocity() + self.character.motion.momentum().to_engine(),
            |(step, dt)| (step / dt).to_engine(),
        )
    }

    /// As in CharacterBody3D: how far it moved in the last tick.
    #[func]
    fn get_position_delta(&self) -> Vector3 {
        let drift = self.character.motion.momentum().to_engine();
        let slid = || {
            if self.body.is_in_tree {
                self.base().get_position_delta() + drift * self.base().get_physics_process_delta_time() as f32
            } else {
                Vector3::ZERO
            }
        };
        self.character.motion.fast_step().map_or_else(slid, |(step, _)| step.to_engine())
    }
}

impl RustCharacterController {
    pub(super) fn tick(&mut self, dt: f32) {
        if self.repeat_last_tick(dt) {
            return;
        }
        self.take_in_body();
        if !(self.lod.is_routine(&self.character.motion) && self.are_children_found) {
            self.find_children();
        }
        self.take_in_model();
        self.read_player();
        self.run_tick(dt);
    }

    pub(super) fn run_tick(&mut self, dt: f32) {
        self.animation.set_paced(!self.auto_step, &self.character);
        if dt > 0.0 {
            // Signals come last, also those that an ability causes.
            let was_held = std::mem::replace(&mut self.events.is_held, true);
            self.advance(dt);
            self.events.is_held = was_held;
        }
        if !self.events.is_resimulating() {
            self.follow_with_ragdoll(dt);
        }
        self.announce();
        if !self.events.is_resimulating() {
            self.review_targets();
            self.animation.follow_action(&self.character, dt);
        }
    }

    fn advance(&mut self, dt: f32) {
        if self.body.lacks_contacts {
            self.find_contacts();
        }
        let Motion { facing: old_facing, position: old_position, .. } = self.character.motion;
        let Some(intent) = character::tick(self, dt) else { return };
        if !self.outside.is_idle() {
            self.outside.advance(dt);
            self.character.follow_outside_motion(self.outside.velocity, intent, &self.settings, dt);
        }
        let (motion, is_shown) = (self.character.motion, !self.events.is_resimulating());
        self.body.ticks = self.body.ticks.saturating_add(1);
        self.body.turn_to_facing(&motion, &self.settings);
        self.move_node();
        if motion.position == old_position && self.lod.must_wake_body(&motion) {
            self.body.tell_server();
        }
        let is_uneventful = is_shown
            && self.outside.is_idle()
            && motion.facing == old_facing
            && self.events.pending.is_empty();
        self.lod.end_tick(&self.character, is_uneventful.then(|| (intent, self.top_speeds(), dt)));
        if is_shown {
            let turn = turn::angle_about(motion.up, old_facing, motion.facing);
            // A camera follows a lock target by itself.
            let is_scripted = !self.takes_input() && self.toward_lock_target().is_none();
            self.camera_feed.advance(&motion, if is_scripted { turn } else { motion.floor_turn });
            self.show_motion((turn - motion.floor_turn) / dt);
        }
    }

    /// The whole tick of a character whose way is known to be clear. False if anything has changed.
    fn repeat_last_tick(&mut self, dt: f32) -> bool {
        let is_same = self.lod.repeatable().is_some_and(|last| last == (self.intent, self.top_speeds(), dt))
            && self.finest_detail() == MovementDetail::LookAhead
            && self.lock_target.is_none()
            && self.targets.is_idle()
            && self.are_children_found
            && self.body.is_undisturbed(&self.character.motion);
        let Some(position) = is_same.then(|| self.lod.repeat(&mut self.character.motion)).flatten() else {
            return false;
        };
        self.body.step_to(position);
        self.move_node();
        true
    }

    /// The most that its circumstances let a tick save.
    fn finest_detail(&self) -> MovementDetail {
        if self.player_controlled || !self.auto_step {
            return MovementDetail::Exact;
        }
        let may_look_ahead = self.lod_enabled
            && self.abilities.is_empty()
            && self.landmarks.is_none()
            && self.body.is_left_alone(self.character.motion.position);
        if may_look_ahead { MovementDetail::LookAhead } else { MovementDetail::EachTick }
    }

    pub(super) fn choose_detail(&mut self, physics: &Physics) {
        let (finest, before, motion) = (self.finest_detail(), self.lod.detail, &self.character.motion);
        let is_far = || {
            world::visibility_at(self.body.node(), motion.position, physics.hull.height).detail
                != Detail::Near
        };
        self.lod.choose(motion, finest, is_far);
        if self.lod.detail == MovementDetail::LookAhead && before != self.lod.detail {
            world::watch_movers(self.base().get_tree());
        }
    }

    pub(super) fn top_speeds(&self) -> Speeds {
        self.animation.speeds.overridden_by(&self.settings).times(self.get_speed_factor())
    }

    /// Places the model, and tells the animator how it moves.
    pub(super) fn show_motion(&mut self, turn_rate: f32) {
        self.place_model();
        self.show_traversal();
        self.animation.show_motion(
            &self.character,
            self.outside.velocity,
            turn_rate,
            self.player_controlled || !self.lod_enabled,
        );
    }

    pub(in crate::controller) fn place_model(&mut self) {
        self.model.place(&self.character.motion, self.character.air.squash(&self.settings));
    }

    /// Moves the node, and not the character that it shows.
    pub(super) fn show_body_at(&mut self, position: Vec3) {
        self.body.move_to(position);
        self.move_node();
    }

    pub(super) fn move_node(&mut self) {
        if let Some(transform) = self.body.take_move() {
            self.model.forget_facing();
            self.base_mut().set_global_transform(transform);
        }
        if std::mem::take(&mut self.body.owes_notification) {
            self.base_mut().notify(Node3DNotification::LOCAL_TRANSFORM_CHANGED);
        }
    }
}

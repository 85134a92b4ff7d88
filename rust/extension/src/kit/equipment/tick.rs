//! The equipment's tick, and where it aims.

use godot::prelude::*;
use rust_character_core::actions::StateName;

use super::RustCharacterEquipment;
use crate::busy::Busy;
use crate::controller::RustCharacterController;
use crate::discovery::alive;
use crate::kit::{cached_part, chest_of};

/// A barrel cannot point at what is nearer than its own end, so the aim point is at least this many metres away.
const NEAREST_AIM: f32 = 1.5;
/// With nothing to aim at, the aim point is this many metres ahead.
const IDLE_AIM: f32 = 20.0;
/// A use turns the character if it aims more than this many radians from the way that it faces.
const WIDEST_SHOT: f32 = 1.0;

#[godot_api(secondary)]
impl RustCharacterEquipment {
    /// Where a shot starts: inside the character at chest height, so that it never starts beyond a wall, and does not
    /// depend on the pose.
    #[func]
    fn get_aim_origin(&self) -> Vector3 {
        alive(&self.character)
            .filter(|character| character.is_inside_tree())
            .map_or(Vector3::ZERO, |character| character.get_global_position() + chest_of(Some(character)))
    }

    /// What it aims at: the point given to `aim_at`, or else the camera rig's aim point, or else straight ahead.
    #[func]
    fn get_aim_point(&mut self) -> Vector3 {
        let Some(character) = alive(&self.character) else { return Vector3::ZERO };
        let (origin, facing) = (self.get_aim_origin(), character.bind().get_facing());
        let is_player = character.bind().player_controlled;
        let camera = is_player.then(|| cached_part(&mut self.camera, &character)).flatten();
        let point = self.aim_point.or_else(|| Some(camera?.bind().get_aim_point()));
        let toward = point.map_or(facing * IDLE_AIM, |point| point - origin);
        let level = Vector3::new(toward.x, 0.0, toward.z);
        origin
            + if toward.length() < NEAREST_AIM {
                level.try_normalized().unwrap_or(facing) * NEAREST_AIM
            } else {
                toward
            }
    }
}

impl RustCharacterEquipment {
    pub(super) fn tick(&mut self, dt: f32) {
        self.tidy_hotbar();
        let Some(mut character) = alive(&self.character) else { return };
        self.hide_props();
        self.advance(&character, dt);
        // A signal's handler may have taken the character out of the tree.
        if self.character.is_none() {
            return;
        }
        let is_player = character.bind().player_controlled;
        if is_player {
            self.read_player(&mut character, dt);
        }
        if self.trigger_held {
            self.use_item();
        }
        if self.character.is_none() {
            return;
        }
        self.restrain(self.wanted_speed_factor(&character));

        let aims = alive(&self.item).is_some_and(|item| item.bind().use_look_ik);
        if let Some(animator) = self.animator().filter(|_| aims) {
            let point = self.get_aim_point();
            animator.bind().inner().aim_at(point, self.aim_point.is_none());
        }
        if self.animator.is_none() {
            self.carry_without_hands(&character);
        }
        // An enemy with idle hands costs nothing. One with a camera may become the player at any time.
        let is_needed = is_player
            || aims
            || self.animator.is_none()
            || self.trigger_held
            || self.is_using_item()
            || self.is_stale;
        if !is_needed
            && cached_part(&mut self.camera, &character).is_none()
            && self.base().get_script().is_none()
        {
            self.base_mut().set_physics_process(false);
        }
    }

    fn carry_without_hands(&self, character: &Gd<RustCharacterController>) {
        let (origin, facing) = (self.get_aim_origin(), character.bind().get_facing());
        if let Some(mut item) = alive(&self.item) {
            item.set_position(origin);
            item.set_rotation(Vector3::UP * (-facing.x).atan2(-facing.z));
        }
    }

    fn advance(&mut self, character: &Gd<RustCharacterController>, dt: f32) {
        let _busy = Busy::new(self);
        let state = character.bind().state();
        let flinches = matches!(state, StateName::Flinch | StateName::CrouchFlinch);
        if !std::mem::replace(&mut self.is_flinching, flinches) && flinches {
            self.take_hit();
        }
        if !self.is_able() {
            self.cancel_cast();
        }
        self.command(|hands, item, ammo, events| hands.advance(item, ammo, dt, events));
        if let Some(share) =
            self.hands.cast.as_ref().map(|cast| cast.elapsed / cast.duration.max(f32::EPSILON))
        {
            self.signals().cast_progressed().emit(share);
        }
    }

    fn wanted_speed_factor(&self, character: &Gd<RustCharacterController>) -> Option<f32> {
        let (item, character) =
            (alive(&self.item).filter(|_| self.is_using_item())?.bind().rules().0, character.bind());
        if !item.can_move_while_using {
            return Some(0.0);
        }
        let is_held_back =
            !item.can_run_while_using && character.get_sprint_held() && !character.is_crouching();
        is_held_back.then(|| (character.get_walk_speed() / character.get_run_speed()).min(1.0))
    }

    pub(super) fn restrain(&mut self, factor: Option<f32>) {
        let Some(mut character) = alive(&self.character) else { return };
        match factor {
            Some(factor) => character.bind_mut().set_speed_modifier(self.speed_modifier.clone(), factor),
            None => character.bind_mut().clear_speed_modifier(self.speed_modifier.clone()),
        }
    }

    pub(super) fn face_aim_point(&mut self) {
        let toward = self.get_aim_point() - self.get_aim_origin();
        let level = Vector3::new(toward.x, 0.0, toward.z);
        let is_turned_away = |character: &Gd<RustCharacterController>| {
            character.bind().get_facing().angle_to(level) > WIDEST_SHOT
        };
        if let Some(mut character) = alive(&self.character).filter(is_turned_away) {
            character.bind_mut().set_facing(level);
        }
    }
}

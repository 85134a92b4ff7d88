//! What the player's devices and camera do with the controller.

use glam::{Quat, Vec2, Vec3};
use godot::classes::{Camera3D, Engine, InputEvent};
use godot::prelude::*;
use rust_character_core::character::Host;
use rust_character_core::events::Immersion;
use rust_character_core::movement::traversal::dive_direction;
use rust_character_core::orbit::stick_direction;
use rust_character_core::settings::movement::MovementPlane;

use super::RustCharacterController;
use crate::busy;
use crate::camera::{CameraTarget, Followed};
use crate::convert::ToCore;
use crate::discovery::alive;
use crate::input::{self, Listener};

#[godot_api(secondary)]
impl RustCharacterController {
    /// Adds each of the addon's input actions that the Input Map lacks, with its default bindings. A player does so by
    /// itself. Call it on the class from a menu that rebinds them before there is a player.
    #[func]
    fn add_default_actions() {
        input::add_all_defaults();
    }
}

impl RustCharacterController {
    pub fn takes_input(&self) -> bool {
        self.player_controlled && self.input_enabled
    }

    pub(super) fn read_player(&mut self) {
        if !self.takes_input() || self.events.is_resimulating() {
            return;
        }
        if self.player.tap.is_none() {
            let listener = self.to_gd().into_dyn().upcast();
            self.player.tap = Some(busy::run_let_go(self, || input::listen(listener)));
        }
        self.poll_presses();
        let stick = self.player.stick(self.settings.movement_plane == MovementPlane::Free);
        self.intent.move_direction = self.stick_to_world(stick);
        let aim = alive(&self.camera).and_then(|rig| rig.bind().aim_from(self.character.motion.position));
        let commands = self.player.read(&mut self.intent, aim);
        std::mem::take(&mut self.player.reader.problems).into_iter().for_each(|problem| self.report(problem));
        if commands.lock_on && alive(&self.lock_target).is_some() {
            self.lock_target = None;
        } else if commands.lock_on {
            self.lock_on();
        } else if let Some(to_right) = commands.switch_to_right {
            self.switch_lock(to_right);
        }
        if commands.interact {
            self.interact();
            self.take_in_changes();
        }
    }

    /// The engine shows a press both to a physics frame and to a drawn one, so only one kind is listened to.
    pub(super) fn poll_presses(&mut self) {
        let engine = Engine::singleton();
        self.player.actions.can_lock = !self.lock_group.is_empty();
        self.player.reader.look_for_text_box(self.body.node());
        if engine.is_in_physics_frame() {
            self.player.poll_presses(engine.get_physics_frames());
        } else if !self.body.node().is_physics_processing() || !self.body.node().can_process() {
            self.player.poll_presses(!engine.get_process_frames());
        }
    }

    fn stick_to_world(&self, stick: Vec2) -> Vec3 {
        let rotation =
            self.view().map_or(Quat::IDENTITY, |camera| camera.get_global_transform().to_core().rotation);
        let (in_view, up) = (rotation * Vec3::new(stick.x, 0.0, stick.y), self.character.motion.up);
        if self.body.is_floating() {
            return in_view;
        }
        if self.character.immersion == Immersion::Submerged {
            return dive_direction(in_view, up);
        }
        // The camera trails a lock target, and steering by it would spiral round the target.
        let toward_target = self.toward_lock_target().filter(|_| {
            self.movement_camera.is_none()
                && alive(&self.camera).is_some_and(|rig| rig.bind().shown_settings().mode.looks_with_mouse())
        });
        match toward_target.map(|way| way.reject_from_normalized(up).normalize_or_zero()) {
            Some(ahead) => ahead.cross(up) * stick.x - ahead * stick.y,
            None => stick_direction(stick, rotation, up),
        }
    }

    pub(super) fn view(&self) -> Option<Gd<Camera3D>> {
        let rig = alive(&self.camera).and_then(|rig| rig.get_viewport());
        let chosen = alive(&self.movement_camera).filter(|camera| camera.is_inside_tree());
        chosen.or_else(|| rig.or_else(|| self.base().get_viewport())?.get_camera_3d())
    }
}

#[godot_dyn]
impl Listener for RustCharacterController {
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        let focus = self.base().get_viewport().and_then(|viewport| viewport.gui_get_focus_owner());
        self.player.event_arrived(event, focus);
    }

    fn event_unhandled(&mut self, event: &Gd<InputEvent>) -> bool {
        self.player.event_unhandled(event, alive(&self.camera).is_some_and(|rig| rig.bind().awaits_click()));
        false
    }
}

#[godot_dyn]
impl Followed for RustCharacterController {
    fn camera_target(&mut self) -> CameraTarget {
        // The camera, as a child, is ready before its character.
        if !self.body.is_in_tree {
            self.enter();
        } else if self.body.ticks == 0 {
            self.take_in_changes();
        }
        CameraTarget {
            facing: self.character.motion.facing,
            up: self.base().get_up_direction().to_core(),
            hull: self.body.hull(),
            is_lying: self.character.is_ragdoll(),
            feed: self.camera_feed,
            toward_lock_target: self.toward_lock_target(),
            model: self.model.id(),
            movement_camera: alive(&self.movement_camera).map(|camera| camera.instance_id()),
            device: self.player.reader.device,
            is_player: self.player_controlled,
            takes_input: self.takes_input(),
            is_script_steered: false,
        }
    }
}

//! Turns the player's input into the intent that a script would set.

use glam::Vec3;
use godot::classes::character_body_3d::MotionMode;
use godot::classes::input::MouseMode;
use godot::classes::{Camera3D, Input, InputEvent, InputEventMouseButton, InputMap};
use godot::prelude::*;
use rust_character_core::orbit::stick_direction;

use super::RustCharacterController;
use crate::convert::ToCore;
use crate::discovery::alive;
use crate::input::{self, Listener, RustCharacterInputTap};

#[derive(Default)]
pub struct Player {
    tap: Option<Gd<RustCharacterInputTap>>,
    /// The intent is the player's, to be dropped when the player loses control.
    is_steering: bool,
    /// Actions pressed since the last tick by an event that the GUI or a script took.
    swallowed: Vec<StringName>,
    ignores_presses: bool,
    /// The current event presses a focused button, which does not mark it as handled.
    event_presses_button: bool,
}

impl Player {
    /// The press that ends a pause or a cutscene is not meant for the character.
    pub fn ignore_pending_presses(&mut self) {
        self.ignores_presses = true;
    }
}

impl RustCharacterController {
    pub(super) fn read_player(&mut self) {
        if !(self.player_controlled && self.input_enabled) {
            return self.release_player();
        }
        if self.player.tap.is_none() {
            let listener = self.to_gd().into_dyn().upcast();
            let _let_go = self.base_mut();
            let tap = input::listen(listener);
            drop(_let_go);
            self.player.tap = Some(tap);
        }
        let (input, mut problems) = (Input::singleton(), Vec::new());
        let stick = input::stick(
            [&self.input_left, &self.input_right, &self.input_forward, &self.input_back],
            &mut problems,
        );
        let mut read = |action: &StringName| {
            let is_mapped = input::is_mapped(action, &mut problems);
            let is_ours =
                is_mapped && !self.player.ignores_presses && !self.player.swallowed.contains(action);
            (is_mapped && input.is_action_pressed(action), is_ours && input.is_action_just_pressed(action))
        };
        let [jump, sprint, crouch, attack] = self.buttons().map(&mut read);

        self.intent.move_direction = self.stick_to_world(stick);
        (self.jump_held, self.sprint_held, self.crouch_held) = (jump.0, sprint.0, crouch.0);
        self.intent.jump_pressed |= jump.1;
        self.intent.attack_pressed |= attack.1;
        self.player.swallowed.clear();
        (self.player.is_steering, self.player.ignores_presses) = (true, false);
        problems.into_iter().for_each(|problem| self.report(problem));
    }

    /// Scripts may read the actions before the first tick would add them.
    pub(super) fn add_default_bindings(&self) {
        let directions = [&self.input_forward, &self.input_back, &self.input_left, &self.input_right];
        for action in directions.into_iter().chain(self.buttons()) {
            input::is_mapped(action, &mut Vec::new());
        }
    }

    fn buttons(&self) -> [&StringName; 4] {
        [&self.input_jump, &self.input_sprint, &self.input_crouch, &self.input_attack]
    }

    /// Drops the player's intent, once, as soon as the player is no longer in control.
    pub(super) fn release_player(&mut self) {
        if !(self.player_controlled && self.input_enabled) && std::mem::take(&mut self.player.is_steering) {
            self.intent = Default::default();
            (self.jump_held, self.sprint_held, self.crouch_held) = (false, false, false);
            self.player.ignore_pending_presses();
        }
    }

    fn stick_to_world(&self, stick: glam::Vec2) -> Vec3 {
        let basis = self.view().map_or(Basis::IDENTITY, |camera| camera.get_global_basis().orthonormalized());
        let rotation = basis.get_quaternion().to_core();
        if self.base().get_motion_mode() == MotionMode::FLOATING {
            rotation * Vec3::new(stick.x, 0.0, stick.y)
        } else {
            stick_direction(stick, rotation, self.character.motion.up)
        }
    }

    fn view(&self) -> Option<Gd<Camera3D>> {
        let rig = self.parts.camera().and_then(|rig| rig.get_viewport());
        let chosen = alive(&self.movement_camera).filter(|camera| camera.is_inside_tree());
        chosen.or_else(|| rig.or_else(|| self.base().get_viewport())?.get_camera_3d())
    }

    fn actions_pressed_by(&self, event: &Gd<InputEvent>) -> Vec<StringName> {
        let is_pressed = |action: &&StringName| {
            InputMap::singleton().has_action(*action) && event.is_action_pressed(*action)
        };
        self.buttons().into_iter().filter(is_pressed).cloned().collect()
    }
}

// Actions are polled, because touch controls and scripts press them with no event. The events only tell
// which presses were meant for something else.
#[godot_dyn]
impl Listener for RustCharacterController {
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        // With the mouse captured, a click cannot be meant for the crosshair that it lands on.
        let is_aimed = is_click(event) && Input::singleton().get_mouse_mode() == MouseMode::CAPTURED;
        let focus = self.base().get_viewport().and_then(|viewport| viewport.gui_get_focus_owner());
        self.player.event_presses_button =
            focus.is_some_and(|focus| focus.is_class("BaseButton")) && event.is_action("ui_accept");
        if self.player.is_steering && !is_aimed {
            let mut pressed = self.actions_pressed_by(event);
            pressed.retain(|action| !self.player.swallowed.contains(action));
            self.player.swallowed.extend(pressed);
        }
    }

    fn event_unhandled(&mut self, event: &Gd<InputEvent>) -> bool {
        let recaptures = is_click(event) && self.parts.camera().is_some_and(|rig| rig.bind().awaits_click());
        if !recaptures && !self.player.event_presses_button {
            let pressed = self.actions_pressed_by(event);
            self.player.swallowed.retain(|action| !pressed.contains(action));
        }
        false
    }
}

fn is_click(event: &Gd<InputEvent>) -> bool {
    event.clone().try_cast::<InputEventMouseButton>().is_ok()
}

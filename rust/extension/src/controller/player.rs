//! Turns the player's input into the intent that a script would set.

use glam::{Quat, Vec2, Vec3};
use godot::classes::character_body_3d::MotionMode;
use godot::classes::input::MouseMode;
use godot::classes::{Camera3D, Input, InputEvent, InputEventMouseButton};
use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::orbit::stick_direction;
use rust_character_core::settings::movement::MovementPlane;

use super::RustCharacterController;
use crate::busy;
use crate::convert::ToCore;
use crate::discovery::alive;
use crate::input::{self, Listener, Reader, RustCharacterInputTap};

#[derive(Default)]
pub struct Player {
    tap: Option<Gd<RustCharacterInputTap>>,
    reader: Reader,
    /// The intent is the player's, to be dropped when the player loses control.
    is_steering: bool,
    /// `aim_direction` is the camera's, and not a script's.
    is_aiming: bool,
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

    fn has_pressed(&mut self, action: &StringName) -> bool {
        self.reader.is_just_pressed(action) && !self.ignores_presses && !self.swallowed.contains(action)
    }
}

#[godot_api(secondary)]
impl RustCharacterController {
    /// Calls `use()` on what is within `interact_distance`: in the middle of the picture, or ahead of the
    /// character in an isometric or side view. Returns that node, or null.
    #[func]
    fn interact(&mut self) -> Option<Gd<Node>> {
        let mut target =
            self.get_interaction_target().filter(|_| self.character.state() != StateName::Dead)?;
        let (name, let_go) = (target.get_name(), busy::let_go(self));
        let is_refused = target.try_call("use", &[]).is_err();
        drop(let_go);
        if is_refused {
            self.report(format!("it could not use \"{name}\". Let that node's `use()` take no arguments."));
        }
        target.is_instance_valid().then_some(target)
    }

    /// The body or area with a `use()` method that `interact` would use now, or null. Show a prompt with it.
    #[func]
    fn get_interaction_target(&self) -> Option<Gd<Node>> {
        self.parts.camera()?.bind().usable_within(self.interact_distance)
    }
}

impl RustCharacterController {
    pub(super) fn takes_input(&self) -> bool {
        self.player_controlled && self.input_enabled
    }

    pub(super) fn read_player(&mut self) {
        if !self.takes_input() || self.resimulating {
            return;
        }
        if self.player.tap.is_none() {
            let listener = self.to_gd().into_dyn().upcast();
            let let_go = busy::let_go(self);
            let tap = input::listen(listener);
            drop(let_go);
            self.player.tap = Some(tap);
        }
        self.player.reader.device = self.device;
        let stick = self.read_stick();
        self.intent.move_direction = self.stick_to_world(stick);
        self.read_aim();

        let player = &mut self.player;
        self.jump_held = player.reader.is_held(&self.input_jump);
        self.sprint_held = player.reader.is_held(&self.input_sprint);
        self.crouch_held = player.reader.is_held(&self.input_crouch);
        self.intent.jump_pressed |= player.has_pressed(&self.input_jump);
        self.intent.attack_pressed |= player.has_pressed(&self.input_attack);
        self.intent.dodge_pressed |= player.has_pressed(&self.input_dodge);
        let interacts = player.has_pressed(&self.input_interact);
        player.swallowed.clear();
        (player.is_steering, player.ignores_presses) = (true, false);
        for problem in std::mem::take(&mut player.reader.problems) {
            self.report(problem);
        }
        if interacts {
            self.interact();
            self.take_in_changes();
        }
    }

    /// Scripts may read the actions before the first tick would add them.
    pub(super) fn add_default_bindings(&mut self) {
        self.player.reader.device = self.device;
        let directions =
            [&self.input_move_forward, &self.input_move_back, &self.input_move_left, &self.input_move_right];
        let held = [&self.input_sprint, &self.input_crouch];
        for action in directions.into_iter().chain(held).chain(&self.pressed_actions()) {
            self.player.reader.resolve(action);
        }
        self.player.reader.problems.clear();
    }

    /// Drops the player's intent, once, as soon as the player is no longer in control.
    pub(super) fn release_player(&mut self) {
        if !self.takes_input() && std::mem::take(&mut self.player.is_steering) {
            self.intent = Default::default();
            (self.jump_held, self.sprint_held, self.crouch_held) = (false, false, false);
            self.player.ignore_pending_presses();
        }
    }

    fn pressed_actions(&self) -> [StringName; 4] {
        [&self.input_jump, &self.input_attack, &self.input_dodge, &self.input_interact].map(Clone::clone)
    }

    fn read_stick(&mut self) -> Vec2 {
        // Up and down mean nothing on a plane, and must not slow left and right.
        let none = StringName::default();
        let has_depth = self.settings.movement_plane == MovementPlane::Free;
        let [forward, back] =
            if has_depth { [&self.input_move_forward, &self.input_move_back] } else { [&none, &none] };
        self.player.reader.stick([&self.input_move_left, &self.input_move_right, forward, back])
    }

    fn read_aim(&mut self) {
        let feet = self.character.motion.position;
        let aim = self.parts.camera().and_then(|rig| rig.bind().aim_from(feet));
        if std::mem::replace(&mut self.player.is_aiming, aim.is_some()) || aim.is_some() {
            self.intent.aim_direction = aim.unwrap_or_default();
        }
    }

    fn stick_to_world(&self, stick: Vec2) -> Vec3 {
        let rotation =
            self.view().map_or(Quat::IDENTITY, |camera| camera.get_global_transform().to_core().rotation);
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

    fn actions_pressed_by(&mut self, event: &Gd<InputEvent>) -> Vec<StringName> {
        if !self.player.is_steering || !event.is_pressed() {
            return Vec::new();
        }
        self.pressed_actions()
            .into_iter()
            .filter(|action| self.player.reader.is_pressed_by(action, event))
            .collect()
    }
}

// Actions are polled, because touch controls and scripts press them with no event. The events only tell
// which presses were meant for something else.
#[godot_dyn]
impl Listener for RustCharacterController {
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        let focus = self.base().get_viewport().and_then(|viewport| viewport.gui_get_focus_owner());
        self.player.event_presses_button =
            focus.is_some_and(|focus| focus.is_class("BaseButton")) && event.is_action("ui_accept");
        // With the mouse captured, a click cannot be meant for the crosshair that it lands on.
        if !(is_click(event) && Input::singleton().get_mouse_mode() == MouseMode::CAPTURED) {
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

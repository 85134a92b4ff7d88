//! The player's devices, as the controller and the camera read them.

mod bindings;
mod device;
mod tap;

use glam::Vec2;
use godot::classes::{Input, InputEvent, InputMap};
use godot::prelude::*;
use rust_character_core::settings::device::Device;

use self::device::DeviceActions;
pub use self::tap::{Listener, RustCharacterInputTap, listen};

/// Reads named actions for one player.
#[derive(Default)]
pub struct Reader {
    pub device: Device,
    copies: DeviceActions,
    /// What is wrong with the names read so far, for the node to report.
    pub problems: Vec<String>,
}

impl Reader {
    /// The action to ask Input about. An empty name switches a feature off, and so does an unknown one.
    pub fn resolve(&mut self, action: &StringName) -> Option<StringName> {
        if action.is_empty() {
            return None;
        }
        if !InputMap::singleton().has_action(action) && !bindings::add_default(action) {
            self.problems.push(format!(
                "the action \"{action}\" is not in the Input Map, so it does nothing. Add it in Project Settings > \
                 Input Map, or clear its name on this node."
            ));
            return None;
        }
        Some(self.copies.of(action, self.device))
    }

    pub fn is_held(&mut self, action: &StringName) -> bool {
        self.resolve(action).is_some_and(|action| Input::singleton().is_action_pressed(&action))
    }

    pub fn is_just_pressed(&mut self, action: &StringName) -> bool {
        self.resolve(action).is_some_and(|action| Input::singleton().is_action_just_pressed(&action))
    }

    pub fn is_pressed_by(&mut self, action: &StringName, event: &Gd<InputEvent>) -> bool {
        self.resolve(action).is_some_and(|action| event.is_action_pressed(&action))
    }

    /// Right and down are positive. It is never longer than 1.
    pub fn stick(&mut self, left_right_up_down: [&StringName; 4]) -> Vec2 {
        let input = Input::singleton();
        let actions = left_right_up_down.map(|action| self.resolve(action));
        if let [Some(left), Some(right), Some(up), Some(down)] = &actions {
            let tilt = input.get_vector(left, right, up, down);
            return Vec2::new(tilt.x, tilt.y);
        }
        let [left, right, up, down] =
            actions.map(|action| action.map_or(0.0, |action| input.get_action_strength(&action)));
        Vec2::new(right - left, down - up).clamp_length_max(1.0)
    }
}

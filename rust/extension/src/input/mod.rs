//! The player's devices, as the controller and the camera read them.

mod bindings;
mod device;
mod tap;

use glam::Vec2;
use godot::classes::{Engine, Input, InputEvent, InputEventMouse, InputMap, LineEdit, TextEdit, Viewport};
use godot::prelude::*;
use rust_character_core::settings::device::Device;

pub use self::bindings::add_all_defaults;
use self::device::DeviceActions;
pub use self::tap::{Listener, RustCharacterInputTap, hears_window, listen};

/// Reads named actions for one player.
#[derive(Default)]
pub struct Reader {
    pub device: Device,
    copies: DeviceActions,
    /// A text box has the keyboard.
    is_typing: bool,
    /// Actions that a finger pressed as an emulated mouse, and the last frames in which that shows.
    touched: Vec<(StringName, [u64; 2])>,
    /// What is wrong with the names read so far, for the node to report.
    pub problems: Vec<String>,
}

/// Whether the engine made this mouse event out of a touch.
pub fn is_emulated(event: &Gd<InputEvent>) -> bool {
    event.get_device() == InputEvent::DEVICE_ID_EMULATION
        && event.clone().try_cast::<InputEventMouse>().is_ok()
}

impl Reader {
    /// Call it before reading, as keys that go to a text box in the node's viewport or window are not meant for the game.
    pub fn look_for_text_box(&mut self, node: &Node) {
        let (own, window) = (node.get_viewport(), node.get_window().map(Gd::upcast::<Viewport>));
        let is_window =
            own.as_ref().map(Gd::instance_id_unchecked) == window.as_ref().map(Gd::instance_id_unchecked);
        let viewports = [own.filter(|_| !is_window), window];
        self.is_typing =
            viewports.into_iter().filter_map(|viewport| viewport?.gui_get_focus_owner()).any(|focus| {
                match_class! { focus,
                    line @ LineEdit => line.is_editing(),
                    text @ TextEdit => text.is_editable(),
                    _ => false,
                }
            });
    }

    /// Takes back what a finger did to an action as an emulated mouse. A button on the screen can still press it.
    pub fn discount_touch(&mut self, action: &StringName, event: &Gd<InputEvent>) {
        if let Some(action) =
            self.resolve(action).filter(|action| is_emulated(event) && event.is_action_pressed(action))
        {
            Input::singleton().action_release(&action);
            self.touched.retain(|(known, _)| *known != action);
            self.touched.push((
                action,
                [Engine::singleton().get_physics_frames() + 1, Engine::singleton().get_process_frames()],
            ));
        }
    }

    fn is_touched(&self, action: &StringName) -> bool {
        self.touched.iter().any(|(known, [tick, frame])| {
            let engine = Engine::singleton();
            let is_fresh = if engine.is_in_physics_frame() {
                engine.get_physics_frames() <= *tick
            } else {
                engine.get_process_frames() <= *frame
            };
            known == action && is_fresh && !Input::singleton().is_action_pressed(action)
        })
    }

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
        Some(self.copies.of(action, self.device, self.is_typing))
    }

    pub fn is_held(&mut self, action: &StringName) -> bool {
        self.resolve(action).is_some_and(|action| Input::singleton().is_action_pressed(&action))
    }

    pub fn is_just_pressed(&mut self, action: &StringName) -> bool {
        self.resolve(action).is_some_and(|action| {
            Input::singleton().is_action_just_pressed(&action) && !self.is_touched(&action)
        })
    }

    pub fn is_pressed_by(&mut self, action: &StringName, event: &Gd<InputEvent>) -> bool {
        self.resolve(action).is_some_and(|action| event.is_action_pressed(&action) && !is_emulated(event))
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

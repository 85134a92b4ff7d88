//! The player's devices, as the controller and the camera read them.

mod bindings;
mod tap;

use glam::Vec2;
use godot::classes::{Input, InputMap};
use godot::prelude::*;

pub use self::bindings::add_default_binding;
pub use self::tap::{Listener, RustCharacterInputTap, listen};

/// Whether `action` can be read. An empty name switches a feature off, and an unknown one adds a problem.
pub fn is_mapped(action: &StringName, problems: &mut Vec<String>) -> bool {
    if action.is_empty() {
        return false;
    }
    let mapped = InputMap::singleton().has_action(action) || add_default_binding(action);
    if !mapped {
        problems.push(format!(
            "the action \"{action}\" is not in the Input Map, so it does nothing. Add it in Project Settings > \
             Input Map, or clear its name on this node."
        ));
    }
    mapped
}

/// Right and down are positive. It is never longer than 1.
pub fn stick([left, right, up, down]: [&StringName; 4], problems: &mut Vec<String>) -> Vec2 {
    let input = Input::singleton();
    let mapped = [left, right, up, down].map(|action| is_mapped(action, problems));
    if mapped == [true; 4] {
        let tilt = input.get_vector(left, right, up, down);
        return Vec2::new(tilt.x, tilt.y);
    }
    let strength = |index: usize, action: &StringName| {
        if mapped[index] { input.get_action_strength(action) } else { 0.0 }
    };
    Vec2::new(strength(1, right) - strength(0, left), strength(3, down) - strength(2, up))
        .clamp_length_max(1.0)
}

//! Lets players share the Input Map and yet each hear one device.

use godot::classes::{InputEvent, InputMap};
use godot::prelude::*;
use rust_character_core::settings::device::Device;

/// Copies of actions that hold one device's bindings, kept in the Input Map.
#[derive(Default)]
pub struct DeviceActions(Vec<DeviceAction>);

struct DeviceAction {
    action: StringName,
    device: (Device, bool),
    copy: StringName,
    /// What the copy was made from.
    bindings: Array<Gd<InputEvent>>,
    dead_zone: f32,
}

impl DeviceActions {
    /// The copy of `action` for `device`, with no keys while the player types. It is made again when the game rebinds the action.
    pub fn of(&mut self, action: &StringName, device: Device, is_typing: bool) -> StringName {
        if device == Device::Any && !is_typing {
            return action.clone();
        }
        let mut map = InputMap::singleton();
        let (bindings, dead_zone) = (map.action_get_events(action), map.action_get_deadzone(action));
        if let Some(known) =
            self.0.iter().find(|known| known.action == *action && known.device == (device, is_typing))
            && known.bindings == bindings
            && known.dead_zone == dead_zone
            && map.has_action(&known.copy)
        {
            return known.copy.clone();
        }
        let copy = StringName::from(&format!("{action}@{device:?}{}", if is_typing { "Typing" } else { "" }));
        if map.has_action(&copy) {
            map.action_erase_events(&copy);
        } else {
            map.add_action(&copy);
        }
        map.action_set_deadzone(&copy, dead_zone);
        for binding in bindings.iter_shared() {
            let is_gamepad =
                binding.is_class("InputEventJoypadButton") || binding.is_class("InputEventJoypadMotion");
            let is_heard = device == Device::Any || is_gamepad != device.has_mouse();
            if is_heard && !(is_typing && binding.is_class("InputEventKey")) {
                let mut own = binding.duplicate_resource();
                own.set_device(device.gamepad().unwrap_or(binding.get_device()));
                map.action_add_event(&copy, &own);
            }
        }
        self.0.retain(|known| known.copy != copy);
        self.0.push(DeviceAction {
            action: action.clone(),
            device: (device, is_typing),
            copy: copy.clone(),
            bindings,
            dead_zone,
        });
        copy
    }
}

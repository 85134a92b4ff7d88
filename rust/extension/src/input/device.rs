//! Lets players share the Input Map and yet each hear one device.

use godot::classes::{InputEvent, InputMap};
use godot::prelude::*;

#[derive(GodotConvert, Var, Export, Clone, Copy, Default, PartialEq, Debug)]
#[godot(via = i32)]
pub enum Device {
    #[default]
    Any,
    KeyboardAndMouse,
    Gamepad1,
    Gamepad2,
    Gamepad3,
    Gamepad4,
}

impl Device {
    pub fn has_mouse(self) -> bool {
        self.gamepad().is_none()
    }

    fn gamepad(self) -> Option<i32> {
        Some(self as i32 - Self::Gamepad1 as i32).filter(|index| *index >= 0)
    }
}

/// Copies of actions that hold one device's bindings, kept in the Input Map.
#[derive(Default)]
pub struct DeviceActions(Vec<DeviceAction>);

struct DeviceAction {
    action: StringName,
    device: Device,
    copy: StringName,
    /// The bindings that the copy was made from.
    source: Array<Gd<InputEvent>>,
}

impl DeviceActions {
    /// The copy of `action` for `device`. It is made again when the game rebinds the action.
    pub fn of(&mut self, action: &StringName, device: Device) -> StringName {
        if device == Device::Any {
            return action.clone();
        }
        let mut map = InputMap::singleton();
        let bindings = map.action_get_events(action);
        if let Some(known) = self.0.iter().find(|known| known.action == *action && known.device == device)
            && known.source == bindings
            && map.has_action(&known.copy)
        {
            return known.copy.clone();
        }
        let copy = StringName::from(&format!("{action}@{device:?}"));
        if map.has_action(&copy) {
            map.action_erase_events(&copy);
        } else {
            let dead_zone = map.action_get_deadzone(action);
            map.add_action_ex(&copy).deadzone(dead_zone).done();
        }
        for binding in bindings.iter_shared() {
            let is_gamepad =
                binding.is_class("InputEventJoypadButton") || binding.is_class("InputEventJoypadMotion");
            if is_gamepad != device.has_mouse() {
                let mut own = binding.duplicate_resource();
                own.set_device(device.gamepad().unwrap_or(binding.get_device()));
                map.action_add_event(&copy, &own);
            }
        }
        self.0.retain(|known| known.copy != copy);
        self.0.push(DeviceAction { action: action.clone(), device, copy: copy.clone(), source: bindings });
        copy
    }
}

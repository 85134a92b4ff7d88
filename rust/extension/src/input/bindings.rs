//! The bindings that a project gets for actions that it has not defined.

use godot::classes::{
    InputEvent, InputEventJoypadButton, InputEventJoypadMotion, InputEventKey, InputEventMouseButton,
    InputMap,
};
use godot::global::{JoyAxis, JoyButton, Key, MouseButton};
use godot::prelude::*;

const DEAD_ZONE: f32 = 0.2;
const ANY_DEVICE: i32 = -1;

enum Binding {
    Key(Key),
    Mouse(MouseButton),
    Button(JoyButton),
    Axis(JoyAxis, f32),
}

const DEFAULTS: &[(&str, &[Binding])] = {
    use Binding as B;
    &[
        ("move_forward", &[B::Key(Key::W), B::Key(Key::UP), B::Axis(JoyAxis::LEFT_Y, -1.0)]),
        ("move_back", &[B::Key(Key::S), B::Key(Key::DOWN), B::Axis(JoyAxis::LEFT_Y, 1.0)]),
        ("move_left", &[B::Key(Key::A), B::Key(Key::LEFT), B::Axis(JoyAxis::LEFT_X, -1.0)]),
        ("move_right", &[B::Key(Key::D), B::Key(Key::RIGHT), B::Axis(JoyAxis::LEFT_X, 1.0)]),
        ("look_up", &[B::Axis(JoyAxis::RIGHT_Y, -1.0)]),
        ("look_down", &[B::Axis(JoyAxis::RIGHT_Y, 1.0)]),
        ("look_left", &[B::Axis(JoyAxis::RIGHT_X, -1.0)]),
        ("look_right", &[B::Axis(JoyAxis::RIGHT_X, 1.0)]),
        ("jump", &[B::Key(Key::SPACE), B::Button(JoyButton::A)]),
        ("sprint", &[B::Key(Key::SHIFT), B::Button(JoyButton::LEFT_STICK)]),
        ("crouch", &[B::Key(Key::C), B::Key(Key::CTRL), B::Button(JoyButton::B)]),
        (
            "attack",
            &[B::Mouse(MouseButton::LEFT), B::Button(JoyButton::X), B::Axis(JoyAxis::TRIGGER_RIGHT, 1.0)],
        ),
        ("dodge", &[B::Key(Key::Q), B::Button(JoyButton::RIGHT_SHOULDER)]),
        ("interact", &[B::Key(Key::E), B::Button(JoyButton::Y)]),
        ("lock_on", &[B::Key(Key::F), B::Mouse(MouseButton::MIDDLE), B::Button(JoyButton::RIGHT_STICK)]),
        ("lock_left", &[B::Key(Key::Z), B::Axis(JoyAxis::RIGHT_X, -1.0)]),
        ("lock_right", &[B::Key(Key::X), B::Axis(JoyAxis::RIGHT_X, 1.0)]),
        ("reload", &[B::Key(Key::R), B::Button(JoyButton::DPAD_LEFT)]),
        ("next_item", &[B::Key(Key::TAB), B::Button(JoyButton::LEFT_SHOULDER)]),
        ("item_1", &[B::Key(Key::KEY_1)]),
        ("item_2", &[B::Key(Key::KEY_2)]),
        ("item_3", &[B::Key(Key::KEY_3)]),
        ("item_4", &[B::Key(Key::KEY_4)]),
        ("aim", &[B::Mouse(MouseButton::RIGHT), B::Axis(JoyAxis::TRIGGER_LEFT, 1.0)]),
        ("swap_shoulder", &[B::Key(Key::V), B::Button(JoyButton::RIGHT_STICK)]),
        ("zoom_in", &[B::Mouse(MouseButton::WHEEL_UP), B::Button(JoyButton::DPAD_UP)]),
        ("zoom_out", &[B::Mouse(MouseButton::WHEEL_DOWN), B::Button(JoyButton::DPAD_DOWN)]),
        ("camera_turn", &[B::Mouse(MouseButton::RIGHT)]),
        ("camera_pan", &[B::Mouse(MouseButton::MIDDLE)]),
    ]
};

/// Adds each action that has a default and that the project lacks.
pub fn add_all_defaults() {
    let actions = DEFAULTS.iter().map(|(name, _)| StringName::from(*name));
    actions
        .filter(|action| !InputMap::singleton().has_action(action))
        .for_each(|action| _ = add_default(&action));
}

/// Adds `action`, which the project lacks, to the Input Map. False if it has no default.
pub fn add_default(action: &StringName) -> bool {
    let Some(&(_, bindings)) = DEFAULTS.iter().find(|(name, _)| *action == *name) else { return false };
    let mut map = InputMap::singleton();
    map.add_action_ex(action).deadzone(DEAD_ZONE).done();
    for binding in bindings {
        let mut event = binding.to_event();
        event.set_device(ANY_DEVICE);
        map.action_add_event(action, &event);
    }
    true
}

impl Binding {
    fn to_event(&self) -> Gd<InputEvent> {
        match *self {
            Self::Key(key) => {
                let mut event = InputEventKey::new_gd();
                event.set_physical_keycode(key);
                event.upcast()
            }
            Self::Mouse(button) => {
                let mut event = InputEventMouseButton::new_gd();
                event.set_button_index(button);
                event.upcast()
            }
            Self::Button(button) => {
                let mut event = InputEventJoypadButton::new_gd();
                event.set_button_index(button);
                event.upcast()
            }
            Self::Axis(axis, value) => {
                let mut event = InputEventJoypadMotion::new_gd();
                event.set_axis(axis);
                event.set_axis_value(value);
                event.upcast()
            }
        }
    }
}

//! Capturing the mouse, and looking with it.

use glam::Vec2;
use godot::classes::display_server::Feature;
use godot::classes::input::MouseMode;
use godot::classes::{
    DisplayServer, Input, InputEvent, InputEventMouseButton, InputEventMouseMotion, InputMap,
};
use godot::global::MouseButton;
use godot::prelude::*;

use super::RustCharacterCamera;
use crate::input::{self, Listener};

#[derive(Default)]
pub struct Mouse {
    is_listening: bool,
    /// The player is in control of this camera.
    is_live: bool,
    /// This camera is the one that captured the mouse.
    is_held: bool,
}

impl Mouse {
    pub fn release(&mut self) {
        self.is_live = false;
        if self.is_held {
            self.hold(false);
        }
    }

    fn hold(&mut self, held: bool) {
        self.is_held = held;
        Input::singleton().set_mouse_mode(if held { MouseMode::CAPTURED } else { MouseMode::VISIBLE });
    }

    fn is_captured(&self) -> bool {
        // A headless display has no mouse mode, yet a game's tests send it mouse events.
        let has_mouse = DisplayServer::singleton().has_feature(Feature::MOUSE);
        if has_mouse { Input::singleton().get_mouse_mode() == MouseMode::CAPTURED } else { self.is_held }
    }
}

impl RustCharacterCamera {
    /// Whether the next click is to take the mouse back, and not to attack.
    pub fn awaits_click(&self) -> bool {
        self.mouse.is_live && self.settings.capture_mouse && !self.mouse.is_captured()
    }

    /// Takes the mouse when the player gains control, and gives it back when the player loses it.
    pub(super) fn direct_mouse(&mut self, takes_input: bool) {
        if !takes_input {
            return self.mouse.release();
        }
        if !std::mem::replace(&mut self.mouse.is_live, true) && self.settings.capture_mouse {
            self.mouse.hold(true);
        }
        if !std::mem::replace(&mut self.mouse.is_listening, true) {
            let listener = self.to_gd().into_dyn().upcast();
            let _let_go = self.base_mut();
            input::listen(listener);
        }
    }
}

#[godot_dyn]
impl Listener for RustCharacterCamera {
    // Motion is taken here, ahead of the GUI, where a HUD under the hidden cursor would swallow it.
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>()
            && self.mouse.is_live
            && self.mouse.is_captured()
            && self.base().can_process()
        {
            let pixels = motion.get_screen_relative();
            self.orbit.turn(Vec2::new(pixels.x, pixels.y) * self.settings.mouse_sensitivity, &self.settings);
        }
    }

    fn event_unhandled(&mut self, event: &Gd<InputEvent>) -> bool {
        if !self.mouse.is_live || !self.settings.capture_mouse {
            return false;
        }
        if InputMap::singleton().has_action(&self.input_free_mouse)
            && event.is_action_pressed(&self.input_free_mouse)
        {
            self.mouse.hold(false);
        }
        let is_click = event.clone().try_cast::<InputEventMouseButton>().is_ok_and(|click| {
            click.is_pressed()
                && matches!(
                    click.get_button_index(),
                    MouseButton::LEFT | MouseButton::RIGHT | MouseButton::MIDDLE
                )
        });
        let recaptures = is_click && self.awaits_click();
        if recaptures {
            self.mouse.hold(true);
        }
        recaptures
    }
}

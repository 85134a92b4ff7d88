//! What the mouse, the right stick and the camera's actions do in each mode.

use glam::Vec2;
use godot::classes::{Input, InputEvent, InputEventMouse, InputEventMouseButton, InputEventMouseMotion};
use godot::global::MouseButton;
use godot::prelude::*;
use rust_character_core::orbit::zoomed;
use rust_character_core::settings::camera::CameraMode;

use super::target::CameraTarget;
use super::touch::Fingers;
use super::{RustCharacterCamera, mouse};
use crate::busy;
use crate::input::{self, Listener, Reader};

/// Steps of zoom in each second that a zoom key is held.
const ZOOM_RATE: f32 = 8.0;
/// Dragging pans by this share of the camera's distance for each pixel.
const PAN_PER_PIXEL: f32 = 0.002;

/// What the player last aimed with in an isometric view.
#[derive(Clone, Copy)]
pub enum Pointer {
    /// In the viewport's coordinates.
    Cursor(Vector2),
    Stick(Vec2),
}

#[derive(Default)]
pub struct Controls {
    pub reader: Reader,
    pub pointer: Option<Pointer>,
    fingers: Fingers,
    is_listening: bool,
    /// The player is in control of this camera.
    is_live: bool,
    /// The view is one that captures the mouse, and has done so.
    wants_mouse: bool,
    holds_aim: bool,
    holds_swap: bool,
    /// Where the cursor was in the window when a drag hid it.
    drag_start: Option<Vector2>,
}

impl Controls {
    fn awaits_click(&self) -> bool {
        self.wants_mouse && !mouse::is_captured()
    }

    fn end_drag(&mut self) {
        if let Some(start) = self.drag_start.take() {
            mouse::free();
            Input::singleton().warp_mouse(start);
        }
    }
}

impl RustCharacterCamera {
    /// Whether the next click is to take the mouse back, and not to attack.
    pub fn awaits_click(&self) -> bool {
        self.controls.awaits_click()
    }

    pub(super) fn release_controls(&mut self) {
        (self.controls.is_live, self.controls.wants_mouse) = (false, false);
        self.controls.end_drag();
        mouse::give_back(self.base().instance_id());
    }

    /// Takes the mouse when the player gains control of a view that needs it, and gives it back afterwards.
    pub(super) fn direct_input(&mut self, subject: &CameraTarget) {
        if !subject.takes_input {
            self.aiming &= !std::mem::take(&mut self.controls.holds_aim);
            return self.release_controls();
        }
        let rig = self.base().instance_id();
        let controls = &mut self.controls;
        (controls.is_live, controls.reader.device) = (true, subject.device);
        if self.settings.mode != CameraMode::Isometric {
            controls.end_drag();
        }
        let wants_mouse = self.settings.capture_mouse
            && self.settings.mode.looks_with_mouse()
            && subject.device.has_mouse();
        match (std::mem::replace(&mut controls.wants_mouse, wants_mouse), wants_mouse) {
            (false, true) => mouse::capture(rig),
            (true, false) => mouse::give_back(rig),
            _ => {}
        }
        if !std::mem::replace(&mut controls.is_listening, true) {
            let listener = self.to_gd().into_dyn().upcast();
            let _let_go = busy::let_go(self);
            input::listen(listener);
        }
    }

    pub(super) fn read_actions(&mut self, dt: f32) {
        let this = self.to_gd();
        let (mode, controls) = (self.settings.mode, &mut self.controls);
        controls.reader.look_for_text_box(&this);
        let stick = controls.reader.stick([
            &self.input_look_left,
            &self.input_look_right,
            &self.input_look_up,
            &self.input_look_down,
        ]);
        if mode.looks_with_mouse() {
            self.is_recentering &= stick == Vec2::ZERO;
            self.orbit.look(stick * self.settings.stick_sensitivity * dt, &self.settings);
        } else if stick != Vec2::ZERO {
            controls.pointer = Some(Pointer::Stick(stick));
        } else if let Some(Pointer::Stick(_)) = controls.pointer {
            controls.pointer = None;
        }
        if mode == CameraMode::ThirdPerson {
            let clicks_menu =
                controls.awaits_click() && Input::singleton().get_mouse_button_mask().ord() != 0;
            let holds_aim = controls.reader.is_held(&self.input_aim) && !clicks_menu;
            if std::mem::replace(&mut controls.holds_aim, holds_aim) != holds_aim {
                self.aiming = holds_aim;
            }
            // A press made by a script late in a frame is held in the next, but no longer new.
            let swap = &self.input_swap_shoulder;
            let holds_swap = controls.reader.is_held(swap) || controls.reader.is_just_pressed(swap);
            if !std::mem::replace(&mut controls.holds_swap, holds_swap) && holds_swap {
                self.settings.shoulder_offset = -self.settings.shoulder_offset;
            }
        }
        if mode == CameraMode::Isometric {
            // An action that is added by its first press misses that press.
            controls.reader.resolve(&self.input_camera_turn);
            controls.reader.resolve(&self.input_camera_pan);
        }
        let zoom = f32::from(controls.reader.is_held(&self.input_zoom_out))
            - f32::from(controls.reader.is_held(&self.input_zoom_in));
        self.zoom(zoom * ZOOM_RATE * dt);
        for problem in std::mem::take(&mut self.controls.reader.problems) {
            self.report(problem);
        }
    }

    fn zoom(&mut self, steps: f32) {
        if steps != 0.0 && self.settings.mode != CameraMode::FirstPerson {
            self.settings.distance = zoomed(steps, &self.settings);
        }
    }

    /// A wheel is pressed and released at once, so it is never seen held.
    fn zoom_by_wheel(&mut self, event: &Gd<InputEvent>) {
        if event.is_class("InputEventMouseButton") {
            let [out, inward] = [&self.input_zoom_out, &self.input_zoom_in]
                .map(|action| self.controls.reader.is_pressed_by(action, event));
            self.zoom(f32::from(out) - f32::from(inward));
        }
    }

    fn mouse_moved(&mut self, motion: &InputEventMouseMotion) {
        let pixels = motion.get_screen_relative();
        let turn = Vec2::new(pixels.x, pixels.y) * self.settings.mouse_sensitivity;
        if self.settings.mode.looks_with_mouse() {
            if mouse::is_captured() {
                self.is_recentering = false;
                self.orbit.look(turn, &self.settings);
            }
        } else if self.controls.drag_start.is_some() {
            self.orbit.look(turn, &self.settings);
        } else if let Some(viewport) = self.base().get_viewport() {
            if self.controls.reader.is_held(&self.input_camera_pan) {
                let dragged = self.pan - pixels * PAN_PER_PIXEL * self.settings.distance;
                self.pan = dragged.limit_length(Some(self.settings.max_pan));
            }
            let to_window = if input::hears_window(&viewport) {
                viewport.get_screen_transform()
            } else {
                Transform2D::IDENTITY
            };
            let cursor = to_window.affine_inverse() * motion.get_position();
            self.controls.pointer = Some(Pointer::Cursor(cursor));
        }
    }

    fn follow_finger(&mut self, event: &Gd<InputEvent>) {
        let viewport = self.base().get_viewport().filter(|_| self.controls.reader.device.has_mouse());
        let Some(drag) =
            viewport.and_then(|viewport| self.controls.fingers.event_unhandled(event, &viewport))
        else {
            return;
        };
        if self.settings.mode.looks_with_mouse() {
            let pixels = drag.get_screen_relative();
            self.orbit.look(Vec2::new(pixels.x, pixels.y) * self.settings.mouse_sensitivity, &self.settings);
        } else {
            self.controls.pointer = Some(Pointer::Cursor(drag.get_position()));
        }
    }

    fn start_drag(&mut self, event: &Gd<InputEvent>) {
        let Some(viewport) = self.base().get_viewport() else { return };
        let cursor = event.clone().try_cast::<InputEventMouse>().map(|click| click.get_position());
        let cursor = cursor.unwrap_or_else(|_| viewport.get_mouse_position());
        self.controls.drag_start = Some(viewport.get_screen_transform() * cursor);
        mouse::capture(self.base().instance_id());
    }
}

#[godot_dyn]
impl Listener for RustCharacterCamera {
    // The mouse is read here, ahead of the GUI, where a HUD or another player's half of the screen under the
    // hidden cursor would swallow it.
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        if !self.controls.is_live || !self.controls.reader.device.has_mouse() {
            return;
        }
        if input::is_emulated(event) {
            return self.controls.reader.discount_touch(&self.input_aim, event);
        }
        if let Some(viewport) = self.base().get_viewport() {
            self.controls.fingers.event_arrived(event, &viewport);
        }
        if self.controls.drag_start.is_some() && !self.controls.reader.is_held(&self.input_camera_turn) {
            self.controls.end_drag();
        }
        if let Ok(motion) = event.clone().try_cast::<InputEventMouseMotion>() {
            self.mouse_moved(&motion);
        } else if mouse::is_captured() {
            self.zoom_by_wheel(event);
        }
    }

    fn event_unhandled(&mut self, event: &Gd<InputEvent>) -> bool {
        if !self.controls.is_live || input::is_emulated(event) {
            return false;
        }
        self.follow_finger(event);
        if !event.is_pressed() {
            return false;
        }
        let button = event.clone().try_cast::<InputEventMouseButton>().map(|click| click.get_button_index());
        if matches!(button, Ok(MouseButton::LEFT | MouseButton::RIGHT | MouseButton::MIDDLE))
            && self.awaits_click()
        {
            mouse::capture(self.base().instance_id());
            return true;
        }
        if self.controls.wants_mouse && self.controls.reader.is_pressed_by(&self.input_free_mouse, event) {
            mouse::free();
        }
        if self.settings.mode == CameraMode::Isometric
            && self.controls.reader.device.has_mouse()
            && self.controls.reader.is_pressed_by(&self.input_camera_turn, event)
        {
            self.start_drag(event);
        }
        if !mouse::is_captured() {
            self.zoom_by_wheel(event);
        }
        false
    }
}

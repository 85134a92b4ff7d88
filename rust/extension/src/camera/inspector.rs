//! Which of the camera's properties the inspector shows.

use rust_character_core::settings::camera::CameraMode::{FirstPerson, Isometric, SideView, ThirdPerson};

use super::RustCharacterCamera;

impl RustCharacterCamera {
    /// Whether the property has an effect in this mode.
    pub(super) fn applies(&self, property: &str) -> bool {
        let mode = self.settings.mode;
        match property {
            "aim_zoom" | "aim_shoulder_offset" | "input_aim" | "input_swap_shoulder" => mode == ThirdPerson,
            "vertical_damping" | "distance" | "min_distance" | "max_distance" | "shoulder_offset" => {
                mode != FirstPerson
            }
            "input_zoom_in" | "input_zoom_out" => mode != FirstPerson,
            "pan" | "max_pan" | "input_camera_turn" | "input_camera_pan" => mode == Isometric,
            "initial_yaw" | "aim_height" => !mode.looks_with_mouse(),
            "stick_sensitivity" | "capture_mouse" => mode.looks_with_mouse(),
            "mouse_sensitivity" | "invert_y" => mode != SideView,
            "input_free_mouse" => mode.looks_with_mouse() && self.settings.capture_mouse,
            "collision_mask" => self.settings.collision_radius > 0.0,
            "ease_out_time" => self.settings.collision_radius > 0.0 && mode != FirstPerson,
            _ => true,
        }
    }
}

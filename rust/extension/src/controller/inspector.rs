//! Which of the controller's properties the inspector shows.

use super::RustCharacterController;

impl RustCharacterController {
    /// Whether the property has an effect with the others as they are.
    pub(super) fn applies(&self, property: &str) -> bool {
        let settings = &self.settings;
        match property {
            "input_rules" | "input_ray_pickable" | "input_capture_on_drag" | "dodge_distance" => true,
            "input_dodge" => self.player_controlled && settings.dodge_distance > 0.0,
            "movement_camera" => self.player_controlled,
            _ if property.starts_with("input_") => self.player_controlled,
            _ if property.starts_with("dodge_") => settings.dodge_distance > 0.0,
            "short_hop" | "air_jumps" | "coyote_time" | "jump_buffer" => settings.jump_height > 0.0,
            "air_jump_strength" => settings.jump_height > 0.0 && settings.air_jumps > 0,
            "step_catch_up" => settings.step_height > 0.0,
            _ => true,
        }
    }
}

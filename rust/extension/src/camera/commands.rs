//! The methods with which scripts set the view.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::snapshot::{Number, Saved, SavedView};

use super::RustCharacterCamera;

#[godot_api(secondary)]
impl RustCharacterCamera {
    /// Swings a third-person view behind the character, unless the player looks elsewhere meanwhile.
    #[func]
    fn recenter(&mut self) {
        self.is_recentering = true;
    }

    /// The yaw, pitch, zoom, shoulder and pan, for `load_state`.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let pan = if self.pan.is_finite() { self.pan } else { Vector2::ZERO };
        let [yaw, pitch, distance, shoulder_offset] =
            [self.orbit.yaw, self.orbit.pitch, self.settings.distance, self.settings.shoulder_offset]
                .map(Number);
        SavedView { yaw, pitch, distance, shoulder_offset, pan: [pan.x, pan.y].map(Number) }
            .to_bytes()
            .unwrap_or_default()
            .into()
    }

    /// Goes back to what `save_state` returned. Damaged bytes return `ERR_INVALID_DATA` and change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        match SavedView::from_bytes(bytes.as_slice()) {
            Ok(SavedView { yaw, pitch, distance, shoulder_offset, pan: [x, y] }) => {
                (self.settings.distance, self.settings.shoulder_offset, self.pan) =
                    (distance.0, shoulder_offset.0, Vector2::new(x.0, y.0));
                (self.chosen_yaw, self.chosen_pitch, self.is_recentering) =
                    (Some(yaw.0), Some(pitch.0), false);
                self.orbit.point(yaw.0, pitch.0, &self.settings);
                self.orbit.reframe(&self.settings, self.aiming, f32::MAX);
                Error::OK
            }
            Err(refusal) => {
                self.report(format!(
                    "the view was not loaded, because {refusal}. Pass what `save_state` gave."
                ));
                Error::ERR_INVALID_DATA
            }
        }
    }
}

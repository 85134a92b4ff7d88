//! The camera rig's settings.

use super::settings_struct;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_camera_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            ["Framing"]
            /// The height above the feet of the point that the camera orbits.
            camera_height: f32 = 1.5, 0.0 to 4.0 "m";
            /// How far behind that point the camera sits in the open.
            distance: f32 = 4.0, 0.0 to 20.0 "m";
            /// How far to the right it sits. A negative value is over the left shoulder.
            shoulder_offset: f32 = 0.0, -5.0 to 5.0 "m";
            /// The pitch that it starts with. Negative looks down.
            initial_pitch: f32 = -0.35, -1.56 to 1.56 "rad";
            /// How far it can look down.
            min_pitch: f32 = -1.2, -1.56 to 1.56 "rad";
            /// How far it can look up.
            max_pitch: f32 = 0.4, -1.56 to 1.56 "rad";

            ["Looking"]
            /// The turn for each pixel that the mouse moves, whatever the window's size.
            mouse_sensitivity: f32 = 0.003, 0.0 to 0.02 "rad/px";
            /// The turning speed with the stick at full tilt.
            stick_sensitivity: f32 = 3.0, 0.0 to 10.0 "rad/s";
            /// Captures the mouse at the start and on a click, and frees it on Esc. Turn it off to set
            /// `Input.mouse_mode` yourself: the mouse then turns the camera whenever it is captured.
            capture_mouse: bool = true;

            ["Collision"]
            /// How far the camera stays from walls. At 0 it goes through them.
            collision_radius: f32 = 0.25, 0.0 to 1.0 "m";
            /// How long it takes to move most of the way back out once a wall is gone.
            ease_out_time: f32 = 0.3, 0.0 to 2.0 "s";
        }
    };
}

with_camera_settings!(settings_struct {
    /// How a camera rig frames and turns.
    CameraSettings
});

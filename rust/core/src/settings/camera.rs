//! The camera rig's settings.

use super::{choice, settings_struct};

choice! {
    /// What the camera is for. It decides what turns it and where the character aims.
    CameraMode { ThirdPerson, FirstPerson, Isometric, SideView }
}

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_camera_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            ["Framing"]
            /// The kind of view: one of the `MODE_` constants. `RustCharacterController.apply_preset` sets this and all that goes with it.
            mode: CameraMode = CameraMode::ThirdPerson;
            /// The height above the feet of the point that the camera orbits.
            camera_height: f32 = 1.5, 0.0 to 4.0 "m";
            /// How far behind that point the camera sits in the open.
            distance: f32 = 4.0, 0.0 to 20.0 "m";
            /// How far to the right it sits. A negative value is over the left shoulder.
            shoulder_offset: f32 = 0.0, -5.0 to 5.0 "m";
            /// The nearest that zooming comes.
            min_distance: f32 = 1.5, 0.0 to 20.0 "m";
            /// The furthest that zooming goes.
            max_distance: f32 = 8.0, 0.0 to 50.0 "m";
            /// The share of `distance` that it keeps while aiming in third person.
            aim_zoom: f32 = 0.5, 0.0 to 1.0 "";
            /// How much further out over the shoulder it moves while aiming.
            aim_shoulder_offset: f32 = 0.5, 0.0 to 2.0 "m";
            /// How long it takes to follow most of a jump or a fall. At 0 it rises and sinks with the character.
            vertical_damping: f32 = 0.0, 0.0 to 1.0 "s";
            /// How far the isometric view can be dragged from the character.
            max_pan: f32 = 6.0, 0.0 to 30.0 "m";
            /// The yaw of an isometric or side view at the start. The others start behind the character.
            initial_yaw: f32 = 0.0, -6.3 to 6.3 "rad";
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
            /// Looks down when the mouse or the stick goes up.
            invert_y: bool = false;
            /// The height above the feet of the plane on which the isometric view follows the cursor.
            aim_height: f32 = 1.2, 0.0 to 3.0 "m";
            /// Captures the mouse at the start and on a click, and frees it on Esc and in a pause. Turn it off to set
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

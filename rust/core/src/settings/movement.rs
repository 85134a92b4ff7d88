//! The controller's settings.

use super::settings_struct;
pub use crate::actions::Footwork;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_movement_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            ["Movement"]
            /// Top speed without sprinting. At 0 it follows the model's walk clip.
            walk_speed: f32 = 0.0, 0.0 to 10.0 "m/s";
            /// Top speed while sprinting. At 0 it follows the model's run clip.
            run_speed: f32 = 0.0, 0.0 to 20.0 "m/s";
            /// How quickly it speeds up, slows down and changes direction. Low values feel like ice.
            acceleration: f32 = 10.0, 0.0 to 100.0 "m/s²";
            /// The share of `acceleration` that it has in the air.
            air_control: f32 = 0.3, 0.0 to 1.0 "";
            /// How quickly the model turns to face where it goes.
            turn_speed: f32 = 10.0, 0.0 to 30.0 "rad/s";
            /// The most force with which it pushes a rigid body. At 0 it pushes nothing.
            push_force: f32 = 400.0, 0.0 to 2000.0 "N";

            ["Jump"]
            /// The height of a held jump, whatever the gravity and the tick rate.
            jump_height: f32 = 1.0, 0.0 to 5.0 "m";
            /// The share of its upward speed that a jump keeps when the button is let go early.
            short_hop: f32 = 0.5, 0.0 to 1.0 "";
            /// How long after walking off a ledge a jump still works.
            coyote_time: f32 = 0.12, 0.0 to 0.5 "s";
            /// How long a jump pressed in the air waits for the floor.
            jump_buffer: f32 = 0.12, 0.0 to 0.5 "s";
            /// How long the landing plays when standing still. It never blocks input.
            landing_time: f32 = 0.5, 0.0 to 2.0 "s";

            ["Gravity"]
            /// Turns `up_direction` against the engine's gravity, for small planets and walls to walk on.
            align_to_gravity: bool = false;

            ["Stairs"]
            /// The highest step that it walks up or down.
            step_height: f32 = 0.3, 0.0 to 1.0 "m";
            /// How quickly the model and the camera follow the body over a step. They close a gap of half
            /// of `step_height` at this speed, a wider one faster and a narrower one slower.
            step_catch_up: f32 = 1.5, 0.01 to 10.0 "m/s";

            ["Combat"]
            /// Whether an attack plants the feet, leaves them free, or plants them only when standing still.
            attack_footwork: Footwork = Footwork::BySpeed;
            /// How long a hit keeps it in the `flinch` state.
            flinch_time: f32 = 0.3, 0.0 to 2.0 "s";
        }
    };
}

with_movement_settings!(settings_struct {
    /// How a character moves.
    Settings
});

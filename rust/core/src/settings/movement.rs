//! The controller's settings.

use super::{choice, settings_struct};

choice! {
    /// The plane that movement keeps to.
    MovementPlane { Free, XY, ZY }
}

choice! {
    /// What the feet do during an action.
    #[derive(Default)]
    Footwork {
        /// Planted if it starts from a stand, and free if it starts on the move.
        #[default]
        BySpeed,
        Planted,
        Free,
    }
}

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
            /// Top speed while crouched. At 0 it follows the model's crouching walk.
            crouch_speed: f32 = 0.0, 0.0 to 10.0 "m/s";
            /// How quickly it speeds up and changes direction. Low values feel like ice.
            acceleration: f32 = 10.0, 0.0 to 100.0 "m/s²";
            /// How quickly it stops when there is no input. At 0 it uses `acceleration`.
            friction: f32 = 0.0, 0.0 to 100.0 "m/s²";
            /// The share of `acceleration` that it has in the air.
            air_control: f32 = 0.3, 0.0 to 1.0 "";
            /// How quickly the model turns to face where it goes.
            turn_speed: f32 = 10.0, 0.0 to 30.0 "rad/s";
            /// Turns the whole body, with its -Z ahead, and not just the model.
            turn_body: bool = false;
            /// Keeps it to a plane, for a side view, by setting the body's axis lock. One of the
            /// `MOVEMENT_PLANE_` constants.
            movement_plane: MovementPlane = MovementPlane::Free;
            /// The share of its height that the collider keeps while crouched.
            crouch_height: f32 = 0.65, 0.1 to 1.0 "";
            /// The most force with which it pushes a rigid body. At 0 it pushes nothing.
            push_force: f32 = 400.0, 0.0 to 2000.0 "N";

            ["Jump"]
            /// The height of a held jump, whatever the gravity and the tick rate. At 0 it cannot jump.
            jump_height: f32 = 1.0, 0.0 to 5.0 "m";
            /// The share of its upward speed that a jump keeps when the button is let go early.
            short_hop: f32 = 0.5, 0.0 to 1.0 "";
            /// How many more jumps it can make before it lands.
            air_jumps: i32 = 0, 0.0 to 5.0 "";
            /// The speed of a jump in the air, as a share of the first jump's.
            air_jump_strength: f32 = 0.85, 0.0 to 2.0 "";
            /// How long after walking off a ledge a jump still works.
            coyote_time: f32 = 0.12, 0.0 to 0.5 "s";
            /// How long a jump pressed in the air waits for the floor.
            jump_buffer: f32 = 0.12, 0.0 to 0.5 "s";
            /// How long the landing plays when standing still. It never blocks input.
            landing_time: f32 = 0.5, 0.0 to 2.0 "s";
            /// The share of its height that the model loses in a hard landing. The collider is not affected.
            landing_squash: f32 = 0.0, 0.0 to 0.9 "";

            ["Gravity"]
            /// Multiplies the engine's gravity. More makes a jump of the same height snappier.
            gravity_scale: f32 = 1.0, 0.0 to 5.0 "";
            /// Multiplies gravity again on the way down.
            fall_gravity_scale: f32 = 1.0, 0.0 to 5.0 "";
            /// The fastest that gravity makes it fall. At 0 there is no limit.
            terminal_speed: f32 = 0.0, 0.0 to 100.0 "m/s";
            /// Turns `up_direction` against the engine's gravity, for small planets and walls to walk on.
            align_to_gravity: bool = false;

            ["Stairs"]
            /// The highest step that it walks up or down.
            step_height: f32 = 0.3, 0.0 to 1.0 "m";
            /// How quickly the model and the camera follow the body over a step. They close a gap of half
            /// of `step_height` at this speed, a wider one faster and a narrower one slower.
            step_catch_up: f32 = 1.5, 0.01 to 10.0 "m/s";

            ["Traversal"]
            /// Jumping at a ledge climbs it, and at a run vaults a thin wall.
            mantle_enabled: bool = false;
            /// The highest ledge that it climbs, as a share of its height above its feet. A jump adds to that.
            mantle_reach: f32 = 0.85, 0.3 to 1.2 "";
            /// Catches a ledge that is too high to climb, to move along it, climb up or drop.
            hang_enabled: bool = false;
            /// Crouching in a sprint slides.
            slide_enabled: bool = false;
            /// How quickly a slide slows down on level ground.
            slide_friction: f32 = 4.5, 0.0 to 20.0 "m/s²";
            /// How fast it climbs a `RustCharacterLadder`. Sprinting adds half. At 0 it does not take hold.
            climb_speed: f32 = 1.5, 0.0 to 5.0 "m/s";
            /// How fast it swims in a `RustCharacterWater`. Sprinting adds half. At 0 it walks on the bottom.
            swim_speed: f32 = 2.0, 0.0 to 10.0 "m/s";
            /// It falls as a ragdoll when it dies, and gets up when it is revived.
            ragdoll_on_death: bool = false;
            /// How long it takes to get up after a ragdoll.
            get_up_time: f32 = 1.5, 0.1 to 5.0 "s";

            ["Combat"]
            /// Whether an attack plants the feet: one of the `FOOTWORK_` constants.
            attack_footwork: Footwork = Footwork::BySpeed;
            /// How long a hit keeps it in the `flinch` state.
            flinch_time: f32 = 0.3, 0.0 to 2.0 "s";

            ["Dodge" "dodge_"]
            /// How far a dodge rolls. At 0 it cannot dodge.
            dodge_distance: f32 = 3.0, 0.0 to 10.0 "m";
            /// How long the roll takes. The clip is played to fit.
            dodge_time: f32 = 0.7, 0.05 to 2.0 "s";
            /// The wait between the end of one dodge and the next.
            dodge_cooldown: f32 = 0.4, 0.0 to 5.0 "s";
            /// How far into the roll hits begin to miss.
            dodge_invulnerable_after: f32 = 0.0, 0.0 to 1.0 "s";
            /// For how long they then miss.
            dodge_invulnerable_time: f32 = 0.45, 0.0 to 2.0 "s";
        }
    };
}

with_movement_settings!(settings_struct {
    /// How a character moves.
    Settings
});

//! The names of the choices that the controller's properties have. The help shows each value as it is written.

use godot::prelude::*;

use super::RustCharacterController;

#[godot_api(secondary)]
impl RustCharacterController {
    /// The player hears every device.
    #[constant]
    const INPUT_DEVICE_ANY: i32 = 0;
    /// The player hears only the keyboard and the mouse.
    #[constant]
    const INPUT_DEVICE_KEYBOARD_AND_MOUSE: i32 = 1;
    /// The player hears only the gamepad with the device id 0.
    #[constant]
    const INPUT_DEVICE_GAMEPAD_1: i32 = 2;
    /// The player hears only the gamepad with the device id 1.
    #[constant]
    const INPUT_DEVICE_GAMEPAD_2: i32 = 3;
    /// The player hears only the gamepad with the device id 2.
    #[constant]
    const INPUT_DEVICE_GAMEPAD_3: i32 = 4;
    /// The player hears only the gamepad with the device id 3.
    #[constant]
    const INPUT_DEVICE_GAMEPAD_4: i32 = 5;

    /// It moves in all directions.
    #[constant]
    const MOVEMENT_PLANE_FREE: i32 = 0;
    /// It keeps its Z.
    #[constant]
    const MOVEMENT_PLANE_XY: i32 = 1;
    /// It keeps its X.
    #[constant]
    const MOVEMENT_PLANE_ZY: i32 = 2;

    /// An attack plants the feet if it starts from a stand, and leaves them free if it starts on the move.
    #[constant]
    const FOOTWORK_BY_SPEED: i32 = 0;
    /// An attack stops the character.
    #[constant]
    const FOOTWORK_PLANTED: i32 = 1;
    /// The character moves on during an attack.
    #[constant]
    const FOOTWORK_FREE: i32 = 2;
}

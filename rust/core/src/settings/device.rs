//! The device that a player uses.

use super::{Choice, choice};

choice! {
    #[derive(Default)]
    Device { #[default] Any, KeyboardAndMouse, Gamepad1, Gamepad2, Gamepad3, Gamepad4 }
}

impl Device {
    pub fn has_mouse(self) -> bool {
        self.gamepad().is_none()
    }

    /// The engine's id for it, if it is a gamepad.
    pub fn gamepad(self) -> Option<i32> {
        self.index().checked_sub(Self::Gamepad1.index()).map(|id| id as i32)
    }
}

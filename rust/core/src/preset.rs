//! A genre in one file: how the character moves, what input means, and where the camera is.

use serde::{Deserialize, Serialize};

use crate::actions::{InputRules, InputTable};
use crate::settings::camera::CameraSettings;
use crate::settings::movement::Settings;

/// What a file leaves out takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Preset {
    pub movement: Settings,
    pub camera: CameraSettings,
    pub input_rules: InputRules,
}

impl Preset {
    /// The preset's input table, if all of the preset is within limits.
    pub fn check(&self) -> Result<InputTable, String> {
        self.movement.check()?;
        self.camera.check()?;
        InputTable::with(&self.input_rules)
    }
}

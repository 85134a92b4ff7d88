//! The methods with which scripts change the rules: presets, the input table and speed modifiers.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::actions::{Input, InputTable, Meaning, StateName};
use rust_character_core::preset::Preset;
use rust_character_core::settings::{Choice, LARGEST};

use super::RustCharacterController;
use crate::ron_resource::{RustCharacterRon, save_as_ron};

#[godot_api(secondary)]
impl RustCharacterController {
    /// Switches genre: replaces the movement settings, the input rules and the camera's settings with those of
    /// a `.ron` file, such as one in `addons/rust_character/presets`. A faulty file changes nothing.
    #[func]
    pub fn apply_preset(&mut self, preset: Option<Gd<RustCharacterRon>>) -> Error {
        let read =
            preset.ok_or_else(|| "a null preset. Pass a loaded .ron file.".to_owned()).and_then(|file| {
                let preset: Preset = file.bind().parse()?;
                let table =
                    preset.check().map_err(|problem| format!("\"{}\": {problem}", file.get_path()))?;
                Ok((preset, table))
            });
        match read {
            Ok((preset, table)) => {
                (self.settings, self.input_table) = (preset.movement, table);
                if let Some(mut rig) = self.find_camera() {
                    rig.bind_mut().adopt(preset.camera);
                }
                Error::OK
            }
            Err(problem) => {
                self.report(format!("the preset was not applied. Correct {problem}"));
                Error::ERR_INVALID_DATA
            }
        }
    }

    /// Writes the movement settings, the input rules and the camera's settings to a `.ron` file.
    #[func]
    fn save_preset(&self, path: GString) -> Error {
        let camera = self.find_camera().map(|rig| rig.bind().shown_settings()).unwrap_or_default();
        let preset = Preset { movement: self.settings, camera, input_rules: self.input_table.rules() };
        save_as_ron(&preset, &path)
    }

    /// Sets what an input (`move`, `sprint`, `jump`, `attack`, `crouch`, `dodge`) means in a state: `switch`
    /// (do it and leave the state), `move` (do it and stay), `discard`, or `buffer` (do it when possible).
    #[func]
    fn set_input_rule(&mut self, state: GString, input: GString, meaning: GString) {
        let result =
            set_rule(&mut self.input_table, &state.to_string(), &input.to_string(), &meaning.to_string());
        if let Err(problem) = result {
            self.report(format!("an input rule was not set: {problem}"));
        }
    }

    /// What an input means in a state. Empty if there is no such state or input.
    #[func]
    fn get_input_rule(&self, state: GString, input: GString) -> GString {
        let cell = StateName::named(&state.to_string()).ok().zip(Input::named(&input.to_string()).ok());
        cell.map(|(state, input)| self.input_table.get(state, input).lower_name().as_str().into())
            .unwrap_or_default()
    }

    /// Multiplies all top speeds by `factor` until it is cleared. Modifiers with different names stack.
    #[func]
    pub fn set_speed_modifier(&mut self, name: StringName, factor: f32) {
        if !(0.0..=LARGEST).contains(&factor) {
            return self.report(format!(
                "the speed modifier \"{name}\" was not set. Use a factor from 0 to {LARGEST}."
            ));
        }
        self.clear_speed_modifier(name.clone());
        self.speed_modifiers.push((name, factor));
    }

    /// Removes a speed modifier.
    #[func]
    pub fn clear_speed_modifier(&mut self, name: StringName) {
        self.speed_modifiers.retain(|(known, _)| *known != name);
    }

    /// Removes all speed modifiers.
    #[func]
    fn clear_speed_modifiers(&mut self) {
        self.speed_modifiers.clear();
    }

    /// The product of the speed modifiers.
    #[func]
    pub fn get_speed_factor(&self) -> f32 {
        self.speed_modifiers.iter().fold(1.0, |product, (_, factor)| (product * factor).min(LARGEST))
    }
}

impl RustCharacterController {
    /// The cells that differ from the default, as the inspector shows them.
    pub(in crate::controller) fn rules_as_dictionary(&self) -> VarDictionary {
        let mut cells = VarDictionary::new();
        for (state, row) in self.input_table.rules() {
            for (input, meaning) in row {
                cells.set(format!("{}/{}", state.as_str(), input.lower_name()), meaning.lower_name());
            }
        }
        cells
    }

    pub(in crate::controller) fn take_rules_from(&mut self, cells: &VarDictionary) {
        let mut table = InputTable::default();
        let result = cells.iter_shared().try_for_each(|(cell, meaning)| {
            let cell = cell.to_string();
            let (state, input) =
                cell.split_once('/').ok_or(format!("write \"{cell}\" as \"state/input\"."))?;
            set_rule(&mut table, state, input, &meaning.to_string())
        });
        match result {
            Ok(()) => self.input_table = table,
            Err(problem) => self.report(format!("`input_rules` was not changed: {problem}")),
        }
    }
}

fn set_rule(table: &mut InputTable, state: &str, input: &str, meaning: &str) -> Result<(), String> {
    table.set(StateName::named(state)?, Input::named(input)?, Meaning::named(meaning)?)
}

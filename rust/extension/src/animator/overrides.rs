//! The inspector's corrections to the analysis, and how they join the profile's.

use std::collections::BTreeMap;

use godot::prelude::*;
use rust_character_core::animation::import::{BoneRole, Positive, Profile};
use rust_character_core::animation::rig::Facing;

use super::import::Sources;
use super::stance::RustCharacterStance;
use crate::containers::{List, Map};
use crate::ron_resource::RustCharacterRon;

/// In the order of the `MODEL_FACING_` constants.
const FACINGS: [Option<Facing>; 5] =
    [None, Some(Facing::PlusZ), Some(Facing::MinusZ), Some(Facing::PlusX), Some(Facing::MinusX)];

#[derive(Default)]
pub struct Overrides {
    pub model_path: NodePath,
    pub clip_sources: List<Option<Gd<Resource>>>,
    pub borrows_no_clips: bool,
    pub clip_names: Map,
    pub bone_names: Map,
    pub stances: List<Option<Gd<RustCharacterStance>>>,
    pub upper_body_bone: StringName,
    pub model_facing: i32,
    pub walk_speed: f32,
    pub run_speed: f32,
    pub jump_takeoff_time: f32,
    pub jump_top_time: f32,
    pub jump_landing_time: f32,
    pub file: Option<Gd<RustCharacterRon>>,
    /// The last profile that was read without an error.
    saved_profile: Profile,
    profile_problem: Option<String>,
}

/// `None` for 0, which leaves the value to be measured.
fn above_zero(property: &str, value: f32, problems: &mut Vec<String>) -> Option<Positive> {
    let checked = Some(value).filter(|&value| value != 0.0).map(Positive::try_from)?;
    checked
        .map_err(|error| {
            problems.push(format!("{property} is ignored: {error}. Set it to 0 to have it measured."))
        })
        .ok()
}

fn add_names<Role: Ord + TryFrom<String, Error = String>>(
    property: &str,
    names: &VarDictionary,
    to: &mut BTreeMap<Role, String>,
    problems: &mut Vec<String>,
) {
    for (role, name) in names.iter_shared() {
        match Role::try_from(role.to_string()) {
            Ok(role) => drop(to.insert(role, name.to_string())),
            Err(error) => problems.push(format!("an entry of {property} is ignored: {error}.")),
        }
    }
}

impl Overrides {
    pub fn set_file(&mut self, file: Option<Gd<RustCharacterRon>>) {
        let read = file.as_ref().map_or_else(|| Ok(Profile::default()), |file| file.bind().parse());
        let error = read.map(|profile| self.saved_profile = profile).err();
        (self.profile_problem, self.file) =
            (error.map(|error| format!("the profile was not applied. Correct {error}")), file);
    }

    /// The inspector leaves an empty slot until a file is dropped on it.
    pub fn sources(&self) -> Sources {
        Sources {
            files: self.clip_sources.0.iter_shared().flatten().collect(),
            borrows: !self.borrows_no_clips,
        }
    }

    /// The profile with the inspector's overrides on top.
    pub fn profile(&self, problems: &mut Vec<String>) -> Profile {
        let mut profile = self.saved_profile.clone();
        problems.extend(self.profile_problem.clone());
        add_names("clip_names", &self.clip_names.0, &mut profile.clips, problems);
        add_names("bone_names", &self.bone_names.0, &mut profile.bones, problems);
        for stance in self.stances.0.iter_shared().flatten() {
            let (name, clips) = (stance.bind().name.to_string(), stance.bind().clips());
            if name.is_empty() {
                problems.push("one of `stances` is ignored. Give it a name.".into());
            } else {
                add_names(
                    "a stance's clip_names",
                    &clips,
                    profile.stances.entry(name).or_default(),
                    problems,
                );
            }
        }
        if !self.upper_body_bone.is_empty() {
            profile.bones.insert(BoneRole::upper_body(), self.upper_body_bone.to_string());
        }
        match usize::try_from(self.model_facing).ok().and_then(|index| FACINGS.get(index)) {
            Some(facing) => profile.facing = facing.or(profile.facing),
            None => problems.push("model_facing is ignored. Use one of the MODEL_FACING_ constants.".into()),
        }
        let jump = &mut profile.jump;
        jump.takeoff = above_zero("jump_takeoff_time", self.jump_takeoff_time, problems).or(jump.takeoff);
        jump.top = above_zero("jump_top_time", self.jump_top_time, problems).or(jump.top);
        jump.landing = above_zero("jump_landing_time", self.jump_landing_time, problems).or(jump.landing);
        profile
    }

    /// The speeds that the walk and the run are said to have, in metres per second.
    pub fn speeds(&self, problems: &mut Vec<String>) -> [Option<f32>; 2] {
        [("walk_speed", self.walk_speed), ("run_speed", self.run_speed)]
            .map(|(property, speed)| above_zero(property, speed, problems).map(f32::from))
    }
}

//! What the inspector and the debug overlay show of an animator.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use rust_character_core::animation::{ACTION_ROLES, BONE_ROLES, ClipRole};

use super::RustCharacterAnimator;
use super::setup::Setup;
use crate::settings::hide;

/// The AnimationTree's properties that the animator sets itself when the game runs.
const MANAGED: [&str; 4] = ["tree_root", "anim_player", "root_node", "advance_expression_base_node"];

pub struct Findings {
    pub clips: Casting,
    pub bones: Casting,
    /// The roles that `attack` takes in place of a clip's name.
    pub attacks: Vec<String>,
    pub guesses: Vec<String>,
}

/// The roles of clips or of bones, and all the model's names for them.
pub struct Casting {
    /// The dictionary that overrides them.
    pub property: &'static str,
    pub roles: Vec<Role>,
    pub names: Vec<String>,
}

pub struct Role {
    pub name: String,
    pub found: Option<String>,
    /// In metres per second.
    pub speed: Option<f32>,
}

impl RustCharacterAnimator {
    pub(super) fn tidy_in_editor(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        let is_idle_look = name.starts_with("look_") && name != "look_ik" && !self.look_ik;
        if is_idle_look || MANAGED.contains(&name.as_str()) {
            hide(property);
        }
        if name == "tree_root" {
            property.usage = PropertyUsageFlags::NONE;
        }
    }

    /// The set-up report, with whatever has changed in the scene taken in.
    pub fn look_again(&mut self) -> VarDictionary {
        self.link.stale.set();
        self.get_setup_report()
    }

    /// Whether `attack` would find a clip for the name. True without a model, which is its own problem.
    pub fn can_play(&mut self, name: &StringName) -> bool {
        self.link.stale.set();
        self.refresh();
        self.setup.as_deref().is_none_or(|Setup { prepared, .. }| {
            prepared.analysis.resolve(&prepared.clips, &name.to_string()).is_some()
        })
    }

    pub fn findings(&mut self) -> Option<Findings> {
        self.link.stale.set();
        self.refresh();
        let Setup { prepared, ground_scale, .. } = self.setup.as_deref()?;
        let (analysis, joints) = (&prepared.analysis, &prepared.joints.skeleton.joints);
        let clip_role = |name: String| Role {
            found: analysis.roles.get(&name).map(|&clip| prepared.clips[clip].name.clone()),
            speed: analysis.speeds.get(&name).map(|speed| speed * ground_scale.y),
            name,
        };
        let mut clip_roles = ClipRole::usual();
        for role in analysis.roles.keys().cloned().chain(prepared.profile.named_clips().map(|(role, _)| role))
        {
            if !clip_roles.contains(&role) && ClipRole::try_from(role.clone()).is_ok() {
                clip_roles.push(role);
            }
        }
        let found_bones = analysis.rig.roles();
        let bone_role = |name: &str| Role {
            found: found_bones
                .iter()
                .find(|(role, _)| role == name)
                .map(|&(_, joint)| joints[joint].name.clone()),
            speed: None,
            name: name.into(),
        };
        let attacks = ACTION_ROLES.iter().filter(|role| analysis.resolve(&prepared.clips, role).is_some());
        Some(Findings {
            clips: Casting {
                property: "clip_names",
                roles: clip_roles.into_iter().map(clip_role).collect(),
                names: prepared.clips.iter().map(|clip| clip.name.clone()).collect(),
            },
            bones: Casting {
                property: "bone_names",
                roles: BONE_ROLES.map(bone_role).into(),
                names: joints.iter().map(|joint| joint.name.clone()).collect(),
            },
            attacks: attacks.map(|role| role.to_string()).collect(),
            guesses: analysis.guesses.clone(),
        })
    }

    /// What plays now, and with what weight.
    pub fn clip_weights(&self) -> Vec<(String, f32)> {
        let Some(setup) = &self.setup else { return Vec::new() };
        self.live.borrow().playback.weights(setup.stances(), &setup.prepared.clips)
    }
}

//! Shows the user what was found in a model.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::animation::import::{ACTION_ROLES, ClipRole};
use rust_character_core::animation::rig::SHORT_NAMES;
use rust_character_core::animation::runtime::{AnimState, ClipId};

use super::instance::ModelInstance;
use crate::convert::ToEngine;
use crate::ron_resource::save_as_ron;

fn dictionary<K: AsRef<str>, V: ToGodot>(entries: impl IntoIterator<Item = (K, V)>) -> Variant {
    let mut dictionary = VarDictionary::new();
    for (key, value) in entries {
        dictionary.set(key.as_ref(), &value.to_variant());
    }
    dictionary.to_variant()
}

fn texts<'a>(texts: impl IntoIterator<Item = &'a String>) -> Variant {
    texts.into_iter().map(GString::from).collect::<Array<GString>>().to_variant()
}

/// Every key is there even without a model, so that a script need not check.
pub fn describe(model: Option<&ModelInstance>, problems: &[String]) -> VarDictionary {
    let analysis = model.map(|model| &model.assets.analysis);
    let clips = model.into_iter().flat_map(|ModelInstance { assets, .. }| {
        assets.analysis.roles.iter().map(|(role, &clip)| (role, assets.clips()[clip].name.as_str()))
    });
    let bones = model.into_iter().flat_map(|ModelInstance { assets, .. }| {
        let joints = &assets.joints().skeleton.joints;
        assets.analysis.rig.roles().into_iter().flat_map(move |(role, joint)| {
            let short =
                SHORT_NAMES.iter().find(|(_, full)| *full == role).map(|(short, _)| short.to_string());
            short.into_iter().chain([role]).map(move |role| (role, joints[joint].name.as_str()))
        })
    });
    let speeds = model.into_iter().flat_map(|model| {
        let own = model
            .assets
            .analysis
            .speeds
            .iter()
            .map(|(role, speed)| (role.as_str(), speed * model.ground_scale.y));
        own.chain(["walk", "run", "crouch_walk"].into_iter().zip(model.travel_speeds))
    });
    let times = analysis.and_then(|analysis| analysis.flight).into_iter().flat_map(|flight| {
        [("takeoff", flight.takeoff), ("top", Some(flight.top)), ("landing", flight.landing)]
    });
    dictionary([
        ("clips", dictionary(clips)),
        ("bones", dictionary(bones)),
        ("speeds", dictionary(speeds)),
        ("jump", dictionary(times.filter_map(|(moment, time)| Some((moment, time?))))),
        (
            "forward",
            analysis.map_or(Vector3::BACK, |analysis| analysis.rig.forward().to_engine()).to_variant(),
        ),
        ("stances", texts(analysis.iter().flat_map(|analysis| &analysis.stances).map(|stance| &stance.name))),
        ("guesses", texts(analysis.iter().flat_map(|analysis| &analysis.guesses))),
        ("problems", texts(problems)),
    ])
    .to()
}

pub fn save_profile(ModelInstance { assets, .. }: &ModelInstance, path: &GString) -> Error {
    save_as_ron(&assets.analysis.to_profile(&assets.joints().skeleton, assets.clips(), &assets.profile), path)
}

pub struct Findings {
    pub clips: RoleTable,
    pub bones: RoleTable,
    /// The roles that `attack` takes in place of a clip's name.
    pub attacks: Vec<String>,
    pub guesses: Vec<String>,
}

/// The roles of clips or of bones, and all the model's names for them.
pub struct RoleTable {
    /// The dictionary that overrides them.
    pub property: &'static str,
    pub roles: Vec<RoleRow>,
    pub names: Vec<String>,
}

pub struct RoleRow {
    pub name: String,
    pub found: Option<String>,
    /// In metres per second.
    pub speed: Option<f32>,
}

impl Findings {
    pub fn of(ModelInstance { assets, ground_scale, .. }: &ModelInstance) -> Self {
        let (analysis, joints) = (&assets.analysis, &assets.joints().skeleton.joints);
        let clip_role = |name: String| RoleRow {
            found: analysis.roles.get(&name).map(|&clip| assets.clips()[clip].name.clone()),
            speed: analysis.speeds.get(&name).map(|speed| speed * ground_scale.y),
            name,
        };
        let mut clip_roles = ClipRole::usual();
        for role in analysis.roles.keys().cloned().chain(assets.profile.named_clips().map(|(role, _)| role)) {
            if !clip_roles.contains(&role) && ClipRole::try_from(role.clone()).is_ok() {
                clip_roles.push(role);
            }
        }
        let bone_role = |(name, joint): (String, Option<usize>)| RoleRow {
            found: joint.map(|joint| joints[joint].name.clone()),
            speed: None,
            name,
        };
        let attacks = ACTION_ROLES.iter().filter(|role| analysis.resolve(assets.clips(), role).is_some());
        Self {
            clips: RoleTable {
                property: "clip_names",
                roles: clip_roles.into_iter().map(clip_role).collect(),
                names: assets.clips().iter().map(|clip| clip.name.clone()).collect(),
            },
            bones: RoleTable {
                property: "bone_names",
                roles: analysis.rig.bone_map().into_iter().map(bone_role).collect(),
                names: joints.iter().map(|joint| joint.name.clone()).collect(),
            },
            attacks: attacks.map(|role| role.to_string()).collect(),
            guesses: analysis.guesses.clone(),
        }
    }
}

/// What plays now, and with what weight.
pub fn clip_weights(
    ModelInstance { assets, set, .. }: &ModelInstance,
    state: &AnimState,
) -> Vec<(String, f32)> {
    let (mut samples, segments) = (Vec::new(), &assets.analysis.segments);
    state.list_samples(set, &mut samples);
    let name = |ClipId(index)| {
        segments.get(index).map_or_else(|| &assets.clips()[index - segments.len()].name, |(name, _)| name)
    };
    samples
        .iter()
        .filter(|sample| sample.weight > 0.0)
        .map(|sample| (name(sample.clip).clone(), sample.weight))
        .collect()
}

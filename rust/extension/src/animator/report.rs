//! Shows the user what was found in a model.

use godot::global::Error;
use godot::prelude::*;

use super::setup::Setup;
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
pub fn describe(setup: Option<&Setup>, problems: &[String]) -> VarDictionary {
    let analysis = setup.map(|setup| &setup.prepared.analysis);
    let clips = setup.into_iter().flat_map(|Setup { prepared, .. }| {
        prepared.analysis.roles.iter().map(|(role, &clip)| (role, prepared.clips[clip].name.as_str()))
    });
    let bones = setup.into_iter().flat_map(|Setup { prepared, .. }| {
        let joints = &prepared.joints.skeleton.joints;
        prepared.analysis.rig.roles().into_iter().map(|(role, joint)| (role, joints[joint].name.as_str()))
    });
    let speeds = setup.into_iter().flat_map(|setup| {
        let own = setup
            .prepared
            .analysis
            .speeds
            .iter()
            .map(|(role, speed)| (role.as_str(), speed * setup.ground_scale.y));
        own.chain(["walk", "run", "crouch_walk"].into_iter().zip(setup.travel_speeds))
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

pub fn save_profile(Setup { prepared, .. }: &Setup, path: &GString) -> Error {
    let profile = prepared.analysis.to_profile(&prepared.joints.skeleton, &prepared.clips, &prepared.profile);
    save_as_ron(&profile, path)
}

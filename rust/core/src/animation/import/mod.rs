//! What is worked out once for each model: its rig, the roles of its clips, their speeds, and their baked form.

mod analysis;
mod bake;
mod blends;
mod borrowing;
mod clip;
mod clip_cache;
mod clip_names;
mod gait;
mod grafting;
mod jump;
mod planting;
mod profile;
mod retarget;
mod role_assignment;
mod roles;
mod segment;
mod stances;
mod stride;
mod traversal_names;

use std::collections::BTreeMap;

use glam::Vec3;

pub use self::analysis::Analysis;
pub use self::clip::{Clip, Track};
use self::clip_cache::ClipCache;
pub use self::clip_cache::{ClipInfo, ClipSource};
use self::gait::MeasuredGait;
use self::jump::JumpAnalyser;
pub use self::profile::{JumpTimes, Positive, Profile};
pub use self::retarget::{BuiltIn, Humanoid, SkinPoint, Transfer};
use self::role_assignment::RoleAssigner;
use self::roles::Heading;
pub use self::roles::{ACTION_ROLES, BoneRole, CROUCHED, ClipRole, DODGE_ROLES, Pace, STANDING};
pub use self::segment::Segment;
use self::stances::StanceBuilder;
use super::rig::{Pose, Rig, Skeleton, clashing_roles};

/// `source` gives its clips on `skeleton`, which `humanoid` describes if it is one.
pub fn analyse(
    skeleton: &Skeleton,
    humanoid: Option<&Humanoid>,
    source: &dyn ClipSource,
    profile: &Profile,
) -> Analysis {
    let clips = ClipCache::new(source);
    let mut problems = Vec::new();
    let mut named_clips = find_named_clips(source, profile, &mut problems);
    let named_bones = find_named_bones(skeleton, profile, &mut problems);
    let pose_of = |clip: Option<usize>| {
        clip.map_or_else(|| skeleton.rest_pose(), |clip| clips.clip(clip).pose(skeleton, 0))
    };
    // Only the clips that get a role are read, so a faulty one is found then, and its role given again.
    let (mut rig, standing, roles) = loop {
        let named = |role: &str| named_clips.get(role).copied().flatten();
        let (standing, rig) = match humanoid {
            Some(figure) => {
                let idle = named("idle").or_else(|| clips.idle());
                (idle.map_or_else(|| figure.pose(), |idle| pose_of(Some(idle))), figure.rig.clone())
            }
            None => {
                // A rest pose may be lying down or in mid-air, and an idle may kneel.
                let idle = named("idle").or_else(|| clips.idle()).or_else(|| clips.calmest_unnamed(skeleton));
                let others = [idle, None, clips.forward_gait(), (!source.clips().is_empty()).then_some(0)];
                let standing =
                    others.into_iter().map(pose_of).find(Rig::has_legs).unwrap_or_else(|| pose_of(idle));
                let rig = find_rig(&standing, &named_bones, profile, &clips);
                (standing, rig)
            }
        };
        let body = JumpAnalyser { standing: &standing, rig: &rig };
        let mut roles = RoleAssigner { clips: &clips, body: &body, roles: named_clips.clone() }.assign();
        let chosen = roles.values().flatten().copied().chain(clips.idle()).chain(clips.forward_gait());
        let faults: BTreeMap<usize, String> =
            chosen.filter_map(|clip| Some((clip, source.fault(clip, clips.clip(clip))?))).collect();
        if faults.is_empty() {
            borrowing::borrow(&mut roles, &clips, &body);
            let roles: BTreeMap<String, usize> =
                roles.into_iter().filter_map(|(role, clip)| Some((role, clip?))).collect();
            break (rig, standing, roles);
        }
        named_clips.retain(|_, clip| clip.is_none_or(|clip| !faults.contains_key(&clip)));
        for (clip, fault) in faults {
            clips.barred.borrow_mut().insert(clip);
            problems.extend(Some(fault).filter(|fault| !problems.contains(fault)));
        }
    };
    let standing = roles.get("idle").map_or(standing, |&idle| pose_of(Some(idle)));
    if humanoid.is_some() {
        rig.measure_in(&standing);
    }

    let guesses = doubts(&roles, &named_clips, &clips);
    let (speeds, stances, segments, flight) = Default::default();
    let borrowed = roles
        .iter()
        .filter(|&(_, &clip)| source.clips()[clip].is_built_in)
        .map(|(role, _)| role.clone())
        .collect();
    let analysis =
        Analysis { rig: rig.clone(), roles, borrowed, speeds, stances, segments, flight, guesses, problems };
    let mut builder = StanceBuilder {
        analysis,
        clips: &clips,
        body: JumpAnalyser { standing: &standing, rig: &rig },
        profile,
    };
    let own_stances =
        profile.stances.keys().map(String::as_str).filter(|name| ![STANDING, CROUCHED].contains(name));
    [STANDING, CROUCHED].into_iter().chain(own_stances).for_each(|stance| builder.add_stance(stance));
    builder.add_states();
    builder.analysis
}

fn find_rig(standing: &Pose, named: &BTreeMap<&str, usize>, profile: &Profile, clips: &ClipCache) -> Rig {
    let named_gait = profile.named_clips().filter(|(role, _)| ["walk", "run"].contains(&role.as_str()));
    let gait = named_gait
        .filter_map(|(_, name)| ClipInfo::find(clips.source.clips(), name))
        .last()
        .or_else(|| clips.forward_gait());
    Rig::find(standing, named, profile.facing, |rig| {
        let gait =
            gait.map(|gait| MeasuredGait::new(standing.skeleton, rig, clips, gait, Heading::FORWARD, None));
        gait.filter(|gait| gait.shows_travel)
            .map_or(Vec3::ZERO, |gait| Vec3::new(gait.velocity.x, 0.0, gait.velocity.y))
    })
}

/// The roles that went to a clip whose name does not plainly say so.
fn doubts(
    roles: &BTreeMap<String, usize>,
    named: &BTreeMap<String, Option<usize>>,
    clips: &ClipCache,
) -> Vec<String> {
    let doubt = |(role, &clip): (&String, &usize)| {
        let (name, text) =
            (clips.names.get(clip).filter(|_| !named.contains_key(role))?, &clips.source.clips()[clip].name);
        let reason = match (name.says_nothing(), name.is_special_case(role)) {
            (true, _) => "going by its motion alone",
            (_, true) => "for want of a plainer clip",
            _ => return None,
        };
        Some(format!("{role} is \"{text}\", {reason}"))
    };
    roles.iter().filter_map(doubt).collect()
}

fn find_named_clips(
    source: &dyn ClipSource,
    profile: &Profile,
    problems: &mut Vec<String>,
) -> BTreeMap<String, Option<usize>> {
    let mut found = BTreeMap::new();
    for (role, name) in profile.named_clips() {
        let index = ClipInfo::find(source.clips(), name);
        if index.is_some() || name.is_empty() {
            found.insert(role, index);
        } else {
            problems.push(format!(
                "the model has no clip \"{name}\" for the role {role}, so one was chosen for it. Use a name from the model's AnimationPlayer or clip_sources."
            ));
        }
    }
    found
}

fn find_named_bones<'a>(
    skeleton: &Skeleton,
    profile: &'a Profile,
    problems: &mut Vec<String>,
) -> BTreeMap<&'a str, usize> {
    let mut found = BTreeMap::new();
    for (role, name) in &profile.bones {
        match skeleton.find(name) {
            Some(joint) => drop(found.insert(role.0.as_str(), joint)),
            None => problems.push(format!(
                "the model has no bone \"{name}\" for the role {}, so one was chosen for it. Use a name from the model's Skeleton3D.",
                role.0
            )),
        }
    }
    while !found.is_empty() {
        let roles = Rig::find(&skeleton.rest_pose(), &found, profile.facing, |_| Vec3::ZERO).roles();
        let Some([first, second]) = clashing_roles(&roles, skeleton, |role| found.contains_key(role)) else {
            break;
        };
        found.retain(|role, _| *role != first && *role != second);
        problems.push(format!(
            "the bones of the roles {first} and {second} are the same or in the wrong order, so others were chosen. Correct both in bone_names."
        ));
    }
    found
}

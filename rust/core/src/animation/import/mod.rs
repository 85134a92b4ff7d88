//! What is worked out once for each model: its rig, the roles of its clips, their speeds, and their baked form.

mod analysis;
mod bake;
mod blends;
mod clip;
mod clip_cache;
mod clip_names;
mod gait;
mod jump;
mod profile;
mod role_assignment;
mod roles;
mod segment;
mod slowed_run;
mod stances;
mod stride;

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

pub use self::analysis::Analysis;
pub use self::clip::{Clip, Track};
use self::clip_cache::ClipCache;
pub use self::clip_cache::{ClipInfo, ClipSource};
use self::gait::MeasuredGait;
use self::jump::JumpAnalyser;
pub use self::profile::{JumpTimes, Positive, Profile};
use self::role_assignment::RoleAssigner;
use self::roles::Heading;
pub use self::roles::{ACTION_ROLES, BONE_ROLES, BoneRole, CROUCHED, ClipRole, Pace, STANDING};
pub use self::segment::Segment;
use self::stances::StanceBuilder;
use super::rig::{Pose, Rig, Skeleton};

pub fn analyse(skeleton: &Skeleton, source: &dyn ClipSource, profile: &Profile) -> Analysis {
    let clips = ClipCache::new(source);
    let mut problems = Vec::new();
    let named_clips = find_named_clips(source, profile, &mut problems);
    let named_bones = find_named_bones(skeleton, profile, &mut problems);
    let named = |role: &str| named_clips.get(role).copied().flatten();

    let idle = named("idle").or_else(|| clips.idle()).or_else(|| clips.calmest_unnamed(skeleton));
    let gait = named("walk").or(named("run")).or_else(|| clips.forward_gait());
    let pose_of = |clip: Option<usize>| {
        clip.map_or_else(|| skeleton.rest_pose(), |clip| clips.clip(clip).pose(skeleton, 0))
    };
    // A rest pose may be lying down or in mid-air, and an idle may kneel.
    let poses = [idle, None, gait, (!source.clips().is_empty()).then_some(0)].into_iter().map(pose_of);
    let standing = poses.into_iter().find(Rig::has_legs).unwrap_or_else(|| pose_of(idle));
    let rig = Rig::find(&standing, &named_bones, profile.facing, |rig| {
        let gait = gait.map(|gait| MeasuredGait::new(skeleton, rig, &clips, gait, Heading::FORWARD, None));
        gait.filter(|gait| gait.shows_travel)
            .map_or(Vec3::ZERO, |gait| Vec3::new(gait.velocity.x, 0.0, gait.velocity.y))
    });
    let body = JumpAnalyser { standing: &standing, rig: &rig };
    let roles = RoleAssigner { clips: &clips, body: &body, roles: named_clips }.assign();
    let any_gait = Pace::ALL.iter().find_map(|pace| roles.get(pace.name())).map(|&gait| clips.clip(gait));
    let standing = match (roles.get("idle"), any_gait) {
        (Some(&idle), _) => pose_of(Some(idle)),
        (None, Some(gait)) => with_arms_of(gait, standing.clone(), &rig),
        (None, None) => standing.clone(),
    };

    let (speeds, stances, segments, flight, guesses) = Default::default();
    let analysis = Analysis { rig: rig.clone(), roles, speeds, stances, segments, flight, guesses, problems };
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

/// A rest pose holds its arms out. In the middle of their swing they hang as the character carries them.
fn with_arms_of<'a>(gait: &Clip, mut pose: Pose<'a>, rig: &Rig) -> Pose<'a> {
    let is_arm = |joint: &usize| !rig.head.is_some_and(|head| pose.skeleton.is_within(head, *joint));
    for joint in rig.upper_body_joints(pose.skeleton).filter(is_arm) {
        let turns = gait.tracks[joint].rotations.iter().zip(1_u16..);
        pose.locals[joint].rotation =
            turns.fold(Quat::IDENTITY, |mean, (&turn, count)| mean.lerp(turn, f32::from(count).recip()));
    }
    pose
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
                "the model has no clip \"{name}\" for the role {role}, so one was chosen for it. Use a name from the model's AnimationPlayer."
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
    found
}

//! Everything that is worked out once for each model.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::casting::Caster;
use super::clip::Clip;
use super::cuts::Cut;
use super::cutter::Cutter;
use super::gait::{MeasuredGait, usual_speed};
use super::jump::{Flight, Jumper};
use super::limbs::Figure;
use super::profile::{Positive, Profile};
use super::rig::Rig;
use super::roles::{BoneRole, CROUCHED, ClipRole, Heading, Pace, STANDING, gait_role};
use super::shelf::Shelf;
use super::skeleton::{Pose, Skeleton};
use super::stance::Stance;

/// Stand-in speeds: a run is this many times a walk, and a crouched walk this share of one.
const RUN_PER_WALK: f32 = 2.0;
const CROUCH_PER_WALK: f32 = 0.7;

#[derive(Debug, Clone)]
pub struct ClipInfo {
    /// With its library, as in `moves/Run`.
    pub name: String,
    pub length: f32,
    /// The speed that the file gives for it.
    pub stated_speed: Option<f32>,
}

pub trait ClipSource {
    fn clips(&self) -> &[ClipInfo];
    fn read(&self, index: usize) -> Clip;
}

#[derive(Debug, Clone)]
pub struct Analysis {
    pub rig: Rig,
    /// The index of each role's clip.
    pub roles: BTreeMap<String, usize>,
    /// Each gait's own speed by role, in model space.
    pub speeds: BTreeMap<String, f32>,
    /// Standing, crouched, and then the user's own.
    pub stances: Vec<Stance>,
    /// The clips of the stances and of the states, by the names that they play under.
    pub cuts: BTreeMap<String, Cut>,
    pub flight: Option<Flight>,
    /// What was missing, and what stands in for it.
    pub guesses: Vec<String>,
    /// What the user has to put right.
    pub problems: Vec<String>,
}

pub fn analyse(skeleton: &Skeleton, source: &dyn ClipSource, profile: &Profile) -> Analysis {
    let shelf = Shelf::new(source);
    let mut problems = Vec::new();
    let named_clips = find_named_clips(source, profile, &mut problems);
    let named_bones = find_named_bones(skeleton, profile, &mut problems);
    let named = |role: &str| named_clips.get(role).copied().flatten();

    let idle = named("idle").or_else(|| shelf.idle()).or_else(|| shelf.calmest_unnamed(skeleton));
    let gait = named("walk").or(named("run")).or_else(|| shelf.forward_gait());
    let pose_of = |clip: Option<usize>| {
        clip.map_or_else(|| skeleton.rest_pose(), |clip| shelf.clip(clip).pose(skeleton, 0))
    };
    // A rest pose may be lying down or in mid-air, and an idle may kneel.
    let poses = [idle, None, gait, (!source.clips().is_empty()).then_some(0)].into_iter().map(pose_of);
    let standing =
        poses.into_iter().find(|pose| Figure::new(pose).legs().is_some()).unwrap_or_else(|| pose_of(idle));
    let rig = Rig::find(&standing, &named_bones, profile.facing, |rig| {
        let gait = gait.map(|gait| MeasuredGait::new(skeleton, rig, &shelf, gait, Heading::FORWARD, None));
        gait.filter(|gait| gait.shows_travel)
            .map_or(Vec3::ZERO, |gait| Vec3::new(gait.velocity.x, 0.0, gait.velocity.y))
    });
    let body = Jumper { standing: &standing, rig: &rig };
    let roles = Caster { shelf: &shelf, body: &body, roles: named_clips }.cast();
    let any_gait = Pace::ALL.iter().find_map(|pace| roles.get(pace.name())).map(|&gait| shelf.clip(gait));
    let standing = match (roles.get("idle"), any_gait) {
        (Some(&idle), _) => pose_of(Some(idle)),
        (None, Some(gait)) => with_arms_of(gait, standing.clone(), &rig),
        (None, None) => standing.clone(),
    };

    let analysis = Analysis {
        rig: rig.clone(),
        roles,
        speeds: BTreeMap::new(),
        stances: Vec::new(),
        cuts: BTreeMap::new(),
        flight: None,
        guesses: Vec::new(),
        problems,
    };
    let mut cutter =
        Cutter { analysis, shelf: &shelf, body: Jumper { standing: &standing, rig: &rig }, profile };
    let own_stances =
        profile.stances.keys().map(String::as_str).filter(|name| ![STANDING, CROUCHED].contains(name));
    [STANDING, CROUCHED].into_iter().chain(own_stances).for_each(|stance| cutter.add_stance(stance));
    cutter.add_states();
    cutter.analysis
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

impl ClipInfo {
    /// The clip with this name. The library may be left out.
    pub fn find(clips: &[Self], name: &str) -> Option<usize> {
        let in_library =
            || clips.iter().position(|clip| clip.name.split_once('/').is_some_and(|(_, own)| own == name));
        clips.iter().position(|clip| clip.name == name).or_else(in_library)
    }
}

impl Analysis {
    /// The clip that a name stands for: one of the model's own, or the best match for a role.
    pub fn resolve(&self, clips: &[ClipInfo], name: &str) -> Option<usize> {
        let any_attack =
            || self.roles.get("attack").filter(|_| ["slash", "punch", "kick"].contains(&name)).copied();
        self.roles.get(name).copied().or_else(|| ClipInfo::find(clips, name)).or_else(any_attack)
    }

    /// The speeds of walking, running and walking crouched in model space, given any corrected speeds of the
    /// first two.
    pub fn travel_speeds(&self, walk: Option<f32>, run: Option<f32>) -> [f32; 3] {
        let own = |role: &str| self.speeds.get(role).copied();
        let is_faster = |speed: &f32| walk.or(own("walk")).is_none_or(|walk| *speed > walk);
        let run = run.or(own("run").filter(is_faster)).or(own("sprint").filter(is_faster));
        let usual_walk = usual_speed(&self.rig, Pace::Walk);
        let walk =
            walk.or(own("walk")).unwrap_or(run.map_or(usual_walk, |run| usual_walk.min(run / RUN_PER_WALK)));
        let crouch = own(&gait_role(CROUCHED, Pace::Walk, Heading::FORWARD));
        [walk, run.unwrap_or(walk * RUN_PER_WALK), crouch.unwrap_or(walk * CROUCH_PER_WALK)]
    }

    /// The stances, given corrected speeds of the walk and the run in model space.
    pub fn stances_at(&self, walk: Option<f32>, run: Option<f32>) -> Vec<Stance> {
        let run_pace = if self.roles.contains_key("run") { Pace::Run } else { Pace::Sprint };
        let mut stances = self.stances.clone();
        for (pace, speed) in [(Pace::Walk, walk), (run_pace, run)] {
            // The backward gait counts too if it is the forward one reversed.
            let roles = [Heading::FORWARD, Heading::BACK].map(|heading| gait_role(STANDING, pace, heading));
            let speed = speed.filter(|_| self.roles.contains_key(&roles[0]));
            let clips = if self.roles.contains_key(&roles[1]) { &roles[..1] } else { &roles[..] };
            for (clip, speed) in clips.iter().filter_map(|clip| Some((clip, speed?))) {
                stances.iter_mut().for_each(|stance| stance.set_speed(clip, speed));
            }
        }
        stances
    }

    /// What was found, as a profile that gives the same result and that a user can edit.
    pub fn to_profile(&self, skeleton: &Skeleton, clips: &[ClipInfo], used: &Profile) -> Profile {
        let role = |name: &String| ClipRole::try_from(name.clone()).ok();
        let mut profile = Profile {
            facing: Some(self.rig.facing),
            clips: used
                .clips
                .iter()
                .filter(|(_, clip)| clip.is_empty())
                .map(|(role, _)| (role.clone(), String::new()))
                .collect(),
            speeds: self
                .speeds
                .iter()
                .filter_map(|(name, &speed)| Some((role(name)?, Positive::try_from(speed).ok()?)))
                .collect(),
            bones: self
                .rig
                .roles()
                .into_iter()
                .map(|(role, joint)| (BoneRole(role), skeleton.joints[joint].name.clone()))
                .collect(),
            jump: self.flight.filter(Flight::is_whole).map(|flight| flight.times()).unwrap_or_default(),
            stances: used.stances.clone(),
        };
        profile.clips.extend(
            self.roles.iter().filter_map(|(name, &clip)| Some((role(name)?, clips[clip].name.clone()))),
        );
        profile
    }
}

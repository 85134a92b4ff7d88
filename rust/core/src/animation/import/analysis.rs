//! What was found in a model.

use std::collections::BTreeMap;

use super::clip_cache::ClipInfo;
use super::gait::usual_speed;
use super::jump::Flight;
use super::profile::{Positive, Profile};
use super::roles::{BoneRole, CROUCHED, ClipRole, Heading, Pace, STANDING, gait_role};
use super::segment::Segment;
use crate::animation::rig::{Rig, Skeleton};
use crate::animation::runtime::{ClipId, Stance};

/// Stand-in speeds: a run is this many times a walk, and a crouched walk this share of one.
const RUN_PER_WALK: f32 = 2.0;
const CROUCH_PER_WALK: f32 = 0.7;

#[derive(Debug, Clone)]
pub struct Analysis {
    pub rig: Rig,
    /// The index of each role's clip.
    pub roles: BTreeMap<String, usize>,
    /// Each gait's own speed by role, in model space.
    pub speeds: BTreeMap<String, f32>,
    /// Standing, crouched, and then the user's own.
    pub stances: Vec<Stance>,
    /// The clips of the stances and of the states, with the names that they play under. A `ClipId` is an index.
    pub segments: Vec<(String, Segment)>,
    pub flight: Option<Flight>,
    /// What was missing, and what stands in for it.
    pub guesses: Vec<String>,
    /// What the user has to put right.
    pub problems: Vec<String>,
}

impl Analysis {
    pub fn find_segment(&self, name: &str) -> Option<ClipId> {
        self.segments.iter().position(|(known, _)| known == name).map(ClipId)
    }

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
            for (clip, speed) in clips.iter().filter_map(|clip| Some((self.find_segment(clip)?, speed?))) {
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

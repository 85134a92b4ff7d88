//! What was found in a model.

use std::collections::{BTreeMap, BTreeSet};

use super::clip_cache::ClipInfo;
use super::gait::usual_speed;
use super::jump::Flight;
use super::profile::{Positive, Profile};
use super::roles::{BoneRole, ClipRole, Heading, Pace, STANDING, gait_role};
use super::segment::Segment;
use crate::animation::rig::{ADULT_LEG, Rig, Skeleton};
use crate::animation::runtime::{ClipId, Stance};

/// Stand-in speeds: a run is this many times a walk, and a crouched walk this share of one.
const RUN_PER_WALK: f32 = 2.0;
const CROUCH_PER_WALK: f32 = 0.7;
/// A crouched walk is between these shares of a walk.
const CROUCH_SHARES: [f32; 2] = [0.25, 0.9];
/// A default speed is within these factors of what is usual for the length of the legs.
const FAIR_SPEEDS: [f32; 2] = [0.35, 2.2];

#[derive(Debug, Clone)]
pub struct Analysis {
    pub rig: Rig,
    /// The index of each role's clip.
    pub roles: BTreeMap<String, usize>,
    /// The roles that built-in clips fill.
    pub borrowed: BTreeSet<String>,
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
        // A role that is empty stays so, though the built-in set has a clip of its name.
        let is_role = ClipRole::try_from(name.to_owned()).is_ok();
        let named = ClipInfo::find(clips, name).filter(|&clip| !(is_role && clips[clip].is_built_in));
        let role = self.roles.get(name).copied();
        role.filter(|_| !self.borrowed.contains(name)).or(named).or(role).or_else(any_attack)
    }

    /// The speeds of walking, running and walking crouched, in metres per second. `scale` turns model space into metres,
    /// and `walk` and `run` are corrected speeds in model space.
    pub fn travel_speeds(&self, walk: Option<f32>, run: Option<f32>, scale: f32) -> [f32; 3] {
        let leg = self.rig.leg_length * scale;
        let usual = |pace| usual_speed(leg, pace);
        let own = |role: &str| {
            self.speeds.get(role).filter(|_| !self.borrowed.contains(role)).map(|speed| speed * scale)
        };
        // A borrowed stride grows with the leg, but a longer leg swings more slowly.
        let borrowed = |role: &str| {
            self.speeds
                .get(role)
                .filter(|_| self.borrowed.contains(role))
                .map(|speed| speed * scale / (leg / ADULT_LEG).sqrt())
        };
        let fair = |speed: f32, pace| speed.clamp(usual(pace) * FAIR_SPEEDS[0], usual(pace) * FAIR_SPEEDS[1]);
        let walk = walk.map(|speed| speed * scale).or(own("walk").map(|speed| fair(speed, Pace::Walk)));
        let is_faster = |speed: &f32| walk.is_none_or(|walk| *speed > walk);
        let own_run = own("run").filter(is_faster).or(own("sprint").filter(is_faster));
        let run = run
            .map(|speed| speed * scale)
            .or(own_run.map(|speed| fair(speed, Pace::Run)))
            .or(borrowed("run").filter(is_faster));
        let walk = walk.unwrap_or(
            borrowed("walk").unwrap_or(usual(Pace::Walk)).min(run.map_or(f32::MAX, |run| run / RUN_PER_WALK)),
        );
        let crouch = own("crouch_walk")
            .or(borrowed("crouch_walk"))
            .filter(|&crouch| crouch > walk * CROUCH_SHARES[0])
            .map(|crouch| crouch.min(walk * CROUCH_SHARES[1]));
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
                .filter(|(role, clip)| clip.is_empty() || self.borrowed.contains(&role.0))
                .map(|(role, clip)| (role.clone(), clip.clone()))
                .collect(),
            speeds: self
                .speeds
                .iter()
                .filter(|(role, _)| !self.borrowed.contains(*role))
                .filter_map(|(name, &speed)| Some((role(name)?, Positive::try_from(speed).ok()?)))
                .collect(),
            bones: self
                .rig
                .roles()
                .into_iter()
                .map(|(role, joint)| (BoneRole(role), skeleton.joints[joint].name.clone()))
                .collect(),
            jump: self
                .flight
                .filter(|flight| flight.is_whole() && !self.borrowed.contains("jump"))
                .map(|flight| flight.times())
                .unwrap_or_default(),
            stances: used.stances.clone(),
        };
        profile.clips.extend(
            self.roles
                .iter()
                .filter(|(role, _)| !self.borrowed.contains(*role))
                .filter_map(|(name, &clip)| Some((role(name)?, clips[clip].name.clone()))),
        );
        profile
    }
}

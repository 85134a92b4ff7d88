//! Foot IK: reads the feet from the clips, finds their places on the ground, and fits the hips and the legs to them.

use glam::{Quat, Vec3};

use super::PostInput;
use super::carriage::Carriage;
use super::foot_lock::{ClipFoot, FootLock};
use super::foothold::{Footfall, Foothold};
use super::footwork::{Footwork, Task};
use super::ground::{Ground, GroundHits};
use super::placement::{Knee, Placement};
use super::two_bone::{LegIk, LegPose};
use crate::animation::math::{ease, ramp};
use crate::animation::rig::{Leg, Pose, Rig};
use crate::animation::spring::Spring;

/// Above this many legs a second, a landing's clip cannot keep its feet still.
const SLIDING_LANDING: f32 = 1.2;
/// To keep a moving foot in reach the hips sink by at most the first of these shares of a leg, or the second downhill.
const MOST_SINK: [f32; 2] = [0.07, 0.26];
/// A leg slants, so the hips sink by this many times what it lacks.
const SINK_PER_EXCESS: f32 = 1.3;
/// The hips prepare for a foot this many seconds before it lands.
const LANDING_NOTICE: f32 = 0.2;
/// While a standing figure shifts its feet, its hips are this share of a leg lower.
const SOFT_KNEES: f32 = 0.015;
const HIP_SHARPNESS: f32 = 20.0;
const LEVEL_SHARPNESS: f32 = 6.0;
/// After this many seconds with no pose, what it held is forgotten.
const STALE: f32 = 0.25;

#[derive(Debug, Clone, Copy, Default)]
pub struct FootIk {
    pub footwork: Footwork,
    holds: [Foothold; 2],
    knees: [Knee; 2],
    hips: Spring,
    /// The height of the ground that bears the body, above the model's floor.
    level: f32,
    /// None while it is off, or in the air.
    hits: Option<GroundHits>,
    /// The seconds that the next pose has to make up.
    elapsed: f32,
    /// An action has the legs, and is not fading out yet.
    is_in_action: bool,
    input: PostInput,
}

impl FootIk {
    pub fn is_idle(&self) -> bool {
        self.hits.is_none()
            && self.hips.is_zero()
            && self.footwork.locks.iter().all(FootLock::is_idle)
            && self.knees.iter().all(Knee::is_idle)
            && self.holds.iter().all(Foothold::is_level)
    }

    /// The points under which it wants to know the ground, in model space.
    pub fn probes(&self) -> [[Vec3; 2]; 2] {
        self.holds.map(|hold| hold.probes)
    }

    pub fn advance(&mut self, rig: &Rig, input: &PostInput, ground: Option<&Ground>, dt: f32) {
        let ground = ground.filter(|_| input.is_on_ground && rig.legs.iter().all(|leg| leg.knee.is_some()));
        let was_idle = self.is_idle();
        if was_idle && ground.is_none() {
            return;
        }
        if was_idle || self.elapsed > STALE {
            *self = Self::default();
        }
        self.hits = ground.map(|ground| ground.hits);
        if let Some(ground) = ground {
            let turn = ground.turn();
            self.footwork.locks.iter_mut().for_each(|lock| lock.carry(&ground.moved, turn));
            self.holds.iter_mut().for_each(|hold| hold.carry(rig, &ground.moved));
            self.knees.iter_mut().for_each(|knee| knee.carry(&ground.moved));
            if self.input.stride.is_some() && input.stride.is_none() {
                self.footwork.finish_stride(rig.leg_length);
            }
        }
        if input.free_legs != self.input.free_legs {
            self.is_in_action = input.free_legs < self.input.free_legs;
        }
        (self.input, self.elapsed) = (*input, self.elapsed + dt);
    }

    fn task(&self, rig: &Rig, carriage: &Carriage) -> Task {
        let input = &self.input;
        let slides = input.is_landing && input.velocity.length() > SLIDING_LANDING * rig.leg_length;
        if self.hits.is_none() || !rig.can_step() || self.is_in_action || input.free_legs == 0.0 || slides {
            Task::Free
        } else if input.stride.is_some() {
            Task::Striding(input.velocity)
        } else {
            Task::Standing(-carriage.trail())
        }
    }

    /// Reads the clips' feet from a pose that is turned but does not lean yet, and says where they go.
    pub fn plan(&mut self, rig: &Rig, pose: &Pose, carriage: &Carriage) -> Option<[Placement; 2]> {
        let (legs, dt, task) =
            (<[Leg; 2]>::try_from(&rig.legs[..]).ok()?, self.elapsed, self.task(rig, carriage));
        let (along, speed) = (self.input.velocity.normalize_or_zero(), self.input.velocity.length());
        let placed = legs.map(|leg| LegPose::of(&leg, pose));
        let clips = [0, 1].map(|side| {
            let (LegPose { foot, ankle, .. }, leg, sole) = (placed[side], legs[side], rig.soles[side]);
            let toe = leg.toe.map_or(ankle, |toe| pose.place_after(toe, (leg.foot, foot)).position);
            let (across, lifts) =
                (foot.rotation * sole.across, [ankle.y - sole.heights[0], toe.y - sole.heights[1]]);
            let warp = along * (ankle - rig.centre).dot(along) * (carriage.stride_scale() - 1.0);
            ClipFoot { ankle: ankle + warp, toe: toe + warp, heading: (-across.z).atan2(across.x), lifts }
        });
        let feet = self.footwork.update(&clips, task, rig.leg_length, dt);
        let slope = if self.hits.is_some() { along * carriage.slope() } else { Vec3::ZERO };
        let stride = self.input.stride.filter(|_| task != Task::Free);
        let [left, right] = [0, 1].map(|side| {
            let ([ankle, toe], lock, hold) = (feet[side], &self.footwork.locks[side], &mut self.holds[side]);
            let landing = stride.and_then(|stride| {
                let seconds = stride.until_landing[side]?;
                let ahead = placed[side].thigh.position
                    + along * stride.stance_length * carriage.stride_scale() / 2.0;
                Some((ahead + along * speed * seconds, seconds))
            });
            let lift = hold.eased_lift(rig, lock.lift, self.level);
            let footfall = Footfall { ankle, toe, lift, landing };
            hold.update(rig, &footfall, self.hits.unwrap_or_default()[side], slope, self.input.velocity, dt);
            let (rise, tilt) = hold.fit(rig, ankle);
            let goal = ankle + Vec3::Y * (rise + lift - clips[side].lift());
            let rotation = tilt * Quat::from_rotation_y(lock.twist()) * placed[side].foot.rotation;
            Some(Placement {
                solver: LegIk::of_placed(legs[side], &placed[side], goal, rotation)?,
                clip: placed[side],
                to_toe: tilt * (toe - ankle),
                heading: clips[side].heading + lock.twist(),
                twist: lock.twist(),
                lift: lock.lift / rig.leg_length,
            })
        });
        let placements = [left?, right?];
        self.carry_hips(rig.leg_length, &placements, slope, dt);
        Some(placements)
    }

    /// Standing, the hips go by the lower foot. Moving, they ride the mean ground, and sink only to keep a foot in reach.
    fn carry_hips(&mut self, leg: f32, placements: &[Placement; 2], slope: Vec3, dt: f32) {
        let stride = self.input.stride.filter(|_| self.hits.is_some());
        self.level = if stride.is_some() {
            let down = [0, 1].into_iter().filter(|&side| self.footwork.locks[side].is_down(leg));
            let levels = down.map(|side| self.holds[side].height - slope.dot(placements[side].solver.goal));
            ease(self.level, levels.reduce(f32::midpoint).unwrap_or(self.level), LEVEL_SHARPNESS, dt)
        } else {
            self.holds[0].height.min(self.holds[1].height)
        };
        let sinks = [0, 1].map(|side| {
            let until_landing = stride.and_then(|stride| stride.until_landing[side]).unwrap_or(0.0);
            let hip = placements[side].clip.thigh.position + Vec3::Y * self.level;
            placements[side].excess(hip) * SINK_PER_EXCESS * (1.0 - ramp(until_landing, 0.0, LANDING_NOTICE))
        });
        let downhill = ramp(-slope.dot(self.input.velocity.normalize_or_zero()), 0.0, 0.5);
        let sink =
            sinks[0].max(sinks[1]).min((MOST_SINK[0] + (MOST_SINK[1] - MOST_SINK[0]) * downhill) * leg);
        let softening = f32::from(stride.is_none() && self.footwork.is_shifting()) * SOFT_KNEES * leg;
        self.hips.follow_one(self.level - softening - sink, HIP_SHARPNESS, dt);
    }

    /// `drop` lowers the hips further, in model space.
    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose, placements: [Placement; 2], drop: f32) {
        let (dt, is_guided) =
            (std::mem::take(&mut self.elapsed), self.hits.is_some() && self.input.free_legs == 1.0);
        rig.hips.into_iter().for_each(|hips| pose.shift(hips, Vec3::Y * (self.hips.value.y - drop)));
        for (side, placement) in placements.into_iter().enumerate() {
            self.footwork.locks[side].shortfall =
                placement.apply(rig, &mut self.knees[side], is_guided, pose, dt);
        }
    }
}

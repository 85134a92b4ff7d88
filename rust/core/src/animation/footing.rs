//! Puts the feet on uneven ground, lowering the hips so that both can reach it.

use glam::{Quat, Vec3};

use super::easing::{ease, move_toward};
use super::limbs::Leg;
use super::rig::Rig;
use super::skeleton::Pose;

/// A foot goes up or down by at most this share of a leg.
const REACH: f32 = 0.55;
/// Ground whose normal points up by less than this is a wall.
const LEAST_LEVEL: f32 = 0.6;
/// Legs a second by which a foot changes level, on top of the body's speed.
const STEP_RATE: f32 = 2.0;
const HIP_SHARPNESS: f32 = 12.0;
const TILT_SHARPNESS: f32 = 16.0;
/// A straight knee bends forwards, as if it were already this share of a leg ahead.
const KNEE_BIAS: f32 = 0.02;

/// The ground under a part of a foot, in model space.
#[derive(Debug, Clone, Copy)]
pub struct Ground {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Ground {
    /// Where to start and end looking for the ground under a point, in model space.
    pub fn probe(rig: &Rig, point: Vec3) -> [Vec3; 2] {
        [REACH, -REACH].map(|reach| point.with_y(rig.floor + reach * rig.leg_length))
    }

    fn height_at(&self, point: Vec3) -> f32 {
        self.point.y - (point - self.point).with_y(0.0).dot(self.normal) / self.normal.y
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Foothold {
    /// Above the model's own floor.
    height: f32,
    /// The level part of the ground's normal.
    slope: Vec3,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Footing {
    holds: [Foothold; 2],
    hips: f32,
    /// The ankle and toe of each foot on the last frame, before they were placed, in model space.
    pub contacts: [[Vec3; 2]; 2],
}

impl Footing {
    pub fn is_level(&self) -> bool {
        self.hips == 0.0 && self.holds == [Foothold::default(); 2]
    }

    /// `ground` is what lies under each of `contacts`.
    pub fn advance(&mut self, rig: &Rig, ground: [[Option<Ground>; 2]; 2], speed: f32, dt: f32) {
        let reach = REACH * rig.leg_length;
        for ((hold, ground), [ankle, _]) in self.holds.iter_mut().zip(ground).zip(self.contacts) {
            // A foot that spans two steps rests on the higher.
            let walkable = ground.into_iter().flatten().filter(|ground| ground.normal.y > LEAST_LEVEL);
            let highest = walkable.max_by(|a, b| a.height_at(ankle).total_cmp(&b.height_at(ankle)));
            let (height, normal) =
                highest.map_or((0.0, Vec3::Y), |ground| (ground.height_at(ankle) - rig.floor, ground.normal));
            hold.height = move_toward(
                hold.height,
                height.clamp(-reach, reach),
                (STEP_RATE * rig.leg_length + speed) * dt,
            );
            hold.slope = Vec3::from_array(
                [0, 1, 2].map(|axis| ease(hold.slope[axis], normal.with_y(0.0)[axis], TILT_SHARPNESS, dt)),
            );
        }
        self.hips = ease(self.hips, self.holds[0].height.min(self.holds[1].height), HIP_SHARPNESS, dt);
    }

    /// `squat` lowers the hips further, in model space.
    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose, squat: f32) {
        let (Some(hips), [left, right]) = (rig.hips, &rig.legs[..]) else { return };
        self.contacts = [left, right].map(|leg| leg.contacts(|joint| pose.place(joint)));
        let (Some(left_knee), Some(right_knee)) = (left.knee, right.knee) else { return };
        if self.is_level() && squat == 0.0 {
            return;
        }
        let legs = [(left, left_knee, 0), (right, right_knee, 1)].map(|(leg, knee, side)| {
            let (hold, [ankle, _], shin) = (self.holds[side], self.contacts[side], pose.place(knee));
            let normal = hold
                .slope
                .with_y((1.0 - hold.slope.length_squared()).max(LEAST_LEVEL * LEAST_LEVEL).sqrt())
                .normalize();
            // The ankle keeps its distance from the ground, which on a slope is more when measured upright.
            let sole = (ankle.y - rig.floor).min(rig.ankle_height);
            let goal = ankle + Vec3::Y * (hold.height + sole * (normal.y.recip() - 1.0));
            let rotation = Quat::from_rotation_arc(Vec3::Y, normal) * pose.place(leg.foot).rotation;
            Reach { leg, knee, ankle_on_shin: shin.vector_to_local(ankle - shin.position), goal, rotation }
        });
        pose.shift(hips, Vec3::Y * (self.hips - squat));
        legs.iter().for_each(|leg| leg.solve(rig, pose));
    }
}

/// A leg, and where its foot must go. The engine's solver needs the foot to hang from the shin; this does not.
struct Reach<'a> {
    leg: &'a Leg,
    knee: usize,
    ankle_on_shin: Vec3,
    goal: Vec3,
    rotation: Quat,
}

impl Reach<'_> {
    fn solve(&self, rig: &Rig, pose: &mut Pose) {
        let ankle = |pose: &Pose| pose.place(self.knee).point(self.ankle_on_shin);
        let (hip, knee) = (pose.position(self.leg.thigh), pose.position(self.knee));
        let (thigh, shin) = (hip.distance(knee), knee.distance(ankle(pose)));
        let Some(along) = (self.goal - hip).try_normalize() else { return };
        let span = hip.distance(self.goal).min(thigh + shin);
        let down = ((thigh * thigh - shin * shin + span * span) / (2.0 * span)).min(thigh).max(-thigh);
        let bend = (knee - hip).reject_from(ankle(pose) - hip) + rig.forward() * KNEE_BIAS * rig.leg_length;
        let out = bend.reject_from_normalized(along).normalize_or_zero();
        let new_knee = hip + along * down + out * (thigh * thigh - down * down).max(0.0).sqrt();
        aim(pose, self.leg.thigh, knee - hip, new_knee - hip);
        aim(pose, self.knee, ankle(pose) - new_knee, self.goal - new_knee);
        if self.leg.stump.is_none() {
            pose.shift(self.leg.foot, ankle(pose) - pose.position(self.leg.foot));
            pose.turn(self.leg.foot, self.rotation * pose.place(self.leg.foot).rotation.inverse());
        }
    }
}

fn aim(pose: &mut Pose, joint: usize, from: Vec3, to: Vec3) {
    if let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) {
        pose.turn(joint, Quat::from_rotation_arc(from, to));
    }
}

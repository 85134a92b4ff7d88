//! Bends a leg so that its foot gets to a goal. The engine's solver needs the foot to hang from the shin; this does not.

use glam::{Quat, Vec3};

use super::limbs::Leg;
use super::rig::Rig;
use super::skeleton::Pose;

/// A straight knee bends forwards, as if it were already this share of a leg ahead.
const KNEE_BIAS: f32 = 0.02;

pub struct Reach {
    leg: Leg,
    knee: usize,
    ankle_on_shin: Vec3,
    goal: Vec3,
    rotation: Quat,
}

impl Reach {
    /// `goal` and `rotation` are the ankle's, in model space. Make it before moving the hips. `None` without a knee.
    pub fn new(leg: Leg, pose: &Pose, goal: Vec3, rotation: Quat) -> Option<Self> {
        let knee = leg.knee?;
        let (shin, [ankle, _]) = (pose.place(knee), leg.contacts(|joint| pose.place(joint)));
        Some(Self { leg, knee, ankle_on_shin: shin.vector_to_local(ankle - shin.position), goal, rotation })
    }

    pub fn solve(&self, rig: &Rig, pose: &mut Pose) {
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

pub fn aim(pose: &mut Pose, joint: usize, from: Vec3, to: Vec3) {
    if let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) {
        pose.turn(joint, Quat::from_rotation_arc(from, to));
    }
}

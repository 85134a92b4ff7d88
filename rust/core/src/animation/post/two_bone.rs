//! Two-bone IK. The engine's solver needs a foot to hang from its shin; this one does not.

use glam::{Quat, Vec3};

use crate::animation::rig::{Leg, Pose, Rig};

/// A straight knee bends forwards, as if it were already this share of a leg ahead.
const KNEE_BIAS: f32 = 0.02;

pub struct LegIk {
    leg: Leg,
    knee: usize,
    ankle_on_shin: Vec3,
    goal: Vec3,
    rotation: Quat,
}

impl LegIk {
    /// `goal` and `rotation` are the ankle's, in model space. Make it before moving the hips. `None` without a knee.
    pub fn new(leg: Leg, pose: &Pose, goal: Vec3, rotation: Quat) -> Option<Self> {
        let knee = leg.knee?;
        let (shin, [ankle, _]) = (pose.place(knee), leg.contacts(|joint| pose.place(joint)));
        Some(Self { leg, knee, ankle_on_shin: shin.vector_to_local(ankle - shin.position), goal, rotation })
    }

    pub fn solve(&self, rig: &Rig, pose: &mut Pose) {
        self.solve_toward(rig.forward(), rig.leg_length, pose);
    }

    /// `front` is the way that the knee goes if it is straight.
    pub fn solve_toward(&self, front: Vec3, leg_length: f32, pose: &mut Pose) {
        let ankle = |pose: &Pose| pose.place(self.knee).point(self.ankle_on_shin);
        let (hip, knee) = (pose.position(self.leg.thigh), pose.position(self.knee));
        let bend = (knee - hip).reject_from(ankle(pose) - hip) + front * KNEE_BIAS * leg_length;
        let Some(new_knee) = bend_to([hip, knee, ankle(pose)], self.goal, bend) else { return };
        aim(pose, self.leg.thigh, knee - hip, new_knee - hip);
        aim(pose, self.knee, ankle(pose) - new_knee, self.goal - new_knee);
        if self.leg.stump.is_none() {
            pose.shift(self.leg.foot, ankle(pose) - pose.position(self.leg.foot));
            pose.turn(self.leg.foot, self.rotation * pose.place(self.leg.foot).rotation.inverse());
        }
    }
}

/// Where the middle joint of a limb goes, toward `pole`, for its end to get as near to `goal` as it can.
pub fn bend_to([top, middle, end]: [Vec3; 3], goal: Vec3, pole: Vec3) -> Option<Vec3> {
    let (along, upper, lower) = ((goal - top).try_normalize()?, top.distance(middle), middle.distance(end));
    let span = top.distance(goal).min(upper + lower);
    let down = ((upper * upper - lower * lower + span * span) / (2.0 * span)).min(upper).max(-upper);
    let out = pole.reject_from_normalized(along).normalize_or_zero();
    Some(top + along * down + out * (upper * upper - down * down).max(0.0).sqrt())
}

pub fn aim(pose: &mut Pose, joint: usize, from: Vec3, to: Vec3) {
    if let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) {
        pose.turn(joint, Quat::from_rotation_arc(from, to));
    }
}

/// Shares a turn, given as an axis with the angle as its length, among the joints.
pub fn bend_spine(spine: &[usize], pose: &mut Pose, turn: Vec3) {
    if turn != Vec3::ZERO {
        spine.iter().for_each(|&joint| pose.turn(joint, Quat::from_scaled_axis(turn / spine.len() as f32)));
    }
}

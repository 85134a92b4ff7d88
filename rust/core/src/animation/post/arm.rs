//! An arm of any rig, and the place in its fist where an item goes.

use glam::{Mat3, Quat, Vec3};

use super::two_bone::{aim, bend_to};
use crate::animation::rig::{Pose, Rig, Side, Skeleton, Trs};

/// The middle of the fist is this share of the arm's length past the wrist.
const PALM: f32 = 0.14;
/// An arm that locks straight snaps visibly, so it stops at this share of its length.
const STRAIGHTEST: f32 = 0.98;

#[derive(Debug, Clone, Copy)]
pub struct Arm {
    pub shoulder: usize,
    elbow: usize,
    pub hand: usize,
    pub length: f32,
    /// From the hand to its grip, whose -Z is the way the knuckles point and whose +Y is the thumb's side.
    to_grip: Quat,
}

impl Arm {
    pub fn of(rig: &Rig, skeleton: &Skeleton, side: Side) -> Option<Self> {
        let (joints, rest) = (rig.arms.get(side as usize)?, skeleton.rest_pose());
        let (shoulder, elbow, hand) = (joints.upper, joints.lower, joints.hand);
        let span = |from: usize, to: usize| rest.position(from).distance(rest.position(to));
        // In a T-pose, an A-pose or with hanging arms, the thumbs point forwards.
        let back = (rest.position(elbow) - rest.position(hand)).try_normalize()?;
        let thumb = rig.forward().reject_from_normalized(back).normalize_or(back.any_orthonormal_vector());
        let grip = Quat::from_mat3(&Mat3::from_cols(thumb.cross(back), thumb, back));
        let length = span(shoulder, elbow) + span(elbow, hand);
        Some(Self { shoulder, elbow, hand, length, to_grip: rest.place(hand).rotation.inverse() * grip })
    }

    /// In model space.
    pub fn grip(&self, pose: &Pose) -> Trs {
        let hand = pose.place(self.hand);
        let rotation = hand.rotation * self.to_grip;
        Trs { position: hand.position + self.palm(rotation), rotation, scale: Vec3::ONE }
    }

    /// How much too far away a grip is.
    pub fn shortfall(&self, pose: &Pose, grip: Trs) -> f32 {
        let wrist = grip.position - self.palm(grip.rotation);
        (pose.position(self.shoulder).distance(wrist) - self.length * STRAIGHTEST).max(0.0)
    }

    /// Brings the fist `weight` of the way to `grip`. The elbow bends toward `pole`, or else as it does now.
    pub fn reach(&self, pose: &mut Pose, grip: Trs, pole: Option<Vec3>, weight: f32) {
        let [shoulder, elbow, wrist] =
            [self.shoulder, self.elbow, self.hand].map(|joint| pose.position(joint));
        let rotation = self.grip(pose).rotation.slerp(grip.rotation, weight);
        let goal = wrist.lerp(grip.position - self.palm(grip.rotation), weight);
        self.bend(pose, [shoulder, elbow, wrist], goal, pole, weight);
        pose.turn(self.hand, rotation * self.grip(pose).rotation.inverse());
    }

    /// As `reach` for a point, with the wrist as it is.
    pub fn touch(&self, pose: &mut Pose, point: Vec3, pole: Vec3, weight: f32) {
        let [shoulder, elbow] = [self.shoulder, self.elbow].map(|joint| pose.position(joint));
        let fist = self.grip(pose).position;
        let goal = shoulder
            + (fist.lerp(point, weight) - shoulder)
                .clamp_length_max(self.span() * STRAIGHTEST.max(1.0 - weight));
        self.bend(pose, [shoulder, elbow, fist], goal, Some(pole), weight);
    }

    /// From the shoulder to the fist of a straight arm.
    pub fn span(&self) -> f32 {
        self.length * (1.0 + PALM)
    }

    /// Takes the last of `points`, which moves with the forearm, to `goal`.
    fn bend(&self, pose: &mut Pose, points: [Vec3; 3], goal: Vec3, pole: Option<Vec3>, weight: f32) {
        let [shoulder, elbow, end] = points;
        let in_forearm = pose.place(self.elbow).rotation.inverse() * (end - elbow);
        let bend = (elbow - shoulder).reject_from(end - shoulder).normalize_or_zero();
        let Some(new_elbow) = bend_to(points, goal, bend.lerp(pole.unwrap_or(bend), weight)) else { return };
        aim(pose, self.shoulder, elbow - shoulder, new_elbow - shoulder);
        aim(pose, self.elbow, pose.place(self.elbow).rotation * in_forearm, goal - new_elbow);
    }

    /// From the wrist to the fist.
    pub fn palm(&self, grip: Quat) -> Vec3 {
        grip * Vec3::NEG_Z * PALM * self.length
    }
}

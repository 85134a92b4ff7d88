//! A skeleton that has a person's parts, and how each of its joints lies against a T-pose.

use glam::{Mat3, Quat, Vec3};

use super::volume::{SkinPoint, Volume};
use super::{arms, legs};
use crate::animation::math::ramp;
use crate::animation::rig::{Pose, Rig, Skeleton, Trs};

/// The cosine of the most that a person's trunk leans.
const UPRIGHT: f32 = 0.6;
/// An arm is at least this share of a leg long.
const SHORTEST_ARM: f32 = 0.3;
/// A knee or an elbow that is bent by more than these radians begins to show its hinge, and shows it for sure.
const BENT: [f32; 2] = [0.25, 0.5];

#[derive(Clone)]
pub struct Humanoid {
    pub rig: Rig,
    pub(super) skeleton: Skeleton,
    /// The pose that it was measured in. Joints with no role stay in it.
    pub(super) reference: Vec<Trs>,
    /// From the facing frame to model space.
    pub(super) facing: Quat,
    /// For each joint, from its anatomical axes to its own.
    pub(super) axes: Vec<Quat>,
    pub(super) hips: usize,
    pub(super) head: usize,
    /// The hips and the spine, each with the share of the way to the shoulders at which it ends.
    pub(super) trunk: Vec<(usize, f32)>,
    /// On the ground between the hips, in the facing frame.
    pub(super) origin: Vec3,
    /// The thigh and the shin together.
    pub(super) leg: f32,
    pub(super) feet: [legs::Foot; 2],
    pub(super) arms: [arms::ArmShape; 2],
    pub(super) volume: Volume,
}

impl Humanoid {
    /// None for a creature, and for a figure that lacks knees or elbows.
    pub(super) fn in_pose(pose: &Pose, rig: Rig) -> Option<Self> {
        let (facing, skeleton) = (rig.facing_to_model(), pose.skeleton);
        let placed = pose.place_all(Trs { rotation: facing.inverse(), ..Trs::IDENTITY });
        let at = |joint: usize| placed[joint].position;
        let (hips, head, [left, right], [left_arm, right_arm]) =
            (rig.hips?, rig.head?, &rig.legs[..], &rig.arms[..])
        else {
            return None;
        };
        let feet = [legs::Foot::of(left, &placed, rig.floor)?, legs::Foot::of(right, &placed, rig.floor)?];
        let (leg, pelvis) = (feet[0].leg.midpoint(feet[1].leg), at(left.thigh).midpoint(at(right.thigh)));
        let shoulders = at(left_arm.upper).midpoint(at(right_arm.upper));
        let is_upright = |top: Vec3| (top - pelvis).normalize_or_zero().y > UPRIGHT;
        let arm =
            at(left_arm.upper).distance(at(left_arm.lower)) + at(left_arm.lower).distance(at(left_arm.hand));
        if !(is_upright(at(head)) && is_upright(shoulders) && arm > SHORTEST_ARM * leg && leg.is_normal()) {
            return None;
        }

        let mut frames = vec![Quat::IDENTITY; placed.len()];
        rig.legs.iter().zip(&feet).for_each(|(leg, foot)| legs::find_frames(leg, foot, &placed, &mut frames));
        let arms =
            [0, 1].map(|side| arms::find_frames(&rig.arms[side], side, skeleton, &placed, &mut frames));
        let joints: Vec<usize> = [hips].into_iter().chain(rig.spine.iter().copied()).collect();
        let ends = joints[1..].iter().map(|&joint| ramp(at(joint).y, pelvis.y, shoulders.y)).chain([1.0]);
        Some(Self {
            axes: placed
                .iter()
                .zip(frames)
                .map(|(joint, frame)| (joint.rotation.inverse() * frame).normalize())
                .collect(),
            trunk: joints.iter().copied().zip(ends).collect(),
            skeleton: skeleton.clone(),
            reference: pose.locals.clone(),
            origin: pelvis.with_y(rig.floor),
            volume: Volume::default(),
            rig,
            facing,
            hips,
            head,
            leg,
            feet,
            arms,
        })
    }

    /// Learns the body's bulk, to keep it out of the floor and the hands out of it.
    pub fn take_skin(&mut self, points: &[SkinPoint]) {
        self.volume = Volume::of(self, points);
    }

    pub(in crate::animation) fn pose(&self) -> Pose<'_> {
        Pose { skeleton: &self.skeleton, locals: self.reference.clone() }
    }

    pub(super) fn chest(&self) -> usize {
        self.rig.spine.last().copied().unwrap_or(self.hips)
    }

    /// The reference pose, with the anatomical rotations that are given.
    pub(super) fn pose_with(&self, wanted: &[Option<Quat>]) -> Pose<'_> {
        let (mut pose, mut turned) = (self.pose(), Vec::<Quat>::with_capacity(wanted.len()));
        for (joint, local) in pose.locals.iter_mut().enumerate() {
            let parent = self.skeleton.joints[joint].parent.map_or(Quat::IDENTITY, |parent| turned[parent]);
            if let Some(rotation) = wanted[joint] {
                local.rotation =
                    (parent.inverse() * self.facing * rotation * self.axes[joint].inverse()).normalize();
            }
            turned.push(parent * local.rotation);
        }
        pose
    }
}

/// The frames of a limb's two bones. In a T-pose it points `along`, and its second bone bends toward `bend`.
pub(super) fn limb_frames([top, middle, end]: [Vec3; 3], along: Vec3, bend: Vec3) -> [Quat; 2] {
    let (upper, lower) = ((middle - top).normalize_or(along), (end - middle).normalize_or(along));
    let unrolled = Quat::from_rotation_arc(along, upper);
    let hinged = frame_between([along, bend], [upper, lower]).unwrap_or(unrolled);
    let first = unrolled.slerp(hinged, ramp(upper.angle_between(lower), BENT[0], BENT[1]));
    [first, aimed(first, along, lower)]
}

/// `frame`, turned the shortest way for its `axis` to point in `direction`.
pub(super) fn aimed(frame: Quat, axis: Vec3, direction: Vec3) -> Quat {
    direction
        .try_normalize()
        .map_or(frame, |direction| Quat::from_rotation_arc(frame * axis, direction) * frame)
        .normalize()
}

/// The rotation that takes the first of two directions exactly to another, and the second as near as it can.
pub(super) fn frame_between(from: [Vec3; 2], to: [Vec3; 2]) -> Option<Quat> {
    let basis = |[first, second]: [Vec3; 2]| {
        let first = first.try_normalize()?;
        let second = second.reject_from_normalized(first).try_normalize()?;
        Some(Quat::from_mat3(&Mat3::from_cols(first, second, first.cross(second))))
    };
    Some((basis(to)? * basis(from)?.inverse()).normalize())
}

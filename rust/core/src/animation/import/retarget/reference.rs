//! Chooses the pose in which a humanoid is measured. A file's rest pose may be any frame of any clip.

use std::f32::consts::FRAC_PI_6;

use glam::{Mat3, Quat, Vec3};

use super::humanoid::frame_between;
use super::{Frame, Humanoid};
use crate::animation::import::clip::Clip;
use crate::animation::import::clip_cache::{ClipCache, ClipSource};
use crate::animation::import::{Profile, find_named_bones, find_rig};
use crate::animation::rig::{Pose, Skeleton, Trs};

/// Below the first unevenness a pose is as good as any. Above the second it is in the middle of a move.
const NEUTRAL: f32 = 0.12;
const POSED: f32 = 0.7;
const MOST_POSE_CLIPS: usize = 3;
/// An ankle is usually this share of a leg above the ground, and never above the second.
const ANKLE_HEIGHTS: [f32; 2] = [0.11, 0.55];
/// A bind pose whose legs are longer or shorter by more than this share is in other units.
const SAME_SIZE: f32 = 0.1;

impl Humanoid {
    /// `clips` are those that came with the skeleton. `bound` is the pose that its skin was bound in.
    pub fn find(
        skeleton: &Skeleton,
        bound: Option<Vec<Trs>>,
        clips: &dyn ClipSource,
        profile: &Profile,
    ) -> Option<Self> {
        let (clips, named) = (ClipCache::new(clips), find_named_bones(skeleton, profile, &mut Vec::new()));
        let stills =
            (0..clips.names.len()).filter(|&clip| clips.names[clip].is_reference()).take(MOST_POSE_CLIPS);
        let played = stills
            .chain(std::iter::once_with(|| clips.idle()).flatten())
            .map(|clip| clips.clip(clip).pose(skeleton, 0));
        let size =
            |pose: &Pose| skeleton.body().map(|joint| pose.locals[joint].position.length()).sum::<f32>();
        let bound = bound.map(|locals| Pose { skeleton, locals });
        let bound = bound.filter(|bound| (size(bound) / size(&skeleton.rest_pose()) - 1.0).abs() < SAME_SIZE);
        let mut best: Option<(Self, f32)> = None;
        for pose in [skeleton.rest_pose()].into_iter().chain(bound).chain(played) {
            let Some(figure) = Self::in_pose(&pose, find_rig(&pose, &named, profile, &clips)) else {
                continue;
            };
            // A skin may have been bound in another space than the skeleton's.
            if best
                .as_ref()
                .is_some_and(|(best, _)| (best.rig.floor - figure.rig.floor).abs() > SAME_SIZE * figure.leg)
            {
                continue;
            }
            let unevenness = figure.unevenness();
            if unevenness < NEUTRAL {
                return Some(figure);
            }
            best = best.filter(|best| best.1 <= unevenness).or(Some((figure, unevenness)));
        }
        best.map(|(figure, unevenness)| if unevenness > POSED { figure.straightened() } else { figure })
    }

    /// Sets the ground where a clip of standing or walking has it, for a skeleton whose proportions are only a guess.
    pub fn standing_as_in(mut self, clip: &Clip) -> Self {
        let ankles = clip.frames().map(|frame| Frame::of(&self, &clip.pose(&self.skeleton, frame)));
        let lowest = ankles.map(|frame| frame.ankle(0).y.min(frame.ankle(1).y)).fold(f32::MAX, f32::min);
        self.origin.y += lowest - self.feet[0].ankle_height;
        self
    }

    /// How far the two sides are from mirroring each other, and the feet from the ground, in legs.
    fn unevenness(&self) -> f32 {
        let (frame, rig) = (Frame::of(self, &self.pose()), &self.rig);
        let mirrored = |left: Vec3, right: Vec3| left.distance(right * Vec3::new(-1.0, 1.0, 1.0));
        let pairs =
            [[self.feet[0].knee, self.feet[1].knee], [rig.arms[0].lower, rig.arms[1].lower], [self.head; 2]];
        let uneven: f32 =
            pairs.iter().map(|&[left, right]| mirrored(frame.position(left), frame.position(right))).sum();
        let ankle = self.feet[0].ankle_height;
        let astray =
            (ankle - ankle.clamp(0.0, ANKLE_HEIGHTS[1] * self.leg)).abs() + frame.ankle(0).z.abs() / 4.0;
        (uneven + mirrored(frame.ankle(0), frame.ankle(1)) + astray) / self.leg
    }

    /// Stands it up straight, going by its shape, and by the habit of giving a joint an axis along its bone.
    fn straightened(self) -> Self {
        let (frame, rig) = (Frame::of(&self, &self.pose()), &self.rig);
        let across = |left: usize, right: usize| frame.position(left) - frame.position(right);
        let snapped = |joint: usize, up: Vec3, left: Vec3| {
            let guess = frame_between([Vec3::X, Vec3::Y], [left, up]).unwrap_or_default();
            nearest_axes(frame.placed[joint].rotation.inverse() * guess)
        };
        let (hips, shoulders) =
            (across(rig.legs[0].thigh, rig.legs[1].thigh), across(rig.arms[0].upper, rig.arms[1].upper));
        let up = frame.position(self.head) - frame.pelvis();
        let mut upright = self.clone();
        let mut wanted = vec![None; self.axes.len()];
        for (joint, height) in self
            .trunk
            .iter()
            .copied()
            .chain(rig.neck.into_iter().chain([self.head]).map(|joint| (joint, 1.0)))
        {
            upright.axes[joint] =
                snapped(joint, up, hips.normalize_or_zero().lerp(shoulders.normalize_or_zero(), height));
            wanted[joint] = Some(Quat::IDENTITY);
        }
        for (side, (leg, foot)) in rig.legs.iter().zip(&self.feet).enumerate() {
            // A toe joint is usually about a third of a right angle below its ankle.
            let (shin, toe) =
                (frame.rotation(foot.knee), leg.toe.map(|toe| frame.position(toe) - frame.ankle(side)));
            let usual = Quat::from_rotation_x(FRAC_PI_6) * Vec3::Z;
            let flat =
                toe.and_then(|toe| frame_between([usual, Vec3::X], [toe, shin * Vec3::X])).unwrap_or(shin);
            upright.axes[leg.foot] = frame.placed[leg.foot].rotation.inverse() * flat;
            [leg.thigh, foot.knee, leg.foot]
                .into_iter()
                .for_each(|joint| wanted[joint] = Some(Quat::IDENTITY));
        }
        rig.arms
            .iter()
            .flat_map(|arm| [arm.upper, arm.lower])
            .for_each(|joint| wanted[joint] = Some(Quat::IDENTITY));
        let mut pose = upright.pose_with(&wanted);
        let stood = Frame::of(&upright, &pose);
        let sink = stood.ankle(0).y - ANKLE_HEIGHTS[0] * self.leg;
        let back = self.facing * (stood.pelvis() + self.origin).with_y(sink);
        pose.shift(self.hips, -back);
        Self::in_pose(&pose, self.rig.clone()).unwrap_or(self)
    }
}

/// The nearest rotation that takes axes to axes.
fn nearest_axes(rotation: Quat) -> Quat {
    let snap = |way: Vec3| Vec3::AXES[way.abs().max_position()] * way[way.abs().max_position()].signum();
    let (x, y) = (snap(rotation * Vec3::X), snap(rotation * Vec3::Y));
    if x.dot(y) == 0.0 { Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))) } else { rotation }
}

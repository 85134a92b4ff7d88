//! Tells a clip that was made for another rest pose by what it does to the body.

use glam::Vec3;

use super::{Frame, Humanoid};
use crate::animation::import::clip::Clip;
use crate::animation::rig::ArmJoints;

/// A clip is at fault only if the body is out of joint at each of this many moments, as a roll or a death may be at one.
const MOMENTS: usize = 5;
/// In radians: the most that the chest turns from the hips, the head from the chest, a thigh about itself and a foot
/// from its shin.
const MOST_SPINE: f32 = 1.75;
const MOST_NECK: f32 = 2.1;
const MOST_THIGH_ROLL: f32 = 1.9;
const MOST_ANKLE: f32 = 2.3;
/// The sines of the most that a knee bends the wrong way, and that a thigh rises behind or beside the hips.
const MOST_KNEE: f32 = 0.7;
const MOST_THIGH_RISE: f32 = 0.4;
/// The hips are never further than these many legs below the ground, or above it.
const HIP_HEIGHTS: [f32; 2] = [-0.5, 6.0];
/// The cosine of the most that one who stands or walks leans, and the least height of its hips, in legs.
const UPRIGHT: f32 = 0.25;
const LOWEST_STANCE: f32 = 0.2;
/// In legs: the most that the lowest step of one who stands or walks misses the ground by.
const MOST_GAP: f32 = 0.25;
/// In legs: the most that its elbow stays above its shoulder.
const MOST_ELBOW: f32 = 0.05;
/// The most that a leg is stretched or squashed, as a share of its length.
const MOST_STRETCH: f32 = 0.35;

impl Humanoid {
    /// Whether a body can do what the clip does. One that `stands` must be on its feet.
    pub fn can_play(&self, clip: &Clip, stands: bool) -> bool {
        self.moments(clip).any(|frame| self.is_in_joint(&frame) && (!stands || self.is_standing(&frame)))
    }

    /// Whether a clip of standing or walking has the feet on the ground, the knees above it and no arm held up.
    pub fn stands_naturally(&self, clip: &Clip) -> bool {
        let ankles = self.moments(clip).map(|frame| frame.ankle(0).y.min(frame.ankle(1).y));
        let gap = ankles.fold(f32::MAX, f32::min) - self.feet[0].ankle_height;
        let kneels =
            |frame: Frame| self.feet.iter().any(|foot| frame.position(foot.knee).y < foot.ankle_height);
        let is_raised = |arm: &ArmJoints| {
            self.moments(clip).all(|frame| {
                frame.position(arm.lower).y > frame.position(arm.upper).y + MOST_ELBOW * self.leg
            })
        };
        gap.abs() < MOST_GAP * self.leg
            && !self.rig.arms.iter().any(is_raised)
            && !self.moments(clip).any(kneels)
    }

    fn moments(&self, clip: &Clip) -> impl Iterator<Item = Frame<'_>> {
        (0..MOMENTS)
            .map(|index| Frame::of(self, &clip.pose(&self.skeleton, clip.intervals * index / MOMENTS)))
    }

    fn is_standing(&self, frame: &Frame) -> bool {
        (frame.position(self.head) - frame.pelvis()).normalize_or_zero().y > UPRIGHT
            && frame.pelvis().y > LOWEST_STANCE * self.leg
    }

    fn is_in_joint(&self, frame: &Frame) -> bool {
        let hips = frame.rotation(self.hips);
        let turn = |from: usize, to: usize| frame.rotation(from).angle_between(frame.rotation(to));
        let is_sound = |side: usize| {
            let (leg, knee) = (self.rig.legs[side], self.feet[side].knee);
            let thigh = hips.inverse() * frame.rotation(leg.thigh);
            let (down, shin) = (
                thigh * Vec3::NEG_Y,
                frame.rotation(leg.thigh).inverse() * frame.rotation(knee) * Vec3::NEG_Y,
            );
            let length = frame.position(knee).distance(frame.position(leg.thigh))
                + frame.position(knee).distance(frame.ankle(side));
            (length / self.leg - 1.0).abs() < MOST_STRETCH
                && (down.y < MOST_THIGH_RISE || down.z > MOST_THIGH_RISE)
                && (thigh * Vec3::X).angle_between(Vec3::X) < MOST_THIGH_ROLL
                && shin.z < MOST_KNEE
                && turn(knee, leg.foot) < MOST_ANKLE
        };
        (HIP_HEIGHTS[0]..HIP_HEIGHTS[1]).contains(&(frame.pelvis().y / self.leg))
            && turn(self.hips, self.chest()) < MOST_SPINE
            && turn(self.chest(), self.head) < MOST_NECK
            && is_sound(0)
            && is_sound(1)
    }
}

//! Clips for empty hands: the sword arm's share of others taken out, and blows.

use super::stances::stand;
use crate::motion::{Clip, Pose};
use crate::rig::Bone::{Hand, LowerArm, Shoulder, UpperArm};
use crate::rig::Side::{self, Left, Right};
use glam::Quat;

/// The right arm does what the left does, `delay` frames later in a loop.
fn mirror_left_arm(mut clip: Clip, delay: usize) -> Clip {
    let original = clip.frames.clone();
    for (index, frame) in clip.frames.iter_mut().enumerate() {
        let other = &original[if delay == 0 { index } else { (index + delay) % (original.len() - 1) }];
        for bone in [Shoulder(Left), UpperArm(Left), LowerArm(Left), Hand(Left)] {
            frame.set_local(bone.opposite(), Right.mirror(other.local(bone)));
        }
    }
    clip
}

pub fn both_arms(clip: Clip) -> Clip {
    mirror_left_arm(clip, 0)
}

pub fn gait(clip: Clip) -> Clip {
    let half = (clip.frames.len() - 1) / 2;
    mirror_left_arm(clip, half)
}

pub fn straight_wrist(mut clip: Clip) -> Clip {
    clip.frames.iter_mut().for_each(|frame| frame.set_local(Hand(Right), Quat::IDENTITY));
    clip
}

pub(super) fn at_ease() -> Pose {
    stand().arm(Right, -5.0, 13.0, -12.0, 24.0).wrist(Right, 0.0, 0.0)
}

/// The fist is up beside the chin.
fn guarding(pose: Pose, side: Side) -> Pose {
    pose.shoulder(side, 3.0, 4.0, 0.0).arm(side, 24.0, 16.0, -16.0, 122.0)
}

/// A straight blow. `turn` is how far the chest turns into it, in degrees.
fn straight(role: &'static str, side: Side, turn: f32) -> Clip {
    let toward = -side.sign();
    let guard = guarding(guarding(at_ease(), Left), Right);
    let wound = guard
        .hips(-0.03, -0.07, -0.03)
        .pelvis(3.0, -6.0 - 10.0 * toward, 0.0)
        .spine(2.0, -18.0 * toward, 0.0)
        .gaze(5.0, 0.0, 0.0)
        .arm(side, -14.0, 24.0, -12.0, 124.0)
        .foot(Left, 0.155, 0.05, 0.1);
    let landed = guard
        .hips(0.02, -0.11, 0.14)
        .foot(Left, 0.16, 0.0, 0.3)
        .pelvis(8.0, 0.42 * turn * toward, 0.0)
        .spine(8.0, 0.58 * turn * toward, -3.0 * toward)
        .gaze(6.0, 4.0 * toward, 0.0)
        .shoulder(side, 7.0, 16.0, 0.8 * turn)
        .arm(side, 100.0, 0.0, -35.0, 5.0)
        .wrist(side, -50.0, 0.0)
        .ankle(Right, 28.0, 8.0);
    let driving = Pose::between(&[(0.0, wound), (1.0, landed)], 0.5)
        .shoulder(side, 5.0, 4.0, 12.0)
        .arm(side, 36.0, 16.0, -22.0, 98.0);
    let held = landed.plus(Pose::ZERO.spine(1.0, 2.0 * toward, 0.0).arm(side, -5.0, 0.0, 0.0, 8.0));
    let drawn_back = guard
        .hips(-0.01, -0.06, 0.05)
        .foot(Left, 0.155, 0.045, 0.16)
        .pelvis(4.0, 4.0 * toward, 0.0)
        .spine(3.0, 8.0 * toward, 0.0)
        .arm(side, 24.0, 18.0, -18.0, 96.0);
    let keys = [
        (0.0, at_ease()),
        (0.13, wound),
        (0.185, driving),
        (0.235, landed),
        (0.32, held),
        (0.44, drawn_back),
        (0.6, at_ease()),
    ];
    Clip::keyed(role, &keys)
}

pub fn jab() -> Clip {
    straight("punch", Left, 46.0)
}

pub fn cross() -> Clip {
    straight("attack", Right, 44.0)
}

/// A front kick with the right leg.
pub fn kick() -> Clip {
    let guard = guarding(guarding(at_ease(), Left), Right);
    let shifted = guard.hips(0.07, -0.06, 0.02).pelvis(4.0, -8.0, 0.0).ankle(Right, 24.0, 10.0);
    let chambered = guard
        .hips(0.1, -0.04, 0.03)
        .pelvis(-8.0, 4.0, -3.0)
        .spine(10.0, -8.0, 3.0)
        .foot(Right, -0.06, 0.5, 0.24)
        .ankle(Right, 26.0, 0.0);
    let extended = chambered
        .hips(0.1, -0.06, 0.1)
        .pelvis(-26.0, 14.0, -4.0)
        .spine(14.0, -22.0, 4.0)
        .gaze(6.0, 0.0, 0.0)
        .arm(Right, -28.0, 26.0, -10.0, 56.0)
        .foot(Right, -0.02, 0.84, 0.9)
        .ankle(Right, -52.0, 0.0);
    let keys = [
        (0.0, at_ease()),
        (0.1, shifted),
        (0.22, chambered),
        (0.32, extended),
        (0.38, extended),
        (0.52, chambered),
        (0.68, shifted),
        (0.8, at_ease()),
    ];
    Clip::keyed("kick", &keys)
}

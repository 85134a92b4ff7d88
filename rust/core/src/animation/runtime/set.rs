//! What all characters of one model share.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::clip::{BakedClip, ClipId};
use super::layer_effects::pose_of;
use super::stance::Stance;
use crate::animation::rig::{Masks, Pose, Rig, Skeleton, Trs};

/// A clone shares the clips, so one with other speeds in its `stances` costs little.
#[derive(Debug, Clone)]
pub struct AnimSet {
    pub skeleton: Arc<Skeleton>,
    pub rest: Arc<[Trs]>,
    pub rig: Rig,
    pub masks: Masks,
    pub stances: Vec<Stance>,
    /// The clip of each `MotionState` but the first, which plays a stance.
    pub(super) states: [ClipId; 5],
    /// An action is baked when it is first played.
    clips: Arc<[OnceLock<BakedClip>]>,
    moved: Arc<[[AtomicBool; 3]]>,
}

impl AnimSet {
    pub fn new(
        skeleton: Skeleton,
        rig: Rig,
        stances: Vec<Stance>,
        states: [ClipId; 5],
        clips: usize,
    ) -> Self {
        Self {
            rest: skeleton.rest_pose().locals.into(),
            masks: Masks::new(&skeleton, &rig),
            clips: (0..clips).map(|_| OnceLock::new()).collect(),
            moved: skeleton.joints.iter().map(|_| Default::default()).collect(),
            skeleton: skeleton.into(),
            rig,
            stances,
            states,
        }
    }

    pub fn add(&self, id: ClipId, clip: BakedClip) {
        for (kind, channels) in clip.channels.iter().enumerate() {
            channels.joints().for_each(|joint| self.moved[joint][kind].store(true, Relaxed));
        }
        self.clips[id.0].get_or_init(|| clip);
    }

    pub fn clip(&self, id: ClipId) -> &BakedClip {
        self.clips[id.0].get().expect("a clip is added before it is played")
    }

    pub fn standing_pose(&self) -> Pose<'_> {
        pose_of(self, self.stances[0].idle, 0.0)
    }

    /// Whether a pose has its belly nearer to the ground than its back.
    pub fn is_face_down(&self, locals: &[Trs]) -> bool {
        let Some(hips) = self.rig.hips else { return false };
        let standing = self.standing_pose().place(hips).rotation;
        (self.skeleton.place(hips, |joint| locals[joint]).rotation * standing.inverse() * self.rig.forward())
            .y
            < 0.0
    }

    pub fn is_moved(&self, joint: usize) -> bool {
        self.moved[joint].iter().any(|is_moved| is_moved.load(Relaxed))
    }

    /// For each joint, whether any clip changes its position, its rotation and its scale.
    pub fn moved(&self) -> impl Iterator<Item = [bool; 3]> {
        self.moved.iter().map(|kinds| kinds.each_ref().map(|is_moved| is_moved.load(Relaxed)))
    }
}

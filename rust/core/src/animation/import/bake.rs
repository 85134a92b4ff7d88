//! Turns segments into the form that plays.

use glam::Vec3A;

use super::analysis::Analysis;
use super::clip::Track;
use super::segment::Segment;
use crate::animation::math::log;
use crate::animation::rig::{Skeleton, Trs};
use crate::animation::runtime::{AnimSet, BakedClip, Channels, ClipId, MotionState};

impl Segment {
    /// `keys` are the times of its events, in order.
    pub fn bake(&self, skeleton: &Skeleton, keys: Vec<f32>) -> BakedClip {
        let mut tracks = self.clip.tracks.clone();
        tracks.iter_mut().for_each(Track::trim);
        let channels = |kind: usize, offsets: fn(&Track, Trs) -> Vec<Vec3A>| {
            let joints = tracks.iter().zip(&skeleton.joints).enumerate();
            let moved = joints.filter(|(_, (track, joint))| track.leaves(joint.rest)[kind]);
            Channels::new(moved.map(|(index, (track, joint))| (index, offsets(track, joint.rest))))
        };
        BakedClip {
            length: self.clip.length,
            intervals: self.clip.intervals,
            looping: self.looping,
            channels: [
                channels(0, |track, rest| {
                    track.positions.iter().map(|&at| (at - rest.position).into()).collect()
                }),
                channels(1, |track, rest| {
                    track.rotations.iter().map(|&turn| log(rest.rotation.inverse() * turn)).collect()
                }),
                channels(2, |track, rest| {
                    track.scales.iter().map(|&size| (size - rest.scale).into()).collect()
                }),
            ],
            keys,
            root_motion: self.root_motion.clone(),
        }
    }
}

impl Analysis {
    /// The set has room for an action from each of the model's `clip_count` clips. `keys_of` is asked once for each
    /// segment, in order.
    pub fn bake(
        &self,
        skeleton: &Skeleton,
        clip_count: usize,
        mut keys_of: impl FnMut(&str, &Segment) -> Vec<f32>,
    ) -> AnimSet {
        let states = MotionState::ALL.map(|state| self.find_segment(state.name()).unwrap_or_default());
        let count = self.segments.len() + clip_count;
        let set = AnimSet::new(skeleton.clone(), self.rig.clone(), self.stances.clone(), states, count);
        for (index, (name, segment)) in self.segments.iter().enumerate() {
            set.add(ClipId(index), segment.bake(skeleton, keys_of(name, segment)));
        }
        set
    }

    /// Where the set keeps the action that is made from one of the model's clips.
    pub fn action_id(&self, clip: usize) -> ClipId {
        ClipId(self.segments.len() + clip)
    }
}

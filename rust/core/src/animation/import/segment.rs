//! Makes playable clips from a model's own: looped, sliced, and with the body's travel taken out.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use super::clip::Clip;
use crate::animation::math::lowest_by;
use crate::animation::rig::{BoneName, Pose, Rig, Skeleton};
use crate::animation::runtime::Looping;

/// Hips that end further than this share of a leg from where they began have travelled.
const TRAVELLED: f32 = 0.2;
const HELD_SECONDS: f32 = 0.3;
const TOPPLE_SECONDS: f32 = 0.7;
const TOPPLE_FRAMES: usize = 21;
/// A toppled body lies this share of a leg above the ground.
const BODY_HALF_DEPTH: f32 = 0.15;

/// A clip that is ready to play, and where in the model's own clip it came from.
#[derive(Debug, Clone)]
pub struct Segment {
    pub clip: Clip,
    pub looping: Looping,
    /// The model's clip, whose other tracks belong in this one. `None` for a stand-in.
    pub source: Option<usize>,
    /// The time in the source of each frame.
    pub source_times: Vec<f32>,
    /// The source's keys before this time belong to the segment that plays before it.
    pub first_key_time: f32,
    /// The travel that was taken out of an action: an offset for each frame, in the facing frame.
    pub root_motion: Vec<Vec3>,
}

impl Segment {
    fn of_frames(source: usize, clip: &Clip, frames: &[f32], length: f32, looping: Looping) -> Self {
        let source_times = frames.iter().map(|frame| frame * clip.time_of(1)).collect();
        Self { looping, source: Some(source), source_times, ..Self::stand_in(clip.of_frames(frames, length)) }
    }

    fn stand_in(clip: Clip) -> Self {
        let (source_times, root_motion) = Default::default();
        Self { clip, looping: Looping::Once, source: None, source_times, first_key_time: 0.0, root_motion }
    }

    pub fn whole(source: usize, clip: Clip, looping: Looping) -> Self {
        let source_times = clip.frames().map(|frame| clip.time_of(frame)).collect();
        Self { looping, source: Some(source), source_times, ..Self::stand_in(clip) }
    }

    pub fn slice(source: usize, clip: &Clip, from: f32, to: f32, looping: Looping) -> Self {
        let first = clip.frame_at(from).min(clip.intervals - 1);
        let frames: Vec<f32> = (first..=clip.frame_at(to).max(first + 1)).map(|frame| frame as f32).collect();
        Self::of_frames(source, clip, &frames, clip.time_of(frames.len() - 1), looping)
    }

    /// A loop of these frames that takes one second for each of its `cycles`.
    pub fn cycle(source: usize, clip: &Clip, frames: &[f32], cycles: usize) -> Self {
        Self::of_frames(source, clip, frames, cycles as f32, Looping::Repeat)
    }

    /// A clip to play once on the spot.
    pub fn action(skeleton: &Skeleton, rig: &Rig, source: usize, mut clip: Clip) -> Self {
        let (travel, to_facing) = (stay_in_place(skeleton, rig, &mut clip), rig.facing_to_model().inverse());
        let root_motion = travel.into_iter().map(|offset| to_facing * offset).collect();
        Self { root_motion, ..Self::whole(source, clip, Looping::Once) }
    }

    pub fn held(pose: &Pose) -> Self {
        Self::stand_in(Clip::holding(pose, HELD_SECONDS))
    }

    /// A stand-in for a death: a figure falls on its back, and one on all fours on its side.
    pub fn topple(standing: &Pose, rig: &Rig) -> Self {
        let (skeleton, axis) = (standing.skeleton, if rig.is_upright { -rig.left() } else { rig.forward() });
        let is_root = |joint: &usize| {
            skeleton.joints[*joint].parent.is_none_or(|parent| !skeleton.joints[parent].is_body)
        };
        let lowest = |pose: &Pose| {
            let on_body =
                skeleton.body().filter(|&joint| rig.hips.is_none_or(|hips| skeleton.is_within(joint, hips)));
            let is_flesh = |joint: &usize| {
                !BoneName::new(&skeleton.joints[*joint].name).says(&["target", "pole", "ik", "tail"])
            };
            on_body.filter(is_flesh).map(|joint| pose.position(joint).y).fold(f32::MAX, f32::min)
        };
        let fallen = |frame: usize| {
            let progress = (frame as f32 / TOPPLE_FRAMES as f32).powi(2);
            let mut pose = standing.clone();
            let roots = || skeleton.body().filter(is_root);
            roots().for_each(|root| {
                pose.turn_about(root, rig.centre, Quat::from_axis_angle(axis, FRAC_PI_2 * progress))
            });
            let depth = (rig.floor + BODY_HALF_DEPTH * rig.leg_length * progress - lowest(&pose)).max(0.0);
            roots().for_each(|root| pose.shift(root, Vec3::Y * depth));
            pose
        };
        Self::stand_in(Clip::of_poses(&(0..=TOPPLE_FRAMES).map(fallen).collect::<Vec<_>>(), TOPPLE_SECONDS))
    }

    /// When a moment of the source comes in this segment, if it does.
    pub fn time_of(&self, source_time: f32) -> Option<f32> {
        let gap = |frame: &usize| (self.source_times[*frame] - source_time).abs();
        let nearest = lowest_by(0..self.source_times.len(), gap)?;
        let half_frame = self.clip.time_of(1) / 2.0;
        let is_inside = self.looping == Looping::Repeat || gap(&nearest) <= half_frame;
        (is_inside && source_time >= self.first_key_time).then(|| {
            // Keys that share a frame must stay apart, or the engine would keep only the last.
            let beside = source_time - self.source_times[nearest];
            (self.clip.time_of(nearest) + beside.clamp(-half_frame, half_frame)).clamp(0.0, self.clip.length)
        })
    }
}

/// The highest joint, from `joint` up, that the clip moves.
fn carrier(skeleton: &Skeleton, clip: &Clip, joint: usize) -> usize {
    skeleton.ancestry(joint).filter(|&above| clip.tracks[above].positions.len() > 1).last().unwrap_or(joint)
}

/// Moves the whole body back by an offset in model space on each frame.
fn take_out(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip, offsets: &[Vec3]) {
    let mut carriers: Vec<usize> =
        rig.body_roots(skeleton).map(|root| carrier(skeleton, clip, root)).collect();
    carriers.sort_unstable();
    carriers.dedup();
    let back: Vec<Vec3> = offsets.iter().map(|&offset| -offset).collect();
    for joint in carriers {
        clip.shift(skeleton, joint, &back);
    }
}

/// How far a joint has moved over the ground on each frame, if it ends somewhere else.
fn travel_of(skeleton: &Skeleton, rig: &Rig, clip: &Clip, joint: usize) -> Option<Vec<Vec3>> {
    let path = clip.path(skeleton, joint);
    let travel: Vec<Vec3> = path.iter().map(|&at| (at - path[0]).with_y(0.0)).collect();
    (travel[clip.intervals].length() > TRAVELLED * rig.leg_length).then_some(travel)
}

/// Makes a clip loop on the spot, keeping its sway. Gives the velocity that was baked into it, in model space.
pub fn loop_in_place(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip) -> Option<Vec3> {
    let travel = rig.hips.and_then(|hips| travel_of(skeleton, rig, clip, hips));
    let velocity = travel.map(|travel| travel[clip.intervals] / clip.length);
    if let Some(velocity) = velocity {
        let offsets: Vec<Vec3> = clip.frames().map(|frame| velocity * clip.time_of(frame)).collect();
        take_out(skeleton, rig, clip, &offsets);
    }
    clip.close_loop();
    velocity
}

/// Takes the root motion out of a clip, and gives it for each frame in model space.
pub fn stay_in_place(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip) -> Vec<Vec3> {
    let travel = rig.hips.and_then(|hips| {
        let of_hips = travel_of(skeleton, rig, clip, hips)?;
        Some(travel_of(skeleton, rig, clip, carrier(skeleton, clip, hips)).unwrap_or(of_hips))
    });
    travel.inspect(|travel| take_out(skeleton, rig, clip, travel)).unwrap_or_default()
}

/// Keeps the hips from rising above `ceiling`, since the body's own velocity does the rising.
pub fn flatten(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip, ceiling: f32) {
    let Some(hips) = rig.hips else { return };
    let rise: Vec<Vec3> =
        clip.path(skeleton, hips).iter().map(|at| Vec3::Y * (at.y - ceiling).max(0.0)).collect();
    take_out(skeleton, rig, clip, &rise);
}

/// Lowers a body that the clip only turns onto the ground. Some exporters drop the hips' positions, and it would lie or crouch in mid-air.
pub fn keep_on_ground(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip) {
    let is_pinned =
        |&hips: &usize| skeleton.ancestry(hips).all(|joint| clip.tracks[joint].positions.len() == 1);
    let Some(hips) = rig.hips.filter(is_pinned).filter(|_| !rig.legs.is_empty()) else { return };
    let gap = |frame: usize| {
        let place = |joint: usize| clip.place(skeleton, joint, frame);
        let feet = rig.legs.iter().map(|leg| leg.contacts(place)[0].y - rig.ankle_height);
        let others = rig.legs.iter().filter_map(|leg| leg.knee).chain([hips]).chain(rig.head);
        let others = others.map(|joint| place(joint).position.y - BODY_HALF_DEPTH * rig.leg_length);
        Vec3::Y * (feet.chain(others).fold(f32::MAX, f32::min) - rig.floor).max(0.0)
    };
    let gaps: Vec<Vec3> = clip.frames().map(gap).collect();
    if gaps[clip.intervals].y > BODY_HALF_DEPTH * rig.leg_length {
        take_out(skeleton, rig, clip, &gaps);
    }
}

//! A clip as evenly spaced samples of every joint.

use glam::{Quat, Vec3};

use crate::animation::rig::{Pose, Skeleton, Trs};

const SAMPLES_PER_SECOND: f32 = 60.0;
const MIN_SECONDS: f32 = 1.0 / 30.0;
/// Values closer than this, in each component and relative to their size, are the same.
const SAME: f32 = 2e-5;

/// One joint in its parent's space. Each channel has one value for every frame, or a single constant value.
#[derive(Debug, Clone)]
pub struct Track {
    pub positions: Vec<Vec3>,
    pub rotations: Vec<Quat>,
    pub scales: Vec<Vec3>,
}

impl Track {
    pub fn holding(local: Trs) -> Self {
        Self { positions: vec![local.position], rotations: vec![local.rotation], scales: vec![local.scale] }
    }

    pub fn of_locals(locals: impl Iterator<Item = Trs> + Clone) -> Self {
        let mut track = Self {
            positions: locals.clone().map(|local| local.position).collect(),
            rotations: locals.clone().map(|local| local.rotation).collect(),
            scales: locals.map(|local| local.scale).collect(),
        };
        track.trim();
        track
    }

    fn same_vector(a: Vec3, b: Vec3) -> bool {
        a.abs_diff_eq(b, SAME * a.abs().max_element())
    }

    fn same_rotation(a: Quat, b: Quat) -> bool {
        a.abs_diff_eq(b, SAME) || a.abs_diff_eq(-b, SAME)
    }

    /// Whether the position, the rotation and the scale ever differ from `rest`. The track must be trimmed.
    pub fn leaves(&self, rest: Trs) -> [bool; 3] {
        [
            !matches!(self.positions[..], [only] if Self::same_vector(only, rest.position)),
            !matches!(self.rotations[..], [only] if Self::same_rotation(only, rest.rotation)),
            !matches!(self.scales[..], [only] if Self::same_vector(only, rest.scale)),
        ]
    }

    /// Shortens each channel that never changes to a single value.
    pub fn trim(&mut self) {
        fn trim<T: Copy>(values: &mut Vec<T>, same: fn(T, T) -> bool) {
            if values.iter().all(|&value| same(values[0], value)) {
                values.truncate(1);
            }
        }
        trim(&mut self.positions, Self::same_vector);
        trim(&mut self.rotations, Self::same_rotation);
        trim(&mut self.scales, Self::same_vector);
    }

    fn at(&self, frame: f32) -> Trs {
        Trs {
            position: sample(&self.positions, frame, Vec3::lerp),
            rotation: sample(&self.rotations, frame, Quat::lerp),
            scale: sample(&self.scales, frame, Vec3::lerp),
        }
    }
}

fn sample<T: Copy>(values: &[T], frame: f32, mix: fn(T, T, f32) -> T) -> T {
    let last = values.len() - 1;
    let before = (frame as usize).min(last);
    let between = frame - before as f32;
    if before == last || between <= 0.0 {
        values[before]
    } else {
        mix(values[before], values[before + 1], between)
    }
}

#[derive(Debug, Clone)]
pub struct Clip {
    /// In seconds.
    pub length: f32,
    /// Frames run from 0 to this number, both included.
    pub intervals: usize,
    /// One for each joint.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// Longer clips are refused, as every frame is kept in memory.
    pub const MAX_SECONDS: f32 = 15.0 * 60.0;

    /// A clip that stays in one pose.
    pub fn holding(pose: &Pose, length: f32) -> Self {
        let length = length.max(MIN_SECONDS);
        let intervals = (length * SAMPLES_PER_SECOND).round() as usize;
        Self { length, intervals, tracks: pose.locals.iter().copied().map(Track::holding).collect() }
    }

    /// A clip with one pose for each frame. There must be at least two.
    pub fn of_poses(poses: &[Pose], length: f32) -> Self {
        let track = |joint: usize| Track::of_locals(poses.iter().map(move |pose| pose.locals[joint]));
        Self { length, intervals: poses.len() - 1, tracks: (0..poses[0].locals.len()).map(track).collect() }
    }

    pub fn is_still(&self) -> bool {
        self.tracks.iter().all(|track| track.positions.len() == 1 && track.rotations.len() == 1)
    }

    pub fn frames(&self) -> std::ops::RangeInclusive<usize> {
        0..=self.intervals
    }

    pub fn time_of(&self, frame: usize) -> f32 {
        self.length * frame as f32 / self.intervals as f32
    }

    pub fn frame_at(&self, time: f32) -> usize {
        ((time / self.length * self.intervals as f32).round() as usize).min(self.intervals)
    }

    /// `frame` may lie between two frames.
    pub fn local(&self, joint: usize, frame: f32) -> Trs {
        self.tracks[joint].at(frame)
    }

    pub fn place(&self, skeleton: &Skeleton, joint: usize, frame: usize) -> Trs {
        skeleton.place(joint, |joint| self.local(joint, frame as f32))
    }

    /// A joint's position in model space on every frame.
    pub fn path(&self, skeleton: &Skeleton, joint: usize) -> Vec<Vec3> {
        self.frames().map(|frame| self.place(skeleton, joint, frame).position).collect()
    }

    pub fn pose<'a>(&self, skeleton: &'a Skeleton, frame: usize) -> Pose<'a> {
        Pose { skeleton, locals: self.tracks.iter().map(|track| track.at(frame as f32)).collect() }
    }

    /// A clip of these frames, which need not be whole, in this order. There must be at least two.
    pub fn of_frames(&self, frames: &[f32], length: f32) -> Self {
        fn pick<T: Copy>(values: &[T], frames: &[f32], mix: fn(T, T, f32) -> T) -> Vec<T> {
            if values.len() == 1 {
                values.to_vec()
            } else {
                frames.iter().map(|&frame| sample(values, frame, mix)).collect()
            }
        }
        let tracks = self.tracks.iter().map(|track| Track {
            positions: pick(&track.positions, frames, Vec3::lerp),
            rotations: pick(&track.rotations, frames, Quat::lerp),
            scales: pick(&track.scales, frames, Vec3::lerp),
        });
        Self { length, intervals: frames.len() - 1, tracks: tracks.collect() }
    }

    /// How far all joints together turn between two frames, in radians.
    pub fn turn_between(&self, a: usize, b: usize) -> f32 {
        let moving = self.tracks.iter().map(|track| &track.rotations).filter(|rotations| rotations.len() > 1);
        moving.map(|rotations| 2.0 * (rotations[a].inverse() * rotations[b]).xyz().length()).sum()
    }

    /// How fast all joints together turn, in radians per second.
    pub fn liveliness(&self) -> f32 {
        (0..self.intervals).map(|frame| self.turn_between(frame, frame + 1)).sum::<f32>() / self.length
    }

    /// Adds the frames that lead back to the first pose, if the clip does not end on it.
    pub fn close_loop(&mut self) {
        const MAX_ADDED_FRAMES: f32 = 12.0;
        const PACE_FRAMES: usize = 4;

        fn lead_back<T: Copy>(values: &mut Vec<T>, added: usize, mix: fn(T, T, f32) -> T) {
            if let [first, .., last] = values[..] {
                values.extend((1..=added).map(|step| mix(last, first, step as f32 / added as f32)));
            }
        }
        let (last, span) = (self.intervals, PACE_FRAMES.min(self.intervals));
        let turn_per_frame =
            self.turn_between(0, span).max(self.turn_between(last - span, last)) / span as f32;
        let missing = self.turn_between(last, 0) / turn_per_frame.max(1e-3);
        let added = missing.round().min(MAX_ADDED_FRAMES) as usize;
        for track in &mut self.tracks {
            lead_back(&mut track.positions, added, Vec3::lerp);
            lead_back(&mut track.rotations, added, Quat::lerp);
            lead_back(&mut track.scales, added, Vec3::lerp);
        }
        self.length = self.time_of(last + added);
        self.intervals += added;
    }

    /// Moves a joint by an offset in model space on every frame.
    pub fn shift(&mut self, skeleton: &Skeleton, joint: usize, offsets: &[Vec3]) {
        let shifted = |(frame, &offset): (usize, &Vec3)| {
            let parent = skeleton.place_parent(joint, |joint| self.local(joint, frame as f32));
            self.local(joint, frame as f32).position + parent.vector_to_local(offset)
        };
        self.tracks[joint].positions = offsets.iter().enumerate().map(shifted).collect();
    }
}

//! A clip in the form that is quickest to blend: only what leaves the rest pose, as offsets from it.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::{Vec3, Vec3A};

use crate::animation::math::{exp, sample_evenly};
use crate::animation::rig::Trs;

/// The engine leaves out a clip with less weight than this.
pub const LEAST_WEIGHT: f32 = 1e-5;

/// A clip of an `AnimSet`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ClipId(pub usize);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Looping {
    Once,
    Repeat,
    PingPong,
}

/// The positions, the rotations or the scales of a clip.
#[derive(Debug, Clone)]
pub struct Channels {
    held: Vec<(usize, Vec3A)>,
    moving: Vec<usize>,
    /// For each frame, a value for each of `moving`.
    rows: Vec<Vec3A>,
}

impl Channels {
    /// Each joint comes with a single value, or with one for each frame.
    pub fn new(joints: impl Iterator<Item = (usize, Vec<Vec3A>)>) -> Self {
        let (held, moving): (Vec<_>, Vec<_>) = joints.partition(|(_, values)| values.len() == 1);
        let frames = moving.first().map_or(0, |(_, values)| values.len());
        Self {
            held: held.iter().map(|(joint, values)| (*joint, values[0])).collect(),
            rows: (0..frames).flat_map(|frame| moving.iter().map(move |(_, values)| values[frame])).collect(),
            moving: moving.iter().map(|(joint, _)| *joint).collect(),
        }
    }

    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.held.iter().map(|(joint, _)| joint).chain(&self.moving).copied()
    }

    /// Calls `add` with each joint that has any weight, and its weighted offset.
    fn sample(
        &self,
        frame: usize,
        weight_of: &impl Fn(usize) -> f32,
        between: impl Fn(Vec3A, Vec3A) -> Vec3A,
        mut add: impl FnMut(usize, Vec3A),
    ) {
        let mut weigh = |joint: usize, offset: Vec3A| {
            let weight = weight_of(joint);
            if weight >= LEAST_WEIGHT {
                add(joint, offset * weight);
            }
        };
        self.held.iter().for_each(|&(joint, offset)| weigh(joint, offset));
        let (before, after) = self.rows[frame * self.moving.len()..].split_at(self.moving.len());
        for ((&joint, &before), &after) in self.moving.iter().zip(before).zip(after) {
            weigh(joint, between(before, after));
        }
    }
}

#[derive(Debug, Clone)]
pub struct BakedClip {
    /// In seconds.
    pub length: f32,
    pub intervals: usize,
    pub looping: Looping,
    /// Positions, rotations and scales. A rotation is stored as its logarithm, so that a weight scales it.
    pub channels: [Channels; 3],
    /// The times of its method, audio and animation keys, in order.
    pub keys: Vec<f32>,
    /// The travel that was taken out: evenly spaced offsets from the start, in the facing frame.
    pub root_motion: Vec<Vec3>,
}

impl BakedClip {
    /// Where it is after playing for `time`.
    pub fn time_at(&self, time: f64) -> f32 {
        let loops = time / f64::from(self.length);
        let share = match self.looping {
            Looping::Once => loops.min(1.0),
            Looping::Repeat => loops - (loops as u64) as f64,
            Looping::PingPong => 1.0 - (loops % 2.0 - 1.0).abs(),
        };
        share as f32 * self.length
    }

    pub fn is_pose(&self) -> bool {
        self.channels.iter().all(|channels| channels.moving.is_empty())
    }

    /// How far its root motion has gone after playing for `time`.
    pub fn travel_at(&self, time: f64) -> Vec3 {
        sample_evenly(&self.root_motion, self.time_at(time) / self.length)
    }

    /// The indices of the keys that pass in a stretch of play. Stretches that follow each other share none.
    pub fn keys_in(&self, played: Range<f64>, repeats: bool) -> impl Iterator<Item = usize> {
        let length = f64::from(self.length);
        (0..self.keys.len()).filter(move |&key| {
            let at = f64::from(self.keys[key]);
            if repeats {
                ((played.end - at) / length).ceil() > ((played.start - at) / length).ceil()
            } else {
                played.start < length && played.start <= at && (at < played.end || played.end >= length)
            }
        })
    }

    /// Blends the clip into a pose that began at rest, as the engine does.
    pub fn add_to(&self, locals: &mut [Trs], time: f64, weight_of: impl Fn(usize) -> f32) {
        let at = self.time_at(time) / self.length * self.intervals as f32;
        let frame = (at as usize).min(self.intervals - 1);
        let lerp = |before: Vec3A, after: Vec3A| before + (after - before) * (at - frame as f32);
        let turn = |before: Vec3A, after: Vec3A| {
            // A joint that passes half a turn from rest comes back with the opposite axis.
            if before.distance_squared(after) > FRAC_PI_2 * FRAC_PI_2 {
                shorter_way(lerp(before, after - after.normalize_or_zero() * PI))
            } else {
                lerp(before, after)
            }
        };
        let [positions, rotations, scales] = &self.channels;
        positions.sample(frame, &weight_of, lerp, |joint, by| locals[joint].position += Vec3::from(by));
        rotations.sample(frame, &weight_of, turn, |joint, by| locals[joint].rotation *= exp(by));
        scales.sample(frame, &weight_of, lerp, |joint, by| locals[joint].scale += Vec3::from(by));
    }
}

fn shorter_way(turn: Vec3A) -> Vec3A {
    if turn.length() > FRAC_PI_2 { turn - turn.normalize() * PI } else { turn }
}

//! Smooths a cut from one clip to another, by dead blending: the old pose glides to a stop, and fades into the new clip.
//!
//! Every pose on the way lies between poses of the two clips. A decaying offset, the other kind of inertialisation,
//! bends a knee backwards when the new clip straightens it quickly.
//!
//! The old pose comes from the samples at the cut and not from earlier frames, so a character that was not posed
//! meanwhile looks the same as one that was.

use super::blend::{Sample, blend};
use super::set::AnimSet;
use crate::animation::rig::Trs;

/// The old pose comes to rest where its clips would have been after this many seconds.
const MOMENTUM: f32 = 0.06;

#[derive(Debug, Clone)]
struct Transition {
    from: Vec<Sample>,
    /// Whether the cut was in a layer too. Otherwise layers play on undisturbed.
    includes_layers: bool,
    seconds: f32,
    age: f32,
    /// The old pose at the cut and at rest, sampled when it is first shown.
    poses: Option<[Vec<Trs>; 2]>,
}

impl Transition {
    fn remaining(&self) -> f32 {
        let left = 1.0 - self.age / self.seconds;
        left * left * (3.0 - 2.0 * left)
    }

    /// It gives way as layers cover more of a joint than they did at the cut.
    fn share_of(&self, joint: usize, layers: &[Sample]) -> f32 {
        let uncovered = |samples: &[Sample]| -> f32 {
            samples
                .iter()
                .filter(|sample| sample.mask().is_some())
                .map(|layer| 1.0 - layer.weight_on(joint))
                .product()
        };
        match uncovered(&self.from) {
            _ if self.includes_layers => 1.0,
            0.0 => 0.0,
            at_cut => (uncovered(layers) / at_cut).min(1.0),
        }
    }
}

/// From the oldest transition to the newest. Each fades from the result of those before it.
#[derive(Debug, Clone, Default)]
pub struct Inertializer(Vec<Transition>);

impl Inertializer {
    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    /// The weight of the old pose.
    pub fn remaining(&self) -> f32 {
        self.0.last().map_or(0.0, Transition::remaining)
    }

    pub fn cut(&mut self, from: Vec<Sample>, includes_layers: bool, seconds: f32) {
        match self.0.last_mut().filter(|last| last.age == 0.0) {
            // Cuts with no time between them are one.
            Some(last) => {
                (last.includes_layers, last.seconds) = (last.includes_layers || includes_layers, seconds)
            }
            None => self.0.push(Transition { from, includes_layers, seconds, age: 0.0, poses: None }),
        }
    }

    pub fn advance(&mut self, dt: f32) {
        self.0.iter_mut().for_each(|transition| transition.age += dt);
        if let Some(over) = self.0.iter().rposition(|transition| transition.age >= transition.seconds) {
            self.0.drain(..=over);
        }
    }

    /// `layers` are those that play now.
    pub fn apply(&mut self, set: &AnimSet, layers: &[Sample], locals: &mut [Trs]) {
        // For each joint, the old pose so far and its weight over the next one.
        let mut old: Vec<(Trs, f32)> = locals.iter().map(|&local| (local, 0.0)).collect();
        for transition in &mut self.0 {
            let sample = |ahead| {
                let mut pose = Vec::new();
                blend(set, &transition.from, ahead, &mut pose);
                pose
            };
            let [start, rest] = transition.poses.take().unwrap_or_else(|| [0.0, MOMENTUM].map(sample));
            let (glided, remaining) = (1.0 - (-transition.age / MOMENTUM).exp(), transition.remaining());
            for (joint, (pose, weight)) in old.iter_mut().enumerate() {
                *pose = mix(mix(start[joint], rest[joint], glided), *pose, *weight);
                *weight = remaining * transition.share_of(joint, layers);
            }
            transition.poses = Some([start, rest]);
        }
        locals.iter_mut().zip(old).for_each(|(local, (pose, weight))| *local = mix(*local, pose, weight));
    }
}

/// What is the same in both stays exactly so, and need not be written again.
pub(super) fn mix(from: Trs, to: Trs, share: f32) -> Trs {
    if share == 0.0 {
        return from;
    }
    Trs {
        position: from.position + (to.position - from.position) * share,
        rotation: if from.rotation == to.rotation {
            from.rotation
        } else {
            from.rotation.lerp(to.rotation, share)
        },
        scale: from.scale + (to.scale - from.scale) * share,
    }
}

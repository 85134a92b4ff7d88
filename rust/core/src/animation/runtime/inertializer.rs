//! Smooths a cut from one clip to another. The new clip plays alone, and its difference from the old pose decays.
//!
//! The difference comes from the samples on both sides of the cut and not from earlier poses, so a character that was
//! not posed meanwhile looks the same as one that was.

use glam::{Vec3, Vec3A};

use super::blend::{Sample, blend};
use super::set::AnimSet;
use crate::animation::math::{exp, log};
use crate::animation::rig::Trs;

/// Velocities are measured over this many seconds.
const VELOCITY_SPAN: f32 = 1.0 / 60.0;
/// A difference that starts faster than this many times its size in one transition would swing past zero.
const FASTEST_START: f32 = 3.0;

#[derive(Debug, Clone)]
struct Transition {
    from: Vec<Sample>,
    to: Vec<Sample>,
    seconds: f32,
    age: f32,
    /// Measured when it is first shown.
    offsets: Option<Vec<Offset>>,
}

/// One joint's position, rotation and scale: their differences, and how far those would go in the whole transition.
#[derive(Debug, Clone)]
struct Offset {
    joint: usize,
    values: [Vec3A; 3],
    slopes: [Vec3A; 3],
}

/// Transitions add up, so any number can be under way.
#[derive(Debug, Clone, Default)]
pub struct Inertializer(Vec<Transition>);

impl Inertializer {
    pub fn is_idle(&self) -> bool {
        self.0.is_empty()
    }

    /// The share of the newest transition that is still to come.
    pub fn remaining(&self) -> f32 {
        self.0.last().map_or(0.0, |newest| 1.0 - newest.age / newest.seconds)
    }

    pub fn cut(&mut self, from: Vec<Sample>, to: Vec<Sample>, seconds: f32) {
        // Cuts with no time between them are one.
        let from = self.0.pop_if(|last| last.age == 0.0).map_or(from, |last| last.from);
        self.0.push(Transition { from, to, seconds, age: 0.0, offsets: None });
    }

    pub fn advance(&mut self, dt: f32) {
        self.0.retain_mut(|transition| {
            transition.age += dt;
            transition.age < transition.seconds
        });
    }

    pub fn apply(&mut self, set: &AnimSet, locals: &mut [Trs]) {
        for Transition { from, to, seconds, age, offsets } in self.0.iter_mut().rev() {
            // A cubic Hermite curve, which ends at rest on zero.
            let (done, left) = (*age / *seconds, 1.0 - *age / *seconds);
            let [of_value, of_slope] = [1.0 + 2.0 * done, done].map(|factor| factor * left * left);
            for Offset { joint, values, slopes } in
                offsets.get_or_insert_with(|| measure(set, from, to, *seconds))
            {
                let [position, rotation, scale] =
                    [0, 1, 2].map(|kind| values[kind] * of_value + slopes[kind] * of_slope);
                let local = &mut locals[*joint];
                local.position += Vec3::from(position);
                local.rotation = (local.rotation * exp(rotation)).normalize();
                local.scale += Vec3::from(scale);
            }
        }
    }
}

fn measure(set: &AnimSet, from: &[Sample], to: &[Sample], seconds: f32) -> Vec<Offset> {
    let (mut old, mut new) = (Vec::new(), Vec::new());
    let [now, soon] = [0.0, VELOCITY_SPAN].map(|ahead| {
        blend(set, from, ahead, &mut old);
        blend(set, to, ahead, &mut new);
        old.iter().zip(&new).map(|(old, new)| difference(old, new)).collect::<Vec<_>>()
    });
    let offset = |(joint, (values, later)): (usize, ([Vec3A; 3], [Vec3A; 3]))| {
        let slope = |kind: usize| (later[kind] - values[kind]) * seconds / VELOCITY_SPAN;
        let slopes =
            [0, 1, 2].map(|kind| slope(kind).clamp_length_max(FASTEST_START * values[kind].length()));
        (values != [Vec3A::ZERO; 3]).then_some(Offset { joint, values, slopes })
    };
    now.into_iter().zip(soon).enumerate().filter_map(offset).collect()
}

fn difference(old: &Trs, new: &Trs) -> [Vec3A; 3] {
    let turn =
        if old.rotation == new.rotation { Vec3A::ZERO } else { log(new.rotation.inverse() * old.rotation) };
    [(old.position - new.position).into(), turn, (old.scale - new.scale).into()]
}

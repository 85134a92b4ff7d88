//! The list of weighted samples that says what plays, and the pose that it makes.

use super::clip::{ClipId, LEAST_WEIGHT};
use super::set::AnimSet;
use crate::animation::rig::{Mask, Trs};

/// What a layer is for, from the lowest up. Playing in a slot replaces what played there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    /// The pose in which an item is held, and a clip of using it.
    Hold,
    Gesture,
    /// A script's, by its place among them.
    Script(u32),
    Traversal,
    Action,
    Hit,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Origin {
    Idle,
    Gait {
        column: usize,
        pace: usize,
    },
    /// The clip of a jump, a fall, a landing or a death.
    State,
    Layer(Slot, Mask),
}

/// A list starts with locomotion, whose weights sum to 1. Each layer after that covers all that is before it.
#[derive(Debug, Clone)]
pub struct Sample {
    pub clip: ClipId,
    /// Seconds of the clip that have played, loops included, and how many more play in each second.
    pub time: f64,
    pub rate: f32,
    pub weight: f32,
    /// Whether its keys count. Of the clips in a blend only one has a say, and a stopped layer has none.
    pub leads: bool,
    pub origin: Origin,
}

impl Sample {
    pub fn mask(&self) -> Option<&Mask> {
        if let Origin::Layer(_, mask) = &self.origin { Some(mask) } else { None }
    }

    pub(super) fn weight_on(&self, joint: usize) -> f32 {
        self.weight * self.mask().map_or(1.0, |mask| mask.weights[joint])
    }
}

/// Fills `locals` with every joint, as the samples will have it `ahead` seconds from now.
pub fn blend(set: &AnimSet, samples: &[Sample], ahead: f32, locals: &mut Vec<Trs>) {
    locals.clear();
    locals.extend_from_slice(&set.rest);
    let first_layer = samples.partition_point(|sample| sample.mask().is_none());
    for (index, sample) in samples.iter().enumerate().filter(|(_, sample)| sample.weight >= LEAST_WEIGHT) {
        let (clip, time) = (set.clip(sample.clip), sample.time + f64::from(sample.rate * ahead));
        if first_layer == samples.len() {
            clip.add_to(locals, time, |_| sample.weight);
            continue;
        }
        let above = &samples[first_layer.max(index + 1)..];
        clip.add_to(locals, time, |joint| {
            above
                .iter()
                .fold(sample.weight_on(joint), |weight, layer| weight * (1.0 - layer.weight_on(joint)))
        });
    }
}

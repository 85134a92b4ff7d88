//! How much of each joint a layer moves.

use std::sync::Arc;

use super::Rig;
use super::skeleton::Skeleton;

#[derive(Debug, Clone, PartialEq)]
pub struct Mask {
    /// From 0 to 1 for each joint.
    pub weights: Arc<[f32]>,
    /// Footsteps, the lean and the turn of the hips stop under such a layer.
    pub covers_legs: bool,
}

/// The masks that every model has.
#[derive(Debug, Clone)]
pub struct Masks {
    pub whole_body: Mask,
    /// All of a model that has no upper body.
    pub upper_body: Mask,
    pub lower_body: Mask,
}

impl Masks {
    pub fn new(skeleton: &Skeleton, rig: &Rig) -> Self {
        let mut upper = vec![f32::from(rig.upper_body.is_none()); skeleton.joints.len()];
        rig.upper_body_joints(skeleton).for_each(|joint| upper[joint] = 1.0);
        let mask = |weight: fn(&f32) -> f32, covers_legs| Mask {
            weights: upper.iter().map(weight).collect(),
            covers_legs,
        };
        Self {
            whole_body: mask(|_| 1.0, true),
            upper_body: mask(|&upper| upper, false),
            lower_body: mask(|upper| 1.0 - upper, true),
        }
    }
}

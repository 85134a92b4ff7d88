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
    pub const NAMES: [&str; 6] = ["whole_body", "upper_body", "lower_body", "left_arm", "right_arm", "head"];

    /// One of `NAMES`, or a bone and all below it. The bone goes by its own name or its role.
    pub fn named(&self, name: &str, skeleton: &Skeleton, rig: &Rig) -> Option<Mask> {
        let arm = |side: usize| {
            let of_hand = || {
                skeleton
                    .ancestry(*rig.hands.get(side)?)
                    .take_while(|joint| !rig.spine.contains(joint) && rig.hips != Some(*joint))
                    .last()
            };
            rig.arms.get(side).map(|arm| arm.shoulder.unwrap_or(arm.upper)).or_else(of_hand)
        };
        let by_role = || rig.roles().into_iter().find(|(role, _)| role == name).map(|(_, joint)| joint);
        let top = match name {
            "whole_body" => return Some(self.whole_body.clone()),
            "upper_body" => return Some(self.upper_body.clone()),
            "lower_body" => return Some(self.lower_body.clone()),
            "left_arm" => arm(0),
            "right_arm" => arm(1),
            "head" => rig.neck.or(rig.head),
            _ => skeleton.find(name).or_else(by_role).or_else(|| skeleton.find_like(name)),
        }?;
        // On some rigs the feet hang from the root.
        let thighs = || rig.legs.iter().filter(|leg| skeleton.is_within(leg.thigh, top));
        let is_within =
            |joint| skeleton.is_within(joint, top) || thighs().any(|leg| skeleton.is_within(joint, leg.foot));
        Some(Mask {
            weights: (0..skeleton.joints.len()).map(|joint| is_within(joint).into()).collect(),
            covers_legs: thighs().next().is_some(),
        })
    }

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

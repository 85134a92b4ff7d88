//! What layers do to a pose after the blend, whoever made that: additive motion, steadiness, travel and pins.

use glam::{Quat, Vec3};

use super::clip::ClipId;
use super::layer::{Layer, Playback};
use super::set::AnimSet;
use crate::animation::rig::{Pose, Trs};

/// Moves a layer's whole pose so that a point of it is at a place in model space, and turns it there.
#[derive(Debug, Clone, Copy)]
pub struct Pin {
    pub anchor: Anchor,
    pub point: Vec3,
    pub turn: Quat,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Anchor {
    /// It turns about the hips, on the ground.
    Origin,
    Hips,
    Head,
    /// Between the two.
    Hands,
}

pub(super) fn pose_of(set: &AnimSet, clip: ClipId, time: f64) -> Pose<'_> {
    let mut locals = set.rest.to_vec();
    set.clip(clip).add_to(&mut locals, time, |_| 1.0);
    Pose { skeleton: &set.skeleton, locals }
}

pub(super) fn has_effect(layer: &Layer) -> bool {
    let Playback { is_additive, is_steady, keeps_travel, .. } = layer.playback;
    is_additive || is_steady || keeps_travel || layer.pin.is_some()
}

/// `layers` are in order from the lowest up.
pub(super) fn apply(set: &AnimSet, layers: &[Layer], pose: &mut Pose) {
    for (index, layer) in layers.iter().enumerate().filter(|(_, layer)| has_effect(layer)) {
        let (sample, clip) = (layer.sample(), set.clip(layer.clip));
        let share = |joint: usize| {
            layers[index + 1..]
                .iter()
                .fold(sample.weight_on(joint), |share, above| share * (1.0 - above.cover(joint)))
        };
        let own = pose_of(set, layer.clip, sample.time);
        if layer.playback.is_additive {
            // A pose has no motion of its own, so it adds how it differs from the idle.
            let reference = if clip.is_pose() { set.stances[0].idle } else { layer.clip };
            add(pose, &pose_of(set, reference, 0.0).locals, &own.locals, share);
        } else if layer.playback.is_steady {
            steady(pose, &own, |joint| sample.weight_on(joint) > 0.0, share);
        }
        if let Some(pin) = layer.pin {
            apply_pin(set, pose, &own, pin, share);
        }
        if layer.playback.keeps_travel {
            let travel = set.rig.facing_to_model() * clip.travel_at(sample.time);
            set.rig.body_roots(pose.skeleton).for_each(|root| pose.shift(root, travel * share(root)));
        }
    }
}

fn apply_pin(set: &AnimSet, pose: &mut Pose, own: &Pose, pin: Pin, share: impl Fn(usize) -> f32) {
    let (rig, place) =
        (&set.rig, |joint: Option<usize>| joint.map_or(Vec3::ZERO, |joint| own.position(joint)));
    let anchor = match pin.anchor {
        Anchor::Origin => Vec3::ZERO,
        Anchor::Hips => place(rig.hips),
        Anchor::Head => place(rig.head.or(rig.hips)),
        Anchor::Hands => place(rig.hands.first().copied()).midpoint(place(rig.hands.last().copied())),
    };
    let pivot = if pin.anchor == Anchor::Origin { place(rig.hips).with_y(rig.floor) } else { anchor };
    for root in rig.body_roots(pose.skeleton) {
        pose.turn_about(root, pivot, Quat::IDENTITY.slerp(pin.turn, share(root)));
        pose.shift(root, (pin.point - anchor) * share(root));
    }
}

fn add(pose: &mut Pose, from: &[Trs], to: &[Trs], share: impl Fn(usize) -> f32) {
    for (joint, local) in pose.locals.iter_mut().enumerate().filter(|(joint, _)| from[*joint] != to[*joint]) {
        let (from, to, share) = (from[joint], to[joint], share(joint));
        local.position += (to.position - from.position) * share;
        local.rotation *= Quat::IDENTITY.slerp(from.rotation.inverse() * to.rotation, share);
        local.scale += (to.scale - from.scale) * share;
    }
}

/// Turns the top joints of a mask by what their parents have turned away from the clip's `own` pose.
fn steady(pose: &mut Pose, own: &Pose, is_masked: impl Fn(usize) -> bool, share: impl Fn(usize) -> f32) {
    for joint in own.skeleton.body().filter(|&joint| is_masked(joint)) {
        if let Some(parent) = own.skeleton.joints[joint].parent.filter(|&parent| !is_masked(parent)) {
            let sway = own.place(parent).rotation * pose.place(parent).rotation.inverse();
            pose.turn(joint, Quat::IDENTITY.slerp(sway.normalize(), share(joint)));
        }
    }
}

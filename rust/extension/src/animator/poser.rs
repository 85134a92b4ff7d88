//! Applies a posture to a model's joints straight after the tree has posed them.
//!
//! It is no SkeletonModifier3D, so it adds no node to the model, works on models without bones, and leaves a pose that
//! scripts can read at any time and that the user's own modifiers build on.

use std::collections::BTreeSet;

use godot::prelude::*;
use rust_character_core::animation::{Pose, Posture, Trs};

use super::joints::Handle;
use super::prepared::Prepared;

pub struct Poser {
    /// Whether it poses the upper body too, for a held item.
    pub holds: bool,
    joints: Vec<PosedJoint>,
    /// For every joint, though only those of `joints` are kept up to date.
    locals: Vec<Trs>,
}

struct PosedJoint {
    index: usize,
    handle: Handle,
    animated: Trs,
    is_moved: bool,
}

impl Poser {
    pub fn new(model: &Gd<Node3D>, prepared: &Prepared, holds: bool) -> Self {
        let skeleton = &prepared.joints.skeleton;
        let joint = |index: usize| {
            let handle = Handle::find(model, &prepared.joints.addresses[index])?;
            Some(PosedJoint { index, handle, animated: Trs::IDENTITY, is_moved: false })
        };
        let mut posed = BTreeSet::from_iter(prepared.analysis.rig.posed_joints(skeleton));
        if holds {
            posed.extend(prepared.analysis.rig.upper_body_joints(skeleton));
        }
        let joints = posed.into_iter().filter_map(joint).collect();
        Self { holds, joints, locals: skeleton.rest_pose().locals }
    }

    pub fn apply(&mut self, prepared: &Prepared, posture: &mut Posture) {
        self.joints.retain(|joint| joint.handle.is_alive());
        for joint in &mut self.joints {
            joint.animated = joint.handle.local();
            self.locals[joint.index] = joint.animated;
        }
        let mut pose = Pose { skeleton: &prepared.joints.skeleton, locals: std::mem::take(&mut self.locals) };
        posture.apply(&prepared.analysis.rig, &mut pose);
        self.locals = pose.locals;
        for joint in &mut self.joints {
            let local = self.locals[joint.index];
            joint.is_moved =
                local != joint.animated && local.position.is_finite() && local.rotation.is_finite();
            if joint.is_moved {
                joint.handle.set_local(local);
            }
        }
    }

    /// The tree writes only the joints that some clip moves, so on the others a posture would add up.
    pub fn undo(&mut self) {
        for joint in &mut self.joints {
            if std::mem::take(&mut joint.is_moved) && joint.handle.is_alive() {
                joint.handle.set_local(joint.animated);
            }
        }
    }
}

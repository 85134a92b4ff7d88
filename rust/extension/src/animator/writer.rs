//! Writes poses to one instance's joints, leaving out what has not changed.

use glam::{Quat, Vec3};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::Trs;

use super::bone_setters::BoneSetters;
use super::prepared::Prepared;
use crate::convert::ToEngine;

pub struct PoseWriter {
    /// One for each of `Joints::skeletons`.
    skeletons: Vec<Option<Gd<Skeleton3D>>>,
    /// One for each of `Joints::nodes`, found when it first moves.
    nodes: Vec<Option<Gd<Node3D>>>,
    /// What each joint was last given.
    shown: Vec<Trs>,
}

/// The parts of a joint's transform that differ from what it shows.
struct Change {
    position: Option<Vector3>,
    rotation: Option<Quaternion>,
    scale: Option<Vector3>,
}

impl Change {
    #[inline]
    fn take(shown: &mut Trs, wanted: &Trs) -> Self {
        let before = std::mem::replace(shown, *wanted);
        let Trs { position, rotation, scale } = *wanted;
        Self {
            position: (before.position != position && position.is_finite()).then(|| position.to_engine()),
            rotation: (before.rotation != rotation && rotation.is_finite()).then(|| rotation.to_engine()),
            scale: (before.scale != scale).then(|| scale.to_engine()),
        }
    }
}

impl PoseWriter {
    pub fn new(model: &Gd<Node3D>, prepared: &Prepared) -> Self {
        let joints = &prepared.joints;
        let mut writer = Self {
            skeletons: joints
                .skeletons
                .iter()
                .map(|bones| model.try_get_node_as(&joints.addresses[bones.start].node))
                .collect(),
            nodes: vec![None; joints.nodes.len()],
            shown: joints.skeleton.rest_pose().locals,
        };
        writer.forget(prepared);
        writer
    }

    /// For when something else has posed the model: all that clips move is written next time.
    pub fn forget(&mut self, prepared: &Prepared) {
        let tables = prepared.tables.borrow();
        let [positions, rotations, scales] = tables.moved();
        positions.iter().for_each(|&joint| self.shown[joint].position = Vec3::NAN);
        rotations.iter().for_each(|&joint| self.shown[joint].rotation = Quat::NAN);
        scales.iter().for_each(|&joint| self.shown[joint].scale = Vec3::NAN);
    }

    pub fn write(&mut self, model: &Gd<Node3D>, prepared: &Prepared, locals: &[Trs]) {
        let joints = &prepared.joints;
        for (skeleton, bones) in self.skeletons.iter().zip(&joints.skeletons) {
            let Some(skeleton) = skeleton else { continue };
            BoneSetters::with(skeleton, |set| {
                for joint in bones.clone() {
                    let change = Change::take(&mut self.shown[joint], &locals[joint]);
                    let bone = joints.addresses[joint].bone.unwrap_or_default();
                    change.position.into_iter().for_each(|position| set.position(bone, position));
                    change.rotation.into_iter().for_each(|rotation| set.rotation(bone, rotation));
                    change.scale.into_iter().for_each(|scale| set.scale(bone, scale));
                }
            });
        }
        for (node, &joint) in self.nodes.iter_mut().zip(&joints.nodes) {
            if self.shown[joint] == locals[joint] {
                continue;
            }
            if !node.as_ref().is_some_and(Gd::is_instance_valid) {
                *node = model.try_get_node_as(&joints.addresses[joint].node);
            }
            let Some(node) = node else { continue };
            let change = Change::take(&mut self.shown[joint], &locals[joint]);
            if let Some(shape) = &joints.addresses[joint].shape {
                change.position.into_iter().for_each(|weight| set_shape(node, shape, weight.x));
                continue;
            }
            change.position.into_iter().for_each(|position| node.set_position(position));
            change.rotation.into_iter().for_each(|rotation| node.set_quaternion(rotation));
            change.scale.into_iter().for_each(|scale| node.set_scale(scale));
        }
    }

    pub fn skeletons(&self) -> impl Iterator<Item = &Gd<Skeleton3D>> {
        self.skeletons.iter().flatten().filter(|skeleton| skeleton.is_instance_valid())
    }
}

/// By name, as an instance may have been given another mesh.
fn set_shape(node: &Gd<Node3D>, shape: &StringName, weight: f32) {
    let Ok(mut mesh) = node.clone().try_cast::<MeshInstance3D>() else { return };
    let index = mesh.find_blend_shape_by_name(shape);
    if index >= 0 {
        mesh.set_blend_shape_value(index, weight);
    }
}

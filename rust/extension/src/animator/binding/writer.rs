//! Writes poses to one instance's joints, leaving out what has not changed, and reads them back.

use std::borrow::Cow;
use std::rc::Rc;

use glam::{Quat, Vec3};
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::rig::{Graft, Trs};

use crate::animator::import::ModelAssets;
use crate::convert::{ToCore, ToEngine};
use crate::direct::Direct;
use crate::world::Span;

/// About a hundredth of a degree. Fingers tremble by less in many clips, which is a third of all writes.
const SAME_TURN: f32 = 5e-5;
const UNKNOWN: Trs = Trs { position: Vec3::NAN, rotation: Quat::NAN, scale: Vec3::NAN };

pub struct PoseWriter {
    model: Gd<Node3D>,
    assets: Rc<ModelAssets>,
    /// One for each of `Joints::skeletons`.
    skeletons: Vec<Option<Gd<Skeleton3D>>>,
    /// One for each of `Joints::nodes`, found when it first moves.
    nodes: Vec<Option<Gd<Node3D>>>,
    /// What each joint was last given.
    shown: Vec<Trs>,
    /// Something else may have posed the model, so all that clips move is written next time.
    pub is_outdated: bool,
}

/// The parts of a joint's transform that differ from what it shows.
#[inline]
fn take_change(shown: &mut Trs, wanted: &Trs) -> (Option<Vector3>, Option<Quaternion>, Option<Vector3>) {
    let Trs { position, rotation, scale } = *wanted;
    let moves = shown.position != position && position.is_finite();
    let turns = !shown.rotation.abs_diff_eq(rotation, SAME_TURN) && rotation.is_finite();
    let grows = shown.scale != scale && scale.is_finite();
    *shown = Trs { rotation: if turns { rotation } else { shown.rotation }, ..*wanted };
    (
        moves.then(|| position.to_engine()),
        turns.then(|| rotation.to_engine()),
        grows.then(|| scale.to_engine()),
    )
}

impl PoseWriter {
    pub fn new(model: &Gd<Node3D>, assets: Rc<ModelAssets>) -> Self {
        let joints = assets.joints();
        let skeleton = |first: usize| model.try_get_node_as(&joints.addresses[first].node);
        Self {
            model: model.clone(),
            skeletons: joints.skeletons.iter().map(|bones| skeleton(bones.start)).collect(),
            nodes: vec![None; joints.nodes.len()],
            shown: joints.engine_rest(),
            is_outdated: true,
            assets,
        }
    }

    pub fn skeletons(&self) -> impl Iterator<Item = &Gd<Skeleton3D>> {
        self.skeletons.iter().flatten().filter(|skeleton| skeleton.is_instance_valid())
    }

    /// For shortly before `write`.
    pub fn prefetch(&self) {
        Span::of(&*self.shown).prefetch();
    }

    /// Puts the whole body to rest, whatever has posed it.
    pub fn write_rest(&mut self) {
        self.assets.set.skeleton.body().for_each(|joint| self.shown[joint] = UNKNOWN);
        self.write(&self.assets.set.rest.clone());
    }

    pub fn write(&mut self, locals: &[Trs]) {
        if std::mem::take(&mut self.is_outdated) {
            for (shown, [position, rotation, scale]) in self.shown.iter_mut().zip(self.assets.set.moved()) {
                shown.position = if position { UNKNOWN.position } else { shown.position };
                shown.rotation = if rotation { UNKNOWN.rotation } else { shown.rotation };
                shown.scale = if scale { UNKNOWN.scale } else { shown.scale };
            }
            self.assets.joints().grafts.0.iter().for_each(|graft| self.shown[graft.joint] = UNKNOWN);
        }
        let joints = self.assets.joints();
        let locals = &*joints.in_engine(locals);
        for (bones, range) in self.skeletons.iter().zip(&joints.skeletons) {
            let Some(bones) = bones.as_ref().and_then(Direct::checked) else { continue };
            for joint in range.clone() {
                let (position, rotation, scale) = take_change(&mut self.shown[joint], &locals[joint]);
                let bone = joints.addresses[joint].bone.unwrap_or_default().into();
                position.into_iter().for_each(|position| bones.set_bone_pose_position(bone, position));
                rotation.into_iter().for_each(|rotation| bones.set_bone_pose_rotation(bone, rotation));
                scale.into_iter().for_each(|scale| bones.set_bone_pose_scale(bone, scale));
            }
        }
        for (node, &joint) in self.nodes.iter_mut().zip(&joints.nodes) {
            let (address, is_changed) = (&joints.addresses[joint], self.shown[joint] != locals[joint]);
            let Some(node) = is_changed.then(|| find(node, &self.model, &address.node)).flatten() else {
                continue;
            };
            let (position, rotation, scale) = take_change(&mut self.shown[joint], &locals[joint]);
            if let Some(shape) = &address.shape {
                shape_of(node, shape)
                    .zip(position)
                    .into_iter()
                    .for_each(|((mut mesh, index), weight)| mesh.set_blend_shape_value(index, weight.x));
                continue;
            }
            position.into_iter().for_each(|position| node.set_position(position));
            rotation.into_iter().for_each(|rotation| node.set_quaternion(rotation));
            scale.into_iter().for_each(|scale| node.set_scale(scale));
        }
    }

    /// The pose that the model has now, whatever made it.
    pub fn read(&mut self) -> Cow<'_, [Trs]> {
        let joints = self.assets.joints();
        for (bones, range) in self.skeletons.iter().zip(&joints.skeletons) {
            let Some(bones) = bones.as_ref().and_then(Direct::checked) else { continue };
            for joint in range.clone() {
                let bone = joints.addresses[joint].bone.unwrap_or_default().into();
                self.shown[joint] = Trs {
                    position: bones.get_bone_pose_position(bone).to_core(),
                    rotation: bones.get_bone_pose_rotation(bone).to_core(),
                    scale: bones.get_bone_pose_scale(bone).to_core(),
                };
            }
        }
        for (node, &joint) in self.nodes.iter_mut().zip(&joints.nodes) {
            let (address, shown) = (&joints.addresses[joint], &mut self.shown[joint]);
            let may_move = joints.skeleton.joints[joint].is_body || self.assets.set.is_moved(joint);
            let Some(node) = may_move.then(|| find(node, &self.model, &address.node)).flatten() else {
                continue;
            };
            *shown = match &address.shape {
                Some(shape) => {
                    let weight =
                        shape_of(node, shape).map_or(0.0, |(mesh, index)| mesh.get_blend_shape_value(index));
                    Trs { position: Vec3::X * weight, ..Trs::IDENTITY }
                }
                None => node.get_transform().to_core(),
            };
        }
        let mut locals = Cow::Borrowed(&self.shown[..]);
        for &Graft { joint, .. } in &joints.grafts.0 {
            locals.to_mut()[joint] =
                joints.grafts.mended_local(joint, &joints.skeleton, |joint| self.shown[joint]);
        }
        locals
    }
}

fn find<'a>(
    known: &'a mut Option<Gd<Node3D>>,
    model: &Gd<Node3D>,
    path: &NodePath,
) -> Option<&'a mut Gd<Node3D>> {
    if !known.as_ref().is_some_and(Gd::is_instance_valid) {
        *known = model.is_instance_valid().then(|| model.try_get_node_as(path)).flatten();
    }
    known.as_mut()
}

/// By name, as an instance may have been given another mesh.
fn shape_of(node: &Gd<Node3D>, shape: &StringName) -> Option<(Gd<MeshInstance3D>, i32)> {
    let mut mesh = node.clone().try_cast::<MeshInstance3D>().ok()?;
    let index = mesh.find_blend_shape_by_name(shape);
    (index >= 0).then_some((mesh, index))
}

//! What a model's skinned meshes tell of its body.

use godot::classes::mesh::ArrayType;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use rust_character_core::animation::import::SkinPoint;
use rust_character_core::animation::rig::{Joint, Trs};

use super::joints::Joints;
use crate::convert::ToCore;
use crate::discovery::all_in;

/// A surface is sampled at about this many points.
const POINTS_PER_SURFACE: usize = 3000;

/// A mesh with, for each of its binds, the joint and the way from the mesh's space to that joint's.
type Skinned = (Gd<MeshInstance3D>, Vec<Option<(usize, Transform3D)>>);

fn skinned_meshes(model: &Gd<Node3D>, joints: &Joints) -> impl Iterator<Item = Skinned> {
    all_in::<MeshInstance3D>(&model.clone().upcast()).into_iter().filter_map(|mesh| {
        let (skin, bones) =
            (mesh.get_skin()?, mesh.try_get_node_as::<Skeleton3D>(&mesh.get_skeleton_path())?);
        let path = model.get_path_to(&bones);
        let range = joints.skeletons.iter().find(|range| joints.addresses[range.start].node == path)?;
        let bind = |bind: i32| {
            let bone =
                bones.find_bone(&GString::from(&skin.get_bind_name(bind))).max(skin.get_bind_bone(bind));
            Some((
                range.clone().find(|&joint| joints.addresses[joint].bone == Some(bone))?,
                skin.get_bind_pose(bind),
            ))
        };
        let binds = (0..skin.get_bind_count()).map(bind).collect();
        Some((mesh, binds))
    })
}

/// Each joint in its parent's space as it was when the skin was bound, which is rarely anything but a T-pose or an A-pose.
pub fn bind_pose(model: &Gd<Node3D>, joints: &Joints) -> Option<Vec<Trs>> {
    let (_, binds) = skinned_meshes(model, joints).next()?;
    let mut bound = vec![None; joints.addresses.len()];
    binds
        .into_iter()
        .flatten()
        .filter(|(_, bind)| bind.basis.determinant() != 0.0)
        .for_each(|(joint, bind)| bound[joint] = Some(bind));
    let local = |(index, joint): (usize, &Joint)| {
        let parent = joint.parent.and_then(|parent| {
            if joints.addresses[parent].bone.is_some() { bound[parent] } else { Some(Transform3D::IDENTITY) }
        });
        parent.zip(bound[index]).map_or(joint.rest, |(parent, own)| (parent * own.affine_inverse()).to_core())
    };
    Some(joints.skeleton.joints.iter().enumerate().map(local).collect())
}

pub fn skin_points(model: &Gd<Node3D>, joints: &Joints) -> Vec<SkinPoint> {
    let mut points = Vec::new();
    for (node, binds) in skinned_meshes(model, joints).filter(|(mesh, _)| mesh.is_visible()) {
        let Some(mesh) = node.get_mesh() else { continue };
        for arrays in (0..mesh.get_surface_count()).map(|surface| mesh.surface_get_arrays(surface)) {
            let array = |kind: ArrayType| arrays.get(kind.to_index()).unwrap_or_default();
            let vertices: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let bones: PackedInt32Array = array(ArrayType::BONES).try_to().unwrap_or_default();
            let weights: PackedFloat32Array = array(ArrayType::WEIGHTS).try_to().unwrap_or_default();
            let each = (bones.len() / vertices.len().max(1)).max(1);
            let influences = bones.as_slice().chunks(each).zip(weights.as_slice().chunks(each));
            let sampled =
                vertices.as_slice().iter().zip(influences).step_by(vertices.len() / POINTS_PER_SURFACE + 1);
            points.extend(sampled.filter_map(|(&vertex, (bones, weights))| {
                let (&bind, _) = bones.iter().zip(weights).max_by(|a, b| a.1.total_cmp(b.1))?;
                let (joint, to_joint) = (*binds.get(bind as usize)?)?;
                Some(SkinPoint { joint, offset: (to_joint * vertex).to_core() })
            }));
        }
    }
    points
}

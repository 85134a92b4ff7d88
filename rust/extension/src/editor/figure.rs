//! Measures a model's meshes, to fit a capsule to it.

use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;

use crate::discovery::all_in;

/// A person's capsule is this share of their height in radius. No capsule is made slimmer.
const LEAST_RADIUS: f32 = 1.0 / 6.0;
/// An origin within this share of the height from the soles is taken to be where the model stands.
const ORIGIN_TOLERANCE: f32 = 0.1;
/// Points within this share of a mesh's size are in the same place.
const SAME_PLACE: f32 = 0.01;

/// In world space.
pub struct Figure {
    pub feet: Vector3,
    pub height: f32,
    pub radius: f32,
}

impl Figure {
    /// The axis and the radius are medians over the surface, which outstretched arms and weapons hardly move.
    pub fn of(model: &Gd<Node3D>) -> Option<Self> {
        let meshes = all_in::<MeshInstance3D>(&model.clone().upcast());
        let corners: Vec<Vector3> =
            meshes.iter().filter(|mesh| mesh.is_visible_in_tree()).flat_map(corners_of).collect();
        let heights = || corners.iter().map(|corner| corner.y);
        let (bottom, top) = (heights().reduce(f32::min)?, heights().reduce(f32::max)?);
        let soles = Vector3::new(median(&corners, |at| at.x)?, bottom, median(&corners, |at| at.z)?);
        let origin = model.get_global_position();
        let feet = if origin.distance_to(soles) < ORIGIN_TOLERANCE * (top - bottom) { origin } else { soles };
        let height = Some(top - feet.y).filter(|height| height.is_normal())?;
        let radius = median(&corners, |at| (at.x - feet.x).hypot(at.z - feet.z))?;
        Some(Self { feet, height, radius: radius.clamp(LEAST_RADIUS * height, height / 2.0) })
    }
}

/// Three for each triangle.
fn corners_of(mesh: &Gd<MeshInstance3D>) -> Vec<Vector3> {
    let placement = mesh.get_global_transform() * skinning(mesh).unwrap_or_default();
    let corners = mesh.get_mesh().map(|mesh| mesh.get_faces()).unwrap_or_default();
    corners.as_slice().iter().map(|&corner| placement * corner).collect()
}

/// A skinned mesh may be in other units and axes than its skeleton. At rest, its bones undo that alike.
fn skinning(mesh: &Gd<MeshInstance3D>) -> Option<Transform3D> {
    let (skin, skeleton) = (mesh.get_skin()?, mesh.try_get_node_as::<Skeleton3D>(&mesh.get_skeleton_path())?);
    let of_bind = |bind| {
        let bone =
            skeleton.find_bone(&GString::from(&skin.get_bind_name(bind))).max(skin.get_bind_bone(bind));
        (bone >= 0).then(|| skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(bind))
    };
    let binds: Vec<Transform3D> = (0..skin.get_bind_count()).filter_map(of_bind).collect();
    let (first, bounds) = (*binds.first()?, mesh.get_aabb());
    let tolerance = SAME_PLACE * (first * bounds).size.length();
    let agrees = |bind: &&Transform3D| (**bind * bounds.end()).distance_to(first * bounds.end()) < tolerance;
    if 2 * binds.iter().filter(agrees).count() > binds.len() {
        return Some(first);
    }
    // The file was saved in some pose, so only the units and the nearest axes are to be trusted.
    let [x, y, z] = first.basis.to_cols().map(|axis| {
        let longest = axis.abs().max_axis().unwrap_or(Vector3Axis::X);
        let mut snapped = Vector3::ZERO;
        snapped[longest] = axis.length().copysign(axis[longest]);
        snapped
    });
    Some(Transform3D::from_cols(x, y, z, Vector3::ZERO))
}

/// The value of `measure` that half of the triangles' area lies below.
fn median(corners: &[Vector3], measure: impl Fn(Vector3) -> f32) -> Option<f32> {
    let weighed = |&[a, b, c]: &[Vector3; 3]| (measure((a + b + c) / 3.0), (b - a).cross(c - a).length());
    let mut samples: Vec<_> = corners.as_chunks().0.iter().map(weighed).collect();
    samples.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut area_left = samples.iter().map(|(_, area)| area).sum::<f32>() / 2.0;
    samples.into_iter().find_map(|(value, area)| {
        area_left -= area;
        (area_left <= 0.0).then_some(value)
    })
}

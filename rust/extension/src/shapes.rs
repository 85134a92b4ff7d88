//! Measures collision shapes.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, CylinderShape3D, Shape3D, SphereShape3D,
};
use godot::prelude::*;

/// How far any body's shapes extend from its origin, in metres.
pub fn reach_of(body: &Gd<CollisionObject3D>) -> f32 {
    let (to_world, mut reach) = (Transform3D::new(body.get_global_basis(), Vector3::ZERO), 0.0_f32);
    for owner in body.get_shape_owners().as_slice().iter().map(|&owner| owner as u32) {
        let shapes = (0..body.shape_owner_get_shape_count(owner))
            .filter_map(|index| body.shape_owner_get_shape(owner, index));
        for (bounds, _) in shapes.filter_map(measure) {
            let bounds = to_world * body.shape_owner_get_transform(owner) * bounds;
            reach = reach.max(bounds.center().length() + bounds.size.length() / 2.0);
        }
    }
    reach
}

/// Its bounds, and whether its bottom is round.
pub fn measure(shape: Gd<Shape3D>) -> Option<(Aabb, bool)> {
    let centred = |size: Vector3| Aabb::new(-size / 2.0, size);
    let column = |radius: f32, height: f32| centred(Vector3::new(2.0 * radius, height, 2.0 * radius));
    Some(match_class! { shape,
        capsule @ CapsuleShape3D => (column(capsule.get_radius(), capsule.get_height()), true),
        sphere @ SphereShape3D => (column(sphere.get_radius(), 2.0 * sphere.get_radius()), true),
        cylinder @ CylinderShape3D => (column(cylinder.get_radius(), cylinder.get_height()), false),
        cuboid @ BoxShape3D => (centred(cuboid.get_size()), false),
        mut other => (other.get_debug_mesh()?.get_aabb(), false),
    })
}

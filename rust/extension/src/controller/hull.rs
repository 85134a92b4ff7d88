//! Measures the collider.

use godot::classes::{BoxShape3D, CapsuleShape3D, CollisionShape3D, CylinderShape3D, Shape3D, SphereShape3D};
use godot::prelude::*;
use rust_character_core::body::Hull;

use crate::convert::ToCore;
use crate::discovery::children_of_type;

/// A collider's measures in the body's own space.
#[derive(Clone, Copy)]
pub struct Collider {
    bounds: Aabb,
    is_round: bool,
}

impl Collider {
    pub fn hull(&self, body_basis: Basis) -> Hull {
        let size = self.bounds.size * body_basis.col_b().length();
        let radius = size.x.min(size.z) / 2.0;
        let mut sole = self.bounds.center();
        sole.y = self.bounds.position.y;
        let rounding = if self.is_round { radius.min(size.y / 2.0) } else { 0.0 };
        Hull { radius, height: size.y, rounding, sole: (body_basis * sole).to_core() }
    }
}

/// The collider that the body stands on: its lowest, and an enabled one before a disabled one.
pub fn find(body: &Gd<Node>) -> Option<Collider> {
    let measured = children_of_type::<CollisionShape3D>(body).filter_map(|node| {
        let (bounds, is_round) = measure(node.get_shape()?)?;
        Some((node.is_disabled(), Collider { bounds: node.get_transform() * bounds, is_round }))
    });
    let lowest =
        measured.min_by(|a, b| a.0.cmp(&b.0).then(a.1.bounds.position.y.total_cmp(&b.1.bounds.position.y)));
    lowest.map(|(_, collider)| collider)
}

fn measure(shape: Gd<Shape3D>) -> Option<(Aabb, bool)> {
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

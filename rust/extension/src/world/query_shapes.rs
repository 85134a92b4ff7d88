//! Shapes for asking what is in a place, shared by size.

use godot::classes::{CapsuleShape3D, CylinderShape3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;

use super::storage::with;

const MOST_KEPT: usize = 16;

type Size = (f32, f32, bool);

#[derive(Default)]
struct QueryShapes(Vec<(Size, Gd<Shape3D>)>);

/// An upright capsule if it `is_round`, and otherwise a cylinder. Both sizes must be above 0.
pub fn column_shape(radius: f32, height: f32, is_round: bool) -> Gd<Shape3D> {
    with(|QueryShapes(known)| {
        let size = (radius, height, is_round);
        if let Some((_, shape)) = known.iter().find(|(known, _)| *known == size) {
            return shape.clone();
        }
        let mut shape: Gd<Shape3D> =
            if is_round { CapsuleShape3D::new_gd().upcast() } else { CylinderShape3D::new_gd().upcast() };
        shape.set("radius", &radius.to_variant());
        shape.set("height", &height.to_variant());
        // Reading it back waits for a physics thread to take the size in.
        PhysicsServer3D::singleton().shape_get_data(shape.get_rid());
        known.truncate(MOST_KEPT - 1);
        known.insert(0, (size, shape.clone()));
        shape
    })
}

//! Measures the collider, and lowers it for a crouch.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionShape3D, ConvexPolygonShape3D, CylinderShape3D, Shape3D,
};
use godot::prelude::*;
use rust_character_core::body::Hull;

use crate::convert::ToCore;
use crate::discovery::children_of_type;
use crate::shapes::measure;

#[derive(Default)]
pub struct Collider {
    /// Its bounds in the body's own space, and whether its bottom is round. None if the body has no collider.
    pub size: Option<(Aabb, bool)>,
    /// Its own shape, while a shorter one stands in for that.
    pub standing_shape: Option<Gd<Shape3D>>,
    pub crouch_drop: f32,
}

impl Collider {
    /// The collider that a body stands on, and its size: the lowest, and an enabled one before a disabled one.
    pub fn find(body: &Gd<Node>) -> Option<(Gd<CollisionShape3D>, (Aabb, bool))> {
        let measured = children_of_type::<CollisionShape3D>(body).filter_map(|node| {
            let (bounds, is_round) = measure(node.get_shape()?)?;
            Some((node.clone(), (node.get_transform() * bounds, is_round)))
        });
        measured.min_by(|(a, (a_bounds, _)), (b, (b_bounds, _))| {
            a.is_disabled().cmp(&b.is_disabled()).then(a_bounds.position.y.total_cmp(&b_bounds.position.y))
        })
    }

    pub fn measure(&mut self, body: &Gd<Node>) {
        self.size = Self::find(body).map(|(_, size)| size);
    }

    /// `basis` is the body's.
    pub fn hull(&self, basis: Basis) -> Hull {
        let Some((bounds, is_round)) = self.size else { return Hull::default() };
        let scale = basis.col_b().length();
        let size = bounds.size * scale;
        let radius = size.x.min(size.z) / 2.0;
        let sole = Vector3 { y: bounds.position.y, ..bounds.center() };
        Hull {
            radius,
            height: size.y,
            standing_height: size.y + self.crouch_drop * scale,
            rounding: if is_round { radius.min(size.y / 2.0) } else { 0.0 },
            sole: (basis * sole).to_core(),
        }
    }

    pub fn is_lowered(&self) -> bool {
        self.standing_shape.is_some()
    }

    /// Gives it a shorter shape of its own, as the standing one may be shared.
    pub fn lower(&mut self, body: &Gd<Node>, share: f32) {
        let Some((node, (bounds, _))) = Self::find(body) else { return };
        let Some((standing, (own, _))) =
            node.get_shape().and_then(|shape| Some(shape.clone()).zip(measure(shape)))
        else {
            return;
        };
        let (shape, height) = shortened(&standing, own, share.min(1.0));
        (self.standing_shape, self.crouch_drop) =
            (Some(standing), bounds.size.y * (1.0 - height / own.size.y));
        self.replace(body, node, &shape, -self.crouch_drop);
    }

    pub fn raise(&mut self, body: &Gd<Node>) {
        let Some((node, _)) = Self::find(body) else { return };
        let (Some(standing), drop) = (self.standing_shape.take(), std::mem::take(&mut self.crouch_drop))
        else {
            return;
        };
        // A scene that instances the character stores the character's properties, but not those of its collider.
        let height = |shape: Option<Gd<Shape3D>>| shape.and_then(measure).map(|(bounds, _)| bounds.size.y);
        let rise = if height(node.get_shape()) == height(Some(standing.clone())) { 0.0 } else { drop };
        self.replace(body, node, &standing, rise);
    }

    fn replace(&mut self, body: &Gd<Node>, mut node: Gd<CollisionShape3D>, shape: &Gd<Shape3D>, rise: f32) {
        let position = node.get_position() + Vector3::UP * rise / 2.0;
        node.set_shape(shape);
        node.set_position(position);
        self.measure(body);
    }
}

/// A shape with `share` of the height, as far as its kind allows, and that height.
fn shortened(shape: &Gd<Shape3D>, bounds: Aabb, share: f32) -> (Gd<Shape3D>, f32) {
    let height = bounds.size.y * share;
    match_class! { shape.duplicate_resource(),
        mut capsule @ CapsuleShape3D => {
            let height = height.max(bounds.size.x);
            capsule.set_height(height);
            (capsule.upcast(), height)
        },
        mut cylinder @ CylinderShape3D => {
            cylinder.set_height(height);
            (cylinder.upcast(), height)
        },
        mut cuboid @ BoxShape3D => {
            cuboid.set_size(Vector3 { y: height, ..bounds.size });
            (cuboid.upcast(), height)
        },
        mut convex @ ConvexPolygonShape3D => {
            let middle = bounds.center().y;
            let lowered = |point: &Vector3| Vector3 { y: middle + (point.y - middle) * share, ..*point };
            let points: PackedVector3Array = convex.get_points().as_slice().iter().map(lowered).collect();
            convex.set_points(&points);
            (convex.upcast(), height)
        },
        other => (other, bounds.size.y),
    }
}

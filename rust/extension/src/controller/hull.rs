//! Measures the collider, and lowers it for a crouch.

use godot::classes::{
    BoxShape3D, CapsuleShape3D, CollisionObject3D, CollisionShape3D, ConvexPolygonShape3D, CylinderShape3D,
    Shape3D, SphereShape3D,
};
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::events::Event;

use super::RustCharacterController;
use crate::convert::ToCore;
use crate::discovery::children_of_type;

/// A collider's measures in the body's own space.
#[derive(Clone)]
pub struct Collider {
    node: Gd<CollisionShape3D>,
    pub bounds: Aabb,
    is_round: bool,
}

impl Collider {
    /// The collider that the body stands on: its lowest, and an enabled one before a disabled one.
    pub fn of(body: &Gd<Node>) -> Option<Self> {
        let measured = children_of_type::<CollisionShape3D>(body).filter_map(|node| {
            let (bounds, is_round) = measure(node.get_shape()?)?;
            Some(Self { bounds: node.get_transform() * bounds, is_round, node })
        });
        measured.min_by(|a, b| {
            a.node
                .is_disabled()
                .cmp(&b.node.is_disabled())
                .then(a.bounds.position.y.total_cmp(&b.bounds.position.y))
        })
    }
}

impl RustCharacterController {
    pub(super) fn hull(&self) -> Hull {
        let Some(Collider { bounds, is_round, .. }) = self.parts.collider else { return Hull::default() };
        let basis = self.last_transform.map_or(Basis::IDENTITY, |transform| transform.basis);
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

    /// A duplicate of a crouched character starts crouched, as it may be under the same ceiling.
    pub(super) fn resume_crouch(&mut self) {
        if self.standing_shape.is_some() {
            self.character.crouched = true;
            self.events.push(Event::StanceChanged { crouched: true });
        }
    }

    /// Gives the collider a shorter shape of its own while crouched, as the standing one may be shared.
    pub(super) fn fit_collider_to_stance(&mut self) {
        if self.character.crouched == self.standing_shape.is_some() {
            return;
        }
        let Some(Collider { mut node, bounds, .. }) = Collider::of(&self.to_gd().upcast()) else { return };
        let (shape, rise) = match (self.standing_shape.take(), node.get_shape()) {
            (Some(standing), _) => (standing, std::mem::take(&mut self.crouch_drop)),
            (None, Some(standing)) => {
                let Some((own, _)) = measure(standing.clone()) else { return };
                let (shape, height) = shortened(&standing, own, self.settings.crouch_height.min(1.0));
                self.crouch_drop = bounds.size.y * (1.0 - height / own.size.y);
                self.standing_shape = Some(standing);
                (shape, -self.crouch_drop)
            }
            (None, None) => return,
        };
        let position = node.get_position() + Vector3::UP * rise / 2.0;
        node.set_shape(&shape);
        node.set_position(position);
        self.parts.collider = Collider::of(&self.to_gd().upcast());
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

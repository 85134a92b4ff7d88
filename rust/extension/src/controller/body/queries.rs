//! Asks the physics server what a body would meet.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    CharacterBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsShapeQueryParameters3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use rust_character_core::body::{BodyId, Contact, MOST_CONTACTS, Sweep};

use crate::convert::{ToCore, ToEngine};
use crate::direct::{Direct, physics_server};
use crate::world;

/// The engine's query objects, with what they were last set to. One set for all characters stays in the processor's
/// cache.
struct QueryObjects {
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    margin: Option<f32>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    ray_filter: Option<(RayFilter, bool)>,
    /// The keys of a ray's result: its position, its normal and its collider.
    ray_keys: [Variant; 3],
}

impl Default for QueryObjects {
    fn default() -> Self {
        let (mut motion, ray) =
            (PhysicsTestMotionParameters3D::new_gd(), PhysicsRayQueryParameters3D::new_gd());
        motion.set_max_collisions(MOST_CONTACTS as i32);
        let ray_keys = ["position", "normal", "collider_id"].map(|key| key.to_variant());
        Self {
            motion,
            result: PhysicsTestMotionResult3D::new_gd(),
            margin: None,
            ray,
            ray_filter: None,
            ray_keys,
        }
    }
}

/// A ray, or the path of the soles in a sweep, as far as it got.
pub struct Trace {
    pub from: Vec3,
    pub to: Vec3,
    pub hit: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct RayFilter {
    mask: u32,
    /// Stands for the bodies that are left out, if the mask could find any.
    excluded: Option<(Rid, u32)>,
}

enum Floor {
    /// It may be a conveyor belt.
    Static(Gd<StaticBody3D>),
    /// CSG or a GridMap.
    Scenery,
    Movable,
}

/// The queries of one body in its present world.
pub struct Queries {
    body: Rid,
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    margin: f32,
    /// Whether nothing but the physics server listens for the body's moves.
    is_unheard: bool,
    ray_filter: RayFilter,
    /// The body and those beneath it, as of a revision.
    excluded: (Array<Rid>, Option<u32>),
    layers: u32,
    meets_own_kind: bool,
    /// The floor last asked about, and its kind.
    floor: Option<(BodyId, Floor)>,
    /// Present while a debug overlay is watching.
    pub traces: Option<Vec<Trace>>,
    objects: Rc<RefCell<QueryObjects>>,
}

impl Queries {
    pub fn new(body: &CharacterBody3D) -> Self {
        let mut queries = Self {
            body: body.get_rid(),
            space: world::space_of(body),
            margin: 0.0,
            is_unheard: !body.has_method("_notification") && !body.get_tree().is_debugging_collisions_hint(),
            ray_filter: RayFilter::default(),
            excluded: Default::default(),
            layers: 0,
            meets_own_kind: false,
            floor: None,
            traces: None,
            objects: world::shared(),
        };
        queries.follow(body);
        queries
    }

    /// Takes in the body's layers and margin.
    pub fn follow(&mut self, body: &CharacterBody3D) {
        let (mask, revision) = (body.get_collision_mask(), world::own_bodies_revision());
        if self.excluded.1 != Some(revision) {
            self.excluded = (world::with_own_bodies(body), Some(revision));
        }
        let layers = body.get_collision_layer();
        if std::mem::replace(&mut self.layers, layers) != layers {
            world::note_layers(self.body, layers);
        }
        self.meets_own_kind = layers & mask != 0;
        let excluded = (self.meets_own_kind || self.excluded.0.len() > 1).then_some((self.body, revision));
        self.ray_filter = RayFilter { mask, excluded };
        self.margin = body.get_safe_margin();
    }

    pub fn mask(&self) -> u32 {
        self.ray_filter.mask
    }

    pub fn quiet_body(&self) -> Option<Rid> {
        self.is_unheard.then_some(self.body)
    }

    /// Whether the body collides with others on its own layers.
    pub fn meets_own_kind(&self) -> bool {
        self.meets_own_kind
    }

    pub fn sweep(&self, from: Transform3D, motion: Vec3, ignoring: Option<BodyId>) -> Sweep {
        let QueryObjects { motion: query, result, margin, .. } = &mut *self.objects.borrow_mut();
        if margin.replace(self.margin) != Some(self.margin) {
            query.set_margin(self.margin);
        }
        query.set_from(from);
        Direct::counted(query).set_motion(motion.to_engine());
        if let Some(body) = ignoring {
            query.set_exclude_objects(&array![body.0 as i64]);
        }
        let hit =
            physics_server().body_test_motion(self.body, Direct::counted(query), Direct::counted(result));
        if ignoring.is_some() {
            query.set_exclude_objects(&Array::new());
        }
        let contact = |index| Contact {
            point: result.get_collision_point_ex().collision_index(index).done().to_core(),
            normal: result.get_collision_normal_ex().collision_index(index).done().to_core(),
            body: BodyId(result.get_collider_id_ex().collision_index(index).done()),
        };
        let count = if hit { result.get_collision_count() } else { 0 };
        Sweep {
            travel: Direct::counted(result).get_travel().to_core(),
            contacts: (0..count).take(MOST_CONTACTS).map(contact).collect(),
        }
    }

    pub fn ray(&mut self, from: Vec3, to: Vec3, hits_from_inside: bool) -> Option<Contact> {
        let QueryObjects { ray, ray_filter, ray_keys: [point, normal, collider], .. } =
            &mut *self.objects.borrow_mut();
        let wanted = (self.ray_filter, hits_from_inside);
        if ray_filter.replace(wanted) != Some(wanted) {
            ray.set_hit_from_inside(hits_from_inside);
            ray.set_collision_mask(self.ray_filter.mask);
            ray.set_exclude(&self.ray_filter.excluded.map_or_else(Array::new, |_| self.excluded.0.clone()));
        }
        Direct::counted(ray).set_from(from.to_engine());
        Direct::counted(ray).set_to(to.to_engine());
        let hit = self.space.as_mut()?.intersect_ray(&*ray);
        let vector = |key: &Variant| Some(hit.get_or_nil(key).try_to::<Vector3>().ok()?.to_core());
        if hit.is_empty() {
            return None;
        }
        let body = BodyId(hit.get_or_nil(&*collider).try_to::<i64>().ok()? as u64);
        Some(Contact { point: vector(point)?, normal: vector(normal)?, body })
    }

    pub fn overlaps(&mut self, shape: &Gd<Shape3D>, placement: Transform3D) -> bool {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(shape);
        query.set_transform(placement);
        query.set_collision_mask(self.ray_filter.mask);
        query.set_exclude(&self.excluded.0);
        self.space
            .as_mut()
            .is_none_or(|space| !space.intersect_shape_ex(&query).max_results(1).done().is_empty())
    }

    pub fn is_fixed(&mut self, body: BodyId) -> bool {
        let known = self.floor.take().filter(|(known, _)| *known == body);
        match &self.floor.insert(known.unwrap_or_else(|| (body, floor_kind(body)))).1 {
            Floor::Static(floor) => Direct::checked(floor).is_some_and(|floor| {
                floor.get_constant_linear_velocity() == Vector3::ZERO
                    && floor.get_constant_angular_velocity() == Vector3::ZERO
            }),
            Floor::Scenery => true,
            Floor::Movable => false,
        }
    }
}

fn floor_kind(body: BodyId) -> Floor {
    let Some(node) = object::<Node>(body) else { return Floor::Movable };
    match node.try_cast::<StaticBody3D>() {
        Ok(floor) if !floor.is_class("AnimatableBody3D") => Floor::Static(floor),
        Err(other) if !other.is_class("CollisionObject3D") => Floor::Scenery,
        _ => Floor::Movable,
    }
}

pub fn object<T: GodotClass>(body: BodyId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(body.0 as i64)?).ok()
}

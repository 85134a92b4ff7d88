//! Asks the physics server what a body would meet.

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{
    CharacterBody3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D, PhysicsTestMotionParameters3D,
    PhysicsTestMotionResult3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use rust_character_core::body::{BodyId, Contact, MOST_CONTACTS, Sweep};

use crate::convert::{ToCore, ToEngine};
use crate::direct::{Direct, physics_server};
use crate::world::{self, RayFilter};

/// The engine's query objects, with what they were last set to. One set for all characters stays in the processor's
/// cache.
struct QueryObjects {
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    margin: Option<f32>,
}

impl Default for QueryObjects {
    fn default() -> Self {
        let mut motion = PhysicsTestMotionParameters3D::new_gd();
        motion.set_max_collisions(MOST_CONTACTS as i32);
        Self { motion, result: PhysicsTestMotionResult3D::new_gd(), margin: None }
    }
}

/// A ray, or the path of the soles in a sweep, as far as it got.
pub struct Trace {
    pub from: Vec3,
    pub to: Vec3,
    pub hit: bool,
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
    pub is_unheard: bool,
    ray_filter: RayFilter,
    /// The body's mask and layers, and the revision of the bodies beneath it, that `ray_filter` is for.
    filtered: Option<([u32; 2], u32)>,
    /// The floor last asked about, and its kind.
    floor: Option<(BodyId, Floor)>,
    /// Present while a debug overlay is watching.
    pub traces: Option<Vec<Trace>>,
    objects: Rc<RefCell<QueryObjects>>,
}

impl Queries {
    pub fn new(body: &Gd<CharacterBody3D>) -> Self {
        let mut queries = Self {
            body: body.get_rid(),
            space: world::space_of(body),
            margin: 0.0,
            is_unheard: !body.has_method("_notification") && !body.get_tree().is_debugging_collisions_hint(),
            ray_filter: RayFilter::default(),
            filtered: None,
            floor: None,
            traces: None,
            objects: world::shared(),
        };
        queries.follow(body);
        queries
    }

    /// Takes in the body's layers and margin.
    pub fn follow(&mut self, body: &Gd<CharacterBody3D>) {
        let Some(direct) = Direct::checked(body) else { return };
        let [mask, layers] =
            [direct.get_collision_mask(), direct.get_collision_layer()].map(|bits| bits as u32);
        let filtered = Some(([mask, layers], world::own_bodies_revision()));
        if std::mem::replace(&mut self.filtered, filtered) != filtered {
            world::note_layers(self.body, layers);
            self.ray_filter = RayFilter::through(body, mask);
        }
        self.margin = direct.get_safe_margin() as f32;
    }

    pub fn mask(&self) -> u32 {
        self.ray_filter.mask
    }

    pub fn body(&self) -> Rid {
        self.body
    }

    /// Whether the body collides with others on its own layers.
    pub fn meets_own_kind(&self) -> bool {
        self.filtered.is_some_and(|([mask, layers], _)| mask & layers != 0)
    }

    pub fn sweep(&self, from: Transform3D, motion: Vec3, ignoring: Option<BodyId>) -> Sweep {
        let QueryObjects { motion: query, result, margin } = &mut *self.objects.borrow_mut();
        if margin.replace(self.margin) != Some(self.margin) {
            query.set_margin(self.margin);
        }
        Direct::counted(query).set_from(from);
        Direct::counted(query).set_motion(motion.to_engine());
        if let Some(body) = ignoring {
            query.set_exclude_objects(&array![body.0 as i64]);
        }
        let hit =
            physics_server().body_test_motion(self.body, Direct::counted(query), Direct::counted(result));
        if ignoring.is_some() {
            query.set_exclude_objects(&Array::new());
        }
        let result = Direct::counted(result);
        let contact = |index| Contact {
            point: result.get_collision_point(index).to_core(),
            normal: result.get_collision_normal(index).to_core(),
            body: BodyId(result.get_collider_id(index) as u64),
        };
        let count = if hit { result.get_collision_count() } else { 0 };
        Sweep {
            travel: result.get_travel().to_core(),
            contacts: (0..count).take(MOST_CONTACTS).map(contact).collect(),
        }
    }

    pub fn ray(&mut self, from: Vec3, to: Vec3, hits_from_inside: bool) -> Option<Contact> {
        self.ray_filter.hits_from_inside = hits_from_inside;
        let hit =
            world::cast_ray(self.space.as_ref()?, &self.ray_filter, [from, to].map(ToEngine::to_engine))?;
        let body = BodyId(hit.collider.map_or(0, |id| id.to_i64() as u64));
        Some(Contact { point: hit.point.to_core(), normal: hit.normal.to_core(), body })
    }

    pub fn overlaps(&mut self, shape: &Gd<Shape3D>, placement: Transform3D) -> bool {
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(shape);
        query.set_transform(placement);
        query.set_collision_mask(self.ray_filter.mask);
        query.set_exclude(&self.ray_filter.excluded.as_slice().into());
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

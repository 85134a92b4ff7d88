//! Looks round a character for things to use, and for a line of sight.

use std::cell::Cell;

use glam::Vec3;
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D};
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::movement::Motion;
use rust_character_core::targeting::Outlook;

use crate::convert::{ToCore, ToEngine};
use crate::world::{self, RayFilter};

const MOST_SHAPES: i32 = 256;
/// It looks from this share of its height.
const CHEST: f32 = 0.7;
/// A surface within this many metres of a thing's middle is what it lies on, and does not hide it.
const SUPPORT: f32 = 0.15;

#[derive(Default)]
pub struct Targets {
    /// The lock target, if it came from the group. One that a script set is the script's to end.
    pub chosen: Option<InstanceId>,
    pub announced: Option<InstanceId>,
    /// With physics on a separate thread, what the last tick found to use, once a script has asked.
    usable: Cell<Option<Option<InstanceId>>>,
}

impl Targets {
    pub fn is_idle(&self) -> bool {
        self.announced.is_none() && !self.is_usable_wanted()
    }

    pub fn is_usable_wanted(&self) -> bool {
        self.usable.get().is_some()
    }

    pub fn usable(&self, search: impl FnOnce() -> Option<Gd<Node>>) -> Option<Gd<Node>> {
        let found = if world::can_query() {
            search().map(|node| node.instance_id())
        } else {
            self.usable.get().flatten()
        };
        self.usable.set(world::is_physics_threaded().then_some(found));
        Gd::try_from_instance_id(found?).ok()
    }
}

pub struct Search {
    space: Gd<PhysicsDirectSpaceState3D>,
    own_bodies: Vec<Rid>,
    /// What the character collides with also blocks its view.
    mask: u32,
    outlook: Outlook,
    feet: Vec3,
    chest: Vec3,
    radius: f32,
}

impl Search {
    pub fn new(
        space: Gd<PhysicsDirectSpaceState3D>,
        body: &Gd<CollisionObject3D>,
        motion: &Motion,
        hull: Hull,
    ) -> Self {
        let feet = body.get_global_position().to_core() + hull.sole;
        Self {
            space,
            own_bodies: world::with_own_bodies(body),
            mask: body.get_collision_mask(),
            outlook: Outlook { ahead: motion.facing, up: motion.up },
            feet,
            chest: feet + motion.up * hull.height * CHEST,
            radius: hull.radius,
        }
    }

    /// The best body or area with a `use` method that is within `distance`.
    pub fn usable(&mut self, distance: f32) -> Option<Gd<Node>> {
        let radius = Some(distance).filter(|distance| distance.is_normal() && *distance > 0.0)?;
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&world::column_shape(radius, 2.0 * radius, true));
        query.set_transform(Transform3D::IDENTITY.translated(self.feet.midpoint(self.chest).to_engine()));
        query.set_collide_with_areas(true);
        query.set_exclude(&self.own_bodies.as_slice().into());
        let hits = self.space.intersect_shape_ex(&query).max_results(MOST_SHAPES).done();
        let candidate = |hit: VarDictionary| {
            let object: Gd<CollisionObject3D> = hit.get("collider")?.try_to().ok()?;
            let shape = hit
                .get("shape")?
                .try_to()
                .ok()
                .filter(|_| object.has_method("use") && object.is_visible_in_tree())?;
            let offset = object.shape_owner_get_transform(object.shape_find_owner(shape)).origin;
            let middle = (object.get_global_transform() * offset).to_core();
            Some((
                self.outlook.cost_to_use(middle - self.feet, self.radius)?,
                middle,
                object.upcast::<Node3D>(),
            ))
        };
        let mut candidates: Vec<_> = hits.iter_shared().filter_map(candidate).collect();
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        candidates
            .into_iter()
            .find(|(_, middle, object)| self.is_open(object, *middle, u32::MAX))
            .map(|(.., object)| object.upcast())
    }

    /// Whether a target's origin is in sight, or the point above it that is level with a chest.
    pub fn sees(&mut self, target: &Gd<Node3D>) -> bool {
        let origin = target.get_global_position().to_core();
        [origin + self.chest - self.feet, origin]
            .into_iter()
            .any(|point| self.is_open(target, point, self.mask))
    }

    /// The target's own parts, and the body that it is a part of, do not hide it.
    fn is_open(&mut self, target: &Gd<Node3D>, point: Vec3, mask: u32) -> bool {
        let end = point.move_towards(self.chest, SUPPORT);
        let filter = RayFilter { mask, excluded: self.own_bodies.clone(), ..RayFilter::default() };
        world::cast_ray(&self.space, &filter, [self.chest, end].map(ToEngine::to_engine)).is_none_or(|hit| {
            hit.collider::<Node3D>().is_some_and(|node| {
                node == *target || target.is_ancestor_of(&node) || node.is_ancestor_of(target)
            })
        })
    }
}

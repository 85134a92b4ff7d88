//! Casts rays. A RayCast3D answers in under half the time of `intersect_ray`, which builds a dictionary, so one hidden
//! node serves all of the root's world. Other worlds, and the frame before it is added, get the dictionary.

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, RayCast3D};
use godot::prelude::*;

use super::own_bodies::with_own_bodies;
use super::space::space_of;
use super::storage::with;
use crate::direct::Direct;

#[derive(Clone, Default)]
pub struct RayFilter {
    pub mask: u32,
    pub excluded: Vec<Rid>,
    pub hits_from_inside: bool,
    pub hits_areas: bool,
}

impl RayFilter {
    /// For a ray that passes through `body` and the bodies beneath it.
    pub fn through(body: &CollisionObject3D, mask: u32) -> Self {
        let own = with_own_bodies(body);
        // A list slows every cast down.
        let is_needed = own.len() > 1 || body.get_collision_layer() & mask != 0;
        Self { mask, excluded: if is_needed { own } else { Vec::new() }, ..Self::default() }
    }
}

#[derive(Clone, Copy)]
pub struct RayHit {
    pub point: Vector3,
    pub normal: Vector3,
    pub body: Rid,
    /// None for a body that only the physics server knows.
    pub collider: Option<InstanceId>,
}

impl RayHit {
    pub fn collider<T: GodotClass>(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.collider?).ok()
    }
}

#[derive(Default)]
struct Caster {
    node: Option<Gd<RayCast3D>>,
    /// That of the node's world.
    space: Option<InstanceId>,
    excluded: Vec<Rid>,
}

struct Query(Gd<PhysicsRayQueryParameters3D>);

impl Default for Query {
    fn default() -> Self {
        Self(PhysicsRayQueryParameters3D::new_gd())
    }
}

pub fn cast_ray(
    space: &Gd<PhysicsDirectSpaceState3D>,
    filter: &RayFilter,
    [from, to]: [Vector3; 2],
) -> Option<RayHit> {
    let motion = Some(to - from).filter(|motion| motion.is_finite() && *motion != Vector3::ZERO)?;
    with(|Caster { node, space: served, excluded }| {
        let node = node.as_ref().filter(|_| *served == Some(space.instance_id_unchecked()));
        let Some(node) = node.and_then(Direct::checked) else {
            // The node's end point is rounded in this way too.
            return intersect_ray(space.clone(), filter, from, from + motion);
        };
        if *excluded != filter.excluded {
            excluded.clone_from(&filter.excluded);
            node.clear_exceptions();
            excluded.iter().for_each(|&body| node.add_exception_rid(body));
        }
        node.set_collision_mask(filter.mask.into());
        node.set_hit_from_inside(filter.hits_from_inside);
        node.set_collide_with_areas(filter.hits_areas);
        node.set_position(from);
        node.set_target_position(motion);
        node.force_raycast_update();
        node.is_colliding().then(|| RayHit {
            point: node.get_hit_point(),
            normal: node.get_hit_normal(),
            body: Rid::new(node.get_collider_rid()),
            collider: node.get_collider().id(),
        })
    })
}

fn intersect_ray(
    mut space: Gd<PhysicsDirectSpaceState3D>,
    filter: &RayFilter,
    from: Vector3,
    to: Vector3,
) -> Option<RayHit> {
    let mut query = with(|Query(query)| query.clone());
    query.set_exclude(&Array::from(filter.excluded.as_slice()));
    query.set_collision_mask(filter.mask);
    query.set_hit_from_inside(filter.hits_from_inside);
    query.set_collide_with_areas(filter.hits_areas);
    query.set_from(from);
    query.set_to(to);
    let hit = space.intersect_ray(&query);
    Some(RayHit {
        point: hit.get("position")?.try_to().ok()?,
        normal: hit.get("normal")?.try_to().ok()?,
        body: hit.get("rid")?.try_to().ok()?,
        collider: InstanceId::try_from_i64(hit.get("collider_id")?.try_to().ok()?),
    })
}

/// The node, for the scheduler to put in the tree.
pub fn new_caster() -> Gd<RayCast3D> {
    let mut node = RayCast3D::new_alloc();
    node.set_enabled(false);
    node.hide();
    node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
    with(|caster| *caster = Caster { node: Some(node.clone()), ..Caster::default() });
    node
}

/// Notes which world the node is in, if any. A script may give the root another.
pub fn locate_caster() {
    with(|Caster { node, space, .. }| {
        let node = node.as_ref().filter(|node| node.is_instance_valid() && node.is_inside_tree());
        *space = node.and_then(|node| space_of(node)).map(|space| space.instance_id());
    });
}

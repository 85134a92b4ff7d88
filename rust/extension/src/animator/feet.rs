//! Looks at the ground under the feet. It does so on physics ticks, the only time that every project allows it.

use std::borrow::Cow;

use glam::Vec3;
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rust_character_core::animation::post::{GroundHit, GroundHits};
use rust_character_core::animation::rig::{Leg, Side, Trs};

use super::instance::ModelInstance;
use crate::convert::{ToCore, ToEngine};
use crate::world;

/// Hits within this many metres of one plane, with normals that differ by no more, are on the same surface.
const SAME_SURFACE: f32 = 0.001;

/// The signal's name, made once for all animators.
struct FootstepName(StringName);

impl Default for FootstepName {
    fn default() -> Self {
        Self("footstep".into())
    }
}

#[derive(Default)]
pub struct GroundProbe {
    pub foot_ik: bool,
    /// The foot that came down since the last physics tick.
    pub step: Option<Side>,
    cache: Option<Box<RayCache>>,
    /// What the last physics tick found.
    pub hits: GroundHits,
}

impl GroundProbe {
    pub fn forget_body(&mut self) {
        self.cache = None;
    }

    /// Returns whether anything listens for it.
    pub fn await_step(&mut self, animator: &Object, side: Side) -> bool {
        let is_heard = world::with(|FootstepName(name)| animator.has_connections(&*name));
        self.step = is_heard.then_some(side).or(self.step);
        is_heard
    }

    /// Looks under the `contacts`, and gives the footstep that is due. `read_pose` is asked only for that.
    pub fn probe<'a>(
        &mut self,
        model: &ModelInstance,
        contacts: Option<[[Vec3; 2]; 2]>,
        read_pose: impl FnOnce() -> Cow<'a, [Trs]>,
    ) -> Option<(Side, Vector3, Option<Gd<Object>>)> {
        let (step, mut probe) = (self.step.take(), FootRays::new(model, &mut self.cache)?);
        self.hits = contacts.map(|contacts| probe.ground_under(contacts)).unwrap_or_default();
        let (position, collider) = probe.footfall(step?, &read_pose());
        Some((step?, position, collider))
    }
}

/// What the rays keep from one tick to the next.
struct RayCache {
    query: Gd<PhysicsRayQueryParameters3D>,
    /// The character's body, whose mask the rays use.
    body: Option<Gd<CollisionObject3D>>,
    /// That of the bodies that the rays leave out.
    revision: Option<u32>,
    position_key: Variant,
    normal_key: Variant,
    /// For each foot, the surface that was under both its ankle and its toe.
    surfaces: [Option<Surface>; 2],
    /// Over such a surface, the ankle and the toe take turns to check that it goes on.
    turn: usize,
}

impl RayCache {
    fn new(model: &Gd<Node3D>) -> Self {
        let query = PhysicsRayQueryParameters3D::new_gd();
        let mut above = std::iter::successors(model.get_parent(), |node| node.get_parent());
        let body = above.find_map(|node| node.try_cast::<CollisionObject3D>().ok());
        let [position_key, normal_key] = ["position", "normal"].map(|key| key.to_variant());
        Self { query, body, revision: None, position_key, normal_key, surfaces: [None; 2], turn: 0 }
    }
}

/// In world space.
#[derive(Clone, Copy)]
struct Surface {
    position: Vector3,
    normal: Vector3,
}

impl Surface {
    fn goes_on_to(&self, other: &Self) -> bool {
        self.normal.dot(other.position - self.position).abs() < SAME_SURFACE
            && self.normal.distance_to(other.normal) < SAME_SURFACE
    }
}

/// Casts against whatever the character's body collides with.
struct FootRays<'a> {
    model: &'a ModelInstance,
    cache: &'a mut RayCache,
    space: Gd<PhysicsDirectSpaceState3D>,
    model_to_world: Transform3D,
}

impl<'a> FootRays<'a> {
    fn new(instance: &'a ModelInstance, cache: &'a mut Option<Box<RayCache>>) -> Option<Self> {
        let model = Some(&instance.nodes.model)
            .filter(|model| model.is_instance_valid() && model.is_inside_tree())?;
        let cache = cache.get_or_insert_with(|| RayCache::new(model).into());
        if let Some(body) = cache.body.as_ref().filter(|body| body.is_instance_valid()) {
            cache.query.set_collision_mask(body.get_collision_mask());
            let revision = Some(world::own_bodies_revision());
            if std::mem::replace(&mut cache.revision, revision) != revision {
                cache.query.set_exclude(&world::with_own_bodies(body));
            }
        }
        let space = world::space_of(model)?;
        Some(Self { model: instance, cache, space, model_to_world: model.get_global_transform() })
    }

    /// `point` is in model space.
    fn cast(&mut self, point: Vec3) -> VarDictionary {
        let [from, to] =
            GroundHit::probe(&self.model.set.rig, point).map(|end| self.model_to_world * end.to_engine());
        self.cache.query.set_from(from);
        self.cache.query.set_to(to);
        world::cast_through_players(&mut self.space, &mut self.cache.query)
    }

    fn surface_under(&mut self, point: Vec3) -> Option<Surface> {
        let hit = self.cast(point);
        Some(Surface {
            position: hit.get(&self.cache.position_key)?.to(),
            normal: hit.get(&self.cache.normal_key)?.to(),
        })
    }

    /// `feet` has the ankle and the toe of each.
    fn ground_under(&mut self, feet: [[Vec3; 2]; 2]) -> GroundHits {
        let to_model =
            self.model_to_world.basis.determinant().is_normal().then(|| self.model_to_world.affine_inverse());
        self.cache.turn ^= 1;
        let (turn, normal_to_model) = (self.cache.turn, self.model_to_world.basis.transposed());
        let in_model = |surface: Surface| {
            let normal = (normal_to_model * surface.normal).to_core().try_normalize()?;
            Some(GroundHit { point: (to_model? * surface.position).to_core(), normal })
        };
        let are_one =
            |a: Option<Surface>, b: Option<Surface>| a.zip(b).is_some_and(|(a, b)| a.goes_on_to(&b));
        [0, 1].map(|foot| {
            let mut surfaces = [self.surface_under(feet[foot][turn]); 2];
            if !are_one(self.cache.surfaces[foot], surfaces[turn]) {
                surfaces[turn ^ 1] = self.surface_under(feet[foot][turn ^ 1]);
                self.cache.surfaces[foot] = surfaces[turn].filter(|_| are_one(surfaces[0], surfaces[1]));
            }
            surfaces.map(|surface| surface.and_then(in_model))
        })
    }

    fn footfall(&mut self, side: Side, locals: &[Trs]) -> (Vector3, Option<Gd<Object>>) {
        let (rig, skeleton) = (&self.model.set.rig, &self.model.set.skeleton);
        let ankle = |leg: &Leg| leg.contacts(|joint| skeleton.place(joint, |joint| locals[joint]))[0];
        let foot = rig.legs.get(side as usize).map_or(Vec3::ZERO, ankle).with_y(rig.floor);
        let collider = |hit: &VarDictionary| hit.get("collider").and_then(|collider| collider.try_to().ok());
        let hit = self.cast(foot);
        match hit.get(&self.cache.position_key) {
            Some(position) => (position.to(), collider(&hit)),
            // A foot may come down past a ledge that the body still stands on.
            None => (self.model_to_world * foot.to_engine(), collider(&self.cast(Vec3::ZERO))),
        }
    }
}

//! Looks at the ground under the feet. It does so on physics ticks, the only time that every project allows it.

use glam::Vec3;
use godot::classes::{CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rust_character_core::animation::{Ground, Side};

use super::RustCharacterAnimator;
use super::joints::Handle;
use super::setup::Setup;
use crate::convert::{ToCore, ToEngine};

/// Hits within this many metres of one plane, with normals that differ by no more, are on the same surface.
const SAME_SURFACE: f32 = 0.001;

/// What the rays keep from one tick to the next.
pub struct Feelers {
    query: Gd<PhysicsRayQueryParameters3D>,
    /// The character's body, whose mask the rays use.
    body: Option<Gd<CollisionObject3D>>,
    position_key: Variant,
    normal_key: Variant,
    /// For each foot, the surface that was under both its ankle and its toe.
    surfaces: [Option<Surface>; 2],
    /// Over such a surface, the ankle and the toe take turns to check that it goes on.
    turn: usize,
}

impl Feelers {
    fn new(model: &Gd<Node3D>) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        let mut above = std::iter::successors(model.get_parent(), |node| node.get_parent());
        let body = above.find_map(|node| node.try_cast::<CollisionObject3D>().ok());
        query.set_exclude(&body.iter().map(|body| body.get_rid()).collect());
        let [position_key, normal_key] = ["position", "normal"].map(|key| key.to_variant());
        Self { query, body, position_key, normal_key, surfaces: [None; 2], turn: 0 }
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
struct Probe<'a> {
    setup: &'a Setup,
    feelers: &'a mut Feelers,
    space: Gd<PhysicsDirectSpaceState3D>,
    model_to_world: Transform3D,
}

impl<'a> Probe<'a> {
    fn new(setup: &'a Setup, feelers: &'a mut Option<Feelers>) -> Option<Self> {
        let model =
            Some(&setup.model.node).filter(|model| model.is_instance_valid() && model.is_inside_tree())?;
        let feelers = feelers.get_or_insert_with(|| Feelers::new(model));
        if let Some(body) = feelers.body.as_ref().filter(|body| body.is_instance_valid()) {
            feelers.query.set_collision_mask(body.get_collision_mask());
        }
        let space = model.get_world_3d()?.get_direct_space_state()?;
        Some(Self { setup, feelers, space, model_to_world: model.get_global_transform() })
    }

    /// `point` is in model space.
    fn cast(&mut self, point: Vec3) -> VarDictionary {
        let [from, to] = Ground::probe(&self.setup.prepared.analysis.rig, point)
            .map(|end| self.model_to_world * end.to_engine());
        self.feelers.query.set_from(from);
        self.feelers.query.set_to(to);
        self.space.intersect_ray(&self.feelers.query)
    }

    fn surface_under(&mut self, point: Vec3) -> Option<Surface> {
        let hit = self.cast(point);
        Some(Surface {
            position: hit.get(&self.feelers.position_key)?.to(),
            normal: hit.get(&self.feelers.normal_key)?.to(),
        })
    }

    /// `feet` has the ankle and the toe of each.
    fn ground_under(&mut self, feet: [[Vec3; 2]; 2]) -> [[Option<Ground>; 2]; 2] {
        let to_model =
            self.model_to_world.basis.determinant().is_normal().then(|| self.model_to_world.affine_inverse());
        self.feelers.turn ^= 1;
        let (turn, normal_to_model) = (self.feelers.turn, self.model_to_world.basis.transposed());
        let in_model = |surface: Surface| {
            let normal = (normal_to_model * surface.normal).to_core().try_normalize()?;
            Some(Ground { point: (to_model? * surface.position).to_core(), normal })
        };
        let are_one =
            |a: Option<Surface>, b: Option<Surface>| a.zip(b).is_some_and(|(a, b)| a.goes_on_to(&b));
        [0, 1].map(|foot| {
            let mut surfaces = [self.surface_under(feet[foot][turn]); 2];
            if !are_one(self.feelers.surfaces[foot], surfaces[turn]) {
                surfaces[turn ^ 1] = self.surface_under(feet[foot][turn ^ 1]);
                self.feelers.surfaces[foot] = surfaces[turn].filter(|_| are_one(surfaces[0], surfaces[1]));
            }
            surfaces.map(|surface| surface.and_then(in_model))
        })
    }

    fn footfall(&mut self, side: Side) -> (Vector3, Option<Gd<Object>>) {
        let Setup { model, prepared, .. } = self.setup;
        let (rig, joints) = (&prepared.analysis.rig, &prepared.joints);
        let local = |joint: usize| {
            Handle::find(&model.node, &joints.addresses[joint])
                .map_or(joints.skeleton.joints[joint].rest, |handle| handle.local())
        };
        let leg = rig.legs.get(side as usize);
        let foot = leg
            .map_or(Vec3::ZERO, |leg| leg.contacts(|joint| joints.skeleton.place(joint, local))[0])
            .with_y(rig.floor);
        let collider = |hit: &VarDictionary| hit.get("collider").and_then(|collider| collider.try_to().ok());
        let hit = self.cast(foot);
        match hit.get(&self.feelers.position_key) {
            Some(position) => (position.to(), collider(&hit)),
            // A foot may come down past a ledge that the body still stands on.
            None => (self.model_to_world * foot.to_engine(), collider(&self.cast(Vec3::ZERO))),
        }
    }
}

impl RustCharacterAnimator {
    pub(super) fn await_footfall(&mut self, side: Side) {
        self.step = Some(side);
        self.feel_ground_next_tick();
    }

    /// The internal tick is ours alone, whatever a script does with `set_physics_process`.
    pub(super) fn feel_ground_next_tick(&mut self) {
        if !self.base().is_physics_processing_internal() {
            self.base_mut().set_physics_process_internal(true);
        }
    }

    pub(super) fn feel_ground(&mut self) {
        self.ground = Default::default();
        let (step, places_feet) = (self.step.take(), self.places_feet());
        let setup = self.setup.as_deref().filter(|_| places_feet || step.is_some());
        let Some(mut probe) = setup.and_then(|setup| Probe::new(setup, &mut self.feelers)) else {
            return self.base_mut().set_physics_process_internal(false);
        };
        if places_feet {
            self.ground = probe.ground_under(self.live.borrow().posture.foot_contacts());
        }
        if let Some(side) = step {
            let (position, collider) = probe.footfall(side);
            self.signals().footstep().emit(side.name(), position, collider.as_ref());
        }
    }
}

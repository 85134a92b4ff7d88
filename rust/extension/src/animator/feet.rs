//! Looks at the ground under the feet. It does so on physics ticks, the only time that every project allows it.

use glam::Vec3;
use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use rust_character_core::animation::{Ground, Side};

use super::RustCharacterAnimator;
use super::joints::Handle;
use super::setup::Setup;
use crate::convert::{ToCore, ToEngine};

struct Hit {
    position: Vector3,
    normal: Vector3,
    collider: Option<Gd<Object>>,
}

/// Casts against whatever the character's body collides with.
struct Probe<'a> {
    setup: &'a Setup,
    query: Gd<PhysicsRayQueryParameters3D>,
    model_to_world: Transform3D,
}

impl<'a> Probe<'a> {
    fn new(setup: &'a Setup) -> Self {
        let mut query = PhysicsRayQueryParameters3D::new_gd();
        let mut above = std::iter::successors(setup.model.node.get_parent(), |node| node.get_parent());
        if let Some(body) = above.find_map(|node| node.try_cast::<CollisionObject3D>().ok()) {
            query.set_collision_mask(body.get_collision_mask());
            query.set_exclude(&Array::from(&[body.get_rid()]));
        }
        Self { setup, query, model_to_world: setup.model.node.get_global_transform() }
    }

    /// `point` is in model space.
    fn under(&mut self, point: Vec3) -> Option<Hit> {
        let [from, to] = Ground::probe(&self.setup.prepared.analysis.rig, point)
            .map(|end| self.model_to_world * end.to_engine());
        self.query.set_from(from);
        self.query.set_to(to);
        let hit = self.setup.model.node.get_world_3d()?.get_direct_space_state()?.intersect_ray(&self.query);
        Some(Hit {
            position: hit.get("position")?.to(),
            normal: hit.get("normal")?.to(),
            collider: hit.get("collider").and_then(|collider| collider.try_to().ok()),
        })
    }

    fn ground_under(&mut self, point: Vec3) -> Option<Ground> {
        let hit = self.under(point)?;
        let normal = (self.model_to_world.basis.transposed() * hit.normal).to_core().try_normalize()?;
        Some(Ground { point: self.setup.to_model(hit.position)?, normal })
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
        // A foot may come down past a ledge that the body still stands on.
        match self.under(foot) {
            Some(hit) => (hit.position, hit.collider),
            None => {
                (self.model_to_world * foot.to_engine(), self.under(Vec3::ZERO).and_then(|hit| hit.collider))
            }
        }
    }
}

impl RustCharacterAnimator {
    pub(super) fn feel_ground(&mut self) {
        self.ground = Default::default();
        let (step, places_feet) = (self.step.take(), self.places_feet());
        let is_in_world = |setup: &&Setup| setup.model.is_alive() && setup.model.node.is_inside_tree();
        let Some(setup) = self.setup.as_ref().filter(|_| places_feet || step.is_some()).filter(is_in_world)
        else {
            return self.base_mut().set_physics_process_internal(false);
        };
        let mut probe = Probe::new(setup);
        if places_feet {
            self.ground =
                self.posture.foot_contacts().map(|foot| foot.map(|point| probe.ground_under(point)));
        }
        if let Some(side) = step {
            let (position, collider) = probe.footfall(side);
            self.signals().footstep().emit(side.name(), position, collider.as_ref());
        }
    }
}

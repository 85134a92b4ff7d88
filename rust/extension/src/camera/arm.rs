//! Keeps the camera out of walls with a SpringArm3D, which casts when it is asked to and not on its own ticks.

use glam::{Quat, Vec3};
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    Camera3D, CollisionObject3D, Engine, PhysicsDirectSpaceState3D, PhysicsShapeQueryParameters3D,
    SphereShape3D, SpringArm3D,
};
use godot::prelude::*;
use rust_character_core::boom::{Mount, Room, SHARE_OF_HULL};
use rust_character_core::occlusion::Scenery;
use rust_character_core::orbit::Orbit;
use rust_character_core::settings::camera::CameraSettings;

use crate::convert::{ToCore, ToEngine};
use crate::discovery::first_in;
use crate::world::{self, RayFilter};

/// A cast ignores what it starts in. It then starts again with the sphere cut to this share.
const SQUEEZED_SHARE: f32 = 0.45;
/// A point is on a line if the way through it is longer by no more than these metres.
const ON_LINE: f32 = 1e-5;

pub struct CameraArm {
    spring: Gd<SpringArm3D>,
    camera: Gd<Camera3D>,
    /// The full sphere and the squeezed one.
    spheres: [Gd<SphereShape3D>; 2],
    overlap: Gd<PhysicsShapeQueryParameters3D>,
    filter: RayFilter,
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    radius: f32,
    /// The node that it follows, its mask, and the revisions of what it passes through.
    subject: Option<(InstanceId, u32, [u32; 2])>,
    /// What the last probe found.
    pub room: Room,
    /// That of the last frame.
    mount: Option<Mount>,
    /// The physics frame in which the spheres were last resized.
    sized_in: u64,
    /// The ends of the last stretch that this probe found the full sphere to be free along.
    clear: Option<[Vec3; 2]>,
}

impl CameraArm {
    /// Takes the arm and the camera that are under `rig`, and makes those that are not.
    pub fn under(rig: &mut Gd<Node3D>) -> Self {
        let root = rig.clone().upcast::<Node>();
        let spring = first_in::<SpringArm3D>(&root).unwrap_or_else(|| add(&root, SpringArm3D::new_alloc()));
        let camera = first_in::<Camera3D>(&root)
            .unwrap_or_else(|| add(&spring.clone().upcast(), Camera3D::new_alloc()));
        Self {
            spring,
            camera,
            spheres: [SphereShape3D::new_gd(), SphereShape3D::new_gd()],
            overlap: PhysicsShapeQueryParameters3D::new_gd(),
            filter: RayFilter::default(),
            space: None,
            radius: 0.0,
            subject: None,
            room: Room::open(),
            mount: None,
            sized_in: 0,
            clear: None,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.spring.is_instance_valid() && self.spring.is_inside_tree() && self.camera().is_some()
    }

    pub fn camera(&self) -> Option<Gd<Camera3D>> {
        (self.camera.is_instance_valid() && self.camera.is_inside_tree()).then(|| self.camera.clone())
    }

    pub fn prepare(&mut self, target: &Gd<Node3D>, mask: u32, radius: f32, mount: &Mount) {
        let hull = self.mount.insert(*mount).hull;
        self.spring.set_physics_process_internal(false);
        self.spring.set_collision_mask(mask);
        let radius = radius.min(SHARE_OF_HULL * hull.radius.min(hull.height / 2.0));
        if std::mem::replace(&mut self.radius, radius) != radius && radius > 0.0 {
            self.sized_in = Engine::singleton().get_physics_frames();
            self.spheres[0].set_radius(radius);
            self.spheres[1].set_radius(radius * SQUEEZED_SHARE);
            self.overlap.set_shape(&self.spheres[0]);
        }
        let subject =
            Some((target.instance_id(), mask, [world::own_bodies_revision(), world::see_through_revision()]));
        if std::mem::replace(&mut self.subject, subject) != subject {
            let body = target.clone().try_cast::<CollisionObject3D>().ok();
            let mut excluded = body.map(|body| world::with_own_bodies(&body)).unwrap_or_default();
            excluded.extend(world::see_through(mask));
            // Scripts may have excluded others.
            self.filter.excluded.iter().for_each(|&former| _ = self.spring.remove_excluded_object(former));
            excluded.iter().for_each(|&body| self.spring.add_excluded_object(body));
            self.overlap.set_exclude(&excluded.as_slice().into());
            self.overlap.set_collision_mask(mask);
            self.filter = RayFilter { mask, excluded, ..RayFilter::default() };
        }
    }

    /// None in the tick that made the spheres, as physics on its own thread gives them their size after it.
    pub fn mount_for_tick(&self) -> Option<Mount> {
        self.mount.filter(|_| self.sized_in != Engine::singleton().get_physics_frames())
    }

    /// Asks the level how much room there is. With physics on its own thread, that works only in a tick.
    pub fn probe(&mut self, mount: &Mount, orbit: Orbit, settings: &CameraSettings, dt: f32) {
        (self.space, self.clear) = (world::space_of(&self.spring), None);
        self.room = self.room.clone().probe(self, mount, orbit, settings, dt);
    }

    pub fn place_camera(&mut self, transform: Transform3D) {
        self.camera.set_global_transform(transform);
    }
}

impl Scenery for CameraArm {
    fn radius(&self) -> f32 {
        self.radius
    }

    fn sweep(&mut self, start: Vec3, arm: Vec3) -> f32 {
        let Some(direction) = arm.try_normalize().filter(|_| self.radius > 0.0) else { return 1.0 };
        let basis =
            Basis::from_quaternion(Quat::from_rotation_arc(Vec3::Z, direction).normalize().to_engine());
        let placement = Transform3D::new(basis, start.to_engine());
        self.spring.set_global_transform(placement);
        // The engine casts from the transform that it works out through the arm's parents.
        if !self.spring.get_global_transform().is_finite() {
            return 1.0;
        }
        self.spring.set_length(arm.length());
        let is_on =
            |[from, to]: [Vec3; 2]| from.distance(start) + start.distance(to) <= from.distance(to) + ON_LINE;
        let is_squeezed = !self.clear.is_some_and(is_on) && self.overlaps(start);
        self.spring.set_shape(&self.spheres[usize::from(is_squeezed)]);
        self.spring.notify(Node3DNotification::INTERNAL_PHYSICS_PROCESS);
        let share = (self.spring.get_hit_length() / arm.length()).clamp(0.0, 1.0);
        if share == 1.0 && !is_squeezed {
            self.clear = Some([start, start + arm]);
        }
        share
    }

    fn overlaps(&mut self, at: Vec3) -> bool {
        self.overlap.set_transform(Transform3D::IDENTITY.translated(at.to_engine()));
        self.space
            .as_mut()
            .is_some_and(|space| !space.intersect_shape_ex(&self.overlap).max_results(1).done().is_empty())
    }

    fn ray(&mut self, start: Vec3, motion: Vec3) -> Option<f32> {
        let ends = [start, start + motion].map(ToEngine::to_engine);
        let hit = world::cast_ray(self.space.as_ref()?, &self.filter, ends)?;
        Some(hit.point.to_core().distance(start) / motion.length())
    }
}

fn add<T: Inherits<Node>>(parent: &Gd<Node>, child: Gd<T>) -> Gd<T> {
    parent.clone().add_child_ex(&child.clone().upcast::<Node>()).force_readable_name(true).done();
    child
}

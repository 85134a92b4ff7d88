//! The core's `Body`, on a CharacterBody3D.

use glam::Vec3;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter};
use godot::classes::{
    CharacterBody3D, CollisionObject3D, Engine, PhysicalBone3D, PhysicsDirectBodyState3D, PhysicsServer3D,
    RigidBody3D,
};
use godot::prelude::*;
use rust_character_core::body::{
    Body, BodyId, Carrier, Contact, Contacts, Physics, Placement, Pushable, Slide, Sweep,
};
use rust_character_core::movement::{Motion, slide_by_sweeps};

use super::queries::{Queries, Trace, object};
use crate::convert::{ToCore, ToEngine};
use crate::direct::Direct;
use crate::world;

/// In metres.
const GRAZE_MARGIN: f32 = 0.02;
/// A body whose contact pushes down by more than this share is on top.
const ON_TOP: f32 = 0.3;
/// A rigid body under this many kilograms is a prop, and no vehicle.
const PROP_MASS: f32 = 50.0;
const SEAM_WIDTH: f32 = 0.001;
/// Far enough to leave a floor and to meet a wall that is being leant on, in metres.
const NUDGE: f32 = 0.004;

pub struct EngineBody<'a> {
    pub node: &'a mut Gd<CharacterBody3D>,
    pub queries: &'a mut Queries,
    pub physics: &'a Physics,
    pub transform: Transform3D,
}

impl EngineBody<'_> {
    fn direct(&self) -> Direct<'_, CharacterBody3D> {
        // SAFETY: the node lends itself, and no script runs meanwhile.
        unsafe { Direct::unchecked(self.node) }
    }

    /// The time that `move_and_slide` takes for a tick, which it cannot be told.
    fn engine_dt(&self) -> f32 {
        let in_physics = Engine::singleton().is_in_physics_frame();
        (if in_physics {
            self.node.get_physics_process_delta_time()
        } else {
            self.node.get_process_delta_time()
        }) as f32
    }

    /// Makes `is_on_floor` and the like true to a loaded `motion`. The next move depends on them.
    pub fn find_contacts(&mut self, motion: &Motion, heading: Vec3) {
        let dt = self.engine_dt();
        if dt > 0.0 {
            self.slide((motion.up + heading) * NUDGE / dt, dt, false);
        } else {
            self.forget_floor();
        }
        self.place(motion.position);
        if motion.ground().is_some() {
            self.mark_on_floor();
        }
    }

    fn move_and_slide(&mut self, velocity: Vec3, dt: f32, keeps_speed: bool) -> Slide {
        let stretch = dt / self.engine_dt();
        if !stretch.is_finite() {
            // At a time scale of 0, and before the first frame, `move_and_slide` goes nowhere.
            return self.slide_by_sweeps(velocity, dt, None);
        }
        let node = &mut **self.node;
        let (platform_layers, constant_speed) =
            (node.get_platform_floor_layers(), node.is_floor_constant_speed_enabled());
        // The core does the carrying. Constant speed doubles the engine's work, for nothing on level ground.
        node.set_platform_floor_layers(0);
        node.set_floor_constant_speed_enabled(keeps_speed);
        node.set_velocity((velocity * stretch).to_engine());
        node.move_and_slide();
        node.set_platform_floor_layers(platform_layers);
        node.set_floor_constant_speed_enabled(constant_speed);

        self.transform.origin = node.get_global_position();
        Slide {
            velocity: node.get_velocity().to_core() / stretch,
            floor_normal: node.is_on_floor().then(|| node.get_floor_normal().to_core()),
            touched_moving_body: node.get_platform_velocity() != Vector3::ZERO
                || node.get_platform_angular_velocity() != Vector3::ZERO,
            walls: if node.is_on_wall() || (node.is_on_ceiling() && node.is_on_floor()) {
                self.walls_of_last_slide()
            } else {
                Contacts::new()
            },
        }
    }

    fn slide_by_sweeps(&mut self, velocity: Vec3, dt: f32, ignoring: Option<BodyId>) -> Slide {
        let slide = slide_by_sweeps(self, self.physics, velocity, dt, self.node.get_max_slides(), ignoring);
        if self.engine_dt() == 0.0 {
            self.forget_floor();
        }
        if slide.floor_normal.is_some() {
            self.mark_on_floor();
        }
        slide
    }

    fn walls_of_last_slide(&mut self) -> Contacts {
        let mut walls = Contacts::new();
        for index in 0..self.node.get_slide_collision_count() {
            let Some(collision) = self.node.get_slide_collision(index) else { continue };
            for index in 0..collision.get_collision_count() {
                let normal = collision.get_normal_ex().collision_index(index).done().to_core();
                let is_new = !walls.iter().any(|wall| wall.normal.abs_diff_eq(normal, 0.01));
                if is_new && !walls.is_full() && (self.physics.floating || !self.physics.is_walkable(normal))
                {
                    let point = collision.get_position_ex().collision_index(index).done().to_core();
                    let body = BodyId(collision.get_collider_id_ex().collision_index(index).done());
                    walls.push(Contact { point, normal, body });
                }
            }
        }
        walls
    }
}

impl Body for EngineBody<'_> {
    fn id(&self) -> BodyId {
        BodyId(self.node.instance_id().to_i64() as u64)
    }

    fn position(&self) -> Vec3 {
        self.transform.origin.to_core()
    }

    fn place(&mut self, position: Vec3) {
        self.transform.origin = position.to_engine();
        self.direct().set_global_transform(self.transform);
    }

    fn slide(&mut self, velocity: Vec3, dt: f32, keeps_speed: bool) -> Slide {
        let start = self.position();
        let slide = self.move_and_slide(velocity, dt, keeps_speed);
        let is_on_top = |wall: &&Contact| {
            self.physics.height(wall.normal) < -ON_TOP && self.physics.height(velocity) <= 0.0
        };
        let is_character = |body: &BodyId| object::<CharacterBody3D>(*body).is_some();
        let Some(rider) = slide.walls.iter().filter(is_on_top).map(|wall| wall.body).find(is_character)
        else {
            return slide;
        };
        // To the engine, a character on this one's head is a ceiling that nothing can move. It gives way in its own tick.
        self.place(start);
        self.slide_by_sweeps(velocity, dt, Some(rider))
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3, ignoring: Option<BodyId>) -> Sweep {
        let sweep =
            self.queries.sweep(Transform3D::new(self.transform.basis, from.to_engine()), motion, ignoring);
        if let Some(traces) = &mut self.queries.traces {
            let from = from + self.physics.hull.sole;
            traces.push(Trace { from, to: from + sweep.travel, hit: !sweep.contacts.is_empty() });
        }
        Sweep { travel: sweep.travel * self.physics.free_axes, ..sweep }
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        let mut hit = self.queries.ray(from, to, true);
        // Down the seam between two boxes, as in a GridMap, Jolt hits the side of one.
        let is_side = |normal: &Vec3| normal.is_normalized() && normal.dot(to - from).abs() < f32::EPSILON;
        if let Some(aside) = hit.map(|hit| hit.normal).filter(is_side).map(|normal| normal * SEAM_WIDTH) {
            hit = self.queries.ray(from + aside, to + aside, true);
        }
        if let Some(traces) = &mut self.queries.traces {
            traces.push(Trace { from, to: hit.map_or(to, |hit| hit.point), hit: hit.is_some() });
        }
        hit
    }

    fn first_surface(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        self.queries.ray(from, to, false)
    }

    fn is_fixed(&mut self, body: BodyId) -> bool {
        self.queries.is_fixed(body)
    }

    fn mark_on_floor(&mut self) {
        if self.direct().is_on_floor() {
            return;
        }
        let node = &mut **self.node;
        let (angle, length, margin) =
            (node.get_floor_max_angle(), node.get_floor_snap_length(), node.get_safe_margin());
        node.set_floor_max_angle(std::f32::consts::FRAC_PI_2);
        // The engine reports nothing for a sweep that grazes a riser. Another length or margin gets it clear.
        let far = self.physics.hull.height;
        for (reach, extra_margin) in [(GRAZE_MARGIN, 0.0), (far, 0.0), (far, GRAZE_MARGIN)] {
            node.set_floor_snap_length(reach);
            node.set_safe_margin(margin + extra_margin);
            node.apply_floor_snap();
            if node.is_on_floor() {
                break;
            }
        }
        node.set_safe_margin(margin);
        node.set_floor_max_angle(angle);
        node.set_floor_snap_length(length);
        node.set_global_transform(self.transform);
    }

    /// A move upward clears the contacts and does not snap back, even if it takes no time.
    fn forget_floor(&mut self) {
        if self.node.is_on_floor() {
            self.node.set_velocity(self.physics.up.to_engine());
            self.node.move_and_slide();
            self.place(self.position());
        }
    }

    fn is_character(&mut self, body: BodyId) -> bool {
        object::<CharacterBody3D>(body).is_some() || object::<PhysicalBone3D>(body).is_some()
    }

    fn has_room(&mut self, position: Vec3, height: f32) -> bool {
        let (hull, rotation) = (self.physics.hull, self.transform.to_core().rotation);
        let middle = position + hull.sole + self.physics.up * height / 2.0;
        let placement =
            Transform3D::new(Basis::from_quaternion(rotation.normalize().to_engine()), middle.to_engine());
        hull.radius > 0.0
            && height > 0.0
            && !self
                .queries
                .overlaps(&world::column_shape(hull.radius, height, hull.rounding > 0.0), placement)
    }

    fn carrier(&mut self, body: BodyId, at: Vec3) -> Option<Carrier> {
        let floor: Gd<CollisionObject3D> = object(body)?;
        // A parent carries its children by itself.
        if floor.get_collision_layer() & self.node.get_platform_floor_layers() == 0
            || floor.is_ancestor_of(&*self.node)
        {
            return None;
        }
        // A character's steps and teleports show as bursts of velocity, which would fling its rider.
        if floor.is_class("RustCharacterController") {
            return None;
        }
        // A prop that feels the character is shoved by its steps, and would drag it along ever faster.
        let feels_it = floor.get_collision_mask() & self.node.get_collision_layer() != 0;
        if feels_it && self.pushable(body).is_some_and(|prop| prop.mass < PROP_MASS) {
            return None;
        }
        let state = state_of(&floor)?;
        let transform = state.get_transform();
        let rotation = transform.to_core().rotation;
        Some(Carrier {
            spin: state.get_angular_velocity().to_core(),
            placement: Placement { origin: transform.origin.to_core(), rotation },
            velocity: state.get_velocity_at_local_position(at.to_engine() - transform.origin).to_core(),
        })
    }

    fn pushable(&mut self, body: BodyId) -> Option<Pushable> {
        let load = object::<RigidBody3D>(body)?.upcast::<CollisionObject3D>();
        let server = PhysicsServer3D::singleton();
        if !matches!(server.body_get_mode(load.get_rid()), BodyMode::RIGID | BodyMode::RIGID_LINEAR) {
            return None;
        }
        let mass = server.body_get_param(load.get_rid(), BodyParameter::MASS).try_to().ok()?;
        Some(Pushable { mass, velocity: state_of(&load)?.get_linear_velocity().to_core() })
    }

    fn push(&mut self, body: BodyId, impulse: Vec3) {
        if let Some(mut load) = object::<RigidBody3D>(body) {
            load.apply_central_impulse(impulse.to_engine());
        }
    }
}

fn state_of(body: &Gd<CollisionObject3D>) -> Option<Gd<PhysicsDirectBodyState3D>> {
    body.is_inside_tree().then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))?
}

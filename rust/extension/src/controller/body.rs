//! The core's `Body`, on a CharacterBody3D.

use glam::Vec3;
use godot::classes::character_body_3d::{MotionMode, PlatformOnLeave};
use godot::classes::physics_server_3d::{BodyAxis, BodyMode, BodyParameter};
use godot::classes::{
    CharacterBody3D, CollisionObject3D, Engine, PhysicsDirectBodyState3D, PhysicsDirectSpaceState3D,
    PhysicsRayQueryParameters3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
    RigidBody3D, StaticBody3D,
};
use godot::prelude::*;
use rust_character_core::body::{
    Body, BodyId, Carrier, Contact, Contacts, MOST_CONTACTS, OnLeave, Physics, Placement, Pushable, Slide,
    Sweep,
};

use rust_character_core::movement::NEARLY_LEVEL;

use crate::convert::{ToCore, ToEngine};

/// The engine accepts floors this much steeper than `floor_max_angle`, in radians.
const FLOOR_ANGLE_ALLOWANCE: f32 = 0.01;
/// In metres.
const GRAZE_MARGIN: f32 = 0.02;

/// The engine's query objects, kept so that a tick allocates none.
pub struct Queries {
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    ray: Gd<PhysicsRayQueryParameters3D>,
    /// The keys of a ray's result: its position, its normal and its collider.
    ray_keys: [Variant; 3],
    rid: Rid,
    /// The collision mask and the margin that the queries are set to.
    settings: Option<(u32, f32)>,
    space: Option<Gd<PhysicsDirectSpaceState3D>>,
    /// The floor last asked about, and its kind.
    floor: Option<(BodyId, Floor)>,
}

enum Floor {
    /// It may be a conveyor belt.
    Static(Gd<StaticBody3D>),
    /// CSG or a GridMap.
    Scenery,
    Movable,
}

impl Queries {
    /// For a body in its present world.
    pub fn new(body: &CharacterBody3D) -> Self {
        let mut motion = PhysicsTestMotionParameters3D::new_gd();
        motion.set_max_collisions(MOST_CONTACTS as i32);
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_exclude(&array![body.get_rid()]);
        let space = body.get_world_3d().and_then(|world| world.get_direct_space_state());
        ray.set_hit_from_inside(true);
        let ray_keys = ["position", "normal", "collider_id"].map(|key| key.to_variant());
        Self {
            motion,
            result: PhysicsTestMotionResult3D::new_gd(),
            ray,
            ray_keys,
            rid: body.get_rid(),
            settings: None,
            space,
            floor: None,
        }
    }

    pub fn follow(&mut self, body: &CharacterBody3D) {
        let (mask, margin) = (body.get_collision_mask(), body.get_safe_margin());
        if self.settings.replace((mask, margin)) != Some((mask, margin)) {
            self.ray.set_collision_mask(mask);
            self.motion.set_margin(margin);
        }
    }
}

/// The body's floor and motion settings.
pub fn physics_of(node: &CharacterBody3D) -> Physics {
    Physics {
        floor_cosine: (node.get_floor_max_angle() + FLOOR_ANGLE_ALLOWANCE).cos(),
        wall_slide_sine: node.get_wall_min_slide_angle().sin(),
        constant_speed: node.is_floor_constant_speed_enabled(),
        snap_length: node.get_floor_snap_length(),
        stops_on_slope: node.is_floor_stop_on_slope_enabled(),
        on_leave: match node.get_platform_on_leave() {
            PlatformOnLeave::ADD_UPWARD_VELOCITY => OnLeave::NotDownward,
            PlatformOnLeave::DO_NOTHING => OnLeave::Nothing,
            _ => OnLeave::All,
        },
        floating: node.get_motion_mode() == MotionMode::FLOATING,
        free_axes: [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]
            .map(|axis| f32::from(!node.get_axis_lock(axis)))
            .into(),
        ..Physics::default()
    }
}

pub struct EngineBody<'a> {
    pub node: &'a mut Gd<CharacterBody3D>,
    pub queries: &'a mut Queries,
    pub physics: &'a Physics,
    pub transform: Transform3D,
}

impl EngineBody<'_> {
    /// The time that `move_and_slide` takes for a tick, which it cannot be told.
    fn engine_dt(&self) -> f32 {
        let in_physics = Engine::singleton().is_in_physics_frame();
        (if in_physics {
            self.node.get_physics_process_delta_time()
        } else {
            self.node.get_process_delta_time()
        }) as f32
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
    fn position(&self) -> Vec3 {
        self.transform.origin.to_core()
    }

    fn place(&mut self, position: Vec3) {
        self.transform.origin = position.to_engine();
        self.node.set_global_transform(self.transform);
    }

    fn slide(&mut self, velocity: Vec3, dt: f32) -> Slide {
        let stretch = dt / self.engine_dt();
        let node = &mut *self.node;
        let (platform_layers, constant_speed) =
            (node.get_platform_floor_layers(), node.is_floor_constant_speed_enabled());
        // The core does the carrying. Constant speed doubles the engine's work, for nothing on level ground.
        let is_sloped = self.physics.height(node.get_floor_normal().to_core()) < NEARLY_LEVEL;
        node.set_platform_floor_layers(0);
        node.set_floor_constant_speed_enabled(constant_speed && is_sloped);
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
            walls: if node.is_on_wall() { self.walls_of_last_slide() } else { Contacts::new() },
        }
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3, ignoring: Option<BodyId>) -> Sweep {
        let Queries { motion: query, result, rid, .. } = self.queries;
        query.set_from(Transform3D::new(self.transform.basis, from.to_engine()));
        query.set_motion(motion.to_engine());
        if let Some(body) = ignoring {
            query.set_exclude_objects(&array![body.0 as i64]);
        }
        let hit = PhysicsServer3D::singleton().body_test_motion_ex(*rid, &*query).result(&*result).done();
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
            travel: result.get_travel().to_core() * self.physics.free_axes,
            contacts: (0..count).take(MOST_CONTACTS).map(contact).collect(),
        }
    }

    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Contact> {
        let Queries { ray, ray_keys, space, .. } = self.queries;
        ray.set_from(from.to_engine());
        ray.set_to(to.to_engine());
        let hit = space.as_mut()?.intersect_ray(&*ray);
        let vector = |key: &Variant| Some(hit.get(key)?.try_to::<Vector3>().ok()?.to_core());
        let (point, normal) = (vector(&ray_keys[0])?, vector(&ray_keys[1])?);
        Some(Contact { point, normal, body: BodyId(hit.get(&ray_keys[2])?.try_to::<i64>().ok()? as u64) })
    }

    fn is_fixed(&mut self, body: BodyId) -> bool {
        let known = self.queries.floor.take().filter(|(known, _)| *known == body);
        let (_, floor) = self.queries.floor.insert(known.unwrap_or_else(|| (body, floor_kind(body))));
        match floor {
            Floor::Static(floor) => {
                floor.get_constant_linear_velocity() == Vector3::ZERO
                    && floor.get_constant_angular_velocity() == Vector3::ZERO
            }
            Floor::Scenery => true,
            Floor::Movable => false,
        }
    }

    fn mark_on_floor(&mut self) {
        let node = &mut *self.node;
        if node.is_on_floor() {
            return;
        }
        let (angle, length) = (node.get_floor_max_angle(), node.get_floor_snap_length());
        node.set_floor_max_angle(std::f32::consts::FRAC_PI_2);
        node.set_floor_snap_length(self.physics.hull.height);
        node.apply_floor_snap();
        if !node.is_on_floor() {
            // It grazed a riser, which the engine reports as nothing. A wider margin moves it clear.
            let margin = node.get_safe_margin();
            node.set_safe_margin(margin + GRAZE_MARGIN);
            node.apply_floor_snap();
            node.set_safe_margin(margin);
        }
        node.set_floor_max_angle(angle);
        node.set_floor_snap_length(length);
        node.set_global_transform(self.transform);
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
        let state = state_of(&floor)?;
        let transform = state.get_transform();
        let rotation = transform.basis.orthonormalized().get_quaternion().to_core();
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

fn floor_kind(body: BodyId) -> Floor {
    let Some(node) = object::<Node>(body) else { return Floor::Movable };
    match node.try_cast::<StaticBody3D>() {
        Ok(floor) if !floor.is_class("AnimatableBody3D") => Floor::Static(floor),
        Err(other) if !other.is_class("CollisionObject3D") => Floor::Scenery,
        _ => Floor::Movable,
    }
}

fn object<T: GodotClass>(body: BodyId) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(body.0 as i64)?).ok()
}

fn state_of(body: &Gd<CollisionObject3D>) -> Option<Gd<PhysicsDirectBodyState3D>> {
    body.is_inside_tree().then(|| PhysicsServer3D::singleton().body_get_direct_state(body.get_rid()))?
}

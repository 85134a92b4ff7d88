//! The CharacterBody3D as the simulation knows it: its transform, its collider and the engine's settings for it.

mod collider;
mod moving;
mod queries;

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Quat, Vec3};
use godot::classes::character_body_3d::{MotionMode, PlatformOnLeave};
use godot::classes::physics_server_3d::{BodyAxis, BodyState};
use godot::classes::{CharacterBody3D, Engine, PhysicsServer3D, ProjectSettings};
use godot::prelude::*;
use rust_character_core::body::{Hull, OnLeave, Physics};
use rust_character_core::character::MovementLod;
use rust_character_core::movement::Motion;
use rust_character_core::settings::movement::{MovementPlane, Settings};
use rust_character_core::turn;

pub use self::collider::Collider;
pub use self::moving::EngineBody;
pub use self::queries::{Queries, Trace};
use crate::convert::{ToCore, ToEngine};
use crate::direct::{Direct, physics_server};
use crate::world::{self, Movers};

/// The engine has no gravity for a body until it has simulated it for this many ticks.
const TICKS_WITHOUT_GRAVITY: u32 = 2;
/// The engine accepts floors this much steeper than `floor_max_angle`, in radians.
const FLOOR_ANGLE_ALLOWANCE: f32 = 0.01;
/// How fast `align_to_gravity` turns the body, in rad/s.
const ALIGN_SPEED: f32 = 8.0;
/// A change of `up` in one tick of less than this, in radians, is the curve of the ground.
const LARGEST_LEAN: f32 = 0.15;
/// In radians.
const SMALLEST_TURN: f32 = 1e-5;

/// Moving a node notifies it, which a part of that node cannot allow. So this only notes moves, for `take_move`.
pub struct KinematicBody {
    /// In the tree of a running game.
    pub is_in_tree: bool,
    /// False while the engine has taken a disabled body out of the physics world.
    pub has_space: bool,
    /// Zero only before the first.
    pub ticks: u32,
    /// Its global transform. Any other that the node has is a script's doing.
    pub transform: Option<Transform3D>,
    pub collider: Collider,
    pub queries: Option<Queries>,
    pub had_bad_up: bool,
    /// It was loaded while the physics world could not be asked.
    pub lacks_contacts: bool,
    /// It has moved, and a script has asked for `NOTIFICATION_LOCAL_TRANSFORM_CHANGED`.
    pub owes_notification: bool,
    node: Gd<CharacterBody3D>,
    movers: Rc<RefCell<Movers>>,
    is_moved: bool,
    /// The physics snapshot of the last tick.
    physics: Option<Physics>,
    locked_plane: Option<MovementPlane>,
    /// The physics frame in which it last entered the tree.
    entry_frame: u64,
}

impl KinematicBody {
    pub fn new(node: Gd<CharacterBody3D>) -> Self {
        let (
            is_in_tree,
            has_space,
            ticks,
            transform,
            collider,
            queries,
            is_moved,
            physics,
            locked_plane,
            entry_frame,
        ) = Default::default();
        Self {
            is_in_tree,
            has_space,
            ticks,
            transform,
            collider,
            queries,
            node,
            movers: Rc::default(),
            had_bad_up: false,
            lacks_contacts: false,
            owes_notification: false,
            is_moved,
            physics,
            locked_plane,
            entry_frame,
        }
    }

    pub fn node(&self) -> &Gd<CharacterBody3D> {
        &self.node
    }

    pub fn direct(&self) -> Direct<'_, CharacterBody3D> {
        // SAFETY: this is a field of that node.
        unsafe { Direct::unchecked(&self.node) }
    }

    pub fn enter(&mut self) {
        (self.is_in_tree, self.entry_frame) = (true, Engine::singleton().get_physics_frames());
        self.movers = world::shared();
        world::note_layers(self.node.get_rid(), self.node.get_collision_layer());
        self.look_for_space();
    }

    pub fn exit(&mut self) {
        (self.is_in_tree, self.has_space) = (false, false);
        world::note_layers(self.node.get_rid(), 0);
    }

    pub fn look_for_space(&mut self) {
        self.has_space =
            self.is_in_tree && PhysicsServer3D::singleton().body_get_space(self.node.get_rid()).is_valid();
    }

    pub fn hull(&self) -> Hull {
        self.collider.hull(self.transform.map_or(Basis::IDENTITY, |transform| transform.basis))
    }

    /// The snapshot for a tick. What the fast path does not need is left as it was.
    pub fn read_physics(
        &mut self,
        motion: &Motion,
        settings: &Settings,
        lod: &MovementLod,
        dt: f32,
    ) -> Physics {
        if lod.measures_collider() {
            self.collider.measure(&self.node.clone().upcast());
        }
        let known = self.physics.filter(|_| lod.is_routine(motion));
        if let Some(known) = known.filter(|_| motion.has_way_ahead() && !settings.align_to_gravity) {
            return Physics { hull: self.hull(), ..known };
        }
        self.lock_to_plane(settings.movement_plane);
        let mut up = self.direct().get_up_direction().to_core();
        if !up.is_normalized() {
            (up, self.had_bad_up) = (motion.up, true);
            self.node.set_up_direction(up.to_engine());
        }
        let gravity = self.gravity();
        if let Some(goal) = (-gravity).try_normalize().filter(|_| settings.align_to_gravity) {
            up = turn::toward(up, goal, motion.facing, ALIGN_SPEED * dt);
            self.node.set_up_direction(up.to_engine());
        }
        if up != motion.up {
            self.stand_along(up, motion);
        }
        *self.physics.insert(Physics {
            up,
            gravity,
            hull: self.hull(),
            ..known.unwrap_or_else(|| self.floor_settings())
        })
    }

    /// The engine takes any mode but the grounded one as floating.
    pub fn is_floating(&self) -> bool {
        self.direct().get_motion_mode() != MotionMode::GROUNDED.ord().into()
    }

    pub fn floor_settings(&self) -> Physics {
        let node = self.direct();
        Physics {
            floor_cosine: (node.get_floor_max_angle() as f32 + FLOOR_ANGLE_ALLOWANCE).cos(),
            wall_slide_sine: (node.get_wall_min_slide_angle() as f32).sin(),
            constant_speed: node.is_floor_constant_speed_enabled(),
            snap_length: node.get_floor_snap_length() as f32,
            stops_on_slope: node.is_floor_stop_on_slope_enabled(),
            // The engine stores any number in an enum.
            on_leave: match PlatformOnLeave::try_from_ord(node.get_platform_on_leave() as i32) {
                Some(PlatformOnLeave::ADD_UPWARD_VELOCITY) => OnLeave::NotDownward,
                Some(PlatformOnLeave::DO_NOTHING) => OnLeave::Nothing,
                _ => OnLeave::All,
            },
            floating: self.is_floating(),
            free_axes: [BodyAxis::LINEAR_X, BodyAxis::LINEAR_Y, BodyAxis::LINEAR_Z]
                .map(|axis| f32::from(!node.get_axis_lock(axis.ord().into())))
                .into(),
            ..Physics::default()
        }
    }

    /// Lets the core move it, unless it is out of the physics world. `is_routine` takes its layers for granted.
    pub fn lend(&mut self, physics: &Physics, is_routine: bool, run: impl FnOnce(&mut EngineBody)) {
        let Some(transform) = self.transform.filter(|_| self.has_space) else { return };
        let queries = self.queries.get_or_insert_with(|| Queries::new(&self.node));
        if !is_routine {
            queries.follow(&self.node);
        }
        self.move_quietly(|this| {
            let Some(queries) = &mut this.queries else { return };
            let mut body = EngineBody { node: &mut this.node, queries, physics, transform };
            run(&mut body);
            this.transform = Some(body.transform);
        });
    }

    /// Moves the node along a way that is known to be clear.
    pub fn step_to(&mut self, position: Vec3) {
        let Some(from) = self.transform.filter(|from| from.origin != position.to_engine()) else { return };
        self.move_quietly(|this| {
            let to = *this.transform.insert(Transform3D::new(from.basis, position.to_engine()));
            this.direct().set_global_transform(to);
        });
    }

    /// Holds back the notifications of what `run` does to the node. Each would borrow the controller, which is dear,
    /// and impossible while it is in use. Unless a script listens, the physics server is told directly.
    fn move_quietly(&mut self, run: impl FnOnce(&mut Self)) {
        let (before, notifies) = (self.transform, self.direct().is_local_transform_notification_enabled());
        let is_unheard = self.queries.as_ref().is_some_and(|queries| queries.is_unheard);
        self.direct().set_notify_local_transform(false);
        self.direct().set_ignore_transform_notification(is_unheard);
        run(self);
        self.direct().set_ignore_transform_notification(false);
        self.direct().set_notify_local_transform(notifies);
        if self.transform != before {
            self.owes_notification |= notifies;
            if is_unheard {
                self.tell_server();
            }
        }
    }

    /// It also wakes the body.
    pub fn tell_server(&self) {
        if let Some((queries, transform)) = self.queries.as_ref().zip(self.transform) {
            physics_server().body_set_state(
                queries.body(),
                BodyState::TRANSFORM.ord().into(),
                transform.to_variant(),
            );
        }
    }

    /// Gives the collider the height of a stance. Returns whether that changed it.
    pub fn fit_collider(&mut self, crouched: bool, settings: &Settings) -> bool {
        match (self.collider.is_lowered(), crouched) {
            (false, true) => self.collider.lower(&self.node.clone().upcast(), settings.crouch_height),
            (true, false) => self.collider.raise(&self.node.clone().upcast()),
            _ => return false,
        }
        true
    }

    /// Puts the body as a character that was loaded or mirrored has it.
    pub fn follow(&mut self, motion: &Motion, settings: &Settings) {
        if self.node.get_up_direction() != motion.up.to_engine() {
            self.node.set_up_direction(motion.up.to_engine());
            self.stand_along(motion.up, motion);
        }
        self.turn_to_facing(motion, settings);
        self.move_to(motion.position);
        self.node.set_velocity(motion.velocity.to_engine());
    }

    pub fn move_to(&mut self, position: Vec3) {
        if let Some(transform) =
            self.transform.as_mut().filter(|transform| transform.origin != position.to_engine())
        {
            (transform.origin, self.is_moved) = (position.to_engine(), true);
        }
    }

    pub fn turn_to_facing(&mut self, motion: &Motion, settings: &Settings) {
        let Some(transform) = self.transform.filter(|_| settings.turn_body) else { return };
        let angle = turn::angle_about(motion.up, -transform.basis.col_c().to_core(), motion.facing);
        if angle.abs() > SMALLEST_TURN {
            self.rotate(Quat::from_axis_angle(motion.up, angle), Vec3::ZERO);
        }
    }

    /// The transform that the node has yet to be given.
    pub fn take_move(&mut self) -> Option<Transform3D> {
        self.transform.filter(|_| std::mem::take(&mut self.is_moved) && self.is_in_tree)
    }

    /// Whether nothing is about that could get in its way between two checks. Characters that block each other could.
    pub fn is_left_alone(&self, position: Vec3) -> bool {
        self.queries.as_ref().zip(self.physics.as_ref()).is_some_and(|(queries, Physics { hull, .. })| {
            !queries.meets_own_kind()
                && !self.movers.borrow().is_any_near(position, hull.height + hull.radius, queries.mask())
        })
    }

    /// Whether no script has changed the node's transform or velocity.
    pub fn is_undisturbed(&self, motion: &Motion) -> bool {
        let node = self.direct();
        node.get_velocity() == motion.velocity.to_engine()
            && Some(node.get_global_transform()) == self.transform
    }

    /// Leans about the feet, but turns over about the middle, which does not swing it through the floor.
    fn stand_along(&mut self, up: Vec3, motion: &Motion) {
        let own_up =
            self.transform.map_or(up, |transform| transform.basis.col_b().to_core().normalize_or(up));
        let (is_lean, hull) =
            (motion.ground().is_some() && own_up.angle_between(up) < LARGEST_LEAN, self.hull());
        let pivot = hull.sole + if is_lean { Vec3::ZERO } else { own_up * hull.height / 2.0 };
        self.rotate(turn::between(own_up, up, motion.facing), pivot);
    }

    /// `pivot` is from the body's origin.
    fn rotate(&mut self, rotation: Quat, pivot: Vec3) {
        let Some(transform) = &mut self.transform else { return };
        let own = transform.to_core();
        transform.basis = Basis::from_quaternion((rotation * own.rotation).normalize().to_engine())
            * Basis::from_scale(own.scale.to_engine());
        transform.origin += (pivot - rotation * pivot).to_engine();
        self.is_moved = true;
    }

    fn lock_to_plane(&mut self, plane: MovementPlane) {
        if self.locked_plane.replace(plane).unwrap_or(MovementPlane::Free) != plane {
            self.node.set_axis_lock(BodyAxis::LINEAR_X, plane == MovementPlane::ZY);
            self.node.set_axis_lock(BodyAxis::LINEAR_Z, plane == MovementPlane::XY);
        }
    }

    fn gravity(&self) -> Vec3 {
        let gravity = self.direct().get_gravity().to_core();
        // `step` can take many ticks in one frame.
        let frames = || Engine::singleton().get_physics_frames() - self.entry_frame;
        if gravity != Vec3::ZERO
            || (self.ticks >= TICKS_WITHOUT_GRAVITY && frames() >= TICKS_WITHOUT_GRAVITY.into())
        {
            return gravity;
        }
        let strength = ProjectSettings::singleton().get_setting("physics/3d/default_gravity");
        -self.node.get_up_direction().to_core() * strength.try_to_relaxed::<f32>().unwrap_or_default()
    }
}

//! Calls the few engine methods that every character needs in every frame, without gdext's toll.
//!
//! Before each call, gdext takes a global lock to look up the class's name and checks that the object lives. That costs
//! more than most of these methods. All of the library's unchecked calls are in the table below.

use std::marker::PhantomData;
use std::ptr;
use std::sync::OnceLock;

use godot::classes::{
    AnimationMixer, CharacterBody3D, CollisionObject3D, PhysicsBody3D, PhysicsServer3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RayCast3D, Skeleton3D, StaticBody3D,
};
use godot::prelude::*;
use godot::sys;

/// An object that lives. Run no script while holding one, as that could free it.
#[repr(transparent)]
pub struct Direct<'a, T>(sys::GDExtensionObjectPtr, PhantomData<&'a T>);

impl<'a, T: GodotClass> Direct<'a, T> {
    /// None if it was freed.
    pub fn checked(object: &'a Gd<T>) -> Option<Self> {
        object.is_instance_valid().then(|| Self(object.obj_sys(), PhantomData))
    }

    /// The handle keeps it alive.
    pub fn counted(object: &'a Gd<T>) -> Self
    where
        T: Inherits<RefCounted>,
    {
        Self(object.obj_sys(), PhantomData)
    }

    /// # Safety
    /// The object must outlive the result.
    pub unsafe fn unchecked(object: &'a Gd<T>) -> Self {
        Self(object.obj_sys(), PhantomData)
    }
}

/// An object that a call has just returned, or null. Use it at once, as a script could free it.
#[repr(transparent)]
pub struct Returned<T>(sys::GDExtensionObjectPtr, PhantomData<T>);

impl<T> Default for Returned<T> {
    fn default() -> Self {
        Self(ptr::null_mut(), PhantomData)
    }
}

impl<T> Returned<T> {
    pub fn get(&self) -> Option<Direct<'_, T>> {
        (!self.0.is_null()).then_some(Direct(self.0, PhantomData))
    }

    pub fn id(&self) -> Option<InstanceId> {
        // SAFETY: the engine returns only objects that live.
        let id = unsafe { sys::interface_fn!(object_get_instance_id)(self.get()?.0) };
        InstanceId::try_from_i64(id as i64)
    }
}

/// The engine knows a method by its name and a hash of its signature, and keeps old ones working in later versions.
fn find<T: GodotClass>(name: &str, hash: i64) -> usize {
    let (class, method) = (T::class_id(), StringName::from(name));
    // SAFETY: both names outlive the call, and the engine is up while an object of it lives.
    let found =
        unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) };
    found.expose_provenance()
}

/// Each argument and result has the type by which the engine passes it: `i64` for any integer and `f64` for any float.
/// A name that two classes have is given another before `=`.
macro_rules! methods {
    ($($class:ident { $($hash:literal $name:ident $(= $own:ident)?($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+ })+) => {$(
        impl<T: Inherits<$class>> Direct<'_, T> {$(
            #[inline]
            #[allow(unused_parens, clippy::let_unit_value)]
            pub fn $name(&self, $($argument: $type),*) $(-> $result)? {
                static METHOD: OnceLock<usize> = OnceLock::new();
                let method = *METHOD.get_or_init(|| find::<$class>([$(stringify!($own),)? stringify!($name)][0], $hash));
                let arguments: &[sys::GDExtensionConstTypePtr] = &[$(ptr::from_ref(&$argument).cast()),*];
                let mut result = <($($result)?)>::default();
                // SAFETY: the object lives and is of the method's class, and the types are those that the hash stands for.
                unsafe {
                    let call = sys::interface_fn!(object_method_bind_ptrcall);
                    call(ptr::with_exposed_provenance(method), self.0, arguments.as_ptr(), ptr::from_mut(&mut result).cast());
                }
                result
            }
        )+}
    )+};
}

methods! {
    Node {
        1740695150 get_physics_process_delta_time() -> f64;
        36873697 is_inside_tree() -> bool;
    }
    Node3D {
        3229777777 get_transform() -> Transform3D;
        3229777777 get_global_transform() -> Transform3D;
        2952846383 set_global_transform(transform: Transform3D);
        2586408642 set_ignore_transform_notification(ignores: bool);
        3460891852 set_position(position: Vector3);
        2952846383 set_transform(local: Transform3D);
        36873697 is_local_transform_notification_enabled() -> bool;
        2586408642 set_notify_local_transform(enable: bool);
        151077316 get_parent_node_3d() -> Returned<Node3D>;
    }
    PhysicsBody3D {
        3360562783 get_gravity() -> Vector3;
        2264617709 get_axis_lock(axis: i64) -> bool;
    }
    CharacterBody3D {
        3360562783 get_velocity() -> Vector3;
        3460891852 set_velocity(velocity: Vector3);
        3360562783 get_up_direction() -> Vector3;
        3529553604 get_motion_mode() -> i64;
        996491171 get_platform_on_leave() -> i64;
        1740695150 get_floor_max_angle() -> f64;
        1740695150 get_wall_min_slide_angle() -> f64;
        191475506 get_floor_snap_length() -> f64;
        1740695150 get_safe_margin() -> f64;
        36873697 is_floor_constant_speed_enabled() -> bool;
        36873697 is_floor_stop_on_slope_enabled() -> bool;
        36873697 is_on_floor() -> bool;
    }
    StaticBody3D {
        3360562783 get_constant_linear_velocity() -> Vector3;
        3360562783 get_constant_angular_velocity() -> Vector3;
    }
    RayCast3D {
        1286410249 set_collision_mask(mask: i64);
        2586408642 set_hit_from_inside(enable: bool);
        2586408642 set_collide_with_areas(enable: bool);
        3460891852 set_target_position(local_point: Vector3);
        3218959716 clear_exceptions();
        2722037293 add_exception_rid(rid: Rid);
        3218959716 force_raycast_update();
        36873697 is_colliding() -> bool;
        3360562783 get_hit_point = get_collision_point() -> Vector3;
        3360562783 get_hit_normal = get_collision_normal() -> Vector3;
        2944877500 get_collider_rid() -> u64;
        1981248198 get_collider() -> Returned<Object>;
    }
    CollisionObject3D {
        3905245786 get_collision_layer() -> i64;
        3905245786 get_collision_mask() -> i64;
    }
    AnimationMixer {
        36873697 is_active() -> bool;
    }
    // The engine checks a bone's index.
    Skeleton3D {
        711720468 get_bone_pose_position(bone: i64) -> Vector3;
        476865136 get_bone_pose_rotation(bone: i64) -> Quaternion;
        711720468 get_bone_pose_scale(bone: i64) -> Vector3;
        1530502735 set_bone_pose_position(bone: i64, position: Vector3);
        2823819782 set_bone_pose_rotation(bone: i64, rotation: Quaternion);
        1530502735 set_bone_pose_scale(bone: i64, scale: Vector3);
    }
    PhysicsServer3D {
        599977762 body_set_state(body: Rid, state: i64, value: Variant);
        1944921792 body_test_motion(
            body: Rid,
            query: Direct<PhysicsTestMotionParameters3D>,
            result: Direct<PhysicsTestMotionResult3D>
        ) -> bool;
    }
    PhysicsTestMotionParameters3D {
        3460891852 set_motion(motion: Vector3);
        2952846383 set_from(from: Transform3D);
    }
    PhysicsTestMotionResult3D {
        3360562783 get_travel() -> Vector3;
        3905245786 get_collision_count() -> i64;
        1914908202 get_collision_point(collision_index: i64) -> Vector3;
        1914908202 get_collision_normal(collision_index: i64) -> Vector3;
        1591665591 get_collider_id(collision_index: i64) -> i64;
    }
}

/// The physics server, which outlives every node.
pub fn physics_server() -> Direct<'static, PhysicsServer3D> {
    static SERVER: OnceLock<usize> = OnceLock::new();
    let server = SERVER.get_or_init(|| PhysicsServer3D::singleton().obj_sys().expose_provenance());
    Direct(ptr::with_exposed_provenance_mut(*server), PhantomData)
}

//! Calls the few engine methods that every character needs in every frame, without gdext's toll.
//!
//! Before each call, gdext takes a global lock to look up the class's name and checks that the object lives. That costs
//! more than most of these methods. All of the library's unchecked calls are in the table below.

use std::marker::PhantomData;
use std::ptr;
use std::sync::OnceLock;

use godot::classes::{
    AnimationMixer, CharacterBody3D, PhysicsBody3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, Skeleton3D, StaticBody3D,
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

/// The engine knows a method by its name and a hash of its signature, and keeps old ones working in later versions.
fn find<T: GodotClass>(name: &str, hash: i64) -> usize {
    let (class, method) = (T::class_id(), StringName::from(name));
    // SAFETY: both names outlive the call, and the engine is up while an object of it lives.
    let found =
        unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), method.string_sys(), hash) };
    assert!(!found.is_null(), "the engine has no {class}.{name}");
    found.expose_provenance()
}

/// Each argument and result has the type by which the engine passes it: `i64` for any integer and `f64` for any float.
macro_rules! methods {
    ($($class:ident { $($hash:literal $name:ident($($argument:ident: $type:ty),*) $(-> $result:ty)?;)+ })+) => {$(
        impl<T: Inherits<$class>> Direct<'_, T> {$(
            #[inline]
            #[allow(unused_parens, clippy::let_unit_value)]
            pub fn $name(&self, $($argument: $type),*) $(-> $result)? {
                static METHOD: OnceLock<usize> = OnceLock::new();
                let method = *METHOD.get_or_init(|| find::<$class>(stringify!($name), $hash));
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
    }
    Node3D {
        3229777777 get_transform() -> Transform3D;
        3229777777 get_global_transform() -> Transform3D;
        2952846383 set_global_transform(transform: Transform3D);
        2586408642 set_ignore_transform_notification(ignores: bool);
    }
    PhysicsBody3D {
        3360562783 get_gravity() -> Vector3;
    }
    CharacterBody3D {
        3360562783 get_velocity() -> Vector3;
        3460891852 set_velocity(velocity: Vector3);
        3360562783 get_up_direction() -> Vector3;
    }
    StaticBody3D {
        3360562783 get_constant_linear_velocity() -> Vector3;
        3360562783 get_constant_angular_velocity() -> Vector3;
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
    }
    PhysicsTestMotionResult3D {
        3360562783 get_travel() -> Vector3;
    }
    PhysicsRayQueryParameters3D {
        3460891852 set_from(from: Vector3);
        3460891852 set_to(to: Vector3);
    }
}

/// The physics server, which outlives every node.
pub fn physics_server() -> Direct<'static, PhysicsServer3D> {
    Direct(PhysicsServer3D::singleton().obj_sys(), PhantomData)
}

//! Calls Skeleton3D's pose setters directly.
//!
//! Before each call, gdext takes a global lock to look up the class's name and checks that the object lives. That
//! costs several times as much as the setter, and a pose makes dozens of calls on a skeleton that is checked once.

use std::ptr;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use godot::sys;

/// The engine knows a method by its name and a hash of its signature, and keeps old ones working in later versions.
const TAKES_BONE_AND_VECTOR: i64 = 1_530_502_735;
const TAKES_BONE_AND_QUATERNION: i64 = 2_823_819_782;

#[derive(Clone, Copy)]
struct Methods {
    position: sys::GDExtensionMethodBindPtr,
    rotation: sys::GDExtensionMethodBindPtr,
    scale: sys::GDExtensionMethodBindPtr,
}

thread_local! {
    static METHODS: Methods = Methods {
        position: find("set_bone_pose_position", TAKES_BONE_AND_VECTOR),
        rotation: find("set_bone_pose_rotation", TAKES_BONE_AND_QUATERNION),
        scale: find("set_bone_pose_scale", TAKES_BONE_AND_VECTOR),
    };
}

fn find(name: &str, hash: i64) -> sys::GDExtensionMethodBindPtr {
    let (class, name) = (Skeleton3D::class_id(), StringName::from(name));
    // SAFETY: both names outlive the call, and the engine is up while a node runs.
    let method =
        unsafe { sys::interface_fn!(classdb_get_method_bind)(class.string_sys(), name.string_sys(), hash) };
    assert!(!method.is_null(), "the engine has no Skeleton3D.{name}");
    method
}

/// A skeleton that was alive when this was made. Its setters run no script, so nothing frees it between them.
pub struct BoneSetters {
    skeleton: sys::GDExtensionObjectPtr,
    methods: Methods,
}

impl BoneSetters {
    /// Lends the setters to `write`, which must call nothing else in the engine. Does nothing if it was freed.
    pub fn with(skeleton: &Gd<Skeleton3D>, write: impl FnOnce(&Self)) {
        if skeleton.is_instance_valid() {
            write(&Self { skeleton: skeleton.obj_sys(), methods: METHODS.with(|methods| *methods) });
        }
    }

    pub fn position(&self, bone: i32, position: Vector3) {
        self.call(self.methods.position, bone, &position);
    }

    pub fn rotation(&self, bone: i32, rotation: Quaternion) {
        self.call(self.methods.rotation, bone, &rotation);
    }

    pub fn scale(&self, bone: i32, scale: Vector3) {
        self.call(self.methods.scale, bone, &scale);
    }

    fn call<T>(&self, method: sys::GDExtensionMethodBindPtr, bone: i32, value: &T) {
        let bone = i64::from(bone);
        let arguments = [ptr::from_ref(&bone).cast(), ptr::from_ref(value).cast()];
        // SAFETY: the skeleton is alive, the arguments have the types that the method's hash stands for, and it
        // returns nothing. The engine checks the bone's index.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(
                method,
                self.skeleton,
                arguments.as_ptr(),
                ptr::null_mut(),
            );
        }
    }
}

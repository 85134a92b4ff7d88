//! Calls Skeleton3D's pose getters and setters directly.
//!
//! Before each call, gdext takes a global lock to look up the class's name and checks that the object lives. That
//! costs several times as much as the setter, and a pose makes dozens of calls on a skeleton that is checked once.

use std::ptr;

use godot::classes::Skeleton3D;
use godot::prelude::*;
use godot::sys;
use rust_character_core::animation::rig::Trs;

use crate::convert::ToCore;

/// For the position, the rotation and the scale.
#[derive(Clone, Copy)]
struct Methods {
    get: [sys::GDExtensionMethodBindPtr; 3],
    set: [sys::GDExtensionMethodBindPtr; 3],
}

impl Default for Methods {
    /// The engine knows a method by its name and a hash of its signature, and keeps old ones working in later versions.
    fn default() -> Self {
        let find = |verb: &str, of_vector: i64, of_quaternion: i64| {
            [("position", of_vector), ("rotation", of_quaternion), ("scale", of_vector)].map(
                |(part, hash)| {
                    let (class, name) =
                        (Skeleton3D::class_id(), StringName::from(&format!("{verb}_bone_pose_{part}")));
                    // SAFETY: both names outlive the call, and the engine is up while a node runs.
                    let method = unsafe {
                        sys::interface_fn!(classdb_get_method_bind)(
                            class.string_sys(),
                            name.string_sys(),
                            hash,
                        )
                    };
                    assert!(!method.is_null(), "the engine has no Skeleton3D.{name}");
                    method
                },
            )
        };
        Self { get: find("get", 711_720_468, 476_865_136), set: find("set", 1_530_502_735, 2_823_819_782) }
    }
}

pub struct Bones(Gd<Skeleton3D>, Methods);

/// A skeleton that was alive when this was made. Its methods run no script, so nothing frees it between them. Call
/// nothing else in the engine while holding it.
pub struct BoneAccess<'a>(sys::GDExtensionObjectPtr, &'a Methods);

impl Bones {
    pub fn new(skeleton: Gd<Skeleton3D>) -> Self {
        Self(skeleton, crate::world::with(|methods: &mut Methods| *methods))
    }

    pub fn skeleton(&self) -> &Gd<Skeleton3D> {
        &self.0
    }

    /// None if the skeleton was freed.
    pub fn access(&self) -> Option<BoneAccess<'_>> {
        self.0.is_instance_valid().then(|| BoneAccess(self.0.obj_sys(), &self.1))
    }
}

impl BoneAccess<'_> {
    #[inline]
    pub fn set(
        &self,
        bone: i32,
        position: Option<Vector3>,
        rotation: Option<Quaternion>,
        scale: Option<Vector3>,
    ) {
        position.into_iter().for_each(|mut value| self.call(self.1.set[0], bone, &mut value));
        rotation.into_iter().for_each(|mut value| self.call(self.1.set[1], bone, &mut value));
        scale.into_iter().for_each(|mut value| self.call(self.1.set[2], bone, &mut value));
    }

    pub fn get(&self, bone: i32) -> Trs {
        let (mut position, mut rotation, mut scale) = (Vector3::ZERO, Quaternion::IDENTITY, Vector3::ONE);
        self.call(self.1.get[0], bone, &mut position);
        self.call(self.1.get[1], bone, &mut rotation);
        self.call(self.1.get[2], bone, &mut scale);
        Trs { position: position.to_core(), rotation: rotation.to_core(), scale: scale.to_core() }
    }

    /// A setter takes `value` as its second argument, and a getter returns into it.
    fn call<T>(&self, method: sys::GDExtensionMethodBindPtr, bone: i32, value: &mut T) {
        let (bone, value) = (i64::from(bone), ptr::from_mut(value));
        let arguments = [ptr::from_ref(&bone).cast(), value.cast_const().cast()];
        // SAFETY: the skeleton is alive, and `value` has the type that the method's hash stands for. The engine checks
        // the bone's index.
        unsafe {
            sys::interface_fn!(object_method_bind_ptrcall)(method, self.0, arguments.as_ptr(), value.cast())
        };
    }
}

//! Conversions between Godot's math types and the core's.

use glam::{Affine3A, Mat3, Quat, Vec3};
use godot::builtin::{Basis, Quaternion, Transform3D, Vector3};
use rust_character_core::animation::rig::Trs;

pub trait ToCore {
    type Core;
    fn to_core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn to_engine(self) -> Self::Engine;
}

impl ToCore for Vector3 {
    type Core = Vec3;
    fn to_core(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl ToEngine for Vec3 {
    type Engine = Vector3;
    fn to_engine(self) -> Vector3 {
        Vector3::new(self.x, self.y, self.z)
    }
}

impl ToCore for Quaternion {
    type Core = Quat;
    fn to_core(self) -> Quat {
        Quat::from_xyzw(self.x, self.y, self.z, self.w)
    }
}

impl ToEngine for Quat {
    type Engine = Quaternion;
    fn to_engine(self) -> Quaternion {
        Quaternion::new(self.x, self.y, self.z, self.w)
    }
}

impl ToCore for Basis {
    type Core = Mat3;
    fn to_core(self) -> Mat3 {
        let [x, y, z] = self.to_cols().map(ToCore::to_core);
        Mat3::from_cols(x, y, z)
    }
}

/// It takes any scale, where gdext panics on one as small as that for centimetres. A flat basis has no rotation.
impl ToCore for Transform3D {
    type Core = Trs;
    fn to_core(self) -> Trs {
        let (scale, rotation, _) = Affine3A::from_mat3(self.basis.to_core()).to_scale_rotation_translation();
        let rotation = if rotation.is_finite() { rotation.normalize() } else { Quat::IDENTITY };
        Trs { position: self.origin.to_core(), rotation, scale }
    }
}

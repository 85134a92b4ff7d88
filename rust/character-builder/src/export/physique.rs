//! Other proportions and another rest pose for the same figure.

use crate::figure::Mesh;
use crate::rig::Bone::{self, *};
use crate::rig::{ANKLE_HEIGHT_M, HIPS_HEIGHT_M, SHIN_M, Side, Skeleton, THIGH_M};
use glam::{Affine3A, Quat, Vec3, vec3};

/// Sizes are factors of the sample's.
#[derive(Clone, Copy, PartialEq)]
pub struct Physique {
    pub legs: f32,
    pub arms: f32,
    pub trunk: f32,
    pub girth: f32,
    pub head: f32,
    /// How much further than the sample's the arms are raised at rest, in degrees.
    pub arm_spread: f32,
}

impl Physique {
    pub const SAMPLE: Self =
        Self { legs: 1.0, arms: 1.0, trunk: 1.0, girth: 1.0, head: 1.0, arm_spread: 0.0 };

    pub fn rest(&self) -> Skeleton {
        let mut skeleton = Skeleton::bind();
        for side in Side::BOTH {
            skeleton.turn(UpperArm(side), side.mirror(Quat::from_rotation_z(self.arm_spread.to_radians())));
        }
        skeleton
    }

    fn stretch(&self, bone: Bone) -> Vec3 {
        let limb = self.girth.sqrt();
        match bone {
            Hips | Spine | Spine1 => vec3(self.girth, self.trunk, self.girth),
            // The shoulders widen less than the belly, so the arms have to go round it.
            Chest => vec3(limb, self.trunk, self.girth),
            Shoulder(_) => vec3(limb, self.trunk, limb),
            Head => Vec3::splat(self.head),
            UpperArm(_) | LowerArm(_) => vec3(limb, self.arms, limb),
            UpperLeg(_) | LowerLeg(_) => vec3(limb, self.legs, limb),
            Neck | Hand(_) | HandSocket(_) | Foot(_) | Toes(_) => Vec3::ONE,
        }
    }

    /// From a bone's space on the sample to the character's space on this body.
    pub fn transform(&self, skeleton: &Skeleton, bone: Bone) -> Affine3A {
        let pelvis = HIPS_HEIGHT_M - THIGH_M - SHIN_M - ANKLE_HEIGHT_M;
        let rise = (THIGH_M + SHIN_M) * (self.legs - 1.0) + pelvis * (self.trunk - 1.0);
        let on_parent = |parent| self.transform(skeleton, parent).transform_point3(bone.offset());
        let position = bone.parent().map_or(skeleton.hips + Vec3::Y * rise, on_parent);
        Affine3A::from_scale_rotation_translation(self.stretch(bone), skeleton.rotation(bone), position)
    }

    pub fn reshape(&self, mut mesh: Mesh) -> Mesh {
        let (bind, rest) = (Skeleton::bind(), self.rest());
        let moves = Bone::ALL.map(|bone| self.transform(&rest, bone) * bind.transform(bone).inverse());
        for vertex in mesh.vertices.iter_mut().filter(|_| *self != Self::SAMPLE) {
            let [first, second] = vertex.skin.map(|(bone, weight)| (moves[bone.index()], weight));
            vertex.position = [first, second]
                .iter()
                .map(|(by, weight)| by.transform_point3(vertex.position) * weight)
                .sum();
            vertex.normal = (first.0.matrix3.inverse().transpose() * vertex.normal).normalize();
        }
        mesh
    }
}

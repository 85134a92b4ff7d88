//! How a file expresses the character: its joints' names, axes and units.

use super::Physique;
use crate::rig::{Bone, Skeleton};
use glam::{Affine3A, Quat, Vec3};

/// What a joint of the file follows.
#[derive(Clone, Copy, PartialEq)]
pub enum Driver {
    /// A bone that deforms the mesh.
    Bone(Bone),
    /// A point fixed to a bone, which deforms nothing.
    Marker(Bone, Vec3),
    /// The character's travel over the ground.
    Ground,
}

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub driver: Driver,
    /// The joint's axes in the space of what it follows.
    pub axes: Quat,
}

#[derive(Clone)]
pub struct Form {
    /// The node above the skeleton.
    pub armature: &'static str,
    pub armature_rotation: Quat,
    pub metres_per_unit: f32,
    /// Turns the character itself in the world.
    pub facing: Quat,
    pub joints: Vec<Joint>,
    pub physique: Physique,
    pub has_meshes: bool,
    pub states_speeds: bool,
}

impl Form {
    pub fn sample() -> Self {
        let joint = |bone: Bone| Joint {
            name: bone.name(),
            parent: bone.parent().map(Bone::index),
            driver: Driver::Bone(bone),
            axes: Quat::IDENTITY,
        };
        Self {
            armature: "Rig",
            armature_rotation: Quat::IDENTITY,
            metres_per_unit: 1.0,
            facing: Quat::IDENTITY,
            joints: Bone::ALL.map(joint).into(),
            physique: Physique::SAMPLE,
            has_meshes: true,
            states_speeds: true,
        }
    }

    pub fn joint_of(&self, bone: Bone) -> usize {
        self.joints
            .iter()
            .position(|joint| joint.driver == Driver::Bone(bone))
            .expect("a form has every bone")
    }

    /// From the character's space to the armature's.
    pub fn to_armature(&self) -> Affine3A {
        Affine3A::from_scale(Vec3::splat(self.metres_per_unit.recip()))
            * Affine3A::from_quat(self.armature_rotation.inverse() * self.facing)
    }

    /// Each joint in the armature's space.
    pub fn globals(&self, skeleton: &Skeleton) -> Vec<(Vec3, Quat)> {
        let (to_armature, turn) = (self.to_armature(), self.armature_rotation.inverse() * self.facing);
        let place = |joint: &Joint| {
            let (position, rotation) = match joint.driver {
                Driver::Bone(bone) => {
                    (self.physique.transform(skeleton, bone).translation.into(), skeleton.rotation(bone))
                }
                Driver::Marker(bone, offset) => (
                    self.physique.transform(skeleton, bone).transform_point3(offset),
                    skeleton.rotation(bone),
                ),
                Driver::Ground => (skeleton.ground, Quat::IDENTITY),
            };
            (to_armature.transform_point3(position), turn * rotation * joint.axes)
        };
        self.joints.iter().map(place).collect()
    }

    /// Each joint in its parent's space.
    pub fn locals(&self, skeleton: &Skeleton) -> Vec<(Vec3, Quat)> {
        let globals = self.globals(skeleton);
        let local = |(joint, &(position, rotation)): (&Joint, &(Vec3, Quat))| {
            let (origin, axes) = joint.parent.map_or((Vec3::ZERO, Quat::IDENTITY), |parent| globals[parent]);
            (axes.inverse() * (position - origin), (axes.inverse() * rotation).normalize())
        };
        self.joints.iter().zip(&globals).map(local).collect()
    }
}

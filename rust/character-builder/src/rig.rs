//! The skeleton. Metres, Y up, facing +Z, the left side at +X.
//!
//! With no rotations the figure stands with its arms hanging, which is what poses are written against.
//! The mesh is bound with the arms held out, so that the shoulders deform well both up and down.

use glam::{Affine3A, Quat, Vec3, vec3};

pub const HIPS_HEIGHT_M: f32 = 0.97;
pub const THIGH_M: f32 = 0.42;
pub const SHIN_M: f32 = 0.41;
pub const ANKLE_HEIGHT_M: f32 = 0.09;
pub const ANKLE_TO_TOES: Vec3 = vec3(0.0, -0.06, 0.135);
pub const ANKLE_TO_HEEL: Vec3 = vec3(0.0, -ANKLE_HEIGHT_M, -0.06);
const BIND_ARM_SPREAD_DEG: f32 = 45.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// Which way along X is outwards.
    pub fn sign(self) -> f32 {
        match self {
            Self::Left => 1.0,
            Self::Right => -1.0,
        }
    }

    /// This side's form of a rotation written for the left.
    pub fn mirror(self, left: Quat) -> Quat {
        Quat::from_xyzw(left.x, left.y * self.sign(), left.z * self.sign(), left.w)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bone {
    Hips,
    Spine,
    Spine1,
    Chest,
    Neck,
    Head,
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    Hand(Side),
    HandSocket(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    Foot(Side),
    Toes(Side),
}

use Bone::*;
use Side::*;

impl Bone {
    pub const COUNT: usize = 24;
    /// Parents come before their children.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::COUNT] = [
        Hips, Spine, Spine1, Chest, Neck, Head,
        Shoulder(Left), UpperArm(Left), LowerArm(Left), Hand(Left), HandSocket(Left),
        Shoulder(Right), UpperArm(Right), LowerArm(Right), Hand(Right), HandSocket(Right),
        UpperLeg(Left), LowerLeg(Left), Foot(Left), Toes(Left),
        UpperLeg(Right), LowerLeg(Right), Foot(Right), Toes(Right),
    ];

    pub fn index(self) -> usize {
        Self::ALL.iter().position(|&bone| bone == self).expect("every bone is listed")
    }

    pub fn side(self) -> Option<Side> {
        match self {
            Hips | Spine | Spine1 | Chest | Neck | Head => None,
            Shoulder(side) | UpperArm(side) | LowerArm(side) | Hand(side) | HandSocket(side) => Some(side),
            UpperLeg(side) | LowerLeg(side) | Foot(side) | Toes(side) => Some(side),
        }
    }

    /// The same bone on the other side of the body.
    pub fn opposite(self) -> Self {
        let twin = |other: &Self| other.joint().0 == self.joint().0 && *other != self;
        Self::ALL.into_iter().find(twin).unwrap_or(self)
    }

    pub fn parent(self) -> Option<Self> {
        self.joint().1
    }

    /// Where the joint is in its parent's space.
    pub fn offset(self) -> Vec3 {
        self.joint().2 * vec3(self.side().map_or(1.0, Side::sign), 1.0, 1.0)
    }

    pub fn name(self) -> String {
        let part = self.joint().0;
        self.side().map_or(part.to_owned(), |side| format!("{side:?}{part}"))
    }

    fn joint(self) -> (&'static str, Option<Self>, Vec3) {
        match self {
            Hips => ("Hips", None, vec3(0.0, HIPS_HEIGHT_M, 0.0)),
            Spine => ("Spine", Some(Hips), vec3(0.0, 0.08, 0.0)),
            Spine1 => ("Spine1", Some(Spine), vec3(0.0, 0.1, 0.0)),
            Chest => ("Chest", Some(Spine1), vec3(0.0, 0.11, 0.0)),
            Neck => ("Neck", Some(Chest), vec3(0.0, 0.2, -0.01)),
            Head => ("Head", Some(Neck), vec3(0.0, 0.08, 0.01)),
            Shoulder(_) => ("Shoulder", Some(Chest), vec3(0.05, 0.14, 0.0)),
            UpperArm(side) => ("UpperArm", Some(Shoulder(side)), vec3(0.155, -0.01, -0.005)),
            LowerArm(side) => ("LowerArm", Some(UpperArm(side)), vec3(0.0, -0.27, 0.0)),
            Hand(side) => ("Hand", Some(LowerArm(side)), vec3(0.0, -0.25, 0.0)),
            HandSocket(side) => ("HandSocket", Some(Hand(side)), vec3(-0.005, -0.072, 0.0)),
            UpperLeg(_) => ("UpperLeg", Some(Hips), vec3(0.095, -0.05, 0.0)),
            LowerLeg(side) => ("LowerLeg", Some(UpperLeg(side)), vec3(0.0, -THIGH_M, 0.0)),
            Foot(side) => ("Foot", Some(LowerLeg(side)), vec3(0.0, -SHIN_M, 0.0)),
            Toes(side) => ("Toes", Some(Foot(side)), ANKLE_TO_TOES),
        }
    }
}

/// One frame of the skeleton. Only the hips ever leave their offset.
#[derive(Clone, Debug)]
pub struct Skeleton {
    pub hips: Vec3,
    /// How far the character has travelled, which the hips include. Zero in a clip that plays on the spot.
    pub ground: Vec3,
    rotations: [Quat; Bone::COUNT],
}

impl Skeleton {
    /// Standing straight, with the arms hanging.
    pub fn neutral() -> Self {
        Self { hips: Hips.offset(), ground: Vec3::ZERO, rotations: [Quat::IDENTITY; Bone::COUNT] }
    }

    pub fn bind() -> Self {
        let mut skeleton = Self::neutral();
        for side in Side::BOTH {
            skeleton
                .turn(UpperArm(side), side.mirror(Quat::from_rotation_z(BIND_ARM_SPREAD_DEG.to_radians())));
        }
        skeleton
    }

    /// A bone's rotation in its parent's space.
    pub fn local(&self, bone: Bone) -> Quat {
        self.rotations[bone.index()]
    }

    pub fn set_local(&mut self, bone: Bone, rotation: Quat) {
        self.rotations[bone.index()] = rotation;
    }

    /// Turns a bone further, in its parent's space.
    pub fn turn(&mut self, bone: Bone, rotation: Quat) {
        self.rotations[bone.index()] = (rotation * self.rotations[bone.index()]).normalize();
    }

    /// Gives a bone a rotation in the character's space.
    pub fn aim(&mut self, bone: Bone, rotation: Quat) {
        let parent = bone.parent().map_or(Quat::IDENTITY, |parent| self.rotation(parent));
        self.rotations[bone.index()] = (parent.inverse() * rotation).normalize();
    }

    /// A bone's rotation in the character's space.
    pub fn rotation(&self, bone: Bone) -> Quat {
        bone.parent().map_or(Quat::IDENTITY, |parent| self.rotation(parent)) * self.rotations[bone.index()]
    }

    /// A joint's position in the character's space.
    pub fn position(&self, bone: Bone) -> Vec3 {
        bone.parent()
            .map_or(self.hips, |parent| self.position(parent) + self.rotation(parent) * bone.offset())
    }

    pub fn transform(&self, bone: Bone) -> Affine3A {
        Affine3A::from_rotation_translation(self.rotation(bone), self.position(bone))
    }
}

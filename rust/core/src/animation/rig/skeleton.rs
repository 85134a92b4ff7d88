//! The joints of a model, which are its bones and its nodes alike, and poses of them.

use std::ops::Mul;

use glam::{Quat, Vec3};

/// A translation, rotation and scale.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Trs {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Trs {
    pub const IDENTITY: Self = Self { position: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE };

    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * (self.scale * local)
    }

    /// The transform that this one, as its parent, turns into `placed`.
    pub fn local_of(&self, placed: Self) -> Self {
        let scale = placed.scale / self.scale;
        Self {
            position: self.vector_to_local(placed.position - self.position),
            rotation: (self.rotation.inverse() * placed.rotation).normalize(),
            scale: if scale.is_finite() { scale } else { Vec3::ONE },
        }
    }

    pub fn vector_to_local(&self, vector: Vec3) -> Vec3 {
        let local = self.rotation.inverse() * vector / self.scale;
        if local.is_finite() { local } else { Vec3::ZERO }
    }
}

impl Mul for Trs {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.point(child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Trs,
    /// False for the meshes and props of a model that has bones: clips may move them, but they are no limbs.
    pub is_body: bool,
}

/// Parents come before their children.
#[derive(Debug, Clone, Default)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
}

impl Skeleton {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.body().find(|&joint| self.joints[joint].name == name)
    }

    /// The joint of this name, or else the only one whose name differs by a prefix, as `rig1_Hips` does from `Hips`.
    pub fn find_like(&self, name: &str) -> Option<usize> {
        fn forms(name: &str) -> [&str; 2] {
            [name, name.split_once('_').map_or(name, |(_, rest)| rest)]
        }
        self.find(name).or_else(|| {
            let mut alike = self.body().filter(|&joint| {
                forms(&self.joints[joint].name).iter().any(|form| forms(name).contains(form))
            });
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    pub fn body(&self) -> impl Iterator<Item = usize> {
        (0..self.joints.len()).filter(|&joint| self.joints[joint].is_body)
    }

    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> {
        self.body().filter(move |&joint| self.joints[joint].parent == Some(parent))
    }

    /// The joint, its parent, and so on up to a root.
    pub fn ancestry(&self, joint: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(joint), |&joint| self.joints[joint].parent)
    }

    /// Whether `joint` is `ancestor` or hangs from it.
    pub fn is_within(&self, joint: usize, ancestor: usize) -> bool {
        self.ancestry(joint).any(|above| above == ancestor)
    }

    /// The joints from `top` down to `bottom`, both included.
    pub fn chain(&self, top: usize, bottom: usize) -> Vec<usize> {
        let mut chain: Vec<usize> = self.ancestry(bottom).take_while(|&joint| joint >= top).collect();
        chain.reverse();
        chain
    }

    /// A joint in model space, given every joint's transform in its parent's space.
    pub fn place(&self, joint: usize, local: impl Fn(usize) -> Trs) -> Trs {
        self.ancestry(joint).fold(Trs::IDENTITY, |below, above| local(above) * below)
    }

    pub fn place_parent(&self, joint: usize, local: impl Fn(usize) -> Trs) -> Trs {
        self.joints[joint].parent.map_or(Trs::IDENTITY, |parent| self.place(parent, local))
    }

    pub fn rest_pose(&self) -> Pose<'_> {
        Pose { skeleton: self, locals: self.joints.iter().map(|joint| joint.rest).collect() }
    }
}

/// Every joint's transform in its parent's space. It is read and changed in model space.
#[derive(Clone)]
pub struct Pose<'a> {
    pub skeleton: &'a Skeleton,
    pub locals: Vec<Trs>,
}

impl Pose<'_> {
    pub fn place(&self, joint: usize) -> Trs {
        self.skeleton.place(joint, |joint| self.locals[joint])
    }

    /// As `place`, and quicker if the joint is a child of one that is placed already.
    pub fn place_after(&self, joint: usize, (known, placed): (usize, Trs)) -> Trs {
        if self.skeleton.joints[joint].parent == Some(known) {
            placed * self.locals[joint]
        } else {
            self.place(joint)
        }
    }

    /// Every joint, in the space in which the model is at `root`.
    pub fn place_all(&self, root: Trs) -> Vec<Trs> {
        let mut placed: Vec<Trs> = Vec::with_capacity(self.locals.len());
        for (joint, &local) in self.skeleton.joints.iter().zip(&self.locals) {
            placed.push(joint.parent.map_or(root, |parent| placed[parent]) * local);
        }
        placed
    }

    pub fn position(&self, joint: usize) -> Vec3 {
        self.place(joint).position
    }

    /// Turns a joint, and all that hangs from it, about its own origin.
    pub fn turn(&mut self, joint: usize, turn: Quat) {
        let parent = self.skeleton.place_parent(joint, |joint| self.locals[joint]).rotation;
        let local = &mut self.locals[joint].rotation;
        *local = (parent.inverse() * turn * parent * *local).normalize();
    }

    /// As `turn`, for a joint whose rotation in model space is known to be `placed`.
    pub fn turn_placed(&mut self, joint: usize, placed: Quat, turn: Quat) {
        let local = &mut self.locals[joint].rotation;
        *local = (*local * placed.inverse() * turn * placed).normalize();
    }

    pub fn shift(&mut self, joint: usize, offset: Vec3) {
        let parent = self.skeleton.place_parent(joint, |joint| self.locals[joint]);
        self.locals[joint].position += parent.vector_to_local(offset);
    }

    pub fn turn_about(&mut self, joint: usize, pivot: Vec3, turn: Quat) {
        let arm = self.position(joint) - pivot;
        self.shift(joint, turn * arm - arm);
        self.turn(joint, turn);
    }
}

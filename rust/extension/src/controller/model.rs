//! Turns the model to face the character's way, and holds it back over steps.

use glam::{Quat, Vec3};
use godot::builtin::math::ApproxEq;
use godot::prelude::*;
use rust_character_core::movement::Motion;
use rust_character_core::turn;

use crate::convert::{ToCore, ToEngine};
use crate::direct::Direct;

pub struct ModelPlacer {
    /// The step offset and the squash that are in `placement`.
    pub step_offset: f32,
    pub squash: f32,
    /// The model's transform as last seen. Any other is a script's doing.
    pub placement: Transform3D,
    node: Option<Gd<Node3D>>,
    /// The way that it faces, in its own space.
    forward: Vector3,
    /// Its transform as the scene or a script last set it.
    rest: Transform3D,
    /// The facing that it shows.
    facing: Option<Vec3>,
}

impl Default for ModelPlacer {
    fn default() -> Self {
        let (step_offset, squash, node, forward, rest, facing) = Default::default();
        Self { step_offset, squash, placement: Self::UNKNOWN, node, forward, rest, facing }
    }
}

impl ModelPlacer {
    const UNKNOWN: Transform3D = Transform3D::new(Basis::from_diagonal(0.0, 0.0, 0.0), Vector3::ZERO);

    pub fn id(&self) -> Option<InstanceId> {
        self.node.as_ref().map(Gd::instance_id_unchecked)
    }

    pub fn is_lost(&self) -> bool {
        self.node.as_ref().is_some_and(|node| !node.is_instance_valid())
    }

    /// For when the body has turned under it.
    pub fn forget_facing(&mut self) {
        self.facing = None;
    }

    /// `is_first` for the model that the character came with. Gives the way that the model faces.
    pub fn adopt(
        &mut self,
        node: Option<Gd<Node3D>>,
        forward: Vector3,
        up: Vec3,
        is_first: bool,
    ) -> Option<Vec3> {
        let is_new = self.id() != node.as_ref().map(Gd::instance_id);
        (self.node, self.forward, self.facing) = (node.clone(), forward, None);
        let node = node?;
        if is_new {
            // A scene that instances the character stores the character's properties, but not those of its model.
            let is_stored =
                self.placement == Self::UNKNOWN || self.placement.approx_eq(&node.get_transform());
            if !(is_first && is_stored) {
                (self.step_offset, self.squash) = (0.0, 0.0);
            }
            self.rest_here(&node, up);
        }
        Some(self.world_forward(&node))
    }

    /// Honours a script that moved, scaled or turned the model. Gives the way that it then faces.
    pub fn take_in_changes(&mut self, up: Vec3) -> Option<Vec3> {
        let node = self
            .node
            .as_ref()
            .filter(|node| Direct::checked(node).is_some_and(|node| node.get_transform() != self.placement))?
            .clone();
        self.rest_here(&node, up);
        Some(self.world_forward(&node))
    }

    pub fn place(&mut self, motion: &Motion, squash: f32) {
        let wanted = (Some(motion.facing), motion.step_offset, squash);
        let is_due = (self.facing, self.step_offset, self.squash) != wanted;
        let handle = self.node.as_ref().filter(|_| is_due);
        let Some((handle, node)) =
            handle.zip(handle.and_then(Direct::checked).filter(|node| node.is_inside_tree()))
        else {
            return;
        };
        let to_local = world_to_local(handle);
        let lift = to_local * motion.up.to_engine();
        let Some(up) = lift.to_core().try_normalize() else { return };
        let rest_forward = (self.rest.basis * self.forward).to_core().reject_from_normalized(up);
        let angle = turn::angle_about(up, rest_forward, (to_local * motion.facing.to_engine()).to_core());
        let turn = Basis::from_quaternion(Quat::from_axis_angle(up, angle).to_engine());
        self.placement = Transform3D::new(squash_basis(squash) * turn, lift * motion.step_offset) * self.rest;
        (self.facing, self.step_offset, self.squash) = wanted;
        node.set_transform(self.placement);
    }

    fn rest_here(&mut self, node: &Gd<Node3D>, up: Vec3) {
        (self.placement, self.facing) = (node.get_transform(), None);
        let lowered =
            self.placement.translated(-(world_to_local(node) * (up * self.step_offset).to_engine()));
        self.rest = Transform3D::new(squash_basis(self.squash).inverse(), Vector3::ZERO) * lowered;
    }

    fn world_forward(&self, node: &Gd<Node3D>) -> Vec3 {
        (parent_basis(node) * (self.placement.basis * self.forward)).to_core()
    }
}

fn parent_basis(node: &Gd<Node3D>) -> Basis {
    let parent = Direct::checked(node).map(|node| node.get_parent_node_3d()).unwrap_or_default();
    parent.get().map_or(Basis::IDENTITY, |parent| parent.get_global_transform().basis)
}

/// Takes a world direction into the space of the node's transform.
fn world_to_local(node: &Gd<Node3D>) -> Basis {
    let basis = parent_basis(node);
    if basis.determinant() == 0.0 { basis } else { basis.inverse() }
}

/// Flattens by a share of the height, and keeps the volume.
fn squash_basis(squash: f32) -> Basis {
    let wide = (1.0 - squash).sqrt().recip();
    Basis::from_scale(Vector3::new(wide, 1.0 - squash, wide))
}

//! Turns the model to face the character's way, and holds it back over steps.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::turn;

use super::RustCharacterController;
use crate::convert::{ToCore, ToEngine};

pub struct Model {
    pub node: Gd<Node3D>,
    /// The way that it faces, in its own space.
    forward: Vector3,
    /// Its transform as the scene or a script last set it.
    rest: Transform3D,
    /// Its transform as last seen. Any other is a script's doing.
    seen: Transform3D,
    /// The facing, the glide and the squash that it shows.
    shown: Option<(Vec3, f32, f32)>,
}

impl Model {
    pub fn forget_shown(&mut self) {
        self.shown = None;
    }

    fn parent_basis(&self) -> Basis {
        let parent = self.node.get_parent_node_3d();
        parent.map_or(Basis::IDENTITY, |parent| parent.get_global_basis())
    }

    /// Takes a world direction into the space of the model's transform.
    fn world_to_local(&self) -> Basis {
        let basis = self.parent_basis();
        if basis.determinant() == 0.0 { basis } else { basis.inverse() }
    }

    fn rest_here(&mut self, lift: Vec3, squash: f32) {
        self.seen = self.node.get_transform();
        let lowered = self.seen.translated(-(self.world_to_local() * lift.to_engine()));
        self.rest = Transform3D::new(squash_basis(squash).inverse(), Vector3::ZERO) * lowered;
        self.shown = None;
    }

    fn world_forward(&self) -> Vec3 {
        (self.parent_basis() * (self.seen.basis * self.forward)).to_core()
    }
}

/// Flattens by a share of the height, and keeps the volume.
fn squash_basis(squash: f32) -> Basis {
    let wide = (1.0 - squash).sqrt().recip();
    Basis::from_scale(Vector3::new(wide, 1.0 - squash, wide))
}

impl RustCharacterController {
    /// The first model gives the character its facing. A later one takes it over.
    pub(super) fn adopt_model(&mut self, node: Option<Gd<Node3D>>, forward: Vector3) {
        let old = self.parts.model.take();
        let Some(node) = node else { return };
        let kept = old.filter(|old| old.node.instance_id_unchecked() == node.instance_id());
        let mut model = kept.unwrap_or_else(|| {
            let identity = Transform3D::IDENTITY;
            let mut model = Model { node, forward, rest: identity, seen: identity, shown: None };
            let (glide, squash) =
                if self.ticks == 0 { (self.model_glide, self.model_squash) } else { (0.0, 0.0) };
            model.rest_here(self.character.motion.up * glide, squash);
            model
        });
        (model.forward, model.shown) = (forward, None);
        if self.ticks == 0 {
            self.character.motion.face(model.world_forward());
        }
        self.parts.model = Some(model);
    }

    /// Honours a script that moved, scaled or turned the model.
    pub(super) fn take_in_model_transform(&mut self) {
        let motion = &self.character.motion;
        if let Some(model) = self
            .parts
            .model
            .as_mut()
            .filter(|model| model.node.is_instance_valid() && model.node.get_transform() != model.seen)
        {
            model.rest_here(motion.up * self.model_glide, self.model_squash);
            let forward = model.world_forward();
            self.face(forward);
        }
    }

    pub(super) fn place_model(&mut self) {
        let motion = &self.character.motion;
        let squash = self.character.staging.squash(&self.settings);
        let wanted = Some((motion.facing, motion.glide, squash));
        let Some(model) = self.parts.model.as_mut().filter(|model| model.shown != wanted) else { return };
        if !model.node.is_instance_valid() || !model.node.is_inside_tree() {
            return;
        }
        let to_local = model.world_to_local();
        let lift = to_local * motion.up.to_engine();
        let Some(up) = lift.to_core().try_normalize() else { return };
        let rest_forward = (model.rest.basis * model.forward).to_core().reject_from_normalized(up);
        let angle = turn::angle_about(up, rest_forward, (to_local * motion.facing.to_engine()).to_core());
        let turn = Basis::from_quaternion(glam::Quat::from_axis_angle(up, angle).to_engine());
        model.seen = Transform3D::new(squash_basis(squash) * turn, lift * motion.glide) * model.rest;
        model.shown = wanted;
        model.node.set_transform(model.seen);
        (self.model_glide, self.model_squash) = (motion.glide, squash);
    }
}

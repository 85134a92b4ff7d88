//! What the character looks at.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::animation::post::LookLimits;

use super::instance::ModelInstance;
use crate::controller::Collider;

/// The eyes are at this share of a character's height.
const EYE_HEIGHT: f32 = 0.92;

pub struct Gaze {
    pub look_ik: bool,
    pub limits: LookLimits,
    /// It wins over the node.
    pub point: Option<Vector3>,
    /// By its id, since it may be freed.
    node: Option<InstanceId>,
}

impl Default for Gaze {
    fn default() -> Self {
        let limits = LookLimits { yaw: 80.0_f32.to_radians(), pitch: 55.0_f32.to_radians() };
        Self { look_ik: false, limits, point: None, node: None }
    }
}

impl Gaze {
    pub fn node(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.node?).ok()
    }

    pub fn follow(&mut self, node: Option<Gd<Node3D>>) {
        (self.node, self.point) = (node.map(|node| node.instance_id()), None);
    }

    /// In model space.
    pub fn target(&self, model: &ModelInstance) -> Option<Vec3> {
        let of_node = || self.node().filter(|node| node.is_inside_tree()).map(face_of);
        model.to_model(self.look_ik.then(|| self.point.or_else(of_node))??)
    }
}

/// A character's origin is at its feet. Its collider says how tall it is, crouched too.
fn face_of(node: Gd<Node3D>) -> Vector3 {
    let collider = node.is_class("CharacterBody3D").then(|| Collider::find(&node.clone().upcast())).flatten();
    let eyes = collider.map(|(_, (bounds, _))| Vector3 {
        y: bounds.position.y + EYE_HEIGHT * bounds.size.y,
        ..bounds.center()
    });
    node.get_global_transform() * eyes.unwrap_or_default()
}

//! Takes what the controller says of a traversal into model space, and from its ticks to drawn frames.

use godot::classes::Engine;
use godot::prelude::*;
use rust_character_core::animation::rig::{Pose, Trs};
use rust_character_core::animation::runtime::TraversalView;

use super::driver::Animator;
use super::feet::TICK_LEAD;
use super::instance::ModelInstance;
use crate::convert::{ToCore, ToEngine};

/// The views of the last two ticks, and the physics frame of the later.
pub type TraversalViews = Option<Box<([TraversalView; 2], u64)>>;

impl Animator {
    /// `view` is in world space.
    pub fn show_traversal(&mut self, view: Option<TraversalView>) {
        if view.is_none() && self.traversal.is_none() {
            return;
        }
        let model = self.loader.model.as_ref().filter(|model| model.nodes.is_alive());
        let view = view.zip(model).and_then(|(view, model)| {
            let [point, goal] = [view.point, view.goal].map(|point| model.to_model(point.to_engine()));
            Some(TraversalView { point: point?, goal: goal?, size: view.size / model.scale, ..view })
        });
        let (known, frame) = (self.traversal.take(), Engine::singleton().get_physics_frames());
        self.traversal = view.map(|view| {
            let before = known
                .map(|known| known.0[usize::from(known.1 != frame)])
                .filter(|before| before.kind == view.kind);
            Box::new(([before.unwrap_or(view), view], frame))
        });
    }

    pub(super) fn advance_traversal(&mut self, model: &ModelInstance) {
        let view = self.traversal.as_deref().map(|&([before, last], frame)| {
            let engine = Engine::singleton();
            let is_between = frame == engine.get_physics_frames()
                && model.nodes.model.is_physics_interpolated_and_enabled();
            before.lerp(
                last,
                if is_between { engine.get_physics_interpolation_fraction() as f32 + TICK_LEAD } else { 1.0 },
            )
        });
        self.state.traverse(&model.set, view, |role| model.find_action(role));
    }

    /// Blends on from a ragdoll. Its parts are given by their joints, parents first, in world space.
    pub fn rise_from(&mut self, parts: &[(usize, Transform3D)]) {
        let Some((model, binding)) = self.model().filter(|_| !parts.is_empty()).zip(self.binding.as_mut())
        else {
            return;
        };
        if !binding.is_for(&model.nodes, &model.assets) {
            return;
        }
        let mut pose = Pose { skeleton: &model.set.skeleton, locals: binding.writer.read().to_vec() };
        let to_model = model.nodes.model.get_global_transform().affine_inverse();
        for &(joint, placed) in parts.iter().filter(|(joint, _)| *joint < model.set.rest.len()) {
            let local = pose
                .skeleton
                .place_parent(joint, |joint| pose.locals[joint])
                .local_of((to_model * placed).to_core());
            let position = if joint == parts[0].0 { local.position } else { pose.locals[joint].position };
            pose.locals[joint] = Trs { position, rotation: local.rotation, ..pose.locals[joint] };
        }
        self.state.rise_from(pose.locals);
        self.pose_now();
    }
}

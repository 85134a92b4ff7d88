//! Poses a model in the editor. A modifier does it, as a skeleton keeps its own pose under one, and saves that.

use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{BoneAttachment3D, ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use rust_character_core::actions::ActionSpec;
use rust_character_core::animation::rig::Trs;

use crate::animator::ModelInstance;
use crate::convert::ToEngine;
use crate::discovery::children_of_type;

/// The pose goes when this is dropped.
#[derive(Default)]
pub struct PosePreview(Vec<Gd<RustCharacterPreview>>);

impl PosePreview {
    /// Shows the action's clip over the idle, `time` seconds in.
    pub fn show(&mut self, model: &ModelInstance, action: &ActionSpec, time: f32) {
        let skeletons = model.bones_in(&action.clip, &action.mask, time);
        if self.0.len() != skeletons.len() || !self.0.iter().all(Gd::is_instance_valid) {
            *self = Self(skeletons.iter().map(|(skeleton, _)| attach(skeleton.clone())).collect());
        }
        for (modifier, (_, bones)) in self.0.iter_mut().zip(skeletons) {
            modifier.bind_mut().bones = bones;
        }
    }
}

impl Drop for PosePreview {
    fn drop(&mut self) {
        self.0.drain(..).filter(Gd::is_instance_valid).for_each(|mut modifier| modifier.queue_free());
    }
}

fn attach(mut skeleton: Gd<Skeleton3D>) -> Gd<RustCharacterPreview> {
    let modifier = RustCharacterPreview::new_alloc();
    skeleton.add_child_ex(&modifier).internal(InternalMode::BACK).done();
    modifier
}

#[derive(GodotClass)]
#[class(base = SkeletonModifier3D, init, tool, internal)]
struct RustCharacterPreview {
    bones: Vec<(i32, Trs)>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for RustCharacterPreview {
    fn process_modification_with_delta(&mut self, _delta: f64) {
        let Some(mut skeleton) = self.base().get_skeleton() else { return };
        for &(bone, Trs { position, rotation, scale }) in &self.bones {
            skeleton.set_bone_pose_position(bone, position.to_engine());
            skeleton.set_bone_pose_rotation(bone, rotation.to_engine());
            skeleton.set_bone_pose_scale(bone, scale.to_engine());
        }
    }

    /// What hangs from the bones follows the pose, and its transform would be saved.
    fn on_notification(&mut self, what: Node3DNotification) {
        let skeleton = (what == Node3DNotification::EDITOR_PRE_SAVE).then(|| self.base().get_skeleton());
        if let Some(skeleton) = skeleton.flatten() {
            children_of_type::<BoneAttachment3D>(&skeleton.upcast())
                .for_each(|mut socket| socket.on_skeleton_update());
        }
    }
}

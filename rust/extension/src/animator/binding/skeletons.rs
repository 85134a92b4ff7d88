//! Spares a skeleton with no modifiers the work that the engine does for them.

use godot::classes::skeleton_3d::ModifierCallbackModeProcess;
use godot::classes::{PhysicalBoneSimulator3D, Skeleton3D};
use godot::prelude::*;

const POSE_UPDATED: &str = "pose_updated";

/// Until it is dropped, the skeleton goes over its bones only when it is posed, and not in every frame. The simulator that
/// the engine gives every skeleton stops copying each pose; it catches up by itself when a ragdoll starts.
pub struct IdleSkeleton {
    skeleton: Gd<Skeleton3D>,
    /// With its connection to the skeleton.
    simulator: Option<(Gd<PhysicalBoneSimulator3D>, Callable)>,
}

impl IdleSkeleton {
    /// None if it has a modifier. Internal children count, as VRM spring bones are one.
    pub fn of(skeleton: &Gd<Skeleton3D>) -> Option<Self> {
        let (mut skeleton, mut built_in) = (skeleton.clone(), None);
        for child in skeleton.get_children_ex().include_internal(true).done().iter_shared() {
            if child.is_class("PhysicalBoneSimulator3D") && !skeleton.get_children().contains(&child) {
                built_in = child.try_cast::<PhysicalBoneSimulator3D>().ok();
            } else if child.is_class("SkeletonModifier3D") || child.is_class("PhysicalBone3D") {
                return None;
            }
        }
        skeleton.set_process_internal(false);
        let simulator = built_in.and_then(|mut simulator| {
            let listener = listeners(&skeleton, POSE_UPDATED)
                .find(|listener| listener.object_id() == Some(simulator.instance_id()))?;
            skeleton.disconnect(POSE_UPDATED, &listener);
            simulator.set_active(false);
            Some((simulator, listener))
        });
        Some(Self { skeleton, simulator })
    }
}

impl Drop for IdleSkeleton {
    fn drop(&mut self) {
        let Some(skeleton) = Some(&mut self.skeleton).filter(|skeleton| skeleton.is_instance_valid()) else {
            return;
        };
        let mode = skeleton.get_modifier_callback_mode_process();
        skeleton.set_process_internal(mode == ModifierCallbackModeProcess::IDLE);
        // A skeleton makes a new simulator each time that it enters the tree.
        if let Some((mut simulator, listener)) = self.simulator.take()
            && simulator.is_instance_valid()
            && !simulator.is_queued_for_deletion()
            && !skeleton.is_connected(POSE_UPDATED, &listener)
        {
            skeleton.connect(POSE_UPDATED, &listener);
            let is_active =
                skeleton.get("animate_physical_bones").booleanize() || simulator.is_simulating_physics();
            simulator.set_active(is_active);
        }
    }
}

pub fn listeners(skeleton: &Gd<Skeleton3D>, signal: &str) -> impl Iterator<Item = Callable> + use<> {
    let connections = skeleton.get_signal_connection_list(signal);
    (0..connections.len()).filter_map(move |index| connections.at(index).get("callable")?.try_to().ok())
}

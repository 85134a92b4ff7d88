//! With physics on a separate thread, the physics world can be asked only during a tick.

use godot::classes::{Engine, PhysicsDirectSpaceState3D, ProjectSettings};
use godot::prelude::*;

use super::storage::with;

/// The engine reads the setting once, as it starts.
struct Threaded(bool);

impl Default for Threaded {
    fn default() -> Self {
        let setting = "physics/3d/run_on_separate_thread";
        Self(ProjectSettings::singleton().get_setting_with_override(setting).booleanize())
    }
}

pub fn is_physics_threaded() -> bool {
    with(|Threaded(is_threaded)| *is_threaded)
}

pub fn can_query() -> bool {
    !is_physics_threaded() || Engine::singleton().is_in_physics_frame()
}

/// None outside the tree, and while the world cannot be asked.
pub fn space_of(node: &Node3D) -> Option<Gd<PhysicsDirectSpaceState3D>> {
    can_query().then(|| node.get_world_3d()?.get_direct_space_state())?
}

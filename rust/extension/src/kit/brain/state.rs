//! `RustCharacterBrainState`: a state written in GDScript.

use godot::prelude::*;

use super::RustCharacterBrain;
use crate::controller::RustCharacterController;
use crate::kit::character_of;

/// A state of your own, such as fleeing. Extend it, and add it under a `RustCharacterBrain`.
///
/// Ten times a second the brain asks each of its states `_can_start`, in their order. The first that answers true has
/// control until its `_tick` returns false, or the character dies. The state's name is the node's, in snake case.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterBrainState {
    /// The brain that it belongs to: its parent.
    #[var(get, no_set)]
    brain: PhantomVar<Option<Gd<RustCharacterBrain>>>,
    /// The character that the brain drives.
    #[var(get, no_set)]
    character: PhantomVar<Option<Gd<RustCharacterController>>>,
    base: Base<Node>,
}

// These declare the hooks for the editor. They are called through `hooks::ask`.
#[godot_api]
impl RustCharacterBrainState {
    /// Whether to take control now.
    #[func(virtual, gd_self)]
    fn can_start(_this: Gd<Self>) -> bool {
        false
    }

    /// Called when it takes control. The character has stopped, and let go of its trigger.
    #[func(virtual, gd_self)]
    fn start(_this: Gd<Self>) {}

    /// Called ten times a second while it has control. Return true to go on, and false to give control back.
    #[func(virtual, gd_self)]
    fn tick(_this: Gd<Self>, _delta: f32) -> bool {
        false
    }

    /// Called when it loses control.
    #[func(virtual, gd_self)]
    fn stop(_this: Gd<Self>) {}

    #[func]
    fn get_brain(&self) -> Option<Gd<RustCharacterBrain>> {
        self.base().get_parent()?.try_cast().ok()
    }

    #[func]
    fn get_character(&self) -> Option<Gd<RustCharacterController>> {
        character_of(&self.to_gd().upcast())
    }
}

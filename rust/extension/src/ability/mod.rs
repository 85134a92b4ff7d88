//! `RustCharacterAbility`: a move written in GDScript.

use godot::prelude::*;

use crate::controller::RustCharacterController;
use crate::hooks::ask;

/// A move of your own, such as a wall jump or a ladder. Extend it, and add it under the controller.
///
/// On each physics tick the controller asks each idle ability `_can_start`, from the highest `priority`
/// down. An active one gets `_tick` until that returns false. Read and write `character.velocity`,
/// `character.facing` and the intent, and call any of the controller's methods.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterAbility {
    /// When off, it does not start and vetoes nothing, and it stops if it is active.
    #[export]
    #[init(val = true)]
    pub enabled: bool,
    /// Higher ones are asked first, and have the last word on the velocity.
    #[export]
    pub priority: i32,
    /// While it is active, abilities of lower priority are stopped and cannot start.
    #[export]
    pub blocks_lower: bool,
    /// While it is active, it alone decides the velocity and the facing: no steering, jumping or gravity.
    /// Otherwise `_tick` comes after the steering, and adjusts it.
    #[export]
    pub takes_over: bool,
    /// The controller that it belongs to: its parent.
    #[var(get, no_set)]
    character: PhantomVar<Option<Gd<RustCharacterController>>>,
    /// Whether it has started and not yet stopped.
    #[var(no_set)]
    pub active: bool,
    base: Base<Node>,
}

// These declare the hooks for the editor. They are called through `ask`, which survives a script's errors.
#[godot_api]
impl RustCharacterAbility {
    /// Whether to start now. Asked on each tick while it is not active.
    #[func(virtual, gd_self)]
    fn can_start(_this: Gd<Self>) -> bool {
        false
    }

    /// Called once when it starts, before its first `_tick`.
    #[func(virtual, gd_self)]
    fn start(_this: Gd<Self>) {}

    /// Called on each tick while it is active. Return true to go on, and false to stop.
    #[func(virtual, gd_self)]
    fn tick(_this: Gd<Self>, _delta: f32) -> bool {
        false
    }

    /// Called once when it stops: by itself, when blocked or disabled, or when the character dies.
    #[func(virtual, gd_self)]
    fn stop(_this: Gd<Self>) {}

    /// Return true to veto a jump. Asked whether or not it is active.
    #[func(virtual, gd_self)]
    fn vetoes_jump(_this: Gd<Self>) -> bool {
        false
    }

    /// Return true to veto sprinting. Asked whether or not it is active.
    #[func(virtual, gd_self)]
    fn vetoes_sprint(_this: Gd<Self>) -> bool {
        false
    }

    /// Return what `save_state` should keep of this ability: numbers, vectors, strings, and arrays or
    /// dictionaries of them, but no objects. Whether it is active is kept anyway.
    #[func(virtual, gd_self)]
    fn save_state(_this: Gd<Self>) -> Variant {
        Variant::nil()
    }

    /// Called by `load_state` with what `_save_state` returned. Neither `_start` nor `_stop` is called.
    #[func(virtual, gd_self)]
    fn load_state(_this: Gd<Self>, _state: Variant) {}

    #[func]
    fn get_character(&self) -> Option<Gd<RustCharacterController>> {
        self.base().get_parent()?.try_cast().ok()
    }
}

impl RustCharacterAbility {
    pub fn set_active(ability: &mut Gd<Self>, active: bool) {
        if ability.is_instance_valid() && std::mem::replace(&mut ability.bind_mut().active, active) != active
        {
            ask(ability, &StringName::from(if active { "_start" } else { "_stop" }), &[]);
        }
    }
}

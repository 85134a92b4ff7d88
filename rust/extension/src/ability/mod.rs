//! `RustCharacterAbility`: a move written in GDScript.

use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::busy::{self, Busy};
use crate::controller::RustCharacterController;
use crate::hooks;
use crate::problems::Problems;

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
    enabled: bool,
    /// Higher ones are asked first, and have the last word on the velocity.
    #[export]
    priority: i32,
    /// While it is active, abilities of lower priority are stopped and cannot start.
    #[export]
    blocks_lower: bool,
    /// While it is active, it decides the velocity and the facing: no steering, jumping, dodging or gravity.
    /// Otherwise `_tick` comes after the steering, and adjusts it.
    #[export]
    takes_over: bool,
    /// The controller that it belongs to: its parent.
    #[var(get, no_set)]
    character: PhantomVar<Option<Gd<RustCharacterController>>>,
    /// Whether it has started and not yet stopped.
    #[var(no_set)]
    pub active: bool,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl INode for RustCharacterAbility {
    fn on_notification(&mut self, what: NodeNotification) {
        let _busy = Busy::notified(self, what);
        match what {
            NodeNotification::READY if self.get_character().is_none() => {
                self.report("it never runs. Make it a direct child of a RustCharacterController.")
            }
            // It still has its character here, so `_stop` can undo what it did.
            NodeNotification::EXIT_TREE => {
                let this = self.to_gd();
                let _let_go = busy::let_go(self);
                Self::set_active(&this, false);
            }
            _ => {}
        }
    }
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

    /// Called once when it stops: by itself, when blocked, disabled, removed or freed, or when the
    /// character dies.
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

/// An ability's properties at one moment. Each borrow of the node is dear, so they are read together.
#[derive(Clone, Copy)]
pub struct Standing {
    pub enabled: bool,
    pub priority: i32,
    pub blocks_lower: bool,
    pub takes_over: bool,
    pub active: bool,
}

impl RustCharacterAbility {
    pub fn standing(ability: &Gd<Self>) -> Option<Standing> {
        let Self { enabled, priority, blocks_lower, takes_over, active, .. } =
            *Self::is_present(ability).then(|| ability.bind())?;
        Some(Standing { enabled, priority, blocks_lower, takes_over, active })
    }

    /// A hook may have freed or removed any ability.
    fn is_present(ability: &Gd<Self>) -> bool {
        ability.is_instance_valid() && ability.is_inside_tree()
    }

    /// Calls a hook that answers. One that fails, or that is not there, answers false.
    pub fn ask(ability: &Gd<Self>, hook: &StringName, arguments: &[Variant]) -> bool {
        let answer = Self::is_present(ability).then(|| hooks::call(ability, hook, arguments));
        let Some(answer) = answer.flatten() else { return false };
        if answer.get_type() == VariantType::OBJECT && ability.is_instance_valid() {
            ability.clone().bind_mut().report(format!(
                "`{hook}` did not answer true or false, which counts as false. Take any `await` out of it, \
                 and count time in `_tick`."
            ));
        }
        answer == true.to_variant()
    }

    pub fn set_active(ability: &Gd<Self>, active: bool) {
        if Self::is_present(ability)
            && std::mem::replace(&mut ability.clone().bind_mut().active, active) != active
        {
            hooks::call(ability, &StringName::from(if active { "_start" } else { "_stop" }), &[]);
        }
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

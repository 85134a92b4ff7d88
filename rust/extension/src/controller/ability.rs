//! `RustCharacterAbility`: a move written in GDScript.

use std::cell::Cell;
use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use rust_character_core::character::{Ability, AbilityStatus, Hook};
use rust_character_core::snapshot::SavedAbility;

use super::RustCharacterController;
use crate::busy::{self, Busy};
use crate::direct::Direct;
use crate::discovery::{alive, children_of_type};
use crate::hooks;
use crate::problems::Problems;

/// A move of your own, such as a wall jump or a grappling hook. Extend it, and add it under the controller.
///
/// On each physics tick the controller asks each idle ability `_can_start`, from the highest `priority`
/// down. An active one gets `_tick` until that returns false. Read and write `character.velocity`,
/// `character.facing` and the intent, and call any of the controller's methods.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterAbility {
    /// When off, it does not start and vetoes nothing, and it stops if it is active.
    #[export]
    #[var(get, set)]
    enabled: PhantomVar<bool>,
    /// Higher ones are asked first, and have the last word on the velocity.
    #[export]
    #[var(get, set)]
    priority: PhantomVar<i32>,
    /// While it is active, abilities of lower priority are stopped and cannot start.
    #[export]
    #[var(get, set)]
    blocks_lower: PhantomVar<bool>,
    /// While it is active, it decides the velocity and the facing: no steering, jumping, dodging or gravity.
    /// Otherwise `_tick` comes after the steering, and adjusts it.
    #[export]
    #[var(get, set)]
    takes_over: PhantomVar<bool>,
    /// The controller that it belongs to: its parent.
    #[var(get, no_set)]
    character: PhantomVar<Option<Gd<RustCharacterController>>>,
    /// Whether it has started and not yet stopped.
    #[var(get, no_set)]
    active: PhantomVar<bool>,
    /// The controller reads it several times in a tick, and borrowing the node costs a system call.
    #[init(val = Rc::new(Cell::new(AbilityStatus { enabled: true, ..Default::default() })))]
    status: Rc<Cell<AbilityStatus>>,
    parent: Option<Gd<RustCharacterController>>,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl INode for RustCharacterAbility {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::PARENTED => {
                self.parent = self.base().get_parent().and_then(|parent| parent.try_cast().ok())
            }
            NodeNotification::UNPARENTED => self.parent = None,
            NodeNotification::READY if self.get_character().is_none() => {
                self.report("it never runs. Make it a direct child of a RustCharacterController.")
            }
            // It still has its character here, so `_stop` can undo what it did.
            NodeNotification::EXIT_TREE => {
                let this = ScriptedAbility::new(self);
                let _let_go = busy::let_go(self);
                this.set_active(false);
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
        alive(&self.parent)
    }

    #[func]
    fn get_enabled(&self) -> bool {
        self.status.get().enabled
    }

    #[func]
    fn set_enabled(&mut self, enabled: bool) {
        self.status.update(|status| AbilityStatus { enabled, ..status });
    }

    #[func]
    fn get_priority(&self) -> i32 {
        self.status.get().priority
    }

    #[func]
    fn set_priority(&mut self, priority: i32) {
        self.status.update(|status| AbilityStatus { priority, ..status });
    }

    #[func]
    fn get_blocks_lower(&self) -> bool {
        self.status.get().blocks_lower
    }

    #[func]
    fn set_blocks_lower(&mut self, blocks_lower: bool) {
        self.status.update(|status| AbilityStatus { blocks_lower, ..status });
    }

    #[func]
    fn get_takes_over(&self) -> bool {
        self.status.get().takes_over
    }

    #[func]
    fn set_takes_over(&mut self, takes_over: bool) {
        self.status.update(|status| AbilityStatus { takes_over, ..status });
    }

    #[func]
    fn get_active(&self) -> bool {
        self.status.get().active
    }
}

impl RustCharacterAbility {
    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

/// An ability's node as the controller sees it. A hook may have freed or removed any of them.
#[derive(Clone)]
pub struct ScriptedAbility {
    node: Gd<RustCharacterAbility>,
    status: Rc<Cell<AbilityStatus>>,
    /// The hooks that are called on each tick, whose names are dear to make.
    hooks: [StringName; 4],
}

impl ScriptedAbility {
    pub fn all_of(character: &Gd<Node>) -> Vec<Self> {
        children_of_type(character).map(|node: Gd<RustCharacterAbility>| Self::new(&node.bind())).collect()
    }

    fn new(ability: &RustCharacterAbility) -> Self {
        Self {
            node: ability.to_gd(),
            status: ability.status.clone(),
            hooks: ["_can_start", "_tick", "_vetoes_jump", "_vetoes_sprint"].map(StringName::from),
        }
    }

    fn present(&self) -> Option<&Gd<RustCharacterAbility>> {
        Some(&self.node).filter(|node| Direct::checked(node).is_some_and(|node| node.is_inside_tree()))
    }

    /// None if there is nothing to say of it.
    pub fn save(&self) -> Option<SavedAbility> {
        let (name, active) =
            self.present().map(|node| (node.get_name().to_string(), self.status.get().active))?;
        let state =
            hooks::call(&self.node, &"_save_state".into(), &[]).map(|state| var_to_bytes(&state).to_vec());
        (active || state.is_some()).then(|| SavedAbility { name, active, state: state.unwrap_or_default() })
    }

    /// Takes its own state out of `saved`.
    pub fn load(&self, saved: &mut Vec<&SavedAbility>) {
        let Some(node) = self.present().cloned() else { return };
        let name = node.get_name().to_string();
        let own = saved.extract_if(.., |saved| saved.name == name).next();
        self.status.update(|status| AbilityStatus { active: own.is_some_and(|own| own.active), ..status });
        if let Some(own) = own.filter(|own| !own.state.is_empty()) {
            // This decoder makes no objects, so a save or a packet cannot bring a script in.
            hooks::call(&node, &"_load_state".into(), &[bytes_to_var(&own.state.as_slice().into())]);
        }
    }
}

impl Ability for ScriptedAbility {
    fn status(&self) -> Option<AbilityStatus> {
        self.present().map(|_| self.status.get())
    }

    /// A hook that fails, or that is not there, answers false.
    fn ask(&self, hook: Hook) -> bool {
        let [can_start, tick, vetoes_jump, vetoes_sprint] = &self.hooks;
        let (hook, argument) = match hook {
            Hook::CanStart => (can_start, None),
            Hook::Tick(dt) => (tick, Some(dt.to_variant())),
            Hook::VetoesJump => (vetoes_jump, None),
            Hook::VetoesSprint => (vetoes_sprint, None),
        };
        let Some(answer) = self.present().and_then(|node| hooks::call(node, hook, argument.as_slice()))
        else {
            return false;
        };
        if answer.get_type() == VariantType::OBJECT && self.node.is_instance_valid() {
            self.node.clone().bind_mut().report(format!(
                "`{hook}` did not answer true or false, which counts as false. Take any `await` out of it, \
                 and count time in `_tick`."
            ));
        }
        answer == true.to_variant()
    }

    fn set_active(&self, active: bool) {
        if let Some(status) = self.status().filter(|status| status.active != active) {
            self.status.set(AbilityStatus { active, ..status });
            hooks::call(&self.node, &StringName::from(if active { "_start" } else { "_stop" }), &[]);
        }
    }
}

//! `RustCharacterAbility`: a move written in GDScript.

use godot::classes::notify::NodeNotification;
use godot::global::{bytes_to_var, var_to_bytes};
use godot::prelude::*;
use rust_character_core::character::{Ability, AbilityStatus, Hook};
use rust_character_core::snapshot::SavedAbility;

use super::RustCharacterController;
use crate::busy::{self, Busy};
use crate::discovery::children_of_type;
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
    active: bool,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl INode for RustCharacterAbility {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::READY if self.get_character().is_none() => {
                self.report("it never runs. Make it a direct child of a RustCharacterController.")
            }
            // It still has its character here, so `_stop` can undo what it did.
            NodeNotification::EXIT_TREE => {
                let this = ScriptedAbility::new(self.to_gd());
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
        self.base().get_parent()?.try_cast().ok()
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
    /// The hooks that are called on each tick, whose names are dear to make.
    hooks: [StringName; 4],
}

impl ScriptedAbility {
    pub fn all_of(character: &Gd<Node>) -> Vec<Self> {
        children_of_type(character).map(Self::new).collect()
    }

    fn new(node: Gd<RustCharacterAbility>) -> Self {
        Self { node, hooks: ["_can_start", "_tick", "_vetoes_jump", "_vetoes_sprint"].map(StringName::from) }
    }

    fn present(&self) -> Option<&Gd<RustCharacterAbility>> {
        Some(&self.node).filter(|node| node.is_instance_valid() && node.is_inside_tree())
    }

    /// None if there is nothing to say of it.
    pub fn save(&self) -> Option<SavedAbility> {
        let (name, active) = self.present().map(|node| (node.get_name().to_string(), node.bind().active))?;
        let state =
            hooks::call(&self.node, &"_save_state".into(), &[]).map(|state| var_to_bytes(&state).to_vec());
        (active || state.is_some()).then(|| SavedAbility { name, active, state: state.unwrap_or_default() })
    }

    /// Takes its own state out of `saved`.
    pub fn load(&self, saved: &mut Vec<&SavedAbility>) {
        let Some(mut node) = self.present().cloned() else { return };
        let name = node.get_name().to_string();
        let own = saved.extract_if(.., |saved| saved.name == name).next();
        node.bind_mut().active = own.is_some_and(|own| own.active);
        if let Some(own) = own.filter(|own| !own.state.is_empty()) {
            // This decoder makes no objects, so a save or a packet cannot bring a script in.
            hooks::call(&node, &"_load_state".into(), &[bytes_to_var(&own.state.as_slice().into())]);
        }
    }
}

impl Ability for ScriptedAbility {
    fn status(&self) -> Option<AbilityStatus> {
        let RustCharacterAbility { enabled, priority, blocks_lower, takes_over, active, .. } =
            *self.present()?.bind();
        Some(AbilityStatus { enabled, priority, blocks_lower, takes_over, active })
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
        if self
            .present()
            .is_some_and(|node| std::mem::replace(&mut node.clone().bind_mut().active, active) != active)
        {
            hooks::call(&self.node, &StringName::from(if active { "_start" } else { "_stop" }), &[]);
        }
    }
}

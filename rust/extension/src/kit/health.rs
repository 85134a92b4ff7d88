//! `RustCharacterHealth`.

use godot::classes::notify::NodeNotification;
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::kit::health::Health;

use super::equipment::RustCharacterEquipment;
use super::perception::RustCharacterPerception;
use super::subscription::Subscription;
use super::{character_of, decode, encode, part_of, position_of};
use crate::busy::{self, Busy};
use crate::controller::RustCharacterController;
use crate::discovery::{alive, all_in, node_in};
use crate::problems::Problems;

const USUAL_HEALTH: f32 = 100.0;

/// Hit points for its parent: a character, or any other body.
///
/// Damage makes a `RustCharacterController` flinch or die, and misses it during a dodge.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterHealth {
    /// The health that it starts with. A change keeps the share that is left.
    #[export(range = (1.0, 1000.0, 0.1, or_greater))]
    #[var(get, set)]
    max_health: PhantomVar<f32>,
    /// Members of one team cannot hurt each other. Empty is no team.
    #[export]
    team: StringName,
    /// If set, it is called with the amount and the attacker, or null, before each hit lands. It returns the amount to
    /// take, and at 0 the hit misses. This is the place for armour, a block or a parry.
    #[var]
    #[init(val = Callable::invalid())]
    damage_filter: Callable,
    /// What is left. Change it with `damage`, `heal` and `revive`.
    #[var(get, no_set)]
    health: PhantomVar<f32>,
    #[init(val = Health::full(USUAL_HEALTH))]
    state: Health,
    subscription: Subscription,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl RustCharacterHealth {
    /// Emitted whenever either value changes.
    #[signal]
    fn health_changed(health: f32, max_health: f32);
    /// Emitted for each hit that lands, with the health that it took. `source` may be null.
    #[signal]
    fn damaged(amount: f32, source: Option<Gd<Node>>);
    /// Emitted when the health reaches 0, after `damaged`.
    #[signal]
    fn died();

    /// The `RustCharacterHealth` under a body, such as the collider that a ray hit, or null.
    #[func]
    fn of(body: Variant) -> Option<Gd<Self>> {
        part_of(&node_in(&body)?)
    }

    /// Takes health away. `source` is the attacker, its item, or null, and may have been freed. Returns false if the
    /// hit misses: during a dodge, from the same team, when dead, or by the `damage_filter`.
    #[func]
    pub fn damage(&mut self, amount: f32, source: Variant) -> bool {
        let _busy = Busy::new(self);
        let attacker = node_in(&source).map(|node| character_of(&node).map_or(node, Gd::upcast));
        let character = self.character();
        let dodges = character.as_ref().is_some_and(|character| character.bind().is_invulnerable());
        if !self.is_amount(amount) || self.is_dead() || dodges || self.is_ally(attacker.as_ref()) {
            return false;
        }
        let amount = self.filtered(amount, attacker.as_ref());
        if amount <= 0.0 || self.is_dead() {
            return false;
        }
        // The filter may have freed either of them.
        let (character, attacker) = (alive(&character), alive(&attacker));
        let (lost, dies) = (self.state.hurt(amount), self.state.is_dead());
        if let Some(mut character) = character {
            let from = attacker.as_ref().and_then(position_of).zip(position_of(&character.clone().upcast()));
            let _let_go = busy::let_go(self);
            if dies {
                character.bind_mut().die();
            } else {
                character.bind_mut().take_hit(from.map_or(Vector3::ZERO, |(there, here)| there - here));
            }
        }
        self.announce();
        self.tell_parts(alive(&attacker));
        self.signals().damaged().emit(lost, alive(&attacker).as_ref());
        if dies {
            self.signals().died().emit();
        }
        true
    }

    /// Gives health back, up to `max_health`, and returns how much. It does not raise the dead.
    #[func]
    fn heal(&mut self, amount: f32) -> f32 {
        let gained = if self.is_amount(amount) && !self.is_dead() { self.state.heal(amount) } else { 0.0 };
        if gained > 0.0 {
            self.announce();
        }
        gained
    }

    /// Restores full health, and brings a dead character back. The controller's `revive` also refills health that is gone.
    #[func]
    fn revive(&mut self) {
        self.state = Health::full(self.state.most);
        if let Some(mut character) = self.character() {
            let _let_go = busy::let_go(self);
            character.bind_mut().revive();
        }
        self.announce();
    }

    /// Whether its health is gone, or its character has died some other way.
    #[func]
    fn is_dead(&self) -> bool {
        self.state.is_dead()
            || self.character().is_some_and(|character| character.bind().state() == StateName::Dead)
    }

    /// `health` and `max_health`, for `load_state`. Save the controller too: it knows whether the character is dead.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let state = self.state;
        encode(&state, |problem| self.report(problem))
    }

    /// Goes back to what `save_state` returned, and emits only `health_changed`. Damaged bytes return
    /// `ERR_INVALID_DATA` and change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let Some(state) = decode(&bytes, |problem| self.report(problem)) else {
            return Error::ERR_INVALID_DATA;
        };
        self.state = state;
        self.announce();
        Error::OK
    }

    #[func]
    fn get_health(&self) -> f32 {
        self.state.current
    }

    #[func]
    fn get_max_health(&self) -> f32 {
        self.state.most
    }

    #[func]
    fn set_max_health(&mut self, most: f32) {
        if !Health::full(most).is_valid() {
            return self.report("`max_health` keeps its old value. Use a number above 0.");
        }
        self.state.resize(most);
        self.announce();
    }

    /// A living character with no health could never be hurt again.
    #[func(rename = _on_state_changed)]
    fn on_state_changed(&mut self, from: StringName, _to: StringName) {
        let lives = || self.character().is_some_and(|character| character.bind().state() != StateName::Dead);
        if self.state.is_dead() && from == StateName::Dead.as_str() && lives() {
            self.state = Health::full(self.state.most);
            self.announce();
        }
    }
}

#[godot_api]
impl INode for RustCharacterHealth {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        let source = match what {
            NodeNotification::POST_ENTER_TREE => self.character(),
            NodeNotification::EXIT_TREE => None,
            _ => return,
        };
        let handler = self.base().callable("_on_state_changed");
        self.subscription.move_to(source, "state_changed", &handler);
    }
}

impl RustCharacterHealth {
    /// A filter that answers with anything but a number changes nothing.
    fn filtered(&mut self, amount: f32, attacker: Option<&Gd<Node>>) -> f32 {
        let Some(filter) = Some(self.damage_filter.clone()).filter(Callable::is_valid) else { return amount };
        let answer =
            busy::run_let_go(self, || filter.callv(&varray![amount, &attacker.cloned().to_variant()]));
        let number = [VariantType::INT, VariantType::FLOAT]
            .contains(&answer.get_type())
            .then(|| answer.try_to_relaxed::<f32>().ok());
        number.flatten().filter(|number| !number.is_nan()).unwrap_or_else(|| {
            self.report(
                "its `damage_filter` was ignored. Let it take an amount and a source, and return a number.",
            );
            amount
        })
    }

    /// They are looked for at each hit, so that it does not matter in which order they were added.
    fn tell_parts(&mut self, attacker: Option<Gd<Node>>) {
        let Some(character) = self.character() else { return };
        let parts = all_in::<Node>(&character.clone().upcast());
        let _let_go = busy::let_go(self);
        for part in parts.into_iter().filter(Gd::is_instance_valid) {
            let is_own = || character_of(&part).as_ref() == Some(&character);
            match_class! { part.clone(),
                mut equipment @ RustCharacterEquipment => if is_own() {
                    equipment.bind_mut().take_hit();
                },
                mut perception @ RustCharacterPerception => if is_own() {
                    perception.bind_mut().take_hit(alive(&attacker));
                },
            }
        }
    }

    fn character(&self) -> Option<Gd<RustCharacterController>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn is_ally(&self, attacker: Option<&Gd<Node>>) -> bool {
        let theirs = attacker.and_then(part_of::<Self>).filter(|theirs| *theirs != self.to_gd());
        !self.team.is_empty() && theirs.is_some_and(|theirs| theirs.bind().team == self.team)
    }

    fn is_amount(&mut self, amount: f32) -> bool {
        if amount.is_nan() || amount < 0.0 {
            self.report("it ignored an amount that is negative or NaN. Give `damage` and `heal` 0 or more.");
        }
        amount > 0.0
    }

    fn announce(&mut self) {
        let _busy = Busy::new(self);
        let Health { current, most } = self.state;
        self.signals().health_changed().emit(current, most);
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

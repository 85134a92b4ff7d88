//! `RustCharacterBrain`: gathers the senses for the core's brain, and carries out its orders.

mod saving;
mod state;

use glam::Vec3;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::actions::StateName;
use rust_character_core::kit::brain::{Brain, BrainSettings, Order, Senses, State};
use rust_character_core::movement::TELEPORT_DISTANCE;
use rust_character_core::settings::Choice;
use rust_character_core::with_brain_settings;

use self::state::RustCharacterBrainState;
use super::equipment::RustCharacterEquipment;
use super::navigator::RustCharacterNavigator;
use super::perception::RustCharacterPerception;
use super::{NO_CHARACTER, cached_part, character_of, chest_of, is_in_game, plain_settings};
use crate::animator::RustCharacterAnimator;
use crate::busy::{self, Busy};
use crate::controller::{Relocations, RustCharacterController};
use crate::convert::{ToCore, ToEngine};
use crate::discovery::{alive, children_of_type};
use crate::hooks::ask;
use crate::problems::Problems;
use crate::settings::class_with_settings;
use crate::world::{self, Periodic};

/// Seconds from one thought to the next.
const THINK_INTERVAL: f32 = 0.1;
/// A new path is found when the goal has moved by this share of the way there.
const REPATH_SHARE: f32 = 0.2;

#[derive(Default)]
struct Parts {
    perception: Option<Gd<RustCharacterPerception>>,
    navigator: Option<Gd<RustCharacterNavigator>>,
    equipment: Option<Gd<RustCharacterEquipment>>,
    animator: Option<Gd<RustCharacterAnimator>>,
}

with_brain_settings!(class_with_settings {
    /// Makes a character an enemy, with the states `idle`, `alert`, `chasing`, `attacking` and `dead`.
    ///
    /// Put it under a `RustCharacterController`, beside a `RustCharacterPerception` to sense with, a
    /// `RustCharacterNavigator` to walk with, and a `RustCharacterEquipment` whose held item it attacks with.
    /// Its `RustCharacterBrainState` children add states.
    pub struct RustCharacterBrain(Node, BrainSettings) {
        /// The points that it walks round while idle, as offsets from where it starts. It then returns there.
        #[export]
        patrol: PackedVector3Array,

        /// Made on the first thought, when scripts have put the character in its place.
        brain: Option<Brain>,
        /// The last order, of which only changes are carried out.
        order: Order,
        custom: Option<Gd<RustCharacterBrainState>>,
        #[init(val = "idle".into())]
        state_name: StringName,
        character: Option<Gd<RustCharacterController>>,
        /// Those that its post has followed, and where the character last left the tree.
        relocations: Relocations,
        left_at: Option<Vec3>,
        parts: Parts,
        problems: Problems,
    }

    impl {
        /// Emitted when `get_state_name` changes.
        #[signal]
        fn state_changed(from: StringName, to: StringName);

        /// One of `idle`, `alert`, `chasing`, `attacking` and `dead`, or the name of a state of your own.
        #[func]
        fn get_state_name(&self) -> StringName {
            self.state_name.clone()
        }
    }
});

plain_settings!(RustCharacterBrain(Node, BrainSettings));

#[godot_api]
impl INode for RustCharacterBrain {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::POST_ENTER_TREE if is_in_game() => {
                (self.character, self.parts) = (character_of(&self.to_gd().upcast()), Parts::default());
                match self.character {
                    Some(_) => world::start_timer(self.to_gd().into_dyn().upcast(), THINK_INTERVAL),
                    None => self.report(NO_CHARACTER),
                }
            }
            NodeNotification::EXIT_TREE => self.leave(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
    }
}

#[godot_dyn]
impl Periodic for RustCharacterBrain {
    fn update(&mut self, dt: f32) {
        let Some(character) = alive(&self.character) else { return };
        let (is_dead, facing) = {
            let character = character.bind();
            (character.state() == StateName::Dead, character.get_facing().to_core())
        };
        self.run_custom_states(is_dead, dt);
        // A state may have taken the character out of the tree.
        if self.character.is_none() {
            return;
        }
        let senses = Senses { is_dead, facing, ..self.sense(&character) };
        let was_moved = self.follow_relocations(character, &senses);
        let brain = self.brain.get_or_insert_with(|| Brain::posted_at(senses.position, senses.facing));
        let before = brain.state;
        let patrol = self.patrol.as_slice().iter().map(|offset| offset.to_core());
        let order = brain.think(&senses, patrol, &self.settings, dt);
        let has_changed = brain.state != before || before == State::Custom;
        self.carry_out(order, was_moved || has_changed && before != State::Custom);
        if has_changed {
            self.announce();
        }
    }
}

impl RustCharacterBrain {
    /// The character is left at rest. If the brain comes back, it sets out again.
    fn leave(&mut self) {
        world::stop_timer(self.base().instance_id());
        self.carry_out(Order::default(), true);
        self.brain.iter_mut().for_each(Brain::set_out_again);
        self.left_at = self
            .character
            .take()
            .filter(Gd::is_instance_valid)
            .map(|character| character.get_global_position().to_core());
    }

    /// A teleport, or coming back into the tree elsewhere, gives it a new post. Returns whether the post moved.
    fn follow_relocations(&mut self, mut character: Gd<RustCharacterController>, senses: &Senses) -> bool {
        let now = busy::run_let_go(self, || character.bind_mut().relocations());
        let before = std::mem::replace(&mut self.relocations, now);
        let is_reused =
            self.left_at.take().is_some_and(|left| left.distance(senses.position) > TELEPORT_DISTANCE);
        match &mut self.brain {
            Some(brain) if is_reused || now.teleports != before.teleports => {
                brain.post_at(senses.position, senses.facing)
            }
            Some(brain) if now != before => brain.shift((now.shift - before.shift).as_vec3()),
            _ => return false,
        }
        true
    }

    fn sense(&mut self, character: &Gd<RustCharacterController>) -> Senses {
        let parts = &mut self.parts;
        let perception = cached_part(&mut parts.perception, character);
        let navigator = cached_part(&mut parts.navigator, character);
        let is_busy = self.brain.is_some_and(|brain| brain.state == State::Attacking)
            && alive(&parts.equipment).is_some_and(|equipment| equipment.bind().is_using_item());
        if perception.is_none() || navigator.is_none() {
            self.report("it needs a RustCharacterPerception and a RustCharacterNavigator beside it. Add what is missing.");
        }
        let (bucket, seen) =
            perception.as_ref().map(Gd::bind).map(|senses| (senses.bucket, senses.seen)).unwrap_or_default();
        Senses {
            position: character.get_global_position().to_core(),
            bucket,
            seen,
            is_overruled: self.custom.is_some(),
            is_busy,
            is_underway: navigator.is_some_and(|navigator| navigator.bind().is_moving()),
            ..Senses::default()
        }
    }

    fn run_custom_states(&mut self, is_dead: bool, dt: f32) {
        if let Some(state) = self.custom.clone() {
            let let_go = busy::let_go(self);
            let goes_on = !is_dead && ask(&state, &"_tick".into(), vslice![dt]);
            drop(let_go);
            if !goes_on {
                self.give_control_to(None);
            }
        } else if !is_dead && self.base().get_child_count() > 0 {
            let states: Vec<_> =
                children_of_type::<RustCharacterBrainState>(&self.to_gd().upcast()).collect();
            let let_go = busy::let_go(self);
            let willing = states.into_iter().find(|state| ask(state, &"_can_start".into(), &[]));
            drop(let_go);
            if willing.is_some() {
                self.give_control_to(willing);
            }
        }
    }

    /// Whoever takes over finds the character at rest.
    fn give_control_to(&mut self, state: Option<Gd<RustCharacterBrainState>>) {
        if let Some(old) = std::mem::replace(&mut self.custom, state.clone()) {
            let _let_go = busy::let_go(self);
            ask(&old, &"_stop".into(), &[]);
        }
        self.carry_out(Order::default(), true);
        if let Some(state) = state {
            let _let_go = busy::let_go(self);
            ask(&state, &"_start".into(), &[]);
        }
    }

    /// Does what differs from the last order, or all of it if `is_new`.
    fn carry_out(&mut self, mut order: Order, is_new: bool) {
        let is_overruled =
            self.custom.is_some() && self.brain.is_some_and(|brain| brain.state == State::Custom);
        let is_wanted = !is_overruled && (is_new || order != self.order || order.runs || order.attacks);
        let Some(mut character) = alive(&self.character).filter(|_| is_wanted) else { return };
        let (feet, last) = (character.get_global_position().to_core(), self.order);
        if let Some(mut navigator) = cached_part(&mut self.parts.navigator, &character) {
            let mut navigator = navigator.bind_mut();
            let is_near = |(new, old): (Vec3, Vec3)| new.distance(old) <= REPATH_SHARE * new.distance(feet);
            match order.go_to {
                Some(_)
                    if !is_new
                        && navigator.is_moving()
                        && order.go_to.zip(last.go_to).is_some_and(is_near) =>
                {
                    order.go_to = last.go_to
                }
                Some(point) => navigator.move_to(point.to_engine()),
                None => navigator.stop(),
            }
        }
        self.order = order;
        character.bind_mut().set_sprint_held(order.runs);
        character
            .bind_mut()
            .set_aim_direction(order.face.map_or(Vec3::ZERO, |point| point - feet).to_engine());

        let chest = order.look_at.map(|point| point.to_engine() + chest_of(self.target()));
        if let Some(animator) = cached_part(&mut self.parts.animator, &character) {
            match chest {
                Some(point) => animator.bind().look_at_point(point),
                None => animator.bind().stop_looking(),
            }
        }
        let (equipment, perception) =
            (cached_part(&mut self.parts.equipment, &character), alive(&self.parts.perception));
        let _let_go = busy::let_go(self);
        if let Some(mut equipment) = equipment {
            equipment.bind_mut().follow_order(chest.filter(|_| order.face.is_some()), order.attacks);
        }
        if let Some(mut perception) = perception.filter(|_| order.forgets) {
            perception.bind_mut().forget();
        }
    }

    /// The character that it last noticed.
    fn target(&self) -> Option<Gd<RustCharacterController>> {
        alive(&self.parts.perception)?.bind().get_last_source()?.try_cast().ok()
    }

    fn announce(&mut self) {
        let _busy = Busy::new(self);
        let built_in = self.brain.map_or(State::Idle, |brain| brain.state).lower_name();
        let name = alive(&self.custom).map_or_else(|| StringName::from(&built_in), |state| name_of(&state));
        let before = std::mem::replace(&mut self.state_name, name.clone());
        if before != name {
            self.signals().state_changed().emit(&before, &name);
        }
    }
}

fn name_of(state: &Gd<RustCharacterBrainState>) -> StringName {
    StringName::from(&state.get_name().to_snake_case())
}

//! Runs the abilities among the controller's children. Their scripts run with the controller let go.

use std::cmp::Reverse;
use std::rc::Rc;

use godot::prelude::*;
use rust_character_core::actions::StateName;

use super::RustCharacterController;
use crate::ability::{RustCharacterAbility as Ability, Standing};
use crate::busy;
use crate::discovery::children_of_type;

/// The abilities, and the names of the hooks that are called on each tick.
#[derive(Clone)]
pub struct Abilities {
    /// From the highest priority down, as of the start of the tick.
    nodes: Vec<Gd<Ability>>,
    can_start: StringName,
    tick: StringName,
    vetoes_jump: StringName,
    vetoes_sprint: StringName,
}

impl Abilities {
    pub fn of(character: &Gd<Node>) -> Option<Self> {
        let nodes =
            Some(children_of_type(character).collect::<Vec<_>>()).filter(|nodes| !nodes.is_empty())?;
        let [can_start, tick, vetoes_jump, vetoes_sprint] =
            ["_can_start", "_tick", "_vetoes_jump", "_vetoes_sprint"].map(StringName::from);
        Some(Self { nodes, can_start, tick, vetoes_jump, vetoes_sprint })
    }
}

/// What the abilities decided before the steering.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub vetoes_jump: bool,
    pub vetoes_sprint: bool,
    pub takes_over: bool,
    /// The priority of the highest active ability that takes over.
    taken_at: Option<i32>,
}

impl Verdict {
    /// Whether an ability has its tick before the steering. One that takes over has the last word over lower ones.
    pub fn has_ticked(&self, ability: Standing) -> bool {
        ability.takes_over || self.taken_at.is_some_and(|priority| ability.priority < priority)
    }
}

impl RustCharacterController {
    /// Starts and blocks abilities, asks for vetoes, and ticks those that take over.
    pub(super) fn consult_abilities(&mut self, dt: f32) -> Verdict {
        let Some(abilities) = &mut self.parts.abilities else { return Verdict::default() };
        let nodes = &mut Rc::make_mut(abilities).nodes;
        nodes.retain(Gd::is_instance_valid);
        nodes.sort_by_cached_key(|ability| Reverse(Ability::standing(ability).map(|it| it.priority)));
        let abilities = abilities.clone();
        let (wants_jump, wants_sprint) = (self.wants_to_jump(), self.sprint_held);
        let is_dead = self.character.state() == StateName::Dead;

        let let_go = busy::let_go(self);
        let (mut verdict, mut blocked_below) = (Verdict::default(), None);
        for ability in &abilities.nodes {
            let Some(before) = Ability::standing(ability) else { continue };
            let Standing { enabled, priority, active, .. } = before;
            let may_run = enabled && !is_dead && blocked_below.is_none_or(|blocker| priority >= blocker);
            let runs = may_run && (active || Ability::ask(ability, &abilities.can_start, &[]));
            let now = if runs == active {
                Some(before)
            } else {
                Ability::set_active(ability, runs);
                Ability::standing(ability)
            };
            let vetoes = |hook| enabled && Ability::ask(ability, hook, &[]);
            verdict.vetoes_jump |= wants_jump && vetoes(&abilities.vetoes_jump);
            verdict.vetoes_sprint |= wants_sprint && vetoes(&abilities.vetoes_sprint);
            if let Some(now) = now.filter(|now| now.active) {
                verdict.taken_at = verdict.taken_at.or(now.takes_over.then_some(priority));
                blocked_below = blocked_below.or(now.blocks_lower.then_some(priority));
            }
        }
        drop(let_go);
        self.take_in_changes();
        if verdict.taken_at.is_some() {
            verdict.takes_over = self.tick_abilities(|ability| verdict.has_ticked(ability), dt);
        }
        self.intent.dodge_pressed &= !verdict.takes_over;
        verdict
    }

    /// Ticks the active abilities that are due, from the lowest up. Returns whether one that takes over goes on.
    pub(super) fn tick_abilities(&mut self, is_due: impl Fn(Standing) -> bool, dt: f32) -> bool {
        let Some(abilities) = self.parts.abilities.clone() else { return false };
        let (mut has_ticked, mut takes_over) = (false, false);
        for ability in abilities.nodes.iter().rev() {
            let Some(standing) = Ability::standing(ability).filter(|it| it.active && is_due(*it)) else {
                continue;
            };
            let is_alive = self.character.state() != StateName::Dead;
            let _let_go = busy::let_go(self);
            has_ticked = true;
            if is_alive && Ability::ask(ability, &abilities.tick, &[dt.to_variant()]) {
                takes_over |= standing.takes_over;
            } else {
                Ability::set_active(ability, false);
            }
        }
        if has_ticked {
            self.take_in_changes();
        }
        takes_over
    }

    pub(super) fn ability_nodes(&self) -> Vec<Gd<Ability>> {
        self.parts.abilities.as_ref().map(|abilities| abilities.nodes.clone()).unwrap_or_default()
    }
}

//! Runs the abilities among the controller's children. Their scripts run with the controller let go.

use godot::prelude::*;
use rust_character_core::actions::StateName;

use super::RustCharacterController;
use crate::ability::RustCharacterAbility as Ability;

pub struct Hooks {
    can_start: StringName,
    tick: StringName,
    vetoes_jump: StringName,
    vetoes_sprint: StringName,
}

impl Default for Hooks {
    fn default() -> Self {
        let [can_start, tick, vetoes_jump, vetoes_sprint] =
            ["_can_start", "_tick", "_vetoes_jump", "_vetoes_sprint"].map(StringName::from);
        Self { can_start, tick, vetoes_jump, vetoes_sprint }
    }
}

/// What the abilities decided before the steering.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub vetoes_jump: bool,
    pub vetoes_sprint: bool,
    pub takes_over: bool,
}

impl RustCharacterController {
    /// Starts and blocks abilities, asks for vetoes, and ticks those that take over.
    pub(super) fn consult_abilities(&mut self, dt: f32) -> Verdict {
        let Some(hooks) = self.parts.hooks.clone() else { return Verdict::default() };
        let mut abilities = self.abilities_by_priority();
        let wants_jump = self.intent.jump_pressed || self.character.has_buffered_jump();
        let (wants_sprint, is_dead) = (self.sprint_held, self.character.state() == StateName::Dead);

        let let_go = self.base_mut();
        let (mut verdict, mut blocked_below) = (Verdict::default(), None);
        for ability in abilities.iter_mut().filter(|ability| Ability::is_present(ability)) {
            let (enabled, priority, active) = {
                let ability = ability.bind();
                (ability.enabled, ability.priority, ability.active)
            };
            let may_run = enabled && !is_dead && blocked_below.is_none_or(|blocker| priority >= blocker);
            let runs = may_run && (active || Ability::ask(ability, &hooks.can_start, &[]));
            Ability::set_active(ability, runs);
            verdict.vetoes_jump |= enabled && wants_jump && Ability::ask(ability, &hooks.vetoes_jump, &[]);
            verdict.vetoes_sprint |=
                enabled && wants_sprint && Ability::ask(ability, &hooks.vetoes_sprint, &[]);
            if runs && Ability::is_present(ability) && ability.bind().blocks_lower {
                blocked_below = blocked_below.or(Some(priority));
            }
        }
        drop(let_go);
        verdict.takes_over = self.tick_abilities(true, dt);
        self.intent.dodge_pressed &= !verdict.takes_over;
        verdict
    }

    /// Ticks the active abilities that take over, or those that do not. Returns whether any goes on.
    pub(super) fn tick_abilities(&mut self, taking_over: bool, dt: f32) -> bool {
        let Some(hooks) = self.parts.hooks.clone() else { return false };
        let mut abilities = self.abilities_by_priority();
        let let_go = self.base_mut();
        let mut goes_on = false;
        for ability in abilities.iter_mut().rev().filter(|ability| Ability::is_present(ability)) {
            if ability.bind().active && ability.bind().takes_over == taking_over {
                let stays = Ability::ask(ability, &hooks.tick, &[dt.to_variant()]);
                if !stays {
                    Ability::set_active(ability, false);
                }
                goes_on |= Ability::is_present(ability) && ability.bind().active;
            }
        }
        drop(let_go);
        self.take_in_changes();
        goes_on
    }

    /// A copy, as a hook may add or remove abilities.
    fn abilities_by_priority(&mut self) -> Vec<Gd<Ability>> {
        self.parts.abilities.retain(Gd::is_instance_valid);
        self.parts.abilities.sort_by_key(|ability| std::cmp::Reverse(ability.bind().priority));
        self.parts.abilities.clone()
    }
}

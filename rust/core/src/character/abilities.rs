//! Decides which of a character's abilities run, and in what order.

use std::cmp::Reverse;

/// An ability's properties at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct AbilityStatus {
    pub enabled: bool,
    pub priority: i32,
    pub blocks_lower: bool,
    pub takes_over: bool,
    pub active: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hook {
    CanStart,
    /// With the tick's length. It answers whether the ability goes on.
    Tick(f32),
    VetoesJump,
    VetoesSprint,
}

/// A move that a script defines. Asking, starting and stopping it may change anything, other abilities included.
pub trait Ability: Clone {
    /// None once it has been removed.
    fn status(&self) -> Option<AbilityStatus>;
    fn ask(&self, hook: Hook) -> bool;
    fn set_active(&self, active: bool);
}

/// What the abilities decided before the steering.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    pub vetoes_jump: bool,
    pub vetoes_sprint: bool,
    /// An ability decides the velocity and the facing in this tick, with no steering and no gravity.
    pub takes_over: bool,
    /// The priority of the highest active ability that takes over.
    pub(super) taken_at: Option<i32>,
}

impl Verdict {
    /// Starts and blocks abilities, and asks for the vetoes of what is wanted. They are in order from `sort`.
    pub(super) fn of(
        abilities: &[impl Ability],
        is_alive: bool,
        wants_jump: bool,
        wants_sprint: bool,
    ) -> Self {
        let (mut verdict, mut blocked_below) = (Self::default(), None);
        for ability in abilities {
            let Some(before @ AbilityStatus { enabled, priority, active, .. }) = ability.status() else {
                continue;
            };
            let may_run = enabled && is_alive && blocked_below.is_none_or(|blocker| priority >= blocker);
            let runs = may_run && (active || ability.ask(Hook::CanStart));
            let now = if runs == active {
                Some(before)
            } else {
                ability.set_active(runs);
                ability.status()
            };
            verdict.vetoes_jump |= wants_jump && enabled && ability.ask(Hook::VetoesJump);
            verdict.vetoes_sprint |= wants_sprint && enabled && ability.ask(Hook::VetoesSprint);
            if let Some(now) = now.filter(|now| now.active) {
                verdict.taken_at = verdict.taken_at.or(now.takes_over.then_some(priority));
                blocked_below = blocked_below.or(now.blocks_lower.then_some(priority));
            }
        }
        verdict
    }

    /// Whether an ability has its tick before the steering. One that takes over has the last word over lower ones.
    pub(super) fn ticks_first(&self, ability: AbilityStatus) -> bool {
        ability.takes_over || self.taken_at.is_some_and(|priority| ability.priority < priority)
    }
}

/// From the highest priority down.
pub(super) fn sort(abilities: &mut [impl Ability]) {
    abilities.sort_by_cached_key(|ability| Reverse(ability.status().map(|status| status.priority)));
}

//! The order of a tick.

use std::rc::Rc;

use glam::Vec3;

use super::abilities::{self, Ability, AbilityStatus, Hook, Verdict};
use super::{Character, Tick};
use crate::body::{Body, Physics};
use crate::events::Events;
use crate::intent::Intent;

/// What a tick needs from an engine. It keeps the character, as scripts read and change that in mid-tick.
pub trait Host {
    type Body<'a>: Body;
    type Ability: Ability;

    fn character(&mut self) -> &mut Character;
    fn intent(&mut self) -> &mut Intent;
    /// A tick keeps its own handle, as a hook may add or remove abilities.
    fn abilities(&mut self) -> &mut Rc<Vec<Self::Ability>>;
    /// Lets scripts run, and then takes in what they changed.
    fn run_scripts<T>(&mut self, run: impl FnOnce() -> T) -> T;
    fn press_attack(&mut self);
    fn press_dodge(&mut self);
    fn toward_lock_target(&self) -> Option<Vec3>;
    /// None if a script has taken the body out of the physics world.
    fn read_physics(&mut self, dt: f32) -> Option<Physics>;
    /// Gives the collider the height of the character's stance.
    fn fit_collider(&mut self, physics: &mut Physics);
    fn simulate(
        &mut self,
        physics: &Physics,
        verdict: Verdict,
        dt: f32,
        run: impl FnOnce(&mut Character, Tick, &mut Self::Body<'_>, &mut Events),
    );
}

/// Returns the intent that it acted on, or None if the body has no world to move in.
pub fn tick(host: &mut impl Host, dt: f32) -> Option<Intent> {
    if host.character().is_frozen() {
        // Its presses wait.
        let physics = host.read_physics(dt)?;
        host.simulate(&physics, Verdict::default(), dt, |character, tick, body, _| {
            character.hold_still(tick, body)
        });
        return Some(*host.intent());
    }
    let verdict = consult_abilities(host, dt);
    let intent = take_intent(host, verdict);
    let mut physics = host.read_physics(dt)?;
    // Lending the body is dear, so it is done once if nothing has a turn between the two halves.
    let is_plain = host.abilities().is_empty() && intent.crouch_held == host.character().crouched;
    if !is_plain {
        host.simulate(&physics, verdict, dt, |character, tick, body, events| {
            character.plan(intent, tick, body, events)
        });
        host.fit_collider(&mut physics);
        tick_abilities(host, |ability| !verdict.ticks_first(ability), dt);
    }
    host.simulate(&physics, verdict, dt, |character, tick, body, events| {
        if is_plain {
            character.plan(intent, tick, body, events);
        }
        character.travel(tick, body, events);
    });
    host.fit_collider(&mut physics);
    Some(intent)
}

fn consult_abilities(host: &mut impl Host, dt: f32) -> Verdict {
    if host.abilities().is_empty() {
        return Verdict::default();
    }
    abilities::sort(Rc::make_mut(host.abilities()).as_mut_slice());
    let (abilities, intent, character) = (host.abilities().clone(), *host.intent(), host.character());
    let (is_alive, wants_jump) = (!character.dead, character.wants_to_jump(intent));
    let mut verdict = host.run_scripts(|| Verdict::of(&abilities, is_alive, wants_jump, intent.sprint_held));
    verdict.takes_over =
        verdict.taken_at.is_some() && tick_abilities(host, |ability| verdict.ticks_first(ability), dt);
    verdict
}

/// Ticks the active abilities that are due, from the lowest up. Returns whether one that takes over goes on.
fn tick_abilities(host: &mut impl Host, is_due: impl Fn(AbilityStatus) -> bool, dt: f32) -> bool {
    let mut takes_over = false;
    for ability in host.abilities().clone().iter().rev() {
        let Some(status) = ability.status().filter(|status| status.active && is_due(*status)) else {
            continue;
        };
        let is_alive = !host.character().dead;
        host.run_scripts(|| match is_alive && ability.ask(Hook::Tick(dt)) {
            true => takes_over |= status.takes_over,
            false => ability.set_active(false),
        });
    }
    takes_over
}

/// This tick's intent. Its presses are used up, and those that ask for an action are made.
fn take_intent(host: &mut impl Host, verdict: Verdict) -> Intent {
    let asked = *host.intent();
    // Jump wins a tie, as it would be lost to an action that plants the feet.
    if asked.dodge_pressed && !asked.jump_pressed && !verdict.takes_over {
        host.press_dodge();
    }
    if asked.attack_pressed && (!asked.jump_pressed || host.character().motion.ground().is_none()) {
        host.press_attack();
    }
    host.intent().forget_presses();
    Intent { sprint_held: asked.sprint_held && !verdict.vetoes_sprint, ..asked }
        .locked_on(host.toward_lock_target())
}

//! Starting, running and ending actions, and what interrupts them.

use glam::Vec3;

use super::{Character, Rules, Waiting};
use crate::actions::{Action, ActionId, EndReason, Footwork, Running};
use crate::events::{Event, Events};
use crate::intent::Intent;
use crate::movement::AirState;

/// Faster than this, in m/s, an action starts on the move.
const ON_THE_MOVE: f32 = 0.5;

impl Character {
    /// Starts an action in any living state, in place of the one that is playing.
    pub fn play_action(&mut self, id: ActionId, intent: Intent, rules: Rules, events: &mut Events) -> bool {
        let started = !self.dead && self.start_action(id, EndReason::Cancelled, intent, rules, events);
        self.update_state(rules, events);
        started
    }

    pub fn stop_action(&mut self, rules: Rules, events: &mut Events) {
        if self.action.is_some() {
            // A press that was waiting for this action, such as a combo's next step, goes with it.
            self.waiting = Waiting::default();
        }
        self.end_action(EndReason::Cancelled, rules, events);
        self.update_state(rules, events);
    }

    pub fn is_invulnerable(&self, rules: Rules) -> bool {
        self.running(rules).is_some_and(|(running, action)| action.invulnerable.contains(&running.elapsed))
    }

    /// Returns whether the hit lands. `from` points at the attacker, or is zero.
    pub fn take_hit(&mut self, from: Vec3, rules: Rules, events: &mut Events) -> bool {
        if self.dead || self.is_invulnerable(rules) {
            return false;
        }
        self.end_action(EndReason::Hit, rules, events);
        (self.flinch_left, self.waiting) = (rules.settings.flinch_time, Waiting::default());
        events.push(Event::Flinched { from });
        self.update_state(rules, events);
        true
    }

    pub fn die(&mut self, rules: Rules, events: &mut Events) {
        if !self.dead {
            self.end_action(EndReason::Died, rules, events);
            (self.dead, self.flinch_left, self.waiting) = (true, 0.0, Waiting::default());
            // A snapshot then knows how far the fall has got.
            (self.air.elapsed, self.air.impact) = (0.0, 0.0);
            events.push(Event::Died);
            self.update_state(rules, events);
        }
    }

    pub fn revive(&mut self, rules: Rules, events: &mut Events) {
        if std::mem::take(&mut self.dead) {
            self.air = AirState::default();
            events.push(Event::Revived);
            self.update_state(rules, events);
        }
    }

    pub(super) fn running<'a>(&self, rules: Rules<'a>) -> Option<(Running, &'a Action)> {
        self.action.and_then(|running| Some((running, rules.actions.get(running.id.0)?)))
    }

    pub(super) fn is_cancellable(&self, rules: Rules) -> bool {
        self.running(rules)
            .is_some_and(|(running, action)| action.cancel_after.is_some_and(|time| running.elapsed >= time))
    }

    /// `reason` is why the action that it replaces ends.
    pub(super) fn start_action(
        &mut self,
        id: ActionId,
        reason: EndReason,
        intent: Intent,
        rules: Rules,
        events: &mut Events,
    ) -> bool {
        let Some(action) = rules.actions.get(id.0) else { return false };
        self.end_action(reason, rules, events);
        let is_still = !intent.wants_to_move() && self.motion.travel_velocity.length() < ON_THE_MOVE;
        let planted = match action.footwork {
            _ if !action.travel.is_empty() => true,
            Footwork::BySpeed => is_still && !self.airborne,
            footwork => footwork == Footwork::Planted,
        };
        if planted {
            self.motion.set_flat_velocity(Vec3::ZERO);
        }
        if action.is_dodge {
            self.motion.face(intent.move_direction);
        }
        (self.action, self.flinch_left) = (Some(Running { id, elapsed: 0.0, planted, fired: 0 }), 0.0);
        events.extend(self.start_of_action(rules));
        true
    }

    /// The event that shows the action that is playing.
    pub(super) fn start_of_action(&self, rules: Rules) -> Option<Event> {
        self.running(rules).map(|(running, action)| Event::ActionStarted {
            action: running.id,
            whole_body: action.is_dodge || (running.planted && !self.crouched),
        })
    }

    pub(super) fn end_action(&mut self, reason: EndReason, rules: Rules, events: &mut Events) {
        if let Some((_, action)) = self.running(rules) {
            if action.is_dodge {
                self.dodge_cooldown = rules.settings.dodge_cooldown;
            }
            if !action.travel.is_empty() && self.motion.ground().is_some() {
                self.motion.set_flat_velocity(Vec3::ZERO);
            }
        }
        events.extend(self.action.take().map(|running| Event::ActionEnded { action: running.id, reason }));
    }

    pub(super) fn count_down(&mut self, rules: Rules, dt: f32, events: &mut Events) {
        self.flinch_left = (self.flinch_left - dt).max(0.0);
        self.dodge_cooldown = (self.dodge_cooldown - dt).max(0.0);
        let Some((mut running, action)) = self.running(rules) else { return };
        let is_over = running.elapsed >= action.length;
        while action.events.get(running.fired).is_some_and(|event| is_over || event.time <= running.elapsed) {
            events.push(Event::ActionEvent { action: running.id, index: running.fired });
            running.fired += 1;
        }
        self.action = Some(running);
        if is_over && !(action.next.is_some() && self.waiting.has_attack()) {
            self.end_action(EndReason::Finished, rules, events);
        }
    }

    /// Plays the action for `dt`.
    pub(super) fn advance_action(&mut self, dt: f32) {
        if let Some(running) = &mut self.action {
            running.elapsed += dt;
        }
    }

    /// The velocity at which an action that travels takes the body through the next `dt`.
    pub(super) fn action_velocity(&self, rules: Rules, dt: f32) -> Option<Vec3> {
        let (running, action) = self.running(rules).filter(|(_, action)| !action.travel.is_empty())?;
        let moved = action.offset_at(running.elapsed + dt) - action.offset_at(running.elapsed);
        Some(self.motion.out_of_facing_frame(moved) / dt)
    }
}

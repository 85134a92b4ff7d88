//! Starting, running and ending actions, and what interrupts them.

use glam::Vec3;

use super::{Character, Rules, Waiting};
use crate::actions::{Action, ActionId, ActionKind, EndReason, Footwork, Part, Running, StateName};
use crate::events::{Event, Events};
use crate::intent::Intent;
use crate::movement::AirState;
use crate::movement::traversal::{Knockdown, Traversal};

/// Faster than this, in m/s, an action starts on the move.
const ON_THE_MOVE: f32 = 0.5;

/// What is left of a combo's window after its action has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenCombo {
    pub next: ActionId,
    pub seconds_left: f32,
}

impl Character {
    /// Starts an action in any living state, in place of the one that is playing.
    pub fn play_action(&mut self, id: ActionId, intent: Intent, rules: Rules, events: &mut Events) -> bool {
        let started = !self.dead
            && !self.is_ragdoll()
            && self.start_action(id, EndReason::Cancelled, intent, rules, events);
        self.update_state(rules, events);
        started
    }

    /// An action with an exit plays that first, unless it is stopped `at_once`.
    pub fn stop_action(&mut self, at_once: bool, rules: Rules, events: &mut Events) {
        if self.action.is_some() {
            // A press that was waiting for this action, such as a combo's next step, goes with it.
            self.waiting = Waiting::default();
        }
        if at_once || !self.begin_exit(true, rules, events) {
            self.end_action(EndReason::Cancelled, rules, events);
        }
        self.combo = None;
        self.update_state(rules, events);
    }

    pub fn is_invulnerable(&self, rules: Rules) -> bool {
        self.running(rules).is_some_and(|(running, action)| running.is_within(&action.windows.invulnerable))
    }

    /// Returns whether the hit lands. `from` points at the attacker, or is zero.
    pub fn take_hit(&mut self, from: Vec3, rules: Rules, events: &mut Events) -> bool {
        if self.dead || self.is_invulnerable(rules) {
            return false;
        }
        if self.running(rules).is_some_and(|(running, action)| running.is_within(&action.windows.armor)) {
            return true;
        }
        self.end_action(EndReason::Hit, rules, events);
        (self.flinch_left, self.waiting, self.combo) = (rules.settings.flinch_time, Waiting::default(), None);
        events.push(Event::Flinched { from });
        self.update_state(rules, events);
        true
    }

    pub fn die(&mut self, rules: Rules, events: &mut Events) {
        if !self.dead {
            self.end_action(EndReason::Died, rules, events);
            (self.dead, self.flinch_left, self.waiting, self.combo) = (true, 0.0, Waiting::default(), None);
            self.let_go();
            self.traversal = (rules.settings.ragdoll_on_death || self.is_ragdoll())
                .then_some(Traversal::Knockdown(Knockdown::Ragdoll));
            // A snapshot then knows how far the fall has got.
            (self.air.elapsed, self.air.impact) = (0.0, 0.0);
            events.push(Event::Died);
            self.update_state(rules, events);
        }
    }

    pub fn revive(&mut self, rules: Rules, events: &mut Events) {
        if std::mem::take(&mut self.dead) {
            (self.air, self.frozen_left) = (AirState::default(), 0.0);
            events.push(Event::Revived);
            self.get_up(rules, events);
            self.update_state(rules, events);
        }
    }

    pub(super) fn running<'a>(&self, rules: Rules<'a>) -> Option<(Running, &'a Action)> {
        self.action.and_then(|running| Some((running, rules.actions.get(running.id.0)?)))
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
        let lunge = self.lunge_length(action, intent);
        let planted = match action.footwork {
            _ if !action.travel.is_empty() || lunge.is_some() => true,
            Footwork::BySpeed => is_still && !self.airborne,
            footwork => footwork == Footwork::Planted,
        };
        if planted && self.traversal.is_none() {
            self.motion.set_flat_velocity(Vec3::ZERO);
        }
        let (part, heading) = self.set_off(action, intent);
        self.action = Some(Running { part, heading, warp: lunge, ..Running::of(id, planted) });
        (self.flinch_left, self.combo) = (0.0, None);
        events.extend(self.show_action(rules));
        events.push(Event::ActionStarted { action: id });
        events.extend(self.change_of_activity(self.state, rules));
        true
    }

    /// The event that shows the action that is playing.
    pub fn show_action(&self, rules: Rules) -> Option<Event> {
        self.running(rules).map(|(running, action)| Event::ActionShown {
            action: running.id,
            part: running.part,
            elapsed: running.elapsed,
            whole_body: running.planted && (action.kind != ActionKind::Attack || !self.crouched),
        })
    }

    /// For an action that has just started. Scripts know each activity's state by its own name.
    pub(super) fn change_of_activity(&self, from: StateName, rules: Rules) -> Option<Event> {
        let to = self.current_state(rules);
        ([from, to] == [StateName::Action; 2]).then_some(Event::StateChanged { from, to })
    }

    /// False if there is no exit to play.
    pub(super) fn begin_exit(&mut self, is_cancelled: bool, rules: Rules, events: &mut Events) -> bool {
        let Some((running, action)) = self.running(rules).filter(|(_, action)| action.exit > 0.0) else {
            return false;
        };
        if running.part != Part::Exit {
            // Half way in is half way out.
            let entered =
                if running.part == Part::Enter { (running.elapsed / action.enter).min(1.0) } else { 1.0 };
            let elapsed = action.exit * (1.0 - entered);
            self.action = Some(Running { part: Part::Exit, elapsed, is_cancelled, ..running });
            events.extend(self.show_action(rules));
        }
        true
    }

    pub(super) fn end_action(&mut self, reason: EndReason, rules: Rules, events: &mut Events) {
        if let Some((running, action)) = self.running(rules) {
            if action.is_dodge() {
                self.dodge_cooldown = rules.settings.dodge_cooldown;
            }
            if (!action.travel.is_empty() || running.warp.is_some()) && self.motion.ground().is_some() {
                self.motion.set_flat_velocity(Vec3::ZERO);
            }
            // A step taken between two swings does not break their combo.
            let until = action.windows.combo_until.unwrap_or(action.length);
            let left =
                running.main_time().map(|time| until - time).filter(|left| *left > 0.0 && left.is_finite());
            self.combo = action.next.zip(left).map(|(next, seconds_left)| OpenCombo { next, seconds_left });
        }
        events.extend(self.action.take().map(|running| Event::ActionEnded { action: running.id, reason }));
    }

    pub(super) fn count_down(&mut self, rules: Rules, dt: f32, events: &mut Events) {
        self.flinch_left = (self.flinch_left - dt).max(0.0);
        self.dodge_cooldown = (self.dodge_cooldown - dt).max(0.0);
        self.combo.take_if(|combo| {
            combo.seconds_left -= dt;
            combo.seconds_left <= 0.0
        });
        if let Some((running, action)) = self.running(rules)
            && running.part == Part::Enter
            && running.elapsed >= action.enter
        {
            self.action = Some(Running { part: Part::Main, elapsed: 0.0, ..running });
            events.extend(self.show_action(rules));
        }
        self.fire_events(rules, events);
        let Some((running, action)) = self.running(rules) else { return };
        let is_chained = running.part != Part::Exit && action.next.is_some() && self.waiting.has_attack();
        if running.elapsed >= action.length_of(running.part)
            && !is_chained
            && (running.part == Part::Exit || !self.begin_exit(false, rules, events))
        {
            let reason = if running.is_cancelled { EndReason::Cancelled } else { EndReason::Finished };
            self.end_action(reason, rules, events);
        }
    }

    fn fire_events(&mut self, rules: Rules, events: &mut Events) {
        let Some((mut running, action)) = self.running(rules) else { return };
        let Some(time) = running.main_time() else { return };
        let until = if time >= action.length && action.lap.is_none() { f32::INFINITY } else { time };
        let count = action.windows.events.len();
        // A tick fires one lap's events at most, whatever time a save has.
        for _ in 0..count {
            if action
                .event_time(running.fired)
                .is_some_and(|due| due <= until && (action.lap.is_none() || due < action.length))
            {
                events.push(Event::ActionEvent { action: running.id, index: running.fired % count });
                running.fired = running.fired.saturating_add(1);
            }
        }
        self.action = Some(running);
    }

    /// Plays the action for `dt`.
    pub(super) fn advance_action(&mut self, dt: f32) {
        if let Some(running) = &mut self.action {
            running.elapsed += dt;
        }
    }
}

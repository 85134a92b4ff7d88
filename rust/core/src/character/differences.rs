//! What to show when a character is replaced by another state of itself, as after a rollback.

use std::ops::Range;

use glam::Vec3;

use super::{Character, Rules};
use crate::actions::{ActionId, EndReason};
use crate::events::{AirPhase, Event, Events};

/// An action that was last seen within this many seconds of its end has run its course.
const LAST_MOMENTS: f32 = 0.15;

impl Character {
    /// The events that take a model from showing `shown` to showing this. None is a jump or a landing.
    pub fn differences_from(&self, shown: &Self, rules: Rules) -> Events {
        let [old_action, action] = [shown, self].map(|character| character.action.map(|running| running.id));
        let ended = old_action.filter(|_| old_action != action);
        let started = action.filter(|_| old_action != action);
        let [old_clip, clip] =
            [shown, self].map(|character| character.action.map(|running| (running.id, running.part)));
        let is_hit = self.flinch_left > 0.0 && shown.flinch_left == 0.0;
        let reason = match self.dead {
            true => EndReason::Died,
            false if is_hit => EndReason::Hit,
            false => EndReason::Cancelled,
        };
        let events = [
            ended.map(|action| Event::ActionEnded { action, reason }),
            (self.dead != shown.dead).then_some(if self.dead { Event::Died } else { Event::Revived }),
            (self.crouched != shown.crouched).then_some(Event::StanceChanged { crouched: self.crouched }),
            (self.air.phase != shown.air.phase).then_some(Event::AirPhaseChanged(self.air.phase)),
            (self.immersion != shown.immersion)
                .then_some(Event::ImmersionChanged { from: shown.immersion, to: self.immersion }),
            is_hit.then_some(Event::Flinched { from: Vec3::ZERO }),
            self.show_action(rules).filter(|_| old_clip != clip),
            started.map(|action| Event::ActionStarted { action }),
            started.and_then(|_| self.change_of_activity(shown.state, rules)),
            (self.state != shown.state).then_some(Event::StateChanged { from: shown.state, to: self.state }),
        ];
        events.into_iter().flatten().collect()
    }

    /// `differences_from`, and what must have happened on the way, for scripts that saw none of the ticks between.
    pub fn events_since(&self, shown: &Self, rules: Rules) -> Events {
        let mut events = Events::new();
        let has_jumped = self.air.phase == AirPhase::Jump
            && (shown.air.phase != AirPhase::Jump || self.jump.air_jumps_used > shown.jump.air_jumps_used);
        events.extend(has_jumped.then_some(Event::Jumped));
        if shown.airborne && self.motion.ground().is_some() {
            events
                .push(Event::Landed { impact_speed: (-shown.motion.velocity.dot(shown.motion.up)).max(0.0) });
        }
        let goes_on = self.action.zip(shown.action).is_some_and(|(now, before)| now.id == before.id);
        let fired = |action: ActionId, Range { start, end }: Range<usize>| {
            let count = rules.actions.get(action.0).map_or(0, |action| action.windows.events.len());
            (start.max(end.saturating_sub(count))..end)
                .map(move |fired| Event::ActionEvent { action, index: fired % count })
        };
        for mut event in self.differences_from(shown, rules) {
            if let (Event::ActionEnded { reason: reason @ EndReason::Cancelled, .. }, Some((running, action))) =
                (&mut event, shown.running(rules))
                && !running.is_cancelled
                && running.elapsed > action.length_of(running.part) - LAST_MOMENTS
            {
                *reason = EndReason::Finished;
                events.extend(fired(running.id, running.fired..action.windows.events.len()));
            }
            events.push(event);
        }
        let first = shown.action.filter(|_| goes_on).map_or(0, |before| before.fired);
        events.extend(self.action.into_iter().flat_map(|now| fired(now.id, first..now.fired)));
        events
    }
}

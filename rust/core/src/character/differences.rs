//! What to show when a character is replaced by another state of itself, as after a rollback.

use glam::Vec3;

use super::{Character, Rules};
use crate::actions::EndReason;
use crate::events::{Event, Events};

impl Character {
    /// The events that take a model from showing `shown` to showing this. None is a jump or a landing.
    pub fn differences_from(&self, shown: &Self, rules: Rules) -> Events {
        let [old_action, action] = [shown, self].map(|character| character.action.map(|running| running.id));
        let ended = old_action.filter(|_| old_action != action);
        let started = self.start_of_action(rules).filter(|_| old_action != action);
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
            is_hit.then_some(Event::Flinched { from: Vec3::ZERO }),
            started,
            (self.state != shown.state).then_some(Event::StateChanged { from: shown.state, to: self.state }),
        ];
        events.into_iter().flatten().collect()
    }
}

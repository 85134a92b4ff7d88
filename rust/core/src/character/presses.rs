//! Applies the input table.

use glam::Vec3;

use super::{Character, Rules, Tick};
use crate::actions::{ActionId, EndReason, Input, Meaning, Part, StateName, Windows};
use crate::events::{Event, Events};
use crate::intent::Intent;

/// A press that asks for an action.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    Attack(ActionId),
    Dodge(ActionId),
}

/// The buffered presses, each with the seconds that it has waited in the air.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Waiting {
    pub(crate) jump: Option<f32>,
    pub(crate) action: Option<(Press, f32)>,
}

impl Waiting {
    pub fn has_attack(&self) -> bool {
        matches!(self.action, Some((Press::Attack(_), _)))
    }
}

impl Character {
    /// Starts, buffers or discards an attack or a dodge at once. Returns whether it started.
    pub fn press(&mut self, press: Press, intent: Intent, rules: Rules, events: &mut Events) -> bool {
        let started = self.try_action(press, 0.0, intent, rules, events);
        self.update_state(rules, events);
        started
    }

    pub fn wants_to_jump(&self, intent: Intent) -> bool {
        intent.jump_pressed || self.waiting.jump.is_some()
    }

    pub fn forget_buffered_jump(&mut self) {
        self.waiting.jump = None;
    }

    pub(super) fn take_presses(&mut self, intent: Intent, tick: Tick, events: &mut Events) {
        let Tick { rules, dt, .. } = tick;
        // A press waits out an action or a flinch, which end by themselves, but not a long fall.
        let ageing = if self.current_state(rules) == StateName::Air { dt } else { 0.0 };
        let age = |waited: f32| Some(waited + ageing).filter(|waited| *waited <= rules.settings.jump_buffer);
        let Waiting { jump, action } = std::mem::take(&mut self.waiting);
        if let Some(waited) = if intent.jump_pressed { Some(0.0) } else { jump.and_then(age) } {
            self.try_jump(waited, tick, events);
        }
        if let Some((press, waited)) = action.and_then(|(press, waited)| Some((press, age(waited)?))) {
            self.try_action(press, waited, intent, rules, events);
        }
    }

    /// The held inputs that the state lets through.
    pub(super) fn allow_held(&mut self, intent: Intent, rules: Rules, events: &mut Events) -> Intent {
        let is_planted = self.action.is_some_and(|running| running.planted);
        // Walking and sprinting go on under an action that leaves the feet free, unless it names them.
        let is_named =
            |input| self.running(rules).is_some_and(|(_, action)| action.ended_by.contains(&input));
        let conflicts = |input| is_named(input) || !self.is_ended_by(input, rules);
        let asked = [
            (Input::Move, self.wants_to_move && (is_planted || conflicts(Input::Move))),
            (Input::Sprint, intent.sprint_held && conflicts(Input::Sprint)),
            (Input::Crouch, intent.crouch_held != self.crouched),
        ];
        if asked
            .into_iter()
            .any(|(input, is_asked)| is_asked && self.take_input(input, rules, events) == Meaning::Switch)
        {
            self.end_action(EndReason::Cancelled, rules, events);
        }
        let acts = |input| self.meaning(input, rules).acts();
        let may_move = acts(Input::Move) && !self.action.is_some_and(|running| running.planted);
        Intent {
            move_direction: if may_move { intent.move_direction } else { Vec3::ZERO },
            aim_direction: if may_move { intent.aim_direction } else { Vec3::ZERO },
            sprint_held: intent.sprint_held && acts(Input::Sprint),
            crouch_held: if acts(Input::Crouch) { intent.crouch_held } else { self.crouched },
            jump_held: intent.jump_held && may_move,
            ..intent
        }
    }

    /// Whether the action has reached the time from which this input ends it.
    fn is_ended_by(&self, input: Input, rules: Rules) -> bool {
        self.running(rules).is_some_and(|(running, action)| {
            let from = match action.ended_by.as_slice() {
                [] => action.windows.cancel_after,
                inputs => inputs.contains(&input).then(|| action.windows.cancel_after.unwrap_or_default()),
            };
            from.zip(running.main_time()).is_some_and(|(from, time)| time >= from)
        })
    }

    /// As `meaning`, for an input that is made. One that ends an action with an exit is spent on starting that.
    fn take_input(&mut self, input: Input, rules: Rules, events: &mut Events) -> Meaning {
        match self.meaning(input, rules) {
            Meaning::Switch if self.is_ended_by(input, rules) && self.begin_exit(true, rules, events) => {
                Meaning::Discard
            }
            meaning => meaning,
        }
    }

    pub(super) fn meaning(&self, input: Input, rules: Rules) -> Meaning {
        if !self.is_ended_by(input, rules) {
            return rules.table.get(self.current_state(rules), input);
        }
        match rules.table.get(self.underlying_state(), input) {
            Meaning::Move => Meaning::Switch,
            meaning => meaning,
        }
    }

    fn try_jump(&mut self, waited: f32, tick: Tick, events: &mut Events) {
        let meaning = self.take_input(Input::Jump, tick.rules, events);
        // In the air, buffering includes the jumps that need no floor.
        let is_free_in_air = self.current_state(tick.rules) == StateName::Air && meaning == Meaning::Buffer;
        if tick.verdict.vetoes_jump || tick.verdict.takes_over || meaning == Meaning::Discard {
            return;
        }
        if (meaning.acts() || is_free_in_air)
            && self.jump.launch(&mut self.motion, tick.rules.settings, tick.physics)
        {
            if meaning == Meaning::Switch {
                self.end_action(EndReason::Cancelled, tick.rules, events);
                self.flinch_left = 0.0;
            }
            (self.airborne, self.combo) = (true, None);
            self.let_go();
            events.push(Event::Jumped);
            self.air.jumped(events);
        } else if meaning == Meaning::Buffer {
            self.waiting.jump = Some(waited);
        }
    }

    fn try_action(
        &mut self,
        press: Press,
        waited: f32,
        intent: Intent,
        rules: Rules,
        events: &mut Events,
    ) -> bool {
        let (input, id) = match press {
            Press::Attack(id) => (Input::Attack, id),
            Press::Dodge(id) => (Input::Dodge, id),
        };
        let combo = self.running(rules).filter(|_| input == Input::Attack).and_then(|(running, action)| {
            let Windows { cancel_after, combo_after, combo_until, .. } = action.windows;
            let time =
                running.main_time().unwrap_or(if running.part == Part::Exit { f32::INFINITY } else { -1.0 });
            let is_due =
                time >= combo_after.or(cancel_after).map_or(action.length, |due| due.min(action.length));
            (time <= combo_until.unwrap_or(f32::MAX)).then_some((action.next?, is_due))
        });
        let open = self.combo.map(|combo| combo.next).filter(|_| input == Input::Attack);
        let id = open.filter(|&next| leads_to(rules, id, next)).unwrap_or(id);
        let (meaning, id, reason) = match combo {
            Some((next, is_due)) => {
                (if is_due { Meaning::Switch } else { Meaning::Buffer }, next, EndReason::Combo)
            }
            None => (self.take_input(input, rules, events), id, EndReason::Cancelled),
        };
        if meaning == Meaning::Buffer {
            self.waiting.action = Some((press, waited));
        }
        let is_dodging = self.current_state(rules) == StateName::Dodge;
        let is_ready = input != Input::Dodge || (self.dodge_cooldown == 0.0 && !is_dodging);
        meaning.acts() && is_ready && self.start_action(id, reason, intent, rules, events)
    }
}

/// Whether the combo that opens with `first` has `later` in it.
fn leads_to(rules: Rules, first: ActionId, later: ActionId) -> bool {
    let chain = std::iter::successors(Some(first), |id| rules.actions.get(id.0)?.next);
    chain.skip(1).take(rules.actions.len()).any(|id| id == later)
}

//! Taking up and leaving traversals, by the input table.

use glam::Vec3;

use super::{Character, Rules, Tick, Waiting};
use crate::actions::{EndReason, Input, Meaning, StateName};
use crate::body::Body;
use crate::events::{Event, Events, Immersion};
use crate::intent::Intent;
use crate::movement::traversal::{Controls, Knockdown, Landmarks, Outcome, Sliding, Traversal};
use crate::movement::{Airborne, Jump, Mode, Probe};

/// Seconds after letting go in which it takes hold of nothing.
const REGRAB: f32 = 0.4;
/// A script's shove of more than this, in m/s, breaks its hold.
const SHOVE: f32 = 1.0;
const NO_LANDMARKS: Landmarks = Landmarks { ladder: None, water: None };

impl Character {
    /// Goes limp with `velocity` added to its own. One that is limp already is only pushed.
    pub fn start_ragdoll(&mut self, velocity: Vec3, rules: Rules, events: &mut Events) {
        self.end_action(EndReason::Hit, rules, events);
        self.let_go();
        self.set_velocity(self.motion.velocity + velocity);
        (self.waiting, self.combo, self.flinch_left) = (Waiting::default(), None, 0.0);
        self.traversal = Some(Traversal::Knockdown(Knockdown::Ragdoll));
        self.update_state(rules, events);
    }

    /// Returns whether it was a ragdoll, and alive.
    pub fn get_up(&mut self, rules: Rules, events: &mut Events) -> bool {
        let can = self.is_ragdoll() && !self.dead;
        if can {
            self.traversal = Some(Traversal::Knockdown(Knockdown::GettingUp(0.0)));
            self.update_state(rules, events);
        }
        can
    }

    pub fn is_ragdoll(&self) -> bool {
        self.traversal == Some(Traversal::Knockdown(Knockdown::Ragdoll))
    }

    /// Whether a traversal moves the body, in place of the ground and the air.
    pub fn is_carried(&self) -> bool {
        self.traversal.is_some_and(|traversal| traversal.carries_body())
    }

    /// Takes what it holds along with a move that something else has made, such as its parent.
    pub fn shift_grip(&mut self, moved: Vec3) {
        self.traversal.as_mut().and_then(Traversal::grip).into_iter().for_each(|grip| grip.point += moved);
    }

    /// Lets go of a ledge or a ladder for a shove.
    pub(super) fn take_shove(&mut self, change: Vec3) {
        if change.length() > SHOVE && self.traversal.as_mut().and_then(Traversal::grip).is_some() {
            self.let_go();
        }
    }

    /// Ends any traversal but a knockdown, between ticks.
    pub(super) fn let_go(&mut self) {
        if self.is_carried() {
            (self.motion.mode, self.regrab_left, self.airborne) =
                (Mode::Air(Airborne::default()), REGRAB, true);
        }
        self.traversal.take_if(|traversal| !matches!(traversal, Traversal::Knockdown(_)));
    }

    /// Starts or runs a traversal. Returns whether that has used up a press of jump.
    pub(super) fn traverse(
        &mut self,
        intent: Intent,
        tick: Tick,
        body: &mut impl Body,
        events: &mut Events,
    ) -> bool {
        let Tick { rules, physics, landmarks, dt, .. } = tick;
        let settings = rules.settings;
        self.regrab_left = (self.regrab_left - dt).max(0.0);
        let may_begin =
            settings.mantle_enabled || settings.hang_enabled || settings.slide_enabled || landmarks.is_some();
        if self.traversal.is_none() && !may_begin {
            return false;
        }
        if tick.verdict.takes_over || physics.floating {
            self.let_go();
        }
        let (controls, mut probe) = (self.controls(intent, tick), Probe::new(body, physics, settings));
        if !self.is_carried() && !tick.verdict.takes_over && !physics.floating {
            self.begin_traversal(controls, tick, &mut probe, events);
        }
        let Some(traversal) = self.traversal else { return false };
        let outcome = traversal.tick(&mut self.motion, controls, &mut probe);
        let is_leap = matches!(outcome, Outcome::Leap(_));
        match outcome {
            Outcome::Continue(next) => self.traversal = Some(next),
            Outcome::Finish(velocity) | Outcome::Drop(velocity) | Outcome::Leap(velocity) => {
                let is_finished = matches!(outcome, Outcome::Finish(_));
                traversal.release(velocity, is_finished, &mut self.motion, &mut probe);
                (self.traversal, self.regrab_left) = (None, if is_finished { 0.0 } else { REGRAB });
                self.airborne = self.motion.ground().is_none();
            }
        }
        if is_leap {
            events.push(Event::Jumped);
            self.air.jumped(events);
        }
        traversal.carries_body()
    }

    fn begin_traversal(
        &mut self,
        controls: Controls,
        tick: Tick,
        probe: &mut Probe<impl Body>,
        events: &mut Events,
    ) {
        let (rules, state) = (tick.rules, self.current_state(tick.rules));
        if matches!(self.traversal, Some(Traversal::Knockdown(_))) {
            return;
        }
        // The hands are free for it when they would be for a jump.
        let may_grab = self.regrab_left == 0.0
            && !self.dead
            && (self.meaning(Input::Jump, rules) != Meaning::Discard || state == StateName::Air);
        let next = Traversal::begin(&self.motion, controls, may_grab, probe).filter(|_| !self.dead);
        if let Some(next) = next {
            self.end_action(EndReason::Cancelled, rules, events);
            self.motion.velocity -= self.motion.momentum();
            probe.body.forget_floor();
            (self.motion.mode, self.jump, self.waiting) =
                (Mode::Floating, Jump::default(), Waiting::default());
            (self.traversal, self.airborne) = (Some(next), false);
        } else if rules.settings.slide_enabled
            && state == StateName::Move
            && controls.sprint_held
            && controls.crouch_held
        {
            self.traversal = Sliding::begin(&self.motion, tick.speeds.run).map(Traversal::Slide);
        }
    }

    fn controls<'a>(&self, intent: Intent, tick: Tick<'a>) -> Controls<'a> {
        let acts = |input| self.meaning(input, tick.rules).acts();
        let may_move = acts(Input::Move) && !self.action.is_some_and(|running| running.planted);
        let may_jump = !tick.verdict.vetoes_jump && self.meaning(Input::Jump, tick.rules) != Meaning::Discard;
        Controls {
            heading: if may_move { intent.heading(tick.physics) } else { Vec3::ZERO },
            rise: if may_move {
                tick.physics.height(intent.move_direction.clamp_length_max(1.0))
            } else {
                0.0
            },
            jump_pressed: may_jump && self.wants_to_jump(intent),
            jump_held: may_jump && intent.jump_held,
            crouch_held: intent.crouch_held && acts(Input::Crouch),
            sprint_held: intent.sprint_held && acts(Input::Sprint),
            landmarks: tick.landmarks.unwrap_or(&NO_LANDMARKS),
            dt: tick.dt,
        }
    }

    pub(super) fn update_immersion(&mut self, tick: Tick, events: &mut Events) {
        let (water, from) = (tick.landmarks.and_then(|landmarks| landmarks.water), self.immersion);
        self.immersion =
            water.map_or(Immersion::Dry, |water| water.immersion(&self.motion, tick.physics, from));
        events
            .extend((self.immersion != from).then_some(Event::ImmersionChanged { from, to: self.immersion }));
    }
}

//! A character's whole state, and its tick.

mod abilities;
mod acting;
mod action_motion;
mod differences;
mod lod;
mod presses;
mod tick;
mod traversing;

use glam::Vec3;

pub use self::abilities::{Ability, AbilityStatus, Hook, Verdict};
pub(crate) use self::acting::OpenCombo;
pub use self::lod::MovementLod;
pub use self::presses::Press;
pub(crate) use self::presses::Waiting;
pub use self::tick::{Host, tick};
use crate::actions::{Action, ActionKind, Input, InputTable, Running, StateName};
use crate::body::{Body, Physics};
use crate::events::{Event, Events, Immersion};
use crate::intent::Intent;
use crate::movement::traversal::{Landmarks, Traversal};
use crate::movement::{AirPhase, AirState, Jump, LEAST_LAUNCH_SPEED, Motion, MovementDetail, Probe};
use crate::settings::movement::Settings;

/// A surface whose normal points down more than this is in the way of standing up.
const OVERHEAD: f32 = 0.05;
/// A tween that is slower than this, in m/s, does not turn it.
const LEAST_LED_SPEED: f32 = 0.3;

/// Top speeds in m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    pub walk: f32,
    pub run: f32,
    pub crouch: f32,
}

impl Default for Speeds {
    fn default() -> Self {
        Self { walk: 1.3, run: 2.6, crouch: 0.9 }
    }
}

impl Speeds {
    /// These, except where the settings give a speed.
    pub fn overridden_by(self, settings: &Settings) -> Self {
        let choose = |set: f32, own: f32| if set > 0.0 { set } else { own };
        Self {
            walk: choose(settings.walk_speed, self.walk),
            run: choose(settings.run_speed, self.run),
            crouch: choose(settings.crouch_speed, self.crouch),
        }
    }

    pub fn for_gait(self, sprints: bool, crouches: bool) -> f32 {
        match (sprints, crouches) {
            (true, _) => self.run,
            (false, true) => self.crouch,
            (false, false) => self.walk,
        }
    }

    pub fn times(self, factor: f32) -> Self {
        Self { walk: self.walk * factor, run: self.run * factor, crouch: self.crouch * factor }
    }
}

/// How a character is set up.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub settings: &'a Settings,
    pub table: &'a InputTable,
    /// Indexed by `ActionId`.
    pub actions: &'a [Action],
}

/// Everything that a tick reads and does not change.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub rules: Rules<'a>,
    pub physics: &'a Physics,
    /// None far from all of them.
    pub landmarks: Option<&'a Landmarks>,
    pub speeds: Speeds,
    pub verdict: Verdict,
    pub detail: MovementDetail,
    pub dt: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Character {
    pub motion: Motion,
    pub jump: Jump,
    pub air: AirState,
    pub action: Option<Running>,
    pub traversal: Option<Traversal>,
    pub crouched: bool,
    pub immersion: Immersion,
    pub(crate) regrab_left: f32,
    pub(crate) state: StateName,
    pub(crate) waiting: Waiting,
    pub(crate) combo: Option<OpenCombo>,
    pub(crate) frozen_left: f32,
    pub(crate) flinch_left: f32,
    pub(crate) dodge_cooldown: f32,
    pub(crate) dead: bool,
    pub(crate) wants_to_move: bool,
    pub(crate) airborne: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            motion: Motion::default(),
            jump: Jump::default(),
            air: AirState::default(),
            action: None,
            traversal: None,
            crouched: false,
            immersion: Immersion::Dry,
            regrab_left: 0.0,
            state: StateName::Idle,
            waiting: Waiting::default(),
            combo: None,
            frozen_left: 0.0,
            flinch_left: 0.0,
            dodge_cooldown: 0.0,
            dead: false,
            wants_to_move: false,
            airborne: false,
        }
    }
}

impl Character {
    pub fn state(&self) -> StateName {
        self.state
    }

    /// The first half of a tick: decides the velocity and the facing. Abilities may then adjust them.
    pub fn plan(&mut self, mut intent: Intent, tick: Tick, body: &mut impl Body, events: &mut Events) {
        let Tick { rules, physics, dt, .. } = tick;
        let is_idle = self.current_state(rules) == self.in_stance(StateName::Idle);
        let may_set_off = !is_idle || rules.table.get(self.state, Input::Move).acts();
        self.wants_to_move = may_set_off && intent.heading(physics) != Vec3::ZERO;
        self.motion.follow_world(rules.settings, physics, dt, body);
        let run_out = self.run_out(intent, tick);
        self.count_down(rules, dt, events);
        run_out.into_iter().for_each(|velocity| self.motion.set_flat_velocity(velocity));
        self.jump.advance(&mut self.motion, intent.jump_held, rules.settings, dt);
        intent.jump_pressed &= !self.traverse(intent, tick, body, events);
        self.take_presses(intent, tick, events);
        let allowed = self.allow_held(intent, rules, events);
        let wants_crouch = self.traversal.map_or(allowed.crouch_held, |traversal| traversal.is_low());
        self.change_stance(wants_crouch, tick, body, events);
        if !tick.verdict.takes_over && self.traversal.is_none() && !self.steer_action(intent, tick) {
            self.steer(allowed, tick);
        }
        self.advance_action(dt);
    }

    /// The second half: moves the body.
    pub fn travel(&mut self, tick: Tick, body: &mut impl Body, events: &mut Events) {
        let Tick { rules, dt, .. } = tick;
        let gravity = if tick.verdict.takes_over { Vec3::ZERO } else { tick.physics.gravity };
        let physics = Physics { gravity, ..*tick.physics };
        let is_carried = self.is_carried();
        let impact_speed = if is_carried {
            self.motion.take_in_carrying(rules.settings, dt, body);
            None
        } else {
            self.motion.travel(rules.settings, &physics, tick.detail, dt, body)
        };
        events.extend(impact_speed.map(|impact_speed| Event::Landed { impact_speed }));
        self.airborne = self.motion.ground().is_none() && !physics.floating && !is_carried;
        self.air.advance(self.airborne, impact_speed, self.wants_to_move, rules.settings, dt, events);
        self.update_immersion(tick, events);
        self.update_state(rules, events);
    }

    /// Faces the way that a tween or a script moves it, unless it has another way to face.
    pub fn follow_outside_motion(&mut self, velocity: Vec3, intent: Intent, settings: &Settings, dt: f32) {
        let is_free = !self.dead
            && self.traversal.is_none()
            && self.action.is_none()
            && !intent.wants_to_move()
            && intent.aim_direction == Vec3::ZERO;
        if is_free && velocity.reject_from_normalized(self.motion.up).length() > LEAST_LED_SPEED {
            self.motion.turn_toward(velocity, settings.turn_speed * dt);
        }
    }

    /// Stops its motion, its action and its timers for a hit-stop. The longer of two holds, and 0 ends it.
    pub fn freeze(&mut self, seconds: f32) {
        self.frozen_left = if seconds > 0.0 { self.frozen_left.max(seconds) } else { 0.0 };
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen_left > 0.0
    }

    /// The whole tick of a frozen character. Its floor still carries it.
    fn hold_still(&mut self, tick: Tick, body: &mut impl Body) {
        self.motion.follow_world(tick.rules.settings, tick.physics, tick.dt, body);
        let mut probe = Probe::new(body, tick.physics, tick.rules.settings);
        self.traversal.iter_mut().for_each(|traversal| traversal.ride(&mut self.motion, &mut probe, tick.dt));
        self.motion.position = body.position();
        // The nearest whole number of ticks.
        self.frozen_left =
            Some(self.frozen_left - tick.dt).filter(|left| *left > tick.dt / 2.0).unwrap_or_default();
    }

    /// Whether no timer is running, so that a tick with the same intent would only move it on.
    fn is_calm(&self) -> bool {
        let is_waiting =
            self.flinch_left > 0.0 || self.dodge_cooldown > 0.0 || self.waiting != Waiting::default();
        self.action.is_none()
            && self.combo.is_none()
            && self.traversal.is_none()
            && self.regrab_left == 0.0
            && !self.is_frozen()
            && !is_waiting
            && self.air.phase == AirPhase::Move
            && self.motion.step_offset == 0.0
    }

    /// Takes a velocity from outside, such as a jump pad's.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.take_shove(velocity - self.motion.velocity);
        let rise = (velocity - self.motion.velocity).dot(self.motion.up);
        if rise > LEAST_LAUNCH_SPEED && velocity.dot(self.motion.up) > LEAST_LAUNCH_SPEED {
            self.jump.forget();
        }
        self.motion.velocity = velocity;
    }

    /// Jumps with a velocity of a script's choosing.
    pub fn leap(&mut self, velocity: Vec3, events: &mut Events) {
        if !self.dead {
            self.set_velocity(velocity);
            events.push(Event::Jumped);
            self.air.jumped(events);
        }
    }

    pub fn relocate(&mut self, position: Vec3) {
        self.let_go();
        self.motion.relocate(position);
        self.regrab_left = 0.0;
        self.jump.forget();
    }

    fn change_stance(&mut self, wants_crouch: bool, tick: Tick, body: &mut impl Body, events: &mut Events) {
        let Physics { up, hull, floating, .. } = *tick.physics;
        let crouched = wants_crouch && !floating;
        if crouched == self.crouched {
            return;
        }
        if !crouched {
            let overhead = body.sweep(body.position(), up * (hull.standing_height - hull.height), None);
            // Godot Physics now and then reports nothing for a sweep, so a ray up the axis backs it up.
            let sole = body.position() + hull.sole;
            if overhead.contacts.iter().any(|contact| contact.normal.dot(up) < -OVERHEAD)
                || body
                    .first_surface(sole + up * hull.height / 2.0, sole + up * hull.standing_height)
                    .is_some()
            {
                return;
            }
        }
        self.crouched = crouched;
        events.push(Event::StanceChanged { crouched });
    }

    fn steer(&mut self, intent: Intent, tick: Tick) {
        let Tick { rules, physics, speeds, dt, .. } = tick;
        let water = tick.landmarks.and_then(|landmarks| landmarks.water);
        let wading =
            water.map_or(1.0, |water| water.wading_factor(self.motion.position + physics.hull.sole, physics));
        let top_speed = speeds.for_gait(intent.sprint_held, self.crouched) * wading;
        let heading = intent.heading(physics);
        match intent.toward_target() {
            Some(to_centre) => {
                self.motion.circle(heading * top_speed, to_centre, rules.settings, physics, dt)
            }
            None => self.motion.accelerate(heading * top_speed, rules.settings, physics, dt),
        }
        let aim = if intent.aim_direction == Vec3::ZERO { heading } else { intent.aim_direction };
        self.motion.turn_toward(aim, rules.settings.turn_speed * dt);
    }

    /// What it would be doing with no action playing.
    fn underlying_state(&self) -> StateName {
        self.in_stance(match self {
            Self { dead: true, .. } => StateName::Dead,
            Self { traversal: Some(traversal), .. } => traversal.state(),
            _ if self.flinch_left > 0.0 => StateName::Flinch,
            Self { airborne: true, .. } => StateName::Air,
            Self { wants_to_move: true, .. } => StateName::Move,
            _ => StateName::Idle,
        })
    }

    fn current_state(&self, rules: Rules) -> StateName {
        match self.running(rules).map(|(_, action)| action.kind) {
            Some(ActionKind::Dodge { .. }) => StateName::Dodge,
            Some(ActionKind::Activity) => StateName::Action,
            Some(ActionKind::Attack) => self.in_stance(StateName::Attack),
            None => self.underlying_state(),
        }
    }

    fn in_stance(&self, state: StateName) -> StateName {
        if self.crouched { state.crouched() } else { state }
    }

    /// The one place where the state changes.
    fn update_state(&mut self, rules: Rules, events: &mut Events) {
        let next = self.current_state(rules);
        if next != self.state {
            events.push(Event::StateChanged { from: std::mem::replace(&mut self.state, next), to: next });
        }
    }
}

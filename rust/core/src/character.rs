//! A character's whole state, and its tick.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::actions::{ActionId, EndReason, Footwork, Running, StateName};
use crate::body::{Body, Physics};
use crate::events::{Event, Events};
use crate::intent::Intent;
use crate::movement::{Jump, LEAST_LAUNCH_SPEED, Motion, Staging};
use crate::settings::movement::Settings;

/// Faster than this, in m/s, an attack starts on the move.
const ON_THE_MOVE: f32 = 0.5;

/// Top speeds in m/s.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speeds {
    pub walk: f32,
    pub run: f32,
}

impl Default for Speeds {
    fn default() -> Self {
        Self { walk: 1.3, run: 2.6 }
    }
}

impl Speeds {
    /// These, except where the settings give a speed.
    pub fn overridden_by(self, settings: &Settings) -> Self {
        let choose = |set: f32, own: f32| if set > 0.0 { set } else { own };
        Self { walk: choose(settings.walk_speed, self.walk), run: choose(settings.run_speed, self.run) }
    }
}

/// Everything that a tick reads and does not change.
#[derive(Clone, Copy)]
pub struct Tick<'a> {
    pub settings: &'a Settings,
    pub physics: &'a Physics,
    pub speeds: Speeds,
    pub dt: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Character {
    pub motion: Motion,
    pub jump: Jump,
    pub staging: Staging,
    pub action: Option<Running>,
    state: StateName,
    jump_wait: Option<f32>,
    flinch_left: f32,
    dead: bool,
    wants_to_move: bool,
    airborne: bool,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            motion: Motion::default(),
            jump: Jump::default(),
            staging: Staging::default(),
            action: None,
            state: StateName::Idle,
            jump_wait: None,
            flinch_left: 0.0,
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

    pub fn step(&mut self, intent: Intent, tick: Tick, body: &mut impl Body, events: &mut Events) {
        let Tick { settings, physics, dt, .. } = tick;
        let intent = if self.dead { Intent::default() } else { intent };
        self.wants_to_move = intent.wants_to_move();
        self.motion.follow_world(settings, physics, dt, body);
        self.count_down(dt, events);
        self.try_jump(intent, tick, events);
        self.steer(intent, tick);
        let impact_speed = self.motion.travel(settings, physics, dt, body);
        events.extend(impact_speed.map(|impact_speed| Event::Landed { impact_speed }));
        self.airborne = self.motion.ground.is_none() && !physics.floating;
        self.staging.advance(self.airborne, impact_speed, self.wants_to_move, settings, dt, events);
        self.update_state(events);
    }

    pub fn attack(
        &mut self,
        id: ActionId,
        length: f32,
        intent: Intent,
        settings: &Settings,
        events: &mut Events,
    ) -> bool {
        if !matches!(self.state, StateName::Idle | StateName::Move) {
            return false;
        }
        let planted = match settings.attack_footwork {
            Footwork::BySpeed => {
                !intent.wants_to_move() && self.motion.travel_velocity.length() < ON_THE_MOVE
            }
            footwork => footwork == Footwork::Planted,
        };
        if planted {
            self.motion.set_flat_velocity(Vec3::ZERO);
        }
        self.action = Some(Running { id, remaining: length, planted });
        events.push(Event::ActionStarted { action: id, planted });
        self.update_state(events);
        true
    }

    /// Takes a velocity from outside, such as a jump pad's.
    pub fn set_velocity(&mut self, velocity: Vec3) {
        let rise = (velocity - self.motion.velocity).dot(self.motion.up);
        if rise > LEAST_LAUNCH_SPEED && velocity.dot(self.motion.up) > LEAST_LAUNCH_SPEED {
            self.jump.forget();
        }
        self.motion.velocity = velocity;
    }

    pub fn relocate(&mut self, position: Vec3) {
        self.motion.relocate(position);
        self.jump.forget();
    }

    pub fn take_hit(&mut self, settings: &Settings, events: &mut Events) {
        if !self.dead {
            self.end_action(EndReason::Hit, events);
            self.flinch_left = settings.flinch_time;
            events.push(Event::Flinched);
            self.update_state(events);
        }
    }

    pub fn die(&mut self, events: &mut Events) {
        if !self.dead {
            self.end_action(EndReason::Died, events);
            (self.dead, self.flinch_left, self.jump_wait) = (true, 0.0, None);
            events.push(Event::Died);
            self.update_state(events);
        }
    }

    pub fn revive(&mut self, events: &mut Events) {
        if std::mem::take(&mut self.dead) {
            self.staging = Staging::default();
            events.push(Event::Revived);
            self.update_state(events);
        }
    }

    fn count_down(&mut self, dt: f32, events: &mut Events) {
        self.flinch_left = (self.flinch_left - dt).max(0.0);
        if let Some(action) = &mut self.action {
            action.remaining -= dt;
            if action.remaining <= 0.0 {
                self.end_action(EndReason::Finished, events);
            }
        }
    }

    fn end_action(&mut self, reason: EndReason, events: &mut Events) {
        events.extend(self.action.take().map(|action| Event::ActionEnded { action: action.id, reason }));
    }

    fn try_jump(&mut self, intent: Intent, tick: Tick, events: &mut Events) {
        self.jump.advance(&mut self.motion, intent.jump_held, tick.settings, tick.dt);
        let waited =
            if intent.jump_pressed { Some(0.0) } else { self.jump_wait.map(|waited| waited + tick.dt) };
        self.jump_wait =
            waited.filter(|waited| *waited <= tick.settings.jump_buffer && self.action.is_none());
        if self.jump.is_possible(tick.physics) && self.jump_wait.take().is_some() {
            self.jump.launch(&mut self.motion, tick.settings, tick.physics);
            events.push(Event::Jumped);
            self.staging.jumped(events);
        }
    }

    fn steer(&mut self, intent: Intent, tick: Tick) {
        let Tick { settings, physics, speeds, dt } = tick;
        if self.dead || self.action.is_some_and(|action| action.planted) {
            return self.motion.accelerate(Vec3::ZERO, settings, physics, dt);
        }
        let top_speed = if intent.sprint_held { speeds.run } else { speeds.walk };
        self.motion.accelerate(intent.heading(physics) * top_speed, settings, physics, dt);
        if intent.aim_direction != Vec3::ZERO {
            self.motion.turn_toward(intent.aim_direction, settings, dt);
        } else if self.wants_to_move {
            self.motion.turn_toward(intent.move_direction, settings, dt);
        }
    }

    /// The one place where the state changes.
    fn update_state(&mut self, events: &mut Events) {
        let next = match self {
            Self { dead: true, .. } => StateName::Dead,
            Self { action: Some(_), .. } => StateName::Attack,
            _ if self.flinch_left > 0.0 => StateName::Flinch,
            Self { airborne: true, .. } => StateName::Air,
            Self { wants_to_move: true, .. } => StateName::Move,
            _ => StateName::Idle,
        };
        if next != self.state {
            events.push(Event::StateChanged { from: std::mem::replace(&mut self.state, next), to: next });
        }
    }
}

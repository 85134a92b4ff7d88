//! An enemy's mind: from what it senses to what it does.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::awareness::Bucket;
use super::flat;
use crate::settings::{choice, settings_struct};

/// A clue this many metres from the place that it searches is a new one.
const NEW_CLUE: f32 = 1.0;
/// An attack goes on until the target is this many times `attack_range` away.
const ATTACK_SLACK: f32 = 1.2;
/// A search looks this many radians to each side, once in this many seconds, at a point this many metres away.
const SWEEP_ANGLE: f32 = 2.0;
const SWEEP_TIME: f32 = 4.0;
const SWEEP_DISTANCE: f32 = 5.0;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_brain_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            /// The awareness at which it stops and looks at what it noticed.
            suspicion: f32 = 0.3, 0.01 to 1.0 "";
            /// How long only its head turns to what it noticed, before its body follows.
            glance_time: f32 = 0.8, 0.0 to 5.0 "s";
            /// From how far it attacks a target that it sees.
            attack_range: f32 = 1.3, 0.0 to 30.0 "m";
            /// How long it faces the target before its first attack, which gives time to dodge.
            wind_up_time: f32 = 0.2, 0.0 to 3.0 "s";
            /// How long it looks around at the last known place before it gives up.
            search_time: f32 = 4.0, 0.0 to 30.0 "s";
            /// How long it waits at each point of its patrol.
            patrol_pause: f32 = 1.5, 0.0 to 10.0 "s";
        }
    };
}

with_brain_settings!(settings_struct { BrainSettings });

choice! {
    /// In `Custom`, a user's state has control.
    State { Idle, Alert, Chasing, Attacking, Dead, Custom }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Senses {
    pub position: Vec3,
    pub facing: Vec3,
    pub bucket: Bucket,
    /// Where the target is, while it is in sight.
    pub seen: Option<Vec3>,
    pub is_dead: bool,
    pub is_overruled: bool,
    /// Its item is in use.
    pub is_busy: bool,
    /// It is on its way to where the brain last sent it.
    pub is_underway: bool,
}

impl Senses {
    fn sees_within(&self, range: f32) -> bool {
        self.seen.is_some_and(|seen| seen.distance(self.position) <= range)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Order {
    pub go_to: Option<Vec3>,
    pub runs: bool,
    /// Points for the body and for the head.
    pub face: Option<Vec3>,
    pub look_at: Option<Vec3>,
    pub attacks: bool,
    /// It gives up, and its bucket is to be emptied.
    pub forgets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brain {
    pub state: State,
    /// Where it stood and faced at first. Its patrol is measured from there.
    post: Vec3,
    post_facing: Vec3,
    /// The last known place of what it goes for.
    goal: Vec3,
    /// While it searches, the way that it faced on arriving.
    search: Option<Vec3>,
    /// The point of the patrol that it heads for or waits at.
    leg: usize,
    has_set_out: bool,
    /// Seconds in this state, or at this point of the patrol.
    clock: f32,
}

impl Brain {
    pub fn posted_at(post: Vec3, post_facing: Vec3) -> Self {
        let state = State::Idle;
        Self { state, post, post_facing, goal: post, search: None, leg: 0, has_set_out: false, clock: 0.0 }
    }

    pub(super) fn is_valid(&self) -> bool {
        (self.post + self.post_facing + self.goal + self.search.unwrap_or_default() + self.clock).is_finite()
    }

    /// For when the world has moved under it, with everything in it.
    pub fn shift(&mut self, by: Vec3) {
        (self.post, self.goal, self.has_set_out) = (self.post + by, self.goal + by, false);
    }

    /// For when it has been put somewhere else.
    pub fn post_at(&mut self, post: Vec3, post_facing: Vec3) {
        *self = Self { state: self.state, ..Self::posted_at(post, post_facing) };
    }

    /// For when its walk was stopped from outside, so that it does not take that for having arrived.
    pub fn set_out_again(&mut self) {
        self.has_set_out = false;
    }

    /// `patrol` holds offsets from the post.
    pub fn think(
        &mut self,
        senses: &Senses,
        patrol: impl ExactSizeIterator<Item = Vec3>,
        settings: &BrainSettings,
        dt: f32,
    ) -> Order {
        self.clock += dt;
        let (before, next) = (self.state, self.next_state(senses, settings));
        let forgets =
            next != before && (next == State::Dead || (next == State::Idle && self.search.is_some()));
        if next != before {
            self.search = (before == State::Chasing && next == State::Alert).then_some(senses.facing);
            (self.state, self.clock, self.has_set_out) = (next, 0.0, false);
        }
        if let Some(clue) = senses.seen.or(senses.bucket.last.map(|last| last.position))
            && self.search.is_none()
        {
            self.goal = clue;
        }
        Order { forgets, ..self.act(senses, patrol, settings) }
    }

    fn next_state(&self, senses: &Senses, settings: &BrainSettings) -> State {
        let bucket = &senses.bucket;
        let has_news = senses.seen.is_some()
            || bucket.last.is_some_and(|last| last.position.distance(self.goal) > NEW_CLUE);
        let has_arrived = self.has_set_out && !senses.is_underway;
        match self.state {
            _ if senses.is_dead => State::Dead,
            _ if senses.is_overruled => State::Custom,
            State::Dead | State::Custom => State::Idle,
            State::Idle | State::Alert if bucket.is_alarmed && (self.search.is_none() || has_news) => {
                State::Chasing
            }
            State::Idle if bucket.level >= settings.suspicion => State::Alert,
            State::Alert if self.search.is_some() && self.clock >= settings.search_time => State::Idle,
            State::Alert if self.search.is_none() && bucket.level == 0.0 => State::Idle,
            State::Chasing if senses.sees_within(settings.attack_range) => State::Attacking,
            State::Chasing if has_arrived && !has_news => State::Alert,
            State::Attacking
                if !senses.is_busy && !senses.sees_within(settings.attack_range * ATTACK_SLACK) =>
            {
                State::Chasing
            }
            same => same,
        }
    }

    fn act(
        &mut self,
        senses: &Senses,
        patrol: impl ExactSizeIterator<Item = Vec3>,
        settings: &BrainSettings,
    ) -> Order {
        let watch = Order { look_at: Some(self.goal), ..Order::default() };
        match (self.state, self.search) {
            (State::Idle, _) => self.patrol(senses, patrol, settings),
            (State::Alert, None) => {
                Order { face: watch.look_at.filter(|_| self.clock >= settings.glance_time), ..watch }
            }
            (State::Alert, Some(facing)) => {
                let turn = Quat::from_rotation_y(SWEEP_ANGLE * (TAU * self.clock / SWEEP_TIME).sin());
                let point = Some(senses.position + turn * facing * SWEEP_DISTANCE);
                Order { face: point, look_at: point, ..watch }
            }
            (State::Chasing, _) => {
                self.has_set_out = true;
                Order { go_to: Some(self.goal), runs: true, ..watch }
            }
            (State::Attacking, _) => {
                let attacks = self.clock >= settings.wind_up_time
                    && senses.sees_within(settings.attack_range * ATTACK_SLACK);
                Order { face: watch.look_at, attacks, ..watch }
            }
            (State::Dead | State::Custom, _) => Order::default(),
        }
    }

    fn patrol(
        &mut self,
        senses: &Senses,
        mut patrol: impl ExactSizeIterator<Item = Vec3>,
        settings: &BrainSettings,
    ) -> Order {
        let stops = patrol.len();
        if !self.has_set_out || senses.is_underway {
            let point = self.post + patrol.nth(self.leg).unwrap_or_default();
            // One that never left its post needs no path, and so no navigation mesh.
            let is_posted =
                stops == 0 && !self.has_set_out && flat(self.post - senses.position).length() < NEW_CLUE;
            (self.has_set_out, self.clock) = (true, 0.0);
            return Order { go_to: (!is_posted).then_some(point), ..Order::default() };
        }
        if stops == 0 {
            let is_turning = self.clock < settings.glance_time;
            return Order {
                face: is_turning.then_some(senses.position + self.post_facing),
                ..Order::default()
            };
        }
        if self.clock >= settings.patrol_pause {
            (self.leg, self.has_set_out) = (self.leg.wrapping_add(1) % (stops + 1), false);
        }
        Order::default()
    }
}

//! Each of the brain's transitions.

use glam::Vec3;
use rust_character_core::kit::awareness::{Bucket, Stimulus};
use rust_character_core::kit::brain::State::{self, *};
use rust_character_core::kit::brain::{Brain, BrainSettings, Order, Senses};

const CLUE: Vec3 = Vec3::new(6.0, 0.0, 0.0);
const THOUGHT: f32 = 0.1;

struct Enemy {
    brain: Brain,
    senses: Senses,
    patrol: Vec<Vec3>,
}

impl Enemy {
    fn idle() -> Self {
        let senses = Senses { facing: Vec3::Z, ..Senses::default() };
        Self { brain: Brain::posted_at(Vec3::ZERO, Vec3::Z), senses, patrol: Vec::new() }
    }

    fn chasing() -> Self {
        let mut enemy = Self::idle();
        enemy.notice(1.0, CLUE);
        let order = enemy.becomes(Chasing);
        assert_eq!((order.go_to, order.runs), (Some(CLUE), true));
        enemy.senses.is_underway = true;
        enemy
    }

    fn searching() -> Self {
        let mut enemy = Self::chasing();
        (enemy.senses.position, enemy.senses.is_underway) = (CLUE, false);
        enemy.becomes(Alert);
        enemy
    }

    fn attacking() -> Self {
        let mut enemy = Self::chasing();
        enemy.senses.seen = Some(Vec3::X);
        assert!(!enemy.becomes(Attacking).attacks, "it winds up first");
        enemy
    }

    fn notice(&mut self, amount: f32, position: Vec3) {
        self.senses.bucket.fill(amount, Stimulus { position, source: None });
    }

    #[track_caller]
    fn after(&mut self, seconds: f32, state: State) -> Order {
        let order =
            self.brain.think(&self.senses, self.patrol.iter().copied(), &BrainSettings::default(), seconds);
        assert_eq!(self.brain.state, state);
        order
    }

    #[track_caller]
    fn becomes(&mut self, state: State) -> Order {
        self.after(THOUGHT, state)
    }
}

#[test]
fn suspicion_turns_the_head_and_then_the_body_until_the_bucket_is_dry() {
    let mut enemy = Enemy::idle();
    enemy.notice(0.2, CLUE);
    assert_eq!(enemy.becomes(Idle), Order::default());
    enemy.notice(0.2, CLUE);
    assert_eq!(enemy.becomes(Alert), Order { look_at: Some(CLUE), ..Order::default() });
    assert_eq!(enemy.after(9.0, Alert).face, Some(CLUE));
    enemy.senses.bucket = Bucket::default();
    enemy.becomes(Idle);
}

#[test]
fn an_overflow_sends_the_alert_after_the_last_stimulus() {
    let mut enemy = Enemy::idle();
    enemy.notice(0.9, Vec3::Z);
    enemy.becomes(Alert);
    enemy.notice(0.2, CLUE);
    assert_eq!(enemy.becomes(Chasing).go_to, Some(CLUE));
}

#[test]
fn a_chase_outlasts_the_bucket_and_goes_on_while_the_target_is_seen() {
    let mut enemy = Enemy::chasing();
    enemy.senses.bucket = Bucket::default();
    assert_eq!(enemy.after(30.0, Chasing).go_to, Some(CLUE));
    (enemy.senses.seen, enemy.senses.is_underway) = (Some(-CLUE), false);
    assert_eq!(enemy.becomes(Chasing).go_to, Some(-CLUE));
}

#[test]
fn an_attack_is_finished_before_the_chase_goes_on() {
    let mut enemy = Enemy::attacking();
    assert!(enemy.after(0.3, Attacking).attacks);
    (enemy.senses.seen, enemy.senses.is_busy) = (Some(CLUE), true);
    assert!(!enemy.becomes(Attacking).attacks, "it starts no other");
    enemy.senses.is_busy = false;
    enemy.becomes(Chasing);
}

#[test]
fn a_search_looks_around_gives_up_and_goes_home() {
    let mut enemy = Enemy::searching();
    assert_ne!(enemy.after(1.0, Alert).face, enemy.after(2.0, Alert).face);
    let order = enemy.after(1.0, Idle);
    assert_eq!((order.forgets, order.go_to, order.runs), (true, Some(Vec3::ZERO), false));
}

#[test]
fn a_new_clue_or_a_sighting_ends_a_search() {
    let [mut hears, mut sees] = [Enemy::searching(), Enemy::searching()];
    hears.notice(0.1, -CLUE);
    assert_eq!(hears.becomes(Chasing).go_to, Some(-CLUE));
    sees.senses.seen = Some(CLUE);
    sees.becomes(Chasing);
}

#[test]
fn death_and_a_users_state_override_every_state_and_lead_back_to_idle() {
    for start in [Enemy::idle, Enemy::chasing, Enemy::searching, Enemy::attacking] {
        for state in [Dead, Custom] {
            let mut enemy = start();
            (enemy.senses.is_dead, enemy.senses.is_overruled) = (state == Dead, true);
            assert_eq!(enemy.becomes(state), Order { forgets: state == Dead, ..Order::default() });
            enemy.senses = Senses::default();
            enemy.becomes(Idle);
        }
    }
}

#[test]
fn a_patrol_pauses_at_each_point_and_returns_to_the_post() {
    let mut enemy = Enemy { patrol: vec![CLUE, -CLUE], ..Enemy::idle() };
    for point in [CLUE, -CLUE, Vec3::ZERO, CLUE] {
        assert_eq!(enemy.becomes(Idle).go_to, Some(point));
        assert_eq!([enemy.after(1.0, Idle).go_to, enemy.after(1.0, Idle).go_to], [None; 2]);
    }
}

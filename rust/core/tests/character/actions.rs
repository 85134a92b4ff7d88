use glam::Vec3;
use proptest::prelude::*;
use rust_character_core::actions::{
    Action, ActionId, ActionKind, EndReason, Footwork, Homing, Input, Meaning, Part, StateName, TimedEvent,
    Windows,
};
use rust_character_core::character::Press;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::settings::Choice;
use rust_character_core::snapshot::{Saved, Snapshot};

use crate::properties::{intents, seeded};
use crate::rules::{jump, toward};
use crate::world::Game;

pub const PLANTED: ActionId = ActionId(0);
pub const FREE: ActionId = ActionId(1);
pub const DODGE: ActionId = ActionId(2);
/// Has a hit window and a cancel window, and leads to `FOLLOW_UP`, which has neither and leads back.
const OPENER: ActionId = ActionId(3);
const FOLLOW_UP: ActionId = ActionId(4);
pub const POTION: ActionId = ActionId(5);
/// Enters for 0.4 s, loops with an event in each lap of 0.5 s until it is moved from, and leaves for 0.6 s.
const CHAIR: ActionId = ActionId(6);
/// Loops with armour, until a dodge.
const GUARD: ActionId = ActionId(7);
/// Goes up to 3 m to end 1 m from its target.
const LUNGE: ActionId = ActionId(8);
const ACTIONS: usize = 9;

pub fn armed() -> Game {
    let mut game = Game::flat();
    let events = [0.2, 0.3].map(|time| TimedEvent { time, name: String::new() }).to_vec();
    let planted = Action::lasting(0.5, Footwork::Planted);
    let opener = Action {
        windows: Windows { events, cancel_after: Some(0.35), ..Windows::default() },
        next: Some(FOLLOW_UP),
        ..planted.clone()
    };
    let follow_up = Action { next: Some(OPENER), ..planted.clone() };
    let free = Action::lasting(0.5, Footwork::Free);
    let potion = Action { kind: ActionKind::Activity, ..free.clone() };
    let endless =
        Action { length: f32::INFINITY, lap: Some(0.5), kind: ActionKind::Activity, ..planted.clone() };
    let sigh = Windows { events: vec![TimedEvent { time: 0.25, name: String::new() }], ..Windows::default() };
    let chair =
        Action { enter: 0.4, exit: 0.6, windows: sigh, ended_by: vec![Input::Move], ..endless.clone() };
    let armored = Windows { armor: 0.0..f32::INFINITY, ..Windows::default() };
    let guard = Action { windows: armored, ended_by: vec![Input::Dodge], ..endless };
    let lunge = Action { homing: Homing { turn_speed: 12.0, lunge: 3.0, reach: 1.0 }, ..planted.clone() };
    game.actions =
        vec![planted, free, Action::dodge(&game.settings), opener, follow_up, potion, chair, guard, lunge];
    game
}

pub fn press(game: &mut Game, press: Press) -> bool {
    game.change(|character, rules, events| character.press(press, Intent::default(), rules, events))
}

fn hit(game: &mut Game) -> bool {
    game.change(|character, rules, events| character.take_hit(Vec3::ZERO, rules, events))
}

fn endings(game: &Game) -> Vec<(ActionId, EndReason)> {
    let ending = |event: &Event| {
        if let Event::ActionEnded { action, reason } = *event { Some((action, reason)) } else { None }
    };
    game.events.iter().filter_map(ending).collect()
}

#[test]
fn a_planted_attack_holds_still_and_ends_straight_into_the_held_direction() {
    let mut game = armed();
    game.run(toward(Vec3::X), 1.0);
    press(&mut game, Press::Attack(PLANTED));
    let (before, mut ticks) = (game.character.motion, 0);
    game.events.clear();
    while game.character.state() == StateName::Attack {
        assert_eq!((game.position(), game.character.motion.facing), (before.position, before.facing));
        press(&mut game, Press::Attack(PLANTED));
        game.step(toward(Vec3::NEG_X));
        ticks += 1;
    }
    assert!((30..=32).contains(&ticks), "{ticks}");
    assert_eq!(game.events[1..], [Event::StateChanged { from: StateName::Attack, to: StateName::Move }]);
}

#[test]
fn gravity_goes_on_in_a_planted_attack() {
    let mut game = armed();
    game.run(jump(true), 0.45);
    game.change(|character, rules, events| character.play_action(PLANTED, Intent::default(), rules, events));
    game.run(Intent::default(), 0.48);
    assert!(game.position().y < 0.01 && game.character.state() == StateName::Attack);
}

#[test]
fn an_interrupted_action_fires_no_later_event() {
    for (interrupted_at, fired) in [(0.1, 0), (0.25, 1), (1.0, 2)] {
        let mut game = armed();
        press(&mut game, Press::Attack(OPENER));
        game.run(Intent::default(), interrupted_at);
        hit(&mut game);
        game.run(Intent::default(), 1.0);
        assert_eq!(
            game.events.iter().filter(|event| matches!(event, Event::ActionEvent { .. })).count(),
            fired
        );
    }
}

#[test]
fn a_combo_waits_for_the_cancel_window_or_the_end() {
    let mut game = armed();
    press(&mut game, Press::Attack(OPENER));
    for (due, next) in [(0.35, FOLLOW_UP), (0.5, OPENER)] {
        assert!(!press(&mut game, Press::Attack(OPENER)));
        game.run(Intent::default(), due - 0.05 - game.character.action.unwrap().elapsed);
        assert_ne!(game.character.action.unwrap().id, next);
        game.run(Intent::default(), 0.1);
        assert_eq!(game.character.action.unwrap().id, next);
    }
    game.run(Intent::default(), 1.0);
    assert_eq!(
        endings(&game),
        [(OPENER, EndReason::Combo), (FOLLOW_UP, EndReason::Combo), (OPENER, EndReason::Finished)]
    );
}

#[test]
fn the_cancel_window_opens_to_movement() {
    let mut game = armed();
    press(&mut game, Press::Attack(OPENER));
    game.run(toward(Vec3::X), 0.3);
    assert_eq!(game.position().x, 0.0);
    game.run(toward(Vec3::X), 0.1);
    assert_eq!(endings(&game), [(OPENER, EndReason::Cancelled)]);
}

#[test]
fn a_dodge_has_its_distance_invulnerability_and_cooldown() {
    for rate in [30.0, 60.0, 240.0] {
        let mut game = armed();
        game.dt = 1.0 / rate;
        press(&mut game, Press::Dodge(DODGE));
        game.run(Intent::default(), 0.4);
        assert!(!hit(&mut game));
        game.run(Intent::default(), 0.5);
        assert!((game.position().z - 3.0).abs() < 0.001, "{}", game.position());
        assert!(!press(&mut game, Press::Dodge(DODGE)));
        game.run(Intent::default(), 0.3);
        assert!(press(&mut game, Press::Dodge(DODGE)));
        game.run(Intent::default(), 0.5);
        assert!(hit(&mut game));
    }
}

#[test]
fn a_combo_outlasts_a_step_but_not_its_window() {
    for (pause, expected) in [(0.42, FOLLOW_UP), (0.6, OPENER)] {
        let mut game = armed();
        press(&mut game, Press::Attack(OPENER));
        game.run(toward(Vec3::X), pause);
        assert_eq!(game.character.state(), StateName::Move);
        press(&mut game, Press::Attack(OPENER));
        assert_eq!(game.character.action.unwrap().id, expected);
    }
}

#[test]
fn a_loop_enters_fires_in_each_lap_and_leaves_by_its_exit() {
    let mut game = armed();
    press(&mut game, Press::Attack(CHAIR));
    game.run(jump(true), 2.4);
    assert_eq!(game.events.iter().filter(|event| matches!(event, Event::ActionEvent { .. })).count(), 4);
    game.run(toward(Vec3::X), 0.55);
    assert_eq!((game.character.action.unwrap().part, game.position().x), (Part::Exit, 0.0));
    game.run(toward(Vec3::X), 0.1);
    assert_eq!(
        (endings(&game), game.character.state()),
        (vec![(CHAIR, EndReason::Cancelled)], StateName::Move)
    );
}

#[test]
fn armour_takes_a_hit_without_a_flinch() {
    let mut game = armed();
    press(&mut game, Press::Attack(GUARD));
    game.run(toward(Vec3::X), 3.0);
    assert!(hit(&mut game) && endings(&game).is_empty());
    assert!(press(&mut game, Press::Dodge(DODGE)));
}

fn locked_on(game: &Game, target: Vec3, stick: Vec3) -> Intent {
    toward(stick).locked_on(Some(target - game.position()))
}

#[test]
fn a_lunge_ends_at_its_reach_or_as_near_as_it_may_go() {
    for (distance, gap) in [(0.8, 0.8), (2.5, 1.0), (6.0, 3.0)] {
        let (mut game, target) = (armed(), Vec3::X * distance);
        let intent = locked_on(&game, target, Vec3::ZERO);
        game.change(|character, rules, events| character.press(Press::Attack(LUNGE), intent, rules, events));
        (0..40).for_each(|_| game.step(locked_on(&game, target, Vec3::ZERO)));
        assert!((game.position().distance(target) - gap).abs() < 0.01, "{}", game.position());
        assert!(game.character.motion.facing.abs_diff_eq(Vec3::X, 1e-3));
    }
}

#[test]
fn an_aimed_dodge_goes_any_way_without_turning() {
    for (way, part) in
        [(Vec3::X, Part::Left), (Vec3::NEG_X, Part::Right), (Vec3::NEG_Z, Part::Back), (Vec3::Z, Part::Main)]
    {
        let (mut game, intent) = (armed(), Intent { aim_direction: Vec3::Z, ..toward(way) });
        game.change(|character, rules, events| character.press(Press::Dodge(DODGE), intent, rules, events));
        assert_eq!(game.character.action.unwrap().part, part);
        game.run(Intent::default(), 1.0);
        assert!(
            game.position().with_y(0.0).abs_diff_eq(way * 3.0, 1e-3)
                && game.character.motion.facing == Vec3::Z
        );
    }
}

#[test]
fn a_dodge_flows_into_a_run_over_the_same_distance() {
    let mut game = armed();
    game.settings.walk_speed = 5.0;
    game.change(|character, rules, events| {
        character.press(Press::Dodge(DODGE), toward(Vec3::X), rules, events)
    });
    for tick in 0..70 {
        game.step(toward(Vec3::X));
        assert!(game.character.motion.travel_velocity.x > 4.0, "at tick {tick}");
        assert!(tick != 41 || (game.position().x - 3.0).abs() < 0.01);
    }
}

#[test]
fn circling_a_target_keeps_its_distance() {
    for (speed, radius, rate) in [(1.3, 3.0, 60.0), (5.0, 1.5, 60.0), (5.0, 4.0, 30.0)] {
        let (mut game, target) = (armed(), Vec3::NEG_Z * radius);
        (game.settings.walk_speed, game.dt) = (speed, 1.0 / rate);
        for _ in 0..600 {
            game.step(locked_on(&game, target, (target - game.position()).cross(Vec3::Y).normalize()));
        }
        assert!((game.position().distance(target) - radius).abs() < 0.02, "{speed} m/s: {}", game.position());
        assert!((game.character.motion.travel_velocity.length() - speed).abs() < 0.02);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn control_comes_back_and_each_action_ends_once(
        script in prop::collection::vec((intents(), 0..12usize, 0..ACTIONS, 0..25), 1..40),
        rules in prop::collection::vec((prop_oneof![2..10usize, Just(11)], 0..6usize, 0..4usize), 0..12),
    ) {
        let mut game = armed();
        for (state, input, meaning) in rules {
            // A table that forbids standing up is the user's own wish.
            if Input::ALL[input] != Input::Crouch {
                game.table.set(StateName::ALL[state], Input::ALL[input], Meaning::ALL[meaning]).unwrap();
            }
        }
        for (intent, command, action, ticks) in script {
            game.change(|character, rules, events| match command {
                0..=3 => _ = character.press(Press::Attack(ActionId(action)), intent, rules, events),
                4 | 5 => _ = character.press(Press::Dodge(DODGE), intent, rules, events),
                6 => _ = character.play_action(ActionId(action), intent, rules, events),
                7 => _ = character.take_hit(Vec3::X, rules, events),
                8 => character.stop_action(ticks % 2 == 0, rules, events),
                9 => character.die(rules, events),
                _ => character.revive(rules, events),
            });
            let saved = Snapshot::of(&game.character, |id| id.0.to_string()).to_bytes().unwrap();
            let mut copy = armed();
            copy.table = game.table;
            copy.character = Snapshot::from_bytes(&saved).unwrap().character(|name| name.parse().ok().map(ActionId));
            copy.world.position = game.position();
            let before = game.events.len();
            [&mut game, &mut copy].into_iter().for_each(|game| _ = game.run(intent, ticks as f32 / 60.0));
            prop_assert_eq!(&copy.events, &game.events[before..]);
            prop_assert_eq!((copy.character.action, copy.position()), (game.character.action, game.position()));
        }
        game.change(|character, rules, events| {
            character.revive(rules, events);
            character.stop_action(false, rules, events);
        });
        // A buffered press may have started a loop meanwhile.
        game.run(Intent::default(), 1.0);
        game.change(|character, rules, events| character.stop_action(false, rules, events));
        game.run(Intent::default(), 4.0);
        game.run(toward(Vec3::X), 1.0);
        prop_assert_eq!(game.character.state(), StateName::Move);
        prop_assert!((game.character.motion.travel_velocity.x - 1.3).abs() < 0.001);

        let (mut playing, mut state) = (None, StateName::Idle);
        for event in game.events {
            match event {
                Event::ActionStarted { action } => prop_assert_eq!(playing.replace(action), None),
                Event::ActionEvent { action, .. } => prop_assert_eq!(playing, Some(action)),
                Event::ActionEnded { action, .. } => prop_assert_eq!(playing.take(), Some(action)),
                Event::StateChanged { from, to } => prop_assert_eq!(std::mem::replace(&mut state, to), from),
                _ => {}
            }
        }
        prop_assert_eq!(playing, None);
    }
}

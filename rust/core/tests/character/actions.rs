use glam::Vec3;
use proptest::prelude::*;
use rust_character_core::actions::{
    Action, ActionId, EndReason, Footwork, Input, Meaning, StateName, TimedEvent,
};
use rust_character_core::character::Press;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::settings::Choice;

use crate::properties::{intents, seeded};
use crate::rules::{jump, toward};
use crate::world::Game;

pub const PLANTED: ActionId = ActionId(0);
pub const FREE: ActionId = ActionId(1);
pub const DODGE: ActionId = ActionId(2);
/// Has a hit window and a cancel window, and leads to `FOLLOW_UP`, which has neither and leads back.
const OPENER: ActionId = ActionId(3);
const FOLLOW_UP: ActionId = ActionId(4);

pub fn armed() -> Game {
    let mut game = Game::flat();
    let events = [0.2, 0.3].map(|time| TimedEvent { time, name: String::new() }).to_vec();
    let planted = Action::lasting(0.5, Footwork::Planted);
    let opener = Action { events, cancel_after: Some(0.35), next: Some(FOLLOW_UP), ..planted.clone() };
    let follow_up = Action { next: Some(OPENER), ..planted.clone() };
    game.actions =
        vec![planted, Action::lasting(0.5, Footwork::Free), Action::dodge(&game.settings), opener, follow_up];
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

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn control_comes_back_and_each_action_ends_once(
        script in prop::collection::vec((intents(), 0..12usize, 0..5usize, 0..25), 1..40),
        rules in prop::collection::vec((2..10usize, 0..6usize, 0..4usize), 0..12),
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
                8 => character.stop_action(rules, events),
                9 => character.die(rules, events),
                _ => character.revive(rules, events),
            });
            game.run(intent, ticks as f32 / 60.0);
        }
        game.change(|character, rules, events| character.revive(rules, events));
        game.run(Intent::default(), 4.0);
        game.run(toward(Vec3::X), 1.0);
        prop_assert_eq!(game.character.state(), StateName::Move);
        prop_assert!((game.character.motion.travel_velocity.x - 1.3).abs() < 0.001);

        let (mut playing, mut state) = (None, StateName::Idle);
        for event in game.events {
            match event {
                Event::ActionStarted { action, .. } => prop_assert_eq!(playing.replace(action), None),
                Event::ActionEvent { action, .. } => prop_assert_eq!(playing, Some(action)),
                Event::ActionEnded { action, .. } => prop_assert_eq!(playing.take(), Some(action)),
                Event::StateChanged { from, to } => prop_assert_eq!(std::mem::replace(&mut state, to), from),
                _ => {}
            }
        }
        prop_assert_eq!(playing, None);
    }
}

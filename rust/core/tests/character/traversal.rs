use glam::{Vec2, Vec3};
use proptest::prelude::*;
use rust_character_core::actions::{Input, Meaning, StateName};
use rust_character_core::intent::Intent;
use rust_character_core::movement::traversal::{Ladder, Landmarks, Water};
use rust_character_core::snapshot::{Saved, Snapshot};

use crate::properties::{intents, seeded};
use crate::rules::{jump, toward};
use crate::world::Game;

/// Before a wall at z = 1.
fn at_wall(height: f32) -> Game {
    let mut game = Game::on([Vec2::new(0.0, height)]);
    (game.settings.mantle_enabled, game.settings.hang_enabled, game.settings.slide_enabled) =
        (true, true, true);
    game
}

fn ladder(height: f32) -> Option<Ladder> {
    let foot = Vec3::Z * 0.95;
    Some(Ladder { foot, top: foot + Vec3::Y * height, front: Vec3::NEG_Z, width: 0.6, rung_spacing: 0.3 })
}

fn jumping_ahead() -> Intent {
    Intent { move_direction: Vec3::Z, ..jump(true) }
}

#[test]
fn the_table_says_whether_jump_leaves_a_ladder() {
    for (meaning, state) in [(Meaning::Switch, StateName::Air), (Meaning::Discard, StateName::Climb)] {
        let mut game = at_wall(6.0);
        game.landmarks.ladder = ladder(6.0);
        game.table.set(StateName::Climb, Input::Jump, meaning).unwrap();
        game.run(toward(Vec3::Z), 2.0);
        game.run(jump(true), 0.1);
        assert_eq!(game.character.state(), state);
    }
}

#[test]
fn a_swimmer_floats_with_its_head_out_from_any_height() {
    for start in [0.1, 4.0, 12.0] {
        let mut game = Game::flat();
        game.landmarks.water = Some(Water { surface: 5.0, current: Vec3::ZERO });
        game.world.position.y = start;
        game.character.relocate(game.position());
        game.run(Intent::default(), 10.0);
        assert_eq!(game.character.state(), StateName::Swim);
        assert!((game.position().y - (5.0 - 0.8 * 1.8)).abs() < 0.01, "{}", game.position());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_ledge_within_a_jump_and_a_reach_is_climbed(height in 0.5_f32..2.85, rate in 30.0_f32..240.0) {
        let mut game = at_wall(height);
        game.dt = 1.0 / rate;
        game.run(toward(Vec3::Z), 0.5);
        game.run(jumping_ahead(), 3.0);
        prop_assert!((game.position().y - height).abs() < 0.01, "{}", game.position());
        prop_assert_eq!(game.character.state(), StateName::Move);
    }

    #[test]
    fn every_traversal_ends_and_resumes_from_a_save(
        height in 0.5_f32..4.0,
        has in any::<[bool; 2]>(),
        script in prop::collection::vec((intents(), 0..12_u8, 1..40_u8), 1..25),
    ) {
        let water = has[0].then_some(Water { surface: height - 0.3, current: Vec3::ZERO });
        let landmarks = Landmarks { ladder: ladder(height).filter(|_| has[1]), water };
        let level = || Game { landmarks, ..at_wall(height) };
        let mut game = level();
        for (intent, command, ticks) in script {
            let intent = if command < 6 { Intent { move_direction: Vec3::Z, ..intent } } else { intent };
            game.change(|character, rules, events| match command {
                10 => character.start_ragdoll(intent.aim_direction, rules, events),
                _ => _ = character.get_up(rules, events),
            });
            let saved = Snapshot::of(&game.character, |_| String::new()).to_bytes().unwrap();
            let mut copy = Game { character: Snapshot::from_bytes(&saved).unwrap().character(|_| None), ..level() };
            copy.world.position = game.position();
            [&mut game, &mut copy].into_iter().for_each(|game| _ = game.run(intent, f32::from(ticks) / 60.0));
            prop_assert!(game.position().abs_diff_eq(copy.position(), 1e-4), "{} {}", game.position(), copy.position());
            let depth = (game.position().z - 1.0).min(height - game.position().y);
            prop_assert!(depth < 0.01, "inside the wall at {}", game.position());
        }
        game.change(|character, rules, events| _ = character.get_up(rules, events));
        game.run(toward(Vec3::NEG_Z), 8.0);
        prop_assert!(matches!(game.character.state(), StateName::Move | StateName::Swim), "{:?}", game.character);
    }
}

use glam::{Vec2, Vec3};
use rust_character_core::actions::StateName;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::movement::AirPhase;

use crate::world::Game;

pub fn toward(move_direction: Vec3) -> Intent {
    Intent { move_direction, ..Intent::default() }
}

pub fn jump(jump_held: bool) -> Intent {
    Intent { jump_pressed: true, jump_held, ..Intent::default() }
}

fn stages(game: &Game) -> Vec<AirPhase> {
    game.events
        .iter()
        .filter_map(|event| if let Event::AirPhaseChanged(phase) = event { Some(*phase) } else { None })
        .collect()
}

fn ledge(drop: f32) -> Game {
    Game::on([Vec2::new(0.0, -drop)])
}

#[test]
fn spawning_on_the_floor_is_no_landing() {
    let game = Game::flat();
    assert!(game.events.is_empty() && game.character.motion.ground().is_some());
}

#[test]
fn a_tap_is_a_short_hop() {
    let height = Game::flat().run(jump(false), 1.0);
    assert!((0.25..0.35).contains(&height), "{height}");
}

#[test]
fn a_jump_shows_its_stages_in_order() {
    let mut game = Game::flat();
    game.run(jump(true), 2.0);
    assert_eq!(stages(&game), [AirPhase::Jump, AirPhase::Land, AirPhase::Move]);
}

#[test]
fn only_a_real_drop_plays_the_landing() {
    for (drop, shown) in [
        (0.25, vec![]),
        (0.45, vec![AirPhase::Fall, AirPhase::Move]),
        (1.5, vec![AirPhase::Fall, AirPhase::Land, AirPhase::Move]),
    ] {
        let mut game = ledge(drop);
        game.run(toward(Vec3::Z), 3.0);
        assert_eq!(stages(&game), shown, "{drop}");
    }
}

#[test]
fn coyote_time_ends_when_set() {
    for (delay, jumps) in [(0.1, true), (0.14, false)] {
        let mut game = ledge(5.0);
        while game.character.state() != StateName::Air {
            game.step(toward(Vec3::Z));
        }
        game.run(toward(Vec3::Z), delay);
        game.step(jump(true));
        assert_eq!(game.events.contains(&Event::Jumped), jumps, "{delay}");
    }
}

#[test]
fn a_launch_gives_no_coyote_jump() {
    let mut game = Game::flat();
    game.character.set_velocity(Vec3::Y * 9.8);
    let height = game.run(jump(false), 1.5);
    assert!((height - 4.9).abs() < 0.01, "{height}");
}

#[test]
fn a_steep_slope_is_a_wall() {
    assert!(Game::on([Vec2::new(3.0, 4.0)]).run(toward(Vec3::Z), 4.0) < 0.01);
}

#[test]
fn air_jumps_are_weaker_and_refill_on_landing() {
    let mut game = Game::flat();
    game.settings.air_jumps = 1;
    for _ in 0..2 {
        game.run(jump(true), 0.45);
        game.run(jump(true), 0.1);
        let height = game.run(jump(true), 1.5);
        assert!((height - (1.0 + 0.85 * 0.85)).abs() < 0.01, "{height}");
    }
}

#[test]
fn a_heavier_fall_keeps_the_height_and_the_terminal_speed() {
    let mut game = ledge(100.0);
    (game.settings.gravity_scale, game.settings.fall_gravity_scale, game.settings.terminal_speed) =
        (2.0, 2.0, 12.0);
    assert!((game.run(jump(true), 0.58) - 1.0).abs() < 0.01);
    assert!(game.character.motion.ground().is_some(), "0.32 s up and 0.23 s down");
    game.run(toward(Vec3::Z), 3.0);
    assert!((game.character.motion.velocity.y + 12.0).abs() < 1e-3);
}

#[test]
fn friction_brakes_apart_from_acceleration() {
    let mut game = Game::flat();
    game.settings.friction = 1.0;
    game.run(toward(Vec3::X), 0.2);
    game.run(Intent::default(), 0.5);
    assert!((game.character.motion.velocity.x - 0.8).abs() < 1e-3);
}

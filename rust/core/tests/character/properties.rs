use glam::Vec3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_character_core::actions::StateName;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::movement::MovementDetail;

use crate::rules::{jump, toward};
use crate::world::Game;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() }
}

fn vectors() -> impl Strategy<Value = Vec3> {
    prop_oneof![Just(Vec3::ZERO), prop::array::uniform3(-3.0f32..3.0).prop_map(Vec3::from)]
}

pub fn intents() -> impl Strategy<Value = Intent> {
    (vectors(), vectors(), any::<[bool; 4]>()).prop_map(|(move_direction, aim_direction, buttons)| {
        let [sprint_held, crouch_held, jump_held, jump_pressed] = buttons;
        Intent {
            move_direction,
            aim_direction,
            sprint_held,
            crouch_held,
            jump_held,
            jump_pressed,
            ..Intent::default()
        }
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn values_stay_finite_and_speed_stays_bounded(
        script in prop::collection::vec((intents(), 1..20), 1..20),
        rate in 20.0f32..240.0,
    ) {
        let mut game = Game::stairs(4, 0.2, 0.3);
        game.dt = 1.0 / rate;
        for (intent, ticks) in script {
            for _ in 0..ticks {
                game.step(intent);
                let motion = game.character.motion;
                prop_assert!(motion.position.is_finite() && motion.step_offset.is_finite() && motion.position.y >= 0.0);
                prop_assert!(motion.facing.is_normalized() && motion.facing.y == 0.0);
                prop_assert!(motion.velocity.with_y(0.0).length() <= 2.6001);
            }
        }
    }

    #[test]
    fn the_fast_path_ends_where_the_full_move_does(script in prop::collection::vec((intents(), 1..40u8), 1..8)) {
        let [full, fast] = [MovementDetail::Exact, MovementDetail::EachTick].map(|detail| {
            let mut game = Game::stairs(3, 0.2, 0.8);
            game.detail = detail;
            for (intent, ticks) in &script {
                game.run(Intent { jump_pressed: false, ..*intent }, f32::from(*ticks) / 60.0);
            }
            (game.position(), game.events)
        });
        prop_assert!(full.0.distance(fast.0) < 0.005, "{} and {}", full.0, fast.0);
        prop_assert_eq!(full.1, fast.1);
    }

    #[test]
    fn no_direction_is_faster(angle in 0.0f32..6.3, length in 1.0f32..3.0) {
        let mut game = Game::flat();
        game.run(toward(Vec3::new(angle.cos(), 0.0, angle.sin()) * length), 1.0);
        prop_assert!((game.character.motion.travel_velocity.length() - 1.3).abs() < 0.001);
    }

    #[test]
    fn a_jump_reaches_its_height_at_any_tick_rate(height in 0.2f32..5.0, rate in 30.0f32..240.0) {
        let mut game = Game::flat();
        (game.settings.jump_height, game.dt) = (height, 1.0 / rate);
        prop_assert!((game.run(jump(true), 1.2) - height).abs() < 0.004);
    }

    #[test]
    fn stairs_are_walked_up_and_down_without_leaving_the_ground(
        riser in 0.03f32..0.3,
        tread in 0.2f32..0.6,
        speed in 0.5f32..6.0,
        rate in 30.0f32..144.0,
    ) {
        let mut game = Game::stairs(4, riser, tread);
        (game.settings.walk_speed, game.dt) = (speed, 1.0 / rate);
        let seconds = 0.7 + (1.5 + 3.0 * tread) / speed;
        game.run(toward(Vec3::Z), seconds);
        prop_assert!((game.position().y - 4.0 * riser).abs() < 0.005, "up to {}", game.position());
        game.run(toward(Vec3::NEG_Z), seconds + 1.0);
        prop_assert!(game.position().y < 0.005, "down to {}", game.position());
        let left_the_ground = |event: &Event| matches!(event, Event::StateChanged { to: StateName::Air, .. });
        prop_assert!(!game.events.iter().any(left_the_ground));
    }

    #[test]
    fn a_step_too_high_is_refused(riser in 0.31f32..0.6, speed in 0.5f32..10.0) {
        let mut game = Game::stairs(1, riser, 1.0);
        game.settings.walk_speed = speed;
        prop_assert!(game.run(toward(Vec3::Z), 3.0) < 0.01);
    }
}

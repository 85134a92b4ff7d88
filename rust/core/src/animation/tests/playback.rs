use std::sync::LazyLock;

use glam::Vec2;
use proptest::prelude::*;

use super::*;

const FRAME: f32 = 1.0 / 60.0;
const SWING: ActionPlayback = ActionPlayback { upper_body: false, fade_in: 0.1, fade_out: 0.2, speed: 1.0 };

static ANALYSIS: LazyLock<Analysis> = LazyLock::new(|| {
    let skeleton = person();
    let library = Library::walking(&skeleton).with("strafe", gait(&skeleton, Vec3::X, 1));
    analyse(&skeleton, &library, &Profile::default())
});

fn advance(playback: &mut Playback, velocity: Vec2, dt: f32) -> Option<Side> {
    playback.advance(&ANALYSIS, &ANALYSIS.stances, 0, velocity, dt)
}

#[test]
fn one_action_fades_into_the_next_at_full_weight() {
    let mut layer = Layer::default();
    layer.play(1, 1.0, SWING);
    layer.advance(0.5);
    layer.play(2, 1.0, ActionPlayback { speed: 2.0, ..SWING });
    layer.advance(0.05);
    assert_eq!((layer.weight, layer.mix), (1.0, 0.5));
    assert_eq!(layer.slots.map(|slot| (slot.clip, slot.time)), [(2, 0.1), (1, 0.55)]);
    layer.advance(0.46);
    assert_eq!((layer.is_playing(), layer.weight), (false, 0.0));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_feet_take_turns_with_two_steps_to_a_cycle(
        legs in prop::collection::vec((0.4_f32..5.0, -PI..PI, 5..60), 1..12),
        dt in 0.004_f32..0.04,
    ) {
        let (mut playback, mut steps) = (Playback::default(), Vec::new());
        for (speed, angle, frames) in legs {
            for _ in 0..frames {
                steps.extend(advance(&mut playback, Vec2::from_angle(angle) * speed, dt));
                prop_assert!((playback.gait.weights().iter().map(|point| point.2).sum::<f32>() - 1.0).abs() < 1e-4);
            }
        }
        prop_assert!(steps.windows(2).all(|pair| pair[0] != pair[1]));
        prop_assert!((steps.len() as f32 - 2.0 * playback.gait.clip_time()).abs() <= 1.0);
    }

    #[test]
    fn after_any_calls_no_weight_jumps_and_all_settles(calls in prop::collection::vec((0..10, 0..20), 0..30)) {
        let mut playback = Playback::default();
        let weights = |playback: &Playback| Vec3::new(playback.upper_body.weight, playback.full_body.weight, playback.hit.weight);
        for (call, frames) in calls {
            let was_dead = playback.state() == State::Death;
            match call {
                0 => playback.jump(),
                1 => playback.fall(),
                2 => playback.land(),
                3 => playback.back_to_moving(),
                4 => playback.die(),
                5 => playback.revive(),
                6 => playback.take_hit(Some((0, 0.5))),
                7 => playback.stop_action(),
                _ => playback.play_action(0, 0.8, ActionPlayback { upper_body: call == 8, ..SWING }),
            }
            prop_assert!(!was_dead || call == 5 || (playback.state() == State::Death && !playback.is_acting()));
            for _ in 0..frames {
                let before = weights(&playback);
                advance(&mut playback, Vec2::Y, FRAME);
                prop_assert!(weights(&playback).abs_diff_eq(before, 0.34));
            }
        }
        playback.revive();
        playback.land();
        (0..90).for_each(|_| _ = advance(&mut playback, Vec2::ZERO, FRAME));
        prop_assert_eq!((playback.state(), weights(&playback), playback.gait.effort), (State::Move, Vec3::ZERO, 0.0));
    }
}

//! The bucket, sight, hearing and routes.

use glam::{Vec3, vec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rust_character_core::kit::Interval;
use rust_character_core::kit::avoidance::Agent;
use rust_character_core::kit::awareness::{Bucket, PerceptionSettings, Stimulus};
use rust_character_core::kit::grid::Grid;
use rust_character_core::kit::route::{Progress, Route};

use crate::TICK;

fn from(source: u64) -> Stimulus {
    Stimulus { position: Vec3::X * source as f32, source: Some(source) }
}

#[test]
fn the_bucket_fills_overflows_once_and_keeps_the_last_source() {
    let mut bucket = Bucket::default();
    assert!(!bucket.fill(0.75, from(1)));
    assert_eq!((bucket.level, bucket.is_alarmed), (0.75, false));
    assert!(bucket.fill(0.5, from(2)));
    assert_eq!((bucket.level, bucket.last), (1.0, Some(from(2))));
    assert!(!bucket.fill(0.5, from(3)) && !bucket.fill(0.0, from(4)));
    assert_eq!((bucket.is_alarmed, bucket.last), (true, Some(from(3))));
}

#[test]
fn the_bucket_drains_only_after_a_grace_that_each_stimulus_renews() {
    let settings = PerceptionSettings { grace_time: 2.0, drain_rate: 0.25, ..Default::default() };
    let mut bucket = Bucket::default();
    for _ in 0..2 {
        bucket.fill(0.5, from(1));
        bucket.drain(&settings, 1.5);
    }
    assert_eq!(bucket.level, 1.0);
    bucket.drain(&settings, 1.5);
    assert_eq!((bucket.level, bucket.is_alarmed), (0.75, true));
    bucket.drain(&settings, 3.0);
    assert_eq!(bucket, Bucket::default());
}

#[test]
fn sight_has_a_range_and_a_cone_and_is_slower_on_the_far_and_the_crouched() {
    let settings = PerceptionSettings { sight_range: 8.0, sight_gain: 2.0, ..Default::default() };
    let rate = |toward, crouches, is_tracked| settings.sight_rate(Vec3::Z, toward, crouches, is_tracked);
    assert_eq!(rate(Vec3::Z * 4.0, false, false), Some(1.25));
    assert_eq!(rate(Vec3::Z * 4.0, true, false), Some(0.625));
    assert_eq!(rate(Vec3::Z * 8.5, false, true), None);
    assert_eq!(rate(Vec3::X * 4.0, false, false), None);
    assert_eq!(rate(Vec3::NEG_Z * 4.0, false, true), Some(1.25));
}

#[test]
fn a_noise_looks_only_at_those_near_it() {
    let looked_at = |side: i32| {
        let mut grid = Grid::new(8.0);
        (0..side * side)
            .for_each(|n| grid.shift(n, None, Some(vec3((n % side) as f32, 0.0, (n / side) as f32) * 4.0)));
        grid.candidates(vec3(20.0, 0.0, 20.0), 10.0).count()
    };
    assert_eq!([looked_at(10), looked_at(100)], [36, 36]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_grid_agrees_with_a_plain_search(
        moves in prop::collection::vec((0..12_usize, prop::option::of(prop::array::uniform3(-30.0..30.0_f32))), 0..60),
        radius in prop_oneof![0.0..40.0_f32, Just(1e30)],
    ) {
        let (mut grid, mut places) = (Grid::new(4.0), [None; 12]);
        for (id, place) in moves {
            let place = place.map(Vec3::from);
            grid.shift(id, std::mem::replace(&mut places[id], place), place);
        }
        let mut found: Vec<_> = grid.within(Vec3::ONE, radius).map(|(id, _)| id).collect();
        found.sort_unstable();
        let wanted: Vec<_> = (0..12).filter(|&id| places[id].is_some_and(|at| at.distance(Vec3::ONE) <= radius)).collect();
        prop_assert_eq!(found, wanted);
    }
}

#[test]
fn intervals_keep_their_rate_on_different_ticks() {
    let beats = |serial| {
        let mut timer = Interval::new(serial);
        (0..18).filter(|_| timer.advance(0.1, TICK).is_some()).collect::<Vec<_>>()
    };
    assert_eq!([beats(0), beats(2)], [[5, 11, 17], [3, 9, 15]]);
}

#[test]
fn a_route_arrives_falls_short_or_sticks() {
    let corners = [Vec3::ZERO, Vec3::X * 3.0, vec3(3.0, 0.0, 3.0)];
    let walk = |goal: Vec3, speed: f32| {
        let (mut route, mut position) = (Route::new(corners.into(), goal), Vec3::ZERO);
        loop {
            match route.follow(position, 0.1, TICK) {
                Progress::Toward(heading) => position += heading * speed * TICK,
                end => return (end, position.round()),
            }
        }
    };
    assert_eq!(walk(corners[2], 3.0), (Progress::Arrived, corners[2]));
    assert_eq!(walk(corners[2] + Vec3::Z, 3.0), (Progress::Unreachable, corners[2]));
    assert_eq!(walk(corners[2] + Vec3::Y * 3.0, 3.0), (Progress::Unreachable, corners[2]));
    assert_eq!(walk(corners[2], 0.0), (Progress::Stuck, Vec3::ZERO));
}

#[test]
fn a_corner_that_was_passed_wide_is_left_behind() {
    let mut route = Route::new(vec![Vec3::ZERO, Vec3::Z * 2.0, Vec3::Z * 6.0], Vec3::Z * 6.0);
    route.follow(Vec3::ZERO, 0.1, TICK);
    assert!(
        matches!(route.follow(vec3(0.7, 0.0, 2.1), 0.1, TICK), Progress::Toward(heading) if heading.z > 0.9)
    );
}

#[test]
fn two_who_meet_pass_without_touching() {
    for aside in [0.0, 0.05, -0.05, 0.3, -0.3] {
        let ways = [Vec3::Z * 1.5, Vec3::NEG_Z * 1.5];
        let mut pair =
            ways.map(|velocity| Agent { position: -2.0 * velocity, velocity, radius: 0.3, wanted: velocity });
        pair[0].position.x = aside;
        for tick in 0..75 {
            for (own, other) in [(0, 1), (1, 0)] {
                pair[own].velocity = pair[own].avoiding(ways[own], &[pair[other]]);
                pair[own].position += pair[own].velocity / 15.0;
            }
            assert!(pair[0].position.distance(pair[1].position) > 0.6, "{aside}, {tick}");
        }
        assert!(pair[0].position.z > 3.5 && pair[0].position.x.abs() < 1.0, "{aside}: {pair:?}");
    }
}

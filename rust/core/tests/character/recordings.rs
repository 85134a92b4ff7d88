use glam::Vec3;
use proptest::prelude::*;
use rust_character_core::intent::{Intent, TickInput};
use rust_character_core::recording::{MAX_BYTES, MOST_FRAMES, Recording, Replay};

use crate::properties::{intents, seeded};

#[test]
fn the_longest_recording_can_be_read_again() {
    let long = Vec3::splat(-0.012_345_679);
    let intent = Intent {
        move_direction: long,
        aim_direction: long,
        sprint_held: true,
        jump_pressed: true,
        ..Intent::default()
    };
    let mut recording = Recording::default();
    while !recording.is_full() {
        recording.add(TickInput { intent, action: None }, 0.012_345_679);
    }
    let text = recording.to_text().unwrap();
    assert!(text.len() < MAX_BYTES && text.lines().count() > MOST_FRAMES);
    assert!(Recording::parse(&text) == Ok(recording));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_recording_plays_the_same_ticks_at_any_rate(
        script in prop::collection::vec((intents(), prop::option::of("[a-zé\"]{1,5}"), 1..5usize, 0.005f32..0.05), 0..20),
        dt in 0.002f32..0.2,
    ) {
        let ticks = Vec::from_iter(script.into_iter().flat_map(|(intent, action, ticks, delta)| {
            vec![(TickInput { intent, action }, delta); ticks]
        }));
        let mut recording = Recording::default();
        ticks.iter().for_each(|(order, delta)| recording.add(order.clone(), *delta));
        let mut replay = Replay::of(Recording::parse(&recording.to_text().unwrap()).unwrap());
        let mut played = Vec::new();
        while !replay.is_over() {
            played.extend(replay.advance(dt));
        }
        prop_assert_eq!(played, ticks);
    }
}

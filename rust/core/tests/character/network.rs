use std::collections::VecDeque;

use glam::{Quat, Vec3};
use proptest::prelude::*;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::net::{
    COMMAND_RATE, Command, Cue, Inbox, Prediction, State, TickRate, Timeline, encode,
};

use crate::properties::{intents, seeded};

const RATE: TickRate = TickRate(60);

/// Whether each packet is lost: often, but never for long.
fn losses() -> impl Strategy<Value = Vec<bool>> {
    prop::collection::vec(prop::bool::weighted(0.3), 4..30).prop_map(|mut losses| {
        losses.iter_mut().step_by(4).for_each(|lost| *lost = false);
        losses
    })
}

fn state(confirmed: u32, snapshot: u8) -> State {
    State { tick: 0, confirmed, snapshot: vec![snapshot] }
}

#[test]
fn only_a_wrong_prediction_is_replayed() {
    let mut prediction = Prediction::default();
    (1..=4).for_each(|outcome| prediction.add(Command::default(), vec![outcome], RATE));
    assert!(!prediction.confirm(&state(2, 2)));
    assert!(prediction.confirm(&state(3, 9)));
    assert_eq!(prediction.unconfirmed.len(), 1);
}

#[test]
fn an_owner_whose_clock_runs_fast_gains_neither_time_nor_delay() {
    let (mut prediction, mut inbox, mut run) = (Prediction::default(), Inbox::default(), 0);
    for tick in 0..2000 {
        (0..1 + usize::from(tick % 10 == 0))
            .for_each(|_| prediction.add(Command::default(), Vec::new(), RATE));
        inbox.receive(&prediction.packet(), RATE);
        run += inbox.advance(RATE).len();
        prediction.confirm(&state(inbox.confirmed(), 0));
    }
    assert!(run == 2000 && prediction.unconfirmed.len() < 12, "{run}, {}", prediction.unconfirmed.len());
}

#[test]
fn the_server_runs_what_the_owner_predicted_at_any_tick_rate() {
    for rate in [30, 60, 90, 120, 240, 480].map(TickRate) {
        let (mut prediction, mut inbox) = (Prediction::default(), Inbox::default());
        let (mut sent, mut run, mut up, mut down) =
            (Vec::new(), Vec::new(), VecDeque::new(), VecDeque::new());
        for tick in 0..5 * rate.0 {
            let aim_direction = Quat::from_rotation_y(tick as f32 / rate.0 as f32) * Vec3::Z;
            sent.push(
                prediction.steadied(Command::of(Intent { aim_direction, ..Intent::default() }, None), rate),
            );
            prediction.add(sent[tick as usize], Vec::new(), rate);
            up.push_back(tick.is_multiple_of(rate.interval(COMMAND_RATE)).then(|| prediction.packet()));
            down.push_back(inbox.confirmed());
            // A round trip of 400 ms.
            if tick > rate.0 / 5 {
                up.pop_front().flatten().iter().for_each(|packet| inbox.receive(packet, rate));
                prediction.confirm(&state(down.pop_front().unwrap(), 0));
            }
            run.extend(inbox.advance(rate));
        }
        assert!(run.len() as u32 > 4 * rate.0 && sent.starts_with(&run), "at {} Hz", rate.0);
    }
}

#[test]
fn cues_that_arrive_late_and_together_stay_apart() {
    let (mut timeline, mut played) = (Timeline::new(RATE), Vec::new());
    for tick in 1..200 {
        timeline.add_state(tick, ());
        if tick == 100 {
            timeline.add_cues([20, 60].map(|tick| (tick, Cue { event: Event::Jumped, action: None })).into());
        }
        played.extend(timeline.advance().iter().map(|_| tick));
    }
    assert_eq!(played, [100, 119]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_button_arrives_once_and_in_order(script in prop::collection::vec((intents(), 1..6usize), 1..60), losses in losses()) {
        let sent = Vec::from_iter(script.into_iter().flat_map(|(intent, ticks)| {
            (0..ticks).map(move |tick| {
                Command::of(Intent { aim_direction: Vec3::new(tick as f32, 0.0, 1.0), ..intent }, None)
            })
        }));
        let (mut prediction, mut inbox, mut run) = (Prediction::default(), Inbox::default(), Vec::new());
        for tick in 0..sent.len() + 50 {
            prediction.add(sent.get(tick).copied().unwrap_or_default(), Vec::new(), RATE);
            if tick % 3 == 0 && !losses[tick / 3 % losses.len()] {
                inbox.receive(&prediction.packet(), RATE);
            }
            run.extend(inbox.advance(RATE));
            if tick % 12 == 0 {
                prediction.confirm(&state(inbox.confirmed(), 0));
            }
        }
        let buttons = |commands: &[Command]| Vec::from_iter(commands.iter().map(|command| {
            Intent { move_direction: Vec3::ZERO, aim_direction: Vec3::ZERO, ..command.intent() }
        }));
        prop_assert_eq!(buttons(&run[..sent.len()]), buttons(&sent));
    }

    #[test]
    fn no_packets_buy_more_ticks_or_a_longer_stride(
        packets in prop::collection::vec((any::<[u8; 24]>(), any::<([i8; 3], [i16; 3], u8, u8)>(), 0..50u32), 1..200),
    ) {
        let (mut inbox, mut run, mut first) = (Inbox::default(), 0, 0u32);
        for (tick, (noise, (movement, aim, buttons, ticks), copies)) in packets.into_iter().enumerate() {
            for _ in 0..copies {
                inbox.receive(&encode(&(first, vec![(movement, aim, buttons, None::<u8>, ticks)])), RATE);
                first += u32::from(ticks);
            }
            inbox.receive(&noise, RATE);
            for command in inbox.advance(RATE) {
                run += 1;
                prop_assert!(command.intent().move_direction.length() < 1.0001);
            }
            prop_assert!(run <= tick + 1);
        }
    }

    #[test]
    fn an_onlooker_only_goes_forward_and_sees_each_cue_once(losses in losses(), start in 1..5000u32) {
        let (mut timeline, mut shown, mut cues) = (Timeline::new(RATE), 0.0, 0);
        for age in 0..400 {
            let tick = start + age;
            if age % 4 == 0 && !losses[age as usize / 4 % losses.len()] {
                timeline.add_state(tick, tick as f32);
                timeline.add_state(tick.saturating_sub(4), f32::NAN);
            }
            if age % 30 == 0 && age <= 300 {
                timeline.add_cues(vec![(tick, Cue { event: Event::Jumped, action: None })]);
            }
            cues += timeline.advance().len();
            let ([from, to], share) = timeline.span().unwrap();
            let now = from.1 + (to.1 - from.1) * share;
            prop_assert!(now >= shown && tick as f32 - now < 30.0);
            shown = now;
        }
        // The one at the first state's own tick is already in that state.
        prop_assert_eq!(cues, 10);
    }
}

use glam::Vec3;
use proptest::prelude::*;
use rust_character_core::actions::{ActionId, StateName};
use rust_character_core::body::Body;
use rust_character_core::character::{Character, Press};
use rust_character_core::intent::Intent;
use rust_character_core::settings::Choice;
use rust_character_core::snapshot::{MAX_BYTES, Number, Refusal, Saved, Snapshot};

use crate::actions::{DODGE, armed, press};
use crate::properties::{intents, seeded};
use crate::world::Game;

/// Never replace this file: it stands for the saves that players already have.
const FORMAT_1: &[u8] = include_bytes!("../../../../tests/scenarios/snapshots/format_1.bin");
const NAMES: [&str; 5] = ["kick", "slash", "dodge", "opener", "follow_up"];

fn snapshot(character: &Character) -> Snapshot {
    Snapshot::of(character, |id| NAMES[id.0].to_owned())
}

fn load(bytes: &[u8]) -> Result<Character, Refusal> {
    Ok(Snapshot::from_bytes(bytes)?
        .character(|name| NAMES.iter().position(|known| *known == name).map(ActionId)))
}

fn level() -> Game {
    Game { actions: armed().actions, ..Game::stairs(4, 0.2, 0.3) }
}

fn play(game: &mut Game, (intent, deed): (Intent, u8)) {
    match deed {
        0..4 => _ = press(game, Press::Attack(ActionId([0, 1, 3, 3][usize::from(deed)]))),
        4 => _ = press(game, Press::Dodge(DODGE)),
        5 => _ = game.change(|character, rules, events| character.take_hit(Vec3::X, rules, events)),
        6 => game.change(|character, rules, events| character.die(rules, events)),
        7..20 => game.change(|character, rules, events| character.revive(rules, events)),
        _ => {}
    }
    game.step(intent);
}

/// The checksum that makes edited bytes look intact.
fn resealed(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len() - size_of::<u32>()];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

#[test]
fn format_1_still_loads() {
    let (character, snapshot) = (load(FORMAT_1).unwrap(), Snapshot::from_bytes(FORMAT_1).unwrap());
    assert_eq!((character.motion.position, character.motion.facing), (Vec3::new(1.0, 0.5, 2.0), Vec3::X));
    assert_eq!(character.state(), StateName::Attack);
    assert_eq!(character.action.map(|running| (running.id, running.elapsed)), Some((ActionId(1), 0.25)));
    assert_eq!(Intent::from(snapshot.intent).move_direction, Vec3::X);
    assert_eq!((snapshot.gait_phase, snapshot.speed_modifiers), (64, vec![("mud".into(), Number(0.5))]));
}

#[test]
fn a_migrated_snapshot_is_saved_in_the_present_format() {
    let migrated = Snapshot::from_bytes(FORMAT_1).unwrap();
    let bytes = migrated.to_bytes().unwrap();
    assert_eq!((FORMAT_1[1], bytes[1]), (1, Snapshot::VERSION));
    assert_eq!(Snapshot::from_bytes(&bytes), Ok(migrated));
}

#[test]
fn every_state_has_a_code() {
    assert_eq!(StateName::ALL.len(), 19, "add the new state to the end of the snapshot's list");
}

#[test]
fn each_fault_has_its_refusal() {
    let edited = |index: usize, byte| {
        let mut bytes = FORMAT_1.to_vec();
        bytes[index] = byte;
        load(&resealed(&bytes))
    };
    assert_eq!(edited(0, b'X'), Err(Refusal::OtherKind));
    assert_eq!(edited(1, Snapshot::VERSION + 1), Err(Refusal::Newer { version: Snapshot::VERSION + 1 }));
    assert_eq!(load(&vec![0; MAX_BYTES + 1]), Err(Refusal::TooLarge));
    for length in 0..FORMAT_1.len() {
        assert_eq!(load(&FORMAT_1[..length]), Err(Refusal::Damaged));
    }
    let faults: [fn(&mut Character); 3] = [
        |character| character.motion.velocity.x = f32::NAN,
        |character| character.motion.step_offset = f32::INFINITY,
        |character| character.motion.up = Vec3::ZERO,
    ];
    for fault in faults {
        let mut character = Character::default();
        fault(&mut character);
        assert_eq!(load(&snapshot(&character).to_bytes().unwrap()), Err(Refusal::BadValue));
    }
    let mut large = snapshot(&Character::default());
    large.speed_modifiers.push(("x".repeat(MAX_BYTES), Number(1.0)));
    assert_eq!(large.to_bytes(), Err(Refusal::TooLarge));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_restored_character_replays_bit_for_bit(
        script in prop::collection::vec((intents(), 0..40u8, 1..15usize), 1..25),
        cut in any::<prop::sample::Index>(),
    ) {
        let ticks = Vec::from_iter(script.into_iter().flat_map(|(intent, deed, ticks)| {
            (0..ticks).map(move |tick| (intent, if tick == 0 { deed } else { u8::MAX }))
        }));
        let (before, after) = ticks.split_at(cut.index(ticks.len()));
        let (mut original, mut restored) = (level(), level());
        before.iter().for_each(|tick| play(&mut original, *tick));
        let mut saved = snapshot(&original.character);
        saved.intent = after[0].0.into();
        let bytes = saved.to_bytes().unwrap();
        prop_assert!(bytes.len() < 160, "{} bytes", bytes.len());
        restored.character = load(&bytes).unwrap();
        restored.world.place(restored.character.motion.position);
        (original.events, restored.events) = Default::default();
        for tick in after {
            play(&mut original, *tick);
            play(&mut restored, *tick);
            // Unlike `==`, the text tells -0 from 0.
            prop_assert_eq!(format!("{:?}", original.character), format!("{:?}", restored.character));
        }
        prop_assert_eq!(original.events, restored.events);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 4000, ..seeded() })]

    #[test]
    fn arbitrary_bytes_never_panic(
        noise in prop::collection::vec(any::<u8>(), 4..200),
        edits in prop::collection::vec((0..FORMAT_1.len(), any::<u8>()), 1..4),
    ) {
        prop_assert!(load(&noise).is_err());
        load(&resealed(&[&FORMAT_1[..2], &noise].concat())).ok();
        let mut bytes = FORMAT_1.to_vec();
        edits.into_iter().for_each(|(index, byte)| bytes[index] = byte);
        prop_assert!(bytes == FORMAT_1 || load(&bytes).is_err());
        if let Ok(character) = load(&resealed(&bytes)) {
            prop_assert!(character.motion.position.is_finite() && character.motion.velocity.is_finite());
        }
    }
}

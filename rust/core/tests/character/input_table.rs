//! Every cell of the table, by what the character does.

use glam::Vec3;
use rust_character_core::actions::{Input, InputTable, Meaning, StateName};
use rust_character_core::character::Press;
use rust_character_core::events::Event;
use rust_character_core::intent::Intent;
use rust_character_core::settings::Choice;

use crate::actions::{DODGE, FREE, PLANTED, POTION, armed, press};
use crate::rules::{jump, toward};
use crate::world::Game;

#[derive(Debug, PartialEq, Clone, Copy)]
enum Effect {
    Now,
    Later,
    Never,
}

/// Those of the traversals, which follow them, need a level.
fn ordinary_states() -> &'static [StateName] {
    &StateName::ALL[..StateName::Mantle as usize]
}

/// A character in `state`, and the intent that keeps it there.
fn in_state(state: StateName, table: InputTable) -> (Game, Intent) {
    use StateName::*;
    let mut game = armed();
    let mut held = Intent { crouch_held: state.as_str().starts_with("crouch"), ..Intent::default() };
    held.move_direction = if matches!(state, Move | CrouchMove) { Vec3::X } else { Vec3::ZERO };
    game.step(held);
    match state {
        Air => {
            // Close enough to the landing for a buffered press to count.
            game.run(jump(true), 0.82);
        }
        Attack | CrouchAttack => assert!(press(&mut game, Press::Attack(FREE))),
        Flinch | CrouchFlinch => {
            assert!(game.change(|character, rules, events| character.take_hit(Vec3::ZERO, rules, events)))
        }
        Dodge => assert!(press(&mut game, Press::Dodge(DODGE))),
        Action => assert!(press(&mut game, Press::Attack(POTION))),
        Dead => game.change(|character, rules, events| character.die(rules, events)),
        _ => {}
    }
    assert_eq!(game.character.state(), state);
    game.events.clear();
    (game.table, game.settings.dodge_cooldown) = (table, 0.0);
    (game, held)
}

fn effect(state: StateName, input: Input, table: InputTable) -> Effect {
    let (mut game, held) = in_state(state, table);
    let mut intent = held;
    game.settings.acceleration = 1000.0;
    match input {
        Input::Move => intent.move_direction = Vec3::NEG_X,
        Input::Sprint => intent = Intent { sprint_held: true, move_direction: Vec3::NEG_X, ..held },
        Input::Jump => intent.jump_pressed = true,
        Input::Crouch => intent.crouch_held = !held.crouch_held,
        Input::Attack => _ = press(&mut game, Press::Attack(PLANTED)),
        Input::Dodge => _ = press(&mut game, Press::Dodge(DODGE)),
    }
    let started = |game: &Game, id| {
        game.events.iter().any(|event| matches!(event, Event::ActionStarted { action, .. } if *action == id))
    };
    let has_acted = |game: &Game| match input {
        Input::Move => game.character.motion.velocity.x < -0.5,
        Input::Sprint => game.character.motion.velocity.x < -2.0,
        Input::Jump => game.events.contains(&Event::Jumped),
        Input::Crouch => game.character.crouched != held.crouch_held,
        Input::Attack => started(game, PLANTED),
        Input::Dodge => started(game, DODGE),
    };
    game.step(intent);
    if has_acted(&game) {
        return Effect::Now;
    }
    game.run(held, 2.0);
    if has_acted(&game) { Effect::Later } else { Effect::Never }
}

#[test]
fn every_cell_of_the_default_table() {
    use Effect::{Later, Never, Now};
    let expected = [
        (StateName::Idle, [Now, Now, Now, Now, Now, Now]),
        (StateName::Move, [Now, Now, Now, Now, Now, Now]),
        (StateName::Air, [Now, Now, Later, Never, Never, Never]),
        (StateName::Attack, [Now, Now, Never, Never, Never, Never]),
        (StateName::Flinch, [Now, Now, Now, Later, Now, Now]),
        (StateName::CrouchIdle, [Now, Never, Now, Now, Now, Now]),
        (StateName::CrouchMove, [Now, Never, Now, Now, Now, Now]),
        (StateName::CrouchAttack, [Now, Never, Never, Never, Never, Never]),
        (StateName::CrouchFlinch, [Now, Never, Now, Later, Now, Now]),
        (StateName::Dodge, [Never; 6]),
        (StateName::Dead, [Never; 6]),
        (StateName::Action, [Now, Now, Never, Never, Never, Never]),
    ];
    assert_eq!(expected.len(), ordinary_states().len());
    for (state, row) in expected {
        for (&input, wanted) in Input::ALL.iter().zip(row) {
            assert_eq!(effect(state, input, InputTable::default()), wanted, "{state:?} {input:?}");
        }
    }
}

#[test]
fn any_cell_can_discard() {
    for &state in ordinary_states() {
        for &input in Input::ALL {
            let mut table = InputTable::default();
            table.set(state, input, Meaning::Discard).unwrap();
            // Moving leaves these states, and the next one has its own rule for sprinting.
            let leaves = input == Input::Sprint && state == StateName::Idle;
            assert!(leaves || effect(state, input, table) == Effect::Never, "{state:?} {input:?}");
        }
    }
}

#[test]
fn changed_cells_allow_and_remember() {
    for (state, input, meaning, wanted) in [
        (StateName::Air, Input::Attack, Meaning::Switch, Effect::Now),
        (StateName::Air, Input::Attack, Meaning::Buffer, Effect::Later),
        (StateName::Attack, Input::Jump, Meaning::Buffer, Effect::Later),
        (StateName::Attack, Input::Dodge, Meaning::Switch, Effect::Now),
        (StateName::Dodge, Input::Attack, Meaning::Buffer, Effect::Later),
        (StateName::Dodge, Input::Move, Meaning::Switch, Effect::Now),
    ] {
        let mut table = InputTable::default();
        table.set(state, input, meaning).unwrap();
        assert_eq!(effect(state, input, table), wanted, "{state:?} {input:?}");
        assert_eq!(InputTable::with(&table.rules()), Ok(table));
    }
}

#[test]
fn switch_ends_the_swing_and_move_keeps_it() {
    for (meaning, state) in [(Meaning::Switch, StateName::Air), (Meaning::Move, StateName::Attack)] {
        let mut table = InputTable::default();
        table.set(StateName::Attack, Input::Jump, meaning).unwrap();
        let (mut game, _) = in_state(StateName::Attack, table);
        game.step(jump(true));
        game.step(toward(Vec3::X));
        assert!(game.events.contains(&Event::Jumped) && game.character.state() == state);
    }
}

#[test]
fn the_dead_cannot_be_given_input() {
    assert!(InputTable::default().set(StateName::Dead, Input::Jump, Meaning::Switch).is_err());
}

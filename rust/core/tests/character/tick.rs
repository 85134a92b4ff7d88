//! The order of a tick: presses, abilities and the two halves of the move.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use rust_character_core::body::Physics;
use rust_character_core::character::{
    self, Ability, AbilityStatus, Character, Hook, Host, Rules, Speeds, Tick, Verdict,
};
use rust_character_core::events::{Event, Events};
use rust_character_core::intent::Intent;

use crate::rules::{jump, toward};
use crate::world::{Game, World};

type Log = Rc<RefCell<Vec<String>>>;

/// Always wants to run.
#[derive(Clone)]
struct Move {
    status: Rc<Cell<AbilityStatus>>,
    vetoes: bool,
    log: Log,
}

impl Ability for Move {
    fn status(&self) -> Option<AbilityStatus> {
        Some(self.status.get())
    }

    fn ask(&self, hook: Hook) -> bool {
        if let Hook::Tick(_) = hook {
            self.log.borrow_mut().push(self.status.get().priority.to_string());
        }
        self.vetoes || !matches!(hook, Hook::VetoesJump | Hook::VetoesSprint)
    }

    fn set_active(&self, active: bool) {
        self.status.set(AbilityStatus { active, ..self.status.get() });
    }
}

struct Scene {
    game: Game,
    intent: Intent,
    abilities: Rc<Vec<Move>>,
    log: Log,
}

impl Scene {
    fn with(abilities: &[AbilityStatus], vetoes: bool) -> Self {
        let log = Log::default();
        let make = |status| Move {
            status: Rc::new(Cell::new(AbilityStatus { enabled: true, ..status })),
            vetoes,
            log: log.clone(),
        };
        Self {
            game: Game::flat(),
            intent: Intent::default(),
            abilities: Rc::new(abilities.iter().copied().map(make).collect()),
            log,
        }
    }

    /// What happened in the tick, in order.
    fn tick(&mut self, intent: Intent) -> String {
        self.intent = intent;
        character::tick(self, 1.0 / 60.0);
        self.log.take().join(" ")
    }
}

impl Host for Scene {
    type Body<'a> = World;
    type Ability = Move;

    fn character(&mut self) -> &mut Character {
        &mut self.game.character
    }

    fn intent(&mut self) -> &mut Intent {
        &mut self.intent
    }

    fn abilities(&mut self) -> &mut Rc<Vec<Move>> {
        &mut self.abilities
    }

    fn run_scripts<T>(&mut self, run: impl FnOnce() -> T) -> T {
        run()
    }

    fn press_attack(&mut self) {
        self.log.borrow_mut().push("attack".into());
    }

    fn press_dodge(&mut self) {
        self.log.borrow_mut().push("dodge".into());
    }

    fn toward_lock_target(&self) -> Option<Vec3> {
        None
    }

    fn read_physics(&mut self, _: f32) -> Option<Physics> {
        Some(Physics::default())
    }

    fn fit_collider(&mut self, _: &mut Physics) {}

    fn simulate(
        &mut self,
        physics: &Physics,
        verdict: Verdict,
        dt: f32,
        run: impl FnOnce(&mut Character, Tick, &mut World, &mut Events),
    ) {
        let Game { character, world, settings, table, actions, events, detail, .. } = &mut self.game;
        let tick = Tick {
            rules: Rules { settings, table, actions },
            physics,
            speeds: Speeds::default(),
            verdict,
            detail: *detail,
            landmarks: None,
            dt,
        };
        run(character, tick, world, events);
        self.log.borrow_mut().push("move".into());
    }
}

fn at(priority: i32) -> AbilityStatus {
    AbilityStatus { priority, ..AbilityStatus::default() }
}

#[test]
fn jump_wins_a_tie_on_the_ground_and_a_press_lasts_one_tick() {
    let mut scene = Scene::with(&[], false);
    let both = Intent { attack_pressed: true, dodge_pressed: true, ..Intent::default() };
    assert_eq!(scene.tick(both), "dodge attack move");
    assert_eq!(scene.intent, Intent::default());
    assert_eq!(scene.tick(Intent { jump_pressed: true, jump_held: true, ..both }), "move");
    assert_eq!(scene.tick(Intent { jump_pressed: true, ..both }), "attack move");
}

#[test]
fn the_highest_ability_has_the_last_word_between_the_halves() {
    assert_eq!(Scene::with(&[at(2), at(3), at(1)], false).tick(Intent::default()), "move 1 2 3 move");
}

#[test]
fn an_ability_blocks_only_those_below_it() {
    let blocker = AbilityStatus { blocks_lower: true, ..at(2) };
    let mut scene = Scene::with(&[AbilityStatus { active: true, ..at(1) }, blocker, at(2), at(3)], false);
    assert_eq!(scene.tick(Intent::default()), "move 2 2 3 move");
    assert!(!scene.abilities.last().unwrap().status.get().active);
}

#[test]
fn an_ability_that_takes_over_ticks_first_and_stops_steering_and_dodging() {
    let mut scene = Scene::with(&[at(1), AbilityStatus { takes_over: true, ..at(2) }, at(3)], false);
    assert_eq!(scene.tick(Intent { dodge_pressed: true, ..toward(Vec3::Z) }), "1 2 move 3 move");
    assert_eq!(scene.game.character.motion.velocity, Vec3::ZERO);
}

#[test]
fn a_veto_stops_a_jump_and_death_stops_every_ability() {
    for vetoes in [false, true] {
        let mut scene = Scene::with(&[at(0)], vetoes);
        scene.tick(jump(true));
        assert_eq!(scene.game.events.contains(&Event::Jumped), !vetoes);
        scene.game.change(|character, rules, events| character.die(rules, events));
        assert_eq!(scene.tick(Intent::default()), "move move");
    }
}

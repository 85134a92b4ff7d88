//! Health, swings, ammunition, casts and saves.

use glam::Vec3;
use rust_character_core::kit::brain::Brain;
use rust_character_core::kit::equipment::{Ammo, Hands, ItemEvent, ItemSettings, Purpose};
use rust_character_core::kit::health::Health;
use rust_character_core::kit::melee::{MeleeSettings, Swing};
use rust_character_core::kit::saves::{SavedBrain, SavedEquipment};
use rust_character_core::snapshot::Refusal;
use rust_character_core::snapshot::Saved;

use crate::TICK;

struct Holder {
    item: ItemSettings,
    ammo: Ammo,
    hands: Hands,
    events: Vec<ItemEvent>,
}

impl Holder {
    fn of(item: ItemSettings) -> Self {
        Self { item, ammo: Ammo::initial(&item), hands: Hands::default(), events: Vec::new() }
    }

    fn rifle(magazine_size: i32, starting_spare: i32) -> Self {
        Self::of(ItemSettings {
            use_interval: 0.11,
            magazine_size,
            starting_spare,
            reload_time: 1.0,
            ..Default::default()
        })
    }

    fn stim() -> Self {
        Self::of(ItemSettings { cast_time: 1.0, magazine_size: 2, ..Default::default() })
    }

    /// Returns the uses so far.
    fn run(&mut self, seconds: f32, pulls: bool) -> usize {
        for _ in 0..(seconds / TICK).round() as usize {
            self.hands.advance(&self.item, &mut self.ammo, TICK, &mut self.events);
            if pulls {
                self.hands.trigger(&self.item, &mut self.ammo, &mut self.events);
            }
        }
        self.events.iter().filter(|event| **event == ItemEvent::Used).count()
    }
}

#[test]
fn the_rate_of_fire_is_exact_between_ticks_and_is_not_saved_up() {
    let mut rifle = Holder::rifle(500, 0);
    rifle.run(5.0, false);
    assert_eq!(rifle.run(11.0, true), 100);
}

#[test]
fn an_empty_magazine_reloads_until_the_spares_run_out() {
    let mut rifle = Holder::rifle(4, 6);
    assert_eq!((rifle.run(1.0, true), rifle.ammo), (4, Ammo { loaded: 0, spare: 6 }));
    assert_eq!((rifle.run(9.0, true), rifle.ammo), (10, Ammo::default()));
    assert!(!rifle.hands.is_busy());
}

#[test]
fn a_reload_tops_up_and_survives_a_hit() {
    let mut rifle = Holder::rifle(4, 6);
    assert!(!rifle.hands.reload(&rifle.item, &rifle.ammo, &mut rifle.events));
    rifle.run(TICK, true);
    assert!(rifle.hands.reload(&rifle.item, &rifle.ammo, &mut rifle.events));
    rifle.hands.take_hit(&mut rifle.events);
    rifle.run(1.1, false);
    assert_eq!(rifle.ammo, Ammo { loaded: 4, spare: 5 });
}

#[test]
fn a_cast_spends_only_if_it_finishes() {
    let mut stim = Holder::stim();
    stim.run(0.9, true);
    assert!(!stim.hands.start_cast(Purpose::Scripted("Other".into()), 1.0, &mut stim.events));
    stim.hands.take_hit(&mut stim.events);
    assert_eq!(stim.events.last(), Some(&ItemEvent::CastEnded { purpose: Purpose::Use, finished: false }));
    assert_eq!((stim.run(2.0, false), stim.ammo.loaded), (0, 2));
    assert_eq!((stim.run(1.1, true), stim.ammo.loaded), (1, 1));
}

#[test]
fn added_ammunition_goes_to_the_spares_or_else_fills_the_magazine() {
    let (mut rifle, mut stim) = (Holder::rifle(4, 0), Holder::stim());
    stim.run(1.1, true);
    assert_eq!([rifle.ammo.add(9, &rifle.item), stim.ammo.add(9, &stim.item)], [9, 1]);
    assert_eq!([rifle.ammo, stim.ammo], [Ammo { loaded: 4, spare: 9 }, Ammo { loaded: 2, spare: 0 }]);
}

#[test]
fn health_stays_within_its_limits_and_the_dead_do_not_heal() {
    let mut health = Health::full(100.0);
    assert_eq!([health.hurt(30.0), health.heal(50.0), health.hurt(50.0)], [30.0, 30.0, 50.0]);
    health.resize(10.0);
    assert_eq!([health.hurt(f32::INFINITY), health.heal(5.0)], [5.0, 0.0]);
    assert!(health.is_dead());
}

#[test]
fn a_swing_strikes_each_target_in_its_arc_once() {
    let (mut swing, settings) = (Swing::default(), MeleeSettings::default());
    let tries = [(1, Vec3::Z), (1, Vec3::Z), (2, Vec3::NEG_Z), (2, Vec3::Z)];
    assert_eq!(
        tries.map(|(id, toward)| swing.strikes(id, Vec3::Z, toward, &settings)),
        [true, false, false, true]
    );
}

/// If this fails, old saves no longer load: give the format a new version.
#[test]
fn the_saved_formats_stay_as_they_are() {
    fn checksum(state: &(impl Saved + PartialEq + std::fmt::Debug)) -> u32 {
        let bytes = state.to_bytes().unwrap();
        assert_eq!(Saved::from_bytes(&bytes).as_ref(), Ok(state));
        u32::from_le_bytes(*bytes.last_chunk().unwrap())
    }
    let mut stim = Holder::stim();
    stim.run(0.5, true);
    let equipment = SavedEquipment {
        held: Some("Stim".into()),
        hands: stim.hands,
        stocks: vec![("Stim".into(), stim.ammo)],
    };
    let brain = SavedBrain { brain: Some(Brain::posted_at(Vec3::X, Vec3::Z)), ..Default::default() };
    assert_eq!(
        [checksum(&Health::full(60.0)), checksum(&equipment), checksum(&brain)],
        [3881854147, 2856765032, 4180521125]
    );
}

#[test]
fn impossible_saves_are_refused() {
    let health = Health { current: 2.0, most: 1.0 }.to_bytes().unwrap();
    assert_eq!(Health::from_bytes(&health), Err(Refusal::BadValue));
    let brain = SavedBrain { brain: Some(Brain::posted_at(Vec3::NAN, Vec3::Z)), ..Default::default() };
    assert_eq!(SavedBrain::from_bytes(&brain.to_bytes().unwrap()), Err(Refusal::BadValue));
}

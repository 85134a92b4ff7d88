//! Using a held item: its rate, its ammunition and its casts.

use serde::{Deserialize, Serialize};

use crate::settings::settings_struct;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_item_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            ["Use"]
            /// The least time from one use to the next. The item counts as in use meanwhile.
            use_interval: f32 = 0.25, 0.0 to 5.0 "s";
            /// Goes on while the trigger is held. Otherwise each use needs a press.
            automatic: bool = false;
            /// Above 0, a use is a cast of this length. It takes effect, and ammunition, only if it finishes.
            cast_time: f32 = 0.0, 0.0 to 10.0 "s";
            /// Whether the character can move while the item is in use.
            can_move_while_using: bool = true;
            /// Whether the character can sprint while the item is in use.
            can_run_while_using: bool = true;
            /// Refuses a change of item while this one is in use. Otherwise the change cancels its cast.
            locks_hotbar: bool = false;
            ["Ammunition"]
            /// How many uses it holds. At 0 it needs no ammunition.
            magazine_size: i32 = 0, 0.0 to 200.0 "";
            /// How many more it starts with, to reload from.
            starting_spare: i32 = 0, 0.0 to 1000.0 "";
            /// How long a reload takes. At 0 it has no reload, and `add_ammo` fills the magazine itself.
            reload_time: f32 = 0.0, 0.0 to 10.0 "s";
        }
    };
}

with_item_settings!(settings_struct { ItemSettings });

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ammo {
    pub loaded: u32,
    pub spare: u32,
}

impl Ammo {
    pub fn initial(item: &ItemSettings) -> Self {
        Self { loaded: item.magazine_size as u32, spare: item.starting_spare as u32 }
    }

    /// Returns how many it took.
    pub fn add(&mut self, count: u32, item: &ItemSettings) -> u32 {
        let reloads = item.reload_time > 0.0;
        let taken = count.min(if reloads { u32::MAX - self.spare } else { self.room(item) });
        *(if reloads { &mut self.spare } else { &mut self.loaded }) += taken;
        taken
    }

    fn room(&self, item: &ItemSettings) -> u32 {
        (item.magazine_size as u32).saturating_sub(self.loaded)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    Use,
    Reload,
    /// A script asked for it, with this label.
    Scripted(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cast {
    pub purpose: Purpose,
    pub duration: f32,
    pub elapsed: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ItemEvent {
    Used,
    CastStarted(Cast),
    CastEnded { purpose: Purpose, finished: bool },
}

/// What a character is doing with the item in its hands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Hands {
    pub cast: Option<Cast>,
    cooldown: f32,
}

impl Hands {
    pub(super) fn is_valid(&self) -> bool {
        self.cooldown.is_finite()
            && self.cast.as_ref().is_none_or(|cast| (cast.duration + cast.elapsed).is_finite())
    }

    pub fn is_busy(&self) -> bool {
        self.cast.is_some() || self.cooldown > 0.0
    }

    pub fn advance(&mut self, item: &ItemSettings, ammo: &mut Ammo, dt: f32, events: &mut Vec<ItemEvent>) {
        // What is left of a tick counts toward the next use, so that the rate of fire is exact.
        self.cooldown = if self.cooldown > 0.0 { self.cooldown - dt } else { 0.0 };
        let finished = self.cast.take_if(|cast| {
            cast.elapsed += dt;
            cast.elapsed >= cast.duration
        });
        let Some(Cast { purpose, .. }) = finished else { return };
        events.push(ItemEvent::CastEnded { purpose: purpose.clone(), finished: true });
        match purpose {
            Purpose::Use => self.spend(item, ammo, events),
            Purpose::Reload => {
                let moved = ammo.room(item).min(ammo.spare);
                *ammo = Ammo { loaded: ammo.loaded + moved, spare: ammo.spare - moved };
            }
            Purpose::Scripted(_) => {}
        }
    }

    /// Uses the item, starts its cast, or reloads it if it is empty. Returns whether it did any of these.
    pub fn trigger(&mut self, item: &ItemSettings, ammo: &mut Ammo, events: &mut Vec<ItemEvent>) -> bool {
        if self.is_busy() {
            false
        } else if item.magazine_size > 0 && ammo.loaded == 0 {
            self.reload(item, ammo, events)
        } else if item.cast_time > 0.0 {
            self.start_cast(Purpose::Use, item.cast_time, events)
        } else {
            self.spend(item, ammo, events);
            true
        }
    }

    pub fn reload(&mut self, item: &ItemSettings, ammo: &Ammo, events: &mut Vec<ItemEvent>) -> bool {
        let helps = item.reload_time > 0.0 && ammo.room(item).min(ammo.spare) > 0;
        helps && self.start_cast(Purpose::Reload, item.reload_time, events)
    }

    /// Refused during another cast.
    pub fn start_cast(&mut self, purpose: Purpose, duration: f32, events: &mut Vec<ItemEvent>) -> bool {
        let starts = self.cast.is_none();
        if starts {
            events.push(ItemEvent::CastStarted(
                self.cast.insert(Cast { purpose, duration, elapsed: 0.0 }).clone(),
            ));
        }
        starts
    }

    pub fn cancel_cast(&mut self, events: &mut Vec<ItemEvent>) {
        events.extend(
            self.cast.take().map(|cast| ItemEvent::CastEnded { purpose: cast.purpose, finished: false }),
        );
    }

    /// A hit cancels any cast but a reload.
    pub fn take_hit(&mut self, events: &mut Vec<ItemEvent>) {
        if self.cast.as_ref().is_some_and(|cast| cast.purpose != Purpose::Reload) {
            self.cancel_cast(events);
        }
    }

    fn spend(&mut self, item: &ItemSettings, ammo: &mut Ammo, events: &mut Vec<ItemEvent>) {
        ammo.loaded = ammo.loaded.saturating_sub(1);
        self.cooldown += item.use_interval;
        events.push(ItemEvent::Used);
    }
}

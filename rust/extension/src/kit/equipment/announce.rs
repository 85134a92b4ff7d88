//! Passes the core's events on to the animator, to the item's script and to signals.

use godot::prelude::*;
use rust_character_core::kit::equipment::{Cast, ItemEvent, Purpose};

use super::RustCharacterEquipment;
use super::item::RustCharacterItem;
use crate::busy::{self, Busy};
use crate::discovery::alive;
use crate::hooks::ask;
use crate::world;

const RELOAD_LABEL: &str = "Reloading";

impl RustCharacterEquipment {
    pub(in crate::kit) fn announce(&mut self) {
        let _busy = Busy::new(self);
        // An item's `_use` casts rays, so with physics on its own thread it waits for the tick.
        if self.events.contains(&ItemEvent::Used) && !world::can_query() {
            return self.base_mut().set_physics_process(true);
        }
        let (item, events) = (alive(&self.item), std::mem::take(&mut self.events));
        let ammo = item.as_ref().map(|item| item.bind().rules().1).unwrap_or_default();
        if self.shown_ammo.replace(ammo) != Some(ammo) {
            self.signals().ammo_changed().emit(i64::from(ammo.loaded), i64::from(ammo.spare));
        }
        self.announce_events(item, events);
    }

    pub(super) fn announce_events(&mut self, item: Option<Gd<RustCharacterItem>>, events: Vec<ItemEvent>) {
        let _busy = Busy::new(self);
        for event in events {
            let item = alive(&item);
            match event {
                ItemEvent::Used => item.into_iter().for_each(|item| self.announce_use(&item)),
                ItemEvent::CastStarted(cast) => self.announce_cast(item.as_ref(), &cast),
                ItemEvent::CastEnded { purpose, finished } => {
                    self.gesture(&StringName::default(), None);
                    let label = label_of(item.as_ref(), &purpose);
                    self.signals().cast_ended().emit(&label, finished);
                    if let (Some(item), Purpose::Scripted(_), true) = (item, purpose, finished) {
                        let _let_go = busy::let_go(self);
                        ask(&item, &"_cast_finished".into(), vslice![label]);
                    }
                }
            }
        }
    }

    fn announce_use(&mut self, item: &Gd<RustCharacterItem>) {
        let _busy = Busy::new(self);
        // An earlier signal's handler may have changed the scene.
        if !item.is_inside_tree() {
            return;
        }
        if item.bind().rules().0.cast_time == 0.0 {
            self.gesture(&item.bind().use_clip, None);
        }
        if item.bind().use_look_ik {
            self.face_aim_point();
        }
        let let_go = busy::let_go(self);
        ask(item, &"_use".into(), &[]);
        drop(let_go);
        if item.is_instance_valid() {
            self.signals().item_used().emit(item);
        }
    }

    fn announce_cast(&mut self, item: Option<&Gd<RustCharacterItem>>, cast: &Cast) {
        let _busy = Busy::new(self);
        if let Some(item) = item.map(Gd::bind) {
            let clip = if cast.purpose == Purpose::Reload { &item.reload_clip } else { &item.use_clip };
            self.gesture(clip, Some((cast.duration, cast.elapsed)));
        }
        let label = label_of(item, &cast.purpose);
        self.signals().cast_started().emit(&label, cast.duration);
    }

    fn gesture(&mut self, clip: &StringName, cast: Option<(f32, f32)>) {
        self.animator().into_iter().for_each(|animator| animator.bind().inner().play_gesture(clip, cast));
    }
}

fn label_of(item: Option<&Gd<RustCharacterItem>>, purpose: &Purpose) -> GString {
    match purpose {
        Purpose::Use => item.map(|item| item.bind().cast_label.clone()).unwrap_or_default(),
        Purpose::Reload => RELOAD_LABEL.into(),
        Purpose::Scripted(label) => label.into(),
    }
}

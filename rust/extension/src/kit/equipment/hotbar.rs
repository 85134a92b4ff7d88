//! Keeps one item in the hand and the rest hidden, as items come and go.

use godot::classes::node::PhysicsInterpolationMode;
use godot::prelude::*;
use rust_character_core::kit::equipment::Hands;

use super::RustCharacterEquipment;
use super::item::RustCharacterItem;
use crate::animator::RustCharacterAnimator;
use crate::busy::{self, Busy};
use crate::discovery::alive;
use crate::kit::{NO_CHARACTER, cached_part, character_of};

impl RustCharacterEquipment {
    pub(super) fn enter(&mut self) {
        self.character = character_of(&self.to_gd().upcast());
        if self.character.is_none() {
            return self.report(NO_CHARACTER);
        }
        (self.is_stale, self.model_revision) = (true, None);
        self.wake();
    }

    pub(super) fn leave(&mut self) {
        self.restrain(None);
        self.give_attack_back();
        alive(&self.animator).into_iter().for_each(|animator| animator.bind().inner().hold(None));
        (self.character, self.animator, self.camera) = (None, None, None);
    }

    pub(super) fn animator(&mut self) -> Option<Gd<RustCharacterAnimator>> {
        cached_part(&mut self.animator, &alive(&self.character)?)
    }

    pub(super) fn tidy_hotbar(&mut self) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let items = self.get_items();
        let kept = alive(&self.item).filter(|held| items.contains(held));
        if kept.is_some() || (self.item.is_none() && items.is_empty()) {
            self.show_items();
        } else {
            self.take_up(items.front());
        }
    }

    pub(super) fn take_up(&mut self, item: Option<Gd<RustCharacterItem>>) {
        let _busy = Busy::new(self);
        // The change is made before any signal, so that a cast that a handler starts belongs to the new item.
        let (old, mut endings) = (alive(&self.item), Vec::new());
        self.hands.cancel_cast(&mut endings);
        (self.item, self.shown_ammo) = (item.filter(Gd::is_instance_valid), None);
        if self.item.is_none() {
            // With no item nothing counts the last use down.
            self.hands = Hands::default();
        }
        self.show_items();
        self.announce_events(old, endings);
        let item = alive(&self.item);
        self.signals().item_changed().emit(item.as_ref());
        self.announce();
    }

    pub(super) fn hide_props(&mut self) {
        let Some(animator) = self.animator().filter(|_| self.hide_model_props) else { return };
        if self.model_revision != animator.bind().inner().revision() {
            let props = animator.bind().inner().model().map(|model| model.hand_props()).unwrap_or_default();
            self.model_revision = animator.bind().inner().revision();
            props.into_iter().for_each(|mut prop| prop.hide());
        }
    }

    fn show_items(&mut self) {
        let (held, items, animator) = (alive(&self.item), self.get_items(), self.animator());
        self.wake();
        let _let_go = busy::let_go(self);
        for mut item in items.iter_shared() {
            // It is placed in every drawn frame.
            item.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            let is_held = Some(&item) == held.as_ref();
            item.set_visible(is_held);
        }
        if let Some(animator) = animator {
            let held = held.filter(Gd::is_instance_valid).and_then(|item| item.bind().to_held());
            animator.bind().inner().hold(held);
        }
    }
}

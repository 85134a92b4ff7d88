//! Saves and loads the hotbar.

use godot::global::Error;
use godot::prelude::*;
use rust_character_core::kit::equipment::ItemEvent;
use rust_character_core::kit::saves::SavedEquipment;

use super::RustCharacterEquipment;
use crate::kit::{decode, encode};

#[godot_api(secondary)]
impl RustCharacterEquipment {
    /// The held item, its cast, and each item's ammunition, for `load_state`. Items go by their nodes' names.
    #[func]
    fn save_state(&mut self) -> PackedByteArray {
        let held = self.get_held_item().map(|item| item.get_name().to_string());
        let items = self.get_items();
        let stocks =
            items.iter_shared().map(|item| (item.get_name().to_string(), item.bind().rules().1)).collect();
        encode(&SavedEquipment { held, hands: self.hands.clone(), stocks }, |problem| self.report(problem))
    }

    /// Goes back to what `save_state` returned, and emits the signals that bring a HUD up to date. Damaged bytes, or a
    /// saved item that is not there, return an error and change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let Some(saved) = decode::<SavedEquipment>(&bytes, |problem| self.report(problem)) else {
            return Error::ERR_INVALID_DATA;
        };
        let items = self.get_items();
        let named = |name: &String| items.iter_shared().find(|item| item.get_name() == name.as_str());
        if let Some((name, _)) = saved.stocks.iter().find(|(name, _)| named(name).is_none()) {
            self.report(format!(
                "the state was not loaded, because it has no item \"{name}\". Add the item first."
            ));
            return Error::ERR_DOES_NOT_EXIST;
        }
        for (name, ammo) in &saved.stocks {
            named(name).into_iter().for_each(|mut item| item.bind_mut().stock = Some(*ammo));
        }
        self.take_up(saved.held.as_ref().and_then(named).or(items.front()));
        self.events.extend(saved.hands.cast.clone().map(ItemEvent::CastStarted));
        // A flinch that is loaded with it is no new hit.
        (self.hands, self.is_flinching) = (saved.hands, true);
        self.announce();
        Error::OK
    }
}

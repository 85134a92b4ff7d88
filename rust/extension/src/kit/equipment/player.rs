//! Works the equipment from the player's input.

use godot::classes::control::MouseFilter;
use godot::classes::input::MouseMode;
use godot::classes::{Input, InputEvent};
use godot::global::MouseButton;
use godot::prelude::*;

use super::RustCharacterEquipment;
use crate::busy;
use crate::controller::RustCharacterController;
use crate::discovery::alive;
use crate::input::{self, Listener, Reader};

/// A press that comes too early is remembered for this many seconds.
const PRESS_BUFFER: f32 = 0.15;

#[derive(Default)]
pub struct Player {
    reader: Reader,
    /// The use action is down, and that press was meant for the item.
    is_pulling: bool,
    press_left: f32,
    ignores_press: bool,
    is_listening: bool,
    /// The controller's `input_attack`, while the equipment has taken it over.
    taken_action: Option<StringName>,
}

impl Player {
    /// The press that ends a pause or a cutscene is not meant for the item.
    pub fn ignore_pending_press(&mut self) {
        (self.ignores_press, self.is_pulling, self.press_left) = (true, false, 0.0);
    }
}

impl RustCharacterEquipment {
    pub(super) fn read_player(&mut self, character: &mut Gd<RustCharacterController>, dt: f32) {
        if !self.input_use.is_empty() && character.bind().get_input_attack() == self.input_use {
            self.player.taken_action = Some(self.input_use.clone());
            character.bind_mut().set_input_attack(StringName::default());
        }
        if !character.bind().input_enabled {
            return self.player.ignore_pending_press();
        }
        self.player.reader.device = character.bind().device();
        let this = self.to_gd();
        self.player.reader.look_for_text_box(&this);
        if !std::mem::replace(&mut self.player.is_listening, true) {
            busy::run_let_go(self, || input::listen(this.into_dyn().upcast()));
        }
        let reader = &mut self.player.reader;
        let slot = self.input_slots.0.iter_shared().position(|action| reader.is_just_pressed(&action));
        let [cycles, reloads, presses] = [&self.input_next_item, &self.input_reload, &self.input_use]
            .map(|action| reader.is_just_pressed(action));
        let holds = reader.is_held(&self.input_use);
        for problem in std::mem::take(&mut reader.problems) {
            self.report(problem);
        }
        if let Some(slot) = slot.or_else(|| cycles.then(|| self.next_slot())) {
            self.select(slot as i64);
        }
        if reloads {
            self.reload();
        }

        let presses = !std::mem::take(&mut self.player.ignores_press) && presses && !self.is_click_on_gui();
        self.player.is_pulling = holds && (presses || self.player.is_pulling);
        self.player.press_left = if presses { PRESS_BUFFER } else { self.player.press_left - dt };
        let repeats = self.player.is_pulling
            && self.get_held_item().is_some_and(|item| item.bind().rules().0.automatic);
        if (repeats || self.player.press_left > 0.0) && self.use_item() {
            self.player.press_left = 0.0;
        }
    }

    pub(super) fn give_attack_back(&mut self) {
        if let Some((action, mut character)) = self.player.taken_action.take().zip(alive(&self.character))
            && character.bind().get_input_attack().is_empty()
        {
            character.bind_mut().set_input_attack(action);
        }
    }

    fn next_slot(&self) -> usize {
        let (items, held) = (self.get_items(), alive(&self.item));
        items.iter_shared().position(|item| Some(item) == held).map_or(0, |slot| (slot + 1) % items.len())
    }

    fn is_click_on_gui(&self) -> bool {
        let (input, hovered) =
            (Input::singleton(), self.base().get_viewport().and_then(|view| view.gui_get_hovered_control()));
        input.is_mouse_button_pressed(MouseButton::LEFT)
            && input.get_mouse_mode() != MouseMode::CAPTURED
            && hovered.is_some_and(|control| control.get_mouse_filter() == MouseFilter::STOP)
    }
}

#[godot_dyn]
impl Listener for RustCharacterEquipment {
    fn event_arrived(&mut self, event: &Gd<InputEvent>) {
        if input::is_emulated(event) {
            self.player.reader.discount_touch(&self.input_use, event);
        }
    }

    fn event_unhandled(&mut self, _: &Gd<InputEvent>) -> bool {
        false
    }
}

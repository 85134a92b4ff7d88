//! Turns the player's input into the intent that a script would set.

use glam::{Vec2, Vec3};
use godot::classes::input::MouseMode;
use godot::classes::{Control, Input, InputEvent, InputEventMouseButton};
use godot::prelude::*;
use rust_character_core::intent::Intent;

use crate::input::{Reader, RustCharacterInputTap, is_emulated};

pub struct InputActions {
    pub forward: StringName,
    pub back: StringName,
    pub left: StringName,
    pub right: StringName,
    pub jump: StringName,
    pub sprint: StringName,
    pub crouch: StringName,
    pub attack: StringName,
    pub dodge: StringName,
    pub interact: StringName,
    pub lock_on: StringName,
    pub lock_left: StringName,
    pub lock_right: StringName,
    /// The last three are read only then.
    pub can_lock: bool,
}

impl Default for InputActions {
    fn default() -> Self {
        let [forward, back, left, right] =
            ["move_forward", "move_back", "move_left", "move_right"].map(Into::into);
        let [jump, sprint, crouch, attack, dodge, interact] =
            ["jump", "sprint", "crouch", "attack", "dodge", "interact"].map(Into::into);
        let [lock_on, lock_left, lock_right] = ["lock_on", "lock_left", "lock_right"].map(Into::into);
        Self {
            forward,
            back,
            left,
            right,
            jump,
            sprint,
            crouch,
            attack,
            dodge,
            interact,
            lock_on,
            lock_left,
            lock_right,
            can_lock: false,
        }
    }
}

impl InputActions {
    fn presses(&self) -> impl Iterator<Item = &StringName> {
        let locks = [&self.lock_on, &self.lock_left, &self.lock_right].into_iter().filter(|_| self.can_lock);
        [&self.jump, &self.attack, &self.dodge, &self.interact].into_iter().chain(locks)
    }
}

pub struct Commands {
    pub interact: bool,
    pub lock_on: bool,
    pub switch_to_right: Option<bool>,
}

/// Actions are polled, because touch controls and scripts press them with no event. The events only tell which
/// presses were meant for something else.
#[derive(Default)]
pub struct PlayerInput {
    pub actions: InputActions,
    pub reader: Reader,
    pub tap: Option<Gd<RustCharacterInputTap>>,
    /// The press that ends a pause or a cutscene is not meant for the character.
    pub ignores_presses: bool,
    /// The intent is the player's, to be dropped when the player loses control.
    is_steering: bool,
    /// `aim_direction` is the camera's, and not a script's.
    is_aiming: bool,
    /// Those of `InputActions::presses` that wait for a tick.
    pending: [bool; 7],
    polled_frame: Option<u64>,
    /// Actions pressed since the last tick by an event that the GUI or a script took.
    swallowed: Vec<StringName>,
    /// The current event presses a focused button, which does not mark it as handled.
    event_presses_button: bool,
}

impl PlayerInput {
    /// Up and down mean nothing without depth, and must not slow left and right.
    pub fn stick(&mut self, has_depth: bool) -> Vec2 {
        let (InputActions { forward, back, left, right, .. }, none) = (&self.actions, StringName::default());
        let [forward, back] = if has_depth { [forward, back] } else { [&none, &none] };
        self.reader.stick([left, right, forward, back])
    }

    /// Notes the presses of a frame, once, for the next tick to use. `frame` tells frames of one kind apart.
    pub fn poll_presses(&mut self, frame: u64) {
        if self.polled_frame.replace(frame) == Some(frame) {
            return;
        }
        let Self { actions, reader, swallowed, ignores_presses, pending, .. } = self;
        for (is_pending, action) in pending.iter_mut().zip(actions.presses()) {
            *is_pending = !*ignores_presses
                && (*is_pending || reader.is_just_pressed(action) && !swallowed.contains(action));
        }
        self.swallowed.clear();
        (self.is_steering, self.ignores_presses) = (true, false);
    }

    /// Puts the buttons and the camera's aim into `intent`. Gives the presses that are no part of it.
    pub fn read(&mut self, intent: &mut Intent, aim: Option<Vec3>) -> Commands {
        if std::mem::replace(&mut self.is_aiming, aim.is_some()) || aim.is_some() {
            intent.aim_direction = aim.unwrap_or_default();
        }
        let Self { actions, reader, .. } = self;
        [intent.jump_held, intent.sprint_held, intent.crouch_held] =
            [&actions.jump, &actions.sprint, &actions.crouch].map(|action| reader.is_held(action));
        let [jump, attack, dodge, interact, lock_on, lock_left, lock_right] =
            std::mem::take(&mut self.pending);
        intent.jump_pressed |= jump;
        intent.attack_pressed |= attack;
        intent.dodge_pressed |= dodge;
        self.is_steering = true;
        Commands { interact, lock_on, switch_to_right: (lock_left != lock_right).then_some(lock_right) }
    }

    /// Scripts may read the actions before the first tick would add them.
    pub fn add_default_bindings(&mut self) {
        let InputActions { forward, back, left, right, sprint, crouch, .. } = &self.actions;
        for action in [forward, back, left, right, sprint, crouch].into_iter().chain(self.actions.presses()) {
            self.reader.resolve(action);
        }
        self.reader.problems.clear();
    }

    /// Drops the intent if it is the player's.
    pub fn release(&mut self, intent: &mut Intent) {
        if std::mem::take(&mut self.is_steering) {
            (*intent, self.ignores_presses, self.pending) = (Intent::default(), true, [false; 7]);
        }
    }

    /// Takes the event's presses to be meant for something else, until `event_unhandled` says otherwise.
    pub fn event_arrived(&mut self, event: &Gd<InputEvent>, focus: Option<Gd<Control>>) {
        let InputActions { sprint, crouch, .. } = &self.actions;
        self.actions
            .presses()
            .chain([sprint, crouch])
            .filter(|_| self.is_steering && is_emulated(event))
            .for_each(|action| self.reader.discount_touch(action, event));
        self.event_presses_button =
            focus.is_some_and(|focus| focus.is_class("BaseButton")) && event.is_action("ui_accept");
        // With the mouse captured, a click cannot be meant for the crosshair that it lands on.
        if !(is_click(event) && Input::singleton().get_mouse_mode() == MouseMode::CAPTURED) {
            let mut pressed = self.pressed_by(event);
            pressed.retain(|action| !self.swallowed.contains(action));
            self.swallowed.extend(pressed);
        }
    }

    /// `awaits_click` while a click would capture the mouse again.
    pub fn event_unhandled(&mut self, event: &Gd<InputEvent>, awaits_click: bool) {
        if !(self.event_presses_button || awaits_click && is_click(event)) {
            let pressed = self.pressed_by(event);
            self.swallowed.retain(|action| !pressed.contains(action));
        }
    }

    fn pressed_by(&mut self, event: &Gd<InputEvent>) -> Vec<StringName> {
        let presses = self.actions.presses().filter(|_| self.is_steering && event.is_pressed());
        presses.filter(|action| self.reader.is_pressed_by(action, event)).cloned().collect()
    }
}

fn is_click(event: &Gd<InputEvent>) -> bool {
    event.clone().try_cast::<InputEventMouseButton>().is_ok()
}

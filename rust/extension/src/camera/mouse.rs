//! Captures the mouse. There is one mouse, and several rigs may want it in turn.

use godot::classes::display_server::Feature;
use godot::classes::input::MouseMode;
use godot::classes::{DisplayServer, Input};
use godot::prelude::*;

use crate::world;

/// The rig that captured it last, until it is freed.
#[derive(Default)]
struct Holder(Option<InstanceId>);

pub fn capture(rig: InstanceId) {
    world::with(|Holder(holder)| *holder = Some(rig));
    Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
}

pub fn free() {
    world::with(|Holder(holder)| *holder = None);
    Input::singleton().set_mouse_mode(MouseMode::VISIBLE);
}

/// Frees it, unless another rig has taken it over.
pub fn give_back(rig: InstanceId) {
    if world::with(|Holder(holder)| *holder) == Some(rig) {
        free();
    }
}

pub fn is_captured() -> bool {
    // A headless display has no mouse mode, yet a game's tests send it mouse events.
    if DisplayServer::singleton().has_feature(Feature::MOUSE) {
        Input::singleton().get_mouse_mode() == MouseMode::CAPTURED
    } else {
        world::with(|Holder(holder)| *holder).is_some()
    }
}

//! Tells the fingers that look around from those on a button or a stick.

use godot::classes::{InputEvent, InputEventScreenDrag, InputEventScreenTouch, TouchScreenButton, Viewport};
use godot::prelude::*;

#[derive(Default)]
pub struct Fingers {
    looking: Vec<i32>,
    /// How many buttons were down before the present event.
    buttons_down: usize,
}

impl Fingers {
    pub fn event_arrived(&mut self, event: &Gd<InputEvent>, viewport: &Gd<Viewport>) {
        if let Ok(touch) = event.clone().try_cast::<InputEventScreenTouch>() {
            self.looking.retain(|finger| *finger != touch.get_index());
            self.buttons_down = buttons_down(viewport);
        }
    }

    /// Gives the drag, if it is that of a finger that came down where nothing took it.
    pub fn event_unhandled(
        &mut self,
        event: &Gd<InputEvent>,
        viewport: &Gd<Viewport>,
    ) -> Option<Gd<InputEventScreenDrag>> {
        let touch = event.clone().try_cast::<InputEventScreenTouch>().ok();
        let is_free = |touch: &Gd<InputEventScreenTouch>| {
            touch.is_pressed() && buttons_down(viewport) <= self.buttons_down
        };
        self.looking.extend(touch.filter(is_free).map(|touch| touch.get_index()));
        event
            .clone()
            .try_cast::<InputEventScreenDrag>()
            .ok()
            .filter(|drag| self.looking.contains(&drag.get_index()))
    }
}

/// A TouchScreenButton does not mark its touch as handled. The engine keeps the nodes that hear input in a group.
fn buttons_down(viewport: &Gd<Viewport>) -> usize {
    let viewports = std::iter::successors(Some(viewport.clone()), |inner| inner.get_parent()?.get_viewport());
    let listeners = viewports
        .map(|each| viewport.get_tree().get_nodes_in_group(&format!("_vp_input{}", each.instance_id())));
    listeners
        .map(|nodes| {
            nodes
                .iter_shared()
                .filter_map(|node| node.try_cast::<TouchScreenButton>().ok())
                .filter(|button| button.is_pressed())
                .count()
        })
        .sum()
}

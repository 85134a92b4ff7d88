//! Hears input events for a node. A script's `_unhandled_input` would displace the node's own.

use godot::classes::node::InternalMode;
use godot::classes::{InputEvent, SubViewportContainer, Viewport, Window};
use godot::prelude::*;

pub trait Listener {
    /// An event reached the window. Nothing has seen it yet, and the game may be paused.
    fn event_arrived(&mut self, event: &Gd<InputEvent>);

    /// Neither the GUI nor a script took the event. Returns whether this does.
    fn event_unhandled(&mut self, event: &Gd<InputEvent>) -> bool;
}

#[derive(GodotClass)]
#[class(base = Node, init, internal)]
pub struct RustCharacterInputTap {
    listener: Option<DynGd<Node, dyn Listener>>,
    window: Option<Gd<Window>>,
    base: Base<Node>,
}

/// Gives `listener` a hidden child that passes events on to it.
pub fn listen(mut listener: DynGd<Node, dyn Listener>) -> Gd<RustCharacterInputTap> {
    let mut tap = RustCharacterInputTap::new_alloc();
    tap.bind_mut().listener = Some(listener.clone());
    // The first child hears an event last, after the scripts of its siblings.
    listener.add_child_ex(&tap).internal(InternalMode::FRONT).done();
    tap
}

/// Otherwise it has only the events that a script pushes into it.
pub fn hears_window(viewport: &Gd<Viewport>) -> bool {
    viewport.is_class("Window")
        || viewport.get_parent().is_some_and(|parent| parent.try_cast::<SubViewportContainer>().is_ok())
}

#[godot_api]
impl INode for RustCharacterInputTap {
    fn enter_tree(&mut self) {
        let gets_events = self.base().get_viewport().is_some_and(|viewport| hears_window(&viewport));
        self.window = self.base().get_window().filter(|_| gets_events);
        let callback = self.base().callable("_on_window_input");
        if let Some(window) = &mut self.window {
            window.connect("window_input", &callback);
        }
    }

    fn exit_tree(&mut self) {
        if let Some(mut window) = self.window.take() {
            window.disconnect("window_input", &self.base().callable("_on_window_input"));
        }
    }

    fn input(&mut self, event: Gd<InputEvent>) {
        if self.window.is_none() {
            self._on_window_input(event);
        }
    }

    fn unhandled_input(&mut self, event: Gd<InputEvent>) {
        let taken =
            self.listener.as_mut().is_some_and(|listener| listener.dyn_bind_mut().event_unhandled(&event));
        if let Some(mut viewport) = self.base().get_viewport().filter(|_| taken) {
            viewport.set_input_as_handled();
        }
    }
}

#[godot_api]
impl RustCharacterInputTap {
    #[func]
    fn _on_window_input(&mut self, event: Gd<InputEvent>) {
        if let Some(listener) = &mut self.listener {
            listener.dyn_bind_mut().event_arrived(&event);
        }
    }
}

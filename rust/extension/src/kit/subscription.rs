//! A connection to another node's signal, which a part takes along when it moves to another character.

use godot::prelude::*;

use crate::discovery::alive;

#[derive(Default)]
pub struct Subscription {
    source: Option<Gd<Node>>,
}

impl Subscription {
    /// Disconnects `handler` from the last source, and connects it to this one.
    pub fn move_to(&mut self, source: Option<Gd<impl Inherits<Node>>>, signal: &str, handler: &Callable) {
        if let Some(mut old) = alive(&self.source) {
            old.disconnect(signal, handler);
        }
        self.source = source.map(Gd::upcast);
        if let Some(new) = &mut self.source {
            new.connect(signal, handler);
        }
    }
}

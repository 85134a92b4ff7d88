//! Tells the user about a bad set-up, once.

use godot::prelude::*;

/// The problems that one node has reported.
#[derive(Default)]
pub struct Problems {
    reported: Vec<String>,
}

impl Problems {
    /// Warns with the node's name and `message`, which gives the cause and the fix. A repeat is silent.
    pub fn report(&mut self, node: &Gd<Node>, message: impl Into<String>) {
        let message = message.into();
        if self.reported.contains(&message) {
            return;
        }
        let name =
            if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() };
        godot_warn!("{} \"{name}\": {message}", node.get_class());
        self.reported.push(message);
    }
}

//! Keeps our nodes on the main thread, since physics queries and the caches of a crowd belong to it.

use std::sync::atomic::{AtomicBool, Ordering};

use godot::classes::Engine;
use godot::classes::node::ProcessThreadGroup;
use godot::prelude::*;

/// A crowd with a group for each character makes one mistake, not hundreds.
static HAS_WARNED: AtomicBool = AtomicBool::new(false);

/// Moves the node's whole process group, so that the scripts in it may still call the node.
pub fn keep_on_main(node: Gd<Node>) {
    let mut above = std::iter::successors(Some(node), |node| node.get_parent());
    let owner = above.find(|node| node.get_process_thread_group() != ProcessThreadGroup::INHERIT);
    let Some(mut owner) = owner.filter(|owner| {
        owner.get_process_thread_group() == ProcessThreadGroup::SUB_THREAD
            && owner.is_inside_tree()
            && !Engine::singleton().is_editor_hint()
    }) else {
        return;
    };
    // The engine takes the change only from the main thread, and not from a node that is being notified.
    owner.call_deferred("set_process_thread_group", vslice![ProcessThreadGroup::MAIN_THREAD]);
    if !HAS_WARNED.swap(true, Ordering::Relaxed) {
        godot_warn!(
            "Rust Character: \"{}\" is a Sub Thread process group with a character in it, so it and any like it run on \
             the main thread. Set its Process > Thread Group to Inherit or Main Thread.",
            owner.get_name()
        );
    }
}

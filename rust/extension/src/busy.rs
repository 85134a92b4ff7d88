//! Lets a script `free()` a node, or its parent, from inside that node's own signal or hook. gdext aborts the game if
//! a node is destroyed while it is borrowed, so such a node leaves the tree at once and is destroyed a little later.

use std::cell::RefCell;

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;

thread_local! {
    /// The addresses of the busy nodes, innermost last.
    static BUSY: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

/// Marks a node as busy until it is dropped.
pub struct Busy(());

/// Until the result is dropped, scripts may call the node, and free it.
pub fn let_go<T: WithBaseField>(node: &mut T) -> impl Sized {
    (Busy::new(node), node.base_mut())
}

impl Busy {
    /// For a method that emits signals.
    pub fn new<T>(node: &T) -> Self {
        BUSY.with_borrow_mut(|busy| busy.push(std::ptr::from_ref(node).addr()));
        Self(())
    }

    /// For the start of `on_notification`.
    pub fn notified<T: WithBaseField + Inherits<Node>>(node: &T, what: impl Into<i32>) -> Self {
        let is_busy = || BUSY.with_borrow(|busy| busy.contains(&std::ptr::from_ref(node).addr()));
        if what.into() == i32::from(NodeNotification::PREDELETE) && is_busy() {
            let mut node = node.to_gd().upcast::<Node>();
            node.cancel_free();
            node.queue_free();
        }
        Self::new(node)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.with_borrow_mut(Vec::pop);
    }
}

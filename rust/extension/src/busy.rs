//! Lets a script `free()` a node, or its parent, from inside that node's own signal or hook. gdext aborts the game if
//! a node is destroyed while it is borrowed, so such a node leaves the tree at once and is destroyed a little later.

use std::cell::RefCell;

use godot::classes::notify::NodeNotification;
use godot::obj::WithBaseField;
use godot::prelude::*;
use godot::sys::GDExtensionObjectPtr;

use crate::threads;

thread_local! {
    /// The busy nodes of this thread's call stack, innermost last.
    static BUSY: RefCell<Vec<GDExtensionObjectPtr>> = const { RefCell::new(Vec::new()) };
}

/// Marks a node as busy until it is dropped.
pub struct Busy(());

/// Until the result is dropped, scripts may call the node, and free it.
pub fn let_go<T: WithBaseField>(node: &mut T) -> impl Sized {
    (Busy::new(node), node.base_mut())
}

pub fn run_let_go<T: WithBaseField, R>(node: &mut T, run: impl FnOnce() -> R) -> R {
    let _let_go = let_go(node);
    run()
}

impl Busy {
    /// For a method that emits signals.
    pub fn new(node: &impl WithBaseField) -> Self {
        Self::at(node.base_field().obj_sys())
    }

    /// For code that runs scripts on behalf of a node that it has not borrowed.
    pub fn of<T: GodotClass>(node: &Gd<T>) -> Self {
        Self::at(node.obj_sys())
    }

    /// For the start of `handler`, the class's `on_notification`. None on a worker thread, which must leave it at that.
    pub fn notified<T, N>(node: &T, what: N, handler: fn(&mut T, N)) -> Option<Self>
    where
        T: WithBaseField + Inherits<Node>,
        N: Into<i32> + Copy + Send + Sync + 'static,
    {
        let is_busy = || BUSY.with_borrow(|busy| busy.contains(&node.base_field().obj_sys()));
        let this = || node.to_gd().upcast::<Node>();
        match NodeNotification::from(what.into()) {
            NodeNotification::PREDELETE if is_busy() => {
                this().cancel_free();
                this().queue_free();
            }
            NodeNotification::ENTER_TREE => threads::keep_on_main(this()),
            NodeNotification::PROCESS | NodeNotification::PHYSICS_PROCESS
                if !godot::init::is_main_thread() =>
            {
                threads::defer_to_main(&this(), move |id| {
                    let node = Gd::<T>::try_from_instance_id(id).ok();
                    node.filter(|node| node.clone().upcast::<Node>().is_inside_tree())
                        .iter_mut()
                        .for_each(|node| handler(&mut node.bind_mut(), what));
                });
                return None;
            }
            _ => {}
        }
        Some(Self::new(node))
    }

    fn at(object: GDExtensionObjectPtr) -> Self {
        BUSY.with_borrow_mut(|busy| busy.push(object));
        Self(())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        BUSY.with_borrow_mut(Vec::pop);
    }
}

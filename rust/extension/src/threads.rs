//! Keeps our nodes on the main thread, since physics queries and the caches of a crowd belong to it.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::classes::Engine;
use godot::classes::node::ProcessThreadGroup as Group;
use godot::prelude::*;

/// A crowd with a group for each character makes one mistake, not hundreds.
static HAS_WARNED: AtomicBool = AtomicBool::new(false);
static WORKERS: Mutex<()> = Mutex::new(());

thread_local! {
    static HAS_TURN: Cell<bool> = const { Cell::new(false) };
}

/// For a node that is entering the tree. It takes its children along, so that their scripts may still call it.
pub fn keep_on_main(mut node: Gd<Node>) {
    let above = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    let group = above.map(|node| node.get_process_thread_group()).find(|group| *group != Group::INHERIT);
    if group != Some(Group::SUB_THREAD) || Engine::singleton().is_editor_hint() {
        return;
    }
    // The engine's setter takes every child that inherits to be in the tree already, and crashes if it is not.
    let mut children: Vec<_> = node.get_children_ex().include_internal(true).done().iter_shared().collect();
    children.retain(|child| child.get_process_thread_group() == Group::INHERIT && !child.is_inside_tree());
    children.iter_mut().for_each(|child| child.set_process_thread_group(Group::MAIN_THREAD));
    node.set_process_thread_group(Group::MAIN_THREAD);
    children.iter_mut().for_each(|child| child.set_process_thread_group(Group::INHERIT));
    warn(&node);
}

/// For a node whose group was changed after it entered. Changing it back would cut its grandchildren off.
pub fn defer_to_main(node: &Gd<Node>, run: impl Fn(InstanceId) + Send + Sync + 'static) {
    let id = node.instance_id();
    callable("run_on_main", move || run(id)).call_deferred(&[]);
    warn(node);
}

/// One that any thread may call.
pub fn callable(name: &'static str, run: impl Fn() + Send + Sync + 'static) -> Callable {
    #[cfg(feature = "threads")]
    return Callable::from_sync_fn(name, move |_| run());
    #[cfg(not(feature = "threads"))]
    return Callable::from_fn(name, move |_| run());
}

/// Scripts in sub-thread groups may call our nodes. The main thread waits for those groups, so taking turns is enough.
pub struct Turn(Option<MutexGuard<'static, ()>>);

impl Turn {
    pub fn take() -> Self {
        let must_wait = !godot::init::is_main_thread() && !HAS_TURN.replace(true);
        Self(must_wait.then(|| WORKERS.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if self.0.is_some() {
            HAS_TURN.set(false);
        }
    }
}

fn warn(node: &Node) {
    if !HAS_WARNED.swap(true, Ordering::Relaxed) {
        godot_warn!(
            "{} \"{}\": it is in a Sub Thread process group, so it and any like it run on the main thread. Set the \
             group's Process > Thread Group to Inherit or Main Thread.",
            node.get_class(),
            node.get_name()
        );
    }
}

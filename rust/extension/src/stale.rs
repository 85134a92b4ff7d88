//! A flag for signals to set. It borrows no node, so they may come at any time and from any thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

#[derive(Clone, Default)]
pub struct Stale(Arc<AtomicBool>);

impl Stale {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn take(&self) -> bool {
        self.get() && self.0.swap(false, Ordering::Relaxed)
    }

    /// Sets the flag, whatever it is called with.
    pub fn alarm(&self) -> Callable {
        let flag = self.clone();
        Callable::from_sync_fn("mark_stale", move |_| flag.set())
    }
}

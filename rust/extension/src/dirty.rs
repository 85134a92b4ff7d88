//! A flag for signals to set. It borrows no node, so they may come at any time and from any thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use godot::prelude::*;

use crate::world::Span;

#[derive(Clone, Default)]
pub struct DirtyFlag(Arc<AtomicBool>);

impl DirtyFlag {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn span(&self) -> Span {
        Span::of(&*self.0)
    }

    pub fn take(&self) -> bool {
        self.get() && self.0.swap(false, Ordering::Relaxed)
    }

    /// Sets the flag on each of the signals, until the result is dropped.
    pub fn watch(&self, signals: impl IntoIterator<Item = (Gd<Object>, &'static str)>) -> Watch {
        let flag = self.clone();
        let handler = crate::threads::callable("set_dirty", move || flag.set());
        let mut signals: Vec<_> = signals.into_iter().collect();
        signals.retain_mut(|(source, signal)| {
            !source.is_connected(*signal, &handler)
                && source.connect(*signal, &handler) == godot::global::Error::OK
        });
        Watch { signals, handler }
    }
}

pub struct Watch {
    signals: Vec<(Gd<Object>, &'static str)>,
    handler: Callable,
}

impl Drop for Watch {
    fn drop(&mut self) {
        for (source, signal) in self.signals.iter_mut().filter(|(source, _)| source.is_instance_valid()) {
            if source.is_connected(*signal, &self.handler) {
                source.disconnect(*signal, &self.handler);
            }
        }
    }
}

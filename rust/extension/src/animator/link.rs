//! What an animator and its controller tell each other on every tick. Borrowing the node would cost system calls.

use std::cell::Cell;

use glam::Vec2;

use crate::stale::Stale;

#[derive(Default)]
pub struct Link {
    /// The last tick's, until the animator takes it.
    pub movement: Cell<Option<Movement>>,
    /// Set when the set-up may have changed.
    pub(super) stale: Stale,
    /// Counts the set-ups that have been made.
    pub(super) setups: Cell<u32>,
}

impl Link {
    /// Changes whenever the animator's `model_facts` may have.
    pub fn revision(&self) -> u32 {
        self.setups.get().wrapping_add(self.stale.get().into())
    }
}

#[derive(Clone, Copy, Default)]
pub struct Movement {
    /// In the facing frame, in metres per second.
    pub velocity: Vec2,
    pub turn_rate: f32,
    /// Posed in every frame, whatever `lod_enabled` says.
    pub is_full_quality: bool,
}

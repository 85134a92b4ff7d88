//! Decides in which frames a model is posed.

use std::sync::atomic::{AtomicU32, Ordering};

use glam::Vec3;
use rust_character_core::lod::{Detail, UpdateRate, Visibility};

use super::instance::ModelInstance;
use crate::world;

/// Nothing announces a connection to the tree's signals, or a script's write to a bone. This often, in frames, the
/// one is looked for and the other undone.
const REVIEW_FRAMES: u8 = 32;

static ANIMATORS_MADE: AtomicU32 = AtomicU32::new(0);

pub struct PoseLod {
    pub lod_enabled: bool,
    /// Whether the model's pose is older than the state.
    pub is_behind: bool,
    /// Where the model last was, in world space.
    pub position: Vec3,
    pub rate: UpdateRate,
    /// A crowd that spawns together is reviewed in turns.
    frames_to_review: u8,
    is_review_forced: bool,
}

impl Default for PoseLod {
    fn default() -> Self {
        let number = ANIMATORS_MADE.fetch_add(1, Ordering::Relaxed);
        let (rate, turn) = (UpdateRate::new(number), number as u8 % REVIEW_FRAMES);
        Self {
            lod_enabled: true,
            is_behind: false,
            position: Vec3::ZERO,
            rate,
            frames_to_review: turn,
            is_review_forced: true,
        }
    }
}

impl PoseLod {
    /// Counts a frame.
    pub fn is_review_due(&mut self) -> bool {
        let is_due = self.frames_to_review == 0;
        self.frames_to_review = if is_due { REVIEW_FRAMES } else { self.frames_to_review } - 1;
        std::mem::take(&mut self.is_review_forced) || is_due
    }

    pub fn review_now(&mut self) {
        self.is_review_forced = true;
    }

    pub fn detail(&self) -> Detail {
        self.rate.visibility().detail
    }

    pub fn visibility(&self, model: &ModelInstance) -> Visibility {
        world::visibility_at(&model.nodes.model, self.position, model.height)
    }
}

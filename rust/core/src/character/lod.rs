//! Level of detail for movement: how much of a tick a character can do without.

use glam::Vec3;

use super::{Character, Speeds};
use crate::intent::Intent;
use crate::movement::{Motion, MovementDetail};

/// On the fast path the engine's settings hardly matter, and are read this often, in ticks.
const REVIEW_TICKS: u32 = 8;
/// Nothing announces a change to a collider's size or place, so it is measured again this often, in reviews.
const MEASURE_REVIEWS: u32 = 8;

/// What must stay the same for a tick to be a repeat of the last.
pub type TickConditions = (Intent, Speeds, f32);

#[derive(Debug, Default)]
pub struct MovementLod {
    pub detail: MovementDetail,
    ticks_to_review: u32,
    reviews: u32,
    repeatable: Option<TickConditions>,
}

impl MovementLod {
    /// Whether this tick may take for granted what rarely changes.
    pub fn is_routine(&self, motion: &Motion) -> bool {
        motion.fast_step().is_some() && self.ticks_to_review > 0
    }

    pub fn measures_collider(&self) -> bool {
        self.ticks_to_review == 0 && self.reviews.is_multiple_of(MEASURE_REVIEWS)
    }

    /// `finest` is the most that its circumstances let it save, and `is_far` asks the cameras.
    pub fn choose(&mut self, motion: &Motion, finest: MovementDetail, is_far: impl FnOnce() -> bool) {
        self.detail = match finest {
            MovementDetail::LookAhead if self.is_routine(motion) && self.detail != MovementDetail::Exact => {
                self.detail
            }
            MovementDetail::LookAhead if !is_far() => MovementDetail::EachTick,
            _ => finest,
        };
    }

    /// The engine works out a body's gravity only while it is being moved, so a resting one is touched now and then.
    pub fn must_wake_body(&self, motion: &Motion) -> bool {
        self.detail == MovementDetail::LookAhead || !self.is_routine(motion)
    }

    /// `conditions` are those of a tick that neither turned the character nor caused an event.
    pub fn end_tick(&mut self, character: &Character, conditions: Option<TickConditions>) {
        self.reviews = self.reviews.wrapping_add((self.ticks_to_review == 0).into());
        self.ticks_to_review = self.ticks_to_review.checked_sub(1).unwrap_or(REVIEW_TICKS - 1);
        self.repeatable =
            conditions.filter(|_| self.detail == MovementDetail::LookAhead && character.is_calm());
    }

    pub fn repeatable(&self) -> Option<TickConditions> {
        self.repeatable
    }

    pub fn forbid_repeat(&mut self) {
        self.repeatable = None;
    }

    /// The whole tick of a character whose way is known to be clear. Gives its new position, if the way goes on.
    pub fn repeat(&mut self, motion: &mut Motion) -> Option<Vec3> {
        let position = motion.repeat_step()?;
        self.ticks_to_review = self.ticks_to_review.saturating_sub(1);
        Some(position)
    }
}

//! Hit points.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Health {
    pub current: f32,
    pub most: f32,
}

impl Health {
    pub fn full(most: f32) -> Self {
        Self { current: most, most }
    }

    pub fn is_dead(&self) -> bool {
        self.current <= 0.0
    }

    pub fn is_valid(&self) -> bool {
        self.most > 0.0 && self.most.is_finite() && (0.0..=self.most).contains(&self.current)
    }

    /// Returns how much was lost.
    pub fn hurt(&mut self, amount: f32) -> f32 {
        let lost = amount.min(self.current);
        self.current -= lost;
        lost
    }

    /// Returns how much was gained. The dead gain nothing.
    pub fn heal(&mut self, amount: f32) -> f32 {
        let before = self.current;
        if !self.is_dead() {
            self.current = (before + amount).min(self.most);
        }
        self.current - before
    }

    /// Keeps the share that is left.
    pub fn resize(&mut self, most: f32) {
        *self = Self { current: self.current / self.most * most, most };
    }
}

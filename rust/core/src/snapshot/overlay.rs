//! What scripts have asked of an animator on top of what the character does: a stance and layers, by name.

use serde::{Deserialize, Serialize};

use super::{Flags, Number};
use crate::settings::LARGEST;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Overlay {
    /// None is standing.
    pub stance: Option<String>,
    /// From the lowest up.
    pub layers: Vec<SavedLayer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedLayer {
    pub name: String,
    pub clip: String,
    pub mask: String,
    /// Whether it plays once, is additive, and is steady.
    pub flags: Flags<3>,
    pub fade: Number,
    pub weight: Number,
    pub speed: Number,
    /// In seconds of the clip.
    pub time: Number,
}

impl Overlay {
    pub const MOST_LAYERS: usize = 16;

    pub fn is_possible(&self) -> bool {
        self.layers.len() <= Self::MOST_LAYERS && self.layers.iter().all(SavedLayer::is_possible)
    }
}

impl SavedLayer {
    pub fn is_possible(&self) -> bool {
        [self.fade, self.speed, self.time].iter().all(|value| (0.0..=LARGEST).contains(&value.0))
            && (0.0..=1.0).contains(&self.weight.0)
    }

    /// Whether it differs at most in its weight, its speed and its time.
    pub fn plays_like(&self, other: &Self) -> bool {
        (&self.name, &self.clip, &self.mask, self.flags)
            == (&other.name, &other.clip, &other.mask, other.flags)
    }
}

//! The kit's state as bytes. A change to any struct that is stored needs a new version of its format.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::awareness::Bucket;
use super::brain::Brain;
use super::equipment::{Ammo, Hands};
use super::health::Health;
use crate::snapshot::Saved;

impl Saved for Health {
    const TAG: u8 = b'H';
    const VERSION: u8 = 1;
    type Previous = Self;

    fn is_possible(&self) -> bool {
        self.is_valid()
    }
}

/// Items go by their nodes' names.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedEquipment {
    pub held: Option<String>,
    pub hands: Hands,
    pub stocks: Vec<(String, Ammo)>,
}

impl Saved for SavedEquipment {
    const TAG: u8 = b'E';
    const VERSION: u8 = 1;
    type Previous = Self;

    fn is_possible(&self) -> bool {
        self.hands.is_valid()
    }
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedBrain {
    pub brain: Option<Brain>,
    pub bucket: Bucket,
    pub seen: Option<Vec3>,
    /// Paths from the brain to the source of the last stimulus, and to the user's state that has control.
    pub source: Option<String>,
    pub custom: Option<String>,
}

impl Saved for SavedBrain {
    const TAG: u8 = b'B';
    const VERSION: u8 = 1;
    type Previous = Self;

    fn is_possible(&self) -> bool {
        self.brain.is_none_or(|brain| brain.is_valid())
            && self.bucket.is_valid()
            && self.seen.is_none_or(Vec3::is_finite)
    }
}

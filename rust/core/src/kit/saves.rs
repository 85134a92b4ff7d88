//! The kit's state as bytes. A change to any struct that is stored needs a new version of its format.

use glam::Vec3;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::awareness::Bucket;
use super::brain::Brain;
use super::equipment::{Ammo, Hands};
use super::health::Health;
use crate::snapshot::{Format, Refusal};

pub trait Saved: Serialize + DeserializeOwned {
    const FORMAT: Format;

    fn is_possible(&self) -> bool;

    fn to_bytes(&self) -> Result<Vec<u8>, Refusal> {
        Self::FORMAT.encode(self)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Refusal> {
        Some(Self::FORMAT.decode(bytes)?).filter(Self::is_possible).ok_or(Refusal::BadValue)
    }
}

impl Saved for Health {
    const FORMAT: Format = Format { tag: b'H', version: 1 };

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
    const FORMAT: Format = Format { tag: b'E', version: 1 };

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
    const FORMAT: Format = Format { tag: b'B', version: 1 };

    fn is_possible(&self) -> bool {
        self.brain.is_none_or(|brain| brain.is_valid())
            && self.bucket.is_valid()
            && self.seen.is_none_or(Vec3::is_finite)
    }
}

//! A camera's view as it is stored.

use serde::{Deserialize, Serialize};

use super::{Number, Saved};
use crate::settings::LARGEST;

#[derive(Serialize, Deserialize)]
pub struct SavedView {
    pub yaw: Number,
    pub pitch: Number,
    pub distance: Number,
    pub shoulder_offset: Number,
    pub pan: [Number; 2],
}

impl Saved for SavedView {
    const TAG: u8 = b'V';
    const VERSION: u8 = 1;
    type Previous = Self;

    fn is_possible(&self) -> bool {
        (0.0..=LARGEST).contains(&self.distance.0) && self.shoulder_offset.0.abs() <= LARGEST
    }
}

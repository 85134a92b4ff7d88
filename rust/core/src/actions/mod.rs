//! Actions, such as attacks. They count their own time, so they end the same with or without a model.

mod state;

use serde::{Deserialize, Serialize};

pub use self::state::StateName;
use crate::settings::choice;

choice! {
    /// What the feet do during an action.
    Footwork {
        /// Planted if it starts from a stand, and free if it starts on the move.
        BySpeed,
        Planted,
        Free,
    }
}

/// An index into a character's list of actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EndReason {
    Finished,
    Hit,
    Died,
}

impl EndReason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Finished => "finished",
            Self::Hit => "hit",
            Self::Died => "died",
        }
    }
}

/// An action in progress.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Running {
    pub id: ActionId,
    pub remaining: f32,
    pub planted: bool,
}

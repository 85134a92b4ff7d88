//! The states that a character can be in.

use crate::settings::choice;

choice! {
    StateName { Idle, Move, Air, Attack, Flinch, Dead }
}

impl StateName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Move => "move",
            Self::Air => "air",
            Self::Attack => "attack",
            Self::Flinch => "flinch",
            Self::Dead => "dead",
        }
    }
}

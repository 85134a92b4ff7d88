//! The states that a character can be in.

use crate::settings::choice;

choice! {
    StateName { Idle, Move, Air, Attack, Flinch, CrouchIdle, CrouchMove, CrouchAttack, CrouchFlinch, Dodge, Dead, Action,
        Mantle, Hang, Climb, Swim, Slide, Ragdoll, GetUp }
}

impl StateName {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Move => "move",
            Self::Air => "air",
            Self::Attack => "attack",
            Self::Flinch => "flinch",
            Self::CrouchIdle => "crouch_idle",
            Self::CrouchMove => "crouch_move",
            Self::CrouchAttack => "crouch_attack",
            Self::CrouchFlinch => "crouch_flinch",
            Self::Dodge => "dodge",
            Self::Dead => "dead",
            Self::Action => "action",
            Self::Mantle => "mantle",
            Self::Hang => "hang",
            Self::Climb => "climb",
            Self::Swim => "swim",
            Self::Slide => "slide",
            Self::Ragdoll => "ragdoll",
            Self::GetUp => "get_up",
        }
    }

    /// The same activity in the crouched stance.
    pub fn crouched(self) -> Self {
        match self {
            Self::Idle => Self::CrouchIdle,
            Self::Move => Self::CrouchMove,
            Self::Attack => Self::CrouchAttack,
            Self::Flinch => Self::CrouchFlinch,
            other => other,
        }
    }
}

//! What happened in a tick, in order. The engine turns these into animation and signals afterwards.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::actions::{ActionId, EndReason, Part, StateName};

/// The part of a jump or a fall that the model shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum AirPhase {
    #[default]
    Move,
    Jump,
    Fall,
    Land,
}

/// How far a character is in water.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Immersion {
    #[default]
    Dry,
    Wet,
    Submerged,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Event {
    /// Both are `Action` when one action with a state of its own follows another.
    StateChanged {
        from: StateName,
        to: StateName,
    },
    Jumped,
    Landed {
        impact_speed: f32,
    },
    AirPhaseChanged(AirPhase),
    StanceChanged {
        crouched: bool,
    },
    /// One of its clips begins.
    ActionShown {
        action: ActionId,
        part: Part,
        /// Seconds into it.
        elapsed: f32,
        whole_body: bool,
    },
    ActionStarted {
        action: ActionId,
    },
    /// `index` is into the action's events.
    ActionEvent {
        action: ActionId,
        index: usize,
    },
    ActionEnded {
        action: ActionId,
        reason: EndReason,
    },
    /// `from` points at the attacker, or is zero.
    Flinched {
        from: Vec3,
    },
    ImmersionChanged {
        from: Immersion,
        to: Immersion,
    },
    Died,
    Revived,
}

impl Event {
    /// The action that it is about.
    pub fn action_mut(&mut self) -> Option<&mut ActionId> {
        match self {
            Self::ActionShown { action, .. }
            | Self::ActionStarted { action }
            | Self::ActionEvent { action, .. }
            | Self::ActionEnded { action, .. } => Some(action),
            _ => None,
        }
    }
}

pub type Events = Vec<Event>;

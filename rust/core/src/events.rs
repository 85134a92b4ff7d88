//! What happened in a tick, in order. The engine turns these into animation and signals afterwards.

use crate::actions::{ActionId, EndReason, StateName};
use crate::movement::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    StateChanged {
        from: StateName,
        to: StateName,
    },
    Jumped,
    Landed {
        impact_speed: f32,
    },
    /// The part of a jump or a fall that the model should now show.
    Staged(Stage),
    ActionStarted {
        action: ActionId,
        planted: bool,
    },
    ActionEnded {
        action: ActionId,
        reason: EndReason,
    },
    Flinched,
    Died,
    Revived,
}

pub type Events = Vec<Event>;

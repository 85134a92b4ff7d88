//! States, the meaning of each input in them, and actions such as attacks and dodges.
//!
//! An action counts its own time, so it ends the same whether or not it is shown, and nothing of it is left
//! to fire after an interruption.

mod action;
mod library;
mod state;
mod table;

pub use self::action::{
    Action, ActionId, ActionKind, EndReason, Homing, Part, Running, TimedEvent, WIND_UP, Windows,
};
pub use self::library::{ActionAnimation, ActionLibrary, ActionSource, ActionSpec, ClipTiming, DODGE};
pub use self::state::StateName;
pub use self::table::{Input, InputRules, InputTable, Meaning};
pub use crate::settings::movement::Footwork;

//! States, the meaning of each input in them, and actions such as attacks and dodges.
//!
//! An action counts its own time, so it ends the same with or without a model, and nothing of it is left
//! to fire after an interruption.

mod action;
mod state;
mod table;

pub use self::action::{Action, ActionId, EndReason, Footwork, Running, TimedEvent};
pub use self::state::StateName;
pub use self::table::{Input, InputRules, InputTable, Meaning};

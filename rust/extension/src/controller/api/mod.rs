//! The controller's methods. Its parts do the work, and these put them in order.

mod changes;
mod commands;
mod constants;
mod editor;
mod host;
mod lifecycle;
mod player;
mod replication;
mod saving;
mod signals;
mod targeting;
mod tick;
mod traversal;
mod tuning;

pub use self::changes::Relocations;
pub use self::replication::ControlOverride;
use super::RustCharacterController;

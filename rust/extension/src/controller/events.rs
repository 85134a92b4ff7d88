//! What has happened to a character and is yet to be announced.

use rust_character_core::actions::ActionLibrary;
use rust_character_core::character::Character;
use rust_character_core::events::{Event, Events};
use rust_character_core::net::Cue;

#[derive(Default)]
pub struct EventQueue {
    pub pending: Events,
    /// While a tick or an announcement is under way, new events wait their turn.
    pub is_held: bool,
    /// What a server has yet to tell onlookers. None anywhere else.
    pub cues: Option<Vec<Cue>>,
    /// During a rollback, the character that the model still shows.
    pub before_rollback: Option<Box<Character>>,
}

impl EventQueue {
    pub fn is_resimulating(&self) -> bool {
        self.before_rollback.is_some()
    }

    /// Whether the caller is to announce the pending events. It must then clear `is_held`.
    pub fn begin_announcing(&mut self) -> bool {
        if self.is_resimulating() {
            self.pending.clear();
        }
        !self.pending.is_empty() && !std::mem::replace(&mut self.is_held, true)
    }

    pub fn note_cue(&mut self, mut event: Event, library: &ActionLibrary) {
        if let Some(cues) = &mut self.cues {
            let action = event.action_mut().map(|id| library.name(*id).to_owned());
            cues.push(Cue { event, action });
        }
    }
}

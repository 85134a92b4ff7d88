//! What has happened to a character and is yet to be announced.

use rust_character_core::actions::{ActionId, ActionLibrary, StateName};
use rust_character_core::character::Character;
use rust_character_core::events::{Event, Events};
use rust_character_core::net::Cue;
use rust_character_core::snapshot::Overlay;

#[derive(Default)]
pub struct EventQueue {
    pub pending: Events,
    /// While a tick or an announcement is under way, new events wait their turn.
    pub is_held: bool,
    /// What a server has yet to tell onlookers. None anywhere else.
    pub cues: Option<Vec<Cue>>,
    /// During a rollback, the character that the model still shows.
    pub before_rollback: Option<Box<Character>>,
    /// The layers and the stance of the last state that was loaded in it.
    pub loaded_overlay: Option<Box<Overlay>>,
    /// Of the actions with a state of their own, the last that ended and the last that started.
    activities: [Option<ActionId>; 2],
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

    /// The names that scripts know the states of a change by. It must be given every event, in order.
    pub fn name_states<'a>(&mut self, event: Event, library: &'a ActionLibrary) -> Option<[&'a str; 2]> {
        let has_state = |id| !library.animation(id).state.is_empty();
        match event {
            Event::ActionEnded { action, .. } if has_state(action) => self.activities[0] = Some(action),
            Event::ActionStarted { action } if has_state(action) => self.activities[1] = Some(action),
            Event::StateChanged { from, to } => {
                let states: [StateName; 2] = [from, to];
                return Some([0, 1].map(|end| library.state_name(states[end], self.activities[end])));
            }
            _ => {}
        }
        None
    }

    pub fn note_cue(&mut self, mut event: Event, library: &ActionLibrary) {
        if let Some(cues) = &mut self.cues {
            let action = event.action_mut().map(|id| library.name(*id).to_owned());
            cues.push(Cue { event, action });
        }
    }
}

//! The character on the server: it runs the owner's commands, and tells everyone the result.

use godot::prelude::*;
use rust_character_core::intent::TickInput;
use rust_character_core::net::{self, Command, Cue, Inbox, STATE_RATE, State};

use super::overlay::SharedOverlay;
use super::{CUES, Link, OVERLAY, SERVER, STATE, tick_rate};
use crate::controller::RustCharacterController;

#[derive(Default)]
pub struct Server {
    owner: i32,
    inbox: Inbox,
    subscribers: Vec<i32>,
    cues: Vec<(u32, Cue)>,
    overlay: SharedOverlay,
    /// The owner's newest, until the next state is sent.
    owners_overlay: Option<Vec<u8>>,
    /// The subscribers that have yet to be told the overlay.
    newcomers: Vec<i32>,
    tick: u32,
}

impl Server {
    pub fn handed_to(self, owner: i32) -> Self {
        Self { owner, inbox: Inbox::default(), ..self }
    }

    pub fn subscribe(&mut self, peer: i32) {
        if peer == self.owner {
            self.inbox.restart();
        }
        if !self.subscribers.contains(&peer) {
            self.subscribers.push(peer);
        }
        if !self.newcomers.contains(&peer) {
            self.newcomers.push(peer);
        }
    }

    pub fn receive_overlay(&mut self, sender: i32, packet: &[u8]) {
        if sender == self.owner {
            self.owners_overlay = Some(packet.to_vec());
        }
    }

    pub fn receive(&mut self, sender: i32, packet: &[u8]) {
        if sender == self.owner {
            self.inbox.receive(packet, tick_rate());
        }
    }

    pub fn tick(&mut self, character: &mut Gd<RustCharacterController>, link: &mut Link, dt: f32) {
        self.tick += 1;
        let mut character = character.bind_mut();
        if self.owner != SERVER {
            for command in self.inbox.advance(tick_rate()) {
                run(&mut character, command, dt);
            }
        }
        self.cues.extend(character.take_cues().into_iter().map(|cue| (self.tick, cue)));
        if self.tick.is_multiple_of(tick_rate().interval(STATE_RATE)) {
            self.broadcast(&mut character, link);
        }
    }

    /// A change made here wins over the owner's, and the owner's is not sent back to it.
    fn share_overlay(&mut self, character: &RustCharacterController, link: &mut Link) {
        let is_own = self.overlay.take_change(character).is_some();
        let owners = self.owners_overlay.take().filter(|_| !is_own);
        let is_owners = owners.is_some_and(|packet| self.overlay.receive(&packet, character));
        let newcomers = std::mem::take(&mut self.newcomers);
        let Some(overlay) = character.overlay() else { return };
        for &peer in &self.subscribers {
            let is_new = newcomers.contains(&peer) && (peer != self.owner || overlay != Default::default());
            if is_own || is_new || (is_owners && peer != self.owner) {
                link.send(peer, OVERLAY, &net::encode(&overlay));
            }
        }
    }

    fn broadcast(&mut self, character: &mut RustCharacterController, link: &mut Link) {
        let cues = std::mem::take(&mut self.cues);
        let Some(api) = link.node.get_multiplayer().filter(|_| !self.subscribers.is_empty()) else { return };
        let connected = api.get_peers();
        self.subscribers.retain(|peer| connected.contains(*peer));
        self.share_overlay(character, link);
        let snapshot = character.snapshot_bytes();
        let state = State { tick: self.tick, confirmed: self.inbox.confirmed(), snapshot };
        // The state goes with the cues too, so that one who hears of a landing is sure to see it.
        let cues = (!cues.is_empty()).then(|| net::encode(&(cues, &state)));
        let state = net::encode(&state);
        for &peer in &self.subscribers {
            link.send(peer, STATE, &state);
            if let Some(cues) = cues.as_ref().filter(|_| peer != self.owner) {
                link.send(peer, CUES, cues);
            }
        }
    }
}

/// The owner replays its commands in the same way.
pub fn run(character: &mut RustCharacterController, command: Command, dt: f32) {
    let action = command.action.and_then(|place| character.offered_actions().nth(place.into()));
    character.step_remote(&TickInput { intent: command.intent(), action }, dt);
}

//! Tells the other peers of a character's layers and stance when a script on this one changes them.

use rust_character_core::net;
use rust_character_core::snapshot::{Number, Overlay};

use crate::controller::RustCharacterController;

/// Far above what the most layers need.
const MOST_BYTES: usize = 8192;

/// What the peers have been told, with the layers' times left out.
#[derive(Default)]
pub struct SharedOverlay(Overlay);

impl SharedOverlay {
    /// The packet to send, if there has been a change.
    pub fn take_change(&mut self, character: &RustCharacterController) -> Option<Vec<u8>> {
        let now = character.overlay()?;
        let timeless = timeless(now.clone());
        (std::mem::replace(&mut self.0, timeless) != self.0).then(|| net::encode(&now))
    }

    /// Shows what a peer has sent. Returns whether it was well-formed.
    pub fn receive(&mut self, packet: &[u8], character: &RustCharacterController) -> bool {
        let overlay =
            (packet.len() <= MOST_BYTES).then(|| net::decode(packet)).flatten().filter(Overlay::is_possible);
        overlay.iter().for_each(|overlay| character.show_overlay(overlay));
        self.0 = timeless(character.overlay().unwrap_or_default());
        overlay.is_some()
    }
}

fn timeless(mut overlay: Overlay) -> Overlay {
    overlay.layers.iter_mut().for_each(|layer| layer.time = Number(0.0));
    overlay
}

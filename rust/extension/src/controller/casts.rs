//! Tells the debug overlay what a tick asked the engine about the level.

use glam::Vec3;
use rust_character_core::movement::Ground;

use super::RustCharacterController;

/// A ray, or the path of the soles in a sweep, as far as it got.
pub struct Cast {
    pub from: Vec3,
    pub to: Vec3,
    pub hit: bool,
}

impl RustCharacterController {
    /// The casts since the last call. They are recorded until the next one only if `go_on`.
    pub fn take_casts(&mut self, go_on: bool) -> Vec<Cast> {
        let casts = self.queries.as_mut().map(|queries| &mut queries.casts);
        casts.and_then(|casts| std::mem::replace(casts, go_on.then(Vec::new))).unwrap_or_default()
    }

    pub fn ground(&self) -> Option<Ground> {
        self.character.motion.ground
    }
}

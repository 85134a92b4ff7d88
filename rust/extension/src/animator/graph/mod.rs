//! The engine's graph. It is always in `tree_root`, and plays the core's samples when a user asks for the tree.

mod nodes;
mod player;

use godot::classes::AnimationTree;
use godot::prelude::*;

pub use self::nodes::{Graph, clip_name};
pub use self::player::{GraphClips, GraphPlayer};

/// The graph runs on for this many reviews after a parameter is read. `duplicate` reads them all, once.
const REVIEWS_AFTER_READ: u8 = 4;

/// The mixer's signals, named once for all animators.
struct Signals([StringName; 3]);

impl Default for Signals {
    fn default() -> Self {
        Self(["mixer_applied", "animation_started", "animation_finished"].map(StringName::from))
    }
}

/// Whether the tree has to run.
#[derive(Default)]
pub struct GraphDemand {
    pub always_run_tree: bool,
    /// While it plays, the reads of its parameters are our own.
    pub is_playing: bool,
    /// A script or the Remote tab has shown an interest in it.
    is_watched: bool,
    reviews_left: u8,
}

impl GraphDemand {
    pub fn is_wanted(&self) -> bool {
        self.always_run_tree || self.is_watched
    }

    pub fn note_read(&mut self) {
        if !self.is_playing {
            (self.is_watched, self.reviews_left) = (true, REVIEWS_AFTER_READ);
        }
    }

    /// Nothing announces a connection to a signal, or that a script has let go of the playback.
    pub fn review(&mut self, tree: &Gd<AnimationTree>, player: Option<&GraphPlayer>) {
        self.reviews_left = self.reviews_left.saturating_sub(1);
        self.is_watched = self.reviews_left > 0
            || crate::world::with(|Signals(names)| names.iter().any(|name| tree.has_connections(name)))
            || player.is_some_and(GraphPlayer::is_playback_held);
    }
}

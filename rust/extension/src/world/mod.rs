//! The scheduler of a SceneTree, and all that its characters share.

mod cameras;
mod movers;
mod own_bodies;
mod prefetch;
mod query_shapes;
mod rays;
mod scheduler;
mod see_through;
mod space;
mod storage;
mod timers;

use godot::prelude::*;

pub use self::cameras::visibility_at;
pub use self::movers::{Movers, watch_movers};
pub use self::own_bodies::{own_bodies_revision, with_own_bodies};
pub use self::prefetch::Span;
pub use self::query_shapes::column_shape;
pub use self::rays::{RayFilter, RayHit, cast_ray};
pub use self::scheduler::{Animated, FollowUp, TickPrefetcher, add_animator, remove_animator, start};
pub use self::see_through::{cast_through_players, note_layers, see_through, see_through_revision};
pub use self::space::{can_query, is_physics_threaded, space_of};
pub use self::storage::{clear, shared, with};
pub use self::timers::{Periodic, stop_timer};

/// Calls the node every `interval` seconds. It must be in the tree, and `stop_timer` as it exits.
pub fn start_timer(node: DynGd<Node, dyn Periodic>, interval: f32) {
    start(&node);
    timers::add(node, interval);
}

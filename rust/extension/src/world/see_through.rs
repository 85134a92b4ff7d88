//! The ready players are on layer 1, so that new areas find them, and on layer 2. Cameras, sight and feet mean the
//! level by layer 1, and meet such a character only if their mask has layer 2.

use std::collections::HashSet;

use godot::classes::{PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D};
use godot::prelude::*;

use super::storage::with;

const LEVEL: u32 = 1;
const CHARACTERS: u32 = 2;
const PLAYER_LAYERS: u32 = LEVEL | CHARACTERS;

#[derive(Default)]
struct SeeThrough {
    bodies: HashSet<Rid>,
    revision: u32,
}

/// A character that leaves the world has no layers.
pub fn note_layers(character: Rid, layers: u32) {
    with(|known: &mut SeeThrough| {
        let is_player = layers & PLAYER_LAYERS == PLAYER_LAYERS;
        let has_changed =
            if is_player { known.bodies.insert(character) } else { known.bodies.remove(&character) };
        known.revision = known.revision.wrapping_add(has_changed.into());
    });
}

/// The characters that a query with this mask must leave out.
pub fn see_through(mask: u32) -> Vec<Rid> {
    with(|known: &mut SeeThrough| {
        known.bodies.iter().copied().filter(|_| mask & PLAYER_LAYERS == LEVEL).collect()
    })
}

/// Changes whenever `see_through` may have.
pub fn see_through_revision() -> u32 {
    with(|known: &mut SeeThrough| known.revision)
}

/// Casts again past each such character that it hits, which costs nothing for the rest of a crowd.
pub fn cast_through_players(
    space: &mut Gd<PhysicsDirectSpaceState3D>,
    ray: &mut Gd<PhysicsRayQueryParameters3D>,
) -> VarDictionary {
    let hit = space.intersect_ray(&*ray);
    let player = with(|known: &mut SeeThrough| {
        (!known.bodies.is_empty())
            .then(|| hit.get("rid")?.try_to::<Rid>().ok().filter(|body| known.bodies.contains(body)))?
    });
    let Some(player) = player.filter(|_| ray.get_collision_mask() & PLAYER_LAYERS == LEVEL) else {
        return hit;
    };
    let before = ray.get_exclude();
    ray.set_exclude(&before.iter_shared().chain([player]).collect());
    let hit = cast_through_players(space, ray);
    ray.set_exclude(&before);
    hit
}

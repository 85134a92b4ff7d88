//! The ready players are on layer 1, so that new areas find them, and on layer 2. Cameras, sight and feet mean the
//! level by layer 1, and meet such a character only if their mask has layer 2.

use std::collections::HashSet;

use godot::classes::PhysicsDirectSpaceState3D;
use godot::prelude::*;

use super::rays::{RayFilter, RayHit, cast_ray};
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
    space: &Gd<PhysicsDirectSpaceState3D>,
    filter: &RayFilter,
    ends: [Vector3; 2],
) -> Option<RayHit> {
    let hit = cast_ray(space, filter, ends)?;
    if filter.mask & PLAYER_LAYERS != LEVEL
        || !with(|known: &mut SeeThrough| known.bodies.contains(&hit.body))
    {
        return Some(hit);
    }
    let mut filter = filter.clone();
    filter.excluded.push(hit.body);
    cast_through_players(space, &filter, ends)
}

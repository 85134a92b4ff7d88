//! Watches the bodies that can push a character, so that a far one looks on every tick while one moves near it.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{CollisionObject3D, SceneTree};
use godot::prelude::*;

use super::storage::with;
use crate::convert::ToCore;
use crate::discovery::all_in;
use crate::shapes::reach_of;

/// A body is taken to reach as much further as it goes in this many ticks.
const TICKS_OF_WARNING: f32 = 3.0;

struct Watched {
    body: Gd<CollisionObject3D>,
    transform: Transform3D,
    /// How far its shapes extend from its origin. It is measured when the body sets off.
    reach: Option<f32>,
}

struct Moving {
    centre: Vec3,
    radius: f32,
    layers: u32,
}

#[derive(Default)]
pub struct Movers {
    is_watching: bool,
    watched: HashMap<InstanceId, Watched>,
    moving: Vec<Moving>,
}

/// Starts the watch, unless it is running.
pub fn watch_movers(mut tree: Gd<SceneTree>) {
    if with(|movers: &mut Movers| std::mem::replace(&mut movers.is_watching, true)) {
        return;
    }
    tree.get_root().iter().flat_map(|root| all_in(&root.clone().upcast())).for_each(add);
    let on_added =
        |arguments: &[&Variant]| arguments.iter().filter_map(|node| node.try_to().ok()).for_each(add);
    tree.connect("node_added", &Callable::from_fn("watch_mover", on_added));
}

/// A rigid body gives way to a character, and our own are too many to watch.
fn add(body: Gd<CollisionObject3D>) {
    if body.is_class("AnimatableBody3D")
        || (body.is_class("CharacterBody3D") && !body.is_class("RustCharacterController"))
    {
        let watched = Watched { transform: body.get_transform(), reach: None, body };
        with(|movers: &mut Movers| movers.watched.insert(watched.body.instance_id(), watched));
    }
}

impl Movers {
    /// Whether a body on a layer of `mask` is moving within `distance` of `position`.
    pub fn is_any_near(&self, position: Vec3, distance: f32, mask: u32) -> bool {
        self.moving.iter().any(|body| {
            body.layers & mask != 0
                && body.centre.distance_squared(position) < (body.radius + distance).powi(2)
        })
    }

    pub(super) fn update(&mut self) {
        self.watched.retain(|_, watched| watched.body.is_instance_valid() && watched.body.is_inside_tree());
        self.moving.clear();
        self.moving.extend(self.watched.values_mut().filter_map(Watched::motion));
    }
}

impl Watched {
    fn motion(&mut self) -> Option<Moving> {
        let now = self.body.get_global_transform();
        let (before, reach) = (std::mem::replace(&mut self.transform, now), self.reach.take());
        (now != before).then(|| {
            let reach = *self.reach.insert(reach.unwrap_or_else(|| reach_of(&self.body)));
            Moving {
                centre: now.origin.to_core(),
                radius: reach + TICKS_OF_WARNING * now.origin.distance_to(before.origin),
                layers: self.body.get_collision_layer(),
            }
        })
    }
}

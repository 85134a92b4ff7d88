//! Watches the bodies that can push a character, so that a far one looks on every tick while one moves near it.

use std::cell::RefCell;
use std::collections::HashMap;

use glam::Vec3;
use godot::classes::{AnimatableBody3D, CharacterBody3D, CollisionObject3D, SceneTree};
use godot::prelude::*;

use super::RustCharacterController;
use super::hull::reach_of;
use crate::convert::ToCore;
use crate::discovery::all_in;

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
struct Movers {
    is_connected: bool,
    watched: HashMap<InstanceId, Watched>,
    moving: Vec<Moving>,
}

thread_local! {
    static MOVERS: RefCell<Movers> = RefCell::default();
}

/// Starts the watch, unless it is running.
pub fn watch(mut tree: Gd<SceneTree>) {
    if MOVERS.with_borrow_mut(|movers| std::mem::replace(&mut movers.is_connected, true)) {
        return;
    }
    tree.get_root().iter().flat_map(|root| all_in(&root.clone().upcast())).for_each(add);
    let on_added =
        |arguments: &[&Variant]| arguments.iter().filter_map(|node| node.try_to().ok()).for_each(add);
    tree.connect("node_added", &Callable::from_fn("watch_mover", on_added));
    tree.connect(
        "physics_frame",
        &Callable::from_fn("find_moving", |_| MOVERS.with_borrow_mut(Movers::update)),
    );
}

/// Whether a body on a layer of `mask` is moving within `distance` of `position`.
pub fn is_any_near(position: Vec3, distance: f32, mask: u32) -> bool {
    let is_near = |body: &Moving| {
        body.layers & mask != 0 && body.centre.distance_squared(position) < (body.radius + distance).powi(2)
    };
    MOVERS.with_borrow(|movers| movers.moving.iter().any(is_near))
}

/// A rigid body gives way to a character, and our own are too many to watch.
fn add(body: Gd<CollisionObject3D>) {
    let pushes = body.clone().try_cast::<AnimatableBody3D>().is_ok()
        || (body.clone().try_cast::<CharacterBody3D>().is_ok()
            && body.clone().try_cast::<RustCharacterController>().is_err());
    if pushes {
        let watched = Watched { transform: body.get_transform(), reach: None, body };
        MOVERS.with_borrow_mut(|movers| movers.watched.insert(watched.body.instance_id(), watched));
    }
}

impl Movers {
    fn update(&mut self) {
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

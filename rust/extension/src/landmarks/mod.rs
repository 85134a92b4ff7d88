//! Ladders and water. Characters find them by their shapes alone, so that a rollback finds them as they are, on any layers.

mod ladder;
mod water;

use std::cell::RefCell;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::movement::traversal::{Ladder, Landmarks};

pub use self::ladder::RustCharacterLadder;
use self::water::RustCharacterWater;
use crate::convert::ToEngine;
use crate::world;

/// A character looks at one whose bounds are within this many of its heights. That covers the ticks that a far one skips.
const NOTICE: f32 = 1.5;

/// Those in the tree, each with its bounds in world space.
#[derive(Default)]
pub struct Registry(Vec<(Gd<Node3D>, Aabb)>);

pub type SharedRegistry = Rc<RefCell<Registry>>;

impl Registry {
    pub fn near(&self, position: Vec3, hull: Hull) -> impl Iterator<Item = &Gd<Node3D>> {
        let is_near = move |bounds: &Aabb| {
            bounds
                .grow(NOTICE * hull.standing_height)
                .encloses(Aabb::new(position.to_engine(), Vector3::ZERO))
        };
        self.0.iter().filter(move |(_, bounds)| is_near(bounds)).map(|(node, _)| node)
    }

    /// A section with all that are stacked on it and under it.
    fn whole(&self, mut ladder: Ladder, character: &Node3D) -> Ladder {
        let longer = |ladder: Ladder| {
            let span =
                Aabb::new(ladder.foot.to_engine(), (ladder.top - ladder.foot).to_engine()).abs().grow(NOTICE);
            self.0.iter().filter(|(_, bounds)| bounds.intersects(span)).find_map(|(node, _)| {
                let section = node.clone().try_cast::<RustCharacterLadder>().ok()?.bind().ladder()?;
                ladder.joined(section).filter(|_| node.get_world_3d() == character.get_world_3d())
            })
        };
        while let Some(joined) = longer(ladder) {
            ladder = joined;
        }
        ladder
    }
}

/// What `near` amounts to for a character with its sole there. A water's script may run.
pub fn read(near: Vec<Gd<Node3D>>, character: &Gd<Node3D>, sole: Vec3, up: Vec3, hull: Hull) -> Landmarks {
    let (world, mut ladders, mut waters) = (character.get_world_3d(), Vec::new(), Vec::new());
    for node in near.into_iter().filter(|node| node.is_instance_valid() && node.get_world_3d() == world) {
        match node.try_cast::<RustCharacterLadder>() {
            Ok(ladder) => ladders.extend(ladder.bind().ladder()),
            Err(other) => waters.extend(
                other.try_cast().ok().and_then(|water| RustCharacterWater::at(&water, sole, up, hull)),
            ),
        }
    }
    let nearest = ladders.into_iter().min_by(|a, b| a.distance_to(sole).total_cmp(&b.distance_to(sole)));
    Landmarks {
        ladder: nearest
            .map(|section| world::with(|registry: &mut Registry| registry.whole(section, character))),
        water: waters.into_iter().max_by(|a, b| a.surface.total_cmp(&b.surface)),
    }
}

/// Keeps a node in the registry, by its notifications. `bounds` are in its own space.
fn track(node: impl Fn() -> Gd<Node3D>, what: Node3DNotification, bounds: impl FnOnce() -> Aabb) {
    use Node3DNotification as Note;
    match what {
        Note::POST_ENTER_TREE => node().set_notify_transform(true),
        Note::TRANSFORM_CHANGED if node().is_inside_tree() => {}
        Note::EXIT_TREE => return world::with(|Registry(known)| known.retain(|(known, _)| *known != node())),
        _ => return,
    }
    let node = node();
    let bounds = node.get_global_transform() * bounds();
    world::with(|Registry(known)| match known.iter_mut().find(|(known, _)| *known == node) {
        Some(entry) => entry.1 = bounds,
        None => known.push((node, bounds)),
    });
}

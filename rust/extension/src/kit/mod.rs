//! The shooter kit's nodes. Each goes under a character, and uses the controller only as a script could.
//!
//! A call to another node may run a script that calls back, so each is made with this node let go.

mod brain;
mod equipment;
mod footsteps;
mod health;
mod link;
mod melee;
mod navigation;
mod navigator;
mod perception;
mod subscription;

use godot::classes::Engine;
use godot::prelude::*;
use rust_character_core::snapshot::Saved;

use crate::camera::Followed;
use crate::controller::RustCharacterController;
use crate::convert::ToEngine;
use crate::discovery::{alive, children_of_type};
use crate::world::{self, RayFilter};

/// Supplies what `class_with_settings` asks of a class.
macro_rules! plain_settings {
    ($class:ident($base:ident, $settings:ident)) => {
        impl $class {
            fn initial_settings(_: Gd<$base>) -> $settings {
                $settings::default()
            }

            fn applies(&self, _property: &str) -> bool {
                true
            }

            fn shown_settings(&self) -> &$settings {
                &self.settings
            }

            fn report(&mut self, problem: impl Into<String>) {
                let node = self.to_gd().upcast();
                self.problems.report(&node, problem);
            }
        }
    };
}

use plain_settings;

const NO_CHARACTER: &str =
    "it is not under a RustCharacterController, so it does nothing. Move it under one.";

fn is_in_game() -> bool {
    !Engine::singleton().is_editor_hint()
}

/// Empty if it is too large.
fn encode(state: &impl Saved, report: impl FnOnce(String)) -> PackedByteArray {
    let explain = |refusal| {
        report(format!("the state was not saved, because {refusal}. Use shorter names and labels."))
    };
    state.to_bytes().map_err(explain).unwrap_or_default().into()
}

fn decode<T: Saved>(bytes: &PackedByteArray, report: impl FnOnce(String)) -> Option<T> {
    let explain = |refusal| {
        report(format!("the state was not loaded, because {refusal}. Pass what `save_state` gave."))
    };
    T::from_bytes(bytes.as_slice()).map_err(explain).ok()
}

/// The nearest controller at or above `node`.
fn character_of(node: &Gd<Node>) -> Option<Gd<RustCharacterController>> {
    std::iter::successors(Some(node.clone()), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}

/// The first `T` among a node's children.
fn part_of<T: Inherits<Node>>(owner: &Gd<impl Inherits<Node>>) -> Option<Gd<T>> {
    children_of_type(&owner.clone().upcast()).next()
}

/// `part_of`, remembered in `cache` for as long as the part lives.
fn cached_part<T: Inherits<Node>>(
    cache: &mut Option<Gd<T>>,
    owner: &Gd<RustCharacterController>,
) -> Option<Gd<T>> {
    *cache = alive(cache).or_else(|| part_of(owner));
    cache.clone()
}

/// Where a node is, if it is in a 3D world.
fn position_of(node: &Gd<Node>) -> Option<Vector3> {
    let node = node.clone().try_cast::<Node3D>().ok()?;
    node.is_inside_tree().then(|| node.get_global_position())
}

/// From a character's origin to where its shots start, and where others aim at it. None stands for a usual one.
fn chest_of(character: Option<Gd<RustCharacterController>>) -> Vector3 {
    const SHARE_OF_HEIGHT: f32 = 2.0 / 3.0;
    let present = character.filter(|character| character.is_inside_tree());
    let hull = present.map(|mut character| character.bind_mut().camera_target().hull).unwrap_or_default();
    hull.sole.to_engine() + Vector3::UP * hull.height * SHARE_OF_HEIGHT
}

/// Whether nothing on the layers of `mask`, besides the two themselves, is between two points.
fn is_clear(
    viewer: &Gd<RustCharacterController>,
    target: &Gd<Node3D>,
    [from, to]: [Vector3; 2],
    mask: u32,
) -> bool {
    let is_target = |node: Gd<Node>| node == target.clone().upcast() || target.is_ancestor_of(&node);
    from == to
        || world::space_of(viewer).is_some_and(|space| {
            world::cast_through_players(&space, &RayFilter::through(viewer, mask), [from, to])
                .is_none_or(|hit| hit.collider().is_some_and(is_target))
        })
}

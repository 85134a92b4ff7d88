//! Keeps a character and its rays from meeting the bodies beneath it in the tree, such as its ragdoll's bones.

use std::collections::HashMap;

use godot::classes::object::ConnectFlags;
use godot::classes::{CollisionObject3D, PhysicsBody3D, SceneTree};
use godot::prelude::*;

use super::storage::with;

#[derive(Default)]
struct OwnBodies {
    by_character: HashMap<Rid, Vec<Rid>>,
    revision: u32,
}

/// What a ray on behalf of `body` must pass through: the body, and those beneath it.
pub fn with_own_bodies(body: &CollisionObject3D) -> Vec<Rid> {
    let rid = body.get_rid();
    with(|own: &mut OwnBodies| {
        own.by_character.get(&rid).into_iter().flatten().copied().chain([rid]).collect()
    })
}

/// Changes whenever `with_own_bodies` may have.
pub fn own_bodies_revision() -> u32 {
    with(|own: &mut OwnBodies| own.revision)
}

/// It must start before the first character's children enter the tree.
pub fn watch(mut tree: Gd<SceneTree>) {
    let on_added =
        |arguments: &[&Variant]| arguments.iter().filter_map(|node| node.try_to().ok()).for_each(add);
    tree.connect("node_added", &Callable::from_fn("ignore_own_body", on_added));
}

fn add(mut body: Gd<PhysicsBody3D>) {
    let above = std::iter::successors(body.get_parent(), |node| node.get_parent());
    let characters: Vec<Gd<PhysicsBody3D>> =
        above.filter(|node| node.is_class("RustCharacterController")).map(Gd::cast).collect();
    if characters.is_empty() {
        return;
    }
    characters.iter().for_each(|character| set_own(character.clone(), &body, true));
    // What is dropped into the level is solid again.
    let leaving = body.clone();
    let on_exit = move |_: &[&Variant]| {
        characters.iter().for_each(|character| set_own(character.clone(), &leaving, false))
    };
    body.connect_flags(
        "tree_exiting",
        &Callable::from_fn("forget_own_body", on_exit),
        ConnectFlags::ONE_SHOT,
    );
}

fn set_own(mut character: Gd<PhysicsBody3D>, body: &Gd<PhysicsBody3D>, is_own: bool) {
    if is_own {
        character.add_collision_exception_with(body)
    } else {
        character.remove_collision_exception_with(body)
    }
    let (character, body) = (character.get_rid(), body.get_rid());
    with(|own: &mut OwnBodies| {
        let mut bodies = own.by_character.remove(&character).unwrap_or_default();
        bodies.retain(|known| *known != body);
        bodies.extend(is_own.then_some(body));
        own.by_character.extend((!bodies.is_empty()).then_some((character, bodies)));
        own.revision = own.revision.wrapping_add(1);
    });
}

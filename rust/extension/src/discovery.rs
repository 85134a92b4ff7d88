//! Finds the parts of a character among its children, whatever their names and order.

use std::cmp::Reverse;

use godot::classes::{AnimationPlayer, GeometryInstance3D, Label3D, Skeleton3D};
use godot::prelude::*;

pub fn children_of_type<T: Inherits<Node>>(parent: &Gd<Node>) -> impl Iterator<Item = Gd<T>> {
    (0..parent.get_child_count()).filter_map(|index| parent.get_child(index)?.try_cast().ok())
}

/// The first `T` at or below `node`.
pub fn first_in<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok().or_else(|| children_of_type::<Node>(node).find_map(|child| first_in(&child)))
}

/// The most jointed child that holds a skeleton or an AnimationPlayer, or else the first one that draws a shape.
pub fn model_of(character: &Gd<Node>) -> Option<Gd<Node3D>> {
    let candidates = || {
        children_of_type::<Node3D>(character).filter(|child| !child.is_queued_for_deletion()).filter(
            |child| {
                !["RustCharacterCamera", "Camera3D", "SpringArm3D"].iter().any(|rig| child.is_class(*rig))
            },
        )
    };
    let is_animated = |child: &Gd<Node3D>| {
        let node = child.clone().upcast();
        first_in::<AnimationPlayer>(&node).is_some() || first_in::<Skeleton3D>(&node).is_some()
    };
    let is_drawn = |child: &Gd<Node3D>| {
        first_in::<GeometryInstance3D>(&child.clone().upcast())
            .is_some_and(|shape| shape.try_cast::<Label3D>().is_err())
    };
    let mut animated: Vec<_> = candidates().filter(is_animated).collect();
    animated.sort_by_cached_key(|child| (!is_drawn(child), Reverse(joint_count(child))));
    animated.into_iter().next().or_else(|| candidates().find(is_drawn))
}

/// Tells a character from an animated prop beside it.
fn joint_count(model: &Gd<Node3D>) -> i32 {
    let joints_of =
        |node: Gd<Node3D>| 1 + node.try_cast::<Skeleton3D>().map_or(0, |bones| bones.get_bone_count());
    all_in(&model.clone().upcast()).into_iter().map(joints_of).sum()
}

/// The node, unless it has been freed.
pub fn alive<T: GodotClass>(node: &Option<Gd<T>>) -> Option<Gd<T>> {
    node.as_ref().filter(|node| node.is_instance_valid()).cloned()
}

/// Every `T` at or below `node`.
pub fn all_in<T: Inherits<Node>>(node: &Gd<Node>) -> Vec<Gd<T>> {
    let below = children_of_type::<Node>(node).flat_map(|child| all_in(&child));
    node.clone().try_cast().into_iter().chain(below).collect()
}

/// For an argument that may well have been freed, such as the shooter of a bullet. gdext panics on a typed one.
pub fn node_in(argument: &Variant) -> Option<Gd<Node>> {
    argument.try_to().ok()
}

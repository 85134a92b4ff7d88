//! The clips, bones, masks and stances that a property can name, read from the inspected character's model.

use godot::classes::EditorInterface;
use godot::prelude::*;
use rust_character_core::animation::rig::Masks;

use crate::animator::{Findings, RustCharacterAnimator};
use crate::discovery::{children_of_type, first_in};

/// The animator that the node is, or the nearest one below it or beside it or its ancestors.
pub fn animator_near(node: &Gd<Node>) -> Option<Gd<RustCharacterAnimator>> {
    let mut ancestry = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    node.clone().try_cast().ok().or_else(|| ancestry.find_map(|node| children_of_type(&node).next()))
}

/// That of the inspected node. For a resource that is opened by itself, the first in the scene.
pub fn edited_animator() -> Option<Gd<RustCharacterAnimator>> {
    let in_scene = || first_in(&EditorInterface::singleton().get_edited_scene_root()?);
    super::inspected().and_then(|node| animator_near(&node)).or_else(in_scene)
}

/// Goes by the words of the property's name: `clip`, `bone`, `mask_name` or `stance`.
pub fn names_for(property: &str) -> Option<Vec<String>> {
    let kind = if property == "mask_name" { property } else { property.rsplit('_').next()? };
    let model =
        ["clip", "bone", "mask_name", "stance"].contains(&kind).then(edited_animator)??.bind().reload()?;
    let findings = Findings::of(&model);
    Some(match kind {
        "clip" => [findings.attacks, findings.clips.names].concat(),
        "bone" => findings.bones.names,
        "stance" => model.set.stances.iter().map(|stance| stance.name.clone()).collect(),
        _ => Masks::NAMES.map(String::from).into_iter().chain(findings.bones.names).collect(),
    })
}

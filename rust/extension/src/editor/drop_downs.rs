//! The clips and bones that a property can name, read from the inspected character's model.

use godot::prelude::*;

use crate::animator::{Findings, RustCharacterAnimator};
use crate::discovery::children_of_type;

/// The animator that the node is, or the nearest one below it or beside it or its ancestors.
pub fn animator_near(node: &Gd<Node>) -> Option<Gd<RustCharacterAnimator>> {
    let mut ancestry = std::iter::successors(Some(node.clone()), |node| node.get_parent());
    node.clone().try_cast().ok().or_else(|| ancestry.find_map(|node| children_of_type(&node).next()))
}

/// Goes by the last word of the property's name, `clip` or `bone`.
pub fn names_for(property: &str) -> Option<Vec<String>> {
    let kind = property.rsplit('_').next().filter(|kind| ["clip", "bone"].contains(kind))?;
    let findings = Findings::of(&*animator_near(&super::inspected()?)?.bind().reload()?);
    Some(if kind == "bone" {
        findings.bones.names
    } else {
        [findings.attacks, findings.clips.names].concat()
    })
}

//! Finds out whether anything that hangs from a model's bones can affect the game. Such a model is always posed.

use godot::classes::{BoneAttachment3D, CollisionObject3D, Skeleton3D};
use godot::prelude::*;

use super::skeletons::listeners;
use super::writer::PoseWriter;
use crate::animator::import::ModelAssets;
use crate::dirty::{DirtyFlag, Watch};
use crate::discovery::{all_in, first_in};

/// Without a script, nodes of these classes are only seen or heard.
const HARMLESS: [&str; 5] =
    ["VisualInstance3D", "BoneAttachment3D", "Skeleton3D", "SkeletonModifier3D", "AudioStreamPlayer3D"];

#[derive(Default)]
pub struct Attachments {
    pub dirty: DirtyFlag,
    /// The answer, the number of sockets that it is for, and what tells of a change under them.
    known: Option<(bool, usize, Watch)>,
}

impl Attachments {
    /// Nothing announces a socket outside the model, so those are counted when it `reviews`.
    pub fn affect_game(
        &mut self,
        model: &Gd<Node3D>,
        assets: &ModelAssets,
        writer: &PoseWriter,
        reviews: bool,
    ) -> bool {
        let sockets = || writer.skeletons().flat_map(sockets_of);
        if let Some((affect_game, count, _)) = &self.known
            && !self.dirty.take()
            && !(reviews && sockets().count() != *count)
        {
            return *affect_game;
        }
        let mut carriers: Vec<Gd<Node>> = sockets().collect();
        let count = carriers.len();
        carriers.extend(assets.moved_nodes().filter_map(|path| model.get_node_or_null(path)));
        let mut hanging: Vec<Gd<Node>> = carriers.iter().flat_map(all_in).collect();
        let simulators =
            writer.skeletons().flat_map(|skeleton| skeleton.get_children().iter_shared().collect::<Vec<_>>());
        hanging.extend(
            simulators.filter(|child| {
                child.is_class("PhysicalBoneSimulator3D") || child.is_class("PhysicalBone3D")
            }),
        );
        let watch =
            self.dirty.watch(hanging.iter().map(|node| (node.clone().upcast(), "child_order_changed")));
        let affect_game = hanging.iter().any(|node| !is_harmless(node) || holds_collider(node));
        self.known.insert((affect_game, count, watch)).0
    }
}

pub fn holds_collider(node: &Gd<Node>) -> bool {
    first_in::<CollisionObject3D>(node).is_some()
}

/// Wherever they are in the tree.
fn sockets_of(skeleton: &Gd<Skeleton3D>) -> Vec<Gd<Node>> {
    listeners(skeleton, "skeleton_updated")
        .filter_map(|listener| listener.object())
        .filter_map(|node| Some(node.try_cast::<BoneAttachment3D>().ok()?.upcast()))
        .collect()
}

fn is_harmless(node: &Gd<Node>) -> bool {
    let is_inert = !node.is_class("Node3D")
        || node.get_class() == "Node3D"
        || HARMLESS.iter().any(|class| node.is_class(*class));
    is_inert && node.get_script().is_none()
}

//! The hold that an animator has on one instance of a model: it writes the poses, and keeps other mixers off it.

mod attachments;
mod skeletons;
mod writer;

use std::rc::Rc;

use godot::classes::{AnimationMixer, AnimationTree, BoneAttachment3D};
use godot::prelude::*;

use self::attachments::Attachments;
pub use self::attachments::holds_collider;
use self::skeletons::IdleSkeleton;
use self::writer::PoseWriter;
use super::import::ModelAssets;
use super::model::ModelNodes;
use crate::discovery::children_of_type;
use crate::world::Span;

pub struct SkeletonBinding {
    nodes: ModelNodes,
    pub assets: Rc<ModelAssets>,
    pub writer: PoseWriter,
    attachments: Attachments,
    /// The model's own AnimationPlayer, and any tree that was left on it, would fight the animator.
    silenced: Vec<Gd<AnimationMixer>>,
    idle_skeletons: Vec<IdleSkeleton>,
}

impl SkeletonBinding {
    /// Changes the tree's graph and library, so scripts may run.
    pub fn new(tree: &mut Gd<AnimationTree>, nodes: ModelNodes, assets: Rc<ModelAssets>) -> Self {
        let trees = nodes.rival_trees().into_iter().map(Gd::upcast);
        let player = nodes.player.clone().filter(|_| assets.rivals_player());
        let mut silenced: Vec<Gd<AnimationMixer>> = trees.chain(player.map(Gd::upcast)).collect();
        silenced.iter_mut().for_each(|mixer| mixer.set_active(false));
        let mut writer = PoseWriter::new(&nodes.model, assets.clone());
        // The baked clips leave out what stays at rest, so nothing may be left posed from before.
        if nodes.player.as_ref().is_some_and(|player| !player.get_assigned_animation().is_empty()) {
            writer.write_rest();
        }
        assets.graph.install(tree, &assets.library);
        Self {
            nodes,
            assets,
            writer,
            attachments: Attachments::default(),
            silenced,
            idle_skeletons: Vec::new(),
        }
    }

    pub fn is_for(&self, nodes: &ModelNodes, assets: &Rc<ModelAssets>) -> bool {
        Rc::ptr_eq(&self.assets, assets) && self.nodes.ids() == nodes.ids() && nodes.is_alive()
    }

    pub fn is_on(&self, nodes: &ModelNodes) -> bool {
        self.nodes.model.instance_id_unchecked() == nodes.model.instance_id_unchecked()
    }

    /// Lets the model's own player run, or silences it again.
    pub fn share_with_player(&mut self, shares: bool) {
        let player = self.nodes.player.as_ref().map(Gd::instance_id_unchecked);
        let silenced = self.silenced.iter_mut().filter(|mixer| Some(mixer.instance_id_unchecked()) == player);
        silenced.filter(|mixer| mixer.is_instance_valid()).for_each(|mixer| mixer.set_active(shares));
    }

    /// For when the skeletons' children may have changed.
    pub fn look_again(&mut self) {
        self.idle_skeletons.clear();
        self.attachments = Attachments::default();
        self.idle_skeletons = self.writer.skeletons().filter_map(IdleSkeleton::of).collect();
    }

    /// Whether something on its bones, such as a hurtbox, can affect the game.
    pub fn affects_game(&mut self, reviews: bool) -> bool {
        self.attachments.affect_game(&self.nodes.model, &self.assets, &self.writer, reviews)
    }

    pub fn span(&self) -> Span {
        self.attachments.dirty.span()
    }

    /// Moves the sockets to their bones now. The skeleton would do it only once the running scripts are done.
    pub fn place_sockets(&self) {
        for skeleton in self.writer.skeletons() {
            children_of_type::<BoneAttachment3D>(&skeleton.clone().upcast())
                .filter(|socket| !socket.get_override_pose())
                .for_each(|mut socket| socket.on_skeleton_update());
        }
    }
}

impl Drop for SkeletonBinding {
    fn drop(&mut self) {
        self.silenced.drain(..).filter(Gd::is_instance_valid).for_each(|mut mixer| mixer.set_active(true));
    }
}

//! Finds the model that an animator plays on, and notices when it changes.

use godot::classes::{AnimationPlayer, AnimationTree, Skeleton3D};
use godot::prelude::*;

use super::import::clips_of_player;
use crate::discovery::{all_in, children_of_type, first_in, model_of};

#[derive(Clone)]
pub struct ModelNodes {
    pub model: Gd<Node3D>,
    /// None for a model that came with no clips.
    pub player: Option<Gd<AnimationPlayer>>,
    /// The node that the clips' tracks start from.
    pub root: Gd<Node>,
}

pub enum Missing {
    Model,
    Joints(StringName),
    Path(NodePath),
}

impl Missing {
    pub fn message(&self) -> String {
        match self {
            Self::Model => "there is no model beside it. Add one with a skeleton or an AnimationPlayer to the same parent, or set model_path.".into(),
            Self::Joints(model) => format!(
                "the model \"{model}\" has neither a skeleton nor an AnimationPlayer with clips, so it is not animated. Import it with its rig or its animations."
            ),
            Self::Path(path) => format!("model_path \"{path}\" leads to no Node3D. Point it at the model, or clear it."),
        }
    }
}

impl ModelNodes {
    pub fn find(animator: &Node, path: &NodePath) -> Result<Self, Missing> {
        let parent = animator.get_parent().ok_or(Missing::Model)?;
        let beside = || children_of_type(&parent).find(has_clips);
        let node = if path.is_empty() {
            // An animator may also be put inside the model, next to its AnimationPlayer.
            let is_inside_model = beside().is_some() && !parent.is_class("PhysicsBody3D");
            let around = || parent.clone().try_cast().ok().filter(|_| is_inside_model);
            around().or_else(|| model_of(&parent)).ok_or(Missing::Model)?
        } else {
            animator.try_get_node_as::<Node3D>(path).ok_or_else(|| Missing::Path(path.clone()))?
        };
        let has_bones = || first_in::<Skeleton3D>(&node.clone().upcast()).is_some();
        let player = main_player(&node.clone().upcast()).or_else(beside);
        if player.is_none() && !has_bones() {
            return Err(Missing::Joints(node.get_name()));
        }
        let root = player.as_ref().and_then(|player| player.get_node_or_null(&player.get_root_node()));
        Ok(Self { root: root.unwrap_or_else(|| node.clone().upcast()), model: node, player })
    }

    /// The active trees in and beside the model that play its clips, other than animators.
    pub fn rival_trees(&self) -> Vec<Gd<AnimationTree>> {
        let mut trees = all_in::<AnimationTree>(&self.model.clone().upcast());
        trees.extend(self.model.get_parent().iter().flat_map(children_of_type));
        trees.retain(|tree| {
            let plays_its_clips = tree
                .try_get_node_as(&tree.get_animation_player())
                .as_ref()
                .is_some_and(|player| Some(player) == self.player.as_ref());
            plays_its_clips && tree.is_active() && !tree.is_class("RustCharacterAnimator")
        });
        trees
    }

    /// They may have been freed.
    pub fn ids(&self) -> (InstanceId, Option<InstanceId>, InstanceId) {
        let player = self.player.as_ref().map(Gd::instance_id_unchecked);
        (self.model.instance_id_unchecked(), player, self.root.instance_id_unchecked())
    }

    pub fn is_alive(&self) -> bool {
        self.model.is_instance_valid()
            && self.player.as_ref().is_none_or(Gd::is_instance_valid)
            && self.root.is_instance_valid()
    }

    /// What tells that the model was moved, replaced or given other clips or modifiers.
    pub fn change_signals(&self) -> Vec<(Gd<Object>, &'static str)> {
        let model = self.model.clone().upcast::<Node>();
        let skeletons = all_in::<Skeleton3D>(&model).into_iter().map(Gd::upcast);
        let parents = model
            .get_parent()
            .into_iter()
            .chain(skeletons)
            .chain(self.player.is_none().then(|| model.clone()));
        let mut signals: Vec<_> =
            parents.map(|parent: Gd<Node>| (parent.upcast(), "child_order_changed")).collect();
        // An empty player may be given its clips later.
        for player in self.player.clone().map_or_else(|| all_in(&model), |player| vec![player]) {
            let names = player.get_animation_library_list();
            let libraries = names.iter_shared().filter_map(|name| player.get_animation_library(&name));
            signals.extend(libraries.map(|library| (library.upcast(), "animation_changed")));
            signals.extend(
                ["tree_exiting", "animation_list_changed"].map(|signal| (player.clone().upcast(), signal)),
            );
        }
        signals.extend(self.player.is_none().then(|| (model.upcast(), "tree_exiting")));
        signals
    }
}

/// The editor puts an empty player beside a selected tree.
fn has_clips(player: &Gd<AnimationPlayer>) -> bool {
    !player.get_animation_list().is_empty()
}

/// The one that moves the body. A VRM has another for its expressions, and a prop may have one further down.
pub fn main_player(model: &Gd<Node>) -> Option<Gd<AnimationPlayer>> {
    let mut players = all_in::<AnimationPlayer>(model);
    players.retain(has_clips);
    players.sort_by_cached_key(|player| {
        let moves_body = clips_of_player("", player).iter().any(|clip| clip.moves_a_body());
        (!moves_body, model.get_path_to(player).get_name_count())
    });
    players.into_iter().next()
}

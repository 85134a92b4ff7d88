//! Finds the model that an animator plays on, and notices when it changes.

use godot::classes::{AnimationPlayer, AnimationTree, Skeleton3D};
use godot::prelude::*;

use crate::discovery::{all_in, children_of_type, model_of};

#[derive(Clone, PartialEq)]
pub struct ModelNodes {
    pub model: Gd<Node3D>,
    pub player: Gd<AnimationPlayer>,
    /// The node that the clips' tracks start from.
    pub root: Gd<Node>,
}

pub enum Missing {
    Model,
    Player(StringName),
    Path(NodePath),
}

impl Missing {
    pub fn message(&self) -> String {
        match self {
            Self::Model => "there is no model with an AnimationPlayer beside it. Add an animated model to the same parent, or set model_path.".into(),
            Self::Player(model) => format!(
                "the model \"{model}\" has no AnimationPlayer with clips, so it is not animated. Import it with its animations, or add an AnimationPlayer to it."
            ),
            Self::Path(path) => format!("model_path \"{path}\" leads to no Node3D. Point it at the model, or clear it."),
        }
    }
}

impl ModelNodes {
    pub fn find(animator: &Node, path: &NodePath) -> Result<Self, Missing> {
        let parent = animator.get_parent().ok_or(Missing::Model)?;
        // The editor puts an empty player beside a selected tree.
        let has_clips = |player: &Gd<AnimationPlayer>| !player.get_animation_list().is_empty();
        let beside = || children_of_type(&parent).find(has_clips);
        let node = if path.is_empty() {
            // An animator may also be put inside the model, next to its AnimationPlayer.
            let is_inside_model = beside().is_some() && !parent.is_class("PhysicsBody3D");
            let around = || parent.clone().try_cast().ok().filter(|_| is_inside_model);
            around().or_else(|| model_of(&parent)).ok_or(Missing::Model)?
        } else {
            animator.try_get_node_as::<Node3D>(path).ok_or_else(|| Missing::Path(path.clone()))?
        };
        // A prop that the model carries may have a player too, further down.
        let players = all_in::<AnimationPlayer>(&node.clone().upcast()).into_iter().filter(has_clips);
        let depth = |player: &Gd<AnimationPlayer>| node.get_path_to(player).get_name_count();
        let player =
            players.min_by_key(depth).or_else(beside).ok_or_else(|| Missing::Player(node.get_name()))?;
        let root = player.get_node_or_null(&player.get_root_node()).unwrap_or_else(|| node.clone().upcast());
        Ok(Self { model: node, player, root })
    }

    /// The active trees in and beside the model that play its clips, other than animators.
    pub fn rival_trees(&self) -> Vec<Gd<AnimationTree>> {
        let mut trees = all_in::<AnimationTree>(&self.model.clone().upcast());
        trees.extend(self.model.get_parent().iter().flat_map(children_of_type));
        trees.retain(|tree| {
            let plays_its_clips =
                tree.try_get_node_as(&tree.get_animation_player()).as_ref() == Some(&self.player);
            plays_its_clips && tree.is_active() && !tree.is_class("RustCharacterAnimator")
        });
        trees
    }

    pub fn is_alive(&self) -> bool {
        self.model.is_instance_valid() && self.player.is_instance_valid() && self.root.is_instance_valid()
    }

    /// What tells that the model was moved, replaced or given other clips or modifiers.
    pub fn change_signals(&self) -> Vec<(Gd<Object>, &'static str)> {
        let player = self.player.clone().upcast::<Object>();
        let skeletons = all_in::<Skeleton3D>(&self.model.clone().upcast()).into_iter().map(Gd::upcast);
        let parents = self.model.get_parent().into_iter().chain(skeletons);
        let names = self.player.get_animation_library_list();
        let libraries = names.iter_shared().filter_map(|name| self.player.get_animation_library(&name));
        let mut signals = vec![(player.clone(), "tree_exiting"), (player, "animation_list_changed")];
        signals.extend(parents.map(|parent: Gd<Node>| (parent.upcast(), "child_order_changed")));
        signals.extend(libraries.map(|library| (library.upcast(), "animation_changed")));
        signals
    }
}

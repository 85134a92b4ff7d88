//! Puts an item in the model's hands. The item stays where it is in the tree, so the model gains no node.

use godot::prelude::*;
use rust_character_core::animation::post::Grip;
use rust_character_core::animation::rig::Side;
use rust_character_core::animation::runtime::AnimState;

use super::binding::holds_collider;
use super::instance::ModelInstance;
use crate::convert::{ToCore, ToEngine};

pub struct HeldItem {
    /// Its parent must be no Node3D, and it must not be interpolated.
    pub(super) node: Gd<Node3D>,
    pub(super) affects_game: bool,
    clip: String,
    /// In the item's own space.
    grip: Grip,
    /// In world space.
    target: Option<Vector3>,
    /// The target is a camera's, and so moves along with the model from one drawn frame to the next.
    moves_along: bool,
    last_drawn_at: Option<Vector3>,
    /// The model's scale that it was fitted to, and by how much that multiplied its own.
    fit: Option<(f32, f32)>,
}

/// Where an item goes in this frame. Showing or hiding it runs scripts.
pub struct ItemPlacement {
    node: Gd<Node3D>,
    place: Option<(Quaternion, Vector3)>,
    is_shown: bool,
}

impl HeldItem {
    pub fn new(node: Gd<Node3D>, clip: String, grip: Grip) -> Self {
        let affects_game = holds_collider(&node.clone().upcast());
        Self {
            node,
            affects_game,
            clip,
            grip,
            target: None,
            moves_along: false,
            last_drawn_at: None,
            fit: None,
        }
    }

    pub(super) fn aim_at(&mut self, target: Vector3, moves_along: bool) {
        (self.target, self.moves_along) = (Some(target), moves_along);
    }

    pub(super) fn side(&self) -> Side {
        self.grip.side
    }

    pub(super) fn take_up(&mut self, model: &ModelInstance, state: &mut AnimState) {
        self.refit(Some((model.scale, model.item_scale())));
        let (clip, to_model) = (model.find_action(&self.clip), self.node.get_scale().to_core() / model.scale);
        let (muzzle, off_hand) =
            (self.grip.muzzle * to_model, self.grip.off_hand.map(|grip| grip * to_model));
        state.hold(&model.set, Some(Grip { has_clip: clip.is_some(), muzzle, off_hand, ..self.grip }), clip);
    }

    /// Without a fit, it has its own scale again.
    pub(super) fn refit(&mut self, fit: Option<(f32, f32)>) {
        let [old, new] = [std::mem::replace(&mut self.fit, fit), fit].map(|fit| fit.map_or(1.0, |fit| fit.1));
        if old != new && self.node.is_instance_valid() {
            let scale = self.node.get_scale();
            self.node.set_scale(scale * new / old);
        }
    }

    pub(super) fn update(&mut self, model: &ModelInstance, state: &mut AnimState) {
        // Another model starts with empty hands.
        if !state.post.hands.is_holding() || self.fit.map(|fit| fit.0) != Some(model.scale) {
            self.take_up(model, state);
        }
        let Some(drawn) = model.drawn_placement() else { return };
        if let Some(before) = self.last_drawn_at.replace(drawn.origin).filter(|_| self.moves_along) {
            self.target = self.target.map(|target| target + drawn.origin - before);
        }
        state.post.hands.target = self.target.map(|target| (drawn.affine_inverse() * target).to_core());
    }

    /// None for one that was just dropped into the level, which is left where it was put.
    pub(super) fn placement(&self, model: &ModelInstance, state: &AnimState) -> Option<ItemPlacement> {
        let node = Some(&self.node).filter(|node| {
            node.is_instance_valid() && node.is_inside_tree() && node.get_parent_node_3d().is_none()
        })?;
        let place = model.drawn_placement().zip(state.post.hands.item).map(|(drawn, item)| {
            (
                (drawn.to_core().rotation * item.rotation).normalize().to_engine(),
                drawn * item.position.to_engine(),
            )
        });
        // A character that no camera has seen has not been posed, so its item has no place yet.
        let is_shown = place.is_some() && model.nodes.model.is_visible_in_tree();
        Some(ItemPlacement { node: node.clone(), place, is_shown })
    }
}

impl ItemPlacement {
    pub fn apply(mut self) {
        if let Some((turn, position)) =
            self.place.filter(|(turn, position)| turn.is_finite() && position.is_finite())
        {
            self.node.set_quaternion(turn);
            self.node.set_position(position);
        }
        if self.is_shown != self.node.is_visible() {
            self.node.set_visible(self.is_shown);
        }
    }
}

//! Puts an item in the model's hands. The item stays where it is in the tree, so the model gains no node.

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::{Gesture, HoldStyle};

use super::RustCharacterAnimator;
use super::setup::Setup;
use crate::busy;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::all_in;

/// Items are modelled for a character of this many metres.
const USUAL_HEIGHT: f32 = 1.8;

pub struct Held {
    /// Its parent must be no Node3D, and it must not be interpolated.
    pub node: Gd<Node3D>,
    pub clip: StringName,
    pub aims: bool,
    /// In the item's own space.
    pub muzzle: Vector3,
    pub off_hand: Option<Vector3>,
    pub aim: Aim,
    pub fit: Option<Fit>,
}

/// How an item was scaled to suit a model.
#[derive(Clone, Copy)]
pub struct Fit {
    model_scale: f32,
    growth: f32,
}

impl Fit {
    /// It follows the model's scale, but only as far as that takes the character away from the usual height. A scale
    /// that turns centimetres into metres must not shrink it.
    fn to(setup: &Setup) -> Self {
        let stature = setup.height() / USUAL_HEIGHT;
        Self { model_scale: setup.scale, growth: setup.scale.clamp(stature.min(1.0), stature.max(1.0)) }
    }
}

impl Held {
    /// The growth multiplies the item's own scale. Without a fit, it has that scale again.
    fn refit(&mut self, fit: Option<Fit>) {
        let [old, new] =
            [std::mem::replace(&mut self.fit, fit), fit].map(|fit| fit.map_or(1.0, |fit| fit.growth));
        if old != new && self.node.is_instance_valid() {
            let scale = self.node.get_scale();
            self.node.set_scale(scale * new / old);
        }
    }
}

#[derive(Default)]
pub struct Aim {
    /// In world space.
    target: Option<Vector3>,
    /// The target is a camera's, and so moves along with the model from one drawn frame to the next.
    moves_along: bool,
    last_drawn_at: Option<Vector3>,
}

impl RustCharacterAnimator {
    pub fn hold(&mut self, held: Option<Held>) {
        if held.is_some() || self.held.is_some() {
            self.held.iter_mut().for_each(|old| old.refit(None));
            self.held = held.map(Box::new);
            self.wake();
            self.refresh();
            self.take_up_held_item();
        }
    }

    pub fn aim_at(&mut self, target: Vector3, moves_along: bool) {
        if let Some(held) = &mut self.held {
            held.aim = Aim { target: Some(target), moves_along, ..held.aim };
        }
    }

    /// Plays a clip on the upper body, if the model has it. A cast, with its length and how much of that has passed,
    /// stretches the clip and frees the hands.
    pub fn gesture(&mut self, clip: &StringName, cast: Option<(f32, f32)>) {
        let Some(setup) = self.setup.as_ref().filter(|setup| self.held.is_some() && setup.model.is_alive())
        else {
            return;
        };
        self.live.borrow_mut().posture.hold.play(setup.prepared.item_clip(&setup.model, clip).map(|clip| {
            let (seconds, elapsed) = cast.unwrap_or((clip.length, 0.0));
            Gesture { clip, seconds, elapsed, frees_hands: cast.is_some() }
        }));
    }

    /// What the model came with in its hands, such as a sword.
    pub fn hand_props(&mut self) -> Vec<Gd<BoneAttachment3D>> {
        self.refresh();
        let Some(setup) = &self.setup else { return Vec::new() };
        let (skeleton, hands) = (&setup.prepared.joints.skeleton, &setup.prepared.analysis.rig.hands);
        let mut props = all_in::<BoneAttachment3D>(&setup.model.node.clone().upcast());
        props.retain(|prop| {
            let joint = skeleton.find(&prop.get_bone_name().to_string());
            prop.get_parent().is_some_and(|parent| parent.try_cast::<Skeleton3D>().is_ok())
                && joint.is_some_and(|joint| hands.iter().any(|&hand| skeleton.is_within(joint, hand)))
        });
        props
    }

    fn take_up_held_item(&mut self) {
        let Some(setup) = self.setup.as_ref().filter(|setup| setup.model.is_alive()) else { return };
        let style = self.held.as_mut().map(|held| {
            held.refit(Some(Fit::to(setup)));
            let to_model = held.node.get_scale().to_core() / setup.scale;
            HoldStyle {
                clip: setup.prepared.item_clip(&setup.model, &held.clip),
                aims: held.aims,
                muzzle: held.muzzle.to_core() * to_model,
                off_hand: held.off_hand.map(|grip| grip.to_core() * to_model),
            }
        });
        self.live.borrow_mut().posture.hold.take(
            style,
            &setup.prepared.analysis.rig,
            &setup.prepared.joints.skeleton,
        );
    }

    pub(super) fn aim_held_item(&mut self) {
        let Some(held) = &self.held else { return };
        if !held.node.is_instance_valid() {
            return self.hold(None);
        }
        let is_rescaled = held.fit.map(|fit| fit.model_scale) != self.setup.as_ref().map(|setup| setup.scale);
        // Another model starts with empty hands.
        if self.live.borrow().posture.hold.is_idle() || is_rescaled {
            self.take_up_held_item();
        }
        let Some((model, Held { aim, .. })) = self.drawn_placement().zip(self.held.as_deref_mut()) else {
            return;
        };
        if let Some(before) = aim.last_drawn_at.replace(model.origin).filter(|_| aim.moves_along) {
            aim.target = aim.target.map(|target| target + model.origin - before);
        }
        self.live.borrow_mut().posture.hold.target =
            aim.target.map(|target| (model.affine_inverse() * target).to_core());
    }

    pub(super) fn place_held_item(&mut self) {
        // One that was just dropped into the level is left where it was put.
        let is_carried = |node: &Gd<Node3D>| {
            node.is_instance_valid() && node.is_inside_tree() && node.get_parent_node_3d().is_none()
        };
        let held = self.held.as_ref().filter(|held| is_carried(&held.node));
        let Some(mut node) = held.map(|held| held.node.clone()) else { return };
        let place = self.drawn_placement().zip(self.live.borrow().posture.hold.item).map(|(model, item)| {
            (model.to_core().rotation * item.rotation, model * item.position.to_engine())
        });
        if let Some((turn, position)) =
            place.filter(|(turn, position)| turn.is_finite() && position.is_finite())
        {
            node.set_quaternion(turn.normalize().to_engine());
            node.set_position(position);
        }
        // A character that no camera has seen has not been posed, so its item has no place yet.
        let is_shown =
            place.is_some() && self.setup.as_ref().is_some_and(|setup| setup.model.node.is_visible_in_tree());
        if is_shown != node.is_visible() {
            let _let_go = busy::let_go(self);
            node.set_visible(is_shown);
        }
    }

    /// Where the model is drawn in this frame, which is between two physics ticks.
    fn drawn_placement(&self) -> Option<Transform3D> {
        let setup = self
            .setup
            .as_ref()
            .filter(|setup| setup.model.is_alive() && setup.model.node.is_inside_tree())?;
        Some(setup.model.node.clone().get_global_transform_interpolated())
            .filter(|placement| placement.basis.determinant().is_normal())
    }
}

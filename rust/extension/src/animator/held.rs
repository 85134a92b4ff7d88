//! Puts an item in the model's hands. The item stays where it is in the tree, so the model gains no node.

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::{Gesture, HoldStyle};

use super::RustCharacterAnimator;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::all_in;

pub struct Held {
    /// Its parent must be no Node3D, and it must not be interpolated.
    pub node: Gd<Node3D>,
    pub clip: StringName,
    pub aims: bool,
    /// In the item's axes, in metres.
    pub muzzle: Vector3,
    pub off_hand: Option<Vector3>,
    pub aim: Aim,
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
            self.held = held.map(Box::new);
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
        self.posture.hold.play(setup.prepared.item_clip(&setup.model, clip).map(|clip| {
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
        let style = self.held.as_ref().map(|held| HoldStyle {
            clip: setup.prepared.item_clip(&setup.model, &held.clip),
            aims: held.aims,
            muzzle: held.muzzle.to_core() / setup.scale,
            off_hand: held.off_hand.map(|grip| grip.to_core() / setup.scale),
        });
        self.posture.hold.take(style, &setup.prepared.analysis.rig, &setup.prepared.joints.skeleton);
    }

    pub(super) fn aim_held_item(&mut self) {
        let Some(held) = &self.held else { return };
        if !held.node.is_instance_valid() {
            return self.hold(None);
        }
        // Another model starts with empty hands.
        if self.posture.hold.is_idle() {
            self.take_up_held_item();
        }
        let Some((model, Held { aim, .. })) = self.drawn_placement().zip(self.held.as_deref_mut()) else {
            return;
        };
        if let Some(before) = aim.last_drawn_at.replace(model.origin).filter(|_| aim.moves_along) {
            aim.target = aim.target.map(|target| target + model.origin - before);
        }
        self.posture.hold.target = aim.target.map(|target| (model.affine_inverse() * target).to_core());
    }

    pub(super) fn place_held_item(&mut self) {
        // One that was just dropped into the level is left where it was put.
        let is_carried = |node: &Gd<Node3D>| {
            node.is_instance_valid() && node.is_inside_tree() && node.get_parent_node_3d().is_none()
        };
        let held = self.held.as_ref().filter(|held| is_carried(&held.node));
        let Some(mut node) = held.map(|held| held.node.clone()) else { return };
        let place = self.drawn_placement().zip(self.posture.hold.item).map(|(model, item)| {
            (model.basis.get_quaternion() * item.rotation.to_engine(), model * item.position.to_engine())
        });
        if let Some((turn, position)) =
            place.filter(|(turn, position)| turn.is_finite() && position.is_finite())
        {
            node.set_quaternion(turn.normalized());
            node.set_position(position);
        }
        // A character that no camera has seen has not been posed, so its item has no place yet.
        let is_shown =
            place.is_some() && self.setup.as_ref().is_some_and(|setup| setup.model.node.is_visible_in_tree());
        if is_shown != node.is_visible() {
            let _scripts_may_run = self.base_mut();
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

//! The methods with which scripts add to the pose: layers, hands and cutscenes.

use godot::prelude::*;
use rust_character_core::animation::rig::Side;
use rust_character_core::settings::LARGEST;
use rust_character_core::snapshot::{Flags, Number, SavedLayer};

use super::RustCharacterAnimator;
use super::driver::Animator;
use super::hands::{self, HandTarget};

#[godot_api(secondary)]
impl RustCharacterAnimator {
    /// A flag of `play_layer`: the clip plays once, and the layer ends with it.
    #[constant]
    const LAYER_ONCE: i32 = 1;
    /// A flag of `play_layer`: the clip's motion from its first frame is added to the pose beneath it.
    #[constant]
    const LAYER_ADDITIVE: i32 = 2;
    /// A flag of `play_layer`: its bones point as they do in the clip, however the hips sway.
    #[constant]
    const LAYER_STEADY: i32 = 4;

    /// Loops a clip over the gait and under actions, until `stop_layer`. `layer` is any name or number. `mask` is
    /// `whole_body`, `upper_body`, `lower_body`, `left_arm`, `right_arm`, `head`, or a bone's name for it and all below
    /// it. `flags` are `LAYER_` constants, and `fade` is in seconds. Repeating the call changes nothing.
    #[func]
    fn play_layer(
        &self,
        layer: Variant,
        clip: StringName,
        #[opt(default = "upper_body")] mask: StringName,
        #[opt(default = 0)] flags: i32,
        #[opt(default = 0.2)] fade: f32,
    ) {
        let flags =
            [Self::LAYER_ONCE, Self::LAYER_ADDITIVE, Self::LAYER_STEADY].map(|flag| flags & flag != 0);
        let mut inner = self.inner();
        let Some(fade) = within(&mut inner, "a layer's fade", fade, LARGEST) else { return };
        inner.play_layer(SavedLayer {
            name: layer.to_string(),
            clip: clip.to_string(),
            mask: mask.to_string(),
            flags: Flags::pack(flags),
            fade: Number(fade),
            weight: Number(1.0),
            speed: Number(1.0),
            time: Number(0.0),
        });
    }

    /// Fades a layer out, in `fade` seconds or else as it faded in.
    #[func]
    fn stop_layer(&self, layer: Variant, #[opt(default = -1.0)] fade: f32) {
        let Animator { layers, state, .. } = &mut *self.inner();
        layers.stop(&layer.to_string(), Some(fade).filter(|fade| (0.0..=LARGEST).contains(fade)), state);
    }

    /// How strongly a playing layer shows, from 0 to 1. It starts at 1.
    #[func]
    fn set_layer_weight(&self, layer: Variant, weight: f32) {
        let weight = within(&mut self.inner(), "a layer's weight", weight.clamp(0.0, 1.0), 1.0);
        weight.map(|weight| self.adjust_layer(&layer, |spec| spec.weight = Number(weight)));
    }

    /// How fast a playing layer's clip plays. It starts at 1, and 0 pauses it.
    #[func]
    fn set_layer_speed(&self, layer: Variant, speed: f32) {
        let speed = within(&mut self.inner(), "a layer's speed", speed, LARGEST);
        speed.map(|speed| self.adjust_layer(&layer, |spec| spec.speed = Number(speed)));
    }

    /// The clip that a layer plays, or an empty name if it has ended.
    #[func]
    fn get_layer_clip(&self, layer: Variant) -> StringName {
        self.adjust_layer(&layer, |spec| StringName::from(&spec.clip)).unwrap_or_default()
    }

    /// Sends the `left` or `right` hand to a Node3D or to a point in world space, until `stop_reaching`. With
    /// `match_rotation` the fist also turns as the node does: the knuckles along its -Z and the thumb on its +Y.
    #[func]
    fn reach_for(
        &self,
        hand: StringName,
        target: Variant,
        #[opt(default = 1.0)] weight: f32,
        #[opt(default = false)] match_rotation: bool,
    ) {
        let mut inner = self.inner();
        let node =
            target.try_to::<Gd<Node3D>>().map(|node| HandTarget::Node(node.instance_id(), match_rotation));
        let point = target.try_to::<Vector3>().ok().filter(|point| point.is_finite()).map(HandTarget::Point);
        let Some(target) = node.ok().or(point) else {
            return inner.report("`reach_for` did nothing. Give it a Node3D or a finite Vector3.");
        };
        if inner.model().is_some_and(|model| model.set.rig.arms.len() < 2) {
            return inner.report(
                "`reach_for` did nothing, as the model has no arms with elbows. Name them in `bone_names`.",
            );
        }
        let weight = within(&mut inner, "a hand's weight", weight.clamp(0.0, 1.0), 1.0);
        if let Some((side, weight)) = side_named(&mut inner, &hand).zip(weight) {
            inner.hands.set(side, Some(target), weight);
        }
    }

    /// Gives the `left` or `right` hand back to the clips.
    #[func]
    fn stop_reaching(&self, hand: StringName) {
        let mut inner = self.inner();
        side_named(&mut inner, &hand).into_iter().for_each(|side| inner.hands.set(side, None, 0.0));
    }

    /// A node in the `left` or `right` fist, to add things to. On every rig it measures in metres, its -Z is the way the
    /// knuckles point, and its +Y is on the thumb's side. It is a part of the model, and null if that has no such hand.
    #[func(gd_self)]
    fn get_hand_socket(this: Gd<Self>, hand: StringName) -> Option<Gd<Node3D>> {
        let animator = this.bind().shared();
        let side = side_named(&mut animator.borrow_mut(), &hand)?;
        let model = animator.borrow_mut().model();
        let socket = model.and_then(|model| hands::socket(&model, side));
        if socket.is_none() {
            animator.borrow_mut().report(format!("there is no {hand} hand to attach to. Add the model first, or name its hands in `bone_names`."));
        }
        socket
    }

    /// Lets an AnimationPlayer pose the model, its own or any other, after a blend of `fade` seconds.
    #[func]
    fn release_skeleton(&self, #[opt(default = 0.25)] fade: f32) {
        self.hand_over(true, fade);
    }

    /// Takes the model back after `release_skeleton`, with a blend from the pose that it was left in.
    #[func]
    fn reclaim_skeleton(&self, #[opt(default = 0.25)] fade: f32) {
        self.hand_over(false, fade);
    }
}

impl RustCharacterAnimator {
    fn adjust_layer<T>(&self, layer: &Variant, change: impl FnOnce(&mut SavedLayer) -> T) -> Option<T> {
        let Animator { layers, state, .. } = &mut *self.inner();
        layers.adjust(&layer.to_string(), state, change)
    }

    fn hand_over(&self, is_handed_over: bool, fade: f32) {
        let mut inner = self.inner();
        let fade = within(&mut inner, "the skeleton's fade", fade, LARGEST).unwrap_or_default();
        inner.hand_over(is_handed_over, fade);
    }
}

fn within(animator: &mut Animator, what: &str, value: f32, most: f32) -> Option<f32> {
    let is_valid = (0.0..=most).contains(&value);
    if !is_valid {
        animator.report(format!("{what} was refused. Use a number from 0 to {most}."));
    }
    is_valid.then_some(value)
}

fn side_named(animator: &mut Animator, hand: &StringName) -> Option<Side> {
    let side = Side::BOTH.into_iter().find(|side| *hand == side.name());
    if side.is_none() {
        animator.report(format!("there is no hand \"{hand}\". Use \"left\" or \"right\"."));
    }
    side
}

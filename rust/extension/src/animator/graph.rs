//! The blend tree that a model's instances share: the state machine, under three OneShots.
//!
//! An instance writes what it needs into the shared nodes just before it runs them, so a spawn builds nothing.

use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::AnimationCallbackModeDiscrete;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{
    AnimationLibrary, AnimationNodeAnimation, AnimationNodeBlend2, AnimationNodeBlendTree,
    AnimationNodeOneShot, AnimationNodeTimeScale, AnimationRootNode, AnimationTree, Curve,
};
use godot::prelude::*;
use rust_character_core::animation::{Layer, Playback, Stance};

use super::model::Model;
use super::parameter::Parameter;
use super::prepared::Prepared;
use super::state_machine::{self, NO_INPUTS, StateDriver, add_node, clip_node, seek_node};

/// Seconds that no action lasts for.
const FOREVER: f64 = 1e6;
/// A weight just above that at which the engine skips a clip.
const FAINT: f32 = 1e-4;
const LAYERS: [&str; 3] = ["upper_body", "full_body", "hit"];

pub struct Graph {
    root: Gd<AnimationNodeBlendTree>,
    layers: [OneShot; 3],
}

impl Graph {
    pub fn new(stances: &[Stance]) -> Self {
        let mut root = AnimationNodeBlendTree::new_gd();
        add_node(&mut root, "states", &state_machine::build(stances), (0, 0), NO_INPUTS);
        add_node(&mut root, "hurry", &AnimationNodeTimeScale::new_gd(), (1, 0), &["states"]);
        let layers = std::array::from_fn(|index| OneShot::add(&mut root, index));
        root.connect_node("output", 0, LAYERS[LAYERS.len() - 1]);
        Self { root, layers }
    }

    /// Lets a track of an action on the upper body show.
    pub fn pass_filter(&self, track: &NodePath) {
        self.layers.iter().for_each(|layer| layer.node.clone().set_filter_path(track, true));
    }

    /// Replaces whatever the tree had, as it may be a copy of a running one.
    pub fn install(&self, tree: &mut Gd<AnimationTree>, library: &Gd<AnimationLibrary>) {
        Self::remove(tree);
        // A stepped property is set when its key passes, as under an AnimationPlayer.
        tree.set_callback_mode_discrete(AnimationCallbackModeDiscrete::RECESSIVE);
        tree.add_animation_library("", library);
        tree.set_tree_root(&self.root);
    }

    pub fn remove(tree: &mut Gd<AnimationTree>) {
        tree.set_tree_root(Gd::<AnimationRootNode>::null_arg());
        for library in tree.get_animation_library_list().iter_shared() {
            tree.remove_animation_library(&library);
        }
    }
}

/// Shows a `Layer`. A OneShot's own fades always start from nothing or from full weight, and so pop when one
/// action interrupts another. This one stays in its fade-in, along a curve whose one point is the layer's weight.
struct OneShot {
    node: Gd<AnimationNodeOneShot>,
    weight: Gd<Curve>,
    clips: [Gd<AnimationNodeAnimation>; 2],
}

impl OneShot {
    fn add(root: &mut Gd<AnimationNodeBlendTree>, index: usize) -> Self {
        let (name, row) = (LAYERS[index], 1 + 2 * index);
        let clips = [0, 1].map(|slot| {
            let [clip, speed, seek] = ["clip", "speed", "seek"].map(|part| format!("{name}_{part}_{slot}"));
            let mut node = clip_node("idle");
            // The layer ends the action, so the clip must not.
            node.set_use_custom_timeline(true);
            node.set_stretch_time_scale(false);
            node.set_timeline_length(FOREVER);
            node.set_loop_mode(LoopMode::NONE);
            add_node(root, &clip, &node, (0, row + slot), NO_INPUTS);
            add_node(root, &speed, &AnimationNodeTimeScale::new_gd(), (1, row + slot), &[clip]);
            add_node(root, &seek, &seek_node(), (2, row + slot), &[&speed]);
            node
        });
        let mix = format!("{name}_mix");
        let mut blend = AnimationNodeBlend2::new_gd();
        blend.set_use_sync(true);
        add_node(root, &mix, &blend, (3, row), &[0, 1].map(|slot| format!("{name}_seek_{slot}")));

        let mut weight = Curve::new_gd();
        weight.add_point(Vector2::ZERO);
        let mut node = AnimationNodeOneShot::new_gd();
        node.set_fadein_time(FOREVER);
        node.set_fadein_curve(&weight);
        node.set_use_sync(true);
        let beneath = index.checked_sub(1).map_or("hurry", |index| LAYERS[index]);
        add_node(root, name, &node, (4 + index, 0), &[beneath, &mix]);
        Self { node, weight, clips }
    }
}

/// Makes one tree show a `Playback`, from any moment on.
pub struct GraphDriver {
    pub states: StateDriver,
    layers: [LayerDriver; 3],
}

impl GraphDriver {
    /// The tree must have had its first frame, which restarts everything in it.
    pub fn new(tree: &Gd<AnimationTree>, prepared: &Prepared) -> Self {
        Self {
            states: StateDriver::new(tree, prepared.analysis.stances.len()),
            layers: LAYERS.map(LayerDriver::new),
        }
    }

    /// The tree must advance straight after this, before another instance's turn.
    pub fn show(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        playback: &Playback,
        prepared: &Prepared,
        model: &Model,
        dt: f32,
    ) {
        self.states.show(tree, playback);
        for ((driver, shot), layer) in
            self.layers.iter_mut().zip(&prepared.graph.layers).zip(playback.layers())
        {
            if !driver.switch(tree, layer) {
                continue;
            }
            shot.weight.clone().set_point_value(0, layer.weight.max(FAINT));
            shot.node
                .clone()
                .set_filter_enabled(layer.upper_body && prepared.analysis.rig.upper_body.is_some());
            for (node, slot) in shot.clips.iter().zip(&layer.slots) {
                // A slot that was never used has no weight, but needs a clip that exists.
                let played = if slot.is_used() { slot } else { layer.current() };
                node.clone().set_animation(&prepared.action(model, played.clip).name);
            }
            driver.keep_time(tree, layer, dt);
        }
    }
}

struct LayerDriver {
    request: StringName,
    is_active: Option<bool>,
    showed: bool,
    mix: Parameter<f32>,
    slots: [SlotDriver; 2],
}

struct SlotDriver {
    seek: StringName,
    speed: Parameter<f32>,
    /// Which start of the slot the tree shows, and how far into it.
    shown: Option<(u8, f32)>,
}

impl LayerDriver {
    fn new(name: &str) -> Self {
        let slots = [0, 1].map(|slot| SlotDriver {
            seek: StringName::from(&format!("parameters/{name}_seek_{slot}/seek_request")),
            speed: Parameter::new(&format!("{name}_speed_{slot}/scale")),
            shown: None,
        });
        let request = StringName::from(&format!("parameters/{name}/request"));
        Self {
            request,
            is_active: None,
            showed: false,
            mix: Parameter::new(&format!("{name}_mix/blend_amount")),
            slots,
        }
    }

    /// Whether the OneShot is on.
    fn switch(&mut self, tree: &mut Gd<AnimationTree>, layer: &Layer) -> bool {
        // It stays on for one frame more, too faint to see, so that a key at the very end of the clip fires.
        let showed = std::mem::replace(&mut self.showed, layer.shows());
        let is_active = layer.shows() || (showed && layer.current().is_used());
        if self.is_active.replace(is_active) != Some(is_active) {
            let request = if is_active { OneShotRequest::FIRE } else { OneShotRequest::ABORT };
            tree.set(&self.request, &request.to_variant());
        }
        is_active
    }

    fn keep_time(&mut self, tree: &mut Gd<AnimationTree>, layer: &Layer, dt: f32) {
        self.mix.set(tree, layer.mix);
        for (driver, slot) in self.slots.iter_mut().zip(layer.slots) {
            let time = slot.shown_time();
            match driver.shown.filter(|&(starts, _)| starts == slot.starts) {
                Some((_, before)) if dt > 0.0 => driver.speed.set(tree, (time - before) / dt),
                Some(_) => continue,
                None => tree.set(&driver.seek, &time.to_variant()),
            }
            driver.shown = Some((slot.starts, time));
        }
    }
}

//! One animator's blend tree: the shared state machine, under three OneShots of its own.

use godot::classes::animation::LoopMode;
use godot::classes::animation_mixer::{AnimationCallbackModeDiscrete, AnimationCallbackModeProcess};
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{
    AnimationNodeAnimation, AnimationNodeBlend2, AnimationNodeBlendTree, AnimationNodeOneShot,
    AnimationNodeTimeScale, AnimationRootNode, AnimationTree, Curve,
};
use godot::prelude::*;
use rust_character_core::animation::{Layer, Playback, Slot};

use super::clips::other_tracks;
use super::model::Model;
use super::parameter::Parameter;
use super::prepared::Prepared;
use super::state_machine::{NO_INPUTS, StateDriver, add_node, clip_node, seek_node};

/// Seconds that no action lasts for.
const FOREVER: f64 = 1e6;
/// A weight just above that at which the engine skips a clip.
const FAINT: f32 = 1e-4;
const LAYERS: [&str; 3] = ["upper_body", "full_body", "hit"];

pub struct Graph {
    states: StateDriver,
    layers: [OneShot; 3],
}

impl Graph {
    /// Replaces whatever the tree had, as it may be a copy of a running one.
    pub fn install(tree: &mut Gd<AnimationTree>, prepared: &Prepared) -> Self {
        Self::remove(tree);
        tree.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        // A stepped property is set when its key passes, as under an AnimationPlayer.
        tree.set_callback_mode_discrete(AnimationCallbackModeDiscrete::RECESSIVE);
        tree.add_animation_library("", &prepared.library);

        let mut root = AnimationNodeBlendTree::new_gd();
        add_node(&mut root, "states", &prepared.state_machine, (0, 0), NO_INPUTS);
        add_node(&mut root, "hurry", &AnimationNodeTimeScale::new_gd(), (1, 0), &["states"]);
        let layers = std::array::from_fn(|index| OneShot::add(&mut root, index));
        root.connect_node("output", 0, LAYERS[LAYERS.len() - 1]);
        tree.set_tree_root(&root);
        // The tree's first frame restarts everything in it, so it is spent before anything is asked of it.
        tree.advance(0.0);
        Self { states: StateDriver::new(tree, prepared.analysis.stances.len()), layers }
    }

    pub fn remove(tree: &mut Gd<AnimationTree>) {
        tree.set_tree_root(Gd::<AnimationRootNode>::null_arg());
        for library in tree.get_animation_library_list().iter_shared() {
            tree.remove_animation_library(&library);
        }
    }

    pub fn show(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        playback: &Playback,
        prepared: &Prepared,
        model: &Model,
        dt: f32,
    ) {
        self.states.show(tree, playback);
        for (shot, layer) in
            self.layers.iter_mut().zip([&playback.upper_body, &playback.full_body, &playback.hit])
        {
            shot.show(tree, layer, prepared, model, dt);
        }
    }
}

/// Shows a `Layer`. A OneShot's own fades always start from nothing or from full weight, and so pop when one
/// action interrupts another. This one stays in its fade-in, along a curve whose one point is the layer's weight.
struct OneShot {
    node: Gd<AnimationNodeOneShot>,
    weight: Gd<Curve>,
    request: StringName,
    is_active: Option<bool>,
    showed: bool,
    has_filter: bool,
    mix: Parameter<f32>,
    slots: [SlotDriver; 2],
}

struct SlotDriver {
    node: Gd<AnimationNodeAnimation>,
    seek: StringName,
    speed: Parameter<f32>,
    shown: Slot,
}

impl OneShot {
    fn add(root: &mut Gd<AnimationNodeBlendTree>, index: usize) -> Self {
        let (name, row) = (LAYERS[index], 1 + 2 * index);
        let slots = [0, 1].map(|slot| {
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
            let seek = StringName::from(&format!("parameters/{seek}/seek_request"));
            SlotDriver {
                node,
                seek,
                speed: Parameter::new(&format!("{speed}/scale")),
                shown: Slot::default(),
            }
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
        let request = StringName::from(&format!("parameters/{name}/request"));
        Self {
            node,
            weight,
            request,
            is_active: None,
            showed: false,
            has_filter: false,
            mix: Parameter::new(&format!("{mix}/blend_amount")),
            slots,
        }
    }

    fn show(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        layer: &Layer,
        prepared: &Prepared,
        model: &Model,
        dt: f32,
    ) {
        // It stays on for one frame more, too faint to see, so that a key at the very end of the clip fires.
        let shows = layer.weight > 0.0 || layer.is_playing();
        let is_active = std::mem::replace(&mut self.showed, shows) || shows;
        if self.is_active.replace(is_active) != Some(is_active) {
            let request = if is_active { OneShotRequest::FIRE } else { OneShotRequest::ABORT };
            tree.set(&self.request, &request.to_variant());
        }
        if !is_active {
            return;
        }
        self.weight.set_point_value(0, layer.weight.max(FAINT));
        self.mix.set(tree, layer.mix);
        for (driver, slot) in self.slots.iter_mut().zip(layer.slots) {
            if slot.starts == driver.shown.starts {
                if dt > 0.0 {
                    driver.speed.set(tree, (slot.time - driver.shown.time) / dt);
                    driver.shown = slot;
                }
                continue;
            }
            let action = prepared.action(model, slot.clip);
            driver.node.set_animation(&action.name);
            // It starts from zero, so that a key there fires, and catches up on the next frame.
            tree.set(&driver.seek, &0.0.to_variant());
            driver.shown = slot;
            driver.shown.time = 0.0;
            let is_filtered = layer.upper_body && prepared.analysis.rig.upper_body.is_some();
            self.node.set_filter_enabled(is_filtered);
            if is_filtered {
                if !std::mem::replace(&mut self.has_filter, true) {
                    prepared.upper_body_tracks().for_each(|track| self.node.set_filter_path(track, true));
                }
                // The action's sounds and method calls have to pass the filter too.
                for track in prepared.library.get_animation(&action.name).iter().flat_map(other_tracks) {
                    self.node.set_filter_path(&track, true);
                }
            }
        }
    }
}

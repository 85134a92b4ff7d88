//! The graph that a model's instances share: a state machine under a chain of OneShots.
//!
//!     hit - full_body - upper_body - (one more for each further layer) - states
//!     move: Blend2
//!     |- idle_time: TimeSeek - idle: the stance's clip
//!     `- phase: TimeSeek - rate: TimeScale - gaits: Transition, one BlendSpace2D for each stance
//!     jump, fall, land, death: time: TimeSeek - clip
//!
//! A change of state or stance is a cut, which the core's inertialiser smooths afterwards.

use std::cell::RefCell;

use godot::classes::animation::LoopMode;
use godot::classes::animation_node_state_machine_transition::AdvanceMode;
use godot::classes::{
    AnimationLibrary, AnimationNode, AnimationNodeAnimation, AnimationNodeBlend2, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeOneShot, AnimationNodeStateMachine,
    AnimationNodeStateMachineTransition, AnimationNodeTimeScale, AnimationNodeTimeSeek,
    AnimationNodeTransition, AnimationRootNode, AnimationTree, Curve,
};
use godot::prelude::*;
use rust_character_core::animation::import::Analysis;
use rust_character_core::animation::rig::Mask;
use rust_character_core::animation::runtime::{ClipId, MotionState, PACES, Sample, Stance};

/// From the top down.
const NAMED_SHOTS: [&str; 3] = ["hit", "full_body", "upper_body"];
/// Seconds that no action lasts for.
const FOREVER: f64 = 1e6;
const NO_INPUTS: &[&str] = &[];
/// The distance between nodes in the editor's view of the graph.
const SPACING: Vector2 = Vector2::new(260.0, 160.0);

pub struct Graph {
    root: Gd<AnimationNodeBlendTree>,
    idle: Gd<AnimationNodeAnimation>,
    /// From the top down.
    shots: RefCell<Vec<OneShot>>,
}

/// A OneShot's own fades always start from nothing or from full weight. This one stays in its fade-in, along a curve
/// whose one point is the layer's weight.
struct OneShot {
    node: Gd<AnimationNodeOneShot>,
    weight: Gd<Curve>,
    clip: Gd<AnimationNodeAnimation>,
    filter: Option<Mask>,
}

impl Graph {
    pub fn new(analysis: &Analysis) -> Self {
        let mut root = AnimationNodeBlendTree::new_gd();
        let idle = clip_node("idle");
        add_node(&mut root, "states", &state_machine(analysis, &idle), (0, 0), NO_INPUTS);
        let graph = Self { root, idle, shots: RefCell::default() };
        NAMED_SHOTS.iter().for_each(|_| graph.add_shot());
        graph
    }

    /// Replaces whatever the tree had, as it may be a copy of a running one.
    pub fn install(&self, tree: &mut Gd<AnimationTree>, library: &Gd<AnimationLibrary>) {
        Self::remove(tree);
        tree.add_animation_library("", library);
        tree.set_tree_root(&self.root);
    }

    pub fn remove(tree: &mut Gd<AnimationTree>) {
        tree.set_tree_root(Gd::<AnimationRootNode>::null_arg());
        for library in tree.get_animation_library_list().iter_shared() {
            tree.remove_animation_library(&library);
        }
    }

    pub fn is_root_of(&self, tree: &AnimationTree) -> bool {
        tree.get_tree_root().is_some_and(|root| root.instance_id() == self.root.instance_id())
    }

    pub fn load_idle(&self, clip: &StringName) {
        self.idle.clone().set_animation(clip);
    }

    pub fn shot_count(&self) -> usize {
        self.shots.borrow().len()
    }

    /// Gives a OneShot a layer's clip, weight and mask.
    pub fn load_shot<'a>(
        &self,
        depth: usize,
        layer: &Sample,
        clip: &StringName,
        track_of: impl Fn(usize) -> &'a NodePath,
    ) {
        (self.shot_count()..=depth).for_each(|_| self.add_shot());
        let shot = &mut self.shots.borrow_mut()[depth];
        shot.weight.set_point_value(0, layer.weight);
        shot.clip.set_animation(clip);
        let mask = layer.mask().filter(|mask| mask.weights.iter().any(|&weight| weight < 1.0));
        shot.node.set_filter_enabled(mask.is_some());
        if let Some(mask) = mask.filter(|&mask| shot.filter.as_ref() != Some(mask)) {
            for (joint, &weight) in shot.filter.insert(mask.clone()).weights.iter().enumerate() {
                shot.node.set_filter_path(track_of(joint), weight >= 0.5);
            }
        }
    }

    /// Adds one beneath the others.
    fn add_shot(&self) {
        let (mut root, depth) = (self.root.clone(), self.shot_count());
        let [name, above] = [shot_name(depth), depth.checked_sub(1).map_or("output".to_owned(), shot_name)];
        let [clip_name, speed, seek] = ["clip", "speed", "seek"].map(|part| format!("{name}_{part}"));
        let (mut clip, mut weight, mut node) =
            (clip_node("idle"), Curve::new_gd(), AnimationNodeOneShot::new_gd());
        // The layer ends the action, so the clip must not.
        clip.set_use_custom_timeline(true);
        clip.set_stretch_time_scale(false);
        clip.set_timeline_length(FOREVER);
        clip.set_loop_mode(LoopMode::NONE);
        weight.add_point(Vector2::ZERO);
        node.set_fadein_time(FOREVER);
        node.set_fadein_curve(&weight);
        node.set_use_sync(true);
        root.disconnect_node(&above, 0);
        add_node(&mut root, &clip_name, &clip, (0, depth + 1), NO_INPUTS);
        add_node(&mut root, &speed, &AnimationNodeTimeScale::new_gd(), (1, depth + 1), &[clip_name]);
        add_node(&mut root, &seek, &seek_node(), (2, depth + 1), &[speed]);
        add_node(&mut root, &name, &node, (3, depth + 1), &["states", &seek]);
        root.connect_node(&above, 0, &name);
        self.shots.borrow_mut().push(OneShot { node, weight, clip, filter: None });
    }
}

pub fn shot_name(depth: usize) -> String {
    NAMED_SHOTS.get(depth).map_or_else(|| format!("layer_{}", depth + 1), |&name| name.to_owned())
}

/// A name that a library accepts.
pub fn clip_name(name: &str) -> StringName {
    StringName::from(&name.replace(['/', ':', ',', '['], "_"))
}

fn clip_node(name: &str) -> Gd<AnimationNodeAnimation> {
    let mut node = AnimationNodeAnimation::new_gd();
    node.set_animation(&clip_name(name));
    node
}

/// Adds a node at a column and row of the editor's view, fed by `inputs`.
fn add_node<T: Inherits<AnimationNode>>(
    tree: &mut Gd<AnimationNodeBlendTree>,
    name: &str,
    node: &Gd<T>,
    (column, row): (usize, usize),
    inputs: &[impl AsRef<str>],
) {
    let position = Vector2::new(column as f32, row as f32) * SPACING;
    tree.add_node_ex(name, &node.clone().upcast()).position(position).done();
    for (port, input) in inputs.iter().enumerate() {
        tree.connect_node(name, port as i32, input.as_ref());
    }
}

fn seek_node() -> Gd<AnimationNodeTimeSeek> {
    let mut seek = AnimationNodeTimeSeek::new_gd();
    // Otherwise a seek would count as root motion.
    seek.set_explicit_elapse(false);
    seek
}

fn state_machine(analysis: &Analysis, idle: &Gd<AnimationNodeAnimation>) -> Gd<AnimationNodeStateMachine> {
    let mut machine = AnimationNodeStateMachine::new_gd();
    for (index, state) in MotionState::ALL.into_iter().enumerate() {
        let node =
            if state == MotionState::Move { locomotion(analysis, idle) } else { seekable_clip(state.name()) };
        let position = Vector2::new(1.0 + index.div_ceil(2) as f32, 1.0 + (index % 2) as f32) * SPACING;
        machine.add_node_ex(state.name(), &node).position(position).done();
    }
    let mut start = AnimationNodeStateMachineTransition::new_gd();
    start.set_advance_mode(AdvanceMode::AUTO);
    machine.add_transition("Start", MotionState::Move.name(), &start);
    for from in MotionState::ALL {
        for to in MotionState::ALL.into_iter().filter(|&to| to != from) {
            machine.add_transition(from.name(), to.name(), &AnimationNodeStateMachineTransition::new_gd());
        }
    }
    machine
}

fn seekable_clip(name: &str) -> Gd<AnimationNodeBlendTree> {
    let mut tree = AnimationNodeBlendTree::new_gd();
    add_node(&mut tree, "clip", &clip_node(name), (0, 0), NO_INPUTS);
    add_node(&mut tree, "time", &seek_node(), (1, 0), &["clip"]);
    tree.connect_node("output", 0, "time");
    tree
}

fn locomotion(analysis: &Analysis, idle: &Gd<AnimationNodeAnimation>) -> Gd<AnimationNodeBlendTree> {
    let (mut tree, mut choice) = (AnimationNodeBlendTree::new_gd(), AnimationNodeTransition::new_gd());
    let node_of = |clip: ClipId| clip_node(&analysis.segments[clip.0].0);
    let inputs: Vec<String> = (0..analysis.stances.len()).map(|index| format!("gaits_{index}")).collect();
    for (index, (stance, input)) in analysis.stances.iter().zip(&inputs).enumerate() {
        let node: Gd<AnimationNode> = if stance.columns.is_empty() {
            node_of(stance.idle).upcast()
        } else {
            gait_space(stance, node_of).upcast()
        };
        add_node(&mut tree, input, &node, (0, 1 + index), NO_INPUTS);
        choice.add_input(&index.to_string());
        choice.set_input_reset(index as i32, false);
    }
    add_node(&mut tree, "idle", idle, (1, 0), NO_INPUTS);
    add_node(&mut tree, "gaits", &choice, (1, 2), &inputs);
    add_node(&mut tree, "rate", &AnimationNodeTimeScale::new_gd(), (2, 2), &["gaits"]);
    add_node(&mut tree, "phase", &seek_node(), (3, 2), &["rate"]);
    add_node(&mut tree, "idle_time", &seek_node(), (2, 0), &["idle"]);
    let mut moving = AnimationNodeBlend2::new_gd();
    moving.set_use_sync(true);
    add_node(&mut tree, "moving", &moving, (4, 0), &["idle_time", "phase"]);
    tree.connect_node("output", 0, "moving");
    tree
}

/// A grid with the directions across, forward at both ends, and the paces upwards.
fn gait_space(
    stance: &Stance,
    node_of: impl Fn(ClipId) -> Gd<AnimationNodeAnimation>,
) -> Gd<AnimationNodeBlendSpace2D> {
    let mut space = AnimationNodeBlendSpace2D::new_gd();
    let (columns, paces) = (stance.columns.len(), PACES);
    space.set_auto_triangles(false);
    space.set_max_space(Vector2::new(columns as f32, (paces - 1) as f32));
    space.set_min_space(Vector2::ZERO);
    space.set_x_label("direction");
    space.set_y_label("pace");
    for column in 0..=columns {
        for (pace, gait) in stance.column(column).gaits.iter().enumerate() {
            space.add_blend_point(&node_of(gait.clip), Vector2::new(column as f32, pace as f32));
            if column > 0 && pace > 0 {
                let point = |column: usize, pace: usize| (column * paces + pace) as i32;
                space.add_triangle(point(column - 1, pace - 1), point(column, pace - 1), point(column, pace));
                space.add_triangle(point(column - 1, pace - 1), point(column - 1, pace), point(column, pace));
            }
        }
    }
    space
}

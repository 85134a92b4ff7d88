//! Builds the state machine that a model's instances share, and drives one instance of it.
//!
//!     move: Blend2
//!     |- idles: Transition, one idle for each stance
//!     `- phase: TimeSeek - rate: TimeScale - gaits: Transition, one BlendSpace2D for each stance
//!     jump, fall, land, death: one clip each

use godot::classes::animation_node_state_machine_transition::AdvanceMode;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlend2, AnimationNodeBlendSpace2D,
    AnimationNodeBlendTree, AnimationNodeStateMachine, AnimationNodeStateMachinePlayback,
    AnimationNodeStateMachineTransition, AnimationNodeTimeScale, AnimationNodeTimeSeek,
    AnimationNodeTransition, AnimationTree,
};
use godot::prelude::*;
use rust_character_core::animation::{Pace, Playback, Stance, State};

use super::parameter::Parameter;

/// The engine starts no fade while one runs, and cutting it short would pop. So a fade that holds up another is run
/// as if it took this many seconds.
const HURRIED_FADE: f32 = 0.07;
/// The distance between nodes in the editor's view of the graph.
const SPACING: Vector2 = Vector2::new(260.0, 160.0);

/// A name that a library accepts.
pub fn clip_name(name: &str) -> StringName {
    StringName::from(&name.replace(['/', ':', ',', '['], "_"))
}

pub fn clip_node(name: &str) -> Gd<AnimationNodeAnimation> {
    let mut node = AnimationNodeAnimation::new_gd();
    node.set_animation(&clip_name(name));
    node
}

/// Adds a node at a column and row of the editor's view, fed by `inputs`.
pub fn add_node<T: Inherits<AnimationNode>>(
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

pub const NO_INPUTS: &[&str] = &[];

pub fn seek_node() -> Gd<AnimationNodeTimeSeek> {
    let mut seek = AnimationNodeTimeSeek::new_gd();
    // Otherwise each seek would fire the nearest key of every method track.
    seek.set_explicit_elapse(false);
    seek
}

pub fn build(stances: &[Stance]) -> Gd<AnimationNodeStateMachine> {
    let mut machine = AnimationNodeStateMachine::new_gd();
    for (index, state) in State::ALL.into_iter().enumerate() {
        let node: Gd<AnimationNode> = if state == State::Move {
            locomotion(stances).upcast()
        } else {
            clip_node(state.name()).upcast()
        };
        let position = Vector2::new(1.0 + index.div_ceil(2) as f32, 1.0 + (index % 2) as f32) * SPACING;
        machine.add_node_ex(state.name(), &node).position(position).done();
    }
    let mut start = AnimationNodeStateMachineTransition::new_gd();
    start.set_advance_mode(AdvanceMode::AUTO);
    machine.add_transition("Start", State::Move.name(), &start);
    for from in State::ALL {
        for to in State::ALL.into_iter().filter(|&to| to != from) {
            let mut transition = AnimationNodeStateMachineTransition::new_gd();
            transition.set_xfade_time(to.fade_in());
            transition.set_reset(to != State::Move);
            machine.add_transition(from.name(), to.name(), &transition);
        }
    }
    machine
}

fn locomotion(stances: &[Stance]) -> Gd<AnimationNodeBlendTree> {
    let mut tree = AnimationNodeBlendTree::new_gd();
    for (kind, first_row) in [("idles", 0), ("gaits", stances.len())] {
        let mut choice = AnimationNodeTransition::new_gd();
        choice.set_xfade_time(Playback::STANCE_FADE.into());
        let inputs: Vec<String> = (0..stances.len()).map(|index| format!("{kind}_{index}")).collect();
        for (index, (stance, input)) in stances.iter().zip(&inputs).enumerate() {
            let is_idle = kind == "idles" || stance.columns.is_empty();
            let node: Gd<AnimationNode> =
                if is_idle { clip_node(&stance.idle).upcast() } else { gait_space(stance).upcast() };
            add_node(&mut tree, input, &node, (0, first_row + index), NO_INPUTS);
            choice.add_input(&index.to_string());
            choice.set_input_reset(index as i32, false);
        }
        add_node(&mut tree, kind, &choice, (1, first_row), &inputs);
    }
    add_node(&mut tree, "rate", &AnimationNodeTimeScale::new_gd(), (2, 2), &["gaits"]);
    add_node(&mut tree, "phase", &seek_node(), (3, 2), &["rate"]);
    let mut moving = AnimationNodeBlend2::new_gd();
    moving.set_use_sync(true);
    add_node(&mut tree, "moving", &moving, (4, 0), &["idles", "phase"]);
    tree.connect_node("output", 0, "moving");
    tree
}

/// A grid with the directions across, forward at both ends, and the paces upwards.
fn gait_space(stance: &Stance) -> Gd<AnimationNodeBlendSpace2D> {
    let mut space = AnimationNodeBlendSpace2D::new_gd();
    let (columns, paces) = (stance.columns.len(), Pace::ALL.len());
    space.set_auto_triangles(false);
    space.set_max_space(Vector2::new(columns as f32, (paces - 1) as f32));
    space.set_min_space(Vector2::ZERO);
    space.set_x_label("direction");
    space.set_y_label("pace");
    for column in 0..=columns {
        for (pace, gait) in stance.column(column).gaits.iter().enumerate() {
            space.add_blend_point(&clip_node(&gait.clip), Vector2::new(column as f32, pace as f32));
            if column > 0 && pace > 0 {
                let point = |column: usize, pace: usize| (column * paces + pace) as i32;
                space.add_triangle(point(column - 1, pace - 1), point(column, pace - 1), point(column, pace));
                space.add_triangle(point(column - 1, pace - 1), point(column - 1, pace), point(column, pace));
            }
        }
    }
    space
}

/// Makes one tree's state machine show a `Playback`.
pub struct StateDriver {
    playback: Gd<AnimationNodeStateMachinePlayback>,
    state: Option<State>,
    jumps: u8,
    hurry: Parameter<f32>,
    stance: Option<usize>,
    /// One bit for each point of the blend space that played on the last frame, and so is in phase.
    in_phase: u32,
    phase: StringName,
    rate: Parameter<f32>,
    moving: Parameter<f32>,
    grid_positions: Vec<Parameter<Vector2>>,
}

impl StateDriver {
    pub fn new(tree: &Gd<AnimationTree>, stances: usize) -> Self {
        let in_move = |name: &str| format!("states/move/{name}");
        Self {
            playback: tree.get("parameters/states/playback").to(),
            state: None,
            jumps: 0,
            hurry: Parameter::new("hurry/scale"),
            stance: None,
            in_phase: 0,
            phase: "parameters/states/move/phase/seek_request".into(),
            rate: Parameter::new(&in_move("rate/scale")),
            moving: Parameter::new(&in_move("moving/blend_amount")),
            grid_positions: (0..stances)
                .map(|index| Parameter::new(&in_move(&format!("gaits_{index}/blend_position"))))
                .collect(),
        }
    }

    pub fn show(&mut self, tree: &mut Gd<AnimationTree>, playback: &Playback) {
        let is_changing = self.show_state(playback);
        let in_the_way = self.state.filter(|_| is_changing && self.is_fading());
        self.hurry.set(tree, in_the_way.map_or(1.0, |state| (state.fade_in() / HURRIED_FADE).max(1.0)));
        if self.stance.replace(playback.stance) != Some(playback.stance) {
            for choice in ["idles", "gaits"] {
                let request = format!("parameters/states/move/{choice}/transition_request");
                tree.set(&request, &playback.stance.to_string().to_variant());
            }
            self.in_phase = 0;
        }
        let (gait, position) = (&playback.gait, playback.gait.grid_position());
        self.moving.set(tree, gait.moving());
        self.rate.set(tree, gait.rate);
        self.grid_positions[playback.stance].set(tree, Vector2::new(position.x, position.y));

        // Clips keep in step by running at one rate. A seek on every frame would silence their method tracks.
        let points = gait.weights().into_iter().filter(|&(_, _, weight)| weight > 0.0 && gait.moving() > 0.0);
        let playing = points.fold(0, |bits, (column, pace, _)| bits | 1 << (column * Pace::ALL.len() + pace));
        if playing & !self.in_phase != 0 {
            tree.set(&self.phase, &gait.clip_time().to_variant());
        }
        self.in_phase = if is_changing || self.state != Some(State::Move) { 0 } else { playing };
    }

    fn is_fading(&self) -> bool {
        !self.playback.get_fading_from_node().is_empty()
    }

    /// Whether the machine has yet to reach the state.
    fn show_state(&mut self, playback: &Playback) -> bool {
        let jumps_again = self.state == Some(State::Jump)
            && playback.state() == State::Jump
            && self.jumps != playback.jumps;
        // A state cannot fade into itself, so a second jump goes by way of the fall.
        let wanted = if jumps_again { State::Fall } else { playback.state() };
        match self.state {
            Some(shown) if shown == wanted => return false,
            Some(_) if self.is_fading() => return true,
            Some(_) => self.playback.travel(wanted.name()),
            None => self.playback.start(wanted.name()),
        }
        (self.state, self.jumps) = (Some(wanted), playback.jumps);
        true
    }
}

//! Builds the state machine that a model's instances share, and drives one instance of it.
//!
//!     move: Blend2
//!     |- idle_time: TimeSeek - idles: Transition, one idle for each stance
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

const STANCE_CHOICES: [&str; 2] = ["idles", "gaits"];
/// The tree and its driver each hold the playback.
const OWN_REFERENCES: i32 = 2;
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
    for (kind, first_row) in STANCE_CHOICES.into_iter().zip([0, stances.len()]) {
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
    add_node(&mut tree, "idle_time", &seek_node(), (2, 0), &["idles"]);
    let mut moving = AnimationNodeBlend2::new_gd();
    moving.set_use_sync(true);
    add_node(&mut tree, "moving", &moving, (4, 0), &["idle_time", "phase"]);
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
    has_started: bool,
    hurry: Parameter<f32>,
    stance: Option<usize>,
    stance_fades: [StringName; 2],
    /// Whether the last frame played `move` at its own speed, and whether the stance was fading in it.
    was_in_step: bool,
    was_changing_stance: bool,
    /// One bit for each point of the blend space that played on the last frame, and so is in phase.
    in_phase: u32,
    idle_time: StringName,
    phase: StringName,
    rate: Parameter<f32>,
    moving: Parameter<f32>,
    grid_positions: Vec<Parameter<Vector2>>,
}

impl StateDriver {
    pub fn new(tree: &Gd<AnimationTree>, stances: usize) -> Self {
        let in_move = |name: &str| format!("states/move/{name}");
        let path = |name: &str| StringName::from(&format!("parameters/{}", in_move(name)));
        Self {
            playback: tree.get("parameters/states/playback").to(),
            has_started: false,
            hurry: Parameter::new("hurry/scale"),
            stance: None,
            stance_fades: STANCE_CHOICES.map(|choice| path(&format!("{choice}/prev_xfading"))),
            was_in_step: false,
            was_changing_stance: false,
            in_phase: 0,
            idle_time: path("idle_time/seek_request"),
            phase: path("phase/seek_request"),
            rate: Parameter::new(&in_move("rate/scale")),
            moving: Parameter::new(&in_move("moving/blend_amount")),
            grid_positions: (0..stances)
                .map(|index| Parameter::new(&in_move(&format!("gaits_{index}/blend_position"))))
                .collect(),
        }
    }

    /// Whether a script has kept the state machine's playback, or listens to it.
    pub fn is_playback_held(&self) -> bool {
        self.playback.get_reference_count() > OWN_REFERENCES
            || ["state_started", "state_finished"]
                .into_iter()
                .any(|signal| self.playback.has_connections(signal))
    }

    pub fn show(&mut self, tree: &mut Gd<AnimationTree>, playback: &Playback) {
        let fade = &playback.crossfade;
        let starts = !std::mem::replace(&mut self.has_started, true);
        match (starts, fade.next) {
            (true, next) => self.playback.start(next.unwrap_or(fade.current.state).name()),
            (false, Some(next)) => self.playback.travel(next.name()),
            (false, None) => {}
        }
        self.hurry.set(tree, fade.hurry.unwrap_or(1.0));
        let changes_stance = self.show_stance(tree, playback);
        let (gait, position) = (&playback.gait, playback.gait.grid_position());
        self.moving.set(tree, gait.moving());
        self.rate.set(tree, gait.rate);
        self.grid_positions[playback.stance].set(tree, Vector2::new(position.x, position.y));

        // Clips keep in step by running at one rate. A seek on every frame would silence their method tracks.
        let is_in_step = fade.current.state == State::Move && fade.hurry.is_none() && !starts;
        if !(std::mem::replace(&mut self.was_in_step, is_in_step) && is_in_step) || changes_stance {
            tree.set(&self.idle_time, &playback.idle_time.to_variant());
            self.in_phase = 0;
        }
        let points = gait.weights().into_iter().filter(|&(_, _, weight)| weight > 0.0 && gait.moving() > 0.0);
        let playing = points.fold(0, |bits, (column, pace, _)| bits | 1 << (column * Pace::ALL.len() + pace));
        if playing & !std::mem::replace(&mut self.in_phase, playing) != 0 {
            tree.set(&self.phase, &gait.clip_time().to_variant());
        }
    }

    /// Whether the stance changes in this frame.
    fn show_stance(&mut self, tree: &mut Gd<AnimationTree>, playback: &Playback) -> bool {
        let changes = self.stance.replace(playback.stance) != Some(playback.stance);
        if changes {
            for choice in STANCE_CHOICES {
                let request = format!("parameters/states/move/{choice}/transition_request");
                tree.set(&request, &playback.stance.to_string().to_variant());
            }
        }
        // Left to itself, the gaits' fade would run at their rate, and stop with the character.
        let is_changing = changes || playback.stance_fade_left > 0.0 || !self.was_in_step;
        if std::mem::replace(&mut self.was_changing_stance, is_changing) || is_changing {
            self.stance_fades.iter().for_each(|fade| tree.set(fade, &playback.stance_fade_left.to_variant()));
        }
        changes
    }
}

//! Makes one tree play a list of samples, from any moment on.
//!
//! An instance writes what it needs into the shared nodes just before it runs them, so a spawn builds nothing.

use godot::builtin::math::ApproxEq;
use godot::classes::animation_node_one_shot::OneShotRequest;
use godot::classes::{AnimationNodeStateMachinePlayback, AnimationTree};
use godot::prelude::*;
use rust_character_core::animation::runtime::{
    AnimSet, ClipId, Looping, MotionState, Origin, PACES, Sample, Slot,
};

use super::nodes::{Graph, STANCE_CHOICES, shot_name};

/// The tree and this player each hold the playback.
const OWN_REFERENCES: i32 = 2;
/// In seconds.
const SAME_TIME: f64 = 1e-4;

/// A model's clips as the tree knows them.
pub trait GraphClips {
    fn graph(&self) -> &Graph;
    fn set(&self) -> &AnimSet;
    /// The clip's name in the library, to which it is added if need be.
    fn publish(&self, clip: ClipId) -> StringName;
    fn track_of(&self, joint: usize) -> &NodePath;
}

/// A parameter that is written only when it changes.
struct Parameter<T> {
    path: StringName,
    written: Option<T>,
}

impl<T: ToGodot + PartialEq + Clone> Parameter<T> {
    fn new(path: &str) -> Self {
        Self { path: StringName::from(&format!("parameters/{path}")), written: None }
    }

    fn set(&mut self, tree: &mut Gd<AnimationTree>, value: T) {
        if self.written.as_ref() != Some(&value) {
            tree.set(&self.path, &self.written.insert(value).to_variant());
        }
    }
}

/// Keeps a branch at the time of its samples. It runs at a rate where it can, as a seek has no root motion.
struct Playhead {
    seek: StringName,
    rate: Option<Parameter<f64>>,
    /// What the branch plays, and where it is.
    shown: Option<(usize, f64)>,
}

impl Playhead {
    fn new(seek: &str, rate: Option<&str>) -> Self {
        let rate = rate.map(|node| Parameter::new(&format!("{node}/scale")));
        Self { seek: StringName::from(&format!("parameters/{seek}/seek_request")), rate, shown: None }
    }

    /// Returns whether it had to seek.
    fn go_to(&mut self, tree: &mut Gd<AnimationTree>, what: usize, time: f64, dt: f64) -> bool {
        let before = self.shown.replace((what, time)).filter(|shown| shown.0 == what).map(|shown| shown.1);
        match (before, &mut self.rate) {
            (Some(before), Some(rate)) if dt > 0.0 && time >= before => rate.set(tree, (time - before) / dt),
            (Some(before), None) if (before + dt - time).abs() < SAME_TIME => {}
            _ => {
                tree.set(&self.seek, &time.to_variant());
                return true;
            }
        }
        false
    }
}

struct Shot {
    request: Parameter<OneShotRequest>,
    playhead: Playhead,
}

pub struct GraphPlayer {
    playback: Gd<AnimationNodeStateMachinePlayback>,
    state: Playhead,
    idle: Playhead,
    gaits: Playhead,
    stances: [Parameter<GString>; 2],
    moving: Parameter<f32>,
    /// One for each stance.
    blend_positions: Vec<Parameter<Vector2>>,
    /// From the top down, as in the graph.
    shots: Vec<Shot>,
    /// The states' and the layers' samples of the last frame.
    last: Vec<Sample>,
}

impl GraphPlayer {
    pub fn new(tree: &Gd<AnimationTree>, stances: usize) -> Self {
        let position = |index| Parameter::new(&format!("states/move/gaits_{index}/blend_position"));
        Self {
            playback: tree.get("parameters/states/playback").to(),
            state: Playhead::new("state_time", None),
            idle: Playhead::new("states/move/idle_time", None),
            gaits: Playhead::new("states/move/phase", Some("states/move/rate")),
            stances: STANCE_CHOICES
                .map(|choice| Parameter::new(&format!("states/move/{choice}/transition_request"))),
            moving: Parameter::new("states/move/moving/blend_amount"),
            blend_positions: (0..stances).map(position).collect(),
            shots: Vec::new(),
            last: Vec::new(),
        }
    }

    /// Whether a script has kept the state machine's playback, or listens to it.
    pub fn is_playback_held(&self) -> bool {
        self.playback.get_reference_count() > OWN_REFERENCES
            || ["state_started", "state_finished"]
                .into_iter()
                .any(|signal| self.playback.has_connections(signal))
    }

    /// Poses the model, and runs the handlers of the tree's signals.
    pub fn play(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        clips: &impl GraphClips,
        (state, stance): (MotionState, usize),
        samples: &[Sample],
        dt: f64,
    ) {
        let (locomotion, layers) =
            samples.split_at(samples.partition_point(|sample| sample.mask().is_none()));
        let is_new = if state == MotionState::Move {
            self.show_gaits(tree, stance, locomotion, dt);
            self.state.shown.replace((0, 0.0)).is_none_or(|(shown, _)| shown != 0)
        } else {
            (self.idle.shown, self.gaits.shown) = (None, None);
            self.state.go_to(tree, state as usize, locomotion[0].time, dt)
        };
        // The tree keeps a direction for a ping-pong loop that a seek does not set, so it is never left to play one.
        if clips.set().clip(locomotion[0].clip).looping == Looping::PingPong {
            let playhead = if state == MotionState::Move { &self.idle } else { &self.state };
            tree.set(&playhead.seek, &locomotion[0].time.to_variant());
        }
        if is_new {
            self.playback.start_ex(state.name()).reset(false).done();
        }
        self.show_layers(tree, clips, layers, dt);
        self.signal_starts_and_ends(tree, clips, samples, dt);
        tree.advance(dt);
    }

    fn show_gaits(&mut self, tree: &mut Gd<AnimationTree>, stance: usize, samples: &[Sample], dt: f64) {
        let [idle, gaits @ ..] = samples else { return };
        if self.idle.shown.is_none_or(|(shown, _)| shown != stance) {
            self.gaits.shown = None;
            self.stances.iter_mut().for_each(|choice| choice.set(tree, GString::from(&stance.to_string())));
        }
        self.idle.go_to(tree, stance, idle.time, dt);
        self.moving.set(tree, 1.0 - idle.weight);
        let (mut position, mut weight, mut points) = (Vector2::ZERO, 0.0, 0);
        for gait in gaits {
            let Origin::Gait { column, pace } = gait.origin else { continue };
            position += Vector2::new(column as f32, pace as f32) * gait.weight;
            weight += gait.weight;
            points |= 1 << (column * PACES + pace);
        }
        let Some(gait) = gaits.first() else { return self.gaits.shown = None };
        self.blend_positions[stance].set(tree, position / weight);
        // A point that joins the blend has to find the phase.
        self.gaits.go_to(tree, points, gait.time, dt);
    }

    /// Turns do not commute, so the layers keep their order. Each takes the OneShot of its kind, or the next one down.
    fn show_layers(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        clips: &impl GraphClips,
        layers: &[Sample],
        dt: f64,
    ) {
        let mut layers = layers.iter().rev().peekable();
        for depth in 0.. {
            if layers.peek().is_none() && depth >= self.shots.len().max(clips.graph().shot_count()) {
                break;
            }
            if depth == self.shots.len() {
                let name = shot_name(depth);
                let playhead = Playhead::new(&format!("{name}_seek"), Some(&format!("{name}_speed")));
                self.shots.push(Shot { request: Parameter::new(&format!("{name}/request")), playhead });
            }
            let Shot { request, playhead } = &mut self.shots[depth];
            let Some(layer) = layers.next_if(|layer| home_of(layer) <= depth) else {
                request.set(tree, OneShotRequest::ABORT);
                playhead.shown = None;
                continue;
            };
            clips.graph().load_shot(depth, layer, &clips.publish(layer.clip), |joint| clips.track_of(joint));
            request.set(tree, OneShotRequest::FIRE);
            playhead.go_to(tree, layer.clip.0, layer.time, dt);
        }
    }

    /// The tree misses a start that it is first shown a frame after, and the end of a layer that has faded out by then.
    fn signal_starts_and_ends(
        &mut self,
        tree: &mut Gd<AnimationTree>,
        clips: &impl GraphClips,
        samples: &[Sample],
        dt: f64,
    ) {
        let now =
            || samples.iter().filter(|sample| matches!(sample.origin, Origin::State | Origin::Layer(..)));
        let frame = |sample: &Sample| f64::from(sample.rate) * dt + SAME_TIME;
        let goes_on = |old: &Sample, new: &Sample| old.clip == new.clip && old.time <= new.time;
        let started = now().filter(|new| {
            (SAME_TIME..frame(new)).contains(&new.time) && !self.last.iter().any(|old| goes_on(old, new))
        });
        let finished = self.last.iter().filter(|old| {
            let length = f64::from(clips.set().clip(old.clip).length);
            let is_over = old.time + frame(old) >= length && !old.time.approx_eq(&length);
            old.mask().is_some() && is_over && !now().any(|new| goes_on(old, new))
        });
        for (signal, sample) in finished
            .map(|old| ("animation_finished", old))
            .chain(started.map(|new| ("animation_started", new)))
        {
            tree.call_deferred("emit_signal", vslice![signal, clips.publish(sample.clip)]);
        }
        self.last = now().cloned().collect();
    }
}

/// The depth of the OneShot that is named for a layer.
fn home_of(layer: &Sample) -> usize {
    match &layer.origin {
        Origin::Layer(Slot::Hit, _) => 0,
        Origin::Layer(_, mask) if mask.covers_legs => 1,
        _ => 2,
    }
}

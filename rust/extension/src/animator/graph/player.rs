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

use super::nodes::{Graph, shot_name};

/// The tree and this player each hold the playback.
const OWN_REFERENCES: i32 = 2;
/// In seconds.
const SAME_TIME: f64 = 1e-4;
/// Rounding to this keeps a steady blend position from being written again.
const SAME_POSITION: f32 = 1.0 / 8192.0;

/// A model's clips as the tree knows them.
pub trait GraphClips {
    fn graph(&self) -> &Graph;
    fn set(&self) -> &AnimSet;
    /// The clip's name in the library, to which it is added if need be.
    fn publish(&self, clip: ClipId) -> StringName;
    fn name_of(&self, clip: ClipId) -> &StringName;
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

    fn go_to(&mut self, tree: &mut Gd<AnimationTree>, what: usize, time: f64, dt: f64) {
        let before = self.shown.replace((what, time)).filter(|shown| shown.0 == what).map(|shown| shown.1);
        let rate = self.rate.as_ref().map_or(Some(1.0), |rate| rate.written);
        match (before, before.zip(rate).map(|(before, rate)| before + rate * dt), &mut self.rate) {
            (_, Some(reached), _) if (reached - time).abs() < SAME_TIME => self.shown = Some((what, reached)),
            (Some(before), _, Some(rate)) if dt > 0.0 && time >= before => {
                rate.set(tree, (time - before) / dt)
            }
            _ => tree.set(&self.seek, &time.to_variant()),
        }
    }
}

struct Shot {
    request: Parameter<OneShotRequest>,
    playhead: Playhead,
}

pub struct GraphPlayer {
    playback: Gd<AnimationNodeStateMachinePlayback>,
    state: Option<MotionState>,
    /// One for each state. That of the move state is its idle's.
    clips: [Playhead; MotionState::ALL.len()],
    gaits: Playhead,
    stance: Parameter<GString>,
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
            state: None,
            clips: MotionState::ALL.map(|state| match state {
                MotionState::Move => Playhead::new("states/move/idle_time", None),
                _ => Playhead::new(&format!("states/{}/time", state.name()), None),
            }),
            gaits: Playhead::new("states/move/phase", Some("states/move/rate")),
            stance: Parameter::new("states/move/gaits/transition_request"),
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
        let playhead = &mut self.clips[state as usize];
        if self.state.replace(state) != Some(state) {
            (playhead.shown, self.gaits.shown) = (None, None);
            self.playback.start_ex(state.name()).reset(false).done();
        }
        if playhead.shown.is_none_or(|(shown, _)| shown != stance) {
            self.gaits.shown = None;
            self.stance.set(tree, GString::from(&stance.to_string()));
        }
        // The tree keeps a direction for a ping-pong loop that a seek does not set, so it is never left to play one.
        playhead.shown.take_if(|_| clips.set().clip(locomotion[0].clip).looping == Looping::PingPong);
        playhead.go_to(tree, stance, locomotion[0].time, dt);
        if state == MotionState::Move {
            clips.graph().load_idle(clips.name_of(locomotion[0].clip));
            self.show_gaits(tree, stance, locomotion, dt);
        }
        self.show_layers(tree, clips, layers, dt);
        self.signal_starts_and_ends(tree, clips, samples, dt);
        tree.advance(dt);
    }

    fn show_gaits(&mut self, tree: &mut Gd<AnimationTree>, stance: usize, samples: &[Sample], dt: f64) {
        let [idle, gaits @ ..] = samples else { return };
        self.moving.set(tree, 1.0 - idle.weight);
        let (mut position, mut weight, mut points) = (Vector2::ZERO, 0.0, 0);
        for gait in gaits {
            let Origin::Gait { column, pace } = gait.origin else { continue };
            position += Vector2::new(column as f32, pace as f32) * gait.weight;
            weight += gait.weight;
            // The blend space may leave out a point that hardly counts.
            points |= usize::from(gait.weight > 4.0 * SAME_POSITION) << (column * PACES + pace);
        }
        let Some(gait) = gaits.first() else { return self.gaits.shown = None };
        self.blend_positions[stance].set(tree, (position / weight).snapped(Vector2::splat(SAME_POSITION)));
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
        let (mut layers, shots) = (layers.iter().rev().peekable(), clips.graph().shot_count());
        for depth in 0.. {
            if layers.peek().is_none() && depth >= self.shots.len().max(shots) {
                break;
            }
            if depth == self.shots.len() {
                let name = shot_name(depth);
                let playhead = Playhead::new(&format!("{name}_seek"), Some(&format!("{name}_speed")));
                self.shots.push(Shot { request: Parameter::new(&format!("{name}/request")), playhead });
            }
            let Shot { request, playhead } = &mut self.shots[depth];
            // Another OneShot makes every tree of the model list its parameters again, so a spare one above comes first.
            let is_full = depth + layers.len() >= shots;
            let Some(layer) = layers.next_if(|layer| is_full || home_of(layer) <= depth) else {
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

//! One character's animation, as one value.

use glam::{Vec2, Vec3};

use super::blend::{Sample, Slot};
use super::clip::{ClipId, Looping};
use super::inertializer::{Inertializer, mix};
use super::layer::{Ending, Layer, Layers, Playback, Played};
use super::layer_effects;
use super::locomotion::{Locomotion, MotionState};
use super::set::AnimSet;
use super::traversal::{TraversalMove, TraversalPlayer, TraversalView};
use crate::animation::math::{move_toward, smoothstep};
use crate::animation::post::{Grip, PostInput, PostProcess, Surface, Surroundings};
use crate::animation::rig::{Mask, Pose, Side, Trs};

/// Seconds in which an action gives way to a jump, a hit or death.
const INTERRUPT_FADE: f32 = 0.1;
const HIT: Playback = Playback::once(0.05, 0.25);
const HOLD: Playback = Playback { ending: Ending::Repeat, ..Playback::once(0.15, 0.15) };
/// A short gesture fades in this share of its length.
const GESTURE_FADE_SHARE: f32 = 0.2;
/// The cosine of the angle from straight ahead within which a hit comes from the front.
const FRONTAL: f32 = 0.5;
/// An action that a rollback moves by less than this many seconds catches up without a cut.
const SMALL_CORRECTION: f32 = 0.05;
/// Seconds in which the gaits reach their blend.
const SETTLING_TIME: f32 = 1.0;
/// Seconds in which a ragdoll's last pose gives way to the clips.
const RISING_FADE: f32 = 0.35;

/// How the body moves.
#[derive(Debug, Clone, Copy, Default)]
pub struct AnimInput {
    /// In the facing frame, in model space.
    pub velocity: Vec2,
    /// Towards the character's left, in metres per second squared.
    pub turning: f32,
    /// An index into the set's stances.
    pub stance: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AnimEvent {
    Footstep(Side),
    /// One of a clip's `keys` has passed.
    Key(ClipId, usize),
    /// A clip with keys was stopped before its end.
    Interrupted(ClipId),
}

#[derive(Debug, Clone, Default)]
pub struct AnimState {
    pub post: PostProcess,
    locomotion: Locomotion,
    layers: Layers,
    inertializer: Inertializer,
    /// What played before a change that the inertialiser has yet to hear of, and whether a layer was cut.
    before_cut: Option<Box<(Locomotion, Layers, bool)>>,
    traversal: Option<Box<TraversalPlayer>>,
    /// What the limbs hold in it.
    surface: Option<Surface>,
    /// The pose that a ragdoll was left in, and for how many seconds it has been fading.
    fallen: Option<Box<(Vec<Trs>, f32)>>,
    /// 0 in the move state, fading to 1 in the others.
    out_of_stride: f32,
    gesture_frees_hands: bool,
    has_advanced: bool,
}

impl AnimState {
    /// The first step of a frame, whether or not the character is posed in it.
    pub fn advance(
        &mut self,
        set: &AnimSet,
        input: AnimInput,
        around: &Surroundings,
        dt: f32,
        events: &mut Vec<AnimEvent>,
    ) {
        if let Some((next, _)) = self.locomotion.successor(set) {
            self.enter(next);
        }
        if input.stance != self.locomotion.stance {
            self.begin_cut(false);
            self.locomotion.change_stance(set, input.stance, input.velocity);
        }
        // Blending round to the opposite gait would cross the legs, so it sets off afresh, as from a stop.
        let gait_velocity = self.post.gait_velocity(input.velocity);
        let is_walking = around.ground.is_some() && self.state() == MotionState::Move;
        if is_walking && self.locomotion.gait.is_reversed(&set.stances[input.stance], gait_velocity) {
            self.begin_cut(false);
            self.locomotion.gait.effort = 0.0;
        }
        self.finish_cut(set);
        self.has_advanced = true;
        self.inertializer.advance(dt);
        self.fallen.take_if(|fallen| {
            fallen.1 += dt;
            fallen.1 > RISING_FADE
        });

        let state = self.state();
        self.layers.advance(state == MotionState::Death, dt, |Played { layer, span, is_interrupted }| {
            let clip = set.clip(layer.clip);
            events.extend(
                clip.keys_in(span, layer.playback.repeats()).map(|key| AnimEvent::Key(layer.clip, key)),
            );
            events.extend(
                (is_interrupted && !clip.keys.is_empty()).then_some(AnimEvent::Interrupted(layer.clip)),
            );
        });
        let free_legs = self.layers.free_legs();
        let free_arms =
            [0, 1].map(|side| set.rig.hands.get(side).map_or(1.0, |&hand| self.layers.left_to_item(hand)));
        let velocity = set.rig.facing_to_model() * Vec3::new(input.velocity.x, 0.0, input.velocity.y);
        if let Some(foot) =
            (self.locomotion.gait.effort == 0.0).then(|| self.post.leading_foot(&set.rig, velocity)).flatten()
        {
            self.locomotion.gait.lead_with(foot);
        }
        self.locomotion.gait.stretch = self.post.stride_scale() - 1.0;
        let (step, leader, span) = self.locomotion.advance(set, gait_velocity, dt);
        if free_legs > 0.5 || state != MotionState::Move {
            let clip = set.clip(leader);
            events.extend(step.map(AnimEvent::Footstep));
            events.extend(
                clip.keys_in(span, clip.looping == Looping::Repeat).map(|key| AnimEvent::Key(leader, key)),
            );
        }

        self.out_of_stride =
            move_toward(self.out_of_stride, (state != MotionState::Move).into(), dt / state.blend_time());
        let (gait, stance, places_feet) =
            (&self.locomotion.gait, &set.stances[input.stance], around.ground.is_some());
        let post = PostInput {
            is_alive: state != MotionState::Death,
            is_on_ground: matches!(state, MotionState::Move | MotionState::Land) && self.traversal.is_none(),
            is_landing: state == MotionState::Land,
            squats: stance.squats[usize::from(gait.rate > 0.0)],
            striding: (1.0 - self.out_of_stride) * free_legs,
            free_legs,
            free_arms,
            holds_item: self.post.hands.is_posing(),
            hands_are_busy: self.gesture_frees_hands && self.layers.is_playing(Slot::Gesture),
            twist: gait.twist.value.y,
            velocity,
            overspeed: places_feet
                .then(|| gait.top_speed(stance))
                .flatten()
                .map_or(0.0, |top| velocity.length() / top),
            stride: (places_feet && state == MotionState::Move).then(|| gait.stride(stance)).flatten(),
            turning: input.turning,
            surface: self.surface,
            holding: self.surface.map_or([0.0; 2], |_| {
                [0, 1].map(|side| {
                    set.rig.hands.get(side).map_or(0.0, |&hand| self.layers.share_of(Slot::Traversal, hand))
                })
            }),
        };
        self.surface.take_if(|_| self.traversal.is_none() && post.holding == [0.0; 2]);
        self.post.advance(&set.rig, &set.skeleton, &post, around, dt);
    }

    /// The second step: replaces `samples` with what plays. `blend` or the engine's graph makes a pose of them.
    pub fn list_samples(&self, set: &AnimSet, samples: &mut Vec<Sample>) {
        samples.clear();
        self.locomotion.add_samples(set, samples);
        self.layers.add_samples(samples);
    }

    /// The last step: smooths the cuts in the blended pose, and post-processes it.
    pub fn finish_pose(&mut self, set: &AnimSet, pose: &mut Pose) {
        self.finish_cut(set);
        if !self.inertializer.is_idle() {
            let mut layers = Vec::new();
            self.layers.add_samples(&mut layers);
            self.inertializer.apply(set, &layers, &mut pose.locals);
        }
        layer_effects::apply(set, self.layers.all(), pose);
        self.post.apply(&set.rig, pose);
        if let Some((fallen, age)) = self.fallen.as_deref() {
            let share = smoothstep(*age, 0.0, RISING_FADE);
            pose.locals
                .iter_mut()
                .zip(fallen)
                .for_each(|(local, fallen)| *local = mix(*fallen, *local, share));
        }
    }

    /// Whether `finish_pose` would leave a pose as it is.
    pub fn is_pose_final(&self) -> bool {
        self.before_cut.is_none()
            && self.fallen.is_none()
            && self.inertializer.is_idle()
            && self.post.is_idle()
            && !self.layers.all().iter().any(layer_effects::has_effect)
    }

    /// From 1 at a cut down to 0, for smoothing what is not part of the pose.
    pub fn transition_weight(&self) -> f32 {
        self.inertializer.remaining()
    }

    pub fn state(&self) -> MotionState {
        self.locomotion.state
    }

    pub fn stance(&self) -> usize {
        self.locomotion.stance
    }

    pub fn gait_phase(&self) -> f32 {
        self.locomotion.gait.phase
    }

    /// Does nothing if the state cannot follow the present one. Only `revive` ends a death.
    pub fn enter(&mut self, state: MotionState) {
        if state.may_follow(self.state()) {
            self.cut_to(state);
        }
        match state {
            MotionState::Jump
                if self.layers.playing(Slot::Action).is_some_and(|layer| layer.covers_legs()) =>
            {
                self.layers.stop(Slot::Action, INTERRUPT_FADE);
            }
            MotionState::Death => {
                [Slot::Gesture, Slot::Action, Slot::Hit]
                    .into_iter()
                    .for_each(|slot| self.layers.stop(slot, INTERRUPT_FADE));
            }
            _ => {}
        }
    }

    /// Shows a traversal, in model space, before `advance`. `clip_of` finds a role's clip.
    pub fn traverse(
        &mut self,
        set: &AnimSet,
        view: Option<TraversalView>,
        clip_of: impl FnOnce(&str) -> Option<ClipId>,
    ) {
        if self.traversal.as_ref().map(|player| player.kind()) != view.map(|view| view.kind) {
            self.layers.stop(Slot::Traversal, f32::MAX);
            let fallen = self.fallen.as_ref().map(|fallen| fallen.0.as_slice());
            self.traversal = view.and_then(|view| {
                let is_face_down = view.kind == TraversalMove::GetUp
                    && fallen.is_some_and(|fallen| set.is_face_down(fallen));
                let clip = clip_of(if is_face_down { "get_up_front" } else { view.kind.role() })?;
                Some(TraversalPlayer::start(set, &mut self.layers, view, clip, fallen).into())
            });
            if !self.has_advanced {
                self.layers.playing(Slot::Traversal).into_iter().for_each(Layer::show_fully);
            }
        }
        if let Some((player, view)) = self.traversal.as_ref().zip(view) {
            self.surface = player.follow(set, &mut self.layers, view);
        }
    }

    /// Fades from the pose that a ragdoll was left in.
    pub fn rise_from(&mut self, locals: Vec<Trs>) {
        self.fallen = Some(Box::new((locals, 0.0)));
        self.post.let_go();
    }

    pub fn revive(&mut self) {
        if self.state() == MotionState::Death {
            self.cut_to(MotionState::Move);
        }
    }

    pub fn play_action(&mut self, set: &AnimSet, clip: ClipId, mask: &Mask, playback: Playback) {
        if self.state() != MotionState::Death {
            self.layers.stop(Slot::Hit, INTERRUPT_FADE);
            self.layers.play(set, Slot::Action, clip, mask, playback);
        }
    }

    /// Plays a script's layer, in place of what it had in that place.
    pub fn play_layer(
        &mut self,
        set: &AnimSet,
        place: u32,
        clip: ClipId,
        mask: &Mask,
        playback: Playback,
    ) -> &mut Layer {
        self.layers.play(set, Slot::Script(place), clip, mask, playback)
    }

    /// None once it has ended.
    pub fn layer(&mut self, place: u32) -> Option<&mut Layer> {
        self.layers.playing(Slot::Script(place))
    }

    /// Without a time it takes its own fade.
    pub fn stop_layer(&mut self, place: u32, fade: Option<f32>) {
        self.layer(place).into_iter().zip(fade).for_each(|(layer, fade)| layer.playback.fade_out = fade);
        self.layers.stop(Slot::Script(place), f32::MAX);
    }

    pub fn stop_action(&mut self) {
        self.layers.stop(Slot::Action, f32::MAX);
    }

    /// For an action that has just been played: it fades in from `elapsed` seconds on.
    pub fn start_action_at(&mut self, elapsed: f32) {
        self.layers.playing(Slot::Action).into_iter().for_each(|layer| layer.start_at(elapsed));
    }

    pub fn is_acting(&self) -> bool {
        self.layers.is_playing(Slot::Action)
    }

    /// Ties the action to a simulation that is `elapsed` seconds into it, or lets it play in its own time. A tied clip
    /// plays smoothly between ticks, and stands still without them.
    pub fn tie_action(&mut self, elapsed: Option<f32>) {
        if let Some(layer) = self.layers.playing(Slot::Action) {
            layer.tick = elapsed.map(|elapsed| elapsed..elapsed);
        }
    }

    /// Tells a tied action of a tick of `dt` that ended `elapsed` seconds into it.
    pub fn follow_action(&mut self, elapsed: f32, dt: f32) {
        if let Some(tick) = self.layers.playing(Slot::Action).and_then(|layer| layer.tick.as_mut()) {
            *tick = elapsed - dt..elapsed;
        }
    }

    /// Takes the action to where a rollback or a load has put it.
    pub fn seek_action(&mut self, elapsed: f32) {
        let is_far = self
            .layers
            .playing(Slot::Action)
            .is_some_and(|layer| (layer.elapsed - elapsed).abs() > SMALL_CORRECTION);
        if is_far || !self.has_advanced {
            self.begin_cut(true);
            self.layers.playing(Slot::Action).into_iter().for_each(|layer| layer.seek(elapsed));
        }
        self.follow_action(elapsed, SMALL_CORRECTION);
    }

    /// Interrupts any action, and plays the `reaction` or flinches. `towards_attacker` is level, in model space.
    pub fn take_hit(&mut self, set: &AnimSet, reaction: Option<ClipId>, towards_attacker: Option<Vec3>) {
        if self.state() == MotionState::Death {
            return;
        }
        self.layers.stop(Slot::Action, INTERRUPT_FADE);
        let Locomotion { state, gait, stance, .. } = self.locomotion;
        let legs_are_busy = state != MotionState::Move || gait.effort > 0.0 || stance != 0;
        let arms_are_busy = self.post.hands.is_posing();
        let mask = match (legs_are_busy, arms_are_busy) {
            (false, false) => Some(&set.masks.whole_body),
            (true, false) => Some(&set.masks.upper_body),
            (false, true) => Some(&set.masks.lower_body),
            (true, true) => None,
        };
        // The clip recoils from the front, which would undo a flinch from anywhere else.
        let is_frontal = towards_attacker.is_none_or(|direction| direction.dot(set.rig.forward()) > FRONTAL);
        let reaction = reaction.filter(|_| is_frontal).zip(mask);
        if let Some((clip, mask)) = reaction {
            self.layers.play(set, Slot::Hit, clip, mask, HIT);
        }
        if towards_attacker.is_some() || reaction.is_none() || arms_are_busy {
            self.post.flinch(towards_attacker.unwrap_or(set.rig.forward()));
        }
    }

    /// Takes up an item, with the clip that holds it, or puts it away.
    pub fn hold(&mut self, set: &AnimSet, grip: Option<Grip>, clip: Option<ClipId>) {
        self.post.hands.take(grip, &set.rig, &set.skeleton);
        [Slot::Hold, Slot::Gesture].into_iter().for_each(|slot| self.layers.stop(slot, f32::MAX));
        if let Some(clip) = clip.filter(|_| set.rig.upper_body.is_some()) {
            self.layers.play(set, Slot::Hold, clip, &set.masks.upper_body, HOLD);
        }
    }

    /// Plays a clip of using the item, or stops one. A `cast`, with its length and how much of that has passed,
    /// stretches the clip and frees the hands from the aim.
    pub fn play_gesture(&mut self, set: &AnimSet, clip: Option<ClipId>, cast: Option<(f32, f32)>) {
        let Some(clip) = clip.filter(|_| set.rig.upper_body.is_some()) else {
            return self.layers.stop(Slot::Gesture, f32::MAX);
        };
        let length = set.clip(clip).length;
        let (seconds, elapsed) = cast.filter(|(seconds, _)| *seconds > 0.0).unwrap_or((length, 0.0));
        let fade = HOLD.fade_in.min(seconds * GESTURE_FADE_SHARE);
        let playback = Playback { speed: length / seconds, ..Playback::once(fade, fade) };
        self.layers.play(set, Slot::Gesture, clip, &set.masks.upper_body, playback).seek(elapsed);
        self.gesture_frees_hands = cast.is_some();
    }

    /// Drops what belongs to one model, and keeps the state.
    pub fn forget_model(&mut self) {
        let Locomotion { state, time, .. } = self.locomotion;
        *self = Self::in_state(state);
        self.locomotion.time = time;
    }

    pub fn in_state(state: MotionState) -> Self {
        let mut fresh = Self::default();
        fresh.locomotion.state = state;
        fresh
    }

    /// Is at once `seconds` into a state, in the gait that fits `input`, with no transition and no action.
    pub fn restore(
        &mut self,
        set: &AnimSet,
        input: AnimInput,
        state: MotionState,
        seconds: f32,
        gait_phase: f32,
    ) {
        let mut locomotion = Locomotion::default();
        locomotion.change_stance(set, input.stance, input.velocity);
        // The first advance finds the effort, and the second the stride that goes with it.
        (0..2).for_each(|_| {
            _ = locomotion.gait.advance(&set.stances[input.stance], input.velocity, SETTLING_TIME)
        });
        locomotion.gait.resume_at(&set.stances[input.stance], gait_phase);
        (locomotion.state, locomotion.time) = (state, seconds.into());
        (locomotion.state, locomotion.time) = locomotion.successor(set).unwrap_or((state, locomotion.time));
        self.layers.clear(&[Slot::Traversal, Slot::Action, Slot::Hit]);
        (self.traversal, self.surface, self.fallen) = (None, None, None);
        self.post.let_go();
        (self.locomotion, self.out_of_stride) = (locomotion, (locomotion.state != MotionState::Move).into());
        (self.inertializer, self.before_cut, self.has_advanced) = Default::default();
    }

    fn cut_to(&mut self, state: MotionState) {
        self.begin_cut(false);
        (self.locomotion.state, self.locomotion.time) = (state, 0.0);
    }

    fn begin_cut(&mut self, includes_layers: bool) {
        if self.has_advanced {
            self.before_cut
                .get_or_insert_with(|| Box::new((self.locomotion, self.layers.clone(), false)))
                .2 |= includes_layers;
        }
    }

    fn finish_cut(&mut self, set: &AnimSet) {
        let Some((locomotion, layers, includes_layers)) = self.before_cut.take().map(|before| *before) else {
            return;
        };
        let mut from = Vec::new();
        locomotion.add_samples(set, &mut from);
        layers.add_samples(&mut from);
        let seconds = if includes_layers { INTERRUPT_FADE } else { self.state().blend_time() };
        self.inertializer.cut(from, includes_layers, seconds);
    }
}

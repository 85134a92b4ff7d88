//! Plays the tracks that move no joint: properties, method calls, sounds and other players' animations.

use std::collections::HashMap;
use std::rc::{Rc, Weak};

use godot::classes::animation::TrackType;
use godot::classes::animation_mixer::AnimationCallbackModeMethod;
use godot::classes::{
    Animation, AnimationPlayer, AnimationTree, AudioStreamPlaybackPolyphonic, AudioStreamPolyphonic,
};
use godot::prelude::*;
use rust_character_core::animation::runtime::{AnimEvent, ClipId, Looping, Sample};

use super::import::{ModelAssets, PropertyTrack, node_part};
use super::model::ModelNodes;

/// A property that a playing clip has keys for.
struct Driven {
    path: NodePath,
    node: Gd<Node>,
    property: NodePath,
    /// What it returns to.
    reset: Rc<Variant>,
    /// The mean of this frame's samples, and their weight against `reset`.
    blend: Option<(Variant, f32)>,
    /// The clip, the key and the lap that last set a discrete property, and the same for this frame.
    keys: [Option<(ClipId, i32, u64)>; 2],
    /// Its last value, and the one that it had at the last cut.
    values: [Variant; 2],
}

/// The values to return to, by object and property. Characters may key one material at the same time.
#[derive(Default)]
struct Resets(HashMap<(InstanceId, String), Weak<Variant>>);

struct Sound {
    playback: Gd<AudioStreamPlaybackPolyphonic>,
    id: i64,
    /// The clip whose interruption ends it.
    clip: Option<ClipId>,
    seconds_left: f32,
    /// Whether its key ends it before its stream does.
    is_cut_short: bool,
}

/// Any of its methods may run scripts.
#[derive(Default)]
pub struct TrackPlayer {
    driven: Vec<Driven>,
    sounds: Vec<Sound>,
    last_transition: f32,
}

impl TrackPlayer {
    pub fn is_idle(&self) -> bool {
        self.driven.is_empty() && self.sounds.is_empty()
    }

    /// `transition` is the share that the pose before the last cut still has.
    pub fn set_properties(
        &mut self,
        nodes: &ModelNodes,
        assets: &ModelAssets,
        samples: &[Sample],
        transition: f32,
    ) {
        for sample in samples.iter().filter(|sample| sample.weight > 0.0) {
            let (clip, baked) = (assets.engine_clip(sample.clip), assets.set.clip(sample.clip));
            let (animation, time) = (&clip.animation, f64::from(baked.time_at(sample.time)));
            for track in clip.properties.iter().filter(|track| sample.leads || !track.is_discrete) {
                let repeats = baked.looping == Looping::Repeat;
                let Some((value, key)) = value_at(animation, track, time, repeats) else { continue };
                let Some(driven) = self.take_over(nodes, animation, track) else { continue };
                let since_key =
                    key.map_or(0.0, |key| sample.time - animation.track_get_key_time(track.index, key));
                let lap = if repeats { (since_key / f64::from(baked.length) + 1.0) as u64 } else { 0 };
                driven.keys[1] = key.map(|key| (sample.clip, key, lap));
                let weight = if track.is_discrete { 1.0 } else { sample.weight };
                let (below, before) = driven.blend.take().unwrap_or((value.clone(), 0.0));
                let covers = track.is_discrete || sample.mask().is_some();
                let total = weight + before * if covers { 1.0 - weight } else { 1.0 };
                driven.blend = Some((mix(&below, &value, weight / total), total));
            }
        }
        let is_cut = std::mem::replace(&mut self.last_transition, transition) < transition;
        self.driven.retain_mut(|driven| driven.apply(is_cut, transition));
    }

    /// Returns every property to its RESET value.
    pub fn reset(mut self) {
        self.driven.iter_mut().for_each(|driven| _ = driven.apply(false, 0.0));
    }

    pub fn advance(&mut self, dt: f32) {
        self.sounds.retain_mut(|sound| {
            sound.seconds_left -= dt;
            if sound.seconds_left <= 0.0 && sound.is_cut_short {
                sound.playback.stop_stream(sound.id);
            }
            sound.seconds_left > 0.0
        });
    }

    /// Those that an interruption ends, or all.
    pub fn stop_sounds(&mut self, interruption: Option<AnimEvent>) {
        let is_ended = |sound: &mut Sound| {
            interruption.is_none() || sound.clip.map(AnimEvent::Interrupted) == interruption
        };
        self.sounds.extract_if(.., is_ended).for_each(|mut sound| sound.playback.stop_stream(sound.id));
    }

    pub fn fire(
        &mut self,
        tree: &Gd<AnimationTree>,
        nodes: &ModelNodes,
        assets: &ModelAssets,
        event: AnimEvent,
    ) -> Option<()> {
        let AnimEvent::Key(id, index) = event else {
            self.stop_sounds(Some(event));
            return None;
        };
        let clip = assets.engine_clip(id);
        let (animation, (track, key)) = (&clip.animation, clip.keys[index]);
        // A script can reach the clip, and take the track out.
        let path = (track < animation.get_track_count() && nodes.is_alive())
            .then(|| animation.track_get_path(track))?;
        let node = nodes.root.get_node_or_null(&node_part(&path))?;
        match animation.track_get_type(track) {
            TrackType::METHOD => {
                let inner = (path.get_subname_count() > 0).then(|| node.get_indexed(&property_part(&path)));
                let mut target: Gd<Object> =
                    inner.map_or(Some(node.upcast()), |inner| inner.try_to().ok())?;
                let (method, arguments) = (
                    animation.method_track_get_name(track, key),
                    animation.method_track_get_params(track, key),
                );
                if tree.get_callback_mode_method() == AnimationCallbackModeMethod::DEFERRED {
                    target.call_deferred(&method, &arguments.iter_shared().collect::<Vec<_>>());
                } else {
                    target.callv(&method, &arguments);
                }
            }
            TrackType::AUDIO => self.sounds.extend(play_sound(tree, node, animation, (track, key), id)),
            _ => {
                let (mut player, name) = (
                    node.try_cast::<AnimationPlayer>().ok()?,
                    animation.animation_track_get_key_animation(track, key),
                );
                if player.has_animation(&name) { player.play_ex().name(&name).done() } else { player.stop() }
            }
        }
        None
    }

    fn take_over(
        &mut self,
        nodes: &ModelNodes,
        clip: &Gd<Animation>,
        track: &PropertyTrack,
    ) -> Option<&mut Driven> {
        if !self.driven.iter().any(|driven| driven.path == track.path) {
            let node = nodes.is_alive().then(|| nodes.root.get_node_or_null(&node_part(&track.path)))??;
            let (path, property) = (track.path.clone(), property_part(&track.path));
            let now = node.get_indexed(&property);
            let reset =
                shared_reset(&node, &path, rest_value(nodes, clip, track).unwrap_or_else(|| now.clone()));
            let (blend, keys, values) = (None, [None; 2], [now.clone(), now]);
            self.driven.push(Driven { path, node, property, reset, blend, keys, values });
        }
        self.driven.iter_mut().find(|driven| driven.path == track.path)
    }
}

impl Driven {
    /// Returns whether it is still driven. A discrete property is set as its key passes, so a script's write lasts.
    fn apply(&mut self, is_cut: bool, transition: f32) -> bool {
        let (blend, [last_key, key]) = (self.blend.take(), self.keys);
        self.keys = [key, None];
        if is_cut {
            self.values[1] = self.values[0].clone();
        }
        let transition = if last_key.or(key).is_some() { 0.0 } else { transition };
        let value = blend
            .as_ref()
            .map_or_else(|| (*self.reset).clone(), |(value, weight)| mix(&self.reset, value, *weight));
        self.values[0] = mix(&value, &self.values[1], transition);
        if self.node.is_instance_valid() && (key.is_none() || key != last_key) {
            self.node.set_indexed(&self.property, &self.values[0]);
        }
        self.node.is_instance_valid() && (blend.is_some() || transition > 0.0)
    }
}

/// Its key in the model's RESET clip, or else the value that a switch is set to at both ends of its track.
fn rest_value(nodes: &ModelNodes, clip: &Gd<Animation>, track: &PropertyTrack) -> Option<Variant> {
    let reset = nodes
        .player
        .as_ref()
        .filter(|player| player.has_animation("RESET"))
        .and_then(|player| player.get_animation("RESET"));
    let keyed = reset.and_then(|reset| {
        let index = Some(reset.find_track(&track.path, track.kind))
            .filter(|&index| index >= 0 && reset.track_get_key_count(index) > 0)?;
        value_at(
            &reset,
            &PropertyTrack { index, is_discrete: false, path: NodePath::default(), ..*track },
            0.0,
            false,
        )
    });
    let (last, key) =
        (clip.track_get_key_count(track.index) - 1, |key| clip.track_get_key_value(track.index, key));
    keyed
        .map(|(value, _)| value)
        .or_else(|| (track.is_discrete && last >= 2 && key(0) == key(last)).then(|| key(0)))
}

/// That of whoever drives the same property already, or else `own`.
fn shared_reset(node: &Gd<Node>, path: &NodePath, own: Variant) -> Rc<Variant> {
    let (mut object, names) = (node.clone().upcast::<Object>(), path.get_concatenated_subnames().to_string());
    let mut rest = names.as_str();
    while let Some((inner, tail)) =
        rest.split_once(':').and_then(|(name, tail)| Some((object.get(name).try_to().ok()?, tail)))
    {
        (object, rest) = (inner, tail);
    }
    crate::world::with(|Resets(resets)| {
        if resets.len() == resets.capacity() {
            resets.retain(|_, value| value.strong_count() > 0);
        }
        let known = resets.entry((object.instance_id(), rest.to_owned())).or_default();
        let value = known.upgrade().unwrap_or_else(|| Rc::new(own));
        *known = Rc::downgrade(&value);
        value
    })
}

/// With the key that a discrete track is at. None before its first key, unless it `repeats`.
fn value_at(
    animation: &Gd<Animation>,
    track: &PropertyTrack,
    time: f64,
    repeats: bool,
) -> Option<(Variant, Option<i32>)> {
    if track.is_discrete {
        let last = || repeats.then(|| animation.track_get_key_count(track.index) - 1);
        let key = Some(animation.track_find_key(track.index, time))
            .filter(|key| *key >= 0)
            .or_else(last)
            .filter(|key| *key >= 0)?;
        return Some((animation.track_get_key_value(track.index, key), Some(key)));
    }
    let value = match track.kind {
        TrackType::BEZIER => animation.bezier_track_interpolate(track.index, time).to_variant(),
        _ => animation.value_track_interpolate(track.index, time),
    };
    Some((value, None))
}

/// What cannot be interpolated switches half way.
fn mix(from: &Variant, to: &Variant, share: f32) -> Variant {
    use VariantType as Type;
    const NUMBERS: [Type; 2] = [Type::INT, Type::FLOAT];
    const OTHERS: [Type; 8] = [
        Type::VECTOR2,
        Type::VECTOR3,
        Type::VECTOR4,
        Type::COLOR,
        Type::QUATERNION,
        Type::BASIS,
        Type::TRANSFORM2D,
        Type::TRANSFORM3D,
    ];
    let kinds = [from.get_type(), to.get_type()];
    match share {
        ..=0.0 => from.clone(),
        1.0.. => to.clone(),
        _ if kinds.iter().all(|kind| NUMBERS.contains(kind)) => {
            let [from, to] = [from, to].map(|number| number.try_to_relaxed::<f64>().unwrap_or_default());
            let mixed = from + (to - from) * f64::from(share);
            if kinds == [Type::INT; 2] { (mixed.round() as i64).to_variant() } else { mixed.to_variant() }
        }
        _ if kinds[0] == kinds[1] && OTHERS.contains(&kinds[0]) => {
            godot::global::lerp(from, to, &share.to_variant())
        }
        _ => if share < 0.5 { from } else { to }.clone(),
    }
}

/// As under the engine's mixers, the player gets a polyphonic stream, so that sounds overlap.
fn play_sound(
    tree: &Gd<AnimationTree>,
    mut player: Gd<Node>,
    animation: &Gd<Animation>,
    (track, key): (i32, i32),
    clip: ClipId,
) -> Option<Sound> {
    let stream = animation
        .audio_track_get_key_stream(track, key)
        .filter(|_| player.has_method("get_stream_playback") && player.is_inside_tree())?;
    let stream = stream.try_cast::<godot::classes::AudioStream>().ok()?;
    if player.get("stream").try_to::<Gd<AudioStreamPolyphonic>>().is_err() {
        let mut voices = AudioStreamPolyphonic::new_gd();
        voices.set_polyphony(tree.get_audio_max_polyphony());
        player.set("stream", &voices.to_variant());
    }
    if !player.call("has_stream_playback", &[]).booleanize() {
        player.call("play", &[]);
    }
    let mut playback: Gd<AudioStreamPlaybackPolyphonic> =
        player.call("get_stream_playback", &[]).try_to().ok()?;
    let (start, end) = (
        animation.audio_track_get_key_start_offset(track, key),
        animation.audio_track_get_key_end_offset(track, key),
    );
    let arguments = vslice![stream, start, 0.0, 1.0, player.get("playback_type"), player.get("bus")];
    let id = playback.call("play_stream", arguments).try_to().ok()?;
    let (clip, seconds_left) =
        (animation.audio_track_is_use_blend(track).then_some(clip), stream.get_length() as f32 - start - end);
    Some(Sound { playback, id, clip, seconds_left, is_cut_short: end > 0.0 })
}

fn property_part(track: &NodePath) -> NodePath {
    NodePath::from(&format!(":{}", track.get_concatenated_subnames()))
}

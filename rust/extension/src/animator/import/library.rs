//! Writes segments as the engine's own clips: their joints for the graph, and their other tracks for `TrackPlayer`.

use glam::Vec3;
use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType, UpdateMode};
use godot::prelude::*;
use rust_character_core::animation::import::{Segment, Track};
use rust_character_core::animation::runtime::Looping;

use super::clips::{TRANSFORM_TRACKS, moves_joint, tracks_in_use};
use super::joints::{Address, Joints};

/// The easing of a key that has none.
const LINEAR: f32 = 1.0;

/// A segment as an Animation. The tracks that move no joint are disabled in it, so that the tree leaves them alone.
pub struct EngineClip {
    pub name: StringName,
    pub animation: Gd<Animation>,
    /// The track and the key of each method, audio and animation key, in order of time.
    pub keys: Vec<(i32, i32)>,
    pub properties: Vec<PropertyTrack>,
}

pub struct PropertyTrack {
    pub index: i32,
    pub path: NodePath,
    pub kind: TrackType,
    pub is_discrete: bool,
}

impl EngineClip {
    pub fn new(name: StringName, joints: &Joints, segment: &Segment, source: Option<Gd<Animation>>) -> Self {
        let mut animation = Animation::new_gd();
        animation.set_length(segment.clip.length);
        animation.set_loop_mode(match segment.looping {
            Looping::Once => LoopMode::NONE,
            Looping::Repeat => LoopMode::LINEAR,
            Looping::PingPong => LoopMode::PINGPONG,
        });
        let mut in_file = segment.clip.clone();
        joints.grafts.clip_to_file(&joints.skeleton, &mut in_file);
        for ((mut track, rest), address) in
            in_file.tracks.into_iter().zip(joints.engine_rest()).zip(&joints.addresses)
        {
            track.trim();
            for (&kind, _) in kinds_of(address).iter().zip(track.leaves(rest)).filter(|&(_, leaves)| leaves) {
                write_channel(&mut animation, address, kind, &track, segment.clip.time_of(1));
            }
        }
        let mut clip = Self { name, animation, keys: Vec::new(), properties: Vec::new() };
        if let Some(source) = &source {
            let others = tracks_in_use(source).filter(|&track| !moves_joint(source.track_get_type(track)));
            others.for_each(|track| clip.copy_track(source, track, segment));
        }
        let time = |&(track, key): &(i32, i32)| clip.animation.track_get_key_time(track, key);
        clip.keys.sort_by(|a, b| time(a).total_cmp(&time(b)));
        clip
    }

    pub fn key_times(&self) -> Vec<f32> {
        self.keys.iter().map(|&(track, key)| self.animation.track_get_key_time(track, key) as f32).collect()
    }

    /// Curves are sampled again. Events and steps keep their keys, at their new times.
    fn copy_track(&mut self, source: &Gd<Animation>, track: i32, segment: &Segment) {
        let (kind, path, to) =
            (source.track_get_type(track), source.track_get_path(track), &mut self.animation);
        let index = to.add_track(kind);
        to.track_set_path(index, &path);
        to.track_set_enabled(index, false);
        to.track_set_interpolation_type(index, source.track_get_interpolation_type(track));
        let is_discrete =
            kind == TrackType::VALUE && source.value_track_get_update_mode(track) == UpdateMode::DISCRETE;
        let is_property = [TrackType::VALUE, TrackType::BEZIER].contains(&kind);
        if kind == TrackType::AUDIO {
            to.audio_track_set_use_blend(index, source.audio_track_is_use_blend(track));
        }
        if is_property && !is_discrete {
            let frames = if source.track_get_key_count(track) == 1 { 1 } else { segment.source_times.len() };
            for (frame, &at) in segment.source_times.iter().enumerate().take(frames) {
                let value = match kind {
                    TrackType::BEZIER => {
                        varray![source.bezier_track_interpolate(track, at.into()), 0.0, 0.0, 0.0, 0.0]
                            .to_variant()
                    }
                    _ => source.value_track_interpolate(track, at.into()),
                };
                to.track_insert_key(index, segment.clip.time_of(frame).into(), &value);
            }
        } else {
            // A slice starts with the value that an earlier key has set.
            let earlier = source.track_find_key(track, segment.source_times[0].into());
            if is_discrete && earlier >= 0 {
                to.track_insert_key(index, 0.0, &source.track_get_key_value(track, earlier));
            }
            for key in 0..source.track_get_key_count(track) {
                if let Some(time) = segment.time_of(source.track_get_key_time(track, key) as f32) {
                    to.track_insert_key(index, time.into(), &source.track_get_key_value(track, key));
                }
            }
        }
        if is_property {
            self.properties.push(PropertyTrack { index, path, kind, is_discrete });
        } else {
            self.keys.extend((0..to.track_get_key_count(index)).map(|key| (index, key)));
        }
    }
}

/// The engine takes the rest of a node or a blend shape from RESET, once for each kind of track that a clip has for it.
pub fn add_rest(reset: &mut Gd<Animation>, joints: &Joints, joint: usize) {
    let (address, rest) = (&joints.addresses[joint], Track::holding(joints.skeleton.joints[joint].rest));
    if address.bone.is_none() && reset.find_track(&address.track, kinds_of(address)[0]) < 0 {
        kinds_of(address).iter().for_each(|&kind| write_channel(reset, address, kind, &rest, 0.0));
    }
}

fn kinds_of(address: &Address) -> &'static [TrackType] {
    if address.shape.is_some() { &[TrackType::BLEND_SHAPE] } else { &TRANSFORM_TRACKS }
}

/// Writes all of a track's keys in one call, in the form that scene files use. They are `step` seconds apart.
fn write_channel(
    animation: &mut Gd<Animation>,
    address: &Address,
    kind: TrackType,
    track: &Track,
    step: f32,
) {
    fn keys<const N: usize>(step: f32, values: impl Iterator<Item = [f32; N]>) -> Vec<f32> {
        values
            .enumerate()
            .flat_map(|(frame, value)| [step * frame as f32, LINEAR].into_iter().chain(value))
            .collect()
    }
    let keys = match kind {
        TrackType::POSITION_3D => {
            keys(step, track.positions.iter().map(|&at| (at / address.motion_scale).to_array()))
        }
        TrackType::ROTATION_3D => keys(step, track.rotations.iter().map(|turn| turn.normalize().to_array())),
        TrackType::BLEND_SHAPE => keys(step, track.positions.iter().map(|weight| [weight.x])),
        _ => keys(step, track.scales.iter().map(Vec3::to_array)),
    };
    let added = animation.add_track(kind);
    animation.track_set_path(added, &address.track);
    animation.set(&format!("tracks/{added}/keys"), &PackedFloat32Array::from(keys).to_variant());
}

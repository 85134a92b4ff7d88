//! Reads a model's clips for the core, and writes prepared ones as new resources. The originals are only read.

use glam::Vec3;
use godot::classes::animation::{LoopMode, TrackType, UpdateMode};
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use rust_character_core::animation::{Clip, ClipInfo, ClipSource, Cut, Looping, Track};

use super::joints::{Address, Joints};
use super::model::Model;
use super::stated_speed::stated_speed;
use crate::convert::ToCore;

const TRANSFORM_TRACKS: [TrackType; 3] =
    [TrackType::POSITION_3D, TrackType::ROTATION_3D, TrackType::SCALE_3D];
/// A clip may have this many tracks for missing bones, such as fingers, for each one that fits.
const FOREIGN_RATIO: usize = 4;
/// The easing of a key that has none.
const LINEAR: f32 = 1.0;

pub fn list_clips(player: &Gd<AnimationPlayer>) -> Vec<ClipInfo> {
    let describe = |name: &GString| {
        let animation = player.get_animation(&StringName::from(name))?;
        Some(ClipInfo {
            name: name.to_string(),
            length: animation.get_length(),
            stated_speed: stated_speed(&animation),
        })
    };
    player.get_animation_list().as_slice().iter().filter_map(describe).collect()
}

pub struct Clips<'a> {
    pub player: &'a Gd<AnimationPlayer>,
    /// The node that tracks start from.
    pub root: &'a Gd<Node>,
    pub joints: &'a Joints,
    pub listed: &'a [ClipInfo],
}

fn tracks_in_use(animation: &Gd<Animation>) -> impl Iterator<Item = i32> {
    (0..animation.get_track_count())
        .filter(|&track| animation.track_is_enabled(track) && animation.track_get_key_count(track) > 0)
}

fn moves_joint(kind: TrackType) -> bool {
    TRANSFORM_TRACKS.contains(&kind) || kind == TrackType::BLEND_SHAPE
}

/// The model's joints, with one for each blend shape that a clip has a track for.
pub fn read_joints(model: &Model, listed: &[ClipInfo]) -> Joints {
    let mut joints = Joints::read(&model.node, &model.root);
    for animation in listed.iter().filter_map(|clip| model.player.get_animation(&clip.name)) {
        for track in tracks_in_use(&animation)
            .filter(|&track| animation.track_get_type(track) == TrackType::BLEND_SHAPE)
        {
            joints.add_shape(&model.root, &animation.track_get_path(track));
        }
    }
    joints
}

/// The paths of the tracks that move no joint.
pub fn other_tracks(animation: &Gd<Animation>) -> impl Iterator<Item = NodePath> {
    let others = tracks_in_use(animation).filter(|&track| !moves_joint(animation.track_get_type(track)));
    others.map(|track| animation.track_get_path(track))
}

impl ClipSource for Clips<'_> {
    fn clips(&self) -> &[ClipInfo] {
        self.listed
    }

    fn read(&self, index: usize) -> Clip {
        let mut clip = Clip::holding(&self.joints.skeleton.rest_pose(), self.listed[index].length);
        let Some(animation) = self.player.get_animation(&self.listed[index].name) else { return clip };
        let times: Vec<f64> =
            clip.frames().map(|frame| clip.time_of(frame).min(animation.get_length()).into()).collect();
        for track in tracks_in_use(&animation) {
            let kind = animation.track_get_type(track);
            let joint =
                moves_joint(kind).then(|| self.joints.of_track(self.root, &animation.track_get_path(track)));
            let is_of_its_kind = |&joint: &usize| {
                self.joints.addresses[joint].shape.is_some() == (kind == TrackType::BLEND_SHAPE)
            };
            let Some(joint) = joint.flatten().filter(is_of_its_kind) else { continue };
            let times = times.iter().copied().take(if animation.track_get_key_count(track) == 1 {
                1
            } else {
                times.len()
            });
            let (samples, scale) = (&mut clip.tracks[joint], self.joints.addresses[joint].motion_scale);
            match kind {
                TrackType::POSITION_3D => {
                    samples.positions = times
                        .map(|time| animation.position_track_interpolate(track, time).to_core() * scale)
                        .collect();
                }
                TrackType::BLEND_SHAPE => {
                    samples.positions = times
                        .map(|time| Vec3::X * animation.blend_shape_track_interpolate(track, time))
                        .collect();
                }
                TrackType::ROTATION_3D => {
                    samples.rotations = times
                        .map(|time| animation.rotation_track_interpolate(track, time).to_core())
                        .collect();
                }
                _ => {
                    samples.scales =
                        times.map(|time| animation.scale_track_interpolate(track, time).to_core()).collect()
                }
            }
        }
        clip.tracks.iter_mut().for_each(Track::trim);
        clip
    }
}

impl Clips<'_> {
    /// Whether the clip was made for another skeleton: most of what it turns is not in this model.
    pub fn is_foreign(&self, index: usize) -> bool {
        let Some(animation) = self.player.get_animation(&self.listed[index].name) else { return false };
        let turns = tracks_in_use(&animation)
            .filter(|&track| animation.track_get_type(track) == TrackType::ROTATION_3D);
        let (found, lost): (Vec<_>, Vec<_>) = turns
            .partition(|&track| self.joints.of_track(self.root, &animation.track_get_path(track)).is_some());
        lost.len() > FOREIGN_RATIO * found.len()
    }

    /// A track that never leaves the rest pose is left out. What a node or a property needs in order to return to
    /// its rest is added to `reset`.
    pub fn write(&self, cut: &Cut, reset: &mut Gd<Animation>) -> Gd<Animation> {
        let mut animation = Animation::new_gd();
        animation.set_length(cut.clip.length);
        animation.set_loop_mode(match cut.looping {
            Looping::Once => LoopMode::NONE,
            Looping::Repeat => LoopMode::LINEAR,
            Looping::PingPong => LoopMode::PINGPONG,
        });
        for ((track, joint), address) in
            cut.clip.tracks.iter().zip(&self.joints.skeleton.joints).zip(&self.joints.addresses)
        {
            let mut track = track.clone();
            track.trim();
            let kinds: &[TrackType] =
                if address.shape.is_some() { &[TrackType::BLEND_SHAPE] } else { &TRANSFORM_TRACKS };
            for (&kind, _) in kinds.iter().zip(track.leaves(joint.rest)).filter(|&(_, leaves)| leaves) {
                write_channel(&mut animation, address, kind, &track, &cut.clip);
                if address.bone.is_none() && reset.find_track(&address.track, kinds[0]) < 0 {
                    // The engine reads a node's rest once for each kind of track that a clip has for it.
                    let rest = Track::holding(joint.rest);
                    kinds.iter().for_each(|&kind| write_channel(reset, address, kind, &rest, &cut.clip));
                }
            }
        }
        if let Some(source) = cut.source.and_then(|index| self.player.get_animation(&self.listed[index].name))
        {
            for track in tracks_in_use(&source).filter(|&track| !moves_joint(source.track_get_type(track))) {
                copy_other_track(&source, track, cut, &mut animation);
                self.add_reset_value(&source, track, reset);
            }
        }
        animation
    }

    /// Without this, a property that one clip animates would be zero in all the others.
    fn add_reset_value(&self, source: &Gd<Animation>, track: i32, reset: &mut Gd<Animation>) {
        let (path, kind) = (source.track_get_path(track), source.track_get_type(track));
        if ![TrackType::VALUE, TrackType::BEZIER].contains(&kind) || reset.find_track(&path, kind) >= 0 {
            return;
        }
        let own_reset =
            self.player.has_animation("RESET").then(|| self.player.get_animation("RESET")).flatten();
        let from_reset = own_reset.and_then(|own| {
            let track = own.find_track(&path, kind);
            (track >= 0 && own.track_get_key_count(track) > 0).then(|| own.track_get_key_value(track, 0))
        });
        let from_node = || {
            let node = self
                .root
                .get_node_or_null(&NodePath::from(&GString::from(&path.get_concatenated_names())))?;
            let property = path.get_concatenated_subnames();
            let value = Some(node.get_indexed(&format!(":{property}"))).filter(|value| !value.is_nil())?;
            Some(if kind == TrackType::BEZIER {
                varray![&value, 0.0, 0.0, 0.0, 0.0].to_variant()
            } else {
                value
            })
        };
        if let Some(value) = from_reset.or_else(from_node) {
            let added = add_track_like(source, track, reset);
            reset.track_insert_key(added, 0.0, &value);
        }
    }
}

/// Writes all of a track's keys in one call, in the form that scene files use.
fn write_channel(
    animation: &mut Gd<Animation>,
    address: &Address,
    kind: TrackType,
    track: &Track,
    clip: &Clip,
) {
    fn keys<const N: usize>(clip: &Clip, values: impl Iterator<Item = [f32; N]>) -> Vec<f32> {
        values
            .enumerate()
            .flat_map(|(frame, value)| [clip.time_of(frame), LINEAR].into_iter().chain(value))
            .collect()
    }
    let keys = match kind {
        TrackType::POSITION_3D => {
            keys(clip, track.positions.iter().map(|&at| (at / address.motion_scale).to_array()))
        }
        TrackType::ROTATION_3D => keys(clip, track.rotations.iter().map(|turn| turn.normalize().to_array())),
        TrackType::BLEND_SHAPE => keys(clip, track.positions.iter().map(|weight| [weight.x])),
        _ => keys(clip, track.scales.iter().map(Vec3::to_array)),
    };
    let added = animation.add_track(kind);
    animation.track_set_path(added, &address.track);
    animation.set(&format!("tracks/{added}/keys"), &PackedFloat32Array::from(keys).to_variant());
}

fn add_track_like(source: &Gd<Animation>, track: i32, to: &mut Gd<Animation>) -> i32 {
    let kind = source.track_get_type(track);
    let added = to.add_track(kind);
    to.track_set_path(added, &source.track_get_path(track));
    to.track_set_interpolation_type(added, source.track_get_interpolation_type(track));
    match kind {
        TrackType::VALUE => to.value_track_set_update_mode(added, source.value_track_get_update_mode(track)),
        TrackType::AUDIO => to.audio_track_set_use_blend(added, source.audio_track_is_use_blend(track)),
        _ => {}
    }
    added
}

/// Curves are sampled again. Events and steps keep their keys, at their new times.
fn copy_other_track(source: &Gd<Animation>, track: i32, cut: &Cut, to: &mut Gd<Animation>) {
    let (kind, added) = (source.track_get_type(track), add_track_like(source, track, to));
    let is_stepped =
        kind == TrackType::VALUE && source.value_track_get_update_mode(track) == UpdateMode::DISCRETE;
    let sampled_frames = match kind {
        TrackType::VALUE | TrackType::BEZIER if is_stepped || source.track_get_key_count(track) == 1 => 1,
        TrackType::VALUE | TrackType::BEZIER => cut.clip.intervals + 1,
        _ => 0,
    };
    for frame in 0..sampled_frames {
        let at = f64::from(cut.source_times[frame]);
        let value = match kind {
            TrackType::BEZIER => {
                varray![source.bezier_track_interpolate(track, at), 0.0, 0.0, 0.0, 0.0].to_variant()
            }
            _ => source.value_track_interpolate(track, at),
        };
        if !value.is_nil() {
            to.track_insert_key(added, cut.clip.time_of(frame).into(), &value);
        }
    }
    if is_stepped || sampled_frames == 0 {
        for key in 0..source.track_get_key_count(track) {
            if let Some(time) = cut.time_of(source.track_get_key_time(track, key) as f32) {
                to.track_insert_key(added, time.into(), &source.track_get_key_value(track, key));
            }
        }
    }
}

//! Reads a model's clips for the core. The originals are never changed.

use glam::Vec3;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationPlayer};
use godot::prelude::*;
use rust_character_core::animation::import::{Clip, ClipInfo, ClipSource, Track};

use super::joints::Joints;
use super::stated_speed::stated_speed;
use crate::animator::model::ModelNodes;
use crate::convert::ToCore;

pub const TRANSFORM_TRACKS: [TrackType; 3] =
    [TrackType::POSITION_3D, TrackType::ROTATION_3D, TrackType::SCALE_3D];
/// A clip may have this many tracks for missing bones, such as fingers, for each one that fits.
const FOREIGN_RATIO: usize = 4;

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

pub struct ClipReader<'a> {
    pub player: &'a Gd<AnimationPlayer>,
    /// The node that tracks start from.
    pub root: &'a Gd<Node>,
    pub joints: &'a Joints,
    pub listed: &'a [ClipInfo],
}

pub fn tracks_in_use(animation: &Gd<Animation>) -> impl Iterator<Item = i32> {
    (0..animation.get_track_count())
        .filter(|&track| animation.track_is_enabled(track) && animation.track_get_key_count(track) > 0)
}

pub fn moves_joint(kind: TrackType) -> bool {
    TRANSFORM_TRACKS.contains(&kind) || kind == TrackType::BLEND_SHAPE
}

/// The model's joints, with one for each blend shape that a clip has a track for.
pub fn read_joints(nodes: &ModelNodes, listed: &[ClipInfo]) -> Joints {
    let mut joints = Joints::read(&nodes.model, &nodes.root);
    for animation in listed.iter().filter_map(|clip| nodes.player.get_animation(&clip.name)) {
        for track in tracks_in_use(&animation)
            .filter(|&track| animation.track_get_type(track) == TrackType::BLEND_SHAPE)
        {
            joints.add_shape(&nodes.root, &animation.track_get_path(track));
        }
    }
    joints
}

impl ClipSource for ClipReader<'_> {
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

impl ClipReader<'_> {
    /// Whether the clip was made for another skeleton: most of what it turns is not in this model.
    pub fn is_foreign(&self, index: usize) -> bool {
        let Some(animation) = self.player.get_animation(&self.listed[index].name) else { return false };
        let turns = tracks_in_use(&animation)
            .filter(|&track| animation.track_get_type(track) == TrackType::ROTATION_3D);
        let (found, lost): (Vec<_>, Vec<_>) = turns
            .partition(|&track| self.joints.of_track(self.root, &animation.track_get_path(track)).is_some());
        lost.len() > FOREIGN_RATIO * found.len()
    }
}

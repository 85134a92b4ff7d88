//! Reads the engine's clips for the core. The originals are never changed.

use glam::Vec3;
use godot::classes::animation::TrackType;
use godot::classes::{Animation, AnimationLibrary, AnimationPlayer};
use godot::prelude::*;
use rust_character_core::animation::import::{Clip, ClipInfo, ClipSource, Track};
use rust_character_core::animation::rig::{BoneName, Pose};

use super::joints::Joints;
use crate::convert::ToCore;

pub const TRANSFORM_TRACKS: [TrackType; 3] =
    [TrackType::POSITION_3D, TrackType::ROTATION_3D, TrackType::SCALE_3D];
/// A clip may have this many tracks for missing bones, such as fingers, for each one that fits.
const FOREIGN_RATIO: usize = 4;
/// A clip that turns no more joints than this is an expression, which may move the eyes and the jaw.
const MOST_FACE_JOINTS: usize = 3;

pub struct NamedClip {
    /// With its library or its file, as in `moves/Run`.
    pub name: String,
    pub animation: Gd<Animation>,
}

impl NamedClip {
    pub fn info(&self) -> ClipInfo {
        ClipInfo {
            name: self.name.clone(),
            length: self.animation.get_length(),
            stated_speed: None,
            is_built_in: false,
        }
    }

    pub fn turned_paths(&self) -> impl Iterator<Item = NodePath> {
        let is_turn = |&track: &i32| self.animation.track_get_type(track) == TrackType::ROTATION_3D;
        tracks_in_use(&self.animation).filter(is_turn).map(|track| self.animation.track_get_path(track))
    }

    /// Whether an importer took it from this file.
    pub fn is_imported_from(&self, file: &GString) -> bool {
        let is_scene = ["tscn", "scn"].contains(&file.get_extension().to_string().as_str());
        !is_scene && !file.is_empty() && self.animation.get_path().begins_with(&format!("{file}::"))
    }

    pub fn moves_a_body(&self) -> bool {
        !self.name.ends_with("RESET") && self.turned_paths().nth(MOST_FACE_JOINTS).is_some()
    }
}

pub fn clips_of_library(prefix: &str, library: &Gd<AnimationLibrary>) -> Vec<NamedClip> {
    let named = |name: StringName| {
        Some(NamedClip { animation: library.get_animation(&name)?, name: prefixed(prefix, &name) })
    };
    library.get_animation_list().iter_shared().filter_map(named).collect()
}

pub fn clips_of_player(prefix: &str, player: &Gd<AnimationPlayer>) -> Vec<NamedClip> {
    let named = |name: StringName| {
        Some(NamedClip { animation: player.get_animation(&name)?, name: prefixed(prefix, &name) })
    };
    player.get_animation_list().as_slice().iter().map(StringName::from).filter_map(named).collect()
}

fn prefixed(prefix: &str, name: &StringName) -> String {
    if prefix.is_empty() { name.to_string() } else { format!("{prefix}/{name}") }
}

pub fn tracks_in_use(animation: &Gd<Animation>) -> impl Iterator<Item = i32> {
    (0..animation.get_track_count())
        .filter(|&track| animation.track_is_enabled(track) && animation.track_get_key_count(track) > 0)
}

pub fn moves_joint(kind: TrackType) -> bool {
    TRANSFORM_TRACKS.contains(&kind) || kind == TrackType::BLEND_SHAPE
}

/// Clips as they are on the skeleton that they came with.
pub struct ClipReader<'a> {
    joints: &'a Joints,
    clips: &'a [NamedClip],
    listed: Vec<ClipInfo>,
}

impl<'a> ClipReader<'a> {
    pub fn new(joints: &'a Joints, clips: &'a [NamedClip]) -> Self {
        Self { joints, clips, listed: clips.iter().map(NamedClip::info).collect() }
    }
}

impl ClipSource for ClipReader<'_> {
    fn clips(&self) -> &[ClipInfo] {
        &self.listed
    }

    fn read(&self, index: usize) -> Clip {
        self.joints.read_clip(&self.clips[index])
    }
}

impl Joints {
    /// Adds a joint for each blend shape that the clips have a track for.
    pub fn take_in_tracks(&mut self, root: &Gd<Node>, clips: &[NamedClip]) {
        for NamedClip { animation, .. } in clips {
            let shapes = (0..animation.get_track_count())
                .filter(|&track| animation.track_get_type(track) == TrackType::BLEND_SHAPE);
            shapes.for_each(|track| _ = self.add_shape(root, &animation.track_get_path(track)));
        }
    }

    pub fn read_clip(&self, clip: &NamedClip) -> Clip {
        let rest = Pose { skeleton: &self.skeleton, locals: self.engine_rest() };
        let mut read = Clip::holding(&rest, clip.animation.get_length());
        self.read_tracks(clip, moves_joint, &mut read);
        self.grafts.clip_from_file(&self.skeleton, &mut read);
        read
    }

    /// Retargeting moves only the body.
    pub fn read_shapes(&self, clip: &NamedClip, into: &mut Clip) {
        self.read_tracks(clip, |kind| kind == TrackType::BLEND_SHAPE, into);
    }

    fn read_tracks(
        &self,
        NamedClip { animation, .. }: &NamedClip,
        is_wanted: fn(TrackType) -> bool,
        clip: &mut Clip,
    ) {
        let times: Vec<f64> =
            clip.frames().map(|frame| clip.time_of(frame).min(animation.get_length()).into()).collect();
        for track in tracks_in_use(animation) {
            let kind = animation.track_get_type(track);
            let joint = is_wanted(kind).then(|| self.of_track(&animation.track_get_path(track)));
            let is_of_its_kind =
                |&joint: &usize| self.addresses[joint].shape.is_some() == (kind == TrackType::BLEND_SHAPE);
            let Some(joint) = joint.flatten().filter(is_of_its_kind) else { continue };
            let count = if animation.track_get_key_count(track) == 1 { 1 } else { times.len() };
            let (times, samples, scale) =
                (times[..count].iter().copied(), &mut clip.tracks[joint], self.addresses[joint].motion_scale);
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
    }

    /// Whether the clip was made for another skeleton: most of what it turns is not in this one, or its limbs are not.
    pub fn is_foreign(&self, clip: &NamedClip) -> bool {
        let (found, lost): (Vec<_>, Vec<_>) =
            clip.turned_paths().partition(|path| self.of_track(path).is_some());
        let limbs = |paths: &[NodePath]| {
            let name = |path: &NodePath| BoneName::new(&path.get_concatenated_subnames().to_string());
            paths.iter().map(name).filter(BoneName::is_limb).count()
        };
        lost.len() > FOREIGN_RATIO * found.len() || (limbs(&lost) > 1 && 2 * limbs(&lost) >= limbs(&found))
    }
}

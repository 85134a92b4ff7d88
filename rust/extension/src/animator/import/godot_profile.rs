//! The skeleton that a library on Godot's humanoid profile was made for. The profile gives its axes but not its size.

use godot::classes::{Skeleton3D, SkeletonProfileHumanoid};
use godot::prelude::*;
use rust_character_core::animation::import::{Humanoid, Profile, Transfer};

use super::clips::{ClipReader, NamedClip};
use super::joints::Joints;

/// Other rigs share the profile's `Hips` and `Head`, but few have these.
const LIMBS: [&str; 4] = ["LeftUpperArm", "RightLowerArm", "LeftUpperLeg", "RightLowerLeg"];
/// From each joint's parent, on the left side. The engine scales such clips for hips that are 1 high.
const OFFSETS: [(&str, Vector3); 5] = [
    ("Hips", Vector3::UP),
    ("UpperLeg", Vector3::new(0.09, -0.06, 0.0)),
    ("LowerLeg", Vector3::new(0.0, -0.42, 0.0)),
    ("Foot", Vector3::new(0.0, -0.42, 0.0)),
    ("Toes", Vector3::new(0.0, -0.085, 0.13)),
];

pub struct GodotProfile {
    pub joints: Joints,
    figure: Option<Humanoid>,
}

impl GodotProfile {
    pub fn new() -> Self {
        let (profile, mut bones, mut model) =
            (SkeletonProfileHumanoid::new_gd(), Skeleton3D::new_alloc(), Node3D::new_alloc());
        let mut turned = Vec::new();
        for bone in 0..profile.get_bone_size() {
            let (name, mut rest) =
                (profile.get_bone_name(bone).to_string(), profile.get_reference_pose(bone));
            let parent = bones.find_bone(&GString::from(&profile.get_bone_parent(bone)));
            let above = usize::try_from(parent).map_or(Basis::IDENTITY, |parent| turned[parent]);
            if let Some((_, offset)) = OFFSETS.iter().find(|(part, _)| name.ends_with(part)) {
                let side = if name.starts_with("Right") { -1.0 } else { 1.0 };
                rest.origin = above.inverse() * Vector3 { x: offset.x * side, ..*offset };
            }
            turned.push(above * rest.basis);
            bones.add_bone(&name);
            bones.set_bone_parent(bone, parent);
            bones.set_bone_rest(bone, rest);
        }
        model.add_child(&bones);
        let joints = Joints::read(&model, &model.clone().upcast());
        model.free();
        let figure =
            Humanoid::find(&joints.skeleton, None, &ClipReader::new(&joints, &[]), &Profile::default());
        Self { joints, figure }
    }

    pub fn has_limbs(joints: &Joints) -> bool {
        LIMBS.iter().all(|limb| joints.skeleton.find_like(limb).is_some())
    }

    pub fn names_limbs_of(clip: &NamedClip) -> bool {
        let is_limb = |path: &NodePath| LIMBS.iter().any(|limb| path.get_concatenated_subnames() == *limb);
        clip.turned_paths().filter(is_limb).count() >= LIMBS.len() / 2
    }

    pub fn transfer_for(&self, library: &[NamedClip]) -> Option<Transfer> {
        let mut figure = self.figure.clone()?;
        if let Some(standing) = library.iter().find(|clip| clip.info().stands()) {
            figure = figure.standing_as_in(&self.joints.read_clip(standing));
        }
        Some(Transfer::Retarget(figure.into()))
    }
}

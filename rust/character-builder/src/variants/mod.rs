//! The same character in the forms that other tools and authors give theirs, to test analysis against.

mod edits;
mod rigs;

use crate::clips;
use crate::export::{self, Form, Physique};
use crate::motion::Clip;
use crate::rig::Bone::{self, Foot, Hand, Head, Hips, Toes};
use crate::rig::Side::{Left, Right};
use anyhow::Result;
use glam::{Quat, Vec3};
use serde_json::{Map, Value, json};
use std::f32::consts::{FRAC_PI_2, PI};

const REPORTED_BONES: [(&str, Bone); 8] = [
    ("hips", Hips),
    ("head", Head),
    ("left_foot", Foot(Left)),
    ("right_foot", Foot(Right)),
    ("left_toe", Toes(Left)),
    ("right_toe", Toes(Right)),
    ("left_hand", Hand(Left)),
    ("right_hand", Hand(Right)),
];

const T_POSE: Physique = Physique { arm_spread: 45.0, ..Physique::SAMPLE };
const TALL: Physique =
    Physique { legs: 1.3, arms: 1.25, trunk: 1.05, girth: 0.8, head: 0.9, arm_spread: -20.0 };
const STOUT: Physique =
    Physique { legs: 0.55, arms: 0.85, trunk: 0.95, girth: 1.9, head: 1.45, arm_spread: 45.0 };

pub struct Variant {
    pub file: &'static str,
    pub form: Form,
    pub clips: Vec<Clip>,
}

impl Variant {
    pub fn glb(&self) -> Result<Vec<u8>> {
        export::glb(&self.form, &self.clips)
    }

    fn truth(&self) -> Value {
        // Godot's importer replaces the colon, which means something else in a track's path.
        let imported = |bone| self.form.joints[self.form.joint_of(bone)].name.replace(':', "_");
        // The items' clips have no role for an animator to find.
        let for_items = clips::items::all().map(|clip| clip.role);
        let clips = || self.clips.iter().filter(|clip| !for_items.contains(&clip.role));
        json!({
            "bones": Map::from_iter(REPORTED_BONES.map(|(role, bone)| (role.into(), imported(bone).into()))),
            "clips": Map::from_iter(clips().map(|clip| (clip.role.into(), clip.name.clone().into()))),
            "speeds": Map::from_iter(clips().filter_map(|clip| Some((clip.role.into(), clip.speed_mps()?.into())))),
            "faces": if (self.form.facing * Vec3::Z).z > 0.0 { "+Z" } else { "-Z" },
        })
    }
}

pub fn all() -> Vec<Variant> {
    let clips = clips::all();
    let each = |edit: fn(Clip) -> Clip| clips.iter().cloned().map(edit).collect();
    let minimal = clips.iter().filter(|clip| ["idle", "run"].contains(&clip.role)).cloned().collect();
    let plain = Form::sample;
    [
        ("mixamo.glb", rigs::mixamo(), clips.clone()),
        ("unreal.glb", rigs::unreal(), clips.clone()),
        ("meaningless.glb", rigs::meaningless(), clips.clone()),
        ("centimetres.glb", Form { metres_per_unit: rigs::CENTIMETRE_M, ..plain() }, clips.clone()),
        ("z_up.glb", Form { armature_rotation: Quat::from_rotation_x(-FRAC_PI_2), ..plain() }, clips.clone()),
        ("facing_back.glb", Form { facing: Quat::from_rotation_y(PI), ..plain() }, clips.clone()),
        ("baked_travel.glb", plain(), each(edits::travelling_gait)),
        ("root_motion.glb", rigs::rooted(plain(), "Root"), each(edits::travelling_gait_or_roll)),
        ("prefixed.glb", plain(), each(edits::untidily_named)),
        ("split_jump.glb", plain(), clips.iter().cloned().flat_map(edits::split_jump).collect()),
        ("open_loop.glb", plain(), each(edits::without_closing_frame)),
        ("bare.glb", plain(), Vec::new()),
        ("bare_clips.glb", Form { has_meshes: false, ..plain() }, clips.clone()),
        ("minimal.glb", plain(), minimal),
        ("t_pose.glb", Form { physique: T_POSE, ..rigs::mixamo() }, clips.clone()),
        ("tall.glb", Form { physique: TALL, ..rigs::meaningless() }, Vec::new()),
        ("stout.glb", Form { physique: STOUT, ..plain() }, Vec::new()),
        ("twist_bones.glb", rigs::with_twist_bones(), Vec::new()),
        ("fingers.glb", Form { physique: T_POSE, ..rigs::with_fingers() }, Vec::new()),
    ]
    .map(|(file, form, clips)| Variant { file, form: Form { states_speeds: false, ..form }, clips })
    .into()
}

/// The right answers for each file, by file name.
pub fn manifest(variants: &[Variant]) -> Value {
    variants.iter().map(|variant| (variant.file, variant.truth())).collect()
}

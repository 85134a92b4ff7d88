//! Other tools' skeletons.

use crate::export::{Driver, Form, Joint};
use crate::rig::Bone::{self, *};
use crate::rig::Side::{self, Left, Right};
use glam::{Quat, Vec3, vec3};
use std::f32::consts::{FRAC_PI_2, PI};

pub const CENTIMETRE_M: f32 = 0.01;
const HEAD_TO_CROWN: Vec3 = vec3(0.0, 0.26, 0.0);
const TOES_TO_TIP: Vec3 = vec3(0.0, 0.0, 0.085);

pub fn mixamo() -> Form {
    let name = |bone: Bone| {
        let name = match bone {
            Chest => "Spine2".to_owned(),
            UpperArm(side) => format!("{side:?}Arm"),
            LowerArm(side) => format!("{side:?}ForeArm"),
            HandSocket(side) => format!("{side:?}HandMiddle1"),
            UpperLeg(side) => format!("{side:?}UpLeg"),
            LowerLeg(side) => format!("{side:?}Leg"),
            Toes(side) => format!("{side:?}ToeBase"),
            _ => bone.name(),
        };
        format!("mixamorig:{name}")
    };
    let mut form = Form {
        armature: "Armature",
        armature_rotation: Quat::from_rotation_x(FRAC_PI_2),
        metres_per_unit: CENTIMETRE_M,
        ..restyled(name, y_along)
    };
    let ends = [
        ("HeadTop", Head, HEAD_TO_CROWN),
        ("LeftToe", Toes(Left), TOES_TO_TIP),
        ("RightToe", Toes(Right), TOES_TO_TIP),
    ];
    for (name, bone, offset) in ends {
        let parent = form.joint_of(bone);
        add(&mut form, &format!("mixamorig:{name}_End"), parent, Driver::Marker(bone, offset));
    }
    form
}

pub fn unreal() -> Form {
    let suffix = |side| if side == Left { "_l" } else { "_r" };
    let name = |bone: Bone| {
        let part = match bone {
            Hips => "pelvis",
            Spine => "spine_01",
            Spine1 => "spine_02",
            Chest => "spine_03",
            Neck => "neck_01",
            Head => "head",
            Shoulder(_) => "clavicle",
            UpperArm(_) => "upperarm",
            LowerArm(_) => "lowerarm",
            Hand(_) => "hand",
            HandSocket(_) => "weapon",
            UpperLeg(_) => "thigh",
            LowerLeg(_) => "calf",
            Foot(_) => "foot",
            Toes(_) => "ball",
        };
        format!("{part}{}", bone.side().map_or("", suffix))
    };
    let mut form = rooted(restyled(name, |bone| y_along(bone) * Quat::from_rotation_z(FRAC_PI_2)), "root");
    // The decoys move exactly as the feet and hands do, and deform nothing.
    let feet = add(&mut form, "ik_foot_root", ROOT_JOINT, Driver::Ground);
    let hands = add(&mut form, "ik_hand_root", ROOT_JOINT, Driver::Ground);
    let gun = add(&mut form, "ik_hand_gun", hands, Driver::Marker(Hand(Right), Vec3::ZERO));
    for side in Side::BOTH {
        add(&mut form, &format!("ik_foot{}", suffix(side)), feet, Driver::Marker(Foot(side), Vec3::ZERO));
        add(&mut form, &format!("ik_hand{}", suffix(side)), gun, Driver::Marker(Hand(side), Vec3::ZERO));
    }
    Form { armature: "Armature", ..form }
}

pub fn meaningless() -> Form {
    // Shares no factor with the bone count, so the numbers are all different and follow no limb.
    const SHUFFLE: usize = 7;
    restyled(|bone| format!("Bone_{:03}", (bone.index() + 1) * SHUFFLE % Bone::COUNT), y_along)
}

pub fn with_twist_bones() -> Form {
    let mut form = unreal();
    for (side, suffix) in [(Left, "l"), (Right, "r")] {
        for (part, bone, next) in [
            ("upperarm", UpperArm(side), LowerArm(side)),
            ("lowerarm", LowerArm(side), Hand(side)),
            ("thigh", UpperLeg(side), LowerLeg(side)),
        ] {
            let parent = form.joint_of(bone);
            add(
                &mut form,
                &format!("{part}_twist_01_{suffix}"),
                parent,
                Driver::Marker(bone, next.offset() / 2.0),
            );
        }
    }
    form
}

/// The fingers are straight, and deform nothing.
pub fn with_fingers() -> Form {
    const PHALANX_M: f32 = 0.03;
    let fingers = [
        ("Thumb", 0.03, 0.03),
        ("Index", 0.09, 0.03),
        ("Middle", 0.095, 0.01),
        ("Ring", 0.09, -0.01),
        ("Pinky", 0.085, -0.03),
    ];
    let mut form = restyled(Bone::name, y_along);
    for (side, (finger, down, ahead)) in
        Side::BOTH.into_iter().flat_map(|side| fingers.map(|finger| (side, finger)))
    {
        let along = if finger == "Thumb" { vec3(0.0, -0.7, 0.7) } else { Vec3::NEG_Y };
        let mut parent = form.joint_of(Hand(side));
        for joint in 0..4 {
            let offset = vec3(0.0, -down, ahead) + along * PHALANX_M * joint as f32;
            parent = add(
                &mut form,
                &format!("{side:?}Hand{finger}{}", joint + 1),
                parent,
                Driver::Marker(Hand(side), offset),
            );
        }
    }
    form
}

const ROOT_JOINT: usize = 0;

/// Puts a bone on the ground above the hips in the hierarchy.
pub fn rooted(mut form: Form, name: &str) -> Form {
    for joint in &mut form.joints {
        joint.parent = Some(joint.parent.map_or(ROOT_JOINT, |parent| parent + 1));
    }
    let root = Joint { name: name.to_owned(), parent: None, driver: Driver::Ground, axes: Quat::IDENTITY };
    form.joints.insert(ROOT_JOINT, root);
    form
}

fn restyled(name: impl Fn(Bone) -> String, axes: impl Fn(Bone) -> Quat) -> Form {
    let mut form = Form::sample();
    for (joint, bone) in form.joints.iter_mut().zip(Bone::ALL) {
        (joint.name, joint.axes) = (name(bone), axes(bone));
    }
    form
}

fn add(form: &mut Form, name: &str, parent: usize, driver: Driver) -> usize {
    form.joints.push(Joint {
        name: name.to_owned(),
        parent: Some(parent),
        driver,
        axes: form.joints[parent].axes,
    });
    form.joints.len() - 1
}

/// Axes whose Y points from a joint to the next one.
fn y_along(bone: Bone) -> Quat {
    let first_child = Bone::ALL.into_iter().find(|child| child.parent() == Some(bone));
    let along = match bone {
        Toes(_) => TOES_TO_TIP,
        Head => HEAD_TO_CROWN,
        _ => first_child.unwrap_or(bone).offset(),
    };
    // Limbs that hang are turned over first, so that their roll about Y is well defined.
    let start = if along.y < 0.0 { Quat::from_rotation_z(PI) } else { Quat::IDENTITY };
    Quat::from_rotation_arc(start * Vec3::Y, along.normalize()) * start
}

//! The left arm and leg. The right ones are their mirror image.

use super::Mesh;
use super::Paint::{Armour, Dark, Rust, Suit};
use super::loft::{Loft, Plate};
use crate::rig::Bone::{self, Foot, Hand, Hips, LowerArm, LowerLeg, Shoulder, Toes, UpperArm, UpperLeg};
use crate::rig::Side::Left;
use crate::rig::Skeleton;
use glam::{Affine3A, Quat, vec3};
use std::f32::consts::FRAC_PI_2;

pub fn left() -> Mesh {
    let mut mesh = Mesh::default();
    add_arm(&mut mesh);
    add_fist(&mut mesh);
    add_leg(&mut mesh);
    add_boot(&mut mesh);
    mesh
}

/// A loft whose heights are measured from a joint.
fn from_joint(bone: Bone) -> Loft<'static> {
    Loft {
        frame: Skeleton::bind().transform(bone),
        sections: &[],
        bones: &[],
        sides: 12,
        rings: 1,
        squareness: 2.0,
    }
}

fn add_arm(mesh: &mut Mesh) {
    let arm = Loft {
        sections: &[
            [-0.53, 0.03, 0.034, 0.0],
            [-0.505, 0.034, 0.038, 0.0],
            [-0.503, 0.045, 0.048, 0.0],
            [-0.47, 0.047, 0.05, 0.0],
            [-0.4, 0.055, 0.058, 0.0],
            [-0.345, 0.061, 0.063, -0.002],
            [-0.322, 0.058, 0.06, -0.003],
            [-0.319, 0.046, 0.047, 0.0],
            [-0.29, 0.046, 0.047, 0.0],
            [-0.27, 0.046, 0.048, -0.002],
            [-0.245, 0.046, 0.048, 0.0],
            [-0.2, 0.05, 0.053, 0.002],
            [-0.13, 0.056, 0.061, 0.003],
            [-0.04, 0.058, 0.06, 0.0],
            [0.02, 0.045, 0.05, 0.0],
            [0.04, 0.0, 0.0, 0.0],
        ],
        bones: &[(-0.315, LowerArm(Left)), (-0.225, UpperArm(Left))],
        ..from_joint(UpperArm(Left))
    };
    arm.add_to(mesh, &[(0, Dark), (1, Rust), (3, Armour), (7, Suit)]);
    let pauldron = Loft {
        sections: &[
            [-0.098, 0.05, 0.055, 0.0],
            [-0.098, 0.072, 0.078, 0.0],
            [-0.075, 0.077, 0.084, 0.0],
            [-0.02, 0.082, 0.089, 0.0],
            [0.025, 0.072, 0.079, 0.0],
            [0.058, 0.045, 0.05, 0.0],
            [0.072, 0.0, 0.0, 0.0],
        ],
        bones: &[(-0.02, UpperArm(Left)), (0.25, Shoulder(Left))],
        sides: 16,
        ..arm
    };
    pauldron.add_to(mesh, &[(0, Armour), (2, Rust)]);
}

fn add_fist(mesh: &mut Mesh) {
    let fist = Loft {
        sections: &[
            [-0.122, 0.0, 0.0, 0.0],
            [-0.117, 0.028, 0.038, 0.0],
            [-0.095, 0.042, 0.052, 0.0],
            [-0.055, 0.043, 0.054, 0.0],
            [-0.02, 0.034, 0.043, 0.0],
            [0.01, 0.026, 0.03, 0.0],
            [0.022, 0.0, 0.0, 0.0],
        ],
        bones: &[(0.0, Hand(Left))],
        squareness: 2.8,
        ..from_joint(Hand(Left))
    };
    fist.add_to(mesh, &[(0, Dark)]);
    let back = Plate {
        middle: (90.0, -0.058),
        size: (42.0, 0.034),
        sweep: 0.0,
        squareness: 3.0,
        thickness: 0.007,
        sides: 12,
    };
    fist.add_plate(mesh, &back, Armour);
    let thumb = Loft {
        frame: fist.frame
            * Affine3A::from_rotation_translation(Quat::from_rotation_z(-0.45), vec3(-0.012, -0.02, 0.036)),
        sections: &[
            [-0.074, 0.0, 0.0, 0.012],
            [-0.064, 0.014, 0.014, 0.013],
            [-0.03, 0.019, 0.019, 0.012],
            [0.008, 0.014, 0.014, -0.012],
        ],
        sides: 8,
        squareness: 2.0,
        ..fist
    };
    thumb.add_to(mesh, &[(0, Dark)]);
}

fn add_leg(mesh: &mut Mesh) {
    let leg = Loft {
        sections: &[
            [-0.85, 0.04, 0.046, 0.0],
            [-0.79, 0.043, 0.048, 0.0],
            [-0.787, 0.056, 0.062, 0.0],
            [-0.755, 0.055, 0.061, 0.0],
            [-0.69, 0.057, 0.064, -0.002],
            [-0.6, 0.069, 0.078, -0.008],
            [-0.53, 0.072, 0.08, -0.008],
            [-0.492, 0.068, 0.074, -0.003],
            [-0.488, 0.057, 0.061, 0.0],
            [-0.45, 0.058, 0.062, 0.002],
            [-0.42, 0.06, 0.064, 0.004],
            [-0.39, 0.061, 0.065, 0.004],
            [-0.34, 0.065, 0.07, 0.004],
            [-0.24, 0.077, 0.085, 0.006],
            [-0.13, 0.085, 0.095, 0.004],
            [-0.05, 0.084, 0.097, 0.0],
            [0.01, 0.074, 0.09, -0.003],
            [0.06, 0.05, 0.065, -0.003],
            [0.075, 0.0, 0.0, 0.0],
        ],
        bones: &[(-0.48, LowerLeg(Left)), (-0.36, UpperLeg(Left)), (-0.06, UpperLeg(Left)), (0.1, Hips)],
        sides: 14,
        ..from_joint(UpperLeg(Left))
    };
    leg.add_to(mesh, &[(0, Dark), (1, Rust), (3, Armour), (8, Suit)]);
    let knee = Plate {
        middle: (0.0, -0.425),
        size: (52.0, 0.058),
        sweep: 0.0,
        squareness: 2.5,
        thickness: 0.016,
        sides: 16,
    };
    leg.add_plate(mesh, &knee, Rust);
    let thigh = Plate {
        middle: (42.0, -0.2),
        size: (58.0, 0.115),
        sweep: 0.012,
        squareness: 3.5,
        thickness: 0.01,
        sides: 20,
    };
    leg.add_plate(mesh, &thigh, Armour);
}

/// Lofted from heel to toe, so a section's "forward" is downwards from the ankle.
fn add_boot(mesh: &mut Mesh) {
    let ankle = from_joint(Foot(Left));
    let boot = Loft {
        frame: ankle.frame * Affine3A::from_rotation_x(FRAC_PI_2),
        sections: &[
            [-0.072, 0.0, 0.0, 0.04],
            [-0.066, 0.034, 0.038, 0.038],
            [-0.04, 0.05, 0.056, 0.026],
            [0.02, 0.054, 0.062, 0.02],
            [0.07, 0.056, 0.048, 0.034],
            [0.115, 0.059, 0.037, 0.045],
            [0.15, 0.058, 0.034, 0.048],
            [0.19, 0.048, 0.029, 0.053],
            [0.212, 0.027, 0.018, 0.06],
            [0.217, 0.0, 0.0, 0.062],
        ],
        bones: &[(0.105, Foot(Left)), (0.155, Toes(Left))],
        squareness: 2.8,
        ..ankle
    };
    boot.add_to(mesh, &[(0, Armour), (6, Rust)]);
    let sections = &[
        [-0.076, 0.0, 0.0, 0.074],
        [-0.072, 0.032, 0.012, 0.074],
        [-0.05, 0.052, 0.015, 0.075],
        [0.03, 0.056, 0.015, 0.075],
        [0.115, 0.063, 0.013, 0.077],
        [0.15, 0.062, 0.013, 0.077],
        [0.195, 0.051, 0.013, 0.077],
        [0.218, 0.028, 0.011, 0.076],
        [0.222, 0.0, 0.0, 0.076],
    ];
    Loft { sections, squareness: 5.0, sides: 16, ..boot }.add_to(mesh, &[(0, Dark)]);
}

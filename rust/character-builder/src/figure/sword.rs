//! The sword. Its grip is in the fist, and its blade leaves on the thumb's side.

use super::Mesh;
use super::Paint::{Dark, Rust, Steel};
use super::loft::Loft;
use crate::rig::{Bone, Side, Skeleton};
use glam::Affine3A;
use std::f32::consts::FRAC_PI_2;

pub const SWORD_BONE: Bone = Bone::HandSocket(Side::Right);

pub fn sword() -> Mesh {
    let mut mesh = Mesh::default();
    let hilt = Loft {
        frame: Skeleton::bind().transform(SWORD_BONE) * Affine3A::from_rotation_x(FRAC_PI_2),
        sections: &[
            [-0.102, 0.0, 0.0, 0.0],
            [-0.094, 0.018, 0.02, 0.0],
            [-0.078, 0.022, 0.025, 0.0],
            [-0.064, 0.014, 0.016, 0.0],
            [0.068, 0.014, 0.016, 0.0],
            [0.072, 0.02, 0.06, 0.0],
            [0.088, 0.022, 0.085, 0.0],
            [0.102, 0.016, 0.08, 0.0],
            [0.104, 0.0, 0.0, 0.0],
        ],
        bones: &[(0.0, SWORD_BONE)],
        sides: 12,
        rings: 1,
        squareness: 2.0,
    };
    hilt.add_to(&mut mesh, &[(0, Rust), (3, Dark), (4, Rust)]);
    let sections = &[
        [0.1, 0.009, 0.034, 0.0],
        [0.2, 0.009, 0.036, 0.0],
        [0.6, 0.008, 0.042, 0.0],
        [0.65, 0.007, 0.038, 0.0],
        [0.74, 0.0, 0.0, 0.0],
    ];
    Loft { sections, sides: 8, squareness: 1.2, ..hilt }.add_to(&mut mesh, &[(0, Steel)]);
    mesh
}

//! The torso and the head.

use super::Mesh;
use super::Paint::{Armour, Dark, Glass, Glow, Rust, Suit};
use super::loft::{Loft, Plate};
use crate::rig::Bone::{Chest, Head, Hips, Neck, Spine, Spine1};
use glam::Affine3A;

const TORSO: Loft = Loft {
    frame: Affine3A::IDENTITY,
    sections: &[
        [0.83, 0.0, 0.0, 0.0],
        [0.845, 0.06, 0.065, 0.0],
        [0.9, 0.135, 0.102, -0.005],
        [0.96, 0.158, 0.112, -0.006],
        [1.02, 0.143, 0.102, 0.0],
        [1.08, 0.128, 0.094, 0.004],
        [1.14, 0.13, 0.096, 0.006],
        [1.2, 0.14, 0.1, 0.006],
        [1.28, 0.14, 0.1, 0.006],
    ],
    bones: &[
        (1.0, Hips),
        (1.1, Spine),
        (1.19, Spine1),
        (1.28, Chest),
        (1.44, Chest),
        (1.49, Neck),
        (1.56, Head),
    ],
    sides: 20,
    rings: 1,
    squareness: 2.4,
};

pub fn add_to(mesh: &mut Mesh) {
    TORSO.add_to(mesh, &[(0, Suit)]);
    add_belt(mesh);
    add_cuirass(mesh);
    add_collar(mesh);
    add_helmet(mesh);
}

fn add_belt(mesh: &mut Mesh) {
    let sections = &[
        [0.975, 0.15, 0.106, -0.004],
        [0.98, 0.168, 0.122, -0.004],
        [1.005, 0.163, 0.12, -0.002],
        [1.032, 0.153, 0.114, 0.0],
        [1.038, 0.134, 0.096, 0.0],
    ];
    let belt = Loft { sections, ..TORSO };
    belt.add_to(mesh, &[(0, Rust)]);
    let buckle = Plate {
        middle: (0.0, 1.006),
        size: (15.0, 0.023),
        sweep: 0.0,
        squareness: 4.0,
        thickness: 0.01,
        sides: 16,
    };
    belt.add_plate(mesh, &buckle, Armour);
}

fn add_cuirass(mesh: &mut Mesh) {
    let sections = &[
        [1.165, 0.125, 0.09, 0.008],
        [1.175, 0.148, 0.113, 0.008],
        [1.24, 0.17, 0.131, 0.012],
        [1.32, 0.19, 0.14, 0.012],
        [1.395, 0.188, 0.12, 0.002],
        [1.445, 0.14, 0.09, -0.006],
        [1.47, 0.05, 0.045, -0.01],
    ];
    let cuirass = Loft { sections, rings: 2, sides: 24, bones: &[(1.14, Spine1), (1.28, Chest)], ..TORSO };
    cuirass.add_to(mesh, &[(0, Armour)]);
    let disc = |size: f32, thickness| Plate {
        middle: (0.0, 1.315),
        size: (size * 305.0, size),
        sweep: 0.0,
        squareness: 2.0,
        thickness,
        sides: 16,
    };
    cuirass.add_plate(mesh, &disc(0.046, 0.006), Dark);
    cuirass.add_plate(mesh, &disc(0.028, 0.011), Glow);

    // A third-person camera mostly sees the back, so it gets a pack and lights of its own.
    let pack = Plate {
        middle: (180.0, 1.305),
        size: (36.0, 0.1),
        sweep: 0.008,
        squareness: 4.0,
        thickness: 0.03,
        sides: 24,
    };
    cuirass.add_plate(mesh, &pack, Rust);
    for angle in [168.0, 192.0] {
        let light = Plate {
            middle: (angle, 1.305),
            size: (4.0, 0.05),
            sweep: 0.0,
            thickness: 0.035,
            sides: 12,
            ..pack
        };
        cuirass.add_plate(mesh, &light, Glow);
    }
}

fn add_collar(mesh: &mut Mesh) {
    let sections = &[
        [1.425, 0.085, 0.085, 0.004],
        [1.445, 0.108, 0.105, 0.002],
        [1.472, 0.104, 0.1, -0.004],
        [1.492, 0.08, 0.078, -0.008],
        [1.494, 0.054, 0.056, -0.008],
        [1.57, 0.054, 0.056, 0.0],
    ];
    Loft { sections, squareness: 2.0, sides: 16, ..TORSO }.add_to(mesh, &[(0, Rust), (4, Dark)]);
}

fn add_helmet(mesh: &mut Mesh) {
    let sections = &[
        [1.508, 0.0, 0.0, 0.035],
        [1.518, 0.06, 0.072, 0.03],
        [1.565, 0.103, 0.118, 0.014],
        [1.645, 0.122, 0.138, 0.006],
        [1.72, 0.11, 0.127, 0.002],
        [1.772, 0.066, 0.08, -0.002],
        [1.79, 0.0, 0.0, -0.004],
    ];
    let helmet = Loft { sections, bones: &[(0.0, Head)], sides: 24, rings: 2, squareness: 2.15, ..TORSO };
    helmet.add_to(mesh, &[(0, Armour)]);
    let visor = Plate {
        middle: (0.0, 1.635),
        size: (66.0, 0.052),
        sweep: 0.014,
        squareness: 3.2,
        thickness: 0.007,
        sides: 32,
    };
    helmet.add_plate(mesh, &visor, Glass);
    for sign in [1.0, -1.0] {
        let eye = Plate {
            middle: (21.0 * sign, 1.642),
            size: (7.5, 0.022),
            sweep: 0.0,
            squareness: 2.6,
            thickness: 0.01,
            sides: 12,
        };
        helmet.add_plate(mesh, &eye, Glow);
        let ear = Plate {
            middle: (94.0 * sign, 1.635),
            size: (18.0, 0.043),
            squareness: 2.0,
            thickness: 0.016,
            sides: 16,
            ..eye
        };
        helmet.add_plate(mesh, &ear, Rust);
    }
    let sections = &[
        [1.6, 0.0, 0.0, -0.1],
        [1.63, 0.018, 0.07, -0.08],
        [1.71, 0.024, 0.142, -0.01],
        [1.755, 0.024, 0.124, -0.008],
        [1.788, 0.019, 0.076, -0.01],
        [1.803, 0.0, 0.0, -0.012],
    ];
    Loft { sections, sides: 12, squareness: 3.0, ..helmet }.add_to(mesh, &[(0, Rust)]);
}

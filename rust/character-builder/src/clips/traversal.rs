//! Climbing, swimming, sliding and getting up. At run time each is fitted to its ledge, ladder or water.

use std::f32::consts::TAU;

use super::everyday::arms;
use super::unarmed::at_ease;
use crate::motion::{Clip, Pose};
use crate::rig::Side::{Left, Right};

fn feet(pose: Pose, [left, right]: [(f32, f32, f32); 2]) -> Pose {
    pose.foot(Left, left.0, left.1, left.2).foot(Right, -right.0, right.1, right.2)
}

fn toes(pose: Pose, left: f32, right: f32) -> Pose {
    pose.ankle(Left, left, 8.0).ankle(Right, right, 8.0)
}

fn trunk(pose: Pose, (up, ahead): (f32, f32), pelvis: f32, spine: f32, gaze: f32) -> Pose {
    pose.hips(0.0, up, ahead).pelvis(pelvis, 0.0, 0.0).spine(spine, 0.0, 0.0).gaze(gaze, 0.0, 0.0)
}

/// Under an edge 2 m up and 0.32 m ahead, with the toes on the wall.
fn hanging() -> Pose {
    let pose = arms(trunk(at_ease(), (0.02, 0.02), 4.0, -2.0, -22.0), 152.0, 12.0, -10.0, 30.0);
    toes(feet(pose, [(0.13, 0.2, 0.07), (0.12, 0.08, 0.04)]), 24.0, 34.0)
        .shoulder(Left, 16.0, 0.0, 0.0)
        .shoulder(Right, 16.0, 0.0, 0.0)
}

pub fn hang() -> Clip {
    Clip::cycle("hang", 3.0, |phase| {
        let sway = (phase * TAU).sin();
        hanging().plus(
            Pose::ZERO.hips(0.012 * sway, 0.0, 0.0).foot(Left, 0.02 * sway, 0.01 * sway, 0.0).foot(
                Right,
                0.025 * sway,
                0.0,
                0.0,
            ),
        )
    })
}

/// From that hang to standing on top, 0.35 m past the edge.
pub fn mantle() -> Clip {
    let key = |hips, [pelvis, spine, gaze]: [f32; 3], (swing, elbow), places, (left, right)| {
        toes(
            feet(arms(trunk(at_ease(), hips, pelvis, spine, gaze), swing, 18.0, -8.0, elbow), places),
            left,
            right,
        )
    };
    let keys = [
        (0.0, hanging()),
        (
            0.22,
            key(
                (0.44, -0.02),
                [12.0, 4.0, -14.0],
                (62.0, 122.0),
                [(0.13, 0.86, 0.1), (0.12, 0.5, 0.0)],
                (-16.0, 40.0),
            ),
        ),
        (
            0.42,
            key(
                (0.82, 0.02),
                [26.0, 18.0, 12.0],
                (-8.0, 112.0),
                [(0.13, 1.0, 0.1), (0.12, 0.92, -0.06)],
                (16.0, 40.0),
            ),
        ),
        (
            0.6,
            key(
                (1.12, 0.06),
                [44.0, 18.0, 24.0],
                (22.0, 50.0),
                [(0.12, 1.2, 0.0), (0.24, 1.7, 0.04)],
                (44.0, 30.0),
            ),
        ),
        (
            0.76,
            key(
                (1.38, 0.2),
                [54.0, 18.0, 26.0],
                (58.0, 16.0),
                [(0.12, 1.56, -0.04), (0.2, 2.0, 0.54)],
                (46.0, 0.0),
            ),
        ),
        (
            0.96,
            key(
                (1.66, 0.5),
                [32.0, 12.0, 14.0],
                (26.0, 44.0),
                [(0.14, 2.12, 0.3), (0.18, 2.0, 0.58)],
                (36.0, 0.0),
            ),
        ),
        (1.2, at_ease().plus(feet(Pose::ZERO.hips(0.0, 2.0, 0.67), [(0.0, 2.0, 0.67); 2]))),
    ];
    Clip::keyed("mantle", &keys)
}

/// The left hand takes the weight, and the legs swing through on the right.
pub fn vault() -> Clip {
    let leap = toes(
        feet(trunk(at_ease(), (0.0, 0.0), 18.0, 10.0, 10.0), [(0.1, 0.1, -0.42), (0.14, 0.5, 0.3)]),
        50.0,
        10.0,
    )
    .arm(Left, 62.0, 12.0, -10.0, 24.0)
    .arm(Right, -24.0, 30.0, 0.0, 70.0);
    let over = toes(feet(leap, [(-0.32, 0.66, 0.1), (0.52, 0.78, 0.42)]), 30.0, 0.0)
        .pelvis(4.0, 0.0, -42.0)
        .spine(26.0, 0.0, 4.0)
        .arm(Left, 14.0, 40.0, 0.0, 10.0)
        .arm(Right, 36.0, 62.0, 0.0, 50.0);
    let through = toes(feet(over, [(-0.07, 0.5, 0.1), (0.28, 0.42, 0.6)]), 26.0, -10.0)
        .pelvis(-8.0, 0.0, -20.0)
        .spine(22.0, 0.0, 8.0)
        .arm(Left, -36.0, 30.0, 0.0, 14.0);
    let landing = toes(feet(leap, [(0.1, 0.28, -0.2), (0.13, 0.08, 0.26)]), 36.0, 0.0)
        .pelvis(6.0, 0.0, 0.0)
        .arm(Left, 10.0, 36.0, 0.0, 50.0)
        .arm(Right, 14.0, 36.0, 0.0, 56.0);
    Clip::keyed("vault", &[(0.0, leap), (0.24, over), (0.44, through), (0.6, landing)])
}

/// Two rungs' worth, on the spot.
pub fn climb() -> Clip {
    Clip::cycle("climb", 1.0, |phase| {
        let sway = (phase * TAU).sin();
        let pose = feet(
            trunk(at_ease(), (-0.06, 0.0), 8.0, 2.0, -16.0),
            [(0.12, 0.2 + 0.15 * sway, 0.22), (0.12, 0.2 - 0.15 * sway, 0.22)],
        );
        toes(pose, 6.0, 6.0)
            .pelvis(8.0, 0.0, 5.0 * sway)
            .spine(2.0, 0.0, -7.0 * sway)
            .arm(Left, 70.0 - 30.0 * sway, 14.0, -10.0, 70.0)
            .arm(Right, 70.0 + 30.0 * sway, 14.0, -10.0, 70.0)
    })
}

/// A breaststroke with the head up.
pub fn swim() -> Clip {
    let key = |spine: f32, (swing, spread, elbow), (apart, up, back), heel: f32| {
        let pose = arms(trunk(at_ease(), (0.0, 0.0), 0.0, spine, -62.0), swing, spread, -20.0, elbow);
        let swept = pose.shoulder(Left, 8.0, 0.0, 0.0).shoulder(Right, 8.0, 0.0, 0.0);
        toes(feet(swept, [(apart, up, back); 2]), heel, heel).tumble(74.0)
    };
    let glide = key(-6.0, (146.0, -6.0, 12.0), (0.08, -0.04, -0.02), 62.0);
    let pull = key(-12.0, (128.0, 58.0, 36.0), (0.1, 0.02, -0.1), 58.0);
    let tuck = key(-16.0, (56.0, 26.0, 124.0), (0.17, 0.42, -0.26), 50.0);
    let kick = key(-8.0, (116.0, 0.0, 54.0), (0.42, 0.16, -0.14), 24.0);
    Clip {
        loops: true,
        ..Clip::keyed(
            "swim",
            &[(0.0, glide), (0.2, glide), (0.5, pull), (0.75, tuck), (0.98, kick), (1.2, glide)],
        )
    }
}

/// Treading water.
pub fn swim_idle() -> Clip {
    Clip::cycle("swim_idle", 2.0, |phase| {
        let (wave, late) = ((phase * TAU).sin(), (phase * TAU).cos());
        let foot = |sign: f32| (0.19, 0.2 + 0.1 * wave * sign, 0.02 + 0.15 * late * sign);
        let pose = arms(
            trunk(at_ease(), (0.0, 0.0), 12.0, 2.0 + 2.0 * wave, -4.0),
            44.0,
            42.0 + 20.0 * wave,
            -30.0 + 26.0 * late,
            44.0 - 12.0 * wave,
        );
        toes(feet(pose, [foot(1.0), foot(-1.0)]), 32.0 + 12.0 * late, 32.0 - 12.0 * late)
            .wrist(Left, -60.0, 0.0)
            .wrist(Right, -60.0, 0.0)
    })
}

/// Feet first on the left hip, with that hand behind.
pub fn slide() -> Clip {
    let low =
        feet(trunk(at_ease(), (-0.74, -0.12), -52.0, 22.0, 2.0), [(0.1, 0.03, 0.24), (0.13, 0.04, 0.72)])
            .pelvis(-52.0, 0.0, -10.0)
            .ankle(Left, 8.0, 30.0)
            .ankle(Right, -44.0, 8.0)
            .arm(Left, -34.0, 44.0, 0.0, 32.0)
            .arm(Right, 22.0, 34.0, 0.0, 62.0);
    let dropping =
        feet(low.hips(0.0, -0.42, -0.1).pelvis(-22.0, 0.0, -4.0), [(0.1, 0.0, -0.06), (0.13, 0.06, 0.5)])
            .ankle(Left, 30.0, 20.0);
    Clip::keyed("slide", &[(0.0, dropping), (0.18, low), (1.0, low)])
}

fn squatting() -> Pose {
    arms(trunk(at_ease(), (-0.48, -0.2), 34.0, 22.0, 22.0), 62.0, 16.0, -14.0, 44.0)
}

/// Sits up, draws the feet in and pushes off the left hand.
pub fn get_up_back() -> Clip {
    let lying = toes(
        feet(
            arms(trunk(at_ease(), (-0.835, -0.36), -86.0, 0.0, -76.0), 6.0, 30.0, 20.0, 20.0),
            [(0.15, 0.08, 0.44), (0.16, 0.08, 0.42)],
        ),
        -56.0,
        -56.0,
    );
    let sitting = toes(
        feet(
            arms(trunk(lying, (-0.83, -0.36), -44.0, 30.0, 4.0), -78.0, 48.0, 0.0, 74.0),
            [(0.15, 0.0, 0.04), (0.16, 0.02, 0.26)],
        ),
        0.0,
        -24.0,
    );
    let pushing = trunk(at_ease(), (-0.7, -0.34), -4.0, 38.0, 16.0)
        .spine(38.0, 14.0, -8.0)
        .arm(Left, 4.0, 30.0, 0.0, 16.0)
        .arm(Right, 84.0, 14.0, -10.0, 34.0);
    Clip::keyed(
        "get_up_back",
        &[
            (0.0, lying),
            (0.12, lying),
            (0.5, sitting),
            (0.78, pushing),
            (1.05, squatting()),
            (1.5, at_ease()),
        ],
    )
}

/// Pushes up onto all fours, and steps through.
pub fn get_up_front() -> Clip {
    let lying = toes(
        feet(
            arms(trunk(at_ease(), (-0.8, -0.1), 88.0, -4.0, 62.0), -26.0, 68.0, 64.0, 134.0),
            [(0.13, 0.0, -1.2); 2],
        ),
        84.0,
        84.0,
    );
    let fours = toes(
        feet(
            arms(trunk(lying, (-0.42, -0.32), 74.0, 4.0, 48.0), 88.0, 12.0, 0.0, 34.0),
            [(0.13, 0.0, -1.0); 2],
        ),
        70.0,
        70.0,
    );
    let stepped = toes(
        feet(
            arms(trunk(fours, (-0.42, -0.3), 54.0, 18.0, 32.0), 70.0, 14.0, 0.0, 26.0),
            [(0.15, 0.0, 0.04), (0.14, 0.0, -0.9)],
        ),
        0.0,
        62.0,
    );
    let rising = squatting().hips(0.0, -0.26, -0.14).foot(Right, -0.15, 0.08, -0.36).ankle(Right, 36.0, 10.0);
    Clip::keyed(
        "get_up_front",
        &[(0.0, lying), (0.12, lying), (0.52, fours), (0.84, stepped), (1.16, rising), (1.5, at_ease())],
    )
}

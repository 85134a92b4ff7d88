//! The dodge roll.

use super::stances::stand;
use crate::figure;
use crate::motion::{Clip, FRAMES_PER_SECOND, curve};
use crate::rig::Side::{Left, Right};

/// A forward roll on the spot. The sword is held out along the axis of the roll, clear of the floor.
pub fn roll() -> Clip {
    let dive = stand()
        .hips(0.0, -0.27, -0.04)
        .pelvis(38.0, 0.0, 0.0)
        .spine(26.0, 0.0, 0.0)
        .gaze(50.0, 0.0, 0.0)
        .arm(Left, 104.0, 12.0, -25.0, 46.0)
        .arm(Right, 62.0, 24.0, 24.0, 46.0)
        .wrist(Right, 65.0, 10.0)
        .ankle(Left, 16.0, 5.0)
        .ankle(Right, 28.0, 8.0)
        .tumble(14.0);
    let tuck = dive
        .hips(0.0, -0.54, -0.16)
        .pelvis(16.0, 0.0, 0.0)
        .spine(62.0, 0.0, 0.0)
        .gaze(122.0, 0.0, 0.0)
        .arm(Left, 62.0, 24.0, -20.0, 100.0)
        .arm(Right, 54.0, 24.0, 8.0, 84.0)
        .wrist(Right, 92.0, 0.0)
        .foot(Left, 0.13, 0.03, 0.02)
        .foot(Right, -0.13, 0.0, -0.06)
        .ankle(Left, 34.0, 4.0)
        .ankle(Right, 42.0, 4.0);
    let kicking = tuck.hips(0.0, -0.36, -0.1).foot(Left, 0.13, 0.0, -0.08).foot(Right, -0.13, 0.0, -0.24);
    let landed = stand()
        .hips(0.0, -0.5, -0.15)
        .pelvis(20.0, -3.0, 0.0)
        .spine(34.0, 0.0, 0.0)
        .gaze(36.0, 0.0, 0.0)
        .arm(Left, 58.0, 28.0, -15.0, 62.0)
        .arm(Right, 36.0, 34.0, 20.0, 58.0)
        .wrist(Right, 40.0, 14.0);
    let mut clip = Clip::keyed(
        "roll",
        &[
            (0.0, stand()),
            (0.1, dive),
            (0.19, kicking.tumble(84.0)),
            (0.29, tuck.tumble(185.0)),
            (0.4, tuck.tumble(292.0)),
            (0.51, landed.tumble(360.0)),
            (0.7, stand().tumble(360.0)),
        ],
    );
    // Whatever part of the body is lowest rests on the floor, except during the dive.
    let clearance = [(0.1, 0.0), (0.17, 0.19), (0.31, 0.0)];
    let body = figure::body();
    for (index, frame) in clip.frames.iter_mut().enumerate() {
        frame.hips.y += curve(&clearance, index as f32 / FRAMES_PER_SECOND) - body.lowest(frame);
    }
    clip
}

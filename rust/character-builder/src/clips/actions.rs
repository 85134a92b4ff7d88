//! Clips that play once.

use super::stances::stand;
use crate::motion::{Clip, Pose, frame_at};
use crate::rig::Side::{Left, Right};

pub const TAKE_OFF_S: f32 = 0.75;
const TOUCHDOWN_S: f32 = 1.35;

/// One whole standing jump: off the floor at 0.75 s, at the top at 1.05 s, and down at 1.35 s.
pub fn jump() -> Clip {
    let arms = |pose: Pose, swing: f32, spread: f32, elbow: f32| {
        pose.arm(Left, swing, spread, -8.0, elbow).arm(Right, swing * 0.7, spread + 4.0, 18.0, elbow)
    };
    let legs = |pose: Pose,
                [left_up, left_forward]: [f32; 2],
                [right_up, right_forward]: [f32; 2],
                heel: f32| {
        pose.plus(Pose::ZERO.foot(Left, 0.0, left_up, left_forward).foot(Right, 0.0, right_up, right_forward))
            .plus(Pose::ZERO.ankle(Left, heel, 0.0).ankle(Right, heel, 0.0))
    };
    let body = |up: f32, forward: f32, pelvis: f32, spine: f32, gaze: f32| {
        stand().hips(0.0, up, forward).pelvis(pelvis, -4.0, 0.0).spine(spine, 3.0, 0.0).gaze(gaze, 0.0, 0.0)
    };
    Clip::keyed(
        "jump",
        &[
            (0.0, stand()),
            (0.2, arms(body(-0.012, 0.01, 0.0, -3.0, -2.0), 14.0, 14.0, 34.0)),
            (0.56, arms(body(-0.28, -0.11, 28.0, 14.0, 10.0), -42.0, 18.0, 30.0)),
            (0.66, arms(body(-0.17, -0.06, 20.0, 8.0, 2.0), -8.0, 18.0, 40.0)),
            (
                TAKE_OFF_S,
                legs(arms(body(0.045, 0.0, 4.0, -5.0, -8.0), 48.0, 20.0, 55.0), [0.0; 2], [0.0; 2], 42.0),
            ),
            (
                0.8,
                legs(
                    arms(body(0.19, 0.0, 3.0, -6.0, -8.0), 58.0, 24.0, 58.0),
                    [0.16, 0.01],
                    [0.145, -0.01],
                    50.0,
                ),
            ),
            (
                0.9,
                legs(
                    arms(body(0.38, 0.0, 3.0, -3.0, -4.0), 52.0, 32.0, 58.0),
                    [0.48, 0.08],
                    [0.39, -0.07],
                    42.0,
                ),
            ),
            (
                1.05,
                legs(
                    arms(body(0.48, 0.0, 4.0, 7.0, 4.0), 30.0, 44.0, 50.0),
                    [0.76, 0.14],
                    [0.6, -0.14],
                    34.0,
                ),
            ),
            (
                1.2,
                legs(
                    arms(body(0.36, 0.0, 5.0, 4.0, 10.0), 18.0, 52.0, 36.0),
                    [0.46, 0.07],
                    [0.41, -0.06],
                    28.0,
                ),
            ),
            (
                1.3,
                legs(
                    arms(body(0.15, -0.01, 6.0, 3.0, 10.0), 16.0, 48.0, 32.0),
                    [0.145, 0.01],
                    [0.145, 0.0],
                    27.0,
                ),
            ),
            (
                TOUCHDOWN_S,
                legs(arms(body(0.0, -0.02, 8.0, 3.0, 9.0), 16.0, 42.0, 32.0), [0.0; 2], [0.0; 2], 24.0),
            ),
            (1.41, arms(body(-0.17, -0.07, 18.0, 9.0, 11.0), 22.0, 30.0, 40.0)),
            (1.52, arms(body(-0.27, -0.1, 26.0, 17.0, 16.0), 30.0, 20.0, 48.0)),
            (1.78, arms(body(-0.05, -0.01, 6.0, 3.0, 3.0), 2.0, 13.0, 28.0)),
            (1.95, stand()),
            (2.0, stand()),
        ],
    )
}

/// The end of the jump.
pub fn landing() -> Clip {
    Clip::new("land", jump().frames.split_off(frame_at(TOUCHDOWN_S)))
}

/// A forehand cut from high right to low left. Most of the turn is in the back, so it reads on the upper
/// body alone too.
pub fn slash() -> Clip {
    let wound = stand()
        .hips(-0.07, -0.06, -0.03)
        .pelvis(0.0, -22.0, 0.0)
        .spine(-8.0, -32.0, -6.0)
        .gaze(2.0, -6.0, 0.0)
        .shoulder(Right, 12.0, -10.0, 62.0)
        .arm(Right, 104.0, 0.0, 22.0, 62.0)
        .wrist(Right, 14.0, 26.0)
        .foot(Left, 0.16, 0.08, 0.1)
        .arm(Left, 52.0, 22.0, -35.0, 60.0);
    let raising = stand()
        .hips(-0.02, -0.035, -0.025)
        .pelvis(1.0, -14.0, 0.0)
        .spine(-4.0, -14.0, -3.0)
        .shoulder(Right, 5.0, -4.0, 38.0)
        .arm(Right, 48.0, 10.0, 18.0, 66.0)
        .wrist(Right, 4.0, 22.0)
        .arm(Left, 24.0, 18.0, -24.0, 46.0);
    let strike = stand()
        .hips(0.01, -0.12, 0.14)
        .foot(Left, 0.19, 0.0, 0.36)
        .pelvis(8.0, 8.0, 0.0)
        .spine(8.0, 8.0, 0.0)
        .gaze(5.0, 0.0, 0.0)
        .shoulder(Right, 4.0, 14.0, 4.0)
        .arm(Right, 94.0, 0.0, 42.0, 14.0)
        .wrist(Right, 8.0, 52.0)
        .arm(Left, 0.0, 30.0, -15.0, 70.0)
        .ankle(Right, 16.0, 8.0);
    let through = strike
        .hips(0.05, -0.17, 0.2)
        .pelvis(11.0, 18.0, 0.0)
        .spine(14.0, 30.0, 4.0)
        .gaze(9.0, 8.0, 0.0)
        .shoulder(Right, 0.0, 22.0, -26.0)
        .arm(Right, 68.0, 0.0, 48.0, 8.0)
        .wrist(Right, 14.0, 66.0)
        .arm(Left, -38.0, 32.0, -5.0, 55.0)
        .ankle(Right, 34.0, 0.0);
    let spent = through.plus(Pose::ZERO.spine(1.0, 4.0, 0.0).arm(Right, -5.0, 0.0, -10.0, 6.0));
    let returning = stand()
        .hips(-0.01, -0.06, 0.06)
        .foot(Left, 0.17, 0.06, 0.18)
        .pelvis(5.0, 3.0, 0.0)
        .spine(5.0, 13.0, 1.0)
        .shoulder(Right, 0.0, 8.0, -4.0)
        .arm(Right, 26.0, 10.0, 10.0, 26.0)
        .wrist(Right, 4.0, 48.0)
        .arm(Left, -16.0, 20.0, -10.0, 36.0);
    let settling = stand().hips(0.0, -0.028, 0.005).spine(0.0, 4.0, 0.0).arm(Right, -3.0, 14.0, 6.0, 24.0);
    Clip::keyed(
        "slash",
        &[
            (0.0, stand()),
            (0.1, raising),
            (0.23, wound),
            (0.33, strike),
            (0.4, through),
            (0.5, spent),
            (0.65, returning),
            (0.76, settling),
            (0.8, stand()),
        ],
    )
}

/// A straight left, as the right hand holds the sword.
pub fn punch() -> Clip {
    let wound = stand()
        .hips(-0.04, -0.06, -0.03)
        .pelvis(2.0, 8.0, 0.0)
        .spine(0.0, 24.0, 0.0)
        .gaze(4.0, 3.0, 0.0)
        .shoulder(Left, 4.0, -10.0, 0.0)
        .arm(Left, -18.0, 24.0, -12.0, 122.0)
        .arm(Right, 12.0, 20.0, 14.0, 50.0)
        .foot(Left, 0.155, 0.05, 0.08);
    let landed = stand()
        .hips(0.02, -0.1, 0.14)
        .foot(Left, 0.16, 0.0, 0.26)
        .pelvis(7.0, -20.0, 0.0)
        .spine(8.0, -28.0, 3.0)
        .gaze(6.0, -4.0, 0.0)
        .shoulder(Left, 7.0, 16.0, 38.0)
        .arm(Left, 98.0, 0.0, -35.0, 4.0)
        .wrist(Left, -50.0, 0.0)
        .arm(Right, -26.0, 24.0, 22.0, 70.0)
        .ankle(Right, 24.0, 15.0);
    let driving = Pose::between(&[(0.0, wound), (1.0, landed)], 0.5)
        .shoulder(Left, 5.0, 4.0, 12.0)
        .arm(Left, 36.0, 16.0, -22.0, 98.0);
    let held = landed.plus(Pose::ZERO.spine(1.0, -2.0, 0.0).arm(Left, -5.0, 0.0, 0.0, 8.0));
    let drawn_back = stand()
        .hips(-0.01, -0.055, 0.05)
        .foot(Left, 0.155, 0.045, 0.15)
        .pelvis(4.0, -11.0, 0.0)
        .spine(3.0, -8.0, 1.0)
        .arm(Left, 24.0, 18.0, -18.0, 88.0)
        .arm(Right, -14.0, 18.0, 12.0, 44.0);
    Clip::keyed(
        "punch",
        &[
            (0.0, stand()),
            (0.13, wound),
            (0.185, driving),
            (0.235, landed),
            (0.32, held),
            (0.44, drawn_back),
            (0.6, stand()),
        ],
    )
}

/// The chest is knocked back first; the head and the arms are left behind, and then whip after it.
fn struck() -> Pose {
    stand()
        .hips(0.0, -0.04, -0.05)
        .pelvis(-3.0, -2.0, 0.0)
        .spine(-17.0, 12.0, 4.0)
        .gaze(-4.0, 4.0, 0.0)
        .shoulder(Left, 9.0, 8.0, 0.0)
        .shoulder(Right, 9.0, 8.0, 0.0)
        .arm(Left, 14.0, 26.0, -12.0, 46.0)
        .arm(Right, 6.0, 26.0, 16.0, 36.0)
}

pub fn hit() -> Clip {
    let reeling = struck()
        .hips(0.0, -0.075, -0.09)
        .spine(-13.0, 16.0, 5.0)
        .gaze(-24.0, 12.0, 6.0)
        .arm(Left, 22.0, 32.0, -16.0, 66.0)
        .arm(Right, 10.0, 32.0, 20.0, 48.0)
        .ankle(Left, -10.0, 7.0);
    let rebound = stand()
        .hips(0.0, -0.055, -0.03)
        .spine(7.0, 4.0, 0.0)
        .gaze(7.0, 2.0, 0.0)
        .arm(Left, 4.0, 18.0, -14.0, 42.0);
    Clip::keyed("hit", &[(0.0, stand()), (0.06, struck()), (0.14, reeling), (0.3, rebound), (0.45, stand())])
}

/// Reels, steps back, buckles, sits down hard and falls on its back.
pub fn death() -> Clip {
    let reeling = struck()
        .hips(-0.01, -0.06, -0.13)
        .spine(-20.0, 14.0, 4.0)
        .gaze(-34.0, 10.0, 6.0)
        .arm(Left, 34.0, 40.0, -10.0, 56.0)
        .arm(Right, 14.0, 40.0, 24.0, 40.0)
        .foot(Right, -0.17, 0.07, -0.18)
        .ankle(Right, 20.0, 15.0);
    let buckling = stand()
        .hips(-0.03, -0.24, -0.27)
        .pelvis(10.0, -10.0, 0.0)
        .spine(22.0, 6.0, -4.0)
        .gaze(32.0, 0.0, -6.0)
        .arm(Left, 28.0, 14.0, -50.0, 84.0)
        .arm(Right, 18.0, 28.0, 24.0, 34.0)
        .foot(Right, -0.18, 0.0, -0.3);
    let falling = buckling
        .hips(-0.02, -0.52, -0.45)
        .pelvis(-8.0, -6.0, 0.0)
        .arm(Left, 46.0, 24.0, -30.0, 56.0)
        .arm(Right, 30.0, 38.0, 34.0, 40.0)
        .ankle(Left, -14.0, 9.0);
    let seated = falling
        .hips(0.0, -0.83, -0.6)
        .pelvis(-44.0, 0.0, 0.0)
        .spine(26.0, 0.0, 0.0)
        .gaze(14.0, 0.0, 0.0)
        .arm(Left, 48.0, 40.0, 0.0, 40.0)
        .arm(Right, 36.0, 48.0, 44.0, 34.0)
        .foot(Left, 0.16, 0.04, 0.08)
        .foot(Right, -0.19, 0.04, -0.14)
        .ankle(Left, -40.0, 12.0)
        .ankle(Right, -10.0, 16.0);
    let flat = seated
        .hips(0.0, -0.835, -0.66)
        .pelvis(-86.0, 0.0, 0.0)
        .spine(0.0, 0.0, 0.0)
        .gaze(-68.0, 0.0, 0.0)
        .arm(Left, 22.0, 58.0, 40.0, 36.0)
        .arm(Right, 16.0, 52.0, 66.0, 24.0)
        .foot(Left, 0.19, 0.19, 0.17)
        .foot(Right, -0.2, 0.1, -0.08)
        .ankle(Left, -60.0, 14.0)
        .ankle(Right, -30.0, 18.0);
    let still = flat
        .gaze(-88.0, 16.0, 0.0)
        .arm(Left, -14.0, 60.0, 104.0, 34.0)
        .arm(Right, -13.0, 46.0, 98.0, 14.0)
        .foot(Left, 0.24, 0.008, 0.235)
        .foot(Right, -0.22, 0.0, -0.1)
        .ankle(Left, -58.0, 18.0)
        .ankle(Right, -26.0, 24.0);
    let bounce = still.plus(
        Pose::ZERO
            .spine(7.0, 0.0, 0.0)
            .gaze(8.0, 0.0, 0.0)
            .arm(Left, 12.0, 0.0, -20.0, 0.0)
            .arm(Right, 11.0, 0.0, -10.0, 0.0),
    );
    Clip::keyed(
        "death",
        &[
            (0.0, stand()),
            (0.07, struck()),
            (0.22, reeling),
            (0.5, buckling),
            (0.72, falling),
            (0.87, seated),
            (1.04, flat),
            (1.2, bounce),
            (1.4, still),
            (1.6, still),
        ],
    )
}

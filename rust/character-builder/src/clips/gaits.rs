//! Walking, running and creeping.

use super::stances::crouch;
use crate::motion::{Clip, Gait, Pose};
use crate::rig::Side::{self, Left, Right};
use glam::Vec3;

pub fn all() -> Vec<Clip> {
    vec![
        walk().clip("walk"),
        run().clip("run"),
        walk_back().clip("walk_back"),
        run_back().clip("run_back"),
        strafe(Left).clip("strafe_left"),
        strafe(Right).clip("strafe_right"),
        run_sideways(Left).clip("run_left"),
        run_sideways(Right).clip("run_right"),
        crouch_walk().clip("crouch_walk"),
    ]
}

/// Sets both feet: how far out and forward the middle of the stance is, and how far they turn out.
fn tracks(posture: Pose, out: f32, forward: f32, turn_out: f32) -> Pose {
    Side::BOTH.into_iter().fold(posture, |pose, side| {
        pose.foot(side, out * side.sign(), 0.0, forward).ankle(side, 0.0, turn_out)
    })
}

pub fn walk() -> Gait {
    let posture = Pose::ZERO
        .pelvis(3.0, 0.0, 0.0)
        .gaze(1.0, 0.0, 0.0)
        .arm(Left, -3.0, 11.0, -8.0, 26.0)
        .arm(Right, -7.0, 13.0, 6.0, 24.0)
        .wrist(Right, 0.0, 44.0);
    Gait {
        velocity: Vec3::Z * 1.318,
        seconds: 1.0,
        posture: tracks(posture, 0.09, -0.062, 5.0),
        duty: 0.6,
        heel: &[
            (0.0, -20.0),
            (0.18, 0.0),
            (0.55, 0.0),
            (0.83, 22.0),
            (1.0, 50.0),
            (1.14, 58.0),
            (1.55, 10.0),
            (2.0, -20.0),
        ],
        lift: &[(0.0, 0.0), (0.18, 0.035), (0.6, 0.045), (0.88, 0.03), (1.0, 0.0)],
        evenness: 0.3,
        bob: 0.018,
        gather: 0.0,
        sway: 0.018,
        twist: (7.0, 6.0),
        hip_drop: 3.0,
        arm_swing: (22.0, 13.0),
    }
}

pub fn run() -> Gait {
    let posture = Pose::ZERO
        .hips(0.0, -0.05, 0.02)
        .pelvis(11.0, 0.0, 0.0)
        .spine(5.0, 0.0, 0.0)
        .gaze(3.0, 0.0, 0.0)
        .arm(Left, -4.0, 17.0, -14.0, 90.0)
        .arm(Right, -10.0, 20.0, 14.0, 68.0)
        .wrist(Right, 0.0, 36.0);
    Gait {
        velocity: Vec3::Z * 2.573,
        seconds: 0.7,
        posture: tracks(posture, 0.08, -0.105, 4.0),
        duty: 0.36,
        heel: &[
            (0.0, -10.0),
            (0.18, 0.0),
            (0.52, 0.0),
            (1.0, 42.0),
            (1.26, 78.0),
            (1.6, 30.0),
            (1.88, -8.0),
            (2.0, -10.0),
        ],
        lift: &[(0.0, 0.0), (0.07, 0.04), (0.34, 0.25), (0.66, 0.17), (0.92, 0.045), (1.0, 0.0)],
        evenness: 0.0,
        bob: -0.032,
        gather: 0.0,
        sway: 0.01,
        twist: (7.0, 12.0),
        hip_drop: 3.5,
        arm_swing: (42.0, 16.0),
    }
}

pub fn walk_back() -> Gait {
    let walk = walk();
    Gait {
        velocity: Vec3::NEG_Z * 1.15,
        seconds: 28.0 / 30.0,
        posture: tracks(walk.posture.spine(3.0, 0.0, 0.0), 0.1, -0.055, 5.0),
        heel: &[(0.0, 34.0), (0.36, 0.0), (0.8, 0.0), (1.05, -12.0), (1.5, 16.0), (1.88, 38.0), (2.0, 34.0)],
        lift: &[(0.0, 0.0), (0.15, 0.025), (0.55, 0.06), (0.88, 0.025), (1.0, 0.0)],
        bob: 0.012,
        twist: (5.0, 4.0),
        arm_swing: (14.0, 9.0),
        ..walk
    }
}

fn run_back() -> Gait {
    let run = run();
    Gait {
        velocity: Vec3::NEG_Z * 2.2,
        seconds: 19.0 / 30.0,
        posture: tracks(run.posture.pelvis(4.0, 0.0, 0.0).hips(0.0, -0.055, -0.02), 0.1, -0.1, 4.0),
        heel: &[(0.0, 32.0), (0.42, 0.0), (0.78, 0.0), (1.08, -6.0), (1.45, 30.0), (1.8, 50.0), (2.0, 32.0)],
        lift: &[(0.0, 0.0), (0.08, 0.03), (0.6, 0.16), (0.92, 0.035), (1.0, 0.0)],
        bob: -0.024,
        twist: (5.0, 7.0),
        arm_swing: (22.0, 10.0),
        ..run
    }
}

/// A side-step that never crosses the feet. The left foot stays on the left, as it does going forward and
/// back, so no blend of these gaits can bring the legs through each other.
pub fn strafe(toward: Side) -> Gait {
    let sign = toward.sign();
    let posture = walk()
        .posture
        .hips(0.0, -0.05, -0.02)
        .pelvis(7.0, 8.0 * sign, -2.0 * sign)
        .spine(1.0, -6.0 * sign, 0.0)
        .arm(Left, 0.0, 17.0, -12.0, 45.0)
        .arm(Right, -3.0, 18.0, 4.0, 42.0);
    Gait {
        velocity: Vec3::X * sign * 1.1,
        seconds: 20.0 / 30.0,
        posture: tracks(posture, 0.265, -0.02, 7.0),
        duty: 0.52,
        heel: &[(0.0, 14.0), (0.25, 0.0), (0.66, 0.0), (1.0, 18.0), (1.4, 24.0), (2.0, 14.0)],
        lift: &[(0.0, 0.0), (0.12, 0.025), (0.45, 0.06), (0.88, 0.022), (1.0, 0.0)],
        evenness: 0.3,
        bob: 0.0,
        gather: 0.02,
        sway: 0.0,
        twist: (0.0, 3.0),
        hip_drop: 2.5,
        arm_swing: (6.0, 6.0),
    }
}

fn run_sideways(toward: Side) -> Gait {
    let sign = toward.sign();
    let posture = run().posture.hips(0.0, -0.06, -0.02).pelvis(9.0, 12.0 * sign, -6.0 * sign).spine(
        3.0,
        -9.0 * sign,
        0.0,
    );
    Gait {
        velocity: Vec3::X * sign * 2.2,
        seconds: 16.0 / 30.0,
        posture: tracks(posture, 0.27, -0.02, 7.0),
        duty: 0.32,
        lift: &[(0.0, 0.0), (0.08, 0.035), (0.45, 0.13), (0.92, 0.03), (1.0, 0.0)],
        evenness: 0.55,
        bob: -0.018,
        arm_swing: (14.0, 8.0),
        ..strafe(toward)
    }
}

pub fn crouch_walk() -> Gait {
    let posture = crouch().hips(0.0, -0.46, -0.14).pelvis(34.0, 0.0, 0.0).spine(28.0, 0.0, 0.0);
    Gait {
        velocity: Vec3::Z * 0.9,
        seconds: 28.0 / 30.0,
        posture: tracks(posture, 0.14, -0.02, 8.0),
        duty: 0.62,
        heel: &[(0.0, -14.0), (0.16, 0.0), (0.5, 0.0), (1.0, 48.0), (1.2, 52.0), (1.7, 8.0), (2.0, -14.0)],
        bob: 0.008,
        twist: (4.0, 3.0),
        hip_drop: 2.0,
        arm_swing: (10.0, 6.0),
        ..walk()
    }
}

pub fn crouch_walk_back() -> Gait {
    let ahead = crouch_walk();
    Gait {
        velocity: Vec3::NEG_Z * 0.75,
        posture: tracks(ahead.posture, 0.14, -0.06, 8.0),
        heel: walk_back().heel,
        lift: walk_back().lift,
        ..ahead
    }
}

pub fn crouch_sideways(toward: Side) -> Gait {
    let posture = crouch_walk().posture.pelvis(34.0, 6.0 * toward.sign(), 0.0);
    Gait {
        velocity: Vec3::X * toward.sign() * 0.75,
        seconds: 24.0 / 30.0,
        posture: tracks(posture, 0.24, -0.04, 10.0),
        duty: 0.58,
        gather: 0.012,
        ..strafe(toward)
    }
}

/// 170 steps a minute.
pub fn jog() -> Gait {
    let posture =
        run().posture.hips(0.0, -0.045, 0.03).pelvis(13.0, 0.0, 0.0).arm(Left, -8.0, 15.0, -16.0, 94.0);
    Gait {
        velocity: Vec3::Z * 4.5,
        posture: tracks(posture, 0.075, -0.125, 3.0),
        duty: 0.26,
        heel: &[
            (0.0, -8.0),
            (0.16, 0.0),
            (0.5, 0.0),
            (1.0, 50.0),
            (1.25, 104.0),
            (1.55, 56.0),
            (1.85, -6.0),
            (2.0, -8.0),
        ],
        lift: &[(0.0, 0.0), (0.06, 0.07), (0.3, 0.45), (0.62, 0.33), (0.88, 0.13), (1.0, 0.0)],
        evenness: 0.12,
        bob: -0.036,
        twist: (9.0, 15.0),
        arm_swing: (48.0, 18.0),
        ..run()
    }
}

pub fn jog_back() -> Gait {
    Gait {
        velocity: Vec3::NEG_Z * 3.2,
        seconds: 0.6,
        duty: 0.32,
        lift: &[(0.0, 0.0), (0.08, 0.04), (0.6, 0.24), (0.9, 0.07), (1.0, 0.0)],
        evenness: 0.1,
        arm_swing: (30.0, 12.0),
        ..run_back()
    }
}

pub fn jog_sideways(toward: Side) -> Gait {
    let run = run_sideways(toward);
    Gait {
        velocity: Vec3::X * toward.sign() * 3.2,
        seconds: 17.0 / 30.0,
        posture: tracks(run.posture, 0.31, -0.02, 9.0),
        duty: 0.25,
        heel: &[(0.0, 10.0), (0.1, 0.0), (0.75, 0.0), (1.0, 18.0), (1.4, 28.0), (2.0, 10.0)],
        lift: &[(0.0, 0.0), (0.08, 0.05), (0.45, 0.18), (0.92, 0.04), (1.0, 0.0)],
        evenness: 0.75,
        bob: -0.03,
        ..run
    }
}

/// 210 steps a minute.
pub fn sprint() -> Gait {
    let posture = jog()
        .posture
        .hips(0.0, -0.05, 0.05)
        .pelvis(17.0, 0.0, 0.0)
        .spine(7.0, 0.0, 0.0)
        .arm(Left, -2.0, 13.0, -10.0, 88.0);
    Gait {
        velocity: Vec3::Z * 7.0,
        seconds: 17.0 / 30.0,
        posture: tracks(posture, 0.075, -0.13, 2.0),
        duty: 0.22,
        heel: &[(0.0, 0.0), (0.52, 0.0), (1.0, 54.0), (1.24, 122.0), (1.52, 66.0), (1.82, -4.0), (2.0, 0.0)],
        lift: &[(0.0, 0.0), (0.06, 0.1), (0.28, 0.58), (0.64, 0.46), (0.87, 0.2), (1.0, 0.0)],
        bob: -0.028,
        twist: (11.0, 17.0),
        arm_swing: (66.0, 22.0),
        ..jog()
    }
}

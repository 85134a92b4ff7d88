//! Hops to the side and back, on the spot.

use super::unarmed::at_ease;
use crate::motion::{Clip, Pose};
use crate::rig::Side::{self, Left, Right};

fn arms(pose: Pose, swing: f32, spread: f32, elbow: f32) -> Pose {
    pose.arm(Left, swing, spread, -12.0, elbow).arm(Right, swing, spread, -12.0, elbow)
}

/// It is in the air for most of the time, as the body covers metres meanwhile.
fn hop(role: &'static str, [pushing, flying, landed]: [Pose; 3]) -> Clip {
    let lifted = |pose: Pose, height: f32| {
        pose.plus(
            Pose::ZERO.hips(0.0, height, 0.0).foot(Left, 0.0, height, 0.0).foot(Right, 0.0, height, 0.0),
        )
    };
    let dropping = lifted(Pose::between(&[(0.0, flying), (1.0, landed)], 0.5), 0.12);
    let keys = [
        (0.0, at_ease()),
        (0.04, pushing),
        (0.15, lifted(flying, 0.1)),
        (0.28, dropping),
        (0.37, landed),
        (0.5, at_ease()),
    ];
    Clip::keyed(role, &keys)
}

pub fn back() -> Clip {
    let pushing = arms(at_ease(), 14.0, 18.0, 60.0)
        .hips(0.0, -0.17, -0.14)
        .pelvis(16.0, -6.0, 0.0)
        .spine(10.0, 3.0, 0.0);
    let flying = arms(pushing, 38.0, 26.0, 70.0)
        .hips(0.0, 0.0, -0.12)
        .foot(Left, 0.15, 0.12, 0.24)
        .foot(Right, -0.16, 0.14, -0.24)
        .ankle(Left, 8.0, 7.0)
        .ankle(Right, 34.0, 12.0);
    let landed = arms(pushing, 22.0, 24.0, 74.0)
        .hips(0.0, -0.24, -0.1)
        .pelvis(24.0, -6.0, 0.0)
        .foot(Right, -0.16, 0.0, -0.2);
    hop("dodge_back", [pushing, flying, landed])
}

pub fn sideways(toward: Side) -> Clip {
    let (sign, trailing) = (toward.sign(), if toward == Left { Right } else { Left });
    let body = |aside: f32, up: f32, lean: f32| {
        arms(at_ease(), 16.0, 26.0, 70.0).hips(aside * sign, up, -0.05).pelvis(14.0, 0.0, -lean * sign).spine(
            8.0,
            0.0,
            -lean * sign / 2.0,
        )
    };
    let flying = body(0.08, -0.03, 14.0)
        .foot(toward, 0.3 * sign, 0.17, 0.02)
        .foot(trailing, -0.36 * sign, 0.09, -0.04)
        .ankle(toward, 16.0, 10.0)
        .ankle(trailing, 30.0, 8.0);
    let landed =
        body(0.04, -0.24, -6.0).foot(toward, 0.34 * sign, 0.0, 0.0).foot(trailing, -0.2 * sign, 0.03, -0.04);
    hop(if toward == Left { "dodge_left" } else { "dodge_right" }, [body(0.1, -0.18, 10.0), flying, landed])
}

//! Holding and using the shooter kit's items. They are made to be laid over the upper body.

use super::stances::{breathing, stand};
use crate::motion::{Clip, Pose};
use crate::rig::Side::{Left, Right};

pub fn all() -> [Clip; 6] {
    [rifle_hold(), fire(), reload(), gadget_hold(), scan(), inject()]
}

pub fn rifle_hold() -> Clip {
    breathing("rifle_hold", rifle())
}

pub fn gadget_hold() -> Clip {
    breathing("gadget_hold", gadget())
}

/// Side on, with the right fist's knuckles pointing straight ahead.
fn rifle() -> Pose {
    stand()
        .spine(2.0, -32.0, 0.0)
        .gaze(4.0, 0.0, 0.0)
        .shoulder(Right, 5.0, 4.0, -30.0)
        .arm(Right, 20.0, 26.0, 0.0, 98.0)
        .wrist(Right, 24.0, 24.0)
        .shoulder(Left, 0.0, 12.0, 6.0)
        .arm(Left, 58.0, 2.0, -14.0, 38.0)
        .wrist(Left, 70.0, 0.0)
}

pub fn fire() -> Clip {
    let kick = Pose::ZERO.shoulder(Right, 2.0, -7.0, 0.0).arm(Right, -9.0, 0.0, 0.0, 9.0);
    Clip::keyed("rifle_fire", &[(0.0, rifle()), (0.04, rifle().plus(kick)), (0.2, rifle())])
}

/// The left hand takes the magazine to the belt, and slaps a new one home.
pub fn reload() -> Clip {
    let tilted = rifle()
        .spine(6.0, -16.0, 0.0)
        .gaze(22.0, -6.0, 0.0)
        .arm(Right, 18.0, 18.0, -8.0, 92.0)
        .wrist(Right, 44.0, -4.0);
    let at_magazine = tilted.arm(Left, 30.0, 4.0, -30.0, 66.0).wrist(Left, 10.0, 0.0);
    let at_belt = tilted.arm(Left, -16.0, 20.0, -20.0, 46.0).wrist(Left, 0.0, 0.0);
    let slapped = at_magazine.plus(Pose::ZERO.arm(Left, 6.0, 0.0, 0.0, 10.0).arm(Right, 3.0, 0.0, 0.0, 5.0));
    Clip::keyed(
        "rifle_reload",
        &[
            (0.0, rifle()),
            (0.25, at_magazine),
            (0.55, at_belt),
            (0.7, at_belt),
            (1.0, at_magazine),
            (1.1, slapped),
            (1.4, rifle()),
        ],
    )
}

fn gadget() -> Pose {
    stand().arm(Right, 8.0, 12.0, -6.0, 84.0).wrist(Right, 10.0, 4.0)
}

pub fn scan() -> Clip {
    let held_out = |yaw: f32| {
        gadget()
            .spine(-2.0, yaw, 0.0)
            .gaze(0.0, yaw, 0.0)
            .arm(Right, 76.0, 6.0, -6.0, 34.0)
            .wrist(Right, 6.0, 12.0)
    };
    Clip::keyed(
        "gadget_scan",
        &[(0.0, gadget()), (0.3, held_out(-22.0)), (0.95, held_out(34.0)), (1.2, gadget())],
    )
}

/// Into the left forearm.
pub fn inject() -> Clip {
    let offered = gadget().spine(8.0, 6.0, 0.0).gaze(32.0, 6.0, 0.0).arm(Left, 24.0, 8.0, -34.0, 66.0);
    let raised =
        offered.shoulder(Right, 4.0, 10.0, -20.0).arm(Right, 52.0, 30.0, -26.0, 92.0).wrist(Right, 0.0, 30.0);
    let pressed = raised.arm(Right, 36.0, 24.0, -42.0, 76.0).wrist(Right, 0.0, 40.0);
    let relieved = pressed.spine(-6.0, 4.0, 0.0).gaze(-14.0, 0.0, 0.0);
    Clip::keyed(
        "gadget_inject",
        &[(0.0, gadget()), (0.35, raised), (0.5, pressed), (0.9, pressed), (1.25, relieved), (1.5, gadget())],
    )
}

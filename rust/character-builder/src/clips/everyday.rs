//! Sitting, blocking, drinking and carrying a torch.

use super::stances::breathing;
use super::unarmed::at_ease;
use crate::motion::{Clip, Pose};
use crate::rig::Side::{Left, Right};

pub(super) fn arms(pose: Pose, swing: f32, spread: f32, twist: f32, elbow: f32) -> Pose {
    pose.arm(Left, swing, spread, twist, elbow).arm(Right, swing, spread, twist, elbow)
}

/// On a seat 0.45 m high whose middle is 0.4 m behind the feet, with the hands on the thighs.
fn seated() -> Pose {
    arms(at_ease(), 24.0, 10.0, -24.0, 44.0)
        .hips(0.0, -0.41, -0.4)
        .pelvis(-6.0, 0.0, 0.0)
        .spine(12.0, 0.0, 0.0)
        .wrist(Left, -30.0, 0.0)
        .wrist(Right, -5.0, 20.0)
}

/// The weight is over the feet while the hips are above the seat.
fn half_seated() -> Pose {
    arms(seated(), 40.0, 14.0, -18.0, 36.0)
        .hips(0.0, -0.3, -0.29)
        .pelvis(28.0, -2.0, 0.0)
        .spine(18.0, 0.0, 0.0)
        .gaze(16.0, 0.0, 0.0)
}

pub fn sit() -> Clip {
    breathing("sit", seated())
}

pub fn sit_down() -> Clip {
    let touching = half_seated().hips(0.0, -0.41, -0.39).pelvis(16.0, 0.0, 0.0).gaze(10.0, 0.0, 0.0);
    Clip::keyed("sit_down", &[(0.0, at_ease()), (0.42, half_seated()), (0.66, touching), (1.0, seated())])
}

pub fn stand_up() -> Clip {
    let leaning = half_seated().hips(0.0, -0.4, -0.38);
    Clip::keyed("stand_up", &[(0.0, seated()), (0.26, leaning), (0.44, half_seated()), (0.9, at_ease())])
}

/// The left forearm is level and the thumb is up, so that what the fist holds stands upright beside the head.
pub fn torch_hold() -> Clip {
    breathing(
        "torch_hold",
        at_ease().shoulder(Left, 4.0, 4.0, 0.0).arm(Left, 42.0, 20.0, 16.0, 72.0).wrist(Left, 0.0, 14.0),
    )
}

/// Both forearms cover the face.
pub fn block() -> Clip {
    let braced = arms(at_ease(), 62.0, 8.0, -26.0, 112.0)
        .shoulder(Left, 8.0, 10.0, 0.0)
        .shoulder(Right, 8.0, 10.0, 0.0)
        .hips(0.0, -0.09, -0.03)
        .pelvis(8.0, -6.0, 0.0)
        .spine(10.0, 3.0, 0.0)
        .gaze(12.0, 0.0, 0.0);
    breathing("block", braced)
}

/// With the left hand, as the right may have a weapon.
pub fn drink() -> Clip {
    let raised =
        at_ease().shoulder(Left, 3.0, 8.0, 0.0).arm(Left, 58.0, 16.0, -34.0, 118.0).wrist(Left, -15.0, 20.0);
    let tipped = raised
        .arm(Left, 86.0, 26.0, -42.0, 116.0)
        .wrist(Left, -40.0, 0.0)
        .spine(-7.0, 0.0, 0.0)
        .gaze(-24.0, 0.0, 0.0);
    Clip::keyed(
        "drink",
        &[(0.0, at_ease()), (0.35, raised), (0.65, tipped), (1.0, tipped), (1.2, raised), (1.5, at_ease())],
    )
}

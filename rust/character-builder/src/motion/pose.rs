//! The controls that a pose is written with. Metres and degrees throughout.
//!
//! Pitch leans forward, yaw turns left and roll leans right. Arms and ankles are mirrored, so the same
//! figures mean the same thing on both sides.

use super::curve;
use crate::rig::Side;
use glam::{Vec3, vec3};

#[derive(Clone, Copy)]
pub(super) enum Control {
    Hips,
    Pelvis,
    Spine,
    Gaze,
    Tumble,
    Shoulder(Side),
    UpperArm(Side),
    Elbow(Side),
    Wrist(Side),
    Foot(Side),
    Ankle(Side),
}

impl Control {
    const COUNT: usize = 17;

    fn index(self) -> usize {
        match self {
            Self::Hips => 0,
            Self::Pelvis => 1,
            Self::Spine => 2,
            Self::Gaze => 3,
            Self::Tumble => 4,
            Self::Shoulder(side) => 5 + side as usize,
            Self::UpperArm(side) => 7 + side as usize,
            Self::Elbow(side) => 9 + side as usize,
            Self::Wrist(side) => 11 + side as usize,
            Self::Foot(side) => 13 + side as usize,
            Self::Ankle(side) => 15 + side as usize,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Pose([Vec3; Control::COUNT]);

impl Pose {
    pub const ZERO: Self = Self([Vec3::ZERO; Control::COUNT]);

    /// Moves the hips from where they are when standing straight.
    pub fn hips(self, left: f32, up: f32, forward: f32) -> Self {
        self.with(Control::Hips, vec3(left, up, forward))
    }

    pub fn pelvis(self, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.with(Control::Pelvis, vec3(pitch, yaw, roll))
    }

    /// Turns the chest against the pelvis, shared along the back.
    pub fn spine(self, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.with(Control::Spine, vec3(pitch, yaw, roll))
    }

    /// Points the head in the character's space, so that it stays on target however the body turns.
    pub fn gaze(self, pitch: f32, yaw: f32, roll: f32) -> Self {
        self.with(Control::Gaze, vec3(pitch, yaw, roll))
    }

    /// Pitches the whole finished pose, feet included, about the middle of a tucked body.
    pub fn tumble(self, pitch: f32) -> Self {
        self.with(Control::Tumble, vec3(pitch, 0.0, 0.0))
    }

    /// Shrugs the shoulder and pushes it forward, and sweeps the arm outwards about the chest's upright.
    pub fn shoulder(self, side: Side, shrug: f32, forward: f32, sweep: f32) -> Self {
        self.with(Control::Shoulder(side), vec3(shrug, forward, sweep))
    }

    /// From hanging: swings the arm forward, spreads and twists it outwards, and bends the elbow.
    pub fn arm(self, side: Side, swing: f32, spread: f32, twist: f32, elbow: f32) -> Self {
        self.with(Control::UpperArm(side), vec3(swing, spread, twist))
            .with(Control::Elbow(side), vec3(elbow, 0.0, 0.0))
    }

    /// Rolls the thumb outwards, and tips what the fist holds toward the line of the forearm.
    pub fn wrist(self, side: Side, roll: f32, tip: f32) -> Self {
        self.with(Control::Wrist(side), vec3(roll, tip, 0.0))
    }

    /// Places the point of the sole under the ankle, in the character's space. IK does the rest.
    pub fn foot(self, side: Side, left: f32, up: f32, forward: f32) -> Self {
        self.with(Control::Foot(side), vec3(left, up, forward))
    }

    /// Raises the heel about the ball of the foot (or, below zero, the toes about the heel), and turns the
    /// foot outwards about the ball.
    pub fn ankle(self, side: Side, heel_up: f32, turn_out: f32) -> Self {
        self.with(Control::Ankle(side), vec3(heel_up, turn_out, 0.0))
    }

    /// Adds the controls of another pose, to layer a motion over a stance.
    pub fn plus(self, layer: Self) -> Self {
        Self(std::array::from_fn(|control| self.0[control] + layer.0[control]))
    }

    /// The pose at a time, on smooth curves through timed keys.
    pub fn between(keys: &[(f32, Self)], time: f32) -> Self {
        Self(std::array::from_fn(|control| {
            Vec3::from_array(std::array::from_fn(|axis| {
                let values: Vec<_> = keys.iter().map(|(at, pose)| (*at, pose.0[control][axis])).collect();
                curve(&values, time)
            }))
        }))
    }

    pub(super) fn get(&self, control: Control) -> Vec3 {
        self.0[control.index()]
    }

    fn with(mut self, control: Control, value: Vec3) -> Self {
        self.0[control.index()] = value;
        self
    }
}

//! Puts the feet on uneven ground, lowering the hips so that both can reach it.

use glam::{Quat, Vec3};

use super::two_bone::LegIk;
use crate::animation::math::{ease, move_toward};
use crate::animation::rig::{Leg, Pose, Rig};

/// A foot goes up or down by at most this share of a leg.
const REACH: f32 = 0.55;
/// Ground whose normal points up by less than this is a wall.
const LEAST_LEVEL: f32 = 0.6;
/// Ground within this share of a leg of the floor, as under a body that keeps its safe margin, is the floor.
const LEVEL: f32 = 0.003;
/// Legs a second by which a foot changes level, on top of the body's speed.
const STEP_RATE: f32 = 2.0;
const HIP_SHARPNESS: f32 = 12.0;
const TILT_SHARPNESS: f32 = 16.0;

/// The ground under a part of a foot, in model space.
#[derive(Debug, Clone, Copy)]
pub struct GroundHit {
    pub point: Vec3,
    pub normal: Vec3,
}

/// What lies under the ankle and the toe of each foot.
pub type GroundHits = [[Option<GroundHit>; 2]; 2];

impl GroundHit {
    /// Where to start and end looking for the ground under a point, in model space.
    pub fn probe(rig: &Rig, point: Vec3) -> [Vec3; 2] {
        [REACH, -REACH].map(|reach| point.with_y(rig.floor + reach * rig.leg_length))
    }

    fn height_at(&self, point: Vec3) -> f32 {
        self.point.y - (point - self.point).with_y(0.0).dot(self.normal) / self.normal.y
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Foothold {
    /// Above the model's own floor.
    height: f32,
    /// The level part of the ground's normal.
    slope: Vec3,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct FootIk {
    holds: [Foothold; 2],
    hips: f32,
    is_on: bool,
    /// The ankle and toe of each foot on the last frame, before they were placed, in model space.
    pub contacts: [[Vec3; 2]; 2],
}

impl FootIk {
    pub fn is_idle(&self) -> bool {
        !self.is_on && self.is_level()
    }

    fn is_level(&self) -> bool {
        self.hips == 0.0 && self.holds == [Foothold::default(); 2]
    }

    pub fn advance(&mut self, rig: &Rig, ground: Option<&GroundHits>, speed: f32, dt: f32) {
        self.is_on = ground.is_some();
        if self.is_idle() {
            return;
        }
        let ground = ground.copied().unwrap_or_default();
        let reach = REACH * rig.leg_length;
        for ((hold, ground), [ankle, _]) in self.holds.iter_mut().zip(ground).zip(self.contacts) {
            // A foot that spans two steps rests on the higher.
            let walkable = ground.into_iter().flatten().filter(|ground| ground.normal.y > LEAST_LEVEL);
            let highest = walkable.max_by(|a, b| a.height_at(ankle).total_cmp(&b.height_at(ankle)));
            let (height, normal) =
                highest.map_or((0.0, Vec3::Y), |ground| (ground.height_at(ankle) - rig.floor, ground.normal));
            let height = if height.abs() < LEVEL * rig.leg_length { 0.0 } else { height };
            hold.height = move_toward(
                hold.height,
                height.clamp(-reach, reach),
                (STEP_RATE * rig.leg_length + speed) * dt,
            );
            hold.slope = Vec3::from_array(
                [0, 1, 2].map(|axis| ease(hold.slope[axis], normal.with_y(0.0)[axis], TILT_SHARPNESS, dt)),
            );
        }
        self.hips = ease(self.hips, self.holds[0].height.min(self.holds[1].height), HIP_SHARPNESS, dt);
    }

    /// `squat` lowers the hips further, in model space.
    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose, squat: f32) {
        let (Some(hips), [left, right]) = (rig.hips, &rig.legs[..]) else { return };
        self.contacts = [left, right].map(|leg| leg.contacts(|joint| pose.place(joint)));
        if self.is_level() && squat == 0.0 {
            return;
        }
        let reach = |leg: &Leg, side: usize| {
            let (hold, [ankle, _]) = (self.holds[side], self.contacts[side]);
            let normal =
                hold.slope.with_y((1.0 - hold.slope.length_squared()).sqrt().max(LEAST_LEVEL)).normalize();
            // The ankle keeps its distance from the ground, which on a slope is more when measured upright.
            let sole = (ankle.y - rig.floor).min(rig.ankle_height);
            let goal = ankle + Vec3::Y * (hold.height + sole * (normal.y.recip() - 1.0));
            LegIk::new(
                *leg,
                pose,
                goal,
                Quat::from_rotation_arc(Vec3::Y, normal) * pose.place(leg.foot).rotation,
            )
        };
        let (Some(left), Some(right)) = (reach(left, 0), reach(right, 1)) else { return };
        pose.shift(hips, Vec3::Y * (self.hips - squat));
        left.solve(rig, pose);
        right.solve(rig, pose);
    }
}

//! The ground, as the feet know it: what rays have found, and how it moves past the model.

use glam::{Affine3A, Vec3};

use crate::animation::rig::Rig;

/// A foot goes up or down by at most this share of a leg.
pub(super) const REACH: f32 = 0.55;
/// Ground whose normal points up by less than this is a wall.
pub(super) const LEAST_LEVEL: f32 = 0.6;
/// The model has jumped if it is this share of a leg, or this many radians, from where its motion leads.
const CUT: (f32, f32) = (0.7, 1.5);
/// The model's own travel counts if it is within these factors of the stated speed. Otherwise something carries it.
const AS_STATED: [f32; 2] = [0.6, 1.5];

/// The ground under a point, in model space.
#[derive(Debug, Clone, Copy)]
pub struct GroundHit {
    pub point: Vec3,
    pub normal: Vec3,
}

/// What lies under each foot's two probes.
pub type GroundHits = [[Option<GroundHit>; 2]; 2];

impl GroundHit {
    /// Where to start and end looking for ground that is expected at `point`, in model space.
    pub fn probe(rig: &Rig, point: Vec3) -> [Vec3; 2] {
        [REACH, -REACH].map(|reach| point + Vec3::Y * reach * rig.leg_length)
    }

    pub(super) fn height_at(&self, point: Vec3) -> f32 {
        self.point.y - (point - self.point).with_y(0.0).dot(self.normal) / self.normal.y
    }
}

/// In model space.
#[derive(Debug, Clone, Copy)]
pub struct Ground {
    pub hits: GroundHits,
    /// Takes a point of what it stands on from where it was in the last frame to where it is now.
    pub moved: Affine3A,
}

impl Ground {
    /// Holds the motion to the stated `velocity`, as on a belt or a treadmill. None after a teleport.
    pub(super) fn checked(mut self, rig: &Rig, velocity: Vec3, dt: f32) -> Option<Self> {
        let stated = velocity * dt;
        let travel = -Vec3::from(self.moved.translation);
        let is_cut =
            travel.distance(stated) > CUT.0 * rig.leg_length + stated.length() || self.turn().abs() > CUT.1;
        if is_cut || !self.moved.is_finite() {
            return None;
        }
        if !(AS_STATED[0] * stated.length()..AS_STATED[1] * stated.length())
            .contains(&travel.with_y(0.0).length())
        {
            self.moved.translation = (-stated.with_y(travel.y)).into();
        }
        Some(self)
    }

    /// How far the ground has turned to the left, in radians.
    pub(super) fn turn(&self) -> f32 {
        self.moved.matrix3.z_axis.x.atan2(self.moved.matrix3.z_axis.z)
    }
}

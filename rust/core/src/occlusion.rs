//! How far back a camera can sit: behind poles and railings, in front of walls, and inside nothing.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

/// Nothing deeper than this is thin, in metres.
const THICKEST: f32 = 0.25;
/// Rays fan out to a ring of this radius round an obstacle, in metres. A wall that hides the middle blocks half the ring.
const RING_RADIUS: f32 = 0.5;
const RING_RAYS: usize = 8;
/// Where it looks for room behind an obstacle, in depths of a thin one. A rail may stand just behind a pole.
const EXITS: [f32; 3] = [1.0, 1.5, 2.0];
const MOST_OBSTACLES: usize = 3;

/// The level, as a camera's sphere meets it.
pub trait Scenery {
    fn radius(&self) -> f32;
    /// The share of `motion` that the sphere can travel.
    fn sweep(&mut self, start: Vec3, motion: Vec3) -> f32;
    fn overlaps(&mut self, at: Vec3) -> bool;
    /// The share of `motion` that a ray travels, if it hits.
    fn ray(&mut self, start: Vec3, motion: Vec3) -> Option<f32>;
}

#[derive(Clone)]
pub struct Clearance {
    /// The share of the arm that is free of all but thin obstacles.
    pub free: f32,
    /// The shares between which the sphere would touch one of those.
    passed: Vec<[f32; 2]>,
}

impl Clearance {
    /// `start` must be in the open.
    pub fn along(scenery: &mut impl Scenery, start: Vec3, arm: Vec3) -> Self {
        let depth = (2.0 * scenery.radius() + THICKEST) / arm.length();
        let mut clearance = Self::of_sweep(scenery.sweep(start, arm));
        while clearance.free < 1.0 && clearance.passed.len() < MOST_OBSTACLES {
            let before = clearance.free;
            let mut exits = EXITS.into_iter().map(|depths| (before + depth * depths).min(1.0));
            let Some(beyond) = exits.find(|share| !scenery.overlaps(start + arm * *share)) else { break };
            if !is_thin(scenery, start, arm * (before + depth / 2.0), arm.length() * (beyond - before)) {
                break;
            }
            clearance.passed.push([before, beyond]);
            clearance.free =
                beyond + (1.0 - beyond) * scenery.sweep(start + arm * beyond, arm * (1.0 - beyond));
        }
        clearance
    }

    pub fn of_sweep(free: f32) -> Self {
        Self { free, passed: Vec::new() }
    }

    /// The nearest share at or before `share` that is inside nothing.
    pub fn outside(&self, share: f32) -> f32 {
        self.passed
            .iter()
            .find(|[before, beyond]| (*before..*beyond).contains(&share))
            .map_or(share, |[before, _]| *before)
    }
}

/// A cheaper `Clearance`, for where the camera is yet to be.
pub fn free_ahead(scenery: &mut impl Scenery, start: Vec3, arm: Vec3) -> f32 {
    let wall =
        scenery.ray(start, arm).filter(|share| !is_thin(scenery, start, arm * *share, 2.0 * RING_RADIUS));
    wall.map_or(1.0, |share| (share - scenery.radius() / arm.length()).max(0.0))
}

/// `depth` is how far behind the obstacle the rays look, in metres.
fn is_thin(scenery: &mut impl Scenery, start: Vec3, to_obstacle: Vec3, depth: f32) -> bool {
    let Some(direction) = to_obstacle.try_normalize() else { return false };
    let (aside, stretch) = (
        direction.any_orthonormal_vector() * RING_RADIUS,
        1.0 + depth / to_obstacle.length().max(RING_RADIUS),
    );
    let spoke = |index| Quat::from_axis_angle(direction, TAU * index as f32 / RING_RAYS as f32) * aside;
    let blocked: [bool; RING_RAYS] =
        std::array::from_fn(|index| scenery.ray(start, (to_obstacle + spoke(index)) * stretch).is_some());
    !(0..RING_RAYS).any(|first| (first..first + RING_RAYS / 2).all(|index| blocked[index % RING_RAYS]))
}

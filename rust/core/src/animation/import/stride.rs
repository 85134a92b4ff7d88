//! Measures a gait: how far it carries the body, and when each foot is down.

use std::collections::BTreeSet;
use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clip::Clip;
use crate::animation::math::{lowest_by, median, ramp};
use crate::animation::rig::{Rig, Skeleton, Trs};

/// A joint is surely on the ground in this share of a cycle: the part in which it is lowest.
const SURELY_DOWN: f32 = 0.16;
/// A joint bears weight while its velocity is within this share of the ground's.
const BEARING: f32 = 0.4;
/// Feet whose velocity varies by more than this share while they are lowest do not show the ground's.
const MAX_SCATTER: f32 = 0.6;
/// A joint within this share of a leg of its lowest point touches the ground.
const TOUCHING: f32 = 0.04;
/// The say that the clip's own timing has, against 1 for each joint that is on the ground.
const FLIGHT_WEIGHT: f32 = 0.02;
/// A speed over the whole stance that differs by more than this share from that at its lowest point is the truer one.
const UNEVEN_STANCE: f32 = 0.2;
/// That is, unless the speed at its lowest varies by less than this share.
const EVEN_STANCE: f32 = 0.08;
const MAX_CYCLES: usize = 8;

/// The ankle and toe of both feet in model space, through one loop. The last sample repeats the first.
pub struct FootPaths {
    feet: [Vec<[Vec3; 2]>; 2],
    /// The least height of each.
    lowest: [[f32; 2]; 2],
    /// The lift up to which each is surely down, in legs.
    band: [[f32; 2]; 2],
    leg_length: f32,
}

pub struct Planting {
    /// In one loop, on the ground of model space.
    pub travel: Vec2,
    /// How much a planted foot's velocity varies, as a share of the ground's.
    pub scatter: f32,
}

#[derive(Debug, Clone, Copy)]
pub struct Stride {
    /// How far the body travels in the whole loop, on the ground of model space. `None` if the feet do not show it.
    pub travel: Option<Vec2>,
    /// How far a foot swings to and fro.
    pub swing: f32,
    /// The number of times that each foot steps in the loop.
    pub cycles: usize,
    /// The share of the feet's movement past each other that is in time with those steps.
    pub rhythm: f32,
    /// For each foot, the middle of its time on the ground and its share of the time, in cycles.
    pub mid_stance: [f32; 2],
    pub duty: [f32; 2],
}

impl FootPaths {
    pub fn trace(
        skeleton: &Skeleton,
        rig: &Rig,
        intervals: usize,
        local: impl Fn(usize, usize) -> Trs,
    ) -> Option<Self> {
        let legs: &[_; 2] = rig.legs.as_slice().try_into().ok()?;
        let ends = legs.iter().flat_map(|leg| [Some(leg.foot), leg.toe]).flatten();
        // Parents come first, so each joint is placed once for each sample.
        let joints: BTreeSet<usize> = ends.flat_map(|end| skeleton.ancestry(end)).collect();
        let (mut placed, mut paths) =
            (vec![Trs::IDENTITY; skeleton.joints.len()], [Vec::<[Vec3; 2]>::new(), Vec::new()]);
        for sample in 0..=intervals {
            for &joint in &joints {
                let parent = skeleton.joints[joint].parent.map_or(Trs::IDENTITY, |parent| placed[parent]);
                placed[joint] = parent * local(joint, sample);
            }
            paths.iter_mut().zip(legs).for_each(|(path, leg)| path.push(leg.contacts(|joint| placed[joint])));
        }
        let lowest = paths
            .each_ref()
            .map(|path| [0, 1].map(|joint| path.iter().map(|at| at[joint].y).fold(f32::MAX, f32::min)));
        let mut paths = Self { feet: paths, lowest, band: Default::default(), leg_length: rig.leg_length };
        let band = |foot, joint| {
            paths.lift(
                foot,
                joint,
                paths.lowest_first(foot, joint)[(intervals as f32 * SURELY_DOWN) as usize],
            )
        };
        paths.band = [0, 1].map(|foot| [0, 1].map(|joint| band(foot, joint).max(TOUCHING / 2.0)));
        Some(paths)
    }

    pub fn of_clip(skeleton: &Skeleton, rig: &Rig, clip: &Clip) -> Option<Self> {
        Self::trace(skeleton, rig, clip.intervals, |joint, frame| clip.local(joint, frame as f32))
    }

    fn intervals(&self) -> usize {
        self.feet[0].len() - 1
    }

    /// The body's travel in a loop if this joint were planted in this interval.
    fn implied_travel(&self, foot: usize, joint: usize, interval: usize) -> Vec2 {
        (self.feet[foot][interval][joint] - self.feet[foot][interval + 1][joint]).xz()
            * self.intervals() as f32
    }

    fn lowest_first(&self, foot: usize, joint: usize) -> Vec<usize> {
        let height =
            |interval: usize| self.feet[foot][interval][joint].y + self.feet[foot][interval + 1][joint].y;
        let mut intervals: Vec<usize> = (0..self.intervals()).collect();
        intervals.sort_by(|&a, &b| height(a).total_cmp(&height(b)));
        intervals
    }

    /// The travel in a loop. A foot rolls, so of the ankle and the toe, the one that moves more evenly counts.
    pub fn travel(&self) -> Option<Planting> {
        let estimate = |joint: usize| {
            let count = (self.intervals() as f32 * SURELY_DOWN).ceil() as usize;
            let while_down = |foot| {
                let lowest = self.lowest_first(foot, joint).into_iter().take(count);
                lowest.map(move |interval| self.implied_travel(foot, joint, interval))
            };
            let samples: Vec<Vec2> = while_down(0).chain(while_down(1)).collect();
            let travel = Vec2::new(median(samples.iter().map(|s| s.x)), median(samples.iter().map(|s| s.y)));
            let mean_error =
                samples.iter().map(|sample| sample.distance(travel).min(travel.length())).sum::<f32>()
                    / samples.len() as f32;
            (travel, mean_error / travel.length().max(f32::EPSILON))
        };
        let (travel, scatter) = lowest_by([estimate(0), estimate(1)], |estimate| estimate.1)?;
        (scatter < MAX_SCATTER && travel.length() > self.swing()).then_some(Planting { travel, scatter })
    }

    /// As `travel`, but for a stance that is tilted or eased, whose lowest moment has a speed of its own.
    fn travel_of_whole_stance(&self) -> Option<Vec2> {
        let Planting { travel, scatter } = self.travel()?;
        let stance = || {
            (0..2).flat_map(|foot| {
                (0..self.intervals()).map(move |interval| self.contact(foot, interval, travel))
            })
        };
        let bearing = || stance().filter(|&(_, contact)| contact > 0.5).map(|(implied, _)| implied);
        let usual =
            Vec2::new(median(bearing().map(|implied| implied.x)), median(bearing().map(|implied| implied.y)));
        let is_truer = usual.distance(travel) > UNEVEN_STANCE * travel.length()
            && scatter > EVEN_STANCE
            && usual.length() > self.swing();
        Some(if is_truer { usual } else { travel })
    }

    /// How far a joint is above its lowest point in an interval, in legs.
    fn lift(&self, foot: usize, joint: usize, interval: usize) -> f32 {
        let height = self.feet[foot][interval][joint].y.midpoint(self.feet[foot][interval + 1][joint].y);
        (height - self.lowest[foot][joint]) / self.leg_length
    }

    /// The travel that the part of a foot that bears implies, and how surely the foot is down, from 0 to 1. One that
    /// is low but swings forward is not.
    fn contact(&self, foot: usize, interval: usize, travel: Vec2) -> (Vec2, f32) {
        let above_band = |joint: usize| self.lift(foot, joint, interval) - self.band[foot][joint];
        let joint = usize::from(above_band(1) < above_band(0));
        let implied = self.implied_travel(foot, joint, interval);
        let is_low = 1.0 - ramp(above_band(joint), 0.0, TOUCHING);
        (
            implied,
            is_low * ramp(implied.dot(travel) / travel.length_squared().max(f32::EPSILON), -BEARING, 0.0),
        )
    }

    /// For each foot and interval, how far the foot moves over the ground, and how surely it is down.
    pub fn slips(&self, travel: Vec2) -> [Vec<(Vec2, f32)>; 2] {
        let slip = |(implied, contact): (Vec2, f32)| ((travel - implied) / self.intervals() as f32, contact);
        [0, 1].map(|foot| {
            (0..self.intervals()).map(|interval| slip(self.contact(foot, interval, travel))).collect()
        })
    }

    /// For each interval, how fast the planted foot moves as a share of `travel`. It is 1 while no foot is planted.
    pub fn ground_rates(&self, travel: Vec2) -> Vec<f32> {
        let rate_in = |interval: usize| {
            let (mut sum, mut weights) = (FLIGHT_WEIGHT, FLIGHT_WEIGHT);
            for (foot, joint) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                let touch = 1.0 - ramp(self.lift(foot, joint, interval), 0.0, TOUCHING);
                let rate = self.implied_travel(foot, joint, interval).dot(travel) / travel.length_squared();
                let weight = touch * touch * (1.0 - ramp((rate - 1.0).abs(), BEARING / 2.0, BEARING * 1.5));
                sum += weight * rate;
                weights += weight;
            }
            sum / weights
        };
        (0..self.intervals()).map(rate_in).collect()
    }

    pub fn swing(&self) -> f32 {
        let ankles = || self.feet[0].iter().map(|contacts| contacts[0].xz());
        (ankles().fold(Vec2::MIN, Vec2::max) - ankles().fold(Vec2::MAX, Vec2::min)).length()
    }

    /// From the right ankle to the left, on each sample.
    pub fn spread(&self) -> impl Iterator<Item = Vec2> {
        self.feet[0].iter().zip(&self.feet[1]).map(|(left, right)| (left[0] - right[0]).xz())
    }

    /// The Fourier coefficient of a signal that has a value for each interval.
    fn harmonic(&self, cycles: usize, signal: impl Iterator<Item = f32>) -> Vec2 {
        let step = TAU * cycles as f32 / self.intervals() as f32;
        signal
            .take(self.intervals())
            .enumerate()
            .map(|(index, value)| Vec2::from_angle(step * (index as f32 + 0.5)) * value)
            .sum()
    }

    /// `expected` is the direction of travel to assume if the feet do not show one.
    pub fn stride(&self, expected: Vec2) -> Stride {
        let strength = |cycles: &usize| {
            -[Vec2::X, Vec2::Y]
                .map(|axis| self.harmonic(*cycles, self.spread().map(|gap| gap.dot(axis))).length_squared())
                .iter()
                .sum::<f32>()
        };
        let cycles = lowest_by(1..=MAX_CYCLES.min(self.intervals() / 4).max(1), strength).unwrap_or(1);
        let count = self.intervals() as f32;
        let mean = self.spread().skip(1).sum::<Vec2>() / count;
        let energy = self.spread().skip(1).map(|gap| gap.distance_squared(mean)).sum::<f32>() * count / 2.0;
        let rhythm = -strength(&cycles) / energy.max(f32::EPSILON);
        let travel = self.travel_of_whole_stance();
        let stance = |foot: usize| {
            let bears = |joint: usize, interval: usize| {
                let implied = self.implied_travel(foot, joint, interval);
                travel.map_or(implied.dot(expected) > 0.0, |travel| {
                    implied.distance(travel) < BEARING * travel.length()
                })
            };
            let mut is_down = vec![false; self.intervals()];
            for joint in 0..2 {
                // A foot that swings back in the air can match the ground's speed, but only high up.
                let low = self.lowest_first(foot, joint).into_iter().take(self.intervals() * 2 / 3);
                low.for_each(|interval| is_down[interval] |= bears(joint, interval));
            }
            let signal = || is_down.iter().map(|&down| f32::from(down));
            (
                (self.harmonic(cycles, signal()).to_angle() / TAU).rem_euclid(1.0),
                signal().sum::<f32>() / self.intervals() as f32,
            )
        };
        let stances = [stance(0), stance(1)];
        Stride {
            travel,
            swing: self.swing(),
            cycles,
            rhythm,
            mid_stance: stances.map(|s| s.0),
            duty: stances.map(|s| s.1),
        }
    }
}

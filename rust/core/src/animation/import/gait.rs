//! One clip of walking or running: how it moves, and the cycle that is cut from it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::clip::Clip;
use super::clip_cache::ClipCache;
use super::planting::plant_feet;
use super::roles::{Heading, Pace};
use super::segment::{Segment, loop_in_place};
use super::stride::{FootPaths, Stride};
use crate::animation::rig::{ADULT_LEG, Rig, Skeleton};
use crate::animation::runtime::{ClipId, Gait, PACES};

/// An adult's speed at each pace, in metres per second.
const ADULT_SPEEDS: [f32; PACES] = [1.4, 3.6, 6.0];
/// A cycle's travel for each unit that a foot swings, at each pace. A run also travels in flight.
const STRIDE_PER_SWING: [f32; PACES] = [2.0, 3.0, 3.5];
/// An adult breaks into a run at this speed.
const ADULT_RUN_THRESHOLD: f32 = 2.1;
/// A stride shorter than this share of a leg is shuffling on the spot.
const SHORTEST_STRIDE: f32 = 0.25;
/// A gait is frozen if its feet swing by less than this share of a leg, and its joints turn by less than these rad/s in all.
const LEAST_SWING: f32 = 0.03;
const LEAST_LIVELINESS: f32 = 0.5;
/// A gait within this many radians of its heading travels exactly that way.
const ON_HEADING: f32 = 0.035;
const WRONG_HEADING: f32 = 1.0;
const STEADY_RHYTHM: f32 = 0.85;
/// A speed in the file that is off by more than this factor belongs to another scale.
const STATED_SPEED_TOLERANCE: f32 = 2.0;
/// Planted feet whose speed stays within this share of the ground's, on average, need no retiming.
const EVEN_ENOUGH: f32 = 0.015;
/// The right foot comes down within this share of a cycle from half a cycle after the left.
const MAX_LIMP: f32 = 0.2;
/// A foot is down for at least this share of a cycle.
const SHORTEST_CONTACT: f32 = 0.12;

/// Speeds at a like pace grow with the root of the leg's length.
pub fn usual_speed(leg_length: f32, pace: Pace) -> f32 {
    ADULT_SPEEDS[pace as usize] * (leg_length / ADULT_LEG).sqrt()
}

/// A clip looped on the spot, and how it moves.
#[derive(Clone)]
pub struct MeasuredGait {
    source: usize,
    clip: Clip,
    stride: Option<Stride>,
    /// For each of the clip's intervals, the share of its time that it takes when the planted foot keeps an even speed.
    timing: Vec<f32>,
    /// In the facing frame.
    pub velocity: Vec2,
    /// False if the velocity is a guess.
    pub shows_travel: bool,
    /// The user has given it a speed other than the one that its feet show.
    is_corrected: bool,
    reversed: bool,
}

impl MeasuredGait {
    /// `heading` and `pace` are what the clip is said to be, for when its motion does not show.
    pub fn new(
        skeleton: &Skeleton,
        rig: &Rig,
        clips: &ClipCache,
        source: usize,
        heading: Heading,
        pace: Option<Pace>,
    ) -> Self {
        let (mut clip, pace) = (clips.clip(source).clone(), pace.unwrap_or(Pace::Walk));
        let baked = loop_in_place(skeleton, rig, &mut clip);
        let expected = rig.facing_to_model() * Vec3::new(heading.direction().x, 0.0, heading.direction().y);
        let paths = FootPaths::of_clip(skeleton, rig, &clip);
        let stride = paths.as_ref().map(|paths| paths.stride(expected.xz()));
        let long_enough = |stride: &Stride| stride.swing > SHORTEST_STRIDE / 2.0 * rig.leg_length;
        let by_feet = stride.filter(long_enough).and_then(|stride| stride.travel);
        let measured = baked.or(by_feet.map(|travel| Vec3::new(travel.x, 0.0, travel.y) / clip.length));
        let by_swing = stride.filter(long_enough).map(|stride| {
            STRIDE_PER_SWING[pace as usize] * stride.swing * stride.cycles as f32 / clip.length
        });
        let guessed = || expected * by_swing.unwrap_or_else(|| usual_speed(rig.leg_length, pace));
        let velocity = rig.on_ground(measured.unwrap_or_else(guessed));
        let nearest = Heading::nearest(velocity).direction();
        let velocity = if velocity.angle_to(nearest).abs() < ON_HEADING {
            nearest * velocity.length()
        } else {
            velocity
        };
        let rates =
            paths.zip(measured).map(|(paths, velocity)| paths.ground_rates(velocity.xz() * clip.length));
        let is_uneven = |rates: &Vec<f32>| {
            rates.iter().map(|rate| (rate - 1.0).abs()).sum::<f32>() > EVEN_ENOUGH * rates.len() as f32
        };
        let timing = rates.filter(is_uneven).unwrap_or_else(|| vec![1.0; clip.intervals]);
        Self {
            source,
            clip,
            stride,
            timing,
            velocity,
            shows_travel: measured.is_some(),
            is_corrected: false,
            reversed: false,
        }
    }

    /// Whether the motion alone shows it to be a gait, and not a lunge or a stagger.
    pub fn is_evident(&self, rig: &Rig) -> bool {
        let takes_turns = |stride: &Stride| {
            ((stride.mid_stance[1] - stride.mid_stance[0]).rem_euclid(1.0) - 0.5).abs() < MAX_LIMP / 2.0
        };
        let strides =
            |stride: &Stride| stride.travel.is_some() && stride.swing > SHORTEST_STRIDE * rig.leg_length;
        self.stride
            .is_some_and(|stride| strides(&stride) && takes_turns(&stride) && stride.rhythm > STEADY_RHYTHM)
    }

    pub fn takes_steps(&self, rig: &Rig) -> bool {
        self.stride.is_some_and(|stride| stride.swing > SHORTEST_STRIDE * rig.leg_length)
    }

    /// Whether it would glide: nothing moves, or the legs that it has do not.
    pub fn is_frozen(&self, rig: &Rig) -> bool {
        let has_still_legs = self.stride.is_some_and(|stride| stride.swing < LEAST_SWING * rig.leg_length);
        self.clip.is_still() || (has_still_legs && self.clip.liveliness() < LEAST_LIVELINESS)
    }

    pub fn natural_pace(&self, rig: &Rig) -> Pace {
        let threshold = ADULT_RUN_THRESHOLD * (rig.leg_length / ADULT_LEG).sqrt();
        if self.velocity.length() > threshold { Pace::Run } else { Pace::Walk }
    }

    /// Makes it travel the way that its role does, if it seemed to go another.
    pub fn hold_to(&mut self, heading: Heading) {
        if self.velocity.angle_to(heading.direction()).abs() > WRONG_HEADING {
            self.velocity = heading.direction() * self.velocity.length();
            self.shows_travel = false;
        }
    }

    /// Takes the speed that the user gave, or else the one in the file.
    pub fn take_speed(&mut self, named: Option<f32>, stated: Option<f32>) {
        let measured = self.velocity.length();
        let is_credible = |speed: &f32| {
            *speed > 0.0
                && speed.is_finite()
                && (!self.shows_travel || (speed / measured).max(measured / speed) < STATED_SPEED_TOLERANCE)
        };
        self.is_corrected = named.is_some_and(|named| (named / measured - 1.0).abs() > EVEN_ENOUGH);
        self.velocity *= named.or(stated.filter(is_credible)).map_or(1.0, |speed| speed / measured);
    }

    /// The frames of one loop from `first`, evenly spaced in the distance that the planted foot covers.
    fn even_frames(&self, first: usize) -> Vec<f32> {
        let count = self.clip.intervals;
        let step = self.timing.iter().sum::<f32>() / count as f32;
        let (mut interval, mut into) = (first % count, 0.0);
        let mut frames = Vec::with_capacity(count + 1);
        for _ in 0..count {
            frames.push(interval as f32 + into / self.timing[interval]);
            into += step;
            while into >= self.timing[interval] {
                into -= self.timing[interval];
                interval = (interval + 1) % count;
            }
        }
        frames.push(frames[0]);
        if self.reversed {
            frames.reverse();
        }
        frames
    }

    pub fn played_backwards(&self) -> Self {
        Self { velocity: -self.velocity, reversed: true, ..self.clone() }
    }

    /// The gait and its clip, in which each cycle takes one second and starts with the body over the left foot.
    pub fn prepare(&self, clip: ClipId, skeleton: &Skeleton, rig: &Rig) -> (Gait, Segment) {
        let (cycles, [left, right], duty) = self
            .stride
            .map_or((1, [0.0, 0.5], [0.5; 2]), |stride| (stride.cycles, stride.mid_stance, stride.duty));
        let first = (left / cycles as f32 * self.clip.intervals as f32).round() as usize;
        let right_stance = if self.reversed { left - right } else { right - left }.rem_euclid(1.0);
        let left_down = -duty[0] / 2.0;
        let step = (right_stance - duty[1] / 2.0 - left_down).clamp(0.5 - MAX_LIMP, 0.5 + MAX_LIMP);
        let gait = Gait {
            clip,
            stride: self.velocity * self.clip.time_of(1) * self.timing.iter().sum::<f32>() / cycles as f32,
            speed: self.velocity.length(),
            touchdown: Vec2::new(left_down, left_down + step),
            duty: Vec2::from(duty).max(Vec2::splat(SHORTEST_CONTACT)),
        };
        let mut segment = Segment::cycle(self.source, &self.clip, &self.even_frames(first), cycles);
        if self.shows_travel && !self.is_corrected {
            let travel = rig.facing_to_model() * Vec3::new(gait.stride.x, 0.0, gait.stride.y) * cycles as f32;
            plant_feet(skeleton, rig, &mut segment.clip, travel.xz());
        }
        (gait, segment)
    }
}

//! A stance: an idle, and a grid of gaits by direction and pace whose strides are known for every blend.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};

use super::casting::Shelf;
use super::clip::Clip;
use super::cuts::{Cut, loop_in_place};
use super::easing::wrap_angle;
use super::rig::{ADULT_LEG, Rig};
use super::roles::{Heading, Pace, bearing};
use super::skeleton::{Skeleton, Trs};
use super::stride::{FootPaths, Stride};

pub const PACES: usize = Pace::ALL.len();
/// An adult's speed at each pace, in metres per second.
const ADULT_SPEEDS: [f32; PACES] = [1.4, 3.6, 6.0];
/// An adult breaks into a run at this speed.
const ADULT_RUN_THRESHOLD: f32 = 2.1;
/// A stride shorter than this share of a leg is shuffling on the spot.
const SHORTEST_STRIDE: f32 = 0.25;
/// A gait within this many radians of its heading travels exactly that way.
const ON_HEADING: f32 = 0.035;
/// A speed in the file that is off by more than this factor belongs to another scale.
const STATED_SPEED_TOLERANCE: f32 = 2.0;
/// The stride is measured at this many blends from one pace to the next.
const BLENDS_PER_PACE: usize = 8;
const BLEND_SAMPLES: usize = 60;
/// The right foot comes down within this share of a cycle from half a cycle after the left.
const MAX_LIMP: f32 = 0.2;

/// Speeds at a like pace grow with the root of the leg's length.
pub fn usual_speed(rig: &Rig, pace: Pace) -> f32 {
    ADULT_SPEEDS[pace as usize] * (rig.leg_length / ADULT_LEG).sqrt()
}

/// A clip looped on the spot, and how it moves.
#[derive(Clone)]
pub struct MeasuredGait {
    source: usize,
    clip: Clip,
    stride: Option<Stride>,
    /// In the facing frame.
    pub velocity: Vec2,
    /// False if the velocity is a guess.
    pub shows_travel: bool,
    reversed: bool,
}

impl MeasuredGait {
    /// `heading` and `pace` are what the clip is said to be, for when its motion does not show.
    pub fn new(
        skeleton: &Skeleton,
        rig: &Rig,
        shelf: &Shelf,
        source: usize,
        heading: Heading,
        pace: Option<Pace>,
    ) -> Self {
        let mut clip = shelf.clip(source).clone();
        let baked = loop_in_place(skeleton, rig, &mut clip);
        let expected = rig.facing_to_model() * Vec3::new(heading.direction().x, 0.0, heading.direction().y);
        let stride = FootPaths::of_clip(skeleton, rig, &clip).map(|paths| paths.stride(expected.xz()));
        let long_enough = |stride: &Stride| stride.swing > SHORTEST_STRIDE / 2.0 * rig.leg_length;
        let by_feet = stride.filter(long_enough).and_then(|stride| stride.travel);
        let measured = baked.or(by_feet.map(|travel| Vec3::new(travel.x, 0.0, travel.y) / clip.length));
        let by_swing =
            stride.filter(long_enough).map(|stride| 2.0 * stride.swing * stride.cycles as f32 / clip.length);
        let guessed = || expected * by_swing.unwrap_or_else(|| usual_speed(rig, pace.unwrap_or(Pace::Walk)));
        let velocity = rig.on_ground(measured.unwrap_or_else(guessed));
        let nearest = Heading::nearest(velocity).direction();
        let velocity = if velocity.angle_to(nearest).abs() < ON_HEADING {
            nearest * velocity.length()
        } else {
            velocity
        };
        Self { source, clip, stride, velocity, shows_travel: measured.is_some(), reversed: false }
    }

    pub fn natural_pace(&self, rig: &Rig) -> Pace {
        let threshold = ADULT_RUN_THRESHOLD * (rig.leg_length / ADULT_LEG).sqrt();
        if self.velocity.length() > threshold { Pace::Run } else { Pace::Walk }
    }

    /// Takes the speed that the user gave, or else the one in the file.
    pub fn take_speed(&mut self, named: Option<f32>, stated: Option<f32>) {
        let measured = self.velocity.length();
        let is_credible = |speed: &f32| {
            *speed > 0.0
                && speed.is_finite()
                && (!self.shows_travel || (speed / measured).max(measured / speed) < STATED_SPEED_TOLERANCE)
        };
        self.velocity *= named.or(stated.filter(is_credible)).map_or(1.0, |speed| speed / measured);
    }

    pub fn played_backwards(&self) -> Self {
        Self { velocity: -self.velocity, reversed: true, ..self.clone() }
    }

    /// The gait and its clip, in which each cycle takes one second and starts with the body over the left foot.
    pub fn prepare(&self, name: String) -> (Gait, Cut) {
        let (cycles, [left, right], duty) = self
            .stride
            .map_or((1, [0.0, 0.5], [0.5; 2]), |stride| (stride.cycles, stride.mid_stance, stride.duty));
        let first = (left / cycles as f32 * self.clip.intervals as f32).round() as usize;
        let right_stance = if self.reversed { left - right } else { right - left }.rem_euclid(1.0);
        let left_down = -duty[0] / 2.0;
        let step = (right_stance - duty[1] / 2.0 - left_down).clamp(0.5 - MAX_LIMP, 0.5 + MAX_LIMP);
        let gait = Gait {
            clip: name,
            stride: self.velocity * self.clip.length / cycles as f32,
            speed: self.velocity.length(),
            touchdown: Vec2::new(left_down, left_down + step),
        };
        (gait, Cut::cycle(self.source, &self.clip, first, cycles, self.reversed))
    }
}

#[derive(Debug, Clone)]
pub struct Gait {
    pub clip: String,
    /// The travel in one cycle, in the facing frame.
    pub stride: Vec2,
    pub speed: f32,
    /// The phases at which the left and the right foot come down.
    pub touchdown: Vec2,
}

/// The gaits for one direction of travel, slowest first. A pace with no clip of its own repeats another.
#[derive(Debug, Clone)]
pub struct Column {
    /// From forward towards the left, from 0 to a whole turn.
    pub angle: f32,
    pub gaits: [Gait; PACES],
    /// Joints blend by angle, so a blend's stride is not quite the blend of the strides. These are the ratios
    /// of the two, from the idle up to the fastest pace.
    stride_ratios: Vec<f32>,
}

impl Column {
    pub fn new(heading: Heading, gaits: [Gait; PACES]) -> Self {
        let off_heading = |gait: &Gait| wrap_angle(bearing(gait.stride) - heading.angle());
        let own = gaits.iter().map(off_heading).find(|off| off.abs() < FRAC_PI_2 / 4.0);
        let angle = if heading == Heading::FORWARD { 0.0 } else { heading.angle() + own.unwrap_or(0.0) };
        Self { angle, gaits, stride_ratios: vec![1.0; PACES * BLENDS_PER_PACE + 1] }
    }

    /// `effort` is 0 for the idle, and one more for each pace.
    pub fn stride_ratio(&self, effort: f32) -> f32 {
        let at = effort * BLENDS_PER_PACE as f32;
        let before = (at as usize).min(self.stride_ratios.len() - 2);
        let [low, high] = [before, before + 1].map(|index| self.stride_ratios[index]);
        low + (high - low) * (at - before as f32)
    }

    pub fn measure_blends<'a>(
        &mut self,
        skeleton: &Skeleton,
        rig: &Rig,
        idle: &Clip,
        clip_of: impl Fn(&Gait) -> &'a Clip,
    ) {
        let mut slower = (idle, 0.0);
        for (pace, gait) in self.gaits.iter().enumerate() {
            let faster = clip_of(gait);
            if std::ptr::eq(faster, slower.0) {
                continue;
            }
            let stride_at = |weight: f32| {
                let local = |joint: usize, sample: usize| {
                    let at = |clip: &Clip| {
                        clip.local(
                            joint,
                            (sample * clip.intervals) as f32 / BLEND_SAMPLES as f32 / clip.length,
                        )
                    };
                    let from = if pace == 0 { idle.local(joint, 0.0) } else { at(slower.0) };
                    mix(skeleton.joints[joint].rest, from, at(faster), weight)
                };
                Some(FootPaths::trace(skeleton, rig, BLEND_SAMPLES, local)?.travel()?.length())
            };
            let Some(whole) = stride_at(1.0) else { return };
            for step in 1..BLENDS_PER_PACE {
                let weight = step as f32 / BLENDS_PER_PACE as f32;
                let linear = slower.1 + (whole - slower.1) * weight;
                self.stride_ratios[pace * BLENDS_PER_PACE + step] =
                    stride_at(weight).map_or(1.0, |stride| stride / linear);
            }
            slower = (faster, whole);
        }
    }
}

/// Blends as the engine does: each clip's turn away from the rest pose, scaled by its weight.
fn mix(rest: Trs, a: Trs, b: Trs, weight: f32) -> Trs {
    let part = |of: Trs, weight: f32| Quat::IDENTITY.slerp(rest.rotation.inverse() * of.rotation, weight);
    Trs {
        position: a.position.lerp(b.position, weight),
        rotation: rest.rotation * part(a, 1.0 - weight) * part(b, weight),
        scale: a.scale.lerp(b.scale, weight),
    }
}

#[derive(Debug, Clone)]
pub struct Stance {
    pub name: String,
    pub idle: String,
    /// In order of angle, starting with forward. Empty if the model has no gait at all.
    pub columns: Vec<Column>,
    /// Whether the legs must be bent in code while still and while moving, for want of crouched clips.
    pub squats: [bool; 2],
}

impl Stance {
    /// Columns go round: the one after the last is the first again, a whole turn on.
    pub fn angle_of(&self, column: usize) -> f32 {
        self.column(column).angle + TAU * (column / self.columns.len()) as f32
    }

    pub fn column(&self, index: usize) -> &Column {
        &self.columns[index % self.columns.len()]
    }

    /// Corrects the speed that a clip is taken to have, wherever the stance uses it.
    pub fn set_speed(&mut self, clip: &str, speed: f32) {
        for gait in
            self.columns.iter_mut().flat_map(|column| &mut column.gaits).filter(|gait| gait.clip == clip)
        {
            gait.stride *= speed / gait.speed;
            gait.speed = speed;
        }
    }
}

//! A stance: an idle, and a grid of gaits by direction and pace whose strides are known for every blend.

use std::f32::consts::{FRAC_PI_2, TAU};
use std::sync::Arc;

use glam::{Quat, Vec2};

use super::clip::Clip;
use super::easing::wrap_angle;
use super::rig::Rig;
use super::roles::{Heading, Pace, bearing};
use super::skeleton::{Skeleton, Trs};
use super::stride::{FootPaths, Planting};

pub const PACES: usize = Pace::ALL.len();
/// The stride is measured at this many blends from one pace to the next.
const BLENDS_PER_PACE: usize = 8;
const BLEND_SAMPLES: usize = 60;
/// The idle may make a planted foot wander by this share of the ground's speed.
const IDLE_SCATTER: f32 = 0.05;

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
    /// The least weight against the idle at which the slowest gait still plants its feet.
    pub shortest_steps: f32,
    /// Joints blend by angle, so a blend's stride is not quite the blend of the strides. These are the ratios
    /// of the two at each phase, for blends from the idle up to the fastest pace.
    stride_ratios: Arc<[[f32; BLEND_SAMPLES]]>,
}

impl Column {
    pub fn new(heading: Heading, gaits: [Gait; PACES]) -> Self {
        let off_heading = |gait: &Gait| wrap_angle(bearing(gait.stride) - heading.angle());
        let own = gaits.iter().map(off_heading).find(|off| off.abs() < FRAC_PI_2 / 4.0);
        let angle = if heading == Heading::FORWARD { 0.0 } else { heading.angle() + own.unwrap_or(0.0) };
        Self {
            angle,
            gaits,
            shortest_steps: 1.0,
            stride_ratios: Arc::new([[1.0; BLEND_SAMPLES]; PACES * BLENDS_PER_PACE + 1]),
        }
    }

    /// `effort` is 0 for the idle, and one more for each pace.
    pub fn stride_ratio(&self, effort: f32, phase: f32) -> f32 {
        let at = effort * BLENDS_PER_PACE as f32;
        let before = (at as usize).min(self.stride_ratios.len() - 2);
        let [low, high] = [before, before + 1]
            .map(|index| self.stride_ratios[index][(phase * BLEND_SAMPLES as f32) as usize % BLEND_SAMPLES]);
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
            let paths_at = |weight: f32| {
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
                let paths = FootPaths::trace(skeleton, rig, BLEND_SAMPLES, local)?;
                Some((paths.travel()?, paths))
            };
            let Some(whole) = paths_at(1.0).map(|(planting, _)| planting) else { return };
            let (whole, own_scatter) = (whole.travel.length(), whole.scatter);
            for step in (1..BLENDS_PER_PACE).rev() {
                let weight = step as f32 / BLENDS_PER_PACE as f32;
                let linear = slower.1 + (whole - slower.1) * weight;
                let Some((Planting { travel, scatter }, paths)) = paths_at(weight) else { continue };
                let follows_planted_blend = self.shortest_steps == (step + 1) as f32 / BLENDS_PER_PACE as f32;
                if pace == 0 && follows_planted_blend && scatter < own_scatter + IDLE_SCATTER {
                    self.shortest_steps = weight;
                }
                // Near the idle the feet hardly lift, so their height does not tell which is planted.
                let rates = if pace == 0 {
                    vec![1.0; BLEND_SAMPLES]
                } else {
                    paths.ground_rates(travel, rig.leg_length)
                };
                Arc::make_mut(&mut self.stride_ratios)[pace * BLENDS_PER_PACE + step] =
                    std::array::from_fn(|sample| rates[sample] * travel.length() / linear);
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

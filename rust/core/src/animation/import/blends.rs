//! Measures the stride of each blend of a direction's gaits, so that the feet stay planted between two clips.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::Quat;

use super::clip::Clip;
use super::roles::Heading;
use super::stride::{FootPaths, Planting};
use crate::animation::math::{bearing, wrap_angle};
use crate::animation::rig::{Rig, Skeleton, Trs};
use crate::animation::runtime::{BLEND_SAMPLES, BLENDS_PER_PACE, Column, Gait, PACES};

/// The idle may make a planted foot wander by this share of the ground's speed.
const IDLE_SCATTER: f32 = 0.05;

pub fn unmeasured_column(heading: Heading, gaits: [Gait; PACES]) -> Column {
    let off_heading = |gait: &Gait| wrap_angle(bearing(gait.stride) - heading.angle());
    let own = gaits.iter().map(off_heading).find(|off| off.abs() < FRAC_PI_2 / 4.0);
    let angle = if heading == Heading::FORWARD { 0.0 } else { heading.angle() + own.unwrap_or(0.0) };
    let stride_ratios = Arc::new([[1.0; BLEND_SAMPLES]; PACES * BLENDS_PER_PACE + 1]);
    Column { angle, gaits, shortest_steps: 1.0, stride_ratios }
}

pub fn measure_blends<'a>(
    column: &mut Column,
    skeleton: &Skeleton,
    rig: &Rig,
    idle: &Clip,
    clip_of: impl Fn(&Gait) -> &'a Clip,
) {
    let mut slower = (idle, 0.0);
    for (pace, gait) in column.gaits.iter().enumerate() {
        let faster = clip_of(gait);
        if std::ptr::eq(faster, slower.0) {
            continue;
        }
        let paths_at = |weight: f32| {
            let local = |joint: usize, sample: usize| {
                let at = |clip: &Clip| {
                    clip.local(joint, (sample * clip.intervals) as f32 / BLEND_SAMPLES as f32 / clip.length)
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
            let follows_planted_blend = column.shortest_steps == (step + 1) as f32 / BLENDS_PER_PACE as f32;
            if pace == 0 && follows_planted_blend && scatter < own_scatter + IDLE_SCATTER {
                column.shortest_steps = weight;
            }
            // Near the idle the feet hardly lift, so their height does not tell which is planted.
            let rates = if pace == 0 { vec![1.0; BLEND_SAMPLES] } else { paths.ground_rates(travel) };
            Arc::make_mut(&mut column.stride_ratios)[pace * BLENDS_PER_PACE + step] =
                std::array::from_fn(|sample| rates[sample] * travel.length() / linear);
        }
        slower = (faster, whole);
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

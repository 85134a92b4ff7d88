//! A walk for a model that has only a run: the run's sway, subdued, over feet that are placed on the ground.

use std::f32::consts::{PI, TAU};

use glam::Vec3;

use super::clip::Clip;
use crate::animation::post::LegIk;
use crate::animation::rig::{Leg, Pose, Rig};

/// The share of the time that each foot is down.
pub const DUTY: f32 = 0.55;
/// The run's weight against the standing pose.
const SWAY: f32 = 0.25;
/// Shares of the distance from the hip to the ankle: one cycle's travel, and how high a foot lifts.
const STRIDE: f32 = 1.4;
const LIFT: f32 = 0.12;
/// How far the hips are lowered as the feet pass each other, and further when they are apart.
const SINK: f32 = 0.02;
const BOB: f32 = 0.065;

/// The walk, in step with the run, and its travel in one cycle. `start` is the phase at which the run's body is over
/// its left foot. `None` if the legs have no knees.
pub fn slow_to_walk(
    run: &Clip,
    cycles: usize,
    start: f32,
    standing: &Pose,
    rig: &Rig,
) -> Option<(Clip, f32)> {
    let (hips, [left, right]) = (rig.hips?, &rig.legs[..]) else { return None };
    let ankle = |leg: &Leg| leg.contacts(|joint| standing.place(joint))[0];
    let length = standing.position(left.thigh).distance(ankle(left));
    let pose_at = |frame: usize| {
        let phase = (frame * cycles) as f32 / run.intervals as f32 - start;
        let mut pose = standing.clone();
        for (joint, local) in pose.locals.iter_mut().enumerate() {
            local.rotation = local.rotation.slerp(run.local(joint, frame as f32).rotation, SWAY);
        }
        let reach = |leg: &Leg, phase: f32| {
            let under_hip = standing.position(leg.thigh).with_y(ankle(leg).y);
            let (ahead, up) = footpath(phase);
            let goal = under_hip + (rig.forward() * ahead * STRIDE + Vec3::Y * up * LIFT) * length;
            LegIk::new(*leg, &pose, goal, standing.place(leg.foot).rotation)
        };
        let legs = [reach(left, phase)?, reach(right, phase + 0.5)?];
        pose.shift(hips, Vec3::NEG_Y * length * (SINK + BOB * (phase * TAU).sin().powi(2)));
        legs.iter().for_each(|leg| leg.solve(rig, &mut pose));
        Some(pose)
    };
    let poses: Vec<Pose> = run.frames().map(pose_at).collect::<Option<_>>()?;
    Some((Clip::of_poses(&poses, run.length), STRIDE * length))
}

/// How far ahead of its hip a foot is, in strides, and how high, from 0 to 1. At phase 0 it is planted under the hip.
fn footpath(phase: f32) -> (f32, f32) {
    let since_touchdown = (phase + DUTY / 2.0).rem_euclid(1.0);
    let swing = ((since_touchdown - DUTY) / (1.0 - DUTY)).max(0.0);
    (DUTY / 2.0 - since_touchdown + swing * swing * (3.0 - 2.0 * swing), (swing * PI).sin())
}

//! A looping gait in any direction, from a few figures. Metres and degrees throughout.

use super::curve::hermite;
use super::{Clip, Pose, curve};
use crate::rig::Side;
use glam::Vec3;
use std::f32::consts::TAU;

/// In every gait the left foot is in the middle of its stance at this phase, and the right foot half a
/// cycle later, so any two gaits blend without a stumble.
const LEFT_MID_STANCE: f32 = 0.25;
/// Forearms and the head trail what drives them by this share of a cycle.
const TRAIL: f32 = 0.06;
/// The sword arm swings less than the free one.
const SWORD_ARM_SHARE: f32 = 0.55;
/// The back and the head nod as the hips sink.
const NOD_DEG_PER_M: f32 = 50.0;
/// The back bends a little more than the pelvis drops, so the shoulders tilt against it.
const SPINE_COUNTER_ROLL: f32 = 1.3;
const HEADROOM_SAMPLES: usize = 120;

#[derive(Clone, Copy)]
pub struct Gait {
    pub velocity: Vec3,
    pub seconds: f32,
    /// What the motion is layered over. Its feet give the middle of each stance.
    pub posture: Pose,
    /// The share of the cycle for which a foot is down.
    pub duty: f32,
    /// How far the heel is up at shares of a step: 0 to 1 is the stance, and 1 to 2 the swing.
    pub heel: &'static [(f32, f32)],
    /// How high the foot is at shares of the swing.
    pub lift: &'static [(f32, f32)],
    /// How evenly the foot crosses the ground in its swing: 0 eases fully, and 1 not at all.
    pub evenness: f32,
    /// The hips' height at mid-stance over their mean: a walk vaults (positive), and a run sinks.
    pub bob: f32,
    /// How far the hips rise once a cycle, as a side-step brings the feet together.
    pub gather: f32,
    /// How far the hips shift over the standing foot.
    pub sway: f32,
    /// How far the pelvis turns with the leading leg, and the chest against it.
    pub twist: (f32, f32),
    /// How far the pelvis drops on the side of the swinging leg.
    pub hip_drop: f32,
    /// How far the upper arm and the elbow swing.
    pub arm_swing: (f32, f32),
}

impl Gait {
    pub fn clip(&self, role: &'static str) -> Clip {
        // Sink just far enough for every footfall to be in reach, so that IK never drags a foot.
        let phases = (0..HEADROOM_SAMPLES).map(|sample| sample as f32 / HEADROOM_SAMPLES as f32);
        let sink = phases.map(|phase| self.pose(phase).headroom()).fold(0.0, f32::min);
        let pose_at = |phase| self.pose(phase).plus(Pose::ZERO.hips(0.0, sink, 0.0));
        Clip { velocity: Some(self.velocity), ..Clip::cycle(role, self.seconds, pose_at) }
    }

    fn pose(&self, phase: f32) -> Pose {
        let angle = (phase - LEFT_MID_STANCE) * TAU;
        let over_left = angle.cos();
        // Side-steps swing their arms in time with the forward gaits.
        let onward = if self.velocity.z < 0.0 { -1.0 } else { 1.0 };
        // 1 when the right leg leads, and -1 when the left does.
        let right_leads = |trail: f32| (angle - trail * TAU).sin() * onward;
        let bounce = |trail: f32| (2.0 * (angle - trail * TAU)).cos();
        let (pelvis, chest) = (self.twist.0 * right_leads(0.0), -self.twist.1 * right_leads(0.0));
        let nod = -self.bob * NOD_DEG_PER_M * bounce(TRAIL);
        let feet_together = angle.sin() * 1f32.copysign(self.velocity.x);
        let mut motion = Pose::ZERO
            .hips(self.sway * over_left, self.bob * bounce(0.0) + self.gather * feet_together, 0.0)
            .pelvis(0.0, pelvis, self.hip_drop * over_left)
            .spine(nod, chest - pelvis, -self.hip_drop * SPINE_COUNTER_ROLL * over_left)
            .gaze(nod, 0.0, 0.0);
        for (side, share, delay) in [(Side::Left, 1.0, 0.0), (Side::Right, -SWORD_ARM_SHARE, 0.5)] {
            let (swing, bend) = (share * right_leads(0.0), share * right_leads(TRAIL));
            motion = motion.arm(side, self.arm_swing.0 * swing, 0.0, 0.0, self.arm_swing.1 * bend);
            motion =
                self.step(motion, side, (phase - delay - LEFT_MID_STANCE + self.duty / 2.0).rem_euclid(1.0));
        }
        // The wrist gives a little, as the sword's weight lags the arm.
        let give = -self.arm_swing.1 * SWORD_ARM_SHARE * right_leads(2.0 * TRAIL);
        self.posture.plus(motion.wrist(Side::Right, 0.0, give))
    }

    /// Places a foot, given the share of the cycle since it landed.
    fn step(&self, motion: Pose, side: Side, since_landing: f32) -> Pose {
        let swing = ((since_landing - self.duty) / (1.0 - self.duty)).max(0.0);
        let stance = (since_landing / self.duty).min(1.0);
        // The ground carries the foot back all the time, and the swing wins one stride back.
        let strides = hermite(0.0, 1.0, [self.evenness; 2], swing) - (since_landing - self.duty / 2.0);
        let place = self.velocity * self.seconds * strides;
        motion.foot(side, place.x, curve(self.lift, swing), place.z).ankle(
            side,
            curve(self.heel, stance + swing),
            0.0,
        )
    }
}

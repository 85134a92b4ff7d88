//! Two-bone IK. The engine's solver needs a foot to hang from its shin; this one does not.

use glam::{Quat, Vec3};

use crate::animation::rig::{Leg, Pose, Rig, Trs};

/// A straight knee bends forwards, as if it were already this share of a leg ahead.
const KNEE_BIAS: f32 = 0.02;

/// A leg's joints in model space.
#[derive(Debug, Clone, Copy)]
pub struct LegPose {
    pub thigh: Trs,
    pub shin: Trs,
    pub foot: Trs,
    pub ankle: Vec3,
}

impl LegPose {
    pub fn of(leg: &Leg, pose: &Pose) -> Self {
        let (thigh, knee) = (pose.place(leg.thigh), leg.knee.unwrap_or(leg.foot));
        let shin = pose.place_after(knee, (leg.thigh, thigh));
        let foot = pose.place_after(leg.foot, (knee, shin));
        Self { thigh, shin, foot, ankle: foot.point(leg.stump.unwrap_or_default()) }
    }
}

pub struct LegIk {
    pub leg: Leg,
    knee: usize,
    ankle_on_shin: Vec3,
    pub goal: Vec3,
    pub rotation: Quat,
    /// Turns the knee to the left about the leg, in radians.
    pub swivel: f32,
}

impl LegIk {
    /// `goal` and `rotation` are the ankle's, in model space. Make it before moving the hips. `None` without a knee.
    pub fn new(leg: Leg, pose: &Pose, goal: Vec3, rotation: Quat) -> Option<Self> {
        Self::of_placed(leg, &LegPose::of(&leg, pose), goal, rotation)
    }

    pub fn of_placed(leg: Leg, placed: &LegPose, goal: Vec3, rotation: Quat) -> Option<Self> {
        let ankle_on_shin = placed.shin.vector_to_local(placed.ankle - placed.shin.position);
        Some(Self { leg, knee: leg.knee?, ankle_on_shin, goal, rotation, swivel: 0.0 })
    }

    pub fn solve(&self, rig: &Rig, pose: &mut Pose) {
        self.solve_toward(rig.forward(), rig.leg_length, pose);
    }

    /// `front` is the way that the knee goes if it is straight.
    pub fn solve_toward(&self, front: Vec3, leg_length: f32, pose: &mut Pose) {
        self.solve_from(&LegPose::of(&self.leg, pose), front * leg_length, |_| None, pose);
    }

    /// `front` is a leg long. `guide` is told where the knee would go, and may give a point for it to go toward instead.
    /// Gives where it went.
    pub fn solve_from(
        &self,
        placed: &LegPose,
        front: Vec3,
        guide: impl FnOnce(Vec3) -> Option<Vec3>,
        pose: &mut Pose,
    ) -> Option<Vec3> {
        let (hip, ankle) = (placed.thigh.position, placed.shin.point(self.ankle_on_shin));
        let swivel = Quat::from_axis_angle((hip - ankle).normalize_or(Vec3::Y), self.swivel);
        let knee = hip + swivel * (placed.shin.position - hip);
        let bend_toward = |pole: Vec3| bend_to([hip, knee, ankle], self.goal, pole);
        let free = bend_toward((knee - hip).reject_from(ankle - hip) + front * KNEE_BIAS)?;
        let new_knee =
            guide(free).and_then(|point| bend_toward(point - hip + front * KNEE_BIAS)).unwrap_or(free);
        let upper = arc(knee - hip, new_knee - hip) * swivel;
        let shin = upper * (ankle - placed.shin.position);
        let lower = arc(shin, self.goal - new_knee);
        pose.turn_placed(self.leg.thigh, placed.thigh.rotation, upper);
        pose.turn_placed(self.knee, upper * placed.shin.rotation, lower);
        if self.leg.stump.is_none() {
            let mut foot = placed.foot.rotation;
            if pose.skeleton.is_within(self.leg.foot, self.knee) {
                foot = lower * upper * foot;
            } else {
                pose.shift(self.leg.foot, new_knee + lower * shin - placed.ankle);
            }
            pose.turn_placed(self.leg.foot, foot, self.rotation * foot.inverse());
        }
        Some(new_knee)
    }
}

/// Where the middle joint of a limb goes, toward `pole`, for its end to get as near to `goal` as it can.
pub fn bend_to([top, middle, end]: [Vec3; 3], goal: Vec3, pole: Vec3) -> Option<Vec3> {
    let (along, upper, lower) = ((goal - top).try_normalize()?, top.distance(middle), middle.distance(end));
    let span = top.distance(goal).min(upper + lower);
    let down = ((upper * upper - lower * lower + span * span) / (2.0 * span)).min(upper).max(-upper);
    let out = pole.reject_from_normalized(along).normalize_or_zero();
    Some(top + along * down + out * (upper * upper - down * down).max(0.0).sqrt())
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize()
        .zip(to.try_normalize())
        .map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

pub fn aim(pose: &mut Pose, joint: usize, from: Vec3, to: Vec3) {
    pose.turn(joint, arc(from, to));
}

/// Shares a turn, given as an axis with the angle as its length, among the joints.
pub fn bend_spine(spine: &[usize], pose: &mut Pose, turn: Vec3) {
    if turn != Vec3::ZERO {
        spine.iter().for_each(|&joint| pose.turn(joint, Quat::from_scaled_axis(turn / spine.len() as f32)));
    }
}

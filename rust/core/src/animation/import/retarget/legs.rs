//! Retargets the legs. The path of each foot is scaled with the leg, so a planted foot stays planted.

use glam::{Quat, Vec3};

use super::humanoid::limb_frames;
use super::{Frame, Humanoid};
use crate::animation::math::ramp;
use crate::animation::post::LegIk;
use crate::animation::rig::{Leg, Pose, Trs};

/// Shares of a leg: how far ahead of its ankle a foot with no toe joint rolls, and how far behind it a heel is.
const BALL: f32 = 0.16;
const HEEL: f32 = 0.07;
/// A toe joint shows which way its foot points if it is this share of a leg ahead, and within the radians of forward.
const CLEAR_TOE: (f32, f32) = (0.05, 0.8);
/// Between these shares of a leg above the ground, a foot comes free of it and goes where the body is lifted to.
const OFF_GROUND: [f32; 2] = [0.1, 0.35];
/// The most that a rolling foot is left above or below its place, as a share of a leg.
const GIVE: f32 = 0.025;

#[derive(Debug, Clone, Copy)]
pub struct Foot {
    pub knee: usize,
    /// The thigh and the shin together.
    pub leg: f32,
    pub ankle_height: f32,
    /// From the ankle to the joint that it rolls over, in the foot's anatomical axes.
    ball: Vec3,
    yaw: f32,
    /// Where the ankle is in the shin's own space, for a foot that does not hang from it.
    ankle_on_shin: Vec3,
}

impl Foot {
    pub fn of(leg: &Leg, placed: &[Trs], floor: f32) -> Option<Self> {
        let knee = leg.knee.filter(|&knee| knee != leg.foot || leg.stump.is_some())?;
        let ([ankle, toe], shin) = (leg.contacts(|joint| placed[joint]), placed[knee]);
        let length = placed[leg.thigh].position.distance(shin.position) + shin.position.distance(ankle);
        let (ahead, ankle_height) = ((toe - ankle).with_y(0.0), ankle.y - floor);
        let yaw = ahead.x.atan2(ahead.z);
        let (ball, yaw) = if ahead.length() > CLEAR_TOE.0 * length && yaw.abs() < CLEAR_TOE.1 {
            (Vec3::new(0.0, toe.y - ankle.y, ahead.length()), yaw)
        } else {
            (Vec3::new(0.0, -ankle_height, BALL * length), 0.0)
        };
        let ankle_on_shin = shin.vector_to_local(ankle - shin.position);
        Some(Self { knee, leg: length, ankle_height, ball, yaw, ankle_on_shin })
    }

    fn heel(&self) -> Vec3 {
        Vec3::new(0.0, -self.ankle_height, -HEEL * self.leg)
    }
}

pub fn find_frames(leg: &Leg, foot: &Foot, placed: &[Trs], frames: &mut [Quat]) {
    let [ankle, _] = leg.contacts(|joint| placed[joint]);
    for joint in [leg.foot].into_iter().chain(leg.toe) {
        frames[joint] = Quat::from_rotation_y(foot.yaw);
    }
    let joints = [placed[leg.thigh].position, placed[foot.knee].position, ankle];
    [frames[leg.thigh], frames[foot.knee]] = limb_frames(joints, Vec3::NEG_Y, Vec3::NEG_Z);
}

impl Frame<'_> {
    pub(super) fn ankle(&self, side: usize) -> Vec3 {
        self.of.rig.legs[side].contacts(|joint| self.placed[joint])[0] - self.of.origin
    }

    pub(super) fn pelvis(&self) -> Vec3 {
        self.position(self.of.rig.legs[0].thigh).midpoint(self.position(self.of.rig.legs[1].thigh))
    }
}

pub fn turn(source: &Frame, to: &Humanoid, wanted: &mut [Option<Quat>]) {
    for (side, (leg, own)) in source.of.rig.legs.iter().zip(&to.rig.legs).enumerate() {
        wanted[own.foot] = Some(source.rotation(leg.foot));
        wanted[own.thigh] = Some(source.rotation(leg.thigh));
        wanted[to.feet[side].knee] = Some(source.rotation(source.of.feet[side].knee));
        if let Some((toe, own_toe)) = leg.toe.zip(own.toe) {
            wanted[own_toe] = Some(source.rotation(toe));
        }
    }
}

/// Moves the hips and puts the feet where they belong, in a pose that has its rotations. The body is lowered by `sink`.
pub fn place(source: &Frame, to: &Humanoid, sink: f32, pose: &mut Pose) {
    let (from, legs) = (source.of, &to.rig.legs);
    let scale = to.leg / from.leg;
    let soles = Vec3::Y * (to.feet[0].ankle_height - scale * from.feet[0].ankle_height);
    let to_model = |point: Vec3| to.facing * (to.origin + point + soles);
    let thighs = [0, 1].map(|side| pose.position(legs[side].thigh));
    pose.shift(to.hips, to_model(source.pelvis() * scale) - thighs[0].midpoint(thighs[1]));
    let lift = to.volume.depth_in_floor(to, pose).map_or(0.0, |depth| depth.max(-sink));
    pose.shift(to.hips, Vec3::Y * lift);

    let width = source.position(from.rig.legs[0].thigh).distance(source.position(from.rig.legs[1].thigh));
    let widening = (thighs[0].distance(thighs[1]) - scale * width) / 2.0;
    for (side, sign) in [(0, 1.0), (1, -1.0)] {
        let (leg, foot, other) = (legs[side], to.feet[side], from.feet[side]);
        let (turn, ankle) = (source.rotation(from.rig.legs[side].foot), source.ankle(side));
        let (across, ahead) = (turn * Vec3::X, turn * Vec3::Z);
        // A foot of another size lifts its ankle by more or less as it rolls.
        let pivot =
            if ahead.y < 0.0 { foot.ball - other.ball * scale } else { foot.heel() - other.heel() * scale };
        let level = Quat::from_rotation_arc(turn * Vec3::Y, Vec3::Y) * turn;
        let freedom =
            ramp((ankle + turn * other.ball).y.min(ankle.y) / from.leg, OFF_GROUND[0], OFF_GROUND[1]);
        let roll = (level * pivot - turn * pivot) * (1.0 - freedom);
        let goal = ankle * scale + roll + across * sign * widening + Vec3::Y * lift * freedom;
        if !pose.skeleton.is_within(leg.foot, foot.knee) {
            pose.shift(leg.foot, pose.place(foot.knee).point(foot.ankle_on_shin) - pose.position(leg.foot));
        }
        let (hip, mut goal) = (pose.position(leg.thigh), to_model(goal));
        // A nearly straight knee bends far for a small change of length, so a rolling foot gives a little instead.
        let length = hip.distance(leg.contacts(|joint| pose.place(joint))[0]);
        let drop = (length * length - (goal - hip).with_y(0.0).length_squared()).max(0.0).sqrt();
        let give = (GIVE * to.leg).min(2.0 * roll.length());
        goal.y += (hip.y - drop - goal.y).clamp(-give, give);
        let bend = to.facing * source.rotation(other.knee) * Vec3::Z;
        let solver = LegIk::new(leg, pose, goal, pose.place(leg.foot).rotation);
        solver.iter().for_each(|solver| solver.solve_toward(bend, to.leg, pose));
    }
}

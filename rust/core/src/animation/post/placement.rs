//! Takes a leg to where its foot is to go, without straightening or snapping the knee.

use glam::{Affine3A, Quat, Vec3};

use super::two_bone::{LegIk, LegPose};
use crate::animation::math::ramp;
use crate::animation::rig::{Pose, Rig};
use crate::animation::spring::Spring;

/// A straight knee snaps, so a leg yields from the first of these shares of its length, and never reaches the second.
const STRAIGHT: [f32; 2] = [0.965, 0.998];
/// A leg may be as straight as the clips have it, until its foot is this share of a leg from theirs.
const OFF_THE_CLIPS: f32 = 0.15;
/// A foot that is this share of a leg above the ground no longer rolls on it.
const AIRBORNE: f32 = 0.2;
/// The most that a heel rises to keep its toe down, in radians.
const MOST_HEEL_RISE: f32 = 0.7;
/// The share of a foot's twist that its knee follows.
const KNEE_TWIST: f32 = 0.6;
const KNEE_SHARPNESS: f32 = 30.0;
/// In legs a second squared. A knee swings about its leg no more abruptly than this.
const MOST_KNEE_ACCELERATION: f32 = 240.0;

/// Where a leg is to go, in model space.
pub struct Placement {
    pub solver: LegIk,
    /// As the clips have it.
    pub clip: LegPose,
    /// From the ankle.
    pub to_toe: Vec3,
    /// The way that the foot points, and how much of that is not the clips', in radians to the left.
    pub heading: f32,
    pub twist: f32,
    /// Above the ground, in legs.
    pub lift: f32,
}

/// What a knee keeps from one pose to the next.
#[derive(Debug, Clone, Copy, Default)]
pub struct Knee {
    swivel: Spring,
    position: Option<Vec3>,
    velocity: Option<Vec3>,
}

impl Knee {
    pub fn is_idle(&self) -> bool {
        self.swivel.is_zero()
    }

    /// Keeps its motion in model space, as the model turns.
    pub fn carry(&mut self, moved: &Affine3A) {
        [self.position, self.velocity] =
            [self.position, self.velocity].map(|it| Some(moved.transform_vector3(it?)));
    }

    /// Where it can go toward, if `wanted` is further off its course than `most` allows.
    fn limit(&self, wanted: Vec3, most: f32, dt: f32) -> Option<Vec3> {
        let (course, leeway) = (self.position? + self.velocity? * dt, most * dt * dt);
        (dt > 0.0 && course.distance(wanted) > leeway).then(|| course.move_towards(wanted, leeway))
    }
}

impl Placement {
    /// By how much the ankle is further from a hip than the leg will stretch.
    pub fn excess(&self, hip: Vec3) -> f32 {
        let (LegPose { thigh, shin, ankle, .. }, goal) = (self.clip, self.solver.goal);
        let full = thigh.position.distance(shin.position) + shin.position.distance(ankle);
        let (span, own) = (hip.distance(goal), thigh.position.distance(ankle));
        let as_in_clips = 1.0 - ramp(ankle.distance(goal), 0.0, OFF_THE_CLIPS * full);
        let [soft, most] = STRAIGHT.map(|share| share * full + (own - share * full).max(0.0) * as_in_clips);
        if span <= soft * (1.0 + 1e-4) {
            return 0.0;
        }
        span - most + (most - soft) * (-(span - soft) / (most - soft).max(f32::MIN_POSITIVE)).exp()
    }

    /// Gives how far the leg fell short. Unless it `is_guided`, the knee moves as abruptly as the clips do.
    pub fn apply(mut self, rig: &Rig, knee: &mut Knee, is_guided: bool, pose: &mut Pose, dt: f32) -> f32 {
        let placed = LegPose::of(&self.solver.leg, pose);
        let (hip, excess) = (placed.thigh.position, self.excess(placed.thigh.position));
        let reach = hip.distance(self.solver.goal) - excess;
        let heel_rise = (excess > 0.0).then(|| self.raise_heel(hip, excess)).flatten();
        let shortfall = (hip.distance(self.solver.goal) - reach).max(0.0);
        self.solver.goal = self.solver.goal.move_towards(hip, shortfall);
        self.solver.swivel = knee.swivel.follow_one(KNEE_TWIST * self.twist, KNEE_SHARPNESS, dt);
        let guide = |wanted| {
            is_guided.then(|| knee.limit(wanted, MOST_KNEE_ACCELERATION * rig.leg_length, dt)).flatten()
        };
        let position = self.solver.solve_from(&placed, rig.forward() * rig.leg_length, guide, pose);
        if dt > 0.0 {
            (knee.velocity, knee.position) =
                (position.zip(knee.position).map(|(now, before)| (now - before) / dt), position);
        }
        self.solver.leg.toe.zip(heel_rise).into_iter().for_each(|(toe, rise)| pose.turn(toe, rise.inverse()));
        shortfall
    }

    /// A planted foot that trails out of reach rises onto its toe. Gives the foot's turn.
    fn raise_heel(&mut self, hip: Vec3, excess: f32) -> Option<Quat> {
        let (length, ahead) = (
            Some(self.to_toe.length()).filter(|length| *length > 0.0)?,
            Quat::from_rotation_y(self.heading) * Vec3::Z,
        );
        let trails = ramp((hip - self.solver.goal).dot(ahead), 0.0, 2.0 * length)
            * (1.0 - ramp(self.lift, 0.0, AIRBORNE));
        let angle = MOST_HEEL_RISE * (excess / length / MOST_HEEL_RISE).tanh() * trails;
        let rise = Quat::from_axis_angle(Vec3::Y.cross(ahead), angle);
        self.solver.goal += self.to_toe - rise * self.to_toe;
        self.solver.rotation = rise * self.solver.rotation;
        Some(rise)
    }
}

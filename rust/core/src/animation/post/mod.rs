//! The post-process adjusts the pose that the clips give: turned hips, a lean, a squat, the feet, the gaze, the
//! hands, and last a flinch.

mod arm;
mod carriage;
mod feet;
mod foot_lock;
mod foothold;
mod footwork;
mod ground;
mod hand_goals;
mod hands;
mod holds;
mod look;
mod placement;
mod two_bone;

use std::f32::consts::E;

use glam::{Quat, Vec2, Vec3};

pub use self::arm::Arm;
use self::carriage::Carriage;
use self::feet::FootIk;
pub use self::ground::{Ground, GroundHit, GroundHits};
pub use self::hand_goals::HandGoal;
use self::hand_goals::HandGoals;
pub use self::hands::{Grip, HandIk};
use self::holds::Holds;
pub use self::holds::Surface;
use self::look::Look;
pub use self::look::LookLimits;
pub(super) use self::two_bone::LegIk;
use self::two_bone::bend_spine;
use super::math::{ease, move_toward};
use super::rig::{Pose, Rig, Side, Skeleton};
use super::spring::Spring;

/// Radians of lean for each metre per second squared of turning, and the most and the least that it shows.
const LEAN_PER_ACCELERATION: f32 = 0.015;
const MAX_LEAN: f32 = 0.2;
const LEAST_LEAN: f32 = 0.002;
const LEAN_SHARPNESS: f32 = 8.0;
/// Hips that are turned by less than this many radians are left alone.
const LEAST_TWIST: f32 = 0.005;
/// A squat lowers the hips by this share of a leg, and bows the spine by this many radians.
const SQUAT_DEPTH: f32 = 0.33;
const SQUAT_BOW: f32 = 0.45;
const SQUAT_SECONDS: f32 = 0.2;
/// To reach low it bows twice as far, which lowers the shoulders by this share of a leg, for up to this many squats.
const STOOP_PER_SQUAT: f32 = 0.42;
const DEEPEST_STOOP: f32 = 1.6;
/// A flinch bends the spine by this many radians after `1 / FLINCH_SHARPNESS` seconds, and then eases back.
const FLINCH_ANGLE: f32 = 0.4;
const FLINCH_SHARPNESS: f32 = 14.0;
/// The most that the chest, and the head on top of that, are ahead of the hips in a turn, in radians.
const CHEST_LEAD: f32 = 0.85;
const HEAD_LEAD: f32 = 0.55;

/// What the body and the clips are doing, as far as the post-process cares.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct PostInput {
    pub is_alive: bool,
    pub is_on_ground: bool,
    pub is_landing: bool,
    pub squats: bool,
    /// The weight of the gaits on the legs, and the weights that actions leave to the legs and the arms.
    pub striding: f32,
    pub free_legs: f32,
    pub free_arms: [f32; 2],
    pub holds_item: bool,
    pub hands_are_busy: bool,
    /// How far the gait turns the hips to the left, in radians.
    pub twist: f32,
    /// Over the ground, in model space.
    pub velocity: Vec3,
    /// The speed over that of the fastest gait in its direction.
    pub overspeed: f32,
    /// Towards the character's left, in metres per second squared.
    pub turning: f32,
    /// None while no gait moves the feet.
    pub stride: Option<Stride>,
    /// What a traversal holds, and its weight on each hand.
    pub surface: Option<Surface>,
    pub holding: [f32; 2],
}

/// Where the feet are in a gait, by the contacts that were found when its clips were baked.
#[derive(Debug, Clone, Copy)]
pub(in crate::animation) struct Stride {
    /// In seconds, for each foot that is in its swing.
    pub until_landing: [Option<f32>; 2],
    /// How far the body travels over a planted foot, in model space.
    pub stance_length: f32,
}

/// What the character looks at, stands on and reaches for, in model space.
#[derive(Default)]
pub struct Surroundings {
    pub look_target: Option<Vec3>,
    pub look_limits: LookLimits,
    /// None turns foot IK off.
    pub ground: Option<Ground>,
    /// Left, then right.
    pub hand_goals: [Option<HandGoal>; 2],
}

#[derive(Debug, Clone, Default)]
pub struct PostProcess {
    pub hands: HandIk,
    twist: f32,
    lean: f32,
    squat: f32,
    /// 1 while the legs are free to stoop.
    may_stoop: f32,
    carriage: Carriage,
    /// None while it has nothing to do, which keeps a crowd's state small.
    feet: Option<Box<FootIk>>,
    look: Look,
    hand_goals: HandGoals,
    holds: Option<Box<Holds>>,
    /// The way the top of the spine is pushed, with the angle as its length.
    flinch: Spring,
}

impl PostProcess {
    /// `towards_attacker` is in model space.
    pub(super) fn flinch(&mut self, towards_attacker: Vec3) {
        self.flinch.rate =
            -towards_attacker.with_y(0.0).normalize_or_zero() * FLINCH_ANGLE * FLINCH_SHARPNESS * E;
    }

    /// Where foot IK wants to know the ground, in model space.
    pub fn foot_probes(&self) -> [[Vec3; 2]; 2] {
        self.feet.as_ref().map(|feet| feet.probes()).unwrap_or_default()
    }

    /// Forgets where the feet were, as after a teleport or a load.
    pub fn let_go(&mut self) {
        (self.feet, self.carriage, self.holds) = Default::default();
    }

    pub(super) fn leading_foot(&self, rig: &Rig, velocity: Vec3) -> Option<Side> {
        self.feet.as_ref()?.footwork.leading_foot(rig, velocity)
    }

    pub(super) fn gait_velocity(&self, velocity: Vec2) -> Vec2 {
        self.carriage.gait_velocity(velocity)
    }

    pub(super) fn stride_scale(&self) -> f32 {
        self.carriage.stride_scale()
    }

    fn are_feet_idle(&self) -> bool {
        self.feet.as_ref().is_none_or(|feet| feet.is_idle())
    }

    /// Whether `apply` has nothing to do.
    pub(super) fn is_idle(&self) -> bool {
        [self.twist, self.lean, self.squat] == [0.0; 3]
            && self.flinch.is_zero()
            && self.carriage.is_idle()
            && self.are_feet_idle()
            && self.look.is_idle()
            && self.hands.is_idle()
            && self.hand_goals.is_idle()
            && self.holds.is_none()
    }

    pub(super) fn advance(
        &mut self,
        rig: &Rig,
        skeleton: &Skeleton,
        input: &PostInput,
        around: &Surroundings,
        dt: f32,
    ) {
        let twist = input.twist * input.striding;
        self.twist = if twist.abs() < LEAST_TWIST { 0.0 } else { twist };
        let lean = (input.turning * LEAN_PER_ACCELERATION).clamp(-MAX_LEAN, MAX_LEAN) * input.striding;
        let is_upright = self.lean.abs().max(lean.abs()) < LEAST_LEAN;
        self.lean = if is_upright { 0.0 } else { ease(self.lean, lean, LEAN_SHARPNESS, dt) };
        self.squat = move_toward(self.squat, (input.squats && input.is_on_ground).into(), dt / SQUAT_SECONDS);
        self.may_stoop =
            move_toward(self.may_stoop, input.is_on_ground.into(), dt / SQUAT_SECONDS).min(input.free_legs);
        let ground = around.ground.and_then(|ground| ground.checked(rig, input.velocity, dt));
        if around.ground.is_some() && ground.is_none() {
            self.let_go();
        }
        self.carriage.advance(rig, input, ground.as_ref().filter(|_| rig.can_step()), dt);
        if ground.is_some() || !self.are_feet_idle() {
            self.feet.get_or_insert_default().advance(rig, input, ground.as_ref(), dt);
        } else {
            self.feet = None;
        }
        self.look.advance(rig, around.look_target.filter(|_| input.is_alive), around.look_limits, dt);
        self.hands.advance(rig, input.is_alive, input.free_arms, input.hands_are_busy, dt);
        let arms = || Some([Arm::of(rig, skeleton, Side::Left)?, Arm::of(rig, skeleton, Side::Right)?]);
        self.hand_goals.advance(if input.is_alive { around.hand_goals } else { [None; 2] }, arms, dt);
        self.holds = input.surface.and_then(|surface| {
            let mut holds = self.holds.take().or_else(|| Some(Holds::new(arms()?, surface).into()))?;
            holds.advance(surface, input.holding, dt);
            Some(holds)
        });
        self.flinch.follow(Vec3::ZERO, FLINCH_SHARPNESS, dt);
    }

    pub(super) fn apply(&mut self, rig: &Rig, pose: &mut Pose) {
        if self.is_idle() {
            return;
        }
        let turn_body = |pose: &mut Pose, pivot: Vec3, turn: Quat| {
            rig.body_roots(pose.skeleton).for_each(|root| pose.turn_about(root, pivot, turn));
        };
        let (yaw, trail) = (self.twist + self.carriage.trail(), self.carriage.trail());
        if yaw != 0.0 {
            // The node turns about its origin, wherever the hips are.
            turn_body(pose, Vec3::ZERO, Quat::from_rotation_y(yaw));
            // The chest and the head lead a turn.
            let leads = [CHEST_LEAD, HEAD_LEAD].map(|most| most * (trail / (CHEST_LEAD + HEAD_LEAD)).tanh());
            bend_spine(&rig.spine, pose, Vec3::NEG_Y * (self.twist + leads[0]));
            bend_spine(rig.head.as_slice(), pose, Vec3::NEG_Y * leads[1]);
        }
        let stoop = (self.hand_goals.stoop(pose) / (STOOP_PER_SQUAT * rig.leg_length)).min(DEEPEST_STOOP)
            * self.may_stoop;
        let drop = SQUAT_DEPTH * rig.leg_length * (self.squat + stoop) + self.carriage.give();
        let bends_legs = !self.are_feet_idle() || !self.carriage.is_idle() || drop != 0.0;
        let placements =
            bends_legs.then(|| self.feet.get_or_insert_default().plan(rig, pose, &self.carriage)).flatten();
        let lean = Vec3::Y.cross(rig.left() * self.lean + self.carriage.lean());
        if lean != Vec3::ZERO {
            turn_body(pose, rig.centre, Quat::from_scaled_axis(lean));
        }
        let bow = SQUAT_BOW * (drop / (SQUAT_DEPTH * rig.leg_length) + stoop);
        bend_spine(&rig.spine, pose, rig.left() * bow);
        placements
            .zip(self.feet.as_mut())
            .into_iter()
            .for_each(|(placements, feet)| feet.apply(rig, pose, placements, drop));
        self.look.apply(rig, pose);
        self.hands.aim(rig, pose);
        bend_spine(
            if rig.spine.is_empty() { rig.hips.as_slice() } else { &rig.spine },
            pose,
            Vec3::Y.cross(self.flinch.value),
        );
        self.holds.iter_mut().for_each(|holds| holds.apply(rig, pose));
        self.hand_goals.apply(rig, pose);
        self.hands.place_item(rig, pose);
    }
}

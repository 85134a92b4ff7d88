//! The post-process adjusts the pose that the clips give: turned hips, a lean, a squat, the feet, the gaze, the
//! hands, and last a flinch.

mod arm;
mod feet;
mod hands;
mod look;
mod two_bone;

use std::f32::consts::E;

use glam::{Quat, Vec3};

use self::feet::FootIk;
pub use self::feet::{GroundHit, GroundHits};
pub use self::hands::{Grip, HandIk};
use self::look::Look;
pub use self::look::LookLimits;
pub(super) use self::two_bone::LegIk;
use self::two_bone::bend_spine;
use super::math::{ease, move_toward};
use super::rig::{Pose, Rig};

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
/// A flinch bends the spine by this many radians after `1 / FLINCH_SHARPNESS` seconds, and then eases back.
const FLINCH_ANGLE: f32 = 0.4;
const FLINCH_SHARPNESS: f32 = 14.0;
const FLINCH_OVER: f32 = 1e-3;

/// What the clips are doing, as far as the post-process cares.
pub(super) struct PostInput {
    pub is_alive: bool,
    pub is_on_ground: bool,
    pub squats: bool,
    /// The weight of the gaits on the legs, and the weight that actions leave to the arms.
    pub striding: f32,
    pub free_arms: f32,
    pub hands_are_busy: bool,
    /// How far the gait turns the hips to the left, in radians.
    pub twist: f32,
    /// Over the ground, in model space.
    pub speed: f32,
    /// Towards the character's left, in metres per second squared.
    pub turning: f32,
}

/// What the character looks at and stands on, in model space.
#[derive(Default)]
pub struct Surroundings<'a> {
    pub look_target: Option<Vec3>,
    pub look_limits: LookLimits,
    /// What lies under each of `PostProcess::foot_contacts`. None turns foot IK off.
    pub ground: Option<&'a GroundHits>,
}

#[derive(Debug, Clone, Default)]
pub struct PostProcess {
    pub hands: HandIk,
    twist: f32,
    lean: f32,
    squat: f32,
    feet: FootIk,
    look: Look,
    /// The way the top of the spine is pushed, with the angle as its length, and how fast that changes.
    flinch: Vec3,
    flinch_rate: Vec3,
}

impl PostProcess {
    /// `towards_attacker` is in model space.
    pub(super) fn flinch(&mut self, towards_attacker: Vec3) {
        self.flinch_rate =
            -towards_attacker.with_y(0.0).normalize_or_zero() * FLINCH_ANGLE * FLINCH_SHARPNESS * E;
    }

    /// The ankle and toe of each foot in the last pose, before foot IK, in model space.
    pub fn foot_contacts(&self) -> [[Vec3; 2]; 2] {
        self.feet.contacts
    }

    /// Whether `apply` has nothing to do.
    pub(super) fn is_idle(&self) -> bool {
        [self.twist, self.lean, self.squat] == [0.0; 3]
            && self.flinch == Vec3::ZERO
            && self.feet.is_idle()
            && self.look.is_idle()
            && self.hands.is_idle()
    }

    pub(super) fn advance(&mut self, rig: &Rig, input: &PostInput, around: &Surroundings, dt: f32) {
        let twist = input.twist * input.striding;
        self.twist = if twist.abs() < LEAST_TWIST { 0.0 } else { twist };
        let lean = (input.turning * LEAN_PER_ACCELERATION).clamp(-MAX_LEAN, MAX_LEAN) * input.striding;
        let is_upright = self.lean.abs().max(lean.abs()) < LEAST_LEAN;
        self.lean = if is_upright { 0.0 } else { ease(self.lean, lean, LEAN_SHARPNESS, dt) };
        self.squat = move_toward(self.squat, (input.squats && input.is_on_ground).into(), dt / SQUAT_SECONDS);
        let ground = around.ground.map(|hits| if input.is_on_ground { hits } else { &[[None; 2]; 2] });
        self.feet.advance(rig, ground, input.speed, dt);
        self.look.advance(rig, around.look_target.filter(|_| input.is_alive), around.look_limits, dt);
        self.hands.advance(rig, input.is_alive, input.free_arms, input.hands_are_busy, dt);
        self.spring_back(dt);
    }

    /// One exact step of a critically damped spring.
    fn spring_back(&mut self, dt: f32) {
        if self.flinch.length() + self.flinch_rate.length() < FLINCH_OVER {
            (self.flinch, self.flinch_rate) = (Vec3::ZERO, Vec3::ZERO);
            return;
        }
        let (push, decay) =
            (self.flinch_rate + self.flinch * FLINCH_SHARPNESS, (-FLINCH_SHARPNESS * dt).exp());
        self.flinch = (self.flinch + push * dt) * decay;
        self.flinch_rate = (self.flinch_rate - push * FLINCH_SHARPNESS * dt) * decay;
    }

    pub(super) fn apply(&mut self, rig: &Rig, pose: &mut Pose) {
        if self.is_idle() {
            return;
        }
        if self.twist != 0.0 || self.lean != 0.0 {
            let turn = Quat::from_scaled_axis(Vec3::Y.cross(rig.left()) * self.lean)
                * Quat::from_rotation_y(self.twist);
            rig.body_roots(pose.skeleton).for_each(|root| pose.turn_about(root, rig.centre, turn));
            bend_spine(&rig.spine, pose, Vec3::NEG_Y * self.twist);
        }
        bend_spine(&rig.spine, pose, rig.left() * SQUAT_BOW * self.squat);
        self.feet.apply(rig, pose, SQUAT_DEPTH * rig.leg_length * self.squat);
        self.look.apply(rig, pose);
        self.hands.aim(rig, pose);
        bend_spine(
            if rig.spine.is_empty() { rig.hips.as_slice() } else { &rig.spine },
            pose,
            Vec3::Y.cross(self.flinch),
        );
        self.hands.place_item(rig, pose);
    }
}

//! Adjusts the pose that the clips give: turned hips, a lean, a squat, placed feet, a gaze, and last a flinch.

use std::f32::consts::E;

use glam::{Quat, Vec3};

use super::easing::{ease, move_toward};
use super::footing::{Footing, Ground};
use super::hold::Hold;
use super::look::{Look, LookLimits};
use super::playback::{Playback, State};
use super::rig::Rig;
use super::skeleton::Pose;
use super::stance::Stance;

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
/// A flinch bends the spine by this many radians after `1 / FLINCH_SHARPNESS` seconds, and then eases back.
const FLINCH_ANGLE: f32 = 0.4;
const FLINCH_SHARPNESS: f32 = 14.0;
const FLINCH_OVER: f32 = 1e-3;

pub struct PostureInput<'a> {
    pub playback: &'a Playback,
    pub stance: &'a Stance,
    /// Over the ground, in model space.
    pub speed: f32,
    /// Towards the character's left, in metres per second squared.
    pub turning: f32,
    pub surroundings: &'a Surroundings,
}

/// What the character looks at and stands on.
#[derive(Default)]
pub struct Surroundings {
    /// In model space.
    pub look_target: Option<Vec3>,
    pub look_limits: LookLimits,
    /// What lies under each of `Posture::foot_contacts`.
    pub ground: [[Option<Ground>; 2]; 2],
}

#[derive(Debug, Clone, Default)]
pub struct Posture {
    pub hold: Hold,
    /// 1 in the move state, fading to 0 in the others.
    moving: f32,
    twist: f32,
    lean: f32,
    squat: f32,
    footing: Footing,
    look: Look,
    /// The way the top of the spine is pushed, with the angle as its length, and how fast that changes.
    flinch: Vec3,
    flinch_rate: Vec3,
}

impl Posture {
    /// `towards_attacker` is in model space.
    pub fn flinch(&mut self, towards_attacker: Vec3) {
        self.flinch_rate =
            -towards_attacker.with_y(0.0).normalize_or_zero() * FLINCH_ANGLE * FLINCH_SHARPNESS * E;
    }

    /// The ankle and toe of each foot when the posture was last applied, in model space.
    pub fn foot_contacts(&self) -> [[Vec3; 2]; 2] {
        self.footing.contacts
    }

    /// Whether it would leave a pose as it is.
    pub fn is_neutral(&self) -> bool {
        [self.twist, self.lean, self.squat] == [0.0; 3]
            && self.flinch == Vec3::ZERO
            && self.footing.is_level()
            && self.look.is_idle()
            && self.hold.is_idle()
    }

    pub fn advance(&mut self, rig: &Rig, input: &PostureInput, dt: f32) {
        let (playback, state) = (input.playback, input.playback.state());
        let is_on_ground = matches!(state, State::Move | State::Land);
        self.moving = move_toward(self.moving, (state == State::Move).into(), dt / state.fade_in());
        let striding = self.moving * playback.free_legs();
        let twist = playback.gait.twist * striding;
        self.twist = if twist.abs() < LEAST_TWIST { 0.0 } else { twist };
        let lean = (input.turning * LEAN_PER_ACCELERATION).clamp(-MAX_LEAN, MAX_LEAN);
        let is_upright = self.lean.abs().max((lean * striding).abs()) < LEAST_LEAN;
        self.lean = if is_upright { 0.0 } else { ease(self.lean, lean * striding, LEAN_SHARPNESS, dt) };
        let squats = input.stance.squats[usize::from(playback.gait.rate > 0.0)] && is_on_ground;
        self.squat = move_toward(self.squat, squats.into(), dt / Playback::STANCE_FADE);
        let Surroundings { look_target, look_limits, ground } = *input.surroundings;
        self.footing.advance(rig, if is_on_ground { ground } else { Default::default() }, input.speed, dt);
        self.look.advance(rig, look_target.filter(|_| state != State::Death), look_limits, dt);
        self.hold.advance(rig, playback, dt);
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

    /// Reads and changes only the rig's `posed_joints`, and its upper body while it holds an item.
    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose) {
        self.hold.overlay(pose);
        if self.twist != 0.0 || self.lean != 0.0 {
            let turn = Quat::from_scaled_axis(Vec3::Y.cross(rig.left()) * self.lean)
                * Quat::from_rotation_y(self.twist);

            rig.body_roots(pose.skeleton).for_each(|root| pose.turn_about(root, rig.centre, turn));
            bend_spine(&rig.spine, pose, Vec3::NEG_Y * self.twist);
        }
        bend_spine(&rig.spine, pose, rig.left() * SQUAT_BOW * self.squat);
        self.footing.apply(rig, pose, SQUAT_DEPTH * rig.leg_length * self.squat);
        self.look.apply(rig, pose);
        self.hold.aim(rig, pose);
        bend_spine(
            if rig.spine.is_empty() { rig.hips.as_slice() } else { &rig.spine },
            pose,
            Vec3::Y.cross(self.flinch),
        );
        self.hold.place_item(rig, pose);
    }
}

/// Shares a turn, given as an axis with the angle as its length, among the joints.
pub fn bend_spine(spine: &[usize], pose: &mut Pose, turn: Vec3) {
    if turn != Vec3::ZERO {
        spine.iter().for_each(|&joint| pose.turn(joint, Quat::from_scaled_axis(turn / spine.len() as f32)));
    }
}

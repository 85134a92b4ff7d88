//! Holds an item with its barrel on the target and the off hand on its grip.
//!
//! An item's -Z is its barrel, its +Y is up, and its origin is in the fist. Figures are for the right hand.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::arm::Arm;
use super::two_bone::{aim, bend_spine};
use crate::animation::math::move_toward;
use crate::animation::rig::{Pose, Rig, Side, Skeleton, Trs};

/// Seconds in which the aim comes and goes.
const FADE: f32 = 0.15;
/// A target further round than this many radians is not aimed at: the item points straight ahead.
const WIDEST_AIM: f32 = 1.5;
/// With no clip, the chest turns this many radians to the right of the aim, which brings the off hand forward,
/// and the fist goes here: from the shoulder, in the item's axes and in lengths of the arm.
const BLADING: f32 = 0.6;
const FIST_FROM_SHOULDER: Vec3 = vec3(-0.1, -0.3, -0.68);
/// The way the right elbow points, in the item's axes. The left one mirrors it.
const ELBOW: Vec3 = vec3(0.5, -0.85, 0.0);
/// The off hand cups the item from below: turned to the right and rolled palm up, in radians.
const CUP_YAW: f32 = -0.7;
const CUP_ROLL: f32 = 1.2;

#[derive(Debug, Clone, Copy)]
pub struct Grip {
    pub side: Side,
    /// Without a clip to hold it by, an item that aims is posed by IK alone.
    pub has_clip: bool,
    pub aims: bool,
    /// The end of the barrel, and where the off hand goes, in the item's axes and the model's units.
    pub muzzle: Vec3,
    pub off_hand: Option<Vec3>,
}

#[derive(Debug, Clone, Default)]
pub struct HandIk {
    /// In model space.
    pub target: Option<Vec3>,
    /// Where the item was when the pose was last made, in model space.
    pub item: Option<Trs>,
    held: Option<Grip>,
    /// The arm that holds it, and the other.
    arms: [Option<Arm>; 2],
    is_left_handed: bool,
    /// Actions, layers and death take those arms back.
    weights: [f32; 2],
    aiming: f32,
    /// 1 when it aims at `last_target`, and 0 when straight ahead.
    tracking: f32,
    last_target: Vec3,
}

impl HandIk {
    pub fn is_holding(&self) -> bool {
        self.held.is_some()
    }

    /// Whether a clip or the aim keeps the arms on an item.
    pub fn is_posing(&self) -> bool {
        self.held.is_some_and(|item| item.has_clip || item.aims)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.held.is_none() && self.aiming == 0.0
    }

    /// Takes up an item, or puts it away.
    pub fn take(&mut self, item: Option<Grip>, rig: &Rig, skeleton: &Skeleton) {
        let is_left_handed = item.map_or(self.is_left_handed, |item| item.side == Side::Left);
        if self.is_idle() || is_left_handed != self.is_left_handed {
            let sides = if is_left_handed { Side::BOTH } else { [Side::Right, Side::Left] };
            *self = Self {
                arms: sides.map(|side| Arm::of(rig, skeleton, side)),
                is_left_handed,
                ..Self::default()
            };
        }
        self.held = item;
    }

    /// `free_arms` are the weights left to it, on the left and the right. The hands let go of the aim while they are `busy`.
    pub(super) fn advance(&mut self, rig: &Rig, is_alive: bool, free_arms: [f32; 2], busy: bool, dt: f32) {
        if self.is_idle() {
            return;
        }
        let held_in = usize::from(!self.is_left_handed);
        let main = move_toward(self.weights[0], is_alive.into(), dt / FADE).min(free_arms[held_in]);
        self.weights = [main, main.min(free_arms[1 - held_in])];
        let aims = self.held.is_some_and(|item| item.aims) && !busy;
        self.aiming = move_toward(self.aiming, aims.into(), dt / FADE);
        let target =
            self.target.filter(|target| target.with_y(0.0).angle_between(rig.forward()) < WIDEST_AIM);
        self.tracking = move_toward(self.tracking, target.is_some().into(), dt / FADE);
        self.last_target = target.unwrap_or(self.last_target);
    }

    /// Turns the chest, the arms and the head so that the barrel points at the target.
    pub(super) fn aim(&self, rig: &Rig, pose: &mut Pose) {
        let [weight, off_weight] = self.weights.map(|weight| weight * self.aiming);
        let ([Some(main), off], true) = (self.arms, weight > 0.0) else { return };
        let mirror = vec3(if self.is_left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
        let toward = |from: Vec3| {
            let to_target = (self.last_target - from).normalize_or_zero();
            rig.forward().lerp(to_target, self.tracking).normalize_or(rig.forward())
        };
        let pointing = |from: Vec3| {
            let direction = toward(from);
            Quat::from_euler(
                EulerRot::YXZ,
                (-direction.x).atan2(-direction.z),
                direction.y.clamp(-1.0, 1.0).asin(),
                0.0,
            )
        };
        let has_clip = self.held.is_none_or(|item| item.has_clip || !item.aims);
        let grip = main.grip(pose);
        let now = match off.filter(|_| !has_clip) {
            Some(off) => {
                let across = (pose.position(off.shoulder) - pose.position(main.shoulder)) * mirror.x;
                Quat::from_rotation_y(BLADING * mirror.x) * across.cross(Vec3::Y).normalize_or(rig.forward())
            }
            None if has_clip => grip.rotation * Vec3::NEG_Z,
            None => rig.forward(),
        };
        bend_spine(
            &rig.spine,
            pose,
            Quat::from_rotation_arc(now, toward(grip.position)).to_scaled_axis() * weight,
        );

        let shoulder = pose.position(main.shoulder);
        let position = if has_clip {
            main.grip(pose).position
        } else {
            shoulder + pointing(shoulder) * (FIST_FROM_SHOULDER * mirror) * main.length
        };
        // The barrel passes above the fist.
        let bore = self.held.map_or(Vec3::ZERO, |item| item.muzzle.with_z(0.0));
        let rotation = pointing(position + pointing(position) * bore);
        main.reach(
            pose,
            Trs { position, rotation, ..grip },
            (!has_clip).then(|| rotation * (ELBOW * mirror)),
            weight,
        );
        if let Some((off, off_hand)) = off.zip(self.held.and_then(|item| item.off_hand)) {
            support(pose, off, main.grip(pose), off_hand, mirror.x, off_weight);
        }
        if let Some(head) = rig.head {
            let place = pose.place(head);
            let gaze = place.rotation * rig.gaze;
            aim(pose, head, gaze, gaze.lerp(rotation * Vec3::NEG_Z, weight));
        }
    }

    /// Notes where the finished pose has the item. With no arm, the item floats in front of the chest.
    pub(super) fn place_item(&mut self, rig: &Rig, pose: &Pose) {
        const ARMLESS: Vec3 = vec3(0.0, 1.3, -0.4);
        self.item = self.held.map(|_| match self.arms[0] {
            Some(arm) => arm.grip(pose),
            None => {
                let rotation = rig.facing_to_model() * Quat::from_rotation_y(std::f32::consts::PI);
                Trs { position: rig.centre + rotation * ARMLESS * rig.leg_length, rotation, scale: Vec3::ONE }
            }
        });
    }
}

/// Puts the off hand on the item. A short arm holds it further back. `mirror` is -1 for the right hand.
fn support(pose: &mut Pose, arm: Arm, item: Trs, mut grip: Vec3, mirror: f32, weight: f32) {
    const SLIDES: usize = 3;
    let cup = Quat::from_euler(EulerRot::YXZ, CUP_YAW * mirror, 0.0, CUP_ROLL * mirror);
    let on_item = |position: Vec3| item * Trs { position, rotation: cup, scale: Vec3::ONE };
    for _ in 0..SLIDES {
        grip.z = move_toward(grip.z, 0.0, arm.shortfall(pose, on_item(grip)));
    }
    arm.reach(pose, on_item(grip), Some(item.rotation * ELBOW.with_x(-ELBOW.x * mirror)), weight);
}

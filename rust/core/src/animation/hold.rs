//! Holds an item: its clips on the upper body, its barrel on the target, and the off hand on its grip.
//!
//! An item's -Z is its barrel, its +Y is up, and its origin is in the right fist.

use std::rc::Rc;

use glam::{EulerRot, Quat, Vec3, vec3};

use super::arm::Arm;
use super::clip::Clip;
use super::easing::move_toward;
use super::playback::{Playback, State};
use super::posture::bend_spine;
use super::reach::aim;
use super::rig::Rig;
use super::skeleton::{Pose, Skeleton, Trs};

/// Seconds from one pose to the next. A short gesture takes this share of its length instead.
const FADE: f32 = 0.15;
const GESTURE_FADE_SHARE: f32 = 0.2;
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

#[derive(Debug, Clone, Default)]
pub struct HoldStyle {
    /// It loops. Without one, an item that aims is posed by IK alone.
    pub clip: Option<Rc<Clip>>,
    pub aims: bool,
    /// The end of the barrel, and where the off hand goes, in the item's axes and the model's units.
    pub muzzle: Vec3,
    pub off_hand: Option<Vec3>,
}

/// A clip that plays once in place of the hold's.
#[derive(Debug, Clone)]
pub struct Gesture {
    pub clip: Rc<Clip>,
    pub seconds: f32,
    pub elapsed: f32,
    /// The hands follow the clip, as in a reload, and do not keep the aim and the grip.
    pub frees_hands: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Hold {
    /// In model space.
    pub target: Option<Vec3>,
    /// Where the item was when the pose was last made, in model space.
    pub item: Option<Trs>,
    style: Option<HoldStyle>,
    gesture: Option<Gesture>,
    /// Left, then right.
    arms: [Option<Arm>; 2],
    /// Each upper-body joint, with the rotation that it last showed and the one that it fades from.
    joints: Vec<(usize, Option<Quat>, Option<Quat>)>,
    fade_left: f32,
    fade_time: f32,
    time: f32,
    /// Actions and death take the arms back.
    weight: f32,
    aiming: f32,
    /// 1 when it aims at `last_target`, and 0 when straight ahead.
    tracking: f32,
    last_target: Vec3,
}

impl Hold {
    pub fn is_idle(&self) -> bool {
        self.style.is_none() && self.fade_left == 0.0
    }

    /// Takes up an item, or puts it away.
    pub fn take(&mut self, style: Option<HoldStyle>, rig: &Rig, skeleton: &Skeleton) {
        if self.is_idle() {
            let rest = skeleton.rest_pose();
            let arms = [0, 1].map(|side| Arm::find(rig, &rest, *rig.hands.get(side)?));
            let joints = rig.upper_body_joints(skeleton).map(|joint| (joint, None, None)).collect();
            *self = Self { arms, joints, ..Self::default() };
        }
        (self.style, self.gesture) = (style, None);
        self.start_fade(FADE);
    }

    pub fn play(&mut self, gesture: Option<Gesture>) {
        if let Some(seconds) = gesture.as_ref().or(self.gesture.as_ref()).map(|gesture| gesture.seconds) {
            self.start_fade(FADE.min(seconds * GESTURE_FADE_SHARE));
        }
        self.gesture = gesture;
    }

    pub(super) fn advance(&mut self, rig: &Rig, playback: &Playback, dt: f32) {
        if self.is_idle() {
            return;
        }
        self.time += dt;
        self.fade_left = (self.fade_left - dt).max(0.0);
        if let Some(gesture) = &mut self.gesture {
            gesture.elapsed += dt;
            if gesture.elapsed >= gesture.seconds {
                self.play(None);
            }
        }
        let free = 1.0 - playback.upper_body.weight.max(playback.full_body.weight);
        let is_alive = playback.state() != State::Death;
        self.weight = move_toward(self.weight, is_alive.into(), dt / FADE).min(free);
        let aims = self.style.as_ref().is_some_and(|style| style.aims)
            && !self.gesture.as_ref().is_some_and(|gesture| gesture.frees_hands);
        self.aiming = move_toward(self.aiming, aims.into(), dt / FADE);
        let target =
            self.target.filter(|target| target.with_y(0.0).angle_between(rig.forward()) < WIDEST_AIM);
        self.tracking = move_toward(self.tracking, target.is_some().into(), dt / FADE);
        self.last_target = target.unwrap_or(self.last_target);
    }

    /// Lays the item's clip over the upper body.
    pub(super) fn overlay(&mut self, pose: &mut Pose) {
        if self.is_idle() {
            return;
        }
        let gesture = self.gesture.as_ref().map(|gesture| (&gesture.clip, gesture.elapsed / gesture.seconds));
        let held = self.style.as_ref().and_then(|style| style.clip.as_ref());
        let playing = gesture.or(held.map(|clip| (clip, (self.time / clip.length).fract())));
        let fading = if self.fade_left > 0.0 { self.fade_left / self.fade_time } else { 0.0 };
        for (joint, shown, before) in &mut self.joints {
            let rotation = &mut pose.locals[*joint].rotation;
            let wanted = playing.map_or(*rotation, |(clip, phase)| {
                clip.local(*joint, phase * clip.intervals as f32).rotation
            });
            let faded = *shown.insert(wanted.lerp(before.unwrap_or(*rotation), fading));
            *rotation = rotation.lerp(faded, self.weight);
        }
    }

    /// Turns the chest, the arms and the head so that the barrel points at the target.
    pub(super) fn aim(&self, rig: &Rig, pose: &mut Pose) {
        let weight = self.aiming * self.weight;
        let ([left, Some(right)], true) = (self.arms, weight > 0.0 && !self.is_idle()) else { return };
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
        let has_clip = self.style.as_ref().is_none_or(|style| style.clip.is_some() || !style.aims);
        let grip = right.grip(pose);
        let now = match left.filter(|_| !has_clip) {
            Some(left) => {
                let across = pose.position(left.shoulder) - pose.position(right.shoulder);
                Quat::from_rotation_y(BLADING) * across.cross(Vec3::Y).normalize_or(rig.forward())
            }
            None if has_clip => grip.rotation * Vec3::NEG_Z,
            None => rig.forward(),
        };
        bend_spine(
            &rig.spine,
            pose,
            Quat::from_rotation_arc(now, toward(grip.position)).to_scaled_axis() * weight,
        );

        let shoulder = pose.position(right.shoulder);
        let position = if has_clip {
            right.grip(pose).position
        } else {
            shoulder + pointing(shoulder) * FIST_FROM_SHOULDER * right.length
        };
        // The barrel passes above the fist.
        let bore = self.style.as_ref().map_or(Vec3::ZERO, |style| style.muzzle.with_z(0.0));
        let rotation = pointing(position + pointing(position) * bore);
        right.reach(pose, Trs { position, rotation, ..grip }, (!has_clip).then(|| rotation * ELBOW), weight);
        if let Some((left, off_hand)) = left.zip(self.style.as_ref().and_then(|style| style.off_hand)) {
            support(pose, left, right.grip(pose), off_hand, weight);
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
        self.item = self.style.as_ref().map(|_| match self.arms[1] {
            Some(arm) => arm.grip(pose),
            None => {
                let rotation = rig.facing_to_model() * Quat::from_rotation_y(std::f32::consts::PI);
                Trs { position: rig.centre + rotation * ARMLESS * rig.leg_length, rotation, scale: Vec3::ONE }
            }
        });
    }

    fn start_fade(&mut self, seconds: f32) {
        (self.fade_left, self.fade_time) = (seconds, seconds);
        self.joints.iter_mut().for_each(|(_, shown, before)| *before = *shown);
    }
}

/// Puts the off hand on the item. A short arm holds it further back.
fn support(pose: &mut Pose, arm: Arm, item: Trs, mut grip: Vec3, weight: f32) {
    const SLIDES: usize = 3;
    let cup = Quat::from_euler(EulerRot::YXZ, CUP_YAW, 0.0, CUP_ROLL);
    let on_item = |position: Vec3| item * Trs { position, rotation: cup, scale: Vec3::ONE };
    for _ in 0..SLIDES {
        grip.z = move_toward(grip.z, 0.0, arm.shortfall(pose, on_item(grip)));
    }
    arm.reach(pose, on_item(grip), Some(item.rotation * ELBOW.with_x(-ELBOW.x)), weight);
}

//! Turns the spine and the head towards a point.

use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::animation::math::ease;
use crate::animation::rig::{Pose, Rig};

const SHARPNESS: f32 = 10.0;
/// The spine's share of the turn, and the neck's share of what the spine leaves.
const SPINE_SHARE: f32 = 0.4;
const NECK_SHARE: f32 = 0.5;

/// How far the character looks from straight ahead, either way, in radians.
#[derive(Debug, Clone, Copy, Default)]
pub struct LookLimits {
    pub yaw: f32,
    pub pitch: f32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Look {
    weight: f32,
    /// To the left, and up.
    angles: Vec2,
    /// Where the head was on the last frame, in model space.
    head: Option<Vec3>,
}

fn angles_of(rig: &Rig, direction: Vec3) -> Vec2 {
    let direction = rig.facing_to_model().inverse() * direction;
    Vec2::new(direction.x.atan2(direction.z), direction.y.atan2(direction.xz().length()))
}

/// The turn in model space that takes a gaze from one pair of angles to another, without rolling the head.
fn turn_between(rig: &Rig, from: Vec2, to: Vec2) -> Quat {
    let towards =
        |angles: Vec2| rig.facing_to_model() * Quat::from_euler(EulerRot::YXZ, angles.x, -angles.y, 0.0);
    towards(to) * towards(from).inverse()
}

impl Look {
    pub fn is_idle(&self) -> bool {
        self.weight == 0.0
    }

    /// `target` is in model space.
    pub fn advance(&mut self, rig: &Rig, target: Option<Vec3>, limits: LookLimits, dt: f32) {
        let target = target.filter(|target| target.is_finite() && rig.head.is_some());
        self.weight = ease(self.weight, target.is_some().into(), SHARPNESS, dt);
        if let (Some(target), Some(head)) = (target, self.head) {
            let limits = Vec2::new(limits.yaw.max(0.0), limits.pitch.max(0.0));
            let wanted = angles_of(rig, target - head).clamp(-limits, limits);
            self.angles =
                Vec2::from_array([0, 1].map(|axis| ease(self.angles[axis], wanted[axis], SHARPNESS, dt)));
        } else if self.is_idle() {
            *self = Self::default();
        }
    }

    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose) {
        let Some(head) = rig.head.filter(|_| !self.is_idle()) else { return };
        let each = turn_between(
            rig,
            Vec2::ZERO,
            self.angles * self.weight * SPINE_SHARE / rig.spine.len().max(1) as f32,
        );
        rig.spine.iter().for_each(|&joint| pose.turn(joint, each));
        let gaze = angles_of(rig, pose.place(head).rotation * rig.gaze);
        let remaining = turn_between(rig, gaze, gaze.lerp(self.angles, self.weight));
        let neck = pose.skeleton.joints[head]
            .parent
            .filter(|neck| rig.spine.last().is_some_and(|chest| neck > chest));
        let by_neck = neck.map_or(Quat::IDENTITY, |_| Quat::IDENTITY.slerp(remaining, NECK_SHARE));
        neck.into_iter().for_each(|neck| pose.turn(neck, by_neck));
        pose.turn(head, remaining * by_neck.inverse());
        self.head = Some(pose.position(head));
    }
}

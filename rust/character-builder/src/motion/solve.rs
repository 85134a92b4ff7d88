//! Turns a pose's controls into bone rotations.

use super::pose::Control;
use super::{Pose, smoothstep};
use crate::rig::{ANKLE_HEIGHT_M, ANKLE_TO_HEEL, ANKLE_TO_TOES, Bone, SHIN_M, Side, Skeleton, THIGH_M};
use glam::{EulerRot, Mat3, Quat, Vec3, vec3};

/// A knee that locks straight snaps visibly, so the leg stops just short.
const LEG_REACH_M: f32 = (THIGH_M + SHIN_M) * 0.997;
/// Toes lie flat on the floor, and have straightened once the foot is this high.
const TOES_STRAIGHT_AT_M: f32 = 0.12;
const NECK_SHARE: f32 = 0.45;
const HIPS_TO_TUCK_MIDDLE: Vec3 = vec3(0.0, 0.06, 0.22);

impl Pose {
    pub fn solve(&self) -> Skeleton {
        let mut skeleton = self.solve_trunk();
        for side in Side::BOTH {
            self.solve_arm(&mut skeleton, side);
            self.solve_leg(&mut skeleton, side);
        }
        let tumble = euler(self.get(Control::Tumble));
        skeleton.turn(Bone::Hips, tumble);
        skeleton.hips += HIPS_TO_TUCK_MIDDLE - tumble * HIPS_TO_TUCK_MIDDLE;
        skeleton
    }

    /// How far the hips could rise, in metres, before a foot is out of reach. Negative if one already is.
    pub(super) fn headroom(&self) -> f32 {
        let trunk = self.solve_trunk();
        let [left, right] = Side::BOTH.map(|side| {
            let leg = trunk.position(Bone::UpperLeg(side)) - self.ankle_target(side).0;
            (LEG_REACH_M.powi(2) - leg.with_y(0.0).length_squared()).sqrt() - leg.y
        });
        left.min(right)
    }

    fn solve_trunk(&self) -> Skeleton {
        let mut skeleton = Skeleton::neutral();
        skeleton.hips += self.get(Control::Hips);
        skeleton.turn(Bone::Hips, euler(self.get(Control::Pelvis)));
        let back = [Bone::Spine, Bone::Spine1, Bone::Chest];
        for bone in back {
            skeleton.turn(bone, euler(self.get(Control::Spine) / back.len() as f32));
        }
        let gaze = euler(self.get(Control::Gaze));
        skeleton.aim(Bone::Neck, skeleton.rotation(Bone::Chest).slerp(gaze, NECK_SHARE));
        skeleton.aim(Bone::Head, gaze);
        skeleton
    }

    fn solve_arm(&self, skeleton: &mut Skeleton, side: Side) {
        let radians = |control| self.get(control).to_array().map(f32::to_radians);
        let [shrug, forward, sweep] = radians(Control::Shoulder(side));
        let [swing, spread, twist] = radians(Control::UpperArm(side));
        let [elbow, ..] = radians(Control::Elbow(side));
        let [roll, tip, _] = radians(Control::Wrist(side));
        let shoulder = Quat::from_rotation_y(-forward) * Quat::from_rotation_z(shrug);
        let arm = Quat::from_euler(EulerRot::YXZ, sweep, -swing, spread) * Quat::from_rotation_y(twist);
        skeleton.turn(Bone::Shoulder(side), side.mirror(shoulder));
        skeleton.turn(Bone::UpperArm(side), side.mirror(shoulder.inverse() * arm));
        skeleton.turn(Bone::LowerArm(side), Quat::from_rotation_x(-elbow));
        skeleton.turn(Bone::Hand(side), side.mirror(Quat::from_euler(EulerRot::YXZ, roll, tip, 0.0)));
    }

    fn solve_leg(&self, skeleton: &mut Skeleton, side: Side) {
        let (ankle, foot) = self.ankle_target(side);
        let to_ankle = ankle - skeleton.position(Bone::UpperLeg(side));
        let reach = to_ankle.length().min(LEG_REACH_M);
        let up = -to_ankle.normalize();
        // The knee bends in the plane that the foot points along.
        let hinge = (foot * Vec3::X).reject_from_normalized(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        let angle_beside =
            |near: f32, far: f32| ((near * near + reach * reach - far * far) / (2.0 * near * reach)).acos();
        skeleton.aim(Bone::UpperLeg(side), straight * Quat::from_rotation_x(-angle_beside(THIGH_M, SHIN_M)));
        skeleton.aim(Bone::LowerLeg(side), straight * Quat::from_rotation_x(angle_beside(SHIN_M, THIGH_M)));
        skeleton.aim(Bone::Foot(side), foot);

        let on_floor = 1.0 - smoothstep(self.get(Control::Foot(side)).y / TOES_STRAIGHT_AT_M);
        let heel_up = self.get(Control::Ankle(side)).x.max(0.0).to_radians();
        skeleton.turn(Bone::Toes(side), Quat::from_rotation_x(-heel_up * on_floor));
    }

    /// The ankle's position and the foot's rotation, after rolling on the heel or the ball.
    fn ankle_target(&self, side: Side) -> (Vec3, Quat) {
        let [heel_up, turn_out, _] = self.get(Control::Ankle(side)).to_array().map(f32::to_radians);
        let turn = Quat::from_rotation_y(turn_out * side.sign());
        let rotation = turn * Quat::from_rotation_x(heel_up);
        let flat =
            self.get(Control::Foot(side)) + Vec3::Y * ANKLE_HEIGHT_M + ANKLE_TO_TOES - turn * ANKLE_TO_TOES;
        let pivot = if heel_up > 0.0 { ANKLE_TO_TOES } else { ANKLE_TO_HEEL };
        (flat + turn * pivot - rotation * pivot, rotation)
    }
}

/// From pitch, yaw and roll in degrees.
fn euler(degrees: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, degrees.y.to_radians(), degrees.x.to_radians(), degrees.z.to_radians())
}

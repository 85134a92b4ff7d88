//! The bulk of a trunk and a head, measured from the skin, so that a slim rig's clips fit a stout one.

use glam::{Quat, Vec3, Vec3Swizzles};

use super::{Frame, Humanoid};
use crate::animation::math::{median, ramp};
use crate::animation::rig::Pose;

/// This share of a part's points on each side are left out, as straps and strands of hair.
const OUTLIERS: f32 = 0.04;
const FEWEST_POINTS: usize = 12;
/// The share of a thigh, from its top, that hands pass beside.
const UPPER_THIGH: f32 = 0.4;
/// The shares of the trunk's and the head's thickness that stay above the floor. Bodies give, and so do necks.
const FIRMNESS: [f32; 2] = [0.85, 0.7];
/// A part stops pushing the arms over this share of a leg beyond its top and bottom.
const FADE: f32 = 0.15;
/// The most that an arm is turned out, in radians.
const MOST_PUSH: f32 = 0.5;

/// A point of the skin, in the space of the joint that moves it most.
#[derive(Debug, Clone, Copy)]
pub struct SkinPoint {
    pub joint: usize,
    pub offset: Vec3,
}

/// An ellipsoid, in a joint's anatomical axes.
#[derive(Debug, Clone, Copy)]
struct Part {
    joint: usize,
    centre: Vec3,
    radii: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Volume {
    parts: Vec<Part>,
    /// Half the thickness of a forearm.
    forearm: f32,
}

impl Volume {
    pub fn of(figure: &Humanoid, points: &[SkinPoint]) -> Self {
        let (rest, skeleton, rig) = (Frame::of(figure, &figure.pose()), &figure.skeleton, &figure.rig);
        let placed = |point: &SkinPoint| rest.placed[point.joint].point(point.offset);
        let lowest_hip = rest.placed[rig.legs[0].thigh].position.y - UPPER_THIGH * figure.leg / 2.0;
        let is_thigh = |joint| rig.legs.iter().any(|leg| skeleton.is_within(joint, leg.thigh));
        let part = |joint: usize| {
            let is_own = |point: &&SkinPoint| {
                point.joint == joint
                    || (joint == figure.hips && is_thigh(point.joint) && placed(point).y > lowest_hip)
            };
            let to_axes =
                |point| rest.rotation(joint).inverse() * (placed(point) - rest.placed[joint].position);
            let own: Vec<Vec3> = points.iter().filter(is_own).map(to_axes).collect();
            let bounds = |axis: usize| {
                let mut values: Vec<f32> = own.iter().map(|point| point[axis]).collect();
                values.sort_unstable_by(f32::total_cmp);
                let skipped = (values.len() as f32 * OUTLIERS) as usize;
                [values[skipped], values[values.len() - 1 - skipped]]
            };
            let bounds = (own.len() >= FEWEST_POINTS).then(|| [0, 1, 2].map(bounds))?;
            let [low, high] = [0, 1].map(|end| Vec3::from(bounds.map(|ends| ends[end])));
            Some(Part { joint, centre: low.midpoint(high), radii: (high - low) / 2.0 })
                .filter(|part| part.radii.min_element() > 0.0)
        };
        let arm = &rig.arms[0];
        let (elbow, wrist) = (rest.placed[arm.lower].position, rest.placed[arm.hand].position);
        let on_forearm = points.iter().filter(|point| point.joint == arm.lower);
        Self {
            parts: figure
                .trunk
                .iter()
                .map(|&(joint, _)| joint)
                .chain([figure.head])
                .filter_map(part)
                .collect(),
            forearm: median(
                on_forearm.map(|point| (placed(point) - elbow).reject_from(wrist - elbow).length()),
            ),
        }
    }

    /// The part's middle and its rotation, in model space.
    fn placement(part: &Part, figure: &Humanoid, pose: &Pose) -> (Vec3, Quat) {
        let joint = pose.place(part.joint);
        let rotation = joint.rotation * figure.axes[part.joint];
        (joint.position + rotation * part.centre, rotation)
    }

    /// Negative if the body is clear of it, and None if its bulk is unknown.
    pub fn depth_in_floor(&self, figure: &Humanoid, pose: &Pose) -> Option<f32> {
        let depth = |part: &Part| {
            let (centre, rotation) = Self::placement(part, figure, pose);
            let thickness = (rotation.inverse() * Vec3::Y * part.radii).length();
            figure.rig.floor + thickness * FIRMNESS[usize::from(part.joint == figure.head)] - centre.y
        };
        self.parts.iter().map(depth).reduce(f32::max)
    }

    /// Turns each arm out at the shoulder until its forearm and its hand are clear.
    pub fn keep_arms_out(&self, figure: &Humanoid, pose: &mut Pose) {
        let placements: Vec<_> = self.parts.iter().map(|part| Self::placement(part, figure, pose)).collect();
        for arm in figure.rig.arms.iter().filter(|_| !self.parts.is_empty()) {
            let [shoulder, elbow, wrist] = [arm.upper, arm.lower, arm.hand].map(|joint| pose.position(joint));
            let (mut sum, mut most) = (Vec3::ZERO, 0.0_f32);
            for (part, &(centre, rotation)) in
                self.parts.iter().zip(&placements).filter(|(part, _)| part.joint != figure.head)
            {
                for point in [0.3, 1.0, 1.25].map(|share| elbow.lerp(wrist, share)) {
                    let local = rotation.inverse() * (point - centre);
                    let inside = (local.xz() / (part.radii.xz() + self.forearm)).length().max(0.2);
                    let beside = 1.0 - ramp(local.y.abs() - part.radii.y, 0.0, FADE * figure.leg);
                    let push = rotation * local.with_y(0.0) * (inside.recip() - 1.0).max(0.0) * beside;
                    let turn =
                        (point - shoulder).cross(push) / point.distance_squared(shoulder).max(f32::EPSILON);
                    (sum, most) = (sum + turn, most.max(turn.length()));
                }
            }
            if most > 0.0 {
                pose.turn(arm.upper, Quat::from_scaled_axis(sum.clamp_length_max(most.min(MOST_PUSH))));
            }
        }
    }
}

//! The rigid parts and the joints of a ragdoll, from a rig.

use glam::{Mat3, Quat, Vec3};

use super::{Pose, Rig, Trs};

/// In radians.
#[derive(Debug, Clone, Copy)]
pub enum Limits {
    /// The hips hang from nothing.
    Free,
    /// About the part's X, which is along it.
    Cone { swing: f32, twist: f32 },
    /// How far it can unbend and bend about the part's Z.
    Hinge([f32; 2]),
}

/// A capsule on a joint. Lengths are in model space.
#[derive(Debug, Clone, Copy)]
pub struct RagdollPart {
    pub joint: usize,
    /// The joint of the part that it hangs from.
    pub parent: Option<usize>,
    /// Its middle in the joint's own space, and in model space when its joint is in the middle of its range.
    pub offset: Trs,
    pub neutral: Trs,
    pub length: f32,
    pub radius: f32,
    /// A share of the body's.
    pub mass: f32,
    pub limits: Limits,
}

const STRAIGHTEST: f32 = 0.05;
const MOST_BEND: f32 = 2.4;
/// The middle of a hip's range is this far forward, and that of a shoulder's this far out and forward, in radians.
const HIP_MIDDLE: f32 = 0.5;
const SHOULDER_MIDDLE: (f32, f32) = (0.8, 0.5);

impl Rig {
    /// Parents come first. Empty for a rig with no hips. Masses are those of an average adult's segments.
    pub fn ragdoll(&self, standing: &Pose) -> Vec<RagdollPart> {
        let Some(hips) = self.hips else { return Vec::new() };
        let (leg, left, at) = (self.leg_length, self.left(), |joint: usize| standing.position(joint));
        let mut neutral = standing.clone();
        self.legs.iter().for_each(|leg| neutral.turn(leg.thigh, Quat::from_axis_angle(left, -HIP_MIDDLE)));
        for (arm, sign) in self.arms.iter().zip([1.0, -1.0]) {
            let wanted = left * sign * SHOULDER_MIDDLE.0 + self.forward() * SHOULDER_MIDDLE.1
                - Vec3::Y * SHOULDER_MIDDLE.1;
            let now = (at(arm.lower) - at(arm.upper)).normalize_or(Vec3::NEG_Y);
            neutral.turn(arm.upper, Quat::from_rotation_arc(now, wanted.normalize()));
        }
        let mut parts = Vec::new();
        let mut add =
            |joint: usize, parent, [from, to]: [Vec3; 2], hinge: Vec3, (radius, mass): (f32, f32), limits| {
                let along = (to - from).normalize_or(Vec3::Y);
                let across = hinge.reject_from_normalized(along).normalize_or(along.any_orthonormal_vector());
                let rotation = Quat::from_mat3(&Mat3::from_cols(along, across.cross(along), across));
                let offset = standing.place(joint).local_of(Trs {
                    position: from.midpoint(to),
                    rotation,
                    scale: Vec3::ONE,
                });
                let (neutral, length) = (neutral.place(joint) * offset, from.distance(to));
                parts.push(RagdollPart {
                    joint,
                    parent,
                    offset,
                    neutral,
                    length,
                    radius: radius * leg,
                    mass,
                    limits,
                });
            };
        let cone = |swing, twist| Limits::Cone { swing, twist };
        let chest = self.upper_body.unwrap_or(hips);
        let neck = self.neck.or(self.head).map_or(at(chest) + Vec3::Y * leg / 3.0, at);
        let spine = (neck - at(hips)).normalize_or(Vec3::Y);
        add(
            hips,
            None,
            [at(hips) - spine * 0.12 * leg, at(chest) + spine * 0.03 * leg],
            left,
            (0.13, 0.27),
            Limits::Free,
        );
        if chest != hips {
            add(chest, Some(hips), [at(chest), neck], left, (0.14, 0.23), cone(0.45, 0.4));
        }
        if let Some(head) = self.head.filter(|&head| head != chest) {
            add(
                head,
                Some(chest),
                [at(head), at(head) + spine * 0.25 * leg],
                left,
                (0.12, 0.08),
                cone(0.6, 0.7),
            );
        }
        let legs = self
            .legs
            .iter()
            .filter_map(|leg| Some(([leg.thigh, leg.knee?], leg.contacts(|joint| standing.place(joint))[0])));
        let legs = legs.map(|(joints, end)| {
            (
                joints,
                end - Vec3::Y * self.ankle_height,
                hips,
                left,
                [(0.085, 0.1), (0.065, 0.06)],
                cone(0.95, 0.4),
            )
        });
        let arms = self.arms.iter().map(|arm| {
            let (fist, bend) = (
                at(arm.lower).lerp(at(arm.hand), 1.35),
                (at(arm.lower) - at(arm.upper)).cross(at(arm.hand) - at(arm.lower)),
            );
            let hinge = bend.normalize_or_zero() * f32::from(bend.length() > 0.01 * leg * leg) - left * 0.01;
            ([arm.upper, arm.lower], fist, chest, hinge, [(0.055, 0.03), (0.05, 0.025)], cone(1.3, 0.8))
        });
        for ([upper, lower], end, parent, hinge, [thick, thin], limits) in legs.chain(arms) {
            let bend = (at(lower) - at(upper)).angle_between(end - at(lower));
            add(upper, Some(parent), [at(upper), at(lower)], hinge, thick, limits);
            add(
                lower,
                Some(upper),
                [at(lower), end],
                hinge,
                thin,
                Limits::Hinge([(bend - STRAIGHTEST).max(0.0), (MOST_BEND - bend).max(0.0)]),
            );
        }
        parts
    }
}

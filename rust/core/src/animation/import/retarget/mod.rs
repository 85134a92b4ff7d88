//! Carries clips from one skeleton to another, once, so that playing them costs nothing more.
//!
//! Each humanoid's joints get *anatomical* rotations: those that they would have if the rig rested in a T-pose, palms
//! down, with every joint's axes those of the facing frame. Rigs exchange these, whatever their own axes and rest poses.

mod arms;
mod built_in;
mod humanoid;
mod legs;
mod plausibility;
mod reference;
mod volume;

use glam::{Quat, Vec3};

pub use self::built_in::BuiltIn;
pub use self::humanoid::Humanoid;
pub use self::volume::SkinPoint;
use super::clip::{Clip, Track};
use crate::animation::math::ramp;
use crate::animation::rig::{Pose, Skeleton, Trs};

/// Two rigs are the same if their bones are this alike: as a share of a bone's length, and in radians of roll.
const SAME_OFFSET: f32 = 0.03;
const SAME_AXES: f32 = 0.35;
/// Skeletons that are no humanoids share clips if this share of the source's bones have namesakes.
const SHARED_NAMES: f32 = 0.5;
/// The sines of the slopes of a trunk that lies, and of one that does not.
const LYING: [f32; 2] = [0.4, 0.8];

/// How the clips of one skeleton get onto another.
pub enum Transfer {
    /// For each of the target's joints, the source's joint that is the same one.
    Copy(Vec<Option<usize>>),
    Retarget(Box<Humanoid>),
}

impl Transfer {
    /// None if the source's clips mean nothing on the target.
    pub fn between(
        source: &Skeleton,
        from: Option<Humanoid>,
        target: &Skeleton,
        to: Option<&Humanoid>,
    ) -> Option<Self> {
        let namesake = |joint: usize| {
            let name = &target.joints[joint].name;
            if target.joints[joint].is_body {
                return source.find_like(name);
            }
            source.joints.iter().position(|other| other.name == *name)
        };
        let twins: Vec<Option<usize>> = (0..target.joints.len()).map(namesake).collect();
        match from.zip(to) {
            Some((from, to)) if !is_same_rig(&from, to, &twins) => Some(Self::Retarget(from.into())),
            _ => {
                let shared = target.body().filter(|&joint| twins[joint].is_some()).count();
                (shared > 0 && shared as f32 >= SHARED_NAMES * source.body().count() as f32)
                    .then_some(Self::Copy(twins))
            }
        }
    }

    pub fn apply(&self, clip: &Clip, target: &Skeleton, to: Option<&Humanoid>) -> Clip {
        match (self, to) {
            (Self::Retarget(from), Some(to)) => retarget(clip, from, to, [0.0; 2]),
            (Self::Retarget(_), None) => Clip::holding(&target.rest_pose(), clip.length),
            (Self::Copy(twins), _) => {
                let track = |(twin, joint): (&Option<usize>, _)| {
                    twin.map_or_else(|| Track::holding(joint), |twin| clip.tracks[twin].clone())
                };
                Clip { tracks: twins.iter().zip(target.rest_pose().locals).map(track).collect(), ..*clip }
            }
        }
    }

    /// The factor by which it scales a clip's travel.
    pub fn scale(&self, to: Option<&Humanoid>) -> f32 {
        match (self, to) {
            (Self::Retarget(from), Some(to)) => to.leg / from.leg,
            _ => 1.0,
        }
    }
}

/// Whether each joint has a namesake that lies and turns in the same way.
fn is_same_rig(from: &Humanoid, to: &Humanoid, twins: &[Option<usize>]) -> bool {
    let is_alike = |joint: usize, twin: usize| {
        let (own, other) = (to.reference[joint], from.reference[twin]);
        let has_same_place = if joint == to.hips {
            // What is above the hips may be in other units and axes.
            let copied = |joint: usize| twins[joint].map_or(to.reference[joint], |twin| from.reference[twin]);
            let is_near = |own: Trs, other: Trs| {
                own.scale.abs_diff_eq(other.scale, SAME_OFFSET * own.scale.x.abs())
                    && own.rotation.angle_between(other.rotation) < SAME_AXES
            };
            let above = from.skeleton.place_parent(twin, |joint| from.reference[joint]);
            to.rig.facing == from.rig.facing
                && is_near(to.skeleton.place_parent(joint, copied), above)
                && is_near(to.skeleton.place_parent(joint, |joint| to.reference[joint]), above)
                && own.scale.abs_diff_eq(other.scale, SAME_OFFSET * own.scale.x.abs())
        } else {
            let is_loose = !to.skeleton.is_within(joint, to.hips);
            is_loose || own.position.distance(other.position) <= SAME_OFFSET * own.position.length()
        };
        has_same_place && to.axes[joint].angle_between(from.axes[twin]) < SAME_AXES
    };
    let limbs = to.rig.arms.iter().flat_map(|arm| [arm.upper, arm.lower]);
    let legs = to.rig.legs.iter().flat_map(|leg| [Some(leg.thigh), leg.knee, Some(leg.foot)]).flatten();
    let mut joints = limbs.chain(legs).chain(to.rig.spine.iter().copied()).chain([to.hips, to.head]);
    joints.all(|joint| twins[joint].is_some_and(|twin| is_alike(joint, twin)))
}

/// `grips` is how far each hand is closed where the source has no fingers: 0 is relaxed, and 1 a fist.
fn retarget(clip: &Clip, from: &Humanoid, to: &Humanoid, grips: [f32; 2]) -> Clip {
    let frame_at = |frame| Frame::of(from, &clip.pose(&from.skeleton, frame));
    let pose_at = |frame, sink: f32| {
        let source = frame_at(frame);
        let mut wanted = vec![None; to.reference.len()];
        turn_trunk(&source, to, &mut wanted);
        legs::turn(&source, to, &mut wanted);
        arms::turn(&source, to, grips, &mut wanted);
        let mut pose = to.pose_with(&wanted);
        legs::place(&source, to, sink * source.lying(), &mut pose);
        to.volume.keep_arms_out(to, &mut pose);
        pose
    };
    // A slim body that falls over must not come to rest as high as a stout one did.
    let falls_over = frame_at(0).lying() == 0.0 && frame_at(clip.intervals).lying() > 0.5;
    let gap = falls_over
        .then(|| to.volume.depth_in_floor(to, &pose_at(clip.intervals, 0.0)))
        .flatten()
        .map_or(0.0, |depth| -depth);
    Clip::of_poses(&clip.frames().map(|frame| pose_at(frame, gap.max(0.0))).collect::<Vec<_>>(), clip.length)
}

/// One pose of a humanoid, in the facing frame.
struct Frame<'a> {
    of: &'a Humanoid,
    placed: Vec<Trs>,
}

impl<'a> Frame<'a> {
    fn of(humanoid: &'a Humanoid, pose: &Pose) -> Self {
        Self {
            of: humanoid,
            placed: pose.place_all(Trs { rotation: humanoid.facing.inverse(), ..Trs::IDENTITY }),
        }
    }

    /// The joint's anatomical rotation.
    fn rotation(&self, joint: usize) -> Quat {
        self.placed[joint].rotation * self.of.axes[joint]
    }

    /// From 0 for one who stands or stoops to 1 for one who lies.
    fn lying(&self) -> f32 {
        1.0 - ramp((self.position(self.of.head) - self.pelvis()).normalize_or_zero().y, LYING[0], LYING[1])
    }

    /// From the ground under the hips at rest.
    fn position(&self, joint: usize) -> Vec3 {
        self.placed[joint].position - self.of.origin
    }
}

/// Spines of any length bend alike, as each joint takes the source's turn at the same share of the way up.
fn turn_trunk(source: &Frame, to: &Humanoid, wanted: &mut [Option<Quat>]) {
    let from = source.of;
    for &(joint, height) in &to.trunk {
        let above = from.trunk.iter().position(|&(_, top)| top >= height).unwrap_or(from.trunk.len() - 1);
        let ((lower, low), (upper, high)) = (from.trunk[above.saturating_sub(1)], from.trunk[above]);
        let share = if high > low { (height - low) / (high - low) } else { 1.0 };
        wanted[joint] = Some(source.rotation(lower).slerp(source.rotation(upper), share));
    }
    let (hips, chest, head) =
        (source.rotation(from.hips), source.rotation(from.chest()), source.rotation(from.head));
    wanted[to.hips] = Some(if to.trunk.len() == 1 { hips.slerp(chest, 0.5) } else { hips });
    if let Some(neck) = to.rig.neck {
        wanted[neck] =
            Some(from.rig.neck.map_or_else(|| chest.slerp(head, 0.5), |neck| source.rotation(neck)));
    }
    wanted[to.head] = Some(head);
}

//! Which joint is which, and which way the character faces.

mod arms;
mod bone_map;
mod detection;
mod grafts;
mod mask;
mod names;
mod ragdoll;
mod skeleton;

use std::collections::BTreeMap;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub use self::arms::ArmJoints;
pub use self::bone_map::{SHORT_NAMES, UPPER_BODY, clashing_roles};
use self::detection::Detector;
pub use self::detection::Leg;
pub use self::grafts::{Graft, Grafts};
pub use self::mask::{Mask, Masks};
pub use self::names::{BoneName, words};
pub use self::ragdoll::{Limits, RagdollPart};
pub use self::skeleton::{Joint, Pose, Skeleton, Trs};

/// A leg's share of the figure's height, for a model whose legs were not found.
const LEG_SHARE: f32 = 0.55;
/// A model with no joints to measure is taken to have an adult's legs, in metres.
pub const ADULT_LEG: f32 = 0.9;
/// A knee within this share of a leg from the line of the leg points nowhere.
const STRAIGHT_KNEE: f32 = 0.01;
/// A rest pose whose head is within this many radians of the idle's is taken to look straight ahead.
const NEUTRAL_HEAD: f32 = 0.6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Left,
    Right,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        ["left", "right"][self as usize]
    }
}

/// The axis of model space that the character faces.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Facing {
    #[default]
    PlusZ,
    MinusZ,
    PlusX,
    MinusX,
}

impl Facing {
    pub fn direction(self) -> Vec3 {
        [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X][self as usize]
    }

    pub fn nearest(direction: Vec3) -> Self {
        match (direction.z.abs() >= direction.x.abs(), direction.z >= 0.0, direction.x >= 0.0) {
            (true, true, _) => Self::PlusZ,
            (true, false, _) => Self::MinusZ,
            (false, _, true) => Self::PlusX,
            (false, _, false) => Self::MinusX,
        }
    }
}

impl Leg {
    /// The ankle and the toe in model space. A leg without a toe gives the same point twice.
    pub fn contacts(&self, place: impl Fn(usize) -> Trs) -> [Vec3; 2] {
        let ankle = place(self.foot).point(self.stump.unwrap_or_default());
        [ankle, self.toe.map_or(ankle, |toe| place(toe).position)]
    }
}

/// A foot that stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sole {
    /// Of the ankle and the toe, in model space.
    pub heights: [f32; 2],
    /// The character's left, in the foot's own space. Unlike the way that the foot points, it stays level as the foot rolls.
    pub across: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Rig {
    pub hips: Option<usize>,
    /// From above the hips to the chest.
    pub spine: Vec<usize>,
    pub upper_body: Option<usize>,
    pub neck: Option<usize>,
    pub head: Option<usize>,
    /// Left, then right. Empty if there are none, as are `arms` and `legs`.
    pub hands: Vec<usize>,
    pub arms: Vec<ArmJoints>,
    pub legs: Vec<Leg>,
    pub facing: Facing,
    /// The way the face points, in the head's own space.
    pub gaze: Vec3,
    /// The height of the ground in model space.
    pub floor: f32,
    /// The point on the ground under the hips, when standing.
    pub centre: Vec3,
    /// From the ground to the top of the thigh. Every threshold of distance is a share of it.
    pub leg_length: f32,
    /// Above the ground, when standing.
    pub ankle_height: f32,
    pub soles: [Sole; 2],
    /// False for one that carries its head ahead of its hips, as on all fours.
    pub is_upright: bool,
}

impl Rig {
    pub fn has_legs(pose: &Pose) -> bool {
        Detector::new(pose).legs().is_some()
    }

    /// Finds the joints in a standing pose. `named` are the user's own choices, by role. `walks_towards`
    /// measures the way a forward gait carries these legs, which is one sign of which way the character faces.
    pub fn find(
        standing: &Pose,
        named: &BTreeMap<&str, usize>,
        facing: Option<Facing>,
        walks_towards: impl FnOnce(&Self) -> Vec3,
    ) -> Self {
        let (detector, skeleton) = (Detector::new(standing), standing.skeleton);
        let legs = detector.legs().map(Vec::from).unwrap_or_default();
        let arms = detector.arms(&legs);
        let chest = arms.as_ref().and_then(|arms| skeleton.joints[arms[0][0]].parent);
        let hips = named.get("Hips").copied().or_else(|| find_hips(&detector, &legs, chest));
        let head = named.get("Head").copied().or_else(|| {
            let by_name = chest.and_then(|chest| detector.named(detector.below(chest), &["head"]));
            by_name
                .or_else(|| detector.named(skeleton.body(), &["head"]))
                .or_else(|| detector.head_above(chest?, arms.as_ref()?))
        });
        let spine = find_spine(&detector, hips, chest.or(head), &legs);
        let hands = arms.iter().flatten().map(|arm| detector.hand_on(arm)).collect();
        let mut rig = Self { hips, spine, head, hands, legs, ..Self::default() };
        rig.measure_in(standing);
        rig.facing = facing.unwrap_or_else(|| rig.vote_on_facing(&detector, walks_towards(&rig)));
        rig.put_left_first(&detector, arms.map(|arms| arms.map(|arm| arm[arm.len().min(2) - 1])));
        rig.take_named_spine(&detector, named);
        rig.take_named_limbs(&detector, named);
        let middle = rig.spine.get(rig.spine.len().saturating_sub(1) / 2);
        rig.upper_body = named.get(UPPER_BODY).or(middle).copied();
        let top = rig.spine.last().copied().or(hips);
        let neck = head.and_then(|head| {
            skeleton.ancestry(head).skip(1).find(|&joint| skeleton.joints[joint].parent == top)
        });
        rig.neck = named.get("Neck").copied().or(neck.filter(|_| top.is_some()));
        rig.measure_in(standing);
        rig
    }

    /// Takes its heights and its gaze from a standing pose.
    pub fn measure_in(&mut self, standing: &Pose) {
        let placed = standing.place_all(Trs::IDENTITY);
        let heights = || standing.skeleton.body().map(|joint| placed[joint].position.y);
        let (lowest, highest) = (heights().fold(0.0, f32::min), heights().fold(0.0, f32::max));
        let top = self
            .legs
            .first()
            .map_or(LEG_SHARE * (highest - lowest), |leg| placed[leg.thigh].position.y - lowest);
        self.leg_length = if top > 1e-4 { top } else { ADULT_LEG };
        // A root or a toe a little below the origin does not move the ground.
        self.floor = if lowest < -self.leg_length / 2.0 { lowest } else { 0.0 };
        let ankle = self.legs.first().map(|leg| leg.contacts(|joint| placed[joint])[0]);
        self.ankle_height = ankle.map_or(0.0, |ankle| ankle.y - self.floor);
        let heights = self.legs.iter().map(|leg| leg.contacts(|joint| placed[joint]).map(|point| point.y));
        // One heel may be raised.
        let heights = heights.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])]).unwrap_or_default();
        let left = self.left();
        for (sole, leg) in self.soles.iter_mut().zip(&self.legs) {
            *sole = Sole { heights, across: placed[leg.foot].rotation.inverse() * left };
        }
        self.centre = self.hips.map_or(Vec3::ZERO, |hips| placed[hips].position).with_y(self.floor);
        self.gaze = self.head.map_or(Vec3::Z, |head| self.gaze_of(standing, head));
        let trunk =
            self.head.zip(self.hips).map(|(head, hips)| placed[head].position - placed[hips].position);
        self.is_upright = trunk.is_none_or(|trunk| trunk.y >= trunk.xz().length());
    }

    fn vote_on_facing(&self, detector: &Detector, walks_towards: Vec3) -> Facing {
        const GAIT_VOTES: f32 = 2.5;
        const KNEE_VOTES: f32 = 1.0;
        const TOE_VOTES: f32 = 2.0;
        const SIDE_NAME_VOTES: f32 = 1.5;
        const GLTF_CONVENTION_VOTES: f32 = 0.25;

        let level = |vector: Vec3| vector.with_y(0.0).normalize_or_zero();
        let toes = self
            .legs
            .iter()
            .filter_map(|leg| Some(level(detector.at[leg.toe?] - detector.at[leg.foot])))
            .sum();
        let bend = |leg: &Leg| {
            Some(
                (detector.at[leg.knee?] - detector.at[leg.thigh])
                    .reject_from(detector.at[leg.foot] - detector.at[leg.thigh]),
            )
        };
        let knees = self
            .legs
            .iter()
            .filter_map(bend)
            .filter(|bend| bend.length() > STRAIGHT_KNEE * self.leg_length)
            .sum();
        let left =
            self.legs.iter().map(|leg| detector.at[leg.thigh] * detector.names[leg.thigh].leftness()).sum();
        Facing::nearest(
            GAIT_VOTES * level(walks_towards)
                + TOE_VOTES * level(toes)
                + KNEE_VOTES * level(knees)
                + SIDE_NAME_VOTES * level(left).cross(Vec3::Y)
                + GLTF_CONVENTION_VOTES * Vec3::Z,
        )
    }

    fn put_left_first(&mut self, detector: &Detector, shoulders: Option<[usize; 2]>) {
        let left = self.left();
        let is_swapped =
            |first: usize, second: usize| (detector.at[first] - detector.at[second]).dot(left) < 0.0;
        if matches!(self.legs[..], [first, second] if is_swapped(first.thigh, second.thigh)) {
            self.legs.reverse();
        }
        if shoulders.is_some_and(|[first, second]| is_swapped(first, second)) {
            self.hands.reverse();
        }
    }

    fn gaze_of(&self, standing: &Pose, head: usize) -> Vec3 {
        let (at_rest, at_ease) =
            (standing.skeleton.rest_pose().place(head).rotation, standing.place(head).rotation);
        let ahead = if at_rest.angle_between(at_ease) < NEUTRAL_HEAD { at_rest } else { at_ease };
        ahead.inverse() * self.forward()
    }

    /// Whether it stands on two legs that bend.
    pub fn can_step(&self) -> bool {
        self.is_upright
            && self.legs.len() == 2
            && self.legs.iter().all(|leg| leg.knee.is_some_and(|knee| knee != leg.foot))
    }

    pub fn forward(&self) -> Vec3 {
        self.facing.direction()
    }

    pub fn left(&self) -> Vec3 {
        Vec3::Y.cross(self.forward())
    }

    /// Turns the facing frame into model space.
    pub fn facing_to_model(&self) -> Quat {
        Quat::from_rotation_y(self.forward().x.atan2(self.forward().z))
    }

    /// A vector in model space, on the ground of the facing frame.
    pub fn on_ground(&self, vector: Vec3) -> Vec2 {
        (self.facing_to_model().inverse() * vector).xz()
    }

    /// The hips, and any limb that does not hang from them. Moving these moves the whole body.
    pub fn body_roots(&self, skeleton: &Skeleton) -> impl Iterator<Item = usize> {
        let feet = self.legs.iter().map(|leg| leg.foot);
        self.hips
            .into_iter()
            .chain(feet.filter(|&foot| self.hips.is_some_and(|hips| !skeleton.is_within(foot, hips))))
    }

    /// The joints that an action on the upper body moves, props included. None if the model has no upper body.
    pub fn upper_body_joints(&self, skeleton: &Skeleton) -> impl Iterator<Item = usize> {
        (0..skeleton.joints.len()).filter(|&joint| {
            let is_prop = !skeleton.joints[joint].is_body
                && !skeleton.body().any(|bone| skeleton.is_within(bone, joint));
            self.upper_body.is_some_and(|top| is_prop || skeleton.is_within(joint, top))
        })
    }
}

/// The lowest joint that carries both legs and the chest, or the one above it that is named as the hips.
fn find_hips(detector: &Detector, legs: &[Leg], chest: Option<usize>) -> Option<usize> {
    const HIP_WORDS: &[&str] = &["hip", "pelvis"];
    let skeleton = detector.skeleton;
    let Some(first) = legs.first() else {
        let branches = |joint: &usize| skeleton.children(*joint).count() > 1;
        let by_shape = || skeleton.body().find(branches).or(skeleton.body().next());
        return detector.named(skeleton.body(), HIP_WORDS).or_else(by_shape);
    };
    let carries_all = |top: &usize| {
        legs.iter().map(|leg| leg.thigh).chain(chest).all(|joint| skeleton.is_within(joint, *top))
    };
    let fork = skeleton.ancestry(first.thigh).find(carries_all)?;
    Some(detector.named(skeleton.ancestry(fork), HIP_WORDS).unwrap_or(fork))
}

fn find_spine(detector: &Detector, hips: Option<usize>, top: Option<usize>, legs: &[Leg]) -> Vec<usize> {
    let skeleton = detector.skeleton;
    let carries_lower_body = |joint: usize| {
        legs.iter().map(|leg| leg.thigh).chain(hips).any(|lower| skeleton.is_within(lower, joint))
    };
    let mut spine: Vec<usize> = top
        .into_iter()
        .flat_map(|top| skeleton.ancestry(top))
        .take_while(|&joint| !carries_lower_body(joint))
        .collect();
    spine.reverse();
    spine
}

//! The rig's joints by the names of Godot's `SkeletonProfileHumanoid`.

use std::collections::BTreeMap;

use super::arms::PHALANGES;
use super::detection::Detector;
use super::{Rig, Side, Skeleton};

/// The joint at which an action on the upper body takes over. The engine's profile has no such name.
pub const UPPER_BODY: &str = "upper_body";
/// Short names for the joints that scripts mostly want.
pub const SHORT_NAMES: [(&str, &str); 10] = [
    ("hips", "Hips"),
    ("head", "Head"),
    ("left_hand", "LeftHand"),
    ("right_hand", "RightHand"),
    ("left_thigh", "LeftUpperLeg"),
    ("right_thigh", "RightUpperLeg"),
    ("left_knee", "LeftLowerLeg"),
    ("right_knee", "RightLowerLeg"),
    ("left_foot", "LeftFoot"),
    ("right_foot", "RightFoot"),
];
const SPINE: [&str; 3] = ["Spine", "Chest", "UpperChest"];
const FINGERS: [&str; 5] = ["Thumb", "Index", "Middle", "Ring", "Little"];
const FINGER_PARTS: [&str; PHALANGES + 1] = ["Metacarpal", "Proximal", "Intermediate", "Distal"];

fn sided(side: Side, part: &str) -> String {
    format!("{side:?}{part}")
}

fn phalanx_name(side: Side, finger: usize, phalanx: usize) -> String {
    let part = if finger == 0 { [0, 1, 3][phalanx] } else { phalanx + 1 };
    sided(side, &format!("{}{}", FINGERS[finger], FINGER_PARTS[part]))
}

impl Rig {
    /// Every role that a user can name, with its joint if there is one.
    pub fn bone_map(&self) -> Vec<(String, Option<usize>)> {
        let spine = match self.spine[..] {
            [first, .., last] if self.spine.len() > 2 => vec![first, self.spine[self.spine.len() / 2], last],
            _ => self.spine.clone(),
        };
        let mut map = vec![(UPPER_BODY.to_owned(), self.upper_body), ("Hips".into(), self.hips)];
        map.extend(SPINE.iter().enumerate().map(|(index, &name)| (name.into(), spine.get(index).copied())));
        map.extend([("Neck".into(), self.neck), ("Head".into(), self.head)]);
        for side in Side::BOTH {
            let (arm, leg) = (self.arms.get(side as usize), self.legs.get(side as usize));
            let parts = [
                ("Shoulder", arm.and_then(|arm| arm.shoulder)),
                ("UpperArm", arm.map(|arm| arm.upper)),
                ("LowerArm", arm.map(|arm| arm.lower)),
                ("Hand", self.hands.get(side as usize).copied()),
                ("UpperLeg", leg.map(|leg| leg.thigh)),
                ("LowerLeg", leg.and_then(|leg| leg.knee)),
                ("Foot", leg.map(|leg| leg.foot)),
                ("Toes", leg.and_then(|leg| leg.toe)),
            ];
            map.extend(parts.map(|(part, joint)| (sided(side, part), joint)));
        }
        for side in Side::BOTH {
            for (finger, phalanx) in (0..FINGERS.len() * PHALANGES).map(|at| (at / PHALANGES, at % PHALANGES))
            {
                let joint = self.arms.get(side as usize).and_then(|arm| arm.fingers[finger].get(phalanx));
                map.push((phalanx_name(side, finger, phalanx), joint.copied()));
            }
        }
        map
    }

    pub fn role_names() -> Vec<String> {
        Self::default().bone_map().into_iter().map(|(role, _)| role).collect()
    }

    /// The roles that have a joint.
    pub fn roles(&self) -> Vec<(String, usize)> {
        self.bone_map().into_iter().filter_map(|(role, joint)| Some((role, joint?))).collect()
    }

    /// The spine runs from the lowest of its named joints to the highest.
    pub(super) fn take_named_spine(&mut self, detector: &Detector, named: &BTreeMap<&str, usize>) {
        let found = self.bone_map();
        let joint = |role| named.get(role).copied().or_else(|| found.iter().find(|entry| entry.0 == role)?.1);
        let joints: Vec<usize> = SPINE.into_iter().filter_map(joint).collect();
        if let Some((&first, &last)) = joints.first().zip(joints.last())
            && detector.skeleton.is_within(last, first)
        {
            self.spine = detector.skeleton.chain(first, last);
        }
    }

    pub(super) fn take_named_limbs(&mut self, detector: &Detector, named: &BTreeMap<&str, usize>) {
        let joint = |side: Side, part: &str| named.get(sided(side, part).as_str()).copied();
        let hand = |side: Side| joint(side, "Hand").or(self.hands.get(side as usize).copied());
        let leg = |side: Side| {
            let found = self.legs.get(side as usize).copied();
            let foot = joint(side, "Foot").or(found.map(|leg| leg.foot))?;
            let mut leg = found.filter(|leg| leg.foot == foot).unwrap_or_else(|| {
                detector.leg_between(detector.skeleton.ancestry(foot).nth(2).unwrap_or(foot), foot)
            });
            leg.thigh = joint(side, "UpperLeg").unwrap_or(leg.thigh);
            leg.knee = joint(side, "LowerLeg").or(leg.knee);
            leg.toe = joint(side, "Toes").or(leg.toe);
            Some(leg)
        };
        let hands: Vec<usize> = Side::BOTH.into_iter().map(hand).collect::<Option<_>>().unwrap_or_default();
        self.legs = Side::BOTH.into_iter().map(leg).collect::<Option<_>>().unwrap_or_default();

        let carries_both = |top: &usize| hands.iter().all(|&hand| detector.skeleton.is_within(hand, *top));
        let trunk: Vec<usize> =
            hands.iter().flat_map(|&hand| detector.skeleton.ancestry(hand)).filter(carries_both).collect();
        let arm = |side: Side| {
            let mut arm = detector.arm_to(*hands.get(side as usize)?, &trunk, self.forward())?;
            arm.shoulder = joint(side, "Shoulder").or(arm.shoulder);
            arm.upper = joint(side, "UpperArm").unwrap_or(arm.upper);
            arm.lower = joint(side, "LowerArm").unwrap_or(arm.lower);
            for (index, finger) in arm.fingers.iter_mut().enumerate() {
                let phalanx =
                    |at| named.get(phalanx_name(side, index, at).as_str()).or(finger.get(at)).copied();
                *finger = (0..PHALANGES).map_while(phalanx).collect();
            }
            Some(arm)
        };
        self.arms = Side::BOTH.into_iter().map(arm).collect::<Option<_>>().unwrap_or_default();
        self.hands = hands;
    }
}

/// Two roles whose joints cannot both be right, if one of them `is_named`.
pub fn clashing_roles(
    roles: &[(String, usize)],
    skeleton: &Skeleton,
    is_named: impl Fn(&str) -> bool,
) -> Option<[String; 2]> {
    const DOWN_A_LIMB: [[&str; 2]; 5] = [
        ["UpperArm", "LowerArm"],
        ["UpperArm", "Hand"],
        ["LowerArm", "Hand"],
        ["UpperLeg", "LowerLeg"],
        ["UpperLeg", "Foot"],
    ];
    let limbs =
        Side::BOTH.into_iter().flat_map(|side| DOWN_A_LIMB.map(|parts| parts.map(|part| sided(side, part))));
    let trunk = ["Head", "LeftUpperLeg", "RightUpperLeg", "LeftFoot", "RightFoot", "LeftHand", "RightHand"]
        .map(|end| ["Hips".to_owned(), end.to_owned()]);
    let sides = ["UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"]
        .map(|part| Side::BOTH.map(|side| sided(side, part)));
    let joint = |role: &String| roles.iter().find(|found| found.0 == *role).map(|found| found.1);
    // The first of each pair never is the second, or hangs from it.
    limbs.chain(trunk).chain(sides).find(|[first, second]| {
        (is_named(first) || is_named(second))
            && joint(first)
                .zip(joint(second))
                .is_some_and(|(first, second)| skeleton.is_within(first, second))
    })
}

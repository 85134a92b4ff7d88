//! Finds the joints of an arm and its fingers, given its hand.

use glam::Vec3;

use super::detection::Detector;
use crate::animation::math::lowest_by;

/// In the order of `ArmJoints::fingers`.
const FINGER_WORDS: [&[&str]; 5] = [
    &["thumb"],
    &["index", "pointer"],
    &["middle", "mid"],
    &["ring"],
    &["little", "pinky", "pinkie", "small"],
];
pub const PHALANGES: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct ArmJoints {
    /// The clavicle.
    pub shoulder: Option<usize>,
    pub upper: usize,
    pub lower: usize,
    pub hand: usize,
    /// False if the fingers hang from the forearm, and `hand` is only the first of them.
    pub has_wrist: bool,
    /// From the thumb to the little finger, each from its base. Any may be empty.
    pub fingers: [Vec<usize>; 5],
}

impl Detector<'_> {
    /// `trunk` are the joints that are no part of an arm. None for an arm with no elbow.
    pub fn arm_to(&self, hand: usize, trunk: &[usize], forward: Vec3) -> Option<ArmJoints> {
        let is_arm = |joint: &usize| self.skeleton.joints[*joint].is_body && !trunk.contains(joint);
        let mut chain: Vec<usize> = self.skeleton.ancestry(hand).skip(1).take_while(is_arm).collect();
        chain.reverse();
        let says =
            |joint: usize, parts: &[&str]| self.names[joint].says(parts) && !self.names[joint].is_helper();
        let is_forearm = |joint: usize| {
            says(joint, &["forearm", "elbow", "lowerarm"])
                || (says(joint, &["lower", "fore"]) && says(joint, &["arm"]))
        };
        let named_lower = chain.iter().skip(1).copied().find(|&joint| is_forearm(joint));
        let named_upper =
            chain.iter().copied().take_while(|&joint| Some(joint) != named_lower).find(|&joint| {
                named_lower.is_some() && says(joint, &["arm"]) && !says(joint, &["shoulder", "clavicle"])
            });
        // Otherwise they are the joints that make two long bones of about one length.
        let unevenness = |&(upper, lower): &(usize, usize)| {
            let (first, second) =
                (self.at[upper].distance(self.at[lower]), self.at[lower].distance(self.at[hand]));
            (first - second).abs() - first.min(second)
        };
        let pairs = chain.iter().flat_map(|&upper| chain.iter().map(move |&lower| (upper, lower)));
        let fits = |&(upper, lower): &(usize, usize)| {
            upper < lower
                && named_upper.is_none_or(|named| named == upper)
                && named_lower.is_none_or(|named| named == lower)
        };
        let (upper, lower) = lowest_by(pairs.filter(fits), unevenness)?;
        let has_twin = |parent: usize| {
            let is_finger = |joint: &usize| {
                self.skeleton.children(*joint).next().is_some() && !self.names[*joint].is_helper()
            };
            self.skeleton.children(parent).filter(is_finger).count() > 1
        };
        let has_wrist = says(hand, &["hand", "wrist"]) || !has_twin(lower);
        Some(ArmJoints {
            shoulder: chain.first().copied().filter(|&first| first != upper),
            upper,
            lower,
            hand,
            has_wrist,
            fingers: if has_wrist { self.fingers_of(hand, forward) } else { Default::default() },
        })
    }

    fn fingers_of(&self, hand: usize, forward: Vec3) -> [Vec<usize>; 5] {
        let tips =
            self.below(hand).filter(|&joint| joint != hand && self.skeleton.children(joint).next().is_none());
        let mut chains: Vec<Vec<usize>> =
            tips.map(|tip| self.skeleton.chain(hand, tip).split_off(1)).collect();
        // A lone bone is a socket, or a marker.
        chains.retain(|chain| chain.len() > 1);
        let is_named =
            |chain: &[usize], words| chain.iter().rev().take(2).all(|&joint| self.names[joint].says(words));
        let mut fingers = FINGER_WORDS.map(|words| {
            let named = chains.iter().find(|chain| is_named(chain, words));
            named.map_or_else(Vec::new, |chain| {
                chain.iter().copied().skip_while(|&joint| !self.names[joint].says(words)).collect()
            })
        });
        chains.retain(|chain| !FINGER_WORDS.iter().any(|words| is_named(chain, words)));
        let are_fingers = chains.len() > 2 || chains.iter().all(|chain| is_named(chain, &["finger"]));
        if are_fingers && fingers[1..].iter().all(Vec::is_empty) {
            let reach = |chain: &Vec<usize>| self.at[chain[1]].distance(self.at[hand]);
            if fingers[0].is_empty() && chains.len() > 2 {
                let thumb = lowest_by(0..chains.len(), |&index| reach(&chains[index]));
                fingers[0] = thumb.map(|index| chains.remove(index)).unwrap_or_default();
            }
            let thumb_side = fingers[0].last().map_or(forward, |&tip| self.at[tip] - self.at[hand]);
            let along = chains.iter().map(|chain| self.at[chain[1]] - self.at[hand]).sum::<Vec3>();
            let across = |chain: &Vec<usize>| -self.at[chain[1]].dot(thumb_side.reject_from(along));
            chains.sort_by(|a, b| across(a).total_cmp(&across(b)));
            fingers[1..].iter_mut().zip(chains).for_each(|(finger, chain)| *finger = chain);
        }
        for (index, finger) in fingers.iter_mut().enumerate() {
            let is_metacarpal = |&[first, second]: &[usize; 2]| {
                self.at[first].distance(self.at[second]) > self.at[first].distance(self.at[hand])
            };
            if index > 0 && finger.len() > PHALANGES && finger.first_chunk().is_some_and(is_metacarpal) {
                finger.remove(0);
            }
            finger.retain(|&joint| !self.names[joint].is_helper());
            finger.truncate(PHALANGES);
        }
        fingers
    }
}

//! Finds the limbs of a standing figure. Shape decides, and names settle what shape leaves open.

use glam::{Vec3, Vec3Swizzles};

use super::names::BoneName;
use super::skeleton::{Pose, Skeleton};
use crate::animation::math::lowest_by;

const LEG_WORDS: &[&str] = &["leg", "thigh", "shin", "calf", "knee", "foot", "ankle"];
const ARM_WORDS: &[&str] = &["arm", "shoulder", "clavicle", "hand", "elbow", "wrist"];
const HAND_WORDS: &[&str] = &["hand", "wrist", "palm"];
const FOOT_WORDS: &[&str] = &["foot", "ankle"];
/// The shorter limb of a pair is at least this share of the longer.
const MIRRORED: f32 = 0.75;
/// Shares of the figure's height: legs start below the first, and reach down by the second.
const HIGHEST_LEG: f32 = 0.75;
const SHORTEST_LEG: f32 = 0.1;
/// The first bone of a thigh is at least this share of the whole leg.
const SHORTEST_THIGH: f32 = 0.15;
/// An ankle is within this share of the leg's height from the ground.
const HIGHEST_ANKLE: f32 = 0.3;
/// A head is at least this many times as long as the last bone of its neck.
const SHORTEST_HEAD: f32 = 1.3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Leg {
    pub thigh: usize,
    pub knee: Option<usize>,
    /// The last joint of the leg. On some rigs it hangs from the root, not from the knee.
    pub foot: usize,
    pub toe: Option<usize>,
    /// For a leg that has no foot: where it meets the ground, in the space of its last joint.
    pub stump: Option<Vec3>,
}

/// A standing pose, ready to be searched.
pub struct Detector<'a> {
    pub skeleton: &'a Skeleton,
    pub names: Vec<BoneName>,
    pub at: Vec<Vec3>,
    pub floor: f32,
    pub height: f32,
    pose: &'a Pose<'a>,
}

impl<'a> Detector<'a> {
    pub fn new(pose: &'a Pose<'a>) -> Self {
        let skeleton = pose.skeleton;
        let at: Vec<Vec3> = (0..skeleton.joints.len()).map(|joint| pose.position(joint)).collect();
        let heights = || skeleton.body().map(|joint| at[joint].y);
        let floor = heights().fold(0.0, f32::min);
        let height = (heights().fold(0.0, f32::max) - floor).max(f32::EPSILON);
        let names = BoneName::of_all(skeleton);
        Self { skeleton, names, at, floor, height, pose }
    }

    pub fn named(&self, joints: impl IntoIterator<Item = usize>, parts: &[&str]) -> Option<usize> {
        joints.into_iter().find(|&joint| self.names[joint].says(parts) && !self.names[joint].is_helper())
    }

    pub fn below(&self, top: usize) -> impl Iterator<Item = usize> {
        self.skeleton.body().filter(move |&joint| self.skeleton.is_within(joint, top))
    }

    fn length(&self, chain: &[usize]) -> f32 {
        chain.windows(2).map(|pair| self.at[pair[0]].distance(self.at[pair[1]])).sum()
    }

    /// 1 if the chain is named as `wanted`, less if it is named as something else.
    fn naming(&self, chain: &[usize], wanted: &[&str], unwanted: &[&str]) -> f32 {
        let says = |parts| f32::from(self.named(chain.iter().copied(), parts).is_some());
        says(wanted) - says(unwanted) - f32::from(self.names[chain[0]].is_helper())
    }

    /// Pairs of chains that start at siblings and are about as long as each other.
    fn mirrored_pairs(&self, chain_from: impl Fn(usize) -> Option<Vec<usize>>) -> Vec<[Vec<usize>; 2]> {
        let parent = |joint: usize| self.skeleton.joints[joint].parent;
        let has_sibling = |&joint: &usize| {
            self.skeleton.body().any(|other| other != joint && parent(other) == parent(joint))
        };
        let chains: Vec<Vec<usize>> =
            self.skeleton.body().filter(has_sibling).filter_map(chain_from).collect();
        let mut pairs = Vec::new();
        for (index, a) in chains.iter().enumerate() {
            for b in chains[index + 1..].iter().filter(|b| parent(a[0]) == parent(b[0])) {
                let (first, second) = (self.length(a), self.length(b));
                let sides = self.names[a[0]].leftness() + self.names[b[0]].leftness();
                if first.min(second) >= MIRRORED * first.max(second) && sides == 0.0 {
                    pairs.push([a.clone(), b.clone()]);
                }
            }
        }
        pairs
    }

    /// The two legs, in no particular order: the mirrored pair that reaches down furthest.
    pub fn legs(&self) -> Option<[Leg; 2]> {
        let down_from = |top: usize| {
            let chain = self.skeleton.chain(top, lowest_by(self.below(top), |&joint| self.at[joint].y)?);
            let drop = self.at[top].y - self.at[chain[chain.len() - 1]].y;
            let is_shaped =
                drop > SHORTEST_LEG * self.height && self.at[top].y - self.floor < HIGHEST_LEG * self.height;
            let is_named = self.named([top], &["leg", "thigh"]).is_some();
            (is_shaped || is_named).then_some(chain)
        };
        let cost = |chain: &Vec<usize>| {
            self.at[chain[chain.len() - 1]].y / self.height - self.naming(chain, LEG_WORDS, ARM_WORDS)
        };
        // Fingers may hang lower than knees, but they are off to one side.
        let middle = self.skeleton.body().map(|joint| self.at[joint]).sum::<Vec3>()
            / self.skeleton.body().count() as f32;
        let off_centre = |[a, b]: &[Vec<usize>; 2]| {
            (self.at[a[0]].midpoint(self.at[b[0]]) - middle).xz().length() / self.height
        };
        let pair = lowest_by(self.mirrored_pairs(down_from), |pair| {
            pair.iter().map(cost).sum::<f32>() + 2.0 * off_centre(pair)
        })?;
        Some(pair.map(|chain| self.leg_along(&chain)))
    }

    fn leg_along(&self, chain: &[usize]) -> Leg {
        let end = chain[chain.len() - 1];
        // Some rigs have a short bone across the pelvis before the thigh.
        let is_thigh = |pair: &[usize]| {
            let bone = self.at[pair[1]] - self.at[pair[0]];
            -bone.y > bone.xz().length() / 2.0 && bone.length() > SHORTEST_THIGH * self.length(chain)
        };
        let chain = &chain[chain.windows(2).position(is_thigh).unwrap_or(0)..];
        let (thigh, knee) = (chain[0], chain.get(1).copied());
        let ankle_limit = self.floor + HIGHEST_ANKLE * (self.at[thigh].y - self.floor);
        let is_low = |joint: &usize| self.at[*joint].y < ankle_limit;
        let off_line = |joint: &usize| self.at[*joint].xz().distance(self.at[end].xz());
        let is_loose = |joint: &usize| {
            // A short leg may end in a tall foot.
            let is_named_low = self.names[*joint].says(FOOT_WORDS)
                && knee.is_some_and(|knee| self.at[*joint].y < self.at[knee].y);
            knee.is_some()
                && (is_low(joint) || is_named_low)
                && !self.names[*joint].is_helper()
                && !self.skeleton.is_within(thigh, *joint)
                && !self.skeleton.is_within(*joint, thigh)
                && off_line(joint) < self.at[thigh].y - ankle_limit
                && self.names[*joint].leftness() == self.names[thigh].leftness()
        };
        let lower_leg = || chain[1..].iter().copied();
        let loose = || self.skeleton.body().filter(is_loose);
        let foot = self
            .named(lower_leg(), FOOT_WORDS)
            .or_else(|| lowest_by(loose().filter(|&joint| self.names[joint].says(FOOT_WORDS)), off_line))
            .or_else(|| {
                // An ankle may be high, as on a heel, and then the first low joint is the toe.
                let low = lower_leg().find(is_low)?;
                let above =
                    self.skeleton.joints[low].parent.filter(|&above| above != thigh && Some(above) != knee);
                let is_toe = |above: &usize| {
                    let bone = self.at[low] - self.at[*above];
                    self.names[low].says(&["toe", "ball"]) || bone.xz().length() > -bone.y / 2.0
                };
                above.filter(is_toe).or(Some(low))
            })
            .or_else(|| lowest_by(loose(), off_line));
        match foot {
            Some(foot) if chain.contains(&foot) => self.leg_between(thigh, foot),
            Some(foot) => Leg { thigh, knee, foot, toe: self.toe_of(foot), stump: None },
            None => {
                let stump = self.pose.place(end).vector_to_local(Vec3::Y * (self.floor - self.at[end].y));
                Leg { thigh, knee, foot: end, toe: None, stump: Some(stump) }
            }
        }
    }

    pub fn leg_between(&self, thigh: usize, foot: usize) -> Leg {
        let between = self.skeleton.ancestry(foot).skip(1).take_while(|&joint| joint > thigh);
        let middle = self.at[thigh].midpoint(self.at[foot]);
        let knee = lowest_by(between, |&joint| (self.at[joint].y - middle.y).abs());
        Leg { thigh, knee, foot, toe: self.toe_of(foot), stump: None }
    }

    fn toe_of(&self, foot: usize) -> Option<usize> {
        let children = || self.skeleton.children(foot);
        self.named(children(), &["toe", "ball"])
            .or_else(|| lowest_by(children(), |&joint| -self.at[joint].xz().distance(self.at[foot].xz())))
    }

    /// The two arms, each from the joint that hangs from the chest: the longest mirrored pair but the legs.
    pub fn arms(&self, legs: &[Leg]) -> Option<[Vec<usize>; 2]> {
        let out_from = |top: usize| {
            let is_related =
                |other: usize| self.skeleton.is_within(other, top) || self.skeleton.is_within(top, other);
            let is_leg = legs.iter().any(|leg| {
                is_related(leg.thigh) || is_related(leg.foot) || self.at[top].y < self.at[leg.thigh].y
            });
            let chains = self.below(top).map(|end| self.skeleton.chain(top, end));
            // A sleeve may reach further than the fingers.
            let worth = |chain: &Vec<usize>| {
                self.length(chain) / self.height + f32::from(self.named(chain.clone(), HAND_WORDS).is_some())
            };
            if is_leg { None } else { lowest_by(chains, |chain| -worth(chain)) }
        };
        let worth =
            |chain: &Vec<usize>| self.length(chain) / self.height + self.naming(chain, ARM_WORDS, LEG_WORDS);
        lowest_by(self.mirrored_pairs(out_from), |pair| -pair.iter().map(worth).sum::<f32>())
    }

    /// The joint after the upper arm and forearm, which are the longest two bones in a row.
    pub fn hand_on(&self, arm: &[usize]) -> usize {
        let evenly_long = |three: &&[usize]| -self.length(&three[..2]).min(self.length(&three[1..]));
        let first = self.named(arm.iter().copied(), HAND_WORDS);
        let after_wrist = first
            .filter(|&first| self.names[first].says(&["wrist"]))
            .and_then(|wrist| self.named(self.skeleton.children(wrist), &["hand"]));
        after_wrist
            .or(first)
            .or_else(|| lowest_by(arm.windows(3), evenly_long).map(|three| three[2]))
            .unwrap_or(arm[arm.len() - 1])
    }

    /// The joint above the neck, on the chain that rises from the chest between the arms.
    pub fn head_above(&self, chest: usize, arms: &[Vec<usize>; 2]) -> Option<usize> {
        let in_arm = |joint: usize| arms.iter().any(|arm| self.skeleton.is_within(joint, arm[0]));
        let candidates = self.below(chest).filter(|&joint| !in_arm(joint) && !self.names[joint].is_helper());
        let chain = self.skeleton.chain(chest, lowest_by(candidates, |&joint| -self.at[joint].y)?);
        // A neck may have several joints, and a head carries eyes or hair.
        let forks = chain.iter().skip(2).find(|&&joint| self.skeleton.children(joint).count() > 1);
        let is_long = |three: &&[usize]| self.length(&three[1..]) > SHORTEST_HEAD * self.length(&three[..2]);
        let before_long = chain[1..].windows(3).find(is_long).map(|three| &three[1]);
        forks.or(before_long).or(chain[1..].get(2)).or(chain[1..].last()).copied()
    }
}

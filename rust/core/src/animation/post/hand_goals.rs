//! Sends a hand to a place that a script gives: a lever, a wall, or the other end of what it carries.

use glam::{Quat, Vec3};

use super::arm::Arm;
use super::two_bone::bend_spine;
use crate::animation::math::{move_toward, ramp, smoothstep};
use crate::animation::rig::{Pose, Rig, Trs};
use crate::animation::spring::Spring;

const FADE: f32 = 0.3;
/// The hand crosses to a new goal with this sharpness.
const SHARPNESS: f32 = 18.0;
/// The arm alone reaches this share of its span.
const EASY_REACH: f32 = 0.9;
/// For a goal that is this share of its span beyond that, the spine bends by this many radians.
const STRETCH: (f32, f32) = (0.6, 0.6);
/// It stoops for a goal up to the first of these spans away over the ground, and not at all from the second.
const STOOP_RANGE: [f32; 2] = [1.5, 2.5];
/// The elbow points this much outwards and backwards, for each unit downwards.
const ELBOW: (f32, f32) = (0.6, 0.4);

#[derive(Debug, Clone, Copy)]
pub struct HandGoal {
    /// Of the middle of the fist.
    pub position: Vec3,
    /// In the axes of an item. None keeps the wrist as the clips have it.
    pub rotation: Option<Quat>,
    /// It is in the space of the other fist. Otherwise it is in model space.
    pub follows_other_hand: bool,
    pub weight: f32,
    /// Changes when the hand is sent somewhere else, unlike a goal that only moves.
    pub id: u32,
}

#[derive(Debug, Clone, Copy)]
struct Reaching {
    goal: HandGoal,
    weight: f32,
    /// From the goal to where the last one was.
    lag: Spring,
}

/// Left, then right.
#[derive(Debug, Clone, Default)]
pub(super) struct HandGoals(Option<Box<Hands>>);

#[derive(Debug, Clone)]
struct Hands {
    arms: [Arm; 2],
    reaching: [Option<Reaching>; 2],
}

impl HandGoals {
    pub fn is_idle(&self) -> bool {
        self.0.is_none()
    }

    pub fn advance(
        &mut self,
        goals: [Option<HandGoal>; 2],
        find_arms: impl FnOnce() -> Option<[Arm; 2]>,
        dt: f32,
    ) {
        if self.is_idle() && goals.iter().any(Option::is_some) {
            self.0 = find_arms().map(|arms| Box::new(Hands { arms, reaching: [None; 2] }));
        }
        let Some(hands) = &mut self.0 else { return };
        for (slot, goal) in hands.reaching.iter_mut().zip(goals) {
            *slot = slot.or(goal.map(|goal| Reaching { goal, weight: 0.0, lag: Spring::default() }));
            let Some(reaching) = slot else { continue };
            let (old, new) = (reaching.goal, goal.unwrap_or(reaching.goal));
            if old.id != new.id && old.follows_other_hand == new.follows_other_hand {
                reaching.lag.value += old.position - new.position;
            }
            reaching.lag.follow(Vec3::ZERO, SHARPNESS, dt);
            (reaching.goal, reaching.weight) =
                (new, move_toward(reaching.weight, goal.is_some().into(), dt / FADE));
            slot.take_if(|reaching| goal.is_none() && reaching.weight == 0.0);
        }
        self.0.take_if(|hands| hands.reaching.iter().all(Option::is_none));
    }

    /// How far the shoulders have to come down for a low goal, in model space.
    pub fn stoop(&self, pose: &Pose) -> f32 {
        let Some(Hands { arms, reaching }) = self.0.as_deref() else { return 0.0 };
        let needs = arms.iter().zip(reaching).filter_map(|(arm, hand)| {
            let hand = hand.filter(|hand| !hand.goal.follows_other_hand)?;
            let way = hand.position() - pose.position(arm.shoulder);
            let (below, nearness) =
                (-way.y, 1.0 - ramp(way.with_y(0.0).length() / arm.span(), STOOP_RANGE[0], STOOP_RANGE[1]));
            Some((below - EASY_REACH * arm.span()).min(2.0 * arm.span()) * hand.weight() * nearness)
        });
        needs.fold(0.0, f32::max)
    }

    pub fn apply(&self, rig: &Rig, pose: &mut Pose) {
        let Some(Hands { arms, reaching }) = self.0.as_deref() else { return };
        let mut hands: Vec<_> = (0..2).filter_map(|side| Some((side, reaching[side]?))).collect();
        hands.sort_by_key(|(_, hand)| hand.goal.follows_other_hand);
        let stretches = hands
            .iter()
            .filter(|(_, hand)| !hand.goal.follows_other_hand)
            .map(|&(side, hand)| stretch(rig, pose, arms[side], hand.position()) * hand.weight());
        let bend = stretches.reduce(Vec3::midpoint).unwrap_or_default();
        bend_spine(&rig.spine, pose, bend);
        for (side, hand) in hands {
            let space = if hand.goal.follows_other_hand { arms[1 - side].grip(pose) } else { Trs::IDENTITY };
            let outwards = rig.left() * if side == 0 { ELBOW.0 } else { -ELBOW.0 };
            let (position, pole) =
                (space.point(hand.position()), outwards - rig.forward() * ELBOW.1 - Vec3::Y);
            match hand.goal.rotation {
                Some(rotation) => {
                    let grip = Trs { position, rotation: space.rotation * rotation, scale: Vec3::ONE };
                    arms[side].reach(pose, grip, Some(pole), hand.weight());
                }
                None => arms[side].touch(pose, position, pole, hand.weight()),
            }
        }
    }
}

impl Reaching {
    fn position(&self) -> Vec3 {
        self.goal.position + self.lag.value
    }

    fn weight(&self) -> f32 {
        smoothstep(self.weight, 0.0, 1.0) * self.goal.weight
    }
}

/// The bend of the spine that brings a shoulder toward a point beyond its reach.
fn stretch(rig: &Rig, pose: &Pose, arm: Arm, point: Vec3) -> Vec3 {
    let Some(&waist) = rig.spine.first() else { return Vec3::ZERO };
    let [waist, shoulder] = [waist, arm.shoulder].map(|joint| pose.position(joint));
    let beyond = ramp(shoulder.distance(point) / arm.span() - EASY_REACH, 0.0, STRETCH.0);
    (shoulder - waist).normalize_or_zero().cross((point - shoulder).normalize_or_zero()) * beyond * STRETCH.1
}

//! Retargets the shoulders, arms, wrists and fingers.

use glam::{Quat, Vec3};

use super::humanoid::{aimed, frame_between, limb_frames};
use super::{Frame, Humanoid};
use crate::animation::rig::{ArmJoints, BoneName, Skeleton, Trs};

/// A clavicle sinks by this share of the angle by which its arm is lowered.
const CLAVICLE_SHARE: f32 = 0.12;
/// With no twist bone, the forearm takes this share of the wrist's roll, or the skin would pinch there.
const FOREARM_ROLL: f32 = 0.5;
/// How far each phalanx is turned from the palm, in radians.
const RELAXED: [f32; 3] = [0.3, 0.75, 1.05];
const FIST: [f32; 3] = [1.35, 2.9, 3.8];
/// A relaxed finger curls more than the one before it by this share.
const CASCADE: f32 = 0.14;
/// The way of the thumb's bones: outwards, up and forwards.
const RELAXED_THUMB: [Vec3; 3] =
    [Vec3::new(0.7, -0.45, 0.55), Vec3::new(0.82, -0.47, 0.3), Vec3::new(0.87, -0.48, 0.1)];
const FIST_THUMB: [Vec3; 3] =
    [Vec3::new(0.6, -0.65, 0.45), Vec3::new(0.7, -0.7, 0.0), Vec3::new(0.55, -0.45, -0.7)];
/// Knuckles that put the palm further than this many radians from the forearm's guess belong to a claw.
const MOST_PALM_ROLL: f32 = 2.0;

#[derive(Debug, Clone, Default)]
pub struct ArmShape {
    /// The forearm's twist bones, each with its share of the way to the wrist.
    twists: Vec<(usize, f32)>,
    /// How far each finger is spread toward the thumb, in radians.
    spreads: [f32; 5],
}

fn outwards(side: usize) -> Vec3 {
    [Vec3::X, Vec3::NEG_X][side]
}

pub fn find_frames(
    arm: &ArmJoints,
    side: usize,
    skeleton: &Skeleton,
    placed: &[Trs],
    frames: &mut [Quat],
) -> ArmShape {
    let (at, out) = (|joint: usize| placed[joint].position, outwards(side));
    let [upper, lower] = limb_frames([arm.upper, arm.lower, arm.hand].map(at), out, Vec3::Z);
    (frames[arm.upper], frames[arm.lower]) = (upper, lower);
    if let Some(shoulder) = arm.shoulder {
        frames[shoulder] =
            Quat::from_rotation_z(CLAVICLE_SHARE * out.x * (upper * out).y.clamp(-1.0, 1.0).asin());
    }

    let knuckles: Vec<Vec3> =
        arm.fingers[1..].iter().filter_map(|finger| Some(at(*finger.first()?))).collect();
    let hand = match knuckles[..] {
        [first, .., last] => {
            frame_between([out, Vec3::Z], [first.midpoint(last) - at(arm.hand), first - last])
        }
        _ => None,
    };
    let hand = hand.filter(|hand| hand.angle_between(lower) < MOST_PALM_ROLL).unwrap_or(lower);
    frames[arm.hand] = hand;
    let mut shape = ArmShape::default();
    for (index, finger) in arm.fingers.iter().enumerate() {
        let mut frame = hand;
        for (phalanx, &joint) in finger.iter().enumerate() {
            let next = finger.get(phalanx + 1).copied().or_else(|| skeleton.children(joint).next());
            // The last phalanx may have no end, and then lies as the one before does in its own axes.
            let before = phalanx.checked_sub(1).map(|before| finger[before]);
            let like_before = before
                .map(|before| placed[joint].rotation * placed[before].rotation.inverse() * (frame * out));
            let is_alike = |way: &Vec3| way.dot(frame * out) > 0.0;
            let way = next.map(|next| at(next) - at(joint)).or(like_before.filter(is_alike));
            frame = way.map_or(frame, |way| aimed(frame, out, way));
            frames[joint] = frame;
        }
        let base = finger.first().map_or(out, |&base| hand.inverse() * frames[base] * out);
        shape.spreads[index] = base.z.clamp(-1.0, 1.0).asin();
    }

    let forearm = at(arm.hand) - at(arm.lower);
    for joint in skeleton.body().filter(|&joint| joint != arm.lower && skeleton.is_within(joint, arm.lower)) {
        let is_between = skeleton.is_within(arm.hand, joint) && joint != arm.hand;
        let is_twist = BoneName::new(&skeleton.joints[joint].name).says(&["twist", "roll"]);
        if is_between || (is_twist && !skeleton.is_within(joint, arm.hand)) {
            let share = (at(joint) - at(arm.lower)).dot(forearm) / forearm.length_squared();
            frames[joint] = lower;
            shape.twists.push((joint, share.clamp(FOREARM_ROLL / 2.0, 1.0)));
        }
    }
    shape
}

pub fn turn(source: &Frame, to: &Humanoid, grips: [f32; 2], wanted: &mut [Option<Quat>]) {
    for (side, (arm, own)) in source.of.rig.arms.iter().zip(&to.rig.arms).enumerate() {
        let (out, shape) = (outwards(side), &to.arms[side]);
        let (upper, lower) = (source.rotation(arm.upper), source.rotation(arm.lower));
        let hand = if arm.has_wrist { source.rotation(arm.hand) } else { lower };
        if let Some(shoulder) = own.shoulder {
            let chest = source.rotation(source.of.chest());
            let lowered = (chest.inverse() * upper * out).y.clamp(-1.0, 1.0).asin();
            let following = chest * Quat::from_rotation_z(CLAVICLE_SHARE * out.x * lowered);
            wanted[shoulder] = Some(arm.shoulder.map_or(following, |shoulder| source.rotation(shoulder)));
        }
        // The source may have rolled its forearm, its wrist or both, and the roll is shared out afresh.
        let unrolled = aimed(upper, out, lower * out);
        let (forearm_roll, hand_roll) =
            (roll_of(unrolled.inverse() * lower), roll_of(lower.inverse() * hand));
        let rolled =
            |share: f32| lower * Quat::from_rotation_x(share * (forearm_roll + hand_roll) - forearm_roll);
        wanted[own.upper] = Some(upper);
        wanted[own.lower] = Some(match (own.has_wrist, shape.twists.is_empty()) {
            (false, _) => rolled(1.0),
            (true, true) => rolled(FOREARM_ROLL),
            (true, false) => rolled(0.0),
        });
        if !own.has_wrist {
            continue;
        }
        shape.twists.iter().for_each(|&(joint, share)| wanted[joint] = Some(rolled(share)));
        wanted[own.hand] = Some(hand);
        for (index, finger) in own.fingers.iter().enumerate() {
            // A mitten stands for all the fingers that it lacks.
            let nearest = (usize::from(index > 0)..=index)
                .rev()
                .map(|index| &arm.fingers[index])
                .find(|other| !other.is_empty());
            for (phalanx, &joint) in finger.iter().enumerate() {
                let followed = nearest.map(|other| source.rotation(other[phalanx.min(other.len() - 1)]));
                let curled = || hand * curl(index, phalanx, shape.spreads[index], grips[side], out);
                wanted[joint] = Some(followed.unwrap_or_else(curled));
            }
        }
    }
}

/// The part of a turn that is about X, in radians.
fn roll_of(turn: Quat) -> f32 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    2.0 * turn.x.atan2(turn.w)
}

/// A phalanx's rotation in the hand's axes.
fn curl(finger: usize, phalanx: usize, spread: f32, grip: f32, out: Vec3) -> Quat {
    if finger == 0 {
        return aimed(
            Quat::IDENTITY,
            out,
            RELAXED_THUMB[phalanx].lerp(FIST_THUMB[phalanx], grip) * out.with_y(1.0).with_z(1.0),
        );
    }
    let relaxed = RELAXED[phalanx] * (1.0 + CASCADE * (finger - 1) as f32);
    Quat::from_rotation_y(-out.x * spread * (1.0 - grip) / 2.0)
        * Quat::from_rotation_z(-out.x * (relaxed + (FIST[phalanx] - relaxed) * grip))
}

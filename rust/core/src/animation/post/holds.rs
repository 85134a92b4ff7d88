//! Puts the hands on an edge, and the hands and feet on rungs. Each limb steps from one hold to the next in its own time.

use std::f32::consts::PI;

use glam::{Mat3, Quat, Vec3};

use super::arm::Arm;
use super::two_bone::LegIk;
use crate::animation::math::{ease, ramp, smoothstep};
use crate::animation::rig::{Pose, Rig, Trs};

/// Lengths are shares of an arm for the hands, and of a leg for the feet. The hands are this far to either side.
const HAND_SPREAD: f32 = 0.4;
const RUNG_SPREAD: f32 = 0.3;
/// An edge or a rung is this share of the way from the fist to the wrist, and this far under the bones of the hand.
const ON_EDGE: (f32, f32) = (0.66, 0.02);
/// A hand lets go of an edge below its shoulder between these shares of the arm's span away.
const LETTING_GO: [f32; 2] = [0.97, 1.25];
/// A knee or a toe ends this far before its joint.
const FLESH: f32 = 0.07;
/// Along a ledge the hands step this far.
const SHIMMY_STEP: f32 = 0.6;
/// On a ladder the hands are this far above the shoulders, and the feet this far below the hips and to the side.
const HANDS_UP: f32 = 0.2;
const FEET_DOWN: f32 = 0.68;
const FEET_SPREAD: f32 = 0.13;
/// The ball of the foot is this far above its rung, and with no toe joint this far ahead of the ankle.
const BALL: (f32, f32) = (0.025, 0.12);
/// A limb takes every second rung if two are no more than this share of a leg.
const LONGEST_STEP: f32 = 0.8;
/// A step takes these seconds, and arcs away from the wall by this share of its length.
const STEP_SECONDS: f32 = 0.18;
const ARC: f32 = 0.2;
/// The ways that the left elbow and knee point, in the facing frame.
const ELBOW: Vec3 = Vec3::new(0.7, -0.5, -0.7);
const KNEE: Vec3 = Vec3::new(0.45, 0.0, 1.0);

/// What is held, in model space.
#[derive(Debug, Clone, Copy)]
pub enum Surface {
    /// Left, then right.
    Edge {
        point: Vec3,
        hands: [bool; 2],
    },
    Ledge {
        point: Vec3,
        travelled: f32,
    },
    Ladder {
        foot: Vec3,
        top: Vec3,
        spacing: f32,
    },
}

/// One limb's place along a line of holds.
#[derive(Debug, Clone, Copy)]
struct Stepper {
    from: f32,
    to: f32,
    progress: f32,
}

impl Stepper {
    /// Gives its place, and how far it is lifted off.
    fn follow(this: &mut Option<Self>, wanted: f32, dt: f32) -> (f32, f32) {
        let step = this.get_or_insert(Self { from: wanted, to: wanted, progress: 1.0 });
        step.progress = (step.progress + dt / STEP_SECONDS).min(1.0);
        if step.progress == 1.0 && (wanted - step.to).abs() > f32::EPSILON.sqrt() {
            *step = Self { from: step.to, to: wanted, progress: 0.0 };
        }
        let length = step.to - step.from;
        (
            step.from + length * smoothstep(step.progress, 0.0, 1.0),
            length.abs() * ARC * (step.progress * PI).sin(),
        )
    }
}

#[derive(Debug, Clone)]
pub(super) struct Holds {
    arms: [Arm; 2],
    surface: Surface,
    weights: [f32; 2],
    /// The hands and then the feet.
    steppers: [Option<Stepper>; 4],
    /// Where the body last was along the line of holds, and its speed there.
    along: Option<(f32, f32)>,
    /// Where the fists last were, and how far they have yet to come from what they held before.
    fists: Option<[Vec3; 2]>,
    lags: [Vec3; 2],
    is_new: bool,
    /// How far the body is held back, to keep its legs out of the wall.
    stand_off: f32,
    /// The seconds that the next pose has to make up.
    elapsed: f32,
}

impl Holds {
    pub fn new(arms: [Arm; 2], surface: Surface) -> Self {
        let (weights, steppers, along, fists, lags, is_new, stand_off, elapsed) = Default::default();
        Self { arms, surface, weights, steppers, along, fists, lags, is_new, stand_off, elapsed }
    }

    pub fn advance(&mut self, surface: Surface, weights: [f32; 2], dt: f32) {
        if std::mem::discriminant(&surface) != std::mem::discriminant(&self.surface) {
            (self.steppers, self.along, self.is_new) = ([None; 4], None, true);
        }
        (self.surface, self.weights, self.elapsed) = (surface, weights, self.elapsed + dt);
    }

    pub fn apply(&mut self, rig: &Rig, pose: &mut Pose) {
        let dt = std::mem::take(&mut self.elapsed);
        self.keep_off_wall(rig, pose, dt);
        let (fists, feet) = self.places(rig, pose, dt);
        if let Some(before) = self.fists.filter(|_| std::mem::take(&mut self.is_new)) {
            self.lags = [0, 1].map(|side| before[side] - fists[side]);
        }
        self.lags = self.lags.map(|lag| lag * (-dt * 4.0 / STEP_SECONDS).exp());
        let fists = *self.fists.insert([0, 1].map(|side| fists[side] + self.lags[side]));
        let grips = [0, 1].map(|side| self.grip(rig, pose, side, fists[side]));
        // A short arm pulls the body after it.
        let pulls = [0, 1].map(|side| {
            let ((grip, weight), arm) = (grips[side], self.arms[side]);
            let way = grip.position - pose.position(arm.shoulder);
            way.normalize_or_zero() * arm.shortfall(pose, grip) * weight * ramp(way.y, -0.2 * arm.length, 0.0)
        });
        let pull = if pulls[0].length() > pulls[1].length() { pulls[0] } else { pulls[1] };
        rig.body_roots(pose.skeleton).for_each(|root| pose.shift(root, pull));
        for (side, (grip, weight)) in grips.into_iter().enumerate().filter(|(_, (_, weight))| *weight > 0.0) {
            let elbow = rig.facing_to_model() * ELBOW.with_x(ELBOW.x * sign_of(side));
            self.arms[side].reach(pose, grip, Some(elbow), weight);
        }
        let weight = self.weights[0].max(self.weights[1]);
        for (side, (leg, goal)) in rig.legs.iter().zip(feet.into_iter().flatten()).enumerate() {
            let goal = leg.contacts(|joint| pose.place(joint))[0].lerp(goal, weight);
            let knee = rig.facing_to_model() * KNEE.with_x(KNEE.x * sign_of(side));
            LegIk::new(*leg, pose, goal, pose.place(leg.foot).rotation)
                .iter()
                .for_each(|solver| solver.solve_toward(knee.normalize(), rig.leg_length, pose));
        }
    }

    fn keep_off_wall(&mut self, rig: &Rig, pose: &mut Pose, dt: f32) {
        let mut wanted = 0.0_f32;
        if let Surface::Ledge { point, .. } = self.surface {
            for joint in rig.legs.iter().flat_map(|leg| [leg.knee, leg.toe]).flatten() {
                wanted =
                    wanted.max((pose.position(joint) - point).dot(rig.forward()) + FLESH * rig.leg_length);
            }
        }
        self.stand_off = ease(self.stand_off, wanted, 2.0 / STEP_SECONDS, dt);
        let back = -rig.forward() * self.stand_off * self.weights[0].max(self.weights[1]);
        rig.body_roots(pose.skeleton).for_each(|root| pose.shift(root, back));
    }

    /// The fists, and the ankles if they have rungs.
    fn places(&mut self, rig: &Rig, pose: &Pose, dt: f32) -> ([Vec3; 2], Option<[Vec3; 2]>) {
        let (arm, leg, left, ahead) = (self.arms[0].length, rig.leg_length, rig.left(), rig.forward());
        let shoulders = self.arms.map(|arm| pose.position(arm.shoulder));
        let spread = (HAND_SPREAD * arm).max(shoulders[0].distance(shoulders[1]) / 2.0);
        match self.surface {
            Surface::Edge { point, .. } => ([0, 1].map(|side| point + left * sign_of(side) * spread), None),
            Surface::Ledge { point, travelled } => {
                let (stride, lead) = (SHIMMY_STEP * arm, self.lead(travelled, dt));
                let fist = |side: usize| {
                    let wanted = ((travelled + lead) / stride + sign_of(side) / 4.0).round() * stride;
                    let (place, lift) = Stepper::follow(&mut self.steppers[side], wanted, dt);
                    point + left * (sign_of(side) * spread + place - travelled) + Vec3::Y * lift
                };
                ([0, 1].map(fist), None)
            }
            Surface::Ladder { foot, top, spacing } => {
                let (axis, height) = ((top - foot).normalize_or(Vec3::Y), foot.distance(top));
                let hips = (rig.hips.map_or(Vec3::ZERO, |hips| pose.position(hips)) - foot).dot(axis);
                let hands = (shoulders[0].midpoint(shoulders[1]) - foot).dot(axis) + HANDS_UP * arm;
                let (lead, spacing) = (self.lead(hips, dt), spacing.max(f32::EPSILON));
                let mut rung = |limb: usize, level: f32| {
                    // Each hand moves with the foot of the other side.
                    let (rungs, is_odd) = ((level + lead) / spacing, f32::from(limb == 1 || limb == 2));
                    let rung = if 2.0 * spacing <= LONGEST_STEP * leg {
                        ((rungs - is_odd) / 2.0).round() * 2.0 + is_odd
                    } else {
                        (rungs + (is_odd - 0.5) / 2.0).round()
                    };
                    let wanted = rung.min((height / spacing + 0.01).floor()).max(0.0) * spacing;
                    let (place, lift) = Stepper::follow(&mut self.steppers[limb], wanted, dt);
                    foot + axis * place - ahead * lift
                };
                let fists = [0, 1].map(|side| rung(side, hands) + left * sign_of(side) * RUNG_SPREAD * arm);
                let ankle = |side: usize| {
                    let to_ankle = rig
                        .legs
                        .get(side)
                        .and_then(|leg| Some(pose.position(leg.foot) - pose.position(leg.toe?)));
                    to_ankle.unwrap_or(Vec3::Y * rig.ankle_height - ahead * BALL.1 * leg)
                        + (left * sign_of(side) * FEET_SPREAD + Vec3::Y * BALL.0) * leg
                };
                (fists, Some([0, 1].map(|side| rung(2 + side, hips - FEET_DOWN * leg) + ankle(side))))
            }
        }
    }

    /// How far the body goes during most of a step, so that a limb arrives in time.
    fn lead(&mut self, place: f32, dt: f32) -> f32 {
        let (before, speed) = self.along.unwrap_or((place, 0.0));
        let speed =
            if dt > 0.0 { ease(speed, (place - before) / dt, 1.0 / STEP_SECONDS * 2.0, dt) } else { speed };
        self.along = Some((place, speed));
        speed * STEP_SECONDS / 2.0
    }

    /// A fist's place with the palm down and the knuckles ahead, and its weight.
    fn grip(&self, rig: &Rig, pose: &Pose, side: usize, position: Vec3) -> (Trs, f32) {
        let (arm, way) = (self.arms[side], position - pose.position(self.arms[side].shoulder));
        // The hand follows the forearm: up over an edge that it hangs from, and flat on one that it presses down on.
        let knuckles = (rig.forward() + Vec3::Y * ramp(way.y / arm.length, -0.3, 0.5)).normalize();
        let thumb = -rig.left() * sign_of(side);
        let rotation = Quat::from_mat3(&Mat3::from_cols(thumb.cross(-knuckles), thumb, -knuckles));
        let weight = match self.surface {
            Surface::Edge { hands, .. } if hands[side] && way.y < 0.0 => {
                1.0 - smoothstep(way.length() / arm.span(), LETTING_GO[0], LETTING_GO[1])
            }
            Surface::Edge { hands, .. } => hands[side].into(),
            _ => 1.0,
        };
        let position =
            position + arm.palm(rotation) * ON_EDGE.0 + knuckles.cross(rig.left()) * ON_EDGE.1 * arm.length;
        (Trs { position, rotation, scale: Vec3::ONE }, weight * self.weights[side])
    }
}

fn sign_of(side: usize) -> f32 {
    [1.0, -1.0][side]
}

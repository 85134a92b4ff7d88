//! One foot's place on the ground. A foot that is down holds its place and its heading, and catches up with the clips
//! only in the air. So to move a foot is to lift it.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use crate::animation::math::{move_toward, ramp, wrap_angle};
use crate::animation::spring::Spring;

/// Shares of a leg. A foot is held below the first lift, and free above the second.
pub const RELEASE: [f32; 2] = [0.013, 0.03];
/// The least that a swinging foot lifts.
const CLEARANCE: f32 = 0.04;
/// The seconds in which a foot is lifted clear or put down.
const LIFT_SECONDS: f32 = 0.05;
/// A planted foot that is twisted further than these radians from the clips' pivots on its ball.
const MOST_TWIST: f32 = 0.85;
/// A step in code takes these seconds, at ease and in haste, and lifts the foot by this share of its length besides the clearance.
const STEP_SECONDS: [f32; 2] = [0.29, 0.21];
const STEP_HEIGHT: f32 = 0.16;
const CATCH_UP_SHARPNESS: f32 = 21.0;
/// In legs a second squared, standing and at a run. A foot that lands too fast to be stopped so slips a little.
const MOST_ACCELERATION: [f32; 2] = [110.0, 230.0];

/// A foot as the clips have it, in model space.
#[derive(Debug, Clone, Copy, Default)]
pub struct ClipFoot {
    pub ankle: Vec3,
    pub toe: Vec3,
    /// In radians to the left.
    pub heading: f32,
    /// How far the ankle and the toe are above where they are in standing.
    pub lifts: [f32; 2],
}

impl ClipFoot {
    pub fn lift(&self) -> f32 {
        self.lifts[0].min(self.lifts[1])
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Step {
    progress: f32,
    height: f32,
    seconds: f32,
    /// It cannot wait for the other foot.
    is_urgent: bool,
}

impl Step {
    fn lift(self) -> f32 {
        self.height * (PI * self.progress).sin()
    }
}

/// A foot as it showed last, in model space.
#[derive(Debug, Clone, Copy)]
struct Shown {
    ankle: Vec3,
    toe: Vec3,
    heading: f32,
    /// The ankle's, over the ground.
    velocity: Option<Vec3>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct FootLock {
    /// From the clips' foot to the one that shows: over the ground, with the turn about its ankle as Y, in legs.
    offset: Spring,
    /// The offset that it heads for in the air.
    home: Vec3,
    shown: Option<Shown>,
    /// From 0 while it does as the clips do to 1 while it is kept clear.
    raised: f32,
    step: Option<Step>,
    /// Above the ground, as it shows.
    pub lift: f32,
    /// How far the leg last fell short of it.
    pub shortfall: f32,
}

impl FootLock {
    pub fn is_idle(&self) -> bool {
        self.offset.is_zero() && self.step.is_none()
    }

    pub fn is_stepping(&self) -> bool {
        self.step.is_some()
    }

    pub fn is_down(&self, leg: f32) -> bool {
        self.step.is_none() && self.lift < RELEASE[0] * leg
    }

    fn shift(&self, leg: f32) -> Vec3 {
        self.offset.value.with_y(0.0) * leg
    }

    pub fn twist(&self) -> f32 {
        self.offset.value.y
    }

    /// How far it is from its place: in legs, and in radians to the left.
    pub fn astray(&self) -> (f32, f32) {
        let gap = self.offset.value - self.home;
        (gap.with_y(0.0).length(), gap.y)
    }

    /// Gives it the place that it will have when the body has turned on by `turn`.
    pub fn anticipate(&mut self, clip: &ClipFoot, turn: f32, leg: f32) {
        self.home = ((Quat::from_rotation_y(turn) * clip.ankle - clip.ankle) / leg).with_y(turn);
    }

    pub fn ankle(&self) -> Option<Vec3> {
        self.shown.map(|shown| shown.ankle)
    }

    /// Keeps what it holds on to in model space, as the ground moves.
    pub fn carry(&mut self, moved: &Affine3A, turn: f32) {
        self.shown = self.shown.map(|shown| Shown {
            ankle: moved.transform_point3(shown.ankle),
            toe: moved.transform_point3(shown.toe),
            heading: shown.heading + turn,
            velocity: shown.velocity.map(|velocity| moved.transform_vector3(velocity)),
        });
    }

    /// Starts a step to where the clips have it. One that is in the air already goes on from the top.
    pub fn take_step(&mut self, is_urgent: bool, leg: f32) {
        let haste = if is_urgent { 1.0 } else { ramp(self.astray().1.abs(), MOST_TWIST / 2.0, MOST_TWIST) };
        let progress = if self.is_down(leg) { 0.0 } else { 0.4 };
        self.step.get_or_insert(Step {
            progress,
            is_urgent,
            seconds: STEP_SECONDS[0] + (STEP_SECONDS[1] - STEP_SECONDS[0]) * haste,
            height: CLEARANCE * leg + STEP_HEIGHT * self.astray().0 * leg,
        });
    }

    /// `lift` is the clips'. One that `swings` is kept clear of the ground.
    pub fn update_lift(&mut self, lift: f32, swings: bool, leg: f32, dt: f32) {
        self.step = self
            .step
            .map(|step| Step { progress: step.progress + dt / step.seconds, ..step })
            .filter(|step| step.progress < 1.0);
        self.raised = move_toward(self.raised, swings.into(), dt / LIFT_SECONDS);
        let stepped = self.step.map_or(f32::MIN, Step::lift);
        self.lift = (lift + (CLEARANCE * leg - lift).max(0.0) * self.raised).max(stepped);
    }

    pub fn lower_by(&mut self, drop: f32) {
        self.lift =
            (self.lift - drop).max(self.step.filter(|step| step.is_urgent).map_or(f32::MIN, Step::lift));
    }

    /// Gives the ankle and the toe. Unless it `holds`, it goes with the clips even on the ground. `haste` is 1 in a run.
    pub fn update_place(&mut self, clip: &ClipFoot, holds: bool, haste: f32, leg: f32, dt: f32) -> [Vec3; 2] {
        let (before, to_toe) = (self.offset.value, clip.toe - clip.ankle);
        let free = self.offset.follow(self.home, CATCH_UP_SHARPNESS, dt);
        let mut velocity = self.shown.and_then(|shown| shown.velocity);
        if let Some(shown) = self.shown.filter(|_| holds && dt > 0.0) {
            let wanted = wrap_angle(shown.heading - clip.heading);
            let twist = wanted.clamp(-MOST_TWIST, MOST_TWIST);
            let is_on_toe = clip.lifts[1] < clip.lifts[0] || twist != wanted;
            let held =
                if is_on_toe { shown.toe - Quat::from_rotation_y(twist) * to_toe } else { shown.ankle };
            let freedom = ramp((self.lift + self.shortfall) / leg, RELEASE[0], RELEASE[1]);
            let value = ((held - clip.ankle) / leg).with_y(twist).lerp(free, freedom);
            let wanted = (clip.ankle + value * leg - shown.ankle).with_y(0.0) / dt;
            let most = MOST_ACCELERATION[0] + (MOST_ACCELERATION[1] - MOST_ACCELERATION[0]) * haste;
            let allowed = velocity.map_or(wanted, |before| before.move_towards(wanted, most * leg * dt));
            let value = value + (allowed - wanted) * dt / leg;
            let is_free = freedom == 1.0 && allowed == wanted;
            self.offset =
                Spring { value, rate: if is_free { self.offset.rate } else { (value - before) / dt } };
            velocity = Some(allowed);
        }
        let ankle = clip.ankle + self.shift(leg);
        let toe = ankle + Quat::from_rotation_y(self.twist()) * to_toe;
        self.shown = holds.then_some(Shown { ankle, toe, heading: clip.heading + self.twist(), velocity });
        [ankle, toe]
    }
}

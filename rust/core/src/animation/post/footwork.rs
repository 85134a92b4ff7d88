//! Decides which foot is down, and takes the steps that the clips lack.

use glam::Vec3;

use super::foot_lock::{ClipFoot, FootLock};
use crate::animation::math::{move_toward, ramp};
use crate::animation::rig::{Rig, Side};

/// A standing foot steps home when it is this many legs, or this many radians, from its place.
const ASTRAY: (f32, f32) = (0.07, 0.3);
/// A moving one steps early from the first of these many legs away if the other is down, and from the second anyway.
const STRANDED: [f32; 2] = [0.42, 0.6];
/// A planted foot steps likewise if it is these shares of a leg out of reach.
const OVERSTRETCHED: [f32; 2] = [0.015, 0.06];
/// Of two that are astray in a turn, the inner one steps first unless the other is this many times as far off.
const INNER_FIRST: f32 = 2.0;
/// In a turn on the spot, a foot steps up to this many radians ahead of the hips.
const MOST_ANTICIPATION: f32 = 0.5;
/// Legs a second up to which one foot is always down, and from which both may be in the air.
const RUNNING: [f32; 2] = [1.9, 2.6];
/// The most, in legs, by which the feet are lowered for that.
const MOST_HOVER: f32 = 0.1;
const GRIP_SECONDS: f32 = 0.15;

#[derive(Debug, Clone, Copy, Default)]
pub struct Footwork {
    pub locks: [FootLock; 2],
    /// Where the clips last had the ankles.
    clip_ankles: [Vec3; 2],
    /// From 0 while the clips have the feet to 1 while they are held.
    grip: f32,
}

/// What the feet are to do in this frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Task {
    /// As the clips do, as in the air or in an action.
    Free,
    /// With how far the hips have yet to turn to the left, in radians.
    Standing(f32),
    /// At this velocity.
    Striding(Vec3),
}

impl Footwork {
    /// Whether a foot is stepping, or soon will.
    pub fn is_shifting(&self) -> bool {
        self.locks.iter().any(|lock| lock.is_stepping() || lock.astray().0 > ASTRAY.0)
    }

    /// The foot to set off with along `velocity`: the one on that side, or else the one behind.
    pub fn leading_foot(&self, rig: &Rig, velocity: Vec3) -> Option<Side> {
        let (left, right) = self.locks[0].ankle().zip(self.locks[1].ankle())?;
        let aside = velocity.try_normalize()?.dot(rig.left());
        let is_left = match self.locks.map(|lock| !lock.is_down(rig.leg_length)) {
            [left, right] if left != right => left,
            _ if aside.abs() > 0.5 => aside > 0.0,
            _ => (left - right).dot(velocity) < 0.0,
        };
        Some(if is_left { Side::Left } else { Side::Right })
    }

    /// A foot that the gait has left in the air finishes its step.
    pub fn finish_stride(&mut self, leg: f32) {
        self.locks
            .iter_mut()
            .filter(|lock| !lock.is_down(leg))
            .take(1)
            .for_each(|lock| lock.take_step(false, leg));
    }

    /// Gives each ankle and toe, at the clips' height.
    pub fn update(&mut self, clips: &[ClipFoot; 2], task: Task, leg: f32, dt: f32) -> [[Vec3; 2]; 2] {
        let (holds, (turn, velocity)) = (
            task != Task::Free,
            match task {
                Task::Free => (0.0, Vec3::ZERO),
                Task::Standing(turn) => (turn.clamp(-MOST_ANTICIPATION, MOST_ANTICIPATION), Vec3::ZERO),
                Task::Striding(velocity) => (0.0, velocity),
            },
        );
        self.locks.iter_mut().zip(clips).for_each(|(lock, clip)| lock.anticipate(clip, turn, leg));
        if holds {
            self.take_steps(matches!(task, Task::Striding(_)), leg);
        }
        self.grip = move_toward(self.grip, holds.into(), dt / GRIP_SECONDS);
        self.lift_feet(clips, velocity, leg, dt);
        let haste = ramp(velocity.length() / leg, 0.0, RUNNING[1]);
        [0, 1].map(|side| self.locks[side].update_place(&clips[side], holds, haste, leg, dt))
    }

    /// A foot that the clips move along the travel is lifted clear. Below a run, one foot is always down.
    fn lift_feet(&mut self, clips: &[ClipFoot; 2], velocity: Vec3, leg: f32, dt: f32) {
        let flight = ramp(velocity.length() / leg, RUNNING[0], RUNNING[1]);
        let are_down = self.locks.map(|lock| lock.is_down(leg));
        for (side, clip) in clips.iter().enumerate() {
            let advance =
                (clip.ankle - std::mem::replace(&mut self.clip_ankles[side], clip.ankle)).dot(velocity);
            let may_lift = flight == 1.0 || !are_down[side] || are_down[1 - side];
            let lift = clip.lift().max(clip.lift() * (1.0 - self.grip));
            self.locks[side].update_lift(lift, may_lift && advance > 0.0, leg, dt);
        }
        let hovering = self.locks[0].lift.min(self.locks[1].lift).clamp(0.0, MOST_HOVER * leg);
        self.locks.iter_mut().for_each(|lock| lock.lower_by(hovering * (1.0 - flight) * self.grip));
    }

    /// A foot that is too far from its place steps there, one at a time unless it cannot wait.
    fn take_steps(&mut self, is_striding: bool, leg: f32) {
        let (away, twists) = (self.locks.map(|lock| lock.astray().0), self.locks.map(|lock| lock.astray().1));
        let are_down = self.locks.map(|lock| lock.is_down(leg));
        let need = |side: usize| {
            if is_striding {
                (away[side] / STRANDED[0]).max(self.locks[side].shortfall / (OVERSTRETCHED[0] * leg))
            } else {
                (away[side] / ASTRAY.0).max(twists[side].abs() / ASTRAY.1)
            }
        };
        let (needs, inner) = ([need(0), need(1)], usize::from(twists[0] + twists[1] > 0.0));
        let first = if needs[inner] * INNER_FIRST > needs[1 - inner] && needs[inner] > 1.0 / INNER_FIRST {
            inner
        } else {
            1 - inner
        };
        for side in [0, 1].into_iter().filter(|&side| are_down[side]) {
            let is_urgent = away[side] > STRANDED[1] || self.locks[side].shortfall > OVERSTRETCHED[1] * leg;
            if is_urgent || (side == first && needs[0].max(needs[1]) > 1.0 && are_down[1 - side]) {
                self.locks[side].take_step(is_urgent, leg);
            }
        }
    }
}

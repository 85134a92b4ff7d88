//! What plays under the layers: a stance's idle and gaits, or the clip of a jump, a fall, a landing or a death.

use std::ops::Range;

use glam::Vec2;

use super::blend::{Origin, Sample};
use super::clip::ClipId;
use super::gait_cycle::{CYCLE_WRAP, GaitCycle};
use super::set::AnimSet;
use crate::animation::math::lowest_by;
use crate::animation::rig::Side;

/// A landing that nothing ends goes on for its clip, and for at least this many seconds.
const UNATTENDED_LANDING: f32 = 1.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum MotionState {
    #[default]
    Move,
    Jump,
    Fall,
    Land,
    Death,
}

impl MotionState {
    pub const ALL: [Self; 5] = [Self::Move, Self::Jump, Self::Fall, Self::Land, Self::Death];

    pub fn name(self) -> &'static str {
        ["move", "jump", "fall", "land", "death"][self as usize]
    }

    /// The seconds that a transition into this state takes.
    pub(super) fn blend_time(self) -> f32 {
        match self {
            Self::Land => 0.1,
            Self::Jump => 0.13,
            Self::Fall => 0.2,
            Self::Move | Self::Death => 0.25,
        }
    }

    pub(super) fn may_follow(self, before: Self) -> bool {
        match self {
            Self::Jump => before != Self::Death,
            Self::Land => matches!(before, Self::Jump | Self::Fall),
            Self::Move | Self::Fall | Self::Death => before != self && before != Self::Death,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Locomotion {
    pub state: MotionState,
    /// Seconds in the state.
    pub time: f64,
    /// An index into the set's stances.
    pub stance: usize,
    pub gait: GaitCycle,
    idle_time: f64,
    /// The gait whose keys fire. It changes only in mid-stance, far from the keys of a footstep.
    leading_gait: Option<ClipId>,
}

impl Locomotion {
    /// The state that follows by itself, once this one's clip is over, and for how long it has been.
    pub fn successor(&self, set: &AnimSet) -> Option<(MotionState, f64)> {
        let (next, least) = match self.state {
            MotionState::Jump => (MotionState::Fall, 0.0),
            MotionState::Land => (MotionState::Move, UNATTENDED_LANDING),
            _ => return None,
        };
        let overtime = self.time - f64::from(set.clip(set.states[self.state as usize]).length.max(least));
        (overtime >= 0.0).then_some((next, overtime))
    }

    pub fn change_stance(&mut self, set: &AnimSet, stance: usize, velocity: Vec2) {
        (self.stance, self.leading_gait) = (stance, None);
        self.gait.enter(&set.stances[stance], velocity);
    }

    /// Gives the foot that came down, if one did, and what the leading clip played.
    pub fn advance(&mut self, set: &AnimSet, velocity: Vec2, dt: f32) -> (Option<Side>, ClipId, Range<f64>) {
        let (time, idle_time, cycle, half) =
            (self.time, self.idle_time, self.gait.clip_time(), self.gait.phase < 0.5);
        (self.time, self.idle_time) = (time + f64::from(dt), idle_time + f64::from(dt));
        let step = self.gait.advance(&set.stances[self.stance], velocity, dt);
        if self.state != MotionState::Move {
            self.leading_gait = None;
            return (None, set.states[self.state as usize], time..self.time);
        }
        let heaviest = || lowest_by(self.gaits(set), |gait| -gait.weight).map(|gait| gait.clip);
        let Some(leader) = self.gait.takes_steps().then(|| self.leading_gait.or_else(heaviest)).flatten()
        else {
            self.leading_gait = None;
            return (step, set.stances[self.stance].idle, idle_time..self.idle_time);
        };
        self.leading_gait = if half == (self.gait.phase < 0.5) { Some(leader) } else { heaviest() };
        let now = self.gait.clip_time();
        (step, leader, cycle..if now < cycle { now + f64::from(CYCLE_WRAP) } else { now })
    }

    pub fn add_samples(&self, set: &AnimSet, samples: &mut Vec<Sample>) {
        let leads = self.leading_gait.is_none();
        if self.state != MotionState::Move {
            let clip = set.states[self.state as usize];
            let origin = Origin::State;
            return samples.push(Sample {
                clip,
                time: self.time,
                rate: 1.0,
                weight: 1.0,
                leads: true,
                origin,
            });
        }
        let (clip, weight) = (set.stances[self.stance].idle, 1.0 - self.gait.moving());
        samples.push(Sample { clip, time: self.idle_time, rate: 1.0, weight, leads, origin: Origin::Idle });
        for gait in self.gaits(set) {
            // A clip that fills neighbouring points of the grid is blended once.
            match samples.last_mut().filter(|last| last.clip == gait.clip) {
                Some(last) => last.weight += gait.weight,
                None => samples.push(gait),
            }
        }
    }

    fn gaits(&self, set: &AnimSet) -> impl Iterator<Item = Sample> {
        let (stance, moving) = (&set.stances[self.stance], self.gait.moving());
        let plays =
            move |&(_, _, share): &(usize, usize, f32)| share * moving > 0.0 && !stance.columns.is_empty();
        self.gait.weights().into_iter().filter(plays).map(move |(column, pace, share)| {
            let clip = stance.column(column).gaits[pace].clip;
            Sample {
                clip,
                time: self.gait.clip_time(),
                rate: self.gait.rate,
                weight: share * moving,
                leads: self.leading_gait == Some(clip),
                origin: Origin::Gait { column, pace },
            }
        })
    }
}

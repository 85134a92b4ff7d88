//! The one foot phase that all gaits share, and the blend of gaits that fits the body's velocity.

use std::f32::consts::TAU;

use glam::Vec2;

use super::stance::{Column, Gait, PACES, Stance};
use crate::animation::math::{bearing, move_toward, ramp, wrap_angle};
use crate::animation::post::Stride;
use crate::animation::rig::Side;
use crate::animation::spring::Spring;

/// Below this share of the slowest gait's speed, the character stands.
const STANDING_STILL: f32 = 0.01;
/// Within this share of a gait's own speed it plays alone, a little faster or slower.
const PURE_GAIT: f32 = 0.1;
/// Below this share of the slowest gait's speed, the idle is blended in to shorten the steps.
const SHORTER_STEPS: f32 = 0.75;
/// Below this share, it is blended in even if that makes the feet slide.
const CREEPING: f32 = 0.25;
/// Within this many radians of a column's direction it plays alone.
const PURE_DIRECTION: f32 = 0.05;
/// Gaits further apart than this many radians would cross the legs, so one plays and the hips turn.
const WIDEST_BLEND: f32 = 1.75;
/// A direction must be this many radians nearer to the other such gait to take over from the one that plays.
const STICKINESS: f32 = 0.3;
/// A stride is against a travel that is this many radians from it.
const REVERSED: f32 = 2.3;
/// The most that a blend may change in a second.
const EFFORT_RATE: f32 = 6.0;
const COLUMN_RATE: f32 = 5.0;
const TWIST_SHARPNESS: f32 = 16.0;
const MAX_TWIST: f32 = 1.75;
const MAX_CYCLES_PER_SECOND: f32 = 6.0;
/// While opposed gaits fade over, their strides cancel. The stride counts as at least this share of theirs.
const LEAST_STRIDE: f32 = 0.65;
/// A foot that was due down up to this share of a cycle ago steps now.
const STEP_WINDOW: f32 = 0.25;
/// Steps are silent below this effort, at which the feet hardly lift.
const AUDIBLE_EFFORT: f32 = 0.15;
/// The count of cycles wraps at a number that any clip's own count divides.
pub const CYCLE_WRAP: u16 = 840;

/// The pose of a moving character follows from this value alone.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct GaitCycle {
    /// From 0 to 1, starting with the body over the left foot.
    pub phase: f32,
    cycles: u16,
    /// 0 for the idle, and one more for each pace.
    pub effort: f32,
    /// Which of the stance's columns plays, or which two.
    pub column: f32,
    /// How far the hips turn to the left to point the stride along the travel, in radians.
    pub twist: Spring,
    /// In cycles per second.
    pub rate: f32,
    /// The share by which the post-process makes the stride longer than the clips'.
    pub stretch: f32,
    left_is_next: bool,
}

impl GaitCycle {
    /// Where the gaits' clips are, in their seconds.
    pub fn clip_time(&self) -> f64 {
        f64::from(self.cycles) + f64::from(self.phase)
    }

    /// False while the feet hardly lift.
    pub fn takes_steps(&self) -> bool {
        self.effort > AUDIBLE_EFFORT
    }

    /// The weight of the gaits against the idle.
    pub fn moving(&self) -> f32 {
        self.effort.min(1.0)
    }

    /// The place in the stance's grid: the column, and the pace.
    fn grid_position(&self) -> Vec2 {
        Vec2::new(self.column, (self.effort - 1.0).max(0.0))
    }

    /// The column, pace and weight of the three gaits that play. Each cell of the grid is two triangles.
    pub fn weights(&self) -> [(usize, usize, f32); 3] {
        let position = self.grid_position();
        let (column, pace) = (position.x as usize, (position.y as usize).min(PACES - 2));
        let (across, up) = (position.x - column as f32, position.y - pace as f32);
        let corner =
            if across >= up { (column + 1, pace, across - up) } else { (column, pace + 1, up - across) };
        [(column, pace, 1.0 - across.max(up)), corner, (column + 1, pace + 1, across.min(up))]
    }

    /// Jumps to a phase, where a foot that is already down does not step again.
    pub fn resume_at(&mut self, stance: &Stance, phase: f32) {
        self.phase = phase;
        if !stance.columns.is_empty() {
            let since_down = (phase - self.blend(stance, |gait| gait.touchdown)).rem_euclid(Vec2::ONE);
            self.left_is_next = since_down[Side::Left as usize] > since_down[Side::Right as usize];
        }
    }

    /// From a standstill, starts with this foot's swing.
    pub fn lead_with(&mut self, foot: Side) {
        self.left_is_next = foot == Side::Left;
        self.phase = if self.left_is_next { 0.5 } else { 0.0 };
    }

    /// Whether `velocity` goes against the stride that plays.
    pub fn is_reversed(&self, stance: &Stance, velocity: Vec2) -> bool {
        let stride = || bearing(self.blend(stance, |gait| gait.stride)) + self.twist.value.y;
        self.effort > 0.0
            && velocity != Vec2::ZERO
            && wrap_angle(bearing(velocity) - stride()).abs() > REVERSED
    }

    /// The speed of the fastest gait in its direction.
    pub fn top_speed(&self, stance: &Stance) -> Option<f32> {
        (!stance.columns.is_empty())
            .then(|| self.across_columns(stance, |column| column.gaits[PACES - 1].speed))
    }

    /// None at a standstill.
    pub(in crate::animation) fn stride(&self, stance: &Stance) -> Option<Stride> {
        (self.rate > 0.0).then(|| {
            let duty = self.blend(stance, |gait| gait.duty);
            let since_down = (self.phase - self.blend(stance, |gait| gait.touchdown)).rem_euclid(Vec2::ONE);
            Stride {
                until_landing: [0, 1].map(|foot| {
                    (since_down[foot] > duty[foot]).then(|| (1.0 - since_down[foot]) / self.rate)
                }),
                stance_length: self.blend(stance, |gait| gait.duty * gait.stride.length()).x * self.moving(),
            }
        })
    }

    /// Takes up another stance's grid, keeping the phase.
    pub fn enter(&mut self, stance: &Stance, velocity: Vec2) {
        self.column = 0.0;
        if !stance.columns.is_empty() {
            self.column = self.column_towards(stance, bearing(velocity));
        }
    }

    /// `velocity` is in the facing frame, in model space. Gives the foot that came down, if one did.
    pub fn advance(&mut self, stance: &Stance, velocity: Vec2, dt: f32) -> Option<Side> {
        let speed = velocity.length();
        if stance.columns.first().is_none_or(|forward| speed < STANDING_STILL * forward.gaits[0].speed) {
            self.come_to_rest(dt);
            return None;
        }
        let direction = bearing(velocity);
        self.steer(stance, direction, dt);
        let wanted = self.across_columns(stance, |column| effort_for(column, speed));
        self.effort = move_toward(self.effort, wanted, EFFORT_RATE * dt);

        let stride = self.blend(stance, |gait| gait.stride);
        let least = LEAST_STRIDE * self.blend(stance, |gait| Vec2::X * gait.stride.length()).x;
        let midway = self.phase + self.rate * dt / 2.0;
        let ratio = self.across_columns(stance, |column| column.stride_ratio(self.effort, midway));
        let length = stride.length().max(least) * ratio * self.effort.max(wanted).min(1.0);
        self.rate = (speed / (length * (1.0 + self.stretch)).max(f32::EPSILON)).min(MAX_CYCLES_PER_SECOND);
        let twist = if stride.length() < least { 0.0 } else { wrap_angle(direction - bearing(stride)) };
        self.twist.follow_one(twist.clamp(-MAX_TWIST, MAX_TWIST), TWIST_SHARPNESS, dt);
        self.step(self.blend(stance, |gait| gait.touchdown), self.rate * dt)
    }

    fn come_to_rest(&mut self, dt: f32) {
        self.rate = 0.0;
        self.effort = move_toward(self.effort, 0.0, EFFORT_RATE * self.effort.max(1.0) * dt);
        self.twist.follow_one(0.0, TWIST_SHARPNESS, dt);
        if self.effort == 0.0 {
            *self = Self { column: self.column, twist: self.twist, ..Self::default() };
        }
    }

    fn steer(&mut self, stance: &Stance, direction: f32, dt: f32) {
        let (count, wanted) = (stance.columns.len() as f32, self.column_towards(stance, direction));
        let gap = (wanted - self.column + count / 2.0).rem_euclid(count) - count / 2.0;
        let step = COLUMN_RATE * dt;
        let arrives = self.effort == 0.0 || gap.abs() <= step;
        self.column =
            if arrives { wanted } else { (self.column + step.copysign(gap)).rem_euclid(count) % count };
    }

    fn column_towards(&self, stance: &Stance, direction: f32) -> f32 {
        let (count, direction) = (stance.columns.len(), direction.rem_euclid(TAU));
        let before = (0..count).rfind(|&column| stance.angle_of(column) <= direction).unwrap_or(0);
        let (from, to) = (stance.angle_of(before), stance.angle_of(before + 1));
        let between = if to - from <= WIDEST_BLEND {
            ramp(direction, from + PURE_DIRECTION, to - PURE_DIRECTION)
        } else {
            let pace = self.grid_position().y.round() as usize;
            let twist = |column| wrap_angle(direction - bearing(stance.column(column).gaits[pace].stride));
            let off = |column| twist(column).abs();
            let favours_next = if self.twist.value.y.abs() > MAX_TWIST / 2.0 {
                // In a reversal the hips stay as they are turned, and the gait changes instead.
                (twist(before + 1) - self.twist.value.y).abs() < (twist(before) - self.twist.value.y).abs()
            } else if self.effort == 0.0 {
                // From a standstill, the gait that is nearer to forward is favoured.
                to.cos() > from.cos()
            } else {
                self.column.round() as usize % count != before
            };
            f32::from(off(before + 1) < off(before) + if favours_next { STICKINESS } else { -STICKINESS })
        };
        (before as f32 + between) % count as f32
    }

    fn across_columns(&self, stance: &Stance, value: impl Fn(&Column) -> f32) -> f32 {
        let [before, after] = [0, 1].map(|next| value(stance.column(self.column as usize + next)));
        before + (after - before) * self.column.fract()
    }

    fn blend(&self, stance: &Stance, value: impl Fn(&Gait) -> Vec2) -> Vec2 {
        self.weights()
            .into_iter()
            .map(|(column, pace, weight)| value(&stance.column(column).gaits[pace]) * weight)
            .sum()
    }

    /// The feet take turns, so a touchdown that shifts with the blend cannot count twice.
    fn step(&mut self, touchdown: Vec2, cycles: f32) -> Option<Side> {
        let phase = self.phase + cycles;
        self.cycles = (self.cycles + phase as u16 % CYCLE_WRAP) % CYCLE_WRAP;
        self.phase = phase.fract();
        let foot = if self.left_is_next { Side::Left } else { Side::Right };
        let is_down =
            cycles > 0.0 && (self.phase - touchdown[foot as usize]).rem_euclid(1.0) < STEP_WINDOW.max(cycles);
        self.left_is_next ^= is_down;
        (is_down && self.takes_steps()).then_some(foot)
    }
}

/// Below the slowest gait both the stride and the rhythm shrink, as a person's do.
fn effort_for(column: &Column, speed: f32) -> f32 {
    let pure_from = |gait: &Gait| gait.speed * (1.0 - PURE_GAIT);
    let share = speed / column.gaits[0].speed;
    let planted = column.shortest_steps * ramp(share, 0.0, CREEPING);
    let mut effort =
        if share < SHORTER_STEPS { (share / SHORTER_STEPS).cbrt().max(planted).min(1.0) } else { 1.0 };
    for (pace, pair) in column.gaits.windows(2).enumerate().filter(|(_, pair)| pair[1].speed > pair[0].speed)
    {
        let towards_next = ramp(speed, pair[0].speed * (1.0 + PURE_GAIT), pure_from(&pair[1]));
        if towards_next > 0.0 {
            effort = (pace + 1) as f32 + towards_next;
        }
    }
    effort
}

//! How the body carries its weight: it turns after its facing, leans into a change of speed, gives on landing, and fits
//! its stride to its speed and to the slope.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3};

use super::PostInput;
use super::ground::Ground;
use crate::animation::math::{ease, ramp};
use crate::animation::rig::Rig;
use crate::animation::spring::Spring;

/// The hips trail the facing by at most these radians, and catch up this sharply: standing, and at speed or in an action.
const MOST_TRAIL: f32 = 1.3;
const TRAIL_SHARPNESS: [f32; 2] = [8.0, 18.0];
/// In a reversal it goes on facing its travel until it has slowed to within these legs a second.
const REVERSING: [f32; 2] = [0.3, 3.2];
/// That is, while its hips point within these radians of its travel.
const REVERSAL_ANGLE: f32 = 2.6;
/// Radians of lean for each leg a second squared, and the most of it.
const LEAN_PER_ACCELERATION: f32 = 0.017;
const MOST_LEAN: f32 = 0.2;
/// Radians of lean up a slope of 1.
const LEAN_PER_SLOPE: f32 = 0.2;
const LEAN_SHARPNESS: f32 = 12.0;
/// The velocity that acceleration is measured against lags by the inverse of this, in seconds.
const VELOCITY_SHARPNESS: f32 = 14.0;
/// The share of a fall's speed that the hips keep on landing, the most of it in legs a second, and how soon they recover.
const GIVE: f32 = 0.45;
const MOST_GIVE: f32 = 5.0;
const GIVE_SHARPNESS: f32 = 11.0;
/// The slope is followed over about this many legs of travel, which evens stairs out.
const SLOPE_DISTANCE: f32 = 0.3;
/// The most that a stride grows, and the share by which a slope of 1 shortens it.
const LONGEST_STRIDE: f32 = 1.35;
const SHORTER_ON_SLOPES: f32 = 0.6;
/// The share by which each leg a second squared shortens it, up to a hard acceleration.
const SHORTER_IN_ACCELERATION: f32 = 0.025;
const HARD_ACCELERATION: f32 = 12.0;
const STRIDE_SHARPNESS: f32 = 8.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Carriage {
    /// The hips' angle to the left of the facing.
    trail: Spring,
    /// Toward where the top of the body goes, with the angle as its length.
    lean: Spring,
    give: Spring,
    /// The rise for each unit of travel.
    slope: Spring,
    /// The share by which the stride is longer than the clips'.
    stretch: f32,
    /// In model space, a moment ago.
    velocity: Option<Vec3>,
    falling_speed: f32,
}

impl Carriage {
    pub fn is_idle(&self) -> bool {
        self.trail.is_zero() && self.lean.is_zero() && self.give.is_zero() && self.stretch == 0.0
    }

    pub fn trail(&self) -> f32 {
        self.trail.value.y
    }

    pub fn lean(&self) -> Vec3 {
        self.lean.value
    }

    /// How far the hips are below their height.
    pub fn give(&self) -> f32 {
        -self.give.value.y
    }

    pub fn slope(&self) -> f32 {
        self.slope.value.y
    }

    pub fn stride_scale(&self) -> f32 {
        1.0 + self.stretch
    }

    /// The velocity that the gaits must show, given the body's. Both are in the facing frame.
    pub fn gait_velocity(&self, velocity: Vec2) -> Vec2 {
        if self.trail() == 0.0 { velocity } else { Vec2::from_angle(self.trail()).rotate(velocity) }
    }

    /// With no ground it eases back to the clips' own carriage.
    pub fn advance(&mut self, rig: &Rig, input: &PostInput, ground: Option<&Ground>, dt: f32) {
        if (ground.is_none() && self.is_idle()) || dt <= 0.0 {
            return self.velocity = self.velocity.filter(|_| ground.is_some());
        }
        let (leg, turn) = (rig.leg_length, ground.map_or(0.0, Ground::turn));
        let (velocity, speed) = (input.velocity, input.velocity.length() / leg);
        let lagging = self.velocity.map_or(velocity, |before| Quat::from_rotation_y(turn) * before);
        let lagging = velocity + (lagging - velocity) * (-VELOCITY_SHARPNESS * dt).exp();
        self.velocity = ground.map(|_| lagging);
        let walks = f32::from(ground.is_some() && input.is_on_ground) * input.free_legs;
        let acceleration = (velocity - lagging) * VELOCITY_SHARPNESS / leg * walks;
        // A curve has a lean of its own.
        let along = acceleration.project_onto_normalized((velocity + lagging).normalize_or(rig.forward()));
        let uphill = velocity.normalize_or_zero() * self.slope().max(0.0) * LEAN_PER_SLOPE;
        self.lean.follow(
            (along * LEAN_PER_ACCELERATION + uphill).clamp_length_max(MOST_LEAN),
            LEAN_SHARPNESS,
            dt,
        );

        let is_free = walks > 0.0 && input.free_arms.contains(&1.0) && !input.holds_item;
        let is_braking = is_free && along.dot(velocity) < -velocity.length();
        let reversing = f32::from(is_braking) * ramp(speed, REVERSING[0], REVERSING[1]);
        let travel = rig.on_ground(velocity);
        let heading = travel.x.atan2(travel.y);
        // Of the two ways round to its travel, the one that it came by.
        let heading =
            if heading.abs() > PI / 2.0 { heading.abs().copysign(self.trail() + turn) } else { heading };
        let (was_along, trail) = (
            (heading - self.trail()).abs() < REVERSAL_ANGLE && self.trail() != 0.0,
            self.trail() + turn * walks,
        );
        let goal = if was_along { heading.clamp(-trail.abs(), trail.abs()) * reversing.sqrt() } else { 0.0 };
        let excess = trail.abs() - MOST_TRAIL.max(goal.abs());
        self.trail.value.y = trail - excess.max(0.0).min(turn.abs()).copysign(trail);
        let haste = if walks > 0.0 && input.free_arms.contains(&1.0) { ramp(speed, 0.0, 1.0) } else { 1.0 };
        self.trail.follow_one(
            goal,
            TRAIL_SHARPNESS[0] + (TRAIL_SHARPNESS[1] - TRAIL_SHARPNESS[0]) * haste,
            dt,
        );

        let rise = ground.map_or(0.0, |ground| -ground.moved.translation.y) / dt;
        if input.is_on_ground {
            self.give.rate.y -= (std::mem::take(&mut self.falling_speed) * GIVE).min(MOST_GIVE * leg);
        } else {
            self.falling_speed =
                (-rise).max(self.falling_speed * (-GIVE_SHARPNESS * dt).exp()) * f32::from(input.is_alive);
        }
        self.give.follow_one(0.0, GIVE_SHARPNESS, dt);
        let slope = if speed > 0.0 { walks * (rise / leg / speed).clamp(-2.0, 2.0) } else { 0.0 };
        self.slope.follow_one(slope, speed.max(0.5) / SLOPE_DISTANCE, dt);
        let longer = input.overspeed.sqrt().clamp(1.0, LONGEST_STRIDE);
        let scale =
            longer / (1.0 + SHORTER_ON_SLOPES * self.slope().abs().min(1.0) * ramp(speed, 1.0, 3.0).max(0.5));
        let scale = scale / (1.0 + SHORTER_IN_ACCELERATION * acceleration.length().min(HARD_ACCELERATION));
        self.stretch = ease(self.stretch, (scale - 1.0) * walks, STRIDE_SHARPNESS, dt);
    }
}

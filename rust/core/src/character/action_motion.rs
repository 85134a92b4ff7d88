//! How an action turns and moves the body: root motion, lunges and dodges.

use glam::Vec3;

use super::{Character, Rules, Tick};
use crate::actions::{Action, ActionKind, Part, Running, WIND_UP};
use crate::animation::math::ramp;
use crate::intent::Intent;

/// Root motion of fewer metres than this is a sway, and a lunge does not scale it.
const LEAST_ROOT_MOTION: f32 = 0.2;
/// No lunge is quicker, in seconds.
const QUICKEST_LUNGE: f32 = 0.1;
/// A dodge has the speed of its end over this last share of its time.
const RUN_OUT: f32 = 0.1;

impl Character {
    /// The part that an action starts with, and its `heading`. A dodge that does not strafe turns at once.
    pub(super) fn set_off(&mut self, action: &Action, intent: Intent) -> (Part, Vec3) {
        let stick = if intent.wants_to_move() { self.across(intent.move_direction) } else { Vec3::ZERO };
        let part = if action.enter > 0.0 { Part::Enter } else { Part::Main };
        match action.kind {
            ActionKind::Attack => (part, stick),
            ActionKind::Activity => (part, Vec3::ZERO),
            ActionKind::Dodge { strafes: true } if intent.aim_direction != Vec3::ZERO => {
                let Vec3 { x: left, z: ahead, .. } = self.motion.to_facing_frame(stick);
                let part = match () {
                    _ if ahead >= left.abs() => Part::Main,
                    _ if -ahead >= left.abs() => Part::Back,
                    _ if left > 0.0 => Part::Left,
                    _ => Part::Right,
                };
                (part, stick)
            }
            ActionKind::Dodge { .. } => {
                self.motion.face(intent.move_direction);
                (part, Vec3::ZERO)
            }
        }
    }

    /// How far an action goes to end at its reach from the lock target.
    pub(super) fn lunge_length(&self, action: &Action, intent: Intent) -> Option<f32> {
        let way = intent.toward_target().filter(|_| action.homing.lunge > 0.0 && !action.is_dodge())?;
        let gap = way.reject_from_normalized(self.motion.up).length() - action.homing.reach;
        Some(gap.clamp(0.0, action.homing.lunge))
    }

    /// Turns and moves a planted action. Returns whether that has decided the velocity.
    pub(super) fn steer_action(&mut self, intent: Intent, tick: Tick) -> bool {
        let Some((mut running, action)) = self.running(tick.rules).filter(|(running, _)| running.planted)
        else {
            return false;
        };
        let is_winding_up = running.part != Part::Exit && running.elapsed < WIND_UP;
        if action.kind == ActionKind::Attack {
            if is_winding_up && intent.aim_direction != Vec3::ZERO {
                running.heading = self.across(intent.aim_direction);
            }
            // A turntable carries the facing on, so a heading that has been reached is dropped.
            if self.motion.turn_toward(running.heading, action.homing.turn_speed * tick.dt) {
                running.heading = Vec3::ZERO;
            }
        }
        let velocity = match running.main_time() {
            Some(_) if action.is_dodge() => Some(self.dodge_velocity(&mut running, action, intent, tick)),
            Some(time) => self.travel_velocity(running, action, time, tick.dt),
            None => None,
        };
        self.action = Some(running);
        velocity.inspect(|velocity| self.motion.set_flat_velocity(*velocity)).is_some()
    }

    /// The velocity that is left of a dodge that ends in this tick, as far as the stick asks for it.
    pub(super) fn run_out(&self, intent: Intent, tick: Tick) -> Option<Vec3> {
        let (running, action) = self.finished_dodge(tick.rules)?;
        let way = self.dodge_direction(running);
        Some(way * self.speed_wanted(way, intent, tick).min(end_speed(action, running.warp)))
    }

    fn finished_dodge<'a>(&self, rules: Rules<'a>) -> Option<(Running, &'a Action)> {
        self.running(rules).filter(|(running, action)| action.is_dodge() && running.elapsed >= action.length)
    }

    /// A dodge into a fast run keeps an even pace, over the same distance.
    fn dodge_velocity(&self, running: &mut Running, action: &Action, intent: Intent, tick: Tick) -> Vec3 {
        let way = self.dodge_direction(*running);
        let wanted = self.speed_wanted(way, intent, tick);
        let evenness = || ramp(wanted, end_speed(action, None), end_speed(action, Some(1.0)));
        let warp = Some(*running.warp.get_or_insert_with(evenness));
        let [before, after] = [0.0, tick.dt].map(|ahead| rolled(action, warp, running.elapsed + ahead));
        way * ((after - before) / tick.dt).max(wanted.min(end_speed(action, warp)))
    }

    fn dodge_direction(&self, running: Running) -> Vec3 {
        self.across(running.heading).normalize_or(self.motion.facing)
    }

    fn speed_wanted(&self, way: Vec3, intent: Intent, tick: Tick) -> f32 {
        intent.heading(tick.physics).dot(way).max(0.0)
            * tick.speeds.for_gait(intent.sprint_held, self.crouched)
    }

    /// A lunge scales the clip's root motion, or with none lands on the action's first event.
    fn travel_velocity(&self, running: Running, action: &Action, time: f32, dt: f32) -> Option<Vec3> {
        let own_length = action.travel.last().map_or(0.0, |end| end.z);
        let mut moved = action.offset_at(time + dt) - action.offset_at(time);
        let Some(lunge) = running.warp else {
            return (!action.travel.is_empty()).then(|| self.motion.out_of_facing_frame(moved) / dt);
        };
        let ahead = if own_length >= LEAST_ROOT_MOTION {
            moved.z * lunge / own_length
        } else {
            let seconds = action.event_time(0).unwrap_or(WIND_UP).max(QUICKEST_LUNGE).min(action.length);
            let progress = |time: f32| 1.0 - (1.0 - ramp(time, 0.0, seconds)).powi(2);
            (progress(time + dt) - progress(time)) * lunge
        };
        moved.z = 0.0;
        // It goes straight for the target while it still turns to it.
        let way = running.heading.normalize_or(self.motion.facing);
        Some((self.motion.out_of_facing_frame(moved) + way * ahead) / dt)
    }

    /// As a unit vector across `up`, or zero.
    fn across(&self, direction: Vec3) -> Vec3 {
        direction.reject_from_normalized(self.motion.up).normalize_or_zero()
    }
}

/// How far a dodge has gone.
fn rolled(action: &Action, evenness: Option<f32>, time: f32) -> f32 {
    let (burst, even) =
        (action.offset_at(time).z, action.offset_at(action.length).z * ramp(time, 0.0, action.length));
    burst + (even - burst) * evenness.unwrap_or_default()
}

fn end_speed(action: &Action, evenness: Option<f32>) -> f32 {
    let [before, end] = [1.0 - RUN_OUT, 1.0].map(|share| rolled(action, evenness, share * action.length));
    (end - before) / (RUN_OUT * action.length).max(f32::EPSILON)
}

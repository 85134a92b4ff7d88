//! Riding floors that move.
//!
//! An engine carries a rider by the floor's velocity, which on a turntable is a tangent and spirals
//! outward. Here the rider follows the floor's change of placement.

use glam::{Quat, Vec3};

use super::probe::{Probe, SLACK};
use super::{Coasting, Motion, TELEPORT_DISTANCE};
use crate::body::{Body, BodyId, Carrier, OnLeave, Physics, Placement};
use crate::turn;

/// A floor that tips faster than this, in rad/s, is a tumbling crate that would only fling its rider.
const TUMBLING: f32 = 2.5;
/// How far below the feet a floor is looked for, in metres. A lift may have sunk since a save.
const TOUCHING: f32 = 4.0 * SLACK;
const SUNKEN: f32 = 0.5;
/// A turn that is within this many radians of the expected one is steady.
const STEADY_TURN: f32 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    body: BodyId,
    placement: Placement,
    /// Its velocity under the feet.
    velocity: Vec3,
    /// In rad/s.
    spin: Vec3,
}

impl Platform {
    /// A loaded character's: whatever is under its feet on its next tick.
    pub const UNKNOWN: Self = Self {
        body: BodyId(0),
        placement: Placement { origin: Vec3::ZERO, rotation: Quat::IDENTITY },
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
    };
    /// A script may have put the platform back along with a load. The engine moves it a tick later, and for one tick
    /// gives it the speed of that jump.
    pub const DOUBTFUL_TICKS: u8 = 2;

    /// Whether it went on as it was going.
    fn has_kept_on(&self, motion: Vec3, rotation: Quat, dt: f32) -> bool {
        motion.distance(self.velocity * dt) < TOUCHING
            && rotation.angle_between(Quat::from_scaled_axis(self.spin * dt)) < STEADY_TURN
    }
}

impl Motion {
    /// Moves and turns with the floor. Returns the angle of the turn.
    pub(super) fn ride(&mut self, probe: &mut Probe<impl Body>, dt: f32) -> f32 {
        let position = probe.body.position();
        let is_in_doubt = self.platform_doubt > 0;
        let is_first = self.platform_doubt == Platform::DOUBTFUL_TICKS;
        self.platform_doubt = self.platform_doubt.saturating_sub(1);
        if self.awaits_platform() {
            if is_in_doubt && !is_first {
                return 0.0;
            }
            let found = platform_under(probe, TOUCHING).or_else(|| platform_under(probe, SUNKEN));
            if found.is_none() && is_in_doubt {
                return 0.0;
            }
            self.platform = found;
        }
        let Some(old) = self.platform.take() else { return 0.0 };
        let Some(now) = steady_carrier(old.body, position, probe) else { return 0.0 };
        self.platform =
            Some(Platform { placement: now.placement, velocity: now.velocity, spin: now.spin, ..old });
        let is_moving = now.velocity != Vec3::ZERO || now.spin != Vec3::ZERO;
        if !is_moving || now.placement == old.placement {
            // A conveyor belt has a velocity and stays put. A static body that a script moves is the opposite.
            let angle = probe.physics.height(now.spin) * dt;
            carry(Quat::from_axis_angle(self.up, angle / 2.0) * now.velocity * dt, old.body, probe);
            return self.turn_with_floor(angle);
        }
        let rotation = (now.placement.rotation * old.placement.rotation.inverse()).normalize();
        let arm = position - old.placement.origin;
        let motion = now.placement.origin - old.placement.origin + rotation * arm - arm;
        if is_in_doubt && !old.has_kept_on(motion, rotation, dt) {
            self.platform = Some(Platform::UNKNOWN);
            return 0.0;
        }
        if motion.distance(old.velocity * dt) > TELEPORT_DISTANCE {
            self.platform = None;
            return 0.0;
        }
        carry(motion, old.body, probe);
        self.turn_with_floor(turn::angle_about(self.up, self.facing, rotation * self.facing))
    }

    /// A loaded character stays where it is while its platform is on the way back.
    pub(super) fn awaits_platform(&self) -> bool {
        self.platform == Some(Platform::UNKNOWN)
    }

    fn turn_with_floor(&mut self, angle: f32) -> f32 {
        if angle != 0.0 {
            self.turn_by(Quat::from_axis_angle(self.up, angle));
        }
        angle
    }

    /// Looks up the floor under the feet, but only while something suggests that it may move.
    pub(super) fn track_platform(
        &mut self,
        touched_moving_body: bool,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) {
        let old = self.platform;
        if !touched_moving_body && old.is_none_or(|platform| platform.velocity == Vec3::ZERO) {
            if self.travel_velocity != Vec3::ZERO {
                self.platform = None;
            }
            return;
        }
        self.platform = platform_under(probe, TOUCHING);
        if let (None, Some(platform)) = (old, self.platform) {
            // It moved for a tick before it was noticed.
            carry(probe.physics.flat(platform.velocity) * dt, platform.body, probe);
        }
    }

    /// Steps aboard the floor just landed on, and returns its velocity.
    pub(super) fn board(&mut self, probe: &mut Probe<impl Body>) -> Vec3 {
        self.platform = platform_under(probe, TOUCHING);
        let floor_velocity = self.platform.map_or(Vec3::ZERO, |platform| platform.velocity);
        let momentum = probe.physics.flat(std::mem::take(&mut self.momentum));
        // As far as the floor goes the same way, the momentum is the floor's again.
        let along = momentum.normalize_or_zero();
        self.velocity -= along * floor_velocity.dot(along).clamp(0.0, momentum.length());
        floor_velocity
    }

    pub(super) fn leave_ground(&mut self, physics: &Physics) {
        (self.ground, self.coasting) = (None, Coasting::default());
        let Some(Platform { velocity, .. }) = self.platform.take() else { return };
        self.momentum = match physics.on_leave {
            OnLeave::NotDownward if physics.height(velocity) < 0.0 => physics.flat(velocity),
            OnLeave::All | OnLeave::NotDownward => velocity,
            OnLeave::Nothing => Vec3::ZERO,
        };
        self.velocity += self.momentum;
    }
}

fn steady_carrier(body: BodyId, at: Vec3, probe: &mut Probe<impl Body>) -> Option<Carrier> {
    probe.body.carrier(body, at).filter(|carrier| probe.physics.flat(carrier.spin).length() < TUMBLING)
}

fn platform_under(probe: &mut Probe<impl Body>, reach: f32) -> Option<Platform> {
    let (physics, position) = (probe.physics, probe.body.position());
    let (_, contacts) =
        probe.lower_by_ray(position, reach).unwrap_or_else(|| probe.sweep_vertically(position, -reach));
    let floor =
        contacts.iter().max_by(|a, b| physics.height(a.normal).total_cmp(&physics.height(b.normal)))?;
    let carrier = steady_carrier(floor.body, position, probe)?;
    Some(Platform {
        body: floor.body,
        placement: carrier.placement,
        velocity: carrier.velocity,
        spin: carrier.spin,
    })
}

/// Moves the body with `platform`, as far as the rest of the level lets it.
fn carry(motion: Vec3, platform: BodyId, probe: &mut Probe<impl Body>) {
    if motion == Vec3::ZERO {
        return;
    }
    let start = probe.body.position();
    let sweep = probe.body.sweep(start, motion, Some(platform));
    let rest = sweep.contacts.first().map(|wall| (motion - sweep.travel).reject_from_normalized(wall.normal));
    let slid =
        rest.map_or(Vec3::ZERO, |rest| probe.body.sweep(start + sweep.travel, rest, Some(platform)).travel);
    probe.body.place(start + sweep.travel + slid);
}

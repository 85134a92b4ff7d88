//! Riding floors that move.
//!
//! An engine carries a rider by the floor's velocity, which on a turntable is a tangent and spirals
//! outward. Here the rider follows the floor's change of placement.

use glam::{Quat, Vec3};

use super::TELEPORT_DISTANCE;
use super::probe::{Probe, SLACK};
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
struct Platform {
    body: BodyId,
    placement: Placement,
    /// Its velocity under the feet.
    velocity: Vec3,
    /// In rad/s.
    spin: Vec3,
}

impl Platform {
    /// A loaded character's: whatever is under its feet on its next tick.
    const UNKNOWN: Self = Self {
        body: BodyId(0),
        placement: Placement { origin: Vec3::ZERO, rotation: Quat::IDENTITY },
        velocity: Vec3::ZERO,
        spin: Vec3::ZERO,
    };
    /// A script may have put the platform back along with a load. The engine moves it a tick later, and for one tick
    /// gives it the speed of that jump.
    const DOUBTFUL_TICKS: u8 = 2;

    /// Whether it went on as it was going.
    fn has_kept_on(&self, motion: Vec3, rotation: Quat, dt: f32) -> bool {
        motion.distance(self.velocity * dt) < TOUCHING
            && rotation.angle_between(Quat::from_scaled_axis(self.spin * dt)) < STEADY_TURN
    }
}

/// The floor that carries a character, if it is one that may move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rider {
    platform: Option<Platform>,
    /// For how many more ticks the platform may jump, after a load.
    doubt: u8,
}

impl Rider {
    /// For a character that was saved on a platform.
    pub const LOADED: Self = Self { platform: Some(Platform::UNKNOWN), doubt: Platform::DOUBTFUL_TICKS };

    pub fn is_riding(&self) -> bool {
        self.platform.is_some()
    }

    /// Moves the body with the floor. Returns the angle by which that turns it.
    pub(super) fn ride(&mut self, facing: Vec3, probe: &mut Probe<impl Body>, dt: f32) -> f32 {
        let position = probe.body.position();
        let is_in_doubt = self.doubt > 0;
        let is_first = self.doubt == Platform::DOUBTFUL_TICKS;
        self.doubt = self.doubt.saturating_sub(1);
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
            carry(Quat::from_axis_angle(probe.physics.up, angle / 2.0) * now.velocity * dt, old.body, probe);
            return angle;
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
        turn::angle_about(probe.physics.up, facing, rotation * facing)
    }

    /// A loaded character stays where it is while its platform is on the way back.
    pub(super) fn awaits_platform(&self) -> bool {
        self.platform == Some(Platform::UNKNOWN)
    }

    /// Looks up the floor under the feet, but only while something suggests that it may move.
    pub(super) fn track(
        &mut self,
        touched_moving_body: bool,
        is_walking: bool,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) {
        let old = self.platform;
        if !touched_moving_body && old.is_none_or(|platform| platform.velocity == Vec3::ZERO) {
            if is_walking {
                self.step_off();
            }
            return;
        }
        self.platform = platform_under(probe, TOUCHING);
        if let (None, Some(platform)) = (old, self.platform) {
            // It moved for a tick before it was noticed.
            carry(probe.physics.flat(platform.velocity) * dt, platform.body, probe);
        }
    }

    /// Steps aboard the floor under the feet.
    pub(super) fn board(probe: &mut Probe<impl Body>) -> Self {
        Self { platform: platform_under(probe, TOUCHING), doubt: 0 }
    }

    /// Moves with a body that the hands hold.
    pub(super) fn holding(body: BodyId, probe: &mut Probe<impl Body>) -> Self {
        Self { platform: platform_of(body, probe), doubt: 0 }
    }

    /// Forgets a floor that is fixed, or that has stopped while the character walks on.
    pub(super) fn step_off(&mut self) {
        self.platform = None;
    }

    pub(super) fn platform(&self) -> Option<BodyId> {
        self.platform.map(|platform| platform.body)
    }

    pub(super) fn velocity(&self) -> Vec3 {
        self.platform.map_or(Vec3::ZERO, |platform| platform.velocity)
    }

    /// What the character takes along when it leaves.
    pub(super) fn momentum(&self, physics: &Physics) -> Vec3 {
        match physics.on_leave {
            OnLeave::NotDownward if physics.height(self.velocity()) < 0.0 => physics.flat(self.velocity()),
            OnLeave::All | OnLeave::NotDownward => self.velocity(),
            OnLeave::Nothing => Vec3::ZERO,
        }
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
    platform_of(floor.body, probe)
}

fn platform_of(body: BodyId, probe: &mut Probe<impl Body>) -> Option<Platform> {
    let carrier = steady_carrier(body, probe.body.position(), probe)?;
    Some(Platform { body, placement: carrier.placement, velocity: carrier.velocity, spin: carrier.spin })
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

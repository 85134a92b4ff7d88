//! A tick off the ground.

use glam::Vec3;

use super::{Grounded, Mode};
use crate::body::{Body, BodyId, Physics, Slide};
use crate::movement::probe::{Probe, SLACK};
use crate::movement::{Ground, LEAST_LAUNCH_SPEED, Motion, Rider};

/// A wall whose normal rises less than this cannot hold anything up.
const LEAST_SUPPORT: f32 = 0.02;

/// A fall faster than this, in m/s, that makes less than this share of its way, is held by something,
/// whatever the contacts say.
const STALLED_SPEED: f32 = 3.0;
const STALLED_SHARE: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Airborne {
    /// The velocity of the floor that it left. It moves in that frame, so a jump in a train is like any other.
    pub momentum: Vec3,
    /// That floor, whose walls have moved already in each tick. It is not saved.
    pub(crate) vehicle: Option<BodyId>,
}

impl Airborne {
    pub(super) fn applies(motion: &Motion, physics: &Physics) -> bool {
        motion.ground().is_none()
            || physics.height(motion.velocity) > LEAST_LAUNCH_SPEED
            || physics.height(physics.gravity) > 0.0
    }

    /// Moves the body with its frame. What stops that move stops the frame, and the body then meets it in its own move.
    pub(in crate::movement) fn drift(&mut self, probe: &mut Probe<impl Body>, dt: f32) {
        if self.momentum == Vec3::ZERO {
            return;
        }
        let start = probe.body.position();
        let sweep = probe.body.sweep(start, self.momentum * dt, self.vehicle);
        let before = self.momentum;
        for contact in &sweep.contacts {
            let moves_along =
                probe.body.carrier(contact.body, contact.point).map_or(Vec3::ZERO, |other| other.velocity);
            self.momentum -= contact.normal * (self.momentum - moves_along).dot(contact.normal).min(0.0);
        }
        let travel = if self.momentum == before {
            sweep.travel
        } else {
            probe.body.sweep(start, self.momentum * dt, self.vehicle).travel
        };
        probe.body.place(start + travel);
    }

    /// Returns the speed of the impact if it lands.
    pub(super) fn tick(self, motion: &mut Motion, probe: &mut Probe<impl Body>, dt: f32) -> Option<f32> {
        let physics = probe.physics;
        // Half of the gravity before the move and half after gives the exact arc at any tick rate.
        let wanted = pulled(motion.velocity - self.momentum, probe, dt / 2.0);
        let start = probe.body.position();
        let slide = probe.slide(wanted, dt);
        motion.velocity = pulled(slide.velocity, probe, dt / 2.0) + self.momentum;
        probe.push_aside(wanted + self.momentum, &slide.walls, &mut motion.velocity, dt);

        let (position, fall) = (probe.body.position(), -physics.height(wanted));
        let is_stalled = fall > STALLED_SPEED && start.distance(position) < STALLED_SHARE * fall * dt;
        let ground = self
            .touch_down(wanted, &slide, probe)
            .or_else(|| is_stalled.then(|| probe.stand(position, Ground::wedge(physics.up))))?;
        let (rider, momentum) = (Rider::board(probe), physics.flat(self.momentum));
        // What the engine took for a wall may be the next stair, so the run goes on until the ground says no. As far
        // as the floor goes the same way, the momentum is the floor's again.
        let along = momentum.normalize_or_zero();
        motion.velocity = physics.flat(wanted) + momentum
            - along * rider.velocity().dot(along).clamp(0.0, momentum.length());
        motion.mode = Mode::Ground(Grounded::on(ground, rider));
        Some(physics.height(rider.velocity() - self.momentum - wanted).max(0.0))
    }

    fn touch_down(self, wanted: Vec3, slide: &Slide, probe: &mut Probe<impl Body>) -> Option<Ground> {
        let (physics, position) = (probe.physics, probe.body.position());
        if let Some(normal) = slide.floor_normal {
            // A floor that it only brushes on the way up does not end the jump, but a lift that catches up does.
            let is_leaving = wanted.dot(normal) > 0.0 && physics.height(wanted) > 0.0;
            return (!is_leaving).then(|| probe.floor_under(position, normal, None));
        }
        let is_held = physics.height(wanted) < 0.0
            && slide.walls.iter().any(|wall| physics.height(wall.normal) > LEAST_SUPPORT);
        let (landing, ground) = is_held.then(|| probe.find_ground(position, 2.0 * SLACK, Vec3::ZERO))??;
        Some(probe.stand(landing, ground))
    }
}

/// `velocity` after `dt` of gravity, which never speeds a fall past the terminal speed.
fn pulled(velocity: Vec3, probe: &Probe<impl Body>, dt: f32) -> Vec3 {
    let (physics, settings) = (probe.physics, probe.settings);
    let fall_speed = -physics.height(velocity);
    let scale = settings.gravity_scale * if fall_speed > 0.0 { settings.fall_gravity_scale } else { 1.0 };
    let pull = physics.gravity * scale * dt;
    let limit =
        if settings.terminal_speed > 0.0 { settings.terminal_speed.max(fall_speed) } else { f32::MAX };
    velocity + pull + physics.up * (fall_speed - physics.height(pull) - limit).max(0.0)
}

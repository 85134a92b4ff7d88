//! A tick off the ground.

use glam::Vec3;

use super::{Grounded, Mode};
use crate::body::{Body, Physics, Slide};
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
    /// The velocity taken along from a platform, which steering in the air does not use up.
    pub momentum: Vec3,
}

impl Airborne {
    pub(super) fn applies(motion: &Motion, physics: &Physics) -> bool {
        motion.ground().is_none()
            || physics.height(motion.velocity) > LEAST_LAUNCH_SPEED
            || physics.height(physics.gravity) > 0.0
    }

    /// Returns the speed of the impact if it lands.
    pub(super) fn tick(mut self, motion: &mut Motion, probe: &mut Probe<impl Body>, dt: f32) -> Option<f32> {
        let physics = probe.physics;
        // Half of the gravity before the move and half after gives the exact arc at any tick rate.
        let wanted = pulled(motion.velocity, probe, dt / 2.0);
        let start = probe.body.position();
        let slide = probe.slide(wanted, dt);
        motion.velocity = pulled(slide.velocity, probe, dt / 2.0);
        probe.push_aside(wanted, &slide.walls, &mut motion.velocity, dt);
        for wall in &slide.walls {
            let facing_wall = physics.flat(wall.normal).normalize_or_zero();
            self.momentum -= facing_wall * self.momentum.dot(facing_wall).min(0.0);
        }
        motion.mode = Mode::Air(self);

        let (position, fall) = (probe.body.position(), -physics.height(wanted));
        let is_stalled = fall > STALLED_SPEED && start.distance(position) < STALLED_SHARE * fall * dt;
        let ground = self
            .touch_down(wanted, &slide, probe)
            .or_else(|| is_stalled.then(|| probe.stand(position, Ground::wedge(physics.up))))?;
        let (rider, momentum) = (Rider::board(probe), physics.flat(self.momentum));
        // What the engine took for a wall may be the next stair, so the run goes on until the ground says no. As far
        // as the floor goes the same way, the momentum is the floor's again.
        let along = momentum.normalize_or_zero();
        motion.velocity =
            physics.flat(wanted) - along * rider.velocity().dot(along).clamp(0.0, momentum.length());
        motion.mode = Mode::Ground(Grounded::on(ground, rider));
        Some(physics.height(rider.velocity() - wanted).max(0.0))
    }

    fn touch_down(self, wanted: Vec3, slide: &Slide, probe: &mut Probe<impl Body>) -> Option<Ground> {
        let (physics, position) = (probe.physics, probe.body.position());
        if let Some(normal) = slide.floor_normal {
            // A floor that it only brushes on the way up does not end the jump, but a lift that catches up does.
            let is_leaving = (wanted - self.momentum).dot(normal) > 0.0 && physics.height(wanted) > 0.0;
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

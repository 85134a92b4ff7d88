//! A tick off the ground.

use glam::Vec3;

use super::probe::{Probe, SLACK};
use super::{Ground, Motion};
use crate::body::{Body, Slide};

/// A wall whose normal rises less than this cannot hold anything up.
const LEAST_SUPPORT: f32 = 0.02;

/// A fall faster than this, in m/s, that makes less than this share of its way, is held by something,
/// whatever the contacts say.
const STALLED_SPEED: f32 = 3.0;
const STALLED_SHARE: f32 = 0.05;

impl Motion {
    /// Returns the speed of the impact if it lands.
    pub(super) fn fly(&mut self, probe: &mut Probe<impl Body>, dt: f32) -> Option<f32> {
        let physics = probe.physics;
        // Half of the gravity before the move and half after gives the exact arc at any tick rate.
        let wanted = pulled(self.velocity, probe, dt / 2.0);
        let start = probe.body.position();
        let slide = probe.slide(wanted, dt);
        self.velocity = pulled(slide.velocity, probe, dt / 2.0);
        self.push_aside(wanted, &slide.walls, probe, dt);
        for wall in &slide.walls {
            let facing_wall = physics.flat(wall.normal).normalize_or_zero();
            self.momentum -= facing_wall * self.momentum.dot(facing_wall).min(0.0);
        }

        let (position, fall) = (probe.body.position(), -physics.height(wanted));
        if !self.touch_down(wanted, &slide, probe)
            && fall > STALLED_SPEED
            && start.distance(position) < STALLED_SHARE * fall * dt
        {
            self.stand(position, Ground::wedge(physics.up), probe);
        }
        self.ground.is_some().then(|| {
            // What the engine took for a wall may be the next stair, so the run goes on until the ground says no.
            self.velocity = physics.flat(wanted);
            let floor_velocity = self.board(probe);
            physics.height(floor_velocity - wanted).max(0.0)
        })
    }

    pub(super) fn float(&mut self, probe: &mut Probe<impl Body>, dt: f32) {
        let wanted = self.velocity;
        let slide = probe.slide(wanted, dt);
        self.momentum = Vec3::ZERO;
        // The engine leaves a floating body's velocity as it was, even against a wall.
        for wall in &slide.walls {
            self.velocity -= wall.normal * self.velocity.dot(wall.normal).min(0.0);
        }
        self.push_aside(wanted, &slide.walls, probe, dt);
    }

    fn touch_down(&mut self, wanted: Vec3, slide: &Slide, probe: &mut Probe<impl Body>) -> bool {
        let (physics, position) = (probe.physics, probe.body.position());
        if let Some(normal) = slide.floor_normal {
            // A floor that it only brushes on the way up does not end the jump, but a lift that catches up does.
            let is_leaving = (wanted - self.momentum).dot(normal) > 0.0 && physics.height(wanted) > 0.0;
            self.ground = (!is_leaving).then(|| probe.floor_under(position, normal, None));
        } else if physics.height(wanted) < 0.0
            && slide.walls.iter().any(|wall| physics.height(wall.normal) > LEAST_SUPPORT)
            && let Some((landing, ground)) = probe.find_footing(position, 2.0 * SLACK, Vec3::ZERO)
        {
            self.stand(landing, ground, probe);
        }
        self.ground.is_some()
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

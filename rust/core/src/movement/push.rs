//! Pushing rigid bodies.

use glam::Vec3;

use super::probe::Probe;
use crate::body::{Body, Contacts};

impl<B: Body> Probe<'_, B> {
    /// Brings each loose body in the way up to the character's speed, as far as `push_force` allows.
    /// Returns whether there was one.
    pub(super) fn push_aside(
        &mut self,
        wanted: Vec3,
        walls: &Contacts,
        velocity: &mut Vec3,
        dt: f32,
    ) -> bool {
        let mut pushed = false;
        for (index, wall) in walls.iter().enumerate() {
            if walls[..index].iter().any(|earlier| earlier.body == wall.body) {
                continue;
            }
            let Some(load) = self.body.pushable(wall.body) else { continue };
            let inward = -self.physics.flat(wall.normal).normalize_or_zero();
            let (own_speed, its_speed) = (wanted.dot(inward), load.velocity.dot(inward));
            if own_speed <= 0.0 {
                continue;
            }
            let impulse = (load.mass * (own_speed - its_speed)).clamp(0.0, self.settings.push_force * dt);
            if impulse > 0.0 {
                self.body.push(wall.body, inward * impulse);
            }
            // Keeping the speed that the load gives way at makes one steady push out of a series of bumps.
            let shared_speed = (its_speed + impulse / load.mass).clamp(0.0, own_speed);
            *velocity += inward * (shared_speed - velocity.dot(inward)).max(0.0);
            pushed = true;
        }
        pushed
    }
}

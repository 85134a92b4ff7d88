//! Flying: no gravity and no floor.

use crate::body::{Body, Physics};
use crate::movement::Motion;
use crate::movement::probe::Probe;

pub fn applies(physics: &Physics) -> bool {
    physics.floating
}

pub fn tick(motion: &mut Motion, probe: &mut Probe<impl Body>, dt: f32) {
    let wanted = motion.velocity;
    let slide = probe.slide(wanted, dt);
    // The engine leaves a floating body's velocity as it was, even against a wall.
    for wall in &slide.walls {
        motion.velocity -= wall.normal * motion.velocity.dot(wall.normal).min(0.0);
    }
    probe.push_aside(wanted, &slide.walls, &mut motion.velocity, dt);
}

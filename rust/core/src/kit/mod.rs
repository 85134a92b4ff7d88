//! Gameplay that not every game wants: health, items, perception, routes and brains.
//!
//! It uses a character from the outside, as a script does. Up is +Y.

pub mod avoidance;
pub mod awareness;
pub mod brain;
pub mod equipment;
pub mod grid;
pub mod health;
pub mod link;
pub mod melee;
pub mod route;
pub mod saves;

use glam::Vec3;

fn flat(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}

/// Whether `toward` is inside an upright wedge about `facing` that is `degrees` wide.
fn is_in_wedge(facing: Vec3, toward: Vec3, degrees: f32) -> bool {
    flat(toward)
        .try_normalize()
        .is_none_or(|toward| facing.angle_between(toward).to_degrees() <= degrees / 2.0)
}

/// Does something a few times a second, and not on every tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interval {
    elapsed: f32,
    head_start: f32,
}

impl Interval {
    /// Intervals with different `serial` numbers fall due on different ticks, which spreads a crowd's work.
    pub fn new(serial: u32) -> Self {
        const PHASES: u32 = 6;
        Self { elapsed: 0.0, head_start: (serial % PHASES) as f32 / PHASES as f32 }
    }

    /// When it is due, the seconds since it last was.
    pub fn advance(&mut self, interval: f32, dt: f32) -> Option<f32> {
        self.elapsed += dt;
        let is_due = self.elapsed + dt / 2.0 >= interval * (1.0 - self.head_start);
        is_due.then(|| std::mem::take(self).elapsed)
    }
}

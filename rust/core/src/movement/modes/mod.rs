//! The ways of moving. Each has its state, the test for entering it, and its tick.

mod air;
mod floating;
mod ground;
mod hang;
mod ladder;
mod ledge;
mod mantle;
mod ragdoll;
mod slide;
mod swim;
pub mod traversal;

pub use self::air::Airborne;
pub use self::ground::Grounded;
use super::Motion;
use super::fast_path::MovementDetail;
use super::probe::Probe;
use crate::body::Body;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Ground(Grounded),
    Air(Airborne),
    /// With no gravity and no floor: flying, or held by a `Traversal`.
    Floating,
}

impl Motion {
    /// Takes up the mode that applies, and moves in it. Returns the speed of the impact if it lands.
    pub(super) fn tick_mode(
        &mut self,
        detail: MovementDetail,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) -> Option<f32> {
        if floating::applies(probe.physics) {
            self.leave_ground(probe.physics);
            self.mode = Mode::Floating;
        } else if Airborne::applies(self, probe.physics) {
            self.leave_ground(probe.physics);
        }
        let mut impact_speed = None;
        match self.mode {
            Mode::Ground(grounded) => grounded.tick(self, detail, probe, dt),
            Mode::Air(airborne) => impact_speed = airborne.tick(self, probe, dt),
            Mode::Floating => floating::tick(self, probe, dt),
        }
        impact_speed
    }
}

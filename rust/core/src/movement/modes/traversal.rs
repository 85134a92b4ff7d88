//! The ways of getting about that go beyond walking, jumping and flying, and what they have in common.

use glam::Vec3;

pub use super::hang::Hang;
pub use super::ladder::{Climb, Ladder};
pub use super::ledge::Grip;
pub use super::mantle::{Mantle, MantleKind};
pub use super::ragdoll::Knockdown;
pub use super::slide::Sliding;
pub use super::swim::{Swim, Water, dive_direction};
use super::{Airborne, Grounded, Mode};
use crate::actions::StateName;
use crate::animation::runtime::TraversalView;
use crate::body::{Body, Hull};
use crate::movement::probe::Probe;
use crate::movement::{Motion, Rider};

/// The stick points at something within the angle of this cosine.
pub(super) const PUSHING: f32 = 0.5;
/// Radians a second at which it turns to what it holds.
pub(super) const SQUARING_UP: f32 = 12.0;
/// Leaping off a wall, its speed away from that and upward, in m/s for an adult.
const LEAP: (f32, f32) = (3.5, 4.0);

/// What is marked up in the level where a character is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Landmarks {
    pub ladder: Option<Ladder>,
    pub water: Option<Water>,
}

/// The input that the table lets through, and what it acts on.
#[derive(Clone, Copy)]
pub struct Controls<'a> {
    /// Across `up`, and no longer than 1.
    pub heading: Vec3,
    /// From -1 for down to 1 for up.
    pub rise: f32,
    pub jump_pressed: bool,
    pub jump_held: bool,
    pub crouch_held: bool,
    pub sprint_held: bool,
    pub landmarks: &'a Landmarks,
    pub dt: f32,
}

impl Controls<'_> {
    /// The cosine between the stick and a direction, or 0 with no stick.
    pub(super) fn toward(&self, direction: Vec3) -> f32 {
        self.heading.normalize_or_zero().dot(direction)
    }

    pub(super) fn haste(&self) -> f32 {
        if self.sprint_held { 1.5 } else { 1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Traversal {
    Mantle(Mantle),
    Hang(Hang),
    Climb(Climb),
    Swim(Swim),
    Slide(Sliding),
    Knockdown(Knockdown),
}

/// How a tick of a traversal ends. Velocities are relative to what it held.
pub enum Outcome {
    Continue(Traversal),
    /// It is done, and stands if there is a floor.
    Finish(Vec3),
    /// It has let go, and does not take hold again at once.
    Drop(Vec3),
    /// As `Drop`, and it counts as a jump.
    Leap(Vec3),
}

impl Outcome {
    pub(super) fn leap_off(inward: Vec3, motion: &mut Motion, hull: Hull) -> Self {
        motion.face(-inward);
        Self::Leap((motion.up * LEAP.1 - inward * LEAP.0) * hull.scale().sqrt())
    }
}

impl Traversal {
    pub fn state(&self) -> StateName {
        match self {
            Self::Mantle(_) => StateName::Mantle,
            Self::Hang(_) => StateName::Hang,
            Self::Climb(_) => StateName::Climb,
            Self::Swim(_) => StateName::Swim,
            Self::Slide(_) => StateName::Slide,
            Self::Knockdown(Knockdown::Ragdoll) => StateName::Ragdoll,
            Self::Knockdown(Knockdown::GettingUp(_)) => StateName::GetUp,
        }
    }

    /// Whether it moves the body itself. The others only steer, on the ground or in the air.
    pub fn carries_body(&self) -> bool {
        !matches!(self, Self::Slide(_) | Self::Knockdown(_))
    }

    pub fn is_low(&self) -> bool {
        match self {
            Self::Mantle(mantle) => mantle.is_crouched,
            other => matches!(other, Self::Slide(_) | Self::Knockdown(Knockdown::Ragdoll)),
        }
    }

    pub fn grip(&mut self) -> Option<&mut Grip> {
        match self {
            Self::Mantle(Mantle { grip, .. })
            | Self::Hang(Hang { grip, .. })
            | Self::Climb(Climb { grip, .. }) => Some(grip),
            _ => None,
        }
    }

    /// The one that begins in this tick, for a character on the ground or in the air. It `may_grab` ledges and ladders.
    pub(crate) fn begin(
        motion: &Motion,
        controls: Controls,
        may_grab: bool,
        probe: &mut Probe<impl Body>,
    ) -> Option<Self> {
        let swim = Swim::begin(controls, probe).map(Self::Swim);
        let may_grab = may_grab && (motion.ground().is_some() || !controls.crouch_held);
        swim.or_else(|| {
            let climb = may_grab.then(|| Climb::begin(motion, controls, probe))?;
            climb.or_else(|| super::ledge::catch(motion, controls, probe))
        })
    }

    pub(crate) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        self.ride(motion, probe, controls.dt);
        let start = probe.body.position();
        let outcome = match self {
            Self::Mantle(mantle) => mantle.tick(motion, controls, probe),
            Self::Hang(hang) => hang.tick(motion, controls, probe),
            Self::Climb(climb) => climb.tick(motion, controls, probe),
            Self::Swim(swim) => return swim.tick(motion, controls, probe),
            Self::Slide(sliding) => return sliding.tick(motion, controls, probe),
            Self::Knockdown(knockdown) => return knockdown.tick(motion, controls, probe),
        };
        motion.velocity = (probe.body.position() - start) / controls.dt;
        outcome
    }

    /// Moves the body with what it holds.
    pub(crate) fn ride(&mut self, motion: &mut Motion, probe: &mut Probe<impl Body>, dt: f32) {
        self.grip().into_iter().for_each(|grip| grip.ride(motion, probe, dt));
    }

    /// Hands the body back to the ground or the air, with the momentum of what it held.
    pub(crate) fn release(
        mut self,
        velocity: Vec3,
        may_stand: bool,
        motion: &mut Motion,
        probe: &mut Probe<impl Body>,
    ) {
        if !self.carries_body() {
            return;
        }
        let (rider, reach) =
            (self.grip().map(|grip| grip.rider).unwrap_or_default(), probe.settings.step_height);
        match may_stand.then(|| probe.find_ground(probe.body.position(), reach, velocity)).flatten() {
            Some((position, ground)) => {
                motion.mode = Mode::Ground(Grounded::on(probe.stand(position, ground), Rider::board(probe)));
                motion.velocity = probe.physics.flat(velocity);
            }
            None => {
                let momentum = rider.momentum(probe.physics);
                motion.mode = Mode::Air(Airborne { momentum, vehicle: rider.platform() });
                motion.velocity = velocity + momentum;
            }
        }
    }

    /// What the model is to show, in world space. None while physics poses it.
    pub fn view(&self, motion: &Motion, hull: Hull, get_up_time: f32) -> Option<TraversalView> {
        let sole = motion.position + hull.sole;
        Some(match self {
            Self::Mantle(mantle) => mantle.view(motion.up),
            Self::Hang(hang) => hang.view(motion, sole, hull),
            Self::Climb(climb) => climb.view(),
            Self::Swim(swim) => swim.view(motion, sole, hull),
            Self::Slide(sliding) => sliding.view(motion, sole),
            Self::Knockdown(knockdown) => knockdown.view(sole, get_up_time)?,
        })
    }
}

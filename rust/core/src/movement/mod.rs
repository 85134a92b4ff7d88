//! Moves a body through a level: walking, stairs, jumps, platforms and pushing.

mod air_phase;
mod fast_path;
mod ground;
mod interpolate;
mod jump;
mod modes;
mod outside_motion;
mod platform;
mod probe;
mod push;
mod settle;
mod slide;
mod steer;
mod step;
mod step_offset;

use glam::{Quat, Vec3};

pub use self::air_phase::AirState;
pub(crate) use self::fast_path::FastPath;
pub use self::fast_path::MovementDetail;
pub use self::ground::Ground;
pub use self::jump::Jump;
pub use self::modes::{Airborne, Grounded, Mode, traversal};
pub use self::outside_motion::OutsideMotion;
pub(crate) use self::platform::Rider;
pub(crate) use self::probe::Probe;
pub use self::slide::slide_by_sweeps;
use crate::body::{Body, Physics};
pub use crate::events::AirPhase;
use crate::settings::movement::Settings;

/// A script that moves the body further than this between two ticks has teleported it, in metres.
pub const TELEPORT_DISTANCE: f32 = 1.0;
/// Slower than this upward, in m/s, is rounding and not a launch.
pub(crate) const LEAST_LAUNCH_SPEED: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub position: Vec3,
    /// Relative to the floor while on one.
    pub velocity: Vec3,
    /// A unit vector across `up`.
    pub facing: Vec3,
    pub up: Vec3,
    pub mode: Mode,
    /// How fast it really crossed its floor in the last tick: zero against a wall or riding a platform.
    pub travel_velocity: Vec3,
    /// How far above the body the model and the camera are while they catch up with a step.
    pub step_offset: f32,
    /// The angle that its floor turned it by in the last tick.
    pub floor_turn: f32,
    /// Spawned or teleported, so it has yet to find out what it stands on.
    pub(crate) just_placed: bool,
}

impl Default for Motion {
    fn default() -> Self {
        Self {
            position: Vec3::ZERO,
            velocity: Vec3::ZERO,
            facing: Vec3::Z,
            up: Vec3::Y,
            mode: Mode::Air(Airborne::default()),
            travel_velocity: Vec3::ZERO,
            step_offset: 0.0,
            floor_turn: 0.0,
            just_placed: true,
        }
    }
}

impl Motion {
    pub fn ground(&self) -> Option<Ground> {
        if let Mode::Ground(grounded) = &self.mode { Some(grounded.ground) } else { None }
    }

    pub fn momentum(&self) -> Vec3 {
        if let Mode::Air(airborne) = self.mode { airborne.momentum } else { Vec3::ZERO }
    }

    /// The velocity of the floor that carries it, or that it jumped from.
    pub fn frame_velocity(&self) -> Vec3 {
        if let Mode::Ground(grounded) = &self.mode { grounded.rider.velocity() } else { self.momentum() }
    }

    pub fn world_velocity(&self) -> Vec3 {
        self.velocity + self.frame_velocity() - self.momentum()
    }

    /// The last move and its duration, if it was made on the fast path, without the engine.
    pub fn fast_step(&self) -> Option<(Vec3, f32)> {
        if let Mode::Ground(grounded) = &self.mode { grounded.fast_path.step() } else { None }
    }

    /// Whether an earlier tick's check of the way covers the next one.
    pub fn has_way_ahead(&self) -> bool {
        matches!(&self.mode, Mode::Ground(grounded) if grounded.fast_path.has_way_ahead())
    }

    /// Repeats the last step on a way that is known to be clear, with no query at all.
    pub(crate) fn repeat_step(&mut self) -> Option<Vec3> {
        let Mode::Ground(grounded) = &mut self.mode else { return None };
        self.position = grounded.fast_path.repeat(self.position)?;
        Some(self.position)
    }

    /// Puts it somewhere else, where nothing of the old floor follows it.
    pub fn relocate(&mut self, position: Vec3) {
        *self =
            Self { position, velocity: self.velocity, facing: self.facing, up: self.up, ..Self::default() };
    }

    /// Faces along `direction` at once, unless that is straight up or down.
    pub fn face(&mut self, direction: Vec3) {
        let across = direction.reject_from_normalized(self.up).try_normalize();
        self.facing = across.unwrap_or(self.facing);
    }

    /// A world vector as the character sees it: +Z ahead, +X to its left.
    pub fn to_facing_frame(&self, vector: Vec3) -> Vec3 {
        Vec3::new(vector.dot(self.up.cross(self.facing)), vector.dot(self.up), vector.dot(self.facing))
    }

    pub fn out_of_facing_frame(&self, vector: Vec3) -> Vec3 {
        self.up.cross(self.facing) * vector.x + self.up * vector.y + self.facing * vector.z
    }

    /// Takes in what the world did since the last tick.
    pub fn follow_world(&mut self, settings: &Settings, physics: &Physics, dt: f32, body: &mut impl Body) {
        self.tilt_to(physics.up);
        let mut probe = Probe::new(body, physics, settings);
        if std::mem::take(&mut self.just_placed) && !physics.floating {
            self.settle(&mut probe);
        }
        self.floor_turn = match &mut self.mode {
            Mode::Ground(grounded) => grounded.rider.ride(self.facing, &mut probe, dt),
            Mode::Air(airborne) => {
                airborne.drift(&mut probe, dt);
                0.0
            }
            Mode::Floating => 0.0,
        };
        if self.floor_turn != 0.0 {
            self.turn_by(Quat::from_axis_angle(self.up, self.floor_turn));
        }
    }

    /// Moves the body by its velocity. Returns the speed of the impact if it lands.
    pub fn travel(
        &mut self,
        settings: &Settings,
        physics: &Physics,
        detail: MovementDetail,
        dt: f32,
        body: &mut impl Body,
    ) -> Option<f32> {
        let mut probe = Probe::new(body, physics, settings);
        let start = probe.body.position();
        self.velocity *= physics.free_axes;
        let own_speed = (self.velocity - self.momentum()).length();
        let impact_speed = self.tick_mode(detail, &mut probe, dt);
        self.position = probe.body.position();
        // Being shoved is not walking.
        self.travel_velocity = physics.flat((self.position - start) / dt).clamp_length_max(own_speed);
        self.step_offset =
            step_offset::catch_up(self.step_offset, self.travel_velocity.length(), settings, dt);
        impact_speed
    }

    /// In place of `travel`, when a traversal has moved the body.
    pub fn take_in_carrying(&mut self, settings: &Settings, dt: f32, body: &impl Body) {
        (self.position, self.travel_velocity) = (body.position(), Vec3::ZERO);
        self.step_offset = step_offset::catch_up(self.step_offset, self.velocity.length(), settings, dt);
    }

    /// Takes to the air, with the velocity of any platform.
    pub(crate) fn leave_ground(&mut self, physics: &Physics) {
        let airborne = match self.mode {
            Mode::Air(_) => return,
            Mode::Ground(Grounded { rider, .. }) => {
                Airborne { momentum: rider.momentum(physics), vehicle: rider.platform() }
            }
            Mode::Floating => Airborne::default(),
        };
        self.velocity += airborne.momentum;
        self.mode = Mode::Air(airborne);
    }

    fn tilt_to(&mut self, up: Vec3) {
        if up == self.up {
            return;
        }
        let tilt = crate::turn::between(self.up, up, self.facing);
        self.up = up;
        self.turn_by(tilt);
        if self.ground().is_some() {
            // On a planet, the last tick's "ahead" points into the sky.
            self.velocity = tilt * self.velocity;
        }
    }

    fn turn_by(&mut self, rotation: Quat) {
        self.face(rotation * self.facing);
    }
}

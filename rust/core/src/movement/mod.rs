//! Moves a body through a level: walking, stairs, jumps, platforms and pushing.

mod air;
mod between;
mod coast;
mod footing;
mod glide;
mod graze;
mod jump;
mod platform;
mod probe;
mod push;
mod settle;
mod stage;
mod steer;
mod step;
mod walk;

use glam::{Quat, Vec3};

pub use self::coast::{Coasting, NEARLY_LEVEL, Thrift};
pub use self::footing::Ground;
pub use self::jump::Jump;
pub(crate) use self::platform::Platform;
use self::probe::Probe;
pub use self::stage::{Stage, Staging};
use crate::body::{Body, Physics};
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
    pub ground: Option<Ground>,
    /// How fast it really crossed its floor in the last tick: zero against a wall or riding a platform.
    pub travel_velocity: Vec3,
    /// How far above the body the model and the camera are while they catch up with a step.
    pub glide: f32,
    /// The angle that its floor turned it by in the last tick.
    pub floor_turn: f32,
    pub coasting: Coasting,
    pub(crate) platform: Option<Platform>,
    /// For how many more ticks the platform may jump, after a load.
    pub(crate) platform_doubt: u8,
    /// The velocity taken along from a platform, which steering in the air does not use up.
    pub(crate) momentum: Vec3,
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
            ground: None,
            travel_velocity: Vec3::ZERO,
            glide: 0.0,
            floor_turn: 0.0,
            coasting: Coasting::default(),
            platform: None,
            platform_doubt: 0,
            momentum: Vec3::ZERO,
            just_placed: true,
        }
    }
}

impl Motion {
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
        self.floor_turn = self.ride(&mut probe, dt);
    }

    /// Moves the body by its velocity. Returns the speed of the impact if it lands.
    pub fn travel(
        &mut self,
        settings: &Settings,
        physics: &Physics,
        thrift: Thrift,
        dt: f32,
        body: &mut impl Body,
    ) -> Option<f32> {
        let mut probe = Probe::new(body, physics, settings);
        let start = probe.body.position();
        self.velocity *= physics.free_axes;
        let own_speed = (self.velocity - self.momentum).length();
        let lifts_off =
            physics.height(self.velocity) > LEAST_LAUNCH_SPEED || physics.height(physics.gravity) > 0.0;
        if lifts_off || physics.floating {
            self.leave_ground(physics);
        }
        let is_done = self.awaits_platform() || self.coast(thrift, &mut probe, dt);
        let mut impact_speed = None;
        match self.ground {
            Some(_) if is_done => {}
            Some(ground) => self.walk(ground, &mut probe, dt),
            None if physics.floating => self.float(&mut probe, dt),
            None => impact_speed = self.fly(&mut probe, dt),
        }
        self.position = probe.body.position();
        // Being shoved is not walking.
        self.travel_velocity =
            physics.flat((self.position - start) / dt - self.momentum).clamp_length_max(own_speed);
        self.glide = glide::catch_up(self.glide, self.travel_velocity.length(), settings, dt);
        impact_speed
    }

    fn tilt_to(&mut self, up: Vec3) {
        if up == self.up {
            return;
        }
        let tilt = crate::turn::between(self.up, up, self.facing);
        self.up = up;
        self.turn_by(tilt);
        if self.ground.is_some() {
            // On a planet, the last tick's "ahead" points into the sky.
            self.velocity = tilt * self.velocity;
        }
    }

    fn turn_by(&mut self, rotation: Quat) {
        self.face(rotation * self.facing);
    }
}

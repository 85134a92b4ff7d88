//! Where a camera ends up among walls. `Room::probe` asks the level, and `Room::place` needs only its answers, so the
//! two can run at different rates.

use glam::{Quat, Vec3};

use crate::body::Hull;
use crate::occlusion::{Clearance, Scenery, free_ahead};
use crate::orbit::Orbit;
use crate::settings::camera::CameraSettings;

/// The camera's sphere must fit inside the collider, the only space known to be free. It gets this share of its radius.
pub const SHARE_OF_HULL: f32 = 0.85;
/// It looks for the walls that it will meet after these many seconds.
const FORESIGHT: [f32; 2] = [0.12, 0.3];
/// It expects the view to go on turning by no more than this many radians.
const MOST_FORESEEN_TURN: f32 = 0.7;
/// The arm starts this many metres clear of a wall beside it, or its sweep would stop on that wall.
const SHOULDER_MARGIN: f32 = 0.03;
/// While it has room to, it closes in by at most this many m/s, and this many metres in a frame.
const CLOSING_LIMITS: [f32; 2] = [27.0, 0.45];

/// Between two probes, a camera beside a wall strays by at most this share of its radius.
const MOST_STRAY: f32 = 0.4;

/// What carries the camera in one frame.
#[derive(Clone, Copy)]
pub struct Mount {
    pub feet: Vec3,
    pub up: Vec3,
    pub hull: Hull,
    /// Of the point that it orbits, above the feet.
    pub height: f32,
    /// Added to the arm.
    pub pan: Vec3,
    pub velocity: Vec3,
    /// The view's angular velocity.
    pub spin: Vec3,
    /// From the point that it orbited to the camera, in the frame before. None after a cut.
    pub last_eye: Option<Vec3>,
}

/// How much room the level leaves, each part as a share of what is wanted.
#[derive(Clone)]
pub struct Room {
    /// For the part of the height that is above the collider.
    height: f32,
    shoulder: f32,
    arm: Clearance,
    arm_soon: f32,
    /// A place on the arm that is hidden from the character, but open, and easier to reach than the clear one.
    halfway: f32,
    radius: f32,
    /// From the pivot to where the probe put the camera, if the level was in the way.
    proven: Option<Vec3>,
}

impl Room {
    pub fn open() -> Self {
        Self {
            height: 1.0,
            shoulder: 1.0,
            arm: Clearance::of_sweep(1.0),
            arm_soon: 1.0,
            halfway: 0.0,
            radius: 0.0,
            proven: None,
        }
    }

    /// `self` is the last probe's.
    pub fn probe(
        &self,
        scenery: &mut impl Scenery,
        mount: &Mount,
        mut orbit: Orbit,
        settings: &CameraSettings,
        dt: f32,
    ) -> Self {
        let mut room = Self { radius: scenery.radius(), ..Self::open() };
        let [inside, beyond] = room.rise(mount);
        room.height = scenery.sweep(inside, beyond);
        let (pivot, shoulder) = (inside + beyond * room.height, orbit.shoulder());
        // A wall at its side takes the shoulder's offset, and leaves the distance.
        room.shoulder = scenery.sweep(pivot, shoulder);
        if room.shoulder < 1.0 {
            room.shoulder = (room.shoulder - SHOULDER_MARGIN / shoulder.length()).max(0.0);
        }
        let start = pivot + shoulder * orbit.shoulder_reach(room.shoulder, settings, dt);
        let back = orbit.arm() - shoulder + mount.pan;
        if room.radius == 0.0 || back == Vec3::ZERO {
            return room;
        }
        room.arm_soon = foresee(scenery, mount, start, back);
        room.arm = Clearance::along(scenery, start, back);
        let share = room.arm.outside(orbit.reach(room.arm.free, room.arm_soon, settings, dt));
        // What cuts off a still view, such as a door, will not pass by itself.
        let is_moving = [mount.velocity, mount.spin] != [Vec3::ZERO; 2] || self.halfway > 0.0;
        if let Some(last_eye) = mount.last_eye.filter(|_| is_moving) {
            let [speed, most] = CLOSING_LIMITS;
            let distance = last_eye.length() - (speed * dt).min(most);
            let halfway = share_at(distance, start - pivot, back);
            let (from, to) = (pivot + last_eye, start + back * halfway);
            if halfway > share && !scenery.overlaps(to) && scenery.ray(from, to - from).is_none() {
                room.halfway = halfway;
            }
        }
        let is_cramped = room.arm.free.min(room.shoulder) < 1.0;
        room.proven = is_cramped.then(|| start + back * share.max(room.halfway) - pivot);
        room
    }

    /// The point that the camera orbits, and the camera.
    pub fn place(&self, mount: &Mount, orbit: &mut Orbit, settings: &CameraSettings, dt: f32) -> [Vec3; 2] {
        let [inside, beyond] = self.rise(mount);
        let (pivot, shoulder) = (inside + beyond * self.height, orbit.shoulder());
        let start = pivot + shoulder * orbit.shoulder_reach(self.shoulder, settings, dt);
        let reach = orbit.reach(self.arm.free.max(self.halfway), self.arm_soon, settings, dt);
        let eye = start + (orbit.arm() - shoulder + mount.pan) * self.arm.outside(reach).max(self.halfway);
        let proven = self.proven.map_or(eye, |offset| pivot + offset);
        [pivot, proven + (eye - proven).clamp_length_max(MOST_STRAY * self.radius)]
    }

    /// The highest point below the pivot at which the sphere is inside the collider, and the way from there.
    fn rise(&self, mount: &Mount) -> [Vec3; 2] {
        let margin = self.radius / SHARE_OF_HULL;
        let inside = mount.height.min(mount.hull.height - margin).max(margin);
        [mount.feet + mount.up * inside, mount.up * (mount.height - inside)]
    }
}

/// The share of the arm that will be free, if the character and the view go on as they do.
fn foresee(scenery: &mut impl Scenery, mount: &Mount, start: Vec3, back: Vec3) -> f32 {
    let (velocity, [_, furthest]) = (mount.velocity, FORESIGHT);
    // It will not walk through a wall.
    let velocity = velocity * scenery.ray(start, velocity * furthest).map_or(1.0, |share| share / 2.0);
    let moments = FORESIGHT.into_iter().filter(|_| [velocity, mount.spin] != [Vec3::ZERO; 2]);
    moments.fold(1.0, |free, seconds| {
        let turn = Quat::from_scaled_axis((mount.spin * seconds).clamp_length_max(MOST_FORESEEN_TURN));
        free_ahead(scenery, start + velocity * seconds, turn * back).min(free)
    })
}

/// The share of `back` that is `distance` from the pivot, when it starts at `shoulder`, square to it.
fn share_at(distance: f32, shoulder: Vec3, back: Vec3) -> f32 {
    ((distance.max(0.0).powi(2) - shoulder.length_squared()).max(0.0).sqrt() / back.length()).min(1.0)
}

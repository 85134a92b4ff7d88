//! What movement needs from a physics engine.

use arrayvec::ArrayVec;
use glam::{Quat, Vec3};

/// Another body in the physics world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BodyId(pub u64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    pub point: Vec3,
    /// Points out of the other body.
    pub normal: Vec3,
    pub body: BodyId,
}

pub const MOST_CONTACTS: usize = 6;
pub type Contacts = ArrayVec<Contact, MOST_CONTACTS>;

/// How far the collider could go, and what stopped it, deepest first.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    /// Includes any push out of what it overlapped at the start.
    pub travel: Vec3,
    pub contacts: Contacts,
}

/// The outcome of the engine's own move.
#[derive(Clone, Debug, Default)]
pub struct Slide {
    /// Less what walls and ceilings took from it.
    pub velocity: Vec3,
    pub floor_normal: Option<Vec3>,
    /// The contacts too steep to stand on, with any ceiling that wedges it against the floor.
    pub walls: Contacts,
    /// Whether anything that it touched has a velocity.
    pub touched_moving_body: bool,
}

/// Where a body that can carry the character is now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub origin: Vec3,
    pub rotation: Quat,
}

#[derive(Clone, Copy, Debug)]
pub struct Carrier {
    pub placement: Placement,
    /// In rad/s.
    pub spin: Vec3,
    /// The velocity of its surface at the point asked about.
    pub velocity: Vec3,
}

/// A body that gives way when pushed.
#[derive(Clone, Copy, Debug)]
pub struct Pushable {
    pub mass: f32,
    pub velocity: Vec3,
}

/// The character's body in a physics world. All positions are in world space.
pub trait Body {
    fn id(&self) -> BodyId;

    fn position(&self) -> Vec3;

    /// Puts the body somewhere, with no collision.
    fn place(&mut self, position: Vec3);

    /// Moves the body, sliding along what it meets. It is never carried by its floor. With `keeps_speed`,
    /// a slope does not slow it.
    fn slide(&mut self, velocity: Vec3, dt: f32, keeps_speed: bool) -> Slide;

    /// Tries a motion of the collider without moving the body.
    fn sweep(&mut self, from: Vec3, motion: Vec3, ignoring: Option<BodyId>) -> Sweep;

    /// Whether a body is part of the level that neither moves nor carries.
    fn is_fixed(&mut self, body: BodyId) -> bool;

    fn is_character(&mut self, body: BodyId) -> bool;

    /// Whether a collider as wide as its own, and this high, would overlap nothing with the body at `position`.
    fn has_room(&mut self, position: Vec3, height: f32) -> bool;

    /// One that starts inside a body hits it at once, with no normal.
    fn ray(&mut self, from: Vec3, to: Vec3) -> Option<Contact>;

    /// A ray that passes through any body that it starts inside.
    fn first_surface(&mut self, from: Vec3, to: Vec3) -> Option<Contact>;

    /// Makes the engine count what is under the body as a floor, however steep the contact.
    fn mark_on_floor(&mut self);

    /// Makes the engine count it as off the floor, with no move.
    fn forget_floor(&mut self);

    /// None if the body is gone or may not carry the character.
    fn carrier(&mut self, body: BodyId, at: Vec3) -> Option<Carrier>;

    fn pushable(&mut self, body: BodyId) -> Option<Pushable>;

    fn push(&mut self, body: BodyId, impulse: Vec3);
}

/// The collider's measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hull {
    pub radius: f32,
    pub height: f32,
    /// Its height when not crouched.
    pub standing_height: f32,
    /// The radius of its rounded bottom: 0 for a box or a cylinder.
    pub rounding: f32,
    /// From the body's origin to the middle of the collider's bottom, in world space.
    pub sole: Vec3,
}

impl Default for Hull {
    fn default() -> Self {
        Self { radius: 0.3, height: 1.8, standing_height: 1.8, rounding: 0.3, sole: Vec3::ZERO }
    }
}

impl Hull {
    /// Its size beside an adult's.
    pub fn scale(&self) -> f32 {
        self.standing_height / Self::default().standing_height
    }
}

/// How much of a platform's velocity the character keeps when it leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum OnLeave {
    All,
    NotDownward,
    Nothing,
}

/// The engine's own settings for the body, and the gravity where it is.
#[derive(Clone, Copy, Debug)]
pub struct Physics {
    pub up: Vec3,
    pub gravity: Vec3,
    pub hull: Hull,
    /// The cosine of the steepest walkable slope.
    pub floor_cosine: f32,
    /// It slides along a wall that it meets at an angle whose sine is above this.
    pub wall_slide_sine: f32,
    pub constant_speed: bool,
    pub snap_length: f32,
    pub stops_on_slope: bool,
    pub on_leave: OnLeave,
    /// Flying or swimming: no gravity and no floor.
    pub floating: bool,
    /// 1 on each world axis that the body may move along, and 0 on each that is locked.
    pub free_axes: Vec3,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            up: Vec3::Y,
            gravity: Vec3::NEG_Y * 9.8,
            hull: Hull::default(),
            floor_cosine: 0.7,
            wall_slide_sine: 0.26,
            constant_speed: true,
            snap_length: 0.3,
            stops_on_slope: true,
            on_leave: OnLeave::All,
            floating: false,
            free_axes: Vec3::ONE,
        }
    }
}

impl Physics {
    /// The part of a vector along `up`.
    pub fn height(&self, vector: Vec3) -> f32 {
        vector.dot(self.up)
    }

    /// The part of a vector across `up`.
    pub fn flat(&self, vector: Vec3) -> Vec3 {
        vector.reject_from_normalized(self.up)
    }

    pub fn is_walkable(&self, normal: Vec3) -> bool {
        self.height(normal) >= self.floor_cosine
    }
}

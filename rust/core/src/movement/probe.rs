//! Questions about the level that move nothing.

use glam::{Quat, Vec3};

use crate::body::{Body, Contact, Contacts, Physics, Slide, Sweep};
use crate::settings::movement::Settings;

/// Physics engines place contacts to about this, in metres.
pub const SLACK: f32 = 0.005;
/// A motion can meet this many surfaces and still go on.
const MOST_SLIDES: usize = 3;

/// A move shorter than this share of the collider's radius cannot take its middle through anything.
const SAFE_SHARE: f32 = 0.75;
/// A body is moved out of an overlap by at most this share of the collider's radius.
const MOST_PUSH: f32 = 0.3;
/// It backs out of a wedge by up to this many of those.
const MOST_BACKING: u8 = 8;
/// Its multiples spread evenly round a circle, in radians.
const GOLDEN_ANGLE: f32 = 2.399_963;

/// A body, with the rules for reading the level around it.
pub struct Probe<'a, B> {
    pub body: &'a mut B,
    pub physics: &'a Physics,
    pub settings: &'a Settings,
    /// Whether a slide is to keep its speed along the ground.
    pub keeps_speed: bool,
}

impl<'a, B: Body> Probe<'a, B> {
    pub fn new(body: &'a mut B, physics: &'a Physics, settings: &'a Settings) -> Self {
        Self { body, physics, settings, keeps_speed: false }
    }

    /// The height of the collider's bottom with the body at `position`.
    pub fn sole_height(&self, position: Vec3) -> f32 {
        self.physics.height(position + self.physics.hull.sole)
    }

    /// The middle of the collider's bottom.
    pub fn sole(&self) -> Vec3 {
        self.body.position() + self.physics.hull.sole
    }

    /// Moves the sole toward a point, sliding along what it meets. Returns how far short it stays.
    pub fn glide_to(&mut self, sole: Vec3) -> f32 {
        let (start, motion) = (self.body.position(), (sole - self.sole()) * self.physics.free_axes);
        let swept = if motion.length() > SLACK / 100.0 {
            self.sweep_sliding(start, motion, |normal| normal)
        } else {
            // Something may have moved into it.
            start + self.body.sweep(start, Vec3::ZERO, None).travel
        };
        // Godot Physics now and then throws a cylinder out of an overlap that is not there.
        let end = start.move_towards(swept, motion.length() + MOST_PUSH * self.physics.hull.radius);
        if end != start && self.crossed_by_core(start, end - start).is_none() {
            self.body.place(end);
        }
        self.body.position().distance(start + motion)
    }

    /// `point`, moved along `up` to `height`.
    pub fn at_height(&self, point: Vec3, height: f32) -> Vec3 {
        point + self.physics.up * (height - self.physics.height(point))
    }

    /// The engine's move, undone if it took the body through a surface. Both engines now and then lose a
    /// contact, or push a pinched body out on the wrong side.
    pub fn slide(&mut self, velocity: Vec3, dt: f32) -> Slide {
        let start = self.body.position();
        let mut slide = self.body.slide(velocity, dt, self.keeps_speed);
        if self.back_out(start, velocity * dt, &slide) {
            return Slide { velocity, ..slide };
        }
        if self.body.position().distance(start) < SLACK / 10.0 && self.pry_loose(&slide, dt) {
            slide = self.body.slide(velocity, dt, self.keeps_speed);
        }
        if let Some(crossed) = self.check_move(start, velocity * dt) {
            self.body.place(start + crossed.normal * 2.0 * SLACK);
            slide.velocity -= crossed.normal * slide.velocity.dot(crossed.normal).min(0.0);
        }
        slide
    }

    /// The surface that the last move went through, if any. A body that was thrown out of another is set to its own side.
    fn check_move(&mut self, start: Vec3, intended: Vec3) -> Option<Contact> {
        let (physics, depth, moved) = (self.physics, self.core_depth(), self.body.position() - start);
        let is_long = moved.length() > SAFE_SHARE * depth;
        let is_shoved = moved.length() > intended.length() + SLACK
            || physics.flat(moved).length() > physics.flat(intended).length() + SLACK / 10.0;
        if !is_shoved {
            return is_long.then(|| self.crossed_by_core(start, moved))?;
        }
        if moved.distance(intended) > depth && physics.height(moved) > -SLACK {
            self.body.place(start + moved + self.own_side());
        }
        // Shoves get it through a wall a little at a time, so it is stopped short of that.
        let crossed = self.crossed_by_core(start, moved + moved.normalize() * depth / 2.0);
        crossed.filter(|crossed| is_long || self.body.is_fixed(crossed.body))
    }

    /// Two bodies on one spot would be pushed out the same way for ever. This small step sets them apart.
    pub fn own_side(&self) -> Vec3 {
        let up = self.physics.up;
        Quat::from_axis_angle(up, self.own_angle()) * up.any_orthonormal_vector() * 2.0 * SLACK
    }

    /// Within one turn, and far from those of the bodies that were made just before and after it.
    pub fn own_angle(&self) -> f32 {
        (f32::from(self.body.id().0 as u16) * GOLDEN_ANGLE) % std::f32::consts::TAU
    }

    /// The engine's push out of an overlap, unless that leads through a wall.
    pub fn safe_push(&mut self, from: Vec3, push: Vec3) -> Vec3 {
        let physics = self.physics;
        let crossed = (push.length() >= SLACK).then(|| self.crossed_by_core(from, push)).flatten();
        let is_wall = |surface: Contact| physics.height(surface.normal).abs() < physics.floor_cosine;
        if crossed.is_some_and(is_wall) { Vec3::ZERO } else { push }
    }

    /// How deep inside the collider its core is, a point above the middle of its bottom.
    fn core_depth(&self) -> f32 {
        self.physics.hull.radius.min(self.physics.hull.height / 2.0)
    }

    /// The first surface that the collider's core goes through in a motion.
    fn crossed_by_core(&mut self, from: Vec3, motion: Vec3) -> Option<Contact> {
        let core = from + self.physics.hull.sole + self.physics.up * self.core_depth();
        self.body.first_surface(core, core + motion)
    }

    /// Godot Physics can find a body too near a wall or the floor to move at all, even away from it, and yet
    /// fail to push it out. Returns whether that was so.
    fn pry_loose(&mut self, slide: &Slide, dt: f32) -> bool {
        let from_walls = slide.walls.iter().map(|wall| wall.normal).sum::<Vec3>().normalize_or_zero();
        let away = if slide.walls.is_empty() { self.physics.up } else { from_walls } * SLACK;
        let position = self.body.position();
        let is_stuck = away != Vec3::ZERO
            && slide.velocity.length() * dt > SLACK / 5.0
            && self.body.sweep(position, away, None).travel.dot(away) < away.length_squared() / 5.0;
        if is_stuck {
            self.body.place(position + away);
        }
        is_stuck
    }

    /// Godot Physics pushes a body that is pinched between two walls from one into the other, and reports only one.
    /// Returns whether it got nowhere although none of those was in its way, and has been set down where it is free.
    fn back_out(&mut self, start: Vec3, intended: Vec3, slide: &Slide) -> bool {
        let (way, length) = self.physics.flat(intended).normalize_and_length();
        let is_pinched = length > SLACK / 10.0
            && !slide.walls.is_empty()
            && slide.walls.iter().all(|wall| wall.normal.dot(way) > -SLACK)
            && (self.body.position() - start).dot(way) < length / 4.0;
        if !is_pinched {
            return false;
        }
        let step = way * MOST_PUSH * self.physics.hull.radius;
        // Something that moves may have driven it deep into a gap.
        let sweep = self.body.sweep(start, step, None);
        let is_buried = sweep.travel.dot(way) < SLACK
            && !sweep.contacts.is_empty()
            && sweep.contacts.iter().all(|contact| contact.normal.dot(way) > -SLACK);
        let is_leaving = length > SLACK && slide.walls.iter().all(|wall| wall.normal.dot(way) > 0.0);
        let free = (1..=if is_buried { MOST_BACKING } else { is_leaving.into() })
            .map(|count| step * f32::from(count))
            .find(|&way_out| {
                self.crossed_by_core(start, way_out + step).is_none()
                    && self.body.sweep(start + way_out, step / 2.0, None).travel.distance(step / 2.0)
                        < step.length() / 4.0
            });
        free.map(|way_out| self.body.place(start + way_out)).is_some()
    }

    /// Where a sweep straight up or down ends, and on what. The engine's sideways push out of a
    /// contact's margin is dropped, as it would make a body creep off an edge. A real overlap's is kept.
    pub fn sweep_vertically(&mut self, from: Vec3, rise: f32) -> (Vec3, Contacts) {
        let Sweep { travel, contacts } = self.body.sweep(from, self.physics.up * rise, None);
        let sideways = self.physics.flat(travel);
        let kept = if sideways.length() < SLACK { Vec3::ZERO } else { self.safe_push(from, sideways) };
        (from + (travel - sideways) + kept, contacts)
    }

    /// Where the body comes down within `drop`. An engine reports nothing at all for a sweep that grazes
    /// a riser, so an empty one is tried again a little further along `heading`.
    pub fn lower(&mut self, from: Vec3, drop: f32, heading: Vec3) -> (Vec3, Contacts) {
        let first = self.sweep_vertically(from, -drop);
        if !first.1.is_empty() {
            return first;
        }
        let second =
            heading.try_normalize().map(|heading| self.sweep_vertically(from + heading * SLACK, -drop));
        second
            .filter(|second| !second.1.is_empty())
            .or_else(|| self.lower_by_ray(from, drop))
            .unwrap_or(first)
    }

    /// The same by a ray down the axis. It misses edges, but is exact where sweeps lose a very large floor.
    pub fn lower_by_ray(&mut self, from: Vec3, drop: f32) -> Option<(Vec3, Contacts)> {
        let (up, hull) = (self.physics.up, self.physics.hull);
        let sole = from + hull.sole;
        let floor = self.body.ray(sole + up * hull.radius, sole - up * (drop + hull.radius))?;
        let tilt = self.physics.height(floor.normal);
        // On a slope the collider touches beside its axis, which holds it above the point below.
        let hover = if hull.rounding > 0.0 {
            hull.rounding * (1.0 / tilt - 1.0)
        } else {
            hull.radius * (1.0 - tilt * tilt).max(0.0).sqrt() / tilt
        };
        let gap = self.physics.height(sole - floor.point) - hover;
        (self.physics.is_walkable(floor.normal) && gap <= drop)
            .then(|| (from - up * gap, Contacts::from_iter([floor])))
    }

    /// Where a motion ends if it slides along what it meets. `as_plane` gives the plane to slide on
    /// for a contact's normal.
    pub fn sweep_sliding(&mut self, from: Vec3, motion: Vec3, as_plane: impl Fn(Vec3) -> Vec3) -> Vec3 {
        let (mut position, mut remaining) = (from, motion);
        let mut previous: Option<Vec3> = None;
        for _ in 0..MOST_SLIDES {
            let sweep = self.body.sweep(position, remaining, None);
            position += sweep.travel;
            let planes = sweep.contacts.iter().map(|contact| as_plane(contact.normal));
            let Some(plane) = planes.min_by(|a, b| a.dot(remaining).total_cmp(&b.dot(remaining))) else {
                break;
            };
            let done = (sweep.travel.dot(remaining) / remaining.length_squared()).clamp(0.0, 1.0);
            remaining = (remaining * (1.0 - done)).reject_from_normalized(plane);
            if let Some(other) = previous.replace(plane).filter(|other| remaining.dot(*other) < 0.0) {
                let crease = other.cross(plane).normalize_or_zero();
                remaining = crease * remaining.dot(crease);
            }
            if remaining.dot(motion) <= 0.0 {
                break;
            }
        }
        position
    }

    /// The same across `up`, with every surface taken as an upright wall.
    pub fn sweep_across(&mut self, from: Vec3, motion: Vec3) -> Vec3 {
        let physics = self.physics;
        self.sweep_sliding(from, motion, |normal| physics.flat(normal).normalize_or(-motion.normalize()))
    }
}

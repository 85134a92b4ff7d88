//! Hanging from a ledge, and moving along it and round its corners.

use glam::Vec3;

use super::mantle::CLEARANCE;
use super::traversal::{Controls, Grip, Mantle, Outcome, PUSHING, SQUARING_UP, Traversal};
use crate::animation::math::ramp;
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::{Body, Hull};
use crate::movement::Motion;
use crate::movement::probe::Probe;

/// The edge is this share of its height above the sole. It catches one that is within the second of these shares of that.
const HOLD: (f32, f32) = (1.1, 0.1);
/// Distances are metres for an adult, and speeds m/s. It goes along a ledge, and to a new hold, this fast.
const SHIMMY_SPEED: f32 = 1.1;
const SWING_SPEED: f32 = 1.8;
/// The leading hand needs this much of the edge, which may be this much higher or lower.
const HAND_ROOM: f32 = 0.28;
const UNEVEN: f32 = 0.2;
/// Within this of its hold it has arrived. It lets go if it has not within these seconds.
const ARRIVED: f32 = 0.12;
const PATIENCE: f32 = 1.2;
/// Pushing at the wall for these seconds climbs up, and pulling away drops.
const DECIDING: f32 = 0.35;
/// The stick decides that within the angle of this cosine, and otherwise moves it along.
const SQUARELY: f32 = 0.75;
/// A wall that slopes or steps out below the edge holds it off by up to this much.
const HELD_OFF: f32 = 0.45;
/// A hand spans a crack of this width.
const CRACK: f32 = 0.08;
const CORNER_TURN: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hang {
    pub grip: Grip,
    /// How far it has gone to the left, in metres.
    pub travelled: f32,
    /// Seconds for which the stick has pointed at the wall, or below 0 away from it.
    pub urge: f32,
    /// Seconds for which it has been on its way to its hold.
    pub astray: f32,
}

impl Hang {
    pub(super) fn reach(hull: Hull) -> f32 {
        (HOLD.0 + HOLD.1) * hull.standing_height
    }

    pub(super) fn begin(grip: Grip, probe: &mut Probe<impl Body>) -> Option<Self> {
        let (hull, way) = (probe.physics.hull, hold_of(grip, probe) - probe.sole());
        let is_level = probe.physics.height(way).abs() <= HOLD.1 * hull.standing_height;
        (is_level && can_go(probe, &[way])).then_some(Self { grip, travelled: 0.0, urge: 0.0, astray: 0.0 })
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (hull, dt, toward) = (probe.physics.hull, controls.dt, controls.toward(self.grip.inward));
        let is_holding = probe.sole().distance(hold_of(self.grip, probe)) < ARRIVED * hull.scale();
        self.astray = if is_holding { 0.0 } else { self.astray + dt };
        self.urge = if toward.abs() > SQUARELY && is_holding { self.urge + dt.copysign(toward) } else { 0.0 };
        if controls.jump_pressed && toward < -PUSHING {
            return Outcome::leap_off(self.grip.inward, motion, hull);
        }
        let is_gone = grip_at(self.grip.point, self.grip.inward, probe).is_none();
        if controls.crouch_held || self.urge < -DECIDING || self.astray > PATIENCE || is_gone {
            return Outcome::Drop(Vec3::ZERO);
        }
        if controls.jump_pressed || self.urge > DECIDING {
            self.urge = 0.0;
            if let Some(mantle) = Mantle::begin(self.grip, Vec3::ZERO, probe) {
                return Outcome::Continue(Traversal::Mantle(mantle));
            }
        }
        if is_holding && toward.abs() <= SQUARELY {
            self.shimmy(
                controls.heading.dot(self.grip.left(motion.up)) * SHIMMY_SPEED * hull.scale() * dt,
                probe,
            );
        }
        let (before, hold) = (probe.sole(), hold_of(self.grip, probe));
        probe.glide_to(before.move_towards(hold, SWING_SPEED * hull.scale() * dt));
        let is_cornering = self.astray > 0.0 && self.travelled != 0.0;
        motion.turn_toward(self.grip.inward, if is_cornering { CORNER_TURN } else { SQUARING_UP } * dt);
        if is_cornering {
            self.travelled += (probe.sole() - before).dot(motion.up.cross(motion.facing));
        }
        Outcome::Continue(Traversal::Hang(self))
    }

    /// Moves its grip `step` to the left, or round the corner that is there.
    fn shimmy(&mut self, step: f32, probe: &mut Probe<impl Body>) {
        let (Grip { point, inward, .. }, hull) = (self.grip, probe.physics.hull);
        let (side, room) = (self.grip.left(probe.physics.up) * step.signum(), HAND_ROOM * hull.scale());
        if step == 0.0 {
            return;
        }
        let reachable = |probe: &mut Probe<_>, grip: Grip, by: Vec3| {
            let way = hold_of(grip, probe) - probe.sole();
            can_go(probe, &[by, way - by])
        };
        let ahead = side * (step.abs() + 2.0 * ARRIVED * hull.scale());
        let is_open = can_go(probe, &[ahead]) || can_go(probe, &[-inward * room, ahead]);
        let next = if is_open && grip_at(point + side * room, inward, probe).is_some() {
            grip_at(point + side * step.abs(), inward, probe)
        } else {
            let inner =
                point + side * (hull.radius + ARRIVED * hull.scale()) - inward * hull.radius.max(room);
            let outer = point + (side + inward) * room + inward * step.abs();
            let corners = [(inner, side, 0.0), (outer, -side, room + hull.radius + CLEARANCE)];
            corners.into_iter().find_map(|(near, inward, swing)| {
                grip_at(near, inward, probe).filter(|grip| reachable(probe, *grip, side * swing))
            })
        };
        if let Some(grip) = next {
            (self.grip, self.travelled) = (grip, self.travelled + step);
        }
    }

    /// Round a corner the hands keep their place before it, as the edge there is not straight.
    pub(super) fn view(&self, motion: &Motion, sole: Vec3, hull: Hull) -> TraversalView {
        let (way, turning) =
            (self.grip.point - sole, ramp(motion.facing.angle_between(self.grip.inward), 0.0, 0.3));
        let usual = hull.radius + CLEARANCE * hull.scale();
        let depth = way.dot(self.grip.inward).max(usual);
        let edge =
            sole + motion.up * way.dot(motion.up) + motion.facing * (depth + (usual - depth) * turning);
        let pitch = ((depth - usual) * (1.0 - turning)).atan2(hull.standing_height);
        TraversalView { size: self.travelled, pitch, ..TraversalView::at(TraversalMove::Hang, edge) }
    }
}

/// Where the sole is while it hangs from a grip.
fn hold_of(grip: Grip, probe: &mut Probe<impl Body>) -> Vec3 {
    let (hull, clearance) = (probe.physics.hull, CLEARANCE * probe.physics.hull.scale());
    let hold = grip.point
        - probe.physics.up * HOLD.0 * hull.standing_height
        - grip.inward * (hull.radius + clearance);
    if probe.body.has_room(hold - hull.sole, hull.height) {
        return hold;
    }
    let way = grip.inward * HELD_OFF * hull.scale();
    let gone = probe.body.sweep(hold - hull.sole - way, way, None).travel.dot(grip.inward);
    hold - way + grip.inward * (gone - clearance).clamp(0.0, way.length())
}

/// The edge of the wall that is within a hand's room of `point`, along `inward`.
fn grip_at(point: Vec3, inward: Vec3, probe: &mut Probe<impl Body>) -> Option<Grip> {
    let (physics, scale) = (probe.physics, probe.physics.hull.scale());
    let (height, uneven, crack) =
        (physics.height(point), UNEVEN * scale, physics.up.cross(inward) * CRACK * scale);
    let places = [(0.0, CLEARANCE), (0.0, UNEVEN), (1.0, CLEARANCE), (-1.0, CLEARANCE)];
    places.into_iter().find_map(|(aside, below)| {
        let middle = point + crack * aside - physics.up * below * scale;
        let [from, to] = [-1.0, 1.0].map(|way| middle + inward * way * HAND_ROOM * scale);
        let face = probe.body.first_surface(from, to)?.point;
        let mut grip = probe.edge_near(face, inward, height - uneven..height + uneven)?.1?;
        grip.point -= crack * aside;
        Some(grip)
    })
}

/// Whether the collider can make these moves, one after the other.
fn can_go(probe: &mut Probe<impl Body>, moves: &[Vec3]) -> bool {
    let start = probe.body.position();
    let end = moves
        .iter()
        .filter(|way| **way != Vec3::ZERO)
        .fold(start, |from, way| probe.sweep_sliding(from, *way, |normal| normal));
    end.distance(start + moves.iter().sum::<Vec3>()) < ARRIVED * probe.physics.hull.scale()
}

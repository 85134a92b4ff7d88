//! Climbing onto a ledge, vaulting a thin wall, and letting oneself down onto a ladder.

use glam::Vec3;

use super::traversal::{Climb, Controls, Grip, Outcome, PUSHING, SQUARING_UP, Traversal};
use crate::animation::math::smoothstep;
use crate::animation::runtime::{TraversalMove, TraversalView};
use crate::body::Body;
use crate::movement::Motion;
use crate::movement::probe::{Probe, SLACK};

/// Distances are metres for an adult. The collider keeps this far from the wall and above the top, and ends this far past the edge.
pub(super) const CLEARANCE: f32 = 0.02;
const PAST_EDGE: f32 = 0.05;
/// It takes the first of these many seconds, and the second for each of its own heights that it rises.
const SECONDS: (f32, f32) = (0.35, 0.65);
/// The shares of that by which it is at the wall and at the top, and from which it goes over the edge.
const STAGES: [f32; 3] = [0.25, 0.7, 0.6];
/// Further than this from its path, something is in the way.
const BLOCKED: f32 = 0.45;
/// In m/s.
const EXIT_SPEED: f32 = 1.5;
const CATCHING_UP: f32 = 4.0;
/// From this many m/s it vaults a wall that is at most this high and this thick, rising for these seconds.
const VAULT_SPEED: f32 = 3.0;
const VAULT_SIZE: (f32, f32) = (1.3, 0.7);
const VAULT_RISE: f32 = 0.22;
/// A top that falls away by more than this has ended.
const FAR_SIDE: f32 = 0.4;
/// It takes these seconds to turn its back to a drop.
const TURNING_ROUND: f32 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MantleKind {
    Climb,
    Vault,
    /// A climb in reverse.
    Descend,
}

/// Its path is in the frame of the grip: X to the left, Y up and Z inward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mantle {
    pub grip: Grip,
    pub kind: MantleKind,
    /// Where the sole is below the ledge, and on top of it.
    pub start: Vec3,
    pub end: Vec3,
    pub seconds: f32,
    pub elapsed: f32,
    pub is_crouched: bool,
}

impl Mantle {
    /// None if there is no room. `run_up` is its velocity, which a vault keeps.
    pub(super) fn begin(grip: Grip, run_up: Vec3, probe: &mut Probe<impl Body>) -> Option<Self> {
        let (up, hull, scale) = (probe.physics.up, probe.physics.hull, probe.physics.hull.scale());
        let offset = probe.sole() - grip.point;
        let start = Vec3::new(offset.dot(grip.left(up)), offset.dot(up), offset.dot(grip.inward));
        let climb = |end| Self::new(grip, MantleKind::Climb, start, end, hull.standing_height, scale);
        let may_vault = run_up.length() >= VAULT_SPEED * scale.sqrt() && -start.y <= VAULT_SIZE.0 * scale;
        let vault =
            may_vault.then(|| thickness(grip, VAULT_SIZE.1 * scale, probe)).flatten().map(|thickness| {
                let depth = thickness + hull.radius + CLEARANCE * scale;
                let crossing = (depth + hull.radius) / run_up.dot(grip.inward);
                let end = Vec3::new(run_up.dot(grip.left(up)) * crossing, CLEARANCE * scale, depth);
                let seconds = VAULT_RISE + crossing;
                Self { kind: MantleKind::Vault, seconds, ..climb(end) }
            });
        if let Some(vault) = vault.filter(|vault| vault.fits(vault.end.z, probe)) {
            return Some(vault);
        }
        let depth = hull.radius + PAST_EDGE * scale;
        let inset = thickness(grip, depth, probe).map_or(depth, |thickness| thickness / 2.0);
        let top = top_at(grip, inset, probe).filter(|top| probe.physics.is_walkable(top.1))?;
        // On a slope the collider rests on its uphill side.
        let slope = probe.physics.flat(top.1).length() / probe.physics.height(top.1);
        let mantle = climb(Vec3::new(0.0, top.0.max(0.0) + slope * hull.radius + CLEARANCE * scale, inset));
        let is_low = hull.height < hull.standing_height;
        if mantle.fits(inset.min(PAST_EDGE * scale), probe) {
            return Some(Self { is_crouched: is_low, ..mantle });
        }
        let low = (hull.standing_height * probe.settings.crouch_height).max(2.0 * hull.rounding);
        let above = [-hull.radius - CLEARANCE * scale, 0.0, inset]
            .map(|depth| mantle.place(mantle.end.with_z(depth), up));
        (!is_low && above.into_iter().all(|sole| probe.body.has_room(sole - hull.sole, low)))
            .then_some(Self { is_crouched: true, ..mantle })
    }

    /// From where it stands behind an edge, down to `hold` before it. That is in the frame of the grip.
    pub(super) fn descend(grip: Grip, hold: Vec3, probe: &mut Probe<impl Body>) -> Option<Self> {
        let (up, hull, offset) = (probe.physics.up, probe.physics.hull, probe.sole() - grip.point);
        let end = Vec3::new(offset.dot(grip.left(up)), CLEARANCE * hull.scale(), offset.dot(grip.inward));
        let mantle = Self::new(grip, MantleKind::Descend, hold, end, hull.standing_height, hull.scale());
        let outside = mantle.place(hold.with_y(end.y), up) - hull.sole;
        let from = probe.body.position() + up * end.y;
        let is_clear = |probe: &mut Probe<_>, from: Vec3, to: Vec3| {
            probe.sweep_sliding(from, to - from, |normal| normal).distance(to) < hull.radius / 2.0
        };
        (is_clear(probe, from, outside) && is_clear(probe, outside, outside + up * hold.y))
            .then_some(Self { elapsed: -TURNING_ROUND, ..mantle })
    }

    fn new(grip: Grip, kind: MantleKind, start: Vec3, end: Vec3, height: f32, scale: f32) -> Self {
        let seconds = (SECONDS.0 + SECONDS.1 * (end.y - start.y) / height) * scale.sqrt();
        Self { grip, kind, start, end, seconds, elapsed: 0.0, is_crouched: false }
    }

    /// Whether the collider gets to the wall, up it, and at least `depth` past the edge.
    fn fits(&self, depth: f32, probe: &mut Probe<impl Body>) -> bool {
        let (physics, hull) = (probe.physics, probe.physics.hull);
        let at_wall = self.place(self.start.with_x(0.0).with_z(self.wall_depth(probe)), physics.up);
        let base = probe.sweep_across(probe.body.position(), at_wall - probe.sole());
        let rise = self.end.y - self.start.y;
        let raised = probe.sweep_sliding(base, physics.up * rise, |normal| normal);
        let way = physics.flat(self.place(self.end, physics.up) - raised - hull.sole);
        let across = raised + probe.body.sweep(raised, way, None).travel;
        physics.height(raised - base) > rise - 2.0 * SLACK
            && (across + hull.sole - self.grip.point).dot(self.grip.inward) > depth - 2.0 * SLACK
    }

    fn wall_depth(&self, probe: &Probe<impl Body>) -> f32 {
        match self.kind {
            MantleKind::Descend => self.start.z,
            _ => -probe.physics.hull.radius - CLEARANCE * probe.physics.hull.scale(),
        }
    }

    fn place(&self, local: Vec3, up: Vec3) -> Vec3 {
        self.grip.point + self.grip.left(up) * local.x + up * local.y + self.grip.inward * local.z
    }

    /// From 0 below the ledge to 1 on top of it.
    fn progress(&self) -> f32 {
        let share = (self.elapsed / self.seconds).clamp(0.0, 1.0);
        if self.kind == MantleKind::Descend { 1.0 - share } else { share }
    }

    fn path(&self, wall_depth: f32) -> Vec3 {
        let share = self.progress();
        let (near, lift, over) = if self.kind == MantleKind::Vault {
            let rising = (self.elapsed / VAULT_RISE).min(1.0);
            let over = ((self.elapsed - VAULT_RISE) / (self.seconds - VAULT_RISE)).clamp(0.0, 1.0);
            (rising, 1.0 - (1.0 - rising).powi(2), over)
        } else {
            (
                smoothstep(share, 0.0, STAGES[0]),
                smoothstep(share, 0.0, STAGES[1]),
                smoothstep(share, STAGES[2], 1.0),
            )
        };
        let at_wall = self.start.lerp(Vec3::Z * wall_depth, near);
        at_wall.lerp(self.end, over).with_y(self.start.y + (self.end.y - self.start.y) * lift)
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        controls: Controls,
        probe: &mut Probe<impl Body>,
    ) -> Outcome {
        let (inward, wall_depth, scale) =
            (self.grip.inward, self.wall_depth(probe), probe.physics.hull.scale());
        let before = self.path(wall_depth);
        self.elapsed += controls.dt;
        motion.turn_toward(inward, SQUARING_UP * controls.dt);
        let goal = self.place(self.path(wall_depth), motion.up);
        let stride = before.distance(self.path(wall_depth)) + CATCHING_UP * controls.dt;
        probe.glide_to(probe.sole().move_towards(goal, stride));
        if ((goal - probe.sole()) * probe.physics.free_axes).length() > BLOCKED * scale {
            return Outcome::Drop(Vec3::ZERO);
        }
        match self.kind {
            _ if self.elapsed < self.seconds => Outcome::Continue(Traversal::Mantle(self)),
            MantleKind::Descend => {
                Climb::resume(controls, probe).map_or(Outcome::Drop(Vec3::ZERO), Outcome::Continue)
            }
            MantleKind::Vault => {
                let way = inward * (self.end.z - wall_depth) + self.grip.left(motion.up) * self.end.x;
                Outcome::Finish(way / (self.seconds - VAULT_RISE))
            }
            MantleKind::Climb => {
                Outcome::Finish(controls.heading * EXIT_SPEED * f32::from(controls.toward(inward) > PUSHING))
            }
        }
    }

    pub(super) fn view(&self, up: Vec3) -> TraversalView {
        let kind = if self.kind == MantleKind::Vault { TraversalMove::Vault } else { TraversalMove::Mantle };
        TraversalView {
            goal: self.place(self.end, up),
            size: -self.start.y,
            progress: self.progress(),
            ends_low: self.is_crouched,
            ..TraversalView::at(kind, self.grip.point)
        }
    }
}

/// The height of the top above the grip, and its normal, `inset` past the edge.
fn top_at(grip: Grip, inset: f32, probe: &mut Probe<impl Body>) -> Option<(f32, Vec3)> {
    let (up, point) = (probe.physics.up, grip.point + grip.inward * inset);
    let top = probe.body.first_surface(
        point + up * (inset + 4.0 * SLACK),
        point - up * FAR_SIDE * probe.physics.hull.scale(),
    )?;
    Some(((top.point - point).dot(up), top.normal))
}

/// That of a wall whose top ends within `most`.
fn thickness(grip: Grip, most: f32, probe: &mut Probe<impl Body>) -> Option<f32> {
    let below = grip.point - probe.physics.up * 4.0 * SLACK;
    let back = top_at(grip, most, probe)
        .is_none()
        .then(|| probe.body.first_surface(below + grip.inward * most, below))??;
    Some((back.point - below).dot(grip.inward))
}

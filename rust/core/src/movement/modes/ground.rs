//! A tick on the ground.

use glam::Vec3;

use super::Mode;
use crate::body::{Body, Slide};
use crate::movement::fast_path::{FastPath, MovementDetail, NEARLY_LEVEL, along_slope};
use crate::movement::probe::{Probe, SLACK};
use crate::movement::{Ground, Motion, Rider, step_offset};

/// A move that misses its goal by more than this share of its length was hindered.
const HINDERED: f32 = 0.02;
/// No walkable slope takes this share of a move.
const STALLED: f32 = 0.6;
/// A move shorter than this that gets nowhere is the engine's margin at work, in metres.
const TREMBLE: f32 = 0.003;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grounded {
    pub ground: Ground,
    pub(crate) rider: Rider,
    pub(crate) fast_path: FastPath,
}

impl Grounded {
    /// It is entered by landing, and by being placed on a floor.
    pub(crate) fn on(ground: Ground, rider: Rider) -> Self {
        Self { ground, rider, fast_path: FastPath::default() }
    }

    pub(super) fn tick(
        mut self,
        motion: &mut Motion,
        detail: MovementDetail,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) {
        if self.rider.awaits_platform() {
            return;
        }
        let (physics, start, before) = (probe.physics, probe.body.position(), self.ground);
        if let Some(ground) = self.fast_path.advance(before, motion.velocity, detail, probe, dt) {
            let moved = probe.body.position() - start;
            if before.on_edge {
                motion.step_offset -= step_offset::sudden_rise(moved, before, ground, physics);
            } else {
                self.rider.step_off();
            }
            self.ground = ground;
        } else {
            let wanted = physics.flat(motion.velocity);
            let (slide, ground) =
                Walk { probe, start, before, wanted, dt, ground: None, velocity: &mut motion.velocity }.run();
            let Some(ground) = ground else { return motion.leave_ground(physics) };
            motion.step_offset -=
                step_offset::sudden_rise(probe.body.position() - start, before, ground, physics);
            (self.ground, self.fast_path) = (ground, FastPath::default());
            if detail != MovementDetail::Exact {
                self.fast_path = FastPath::after_engine_move(wanted, ground, &slide);
            }
            self.rider.track(slide.touched_moving_body, motion.travel_velocity != Vec3::ZERO, probe, dt);
        }
        motion.mode = Mode::Ground(self);
    }
}

/// The engine's own move along the ground, and its corrections.
struct Walk<'a, 'b, B> {
    probe: &'a mut Probe<'b, B>,
    start: Vec3,
    before: Ground,
    /// The velocity asked for.
    wanted: Vec3,
    dt: f32,
    ground: Option<Ground>,
    velocity: &'a mut Vec3,
}

impl<B: Body> Walk<'_, '_, B> {
    /// Gives the engine's first answer, and the ground that it ends on.
    fn run(mut self) -> (Slide, Option<Ground>) {
        let Self { ref mut probe, start, before, wanted, dt, .. } = self;
        let physics = probe.physics;
        let is_sloped =
            physics.constant_speed && !before.on_edge && physics.height(before.normal) < NEARLY_LEVEL;
        // Downhill the engine would go by its last floor normal, which is no part of a save.
        let along = along_slope(wanted, before, physics);
        let descends = is_sloped && physics.snap_length > 0.0 && physics.height(along) < 0.0;
        let share = if descends { physics.flat(along).length() / wanted.length() } else { 1.0 };
        probe.keeps_speed = is_sloped && physics.height(along) > 0.0;
        let slide = probe.slide_on_ground(wanted * share, dt);
        *self.velocity = physics.flat(slide.velocity) / share;
        self.ground =
            slide.floor_normal.map(|normal| probe.floor_under(probe.body.position(), normal, Some(before)));
        if probe.push_aside(wanted, &slide.walls, self.velocity, dt) {
            // The engine cancels a short move toward a wall, which would make a push stop and start.
            let position = probe.body.position();
            let closer = probe.sweep_across(position, wanted * dt - probe.physics.flat(position - start));
            probe.body.place(closer);
        }
        if !self.try_step(&slide) {
            self.refuse_high_step(slide.floor_normal);
            self.keep_to_ground();
            self.hold_still();
        }
        (slide, self.ground)
    }

    /// Takes the way over a step, an edge or a seam if that gets nearer to the goal than sliding did.
    fn try_step(&mut self, slide: &Slide) -> bool {
        let Self { ref mut probe, start, before, wanted, dt, .. } = *self;
        let physics = probe.physics;
        let motion = wanted * dt;
        let miss = |end: Vec3| physics.flat(end - start).distance(motion);
        let slid_miss = miss(probe.body.position());
        let tolerance = HINDERED * motion.length();
        // A flat bottom cannot tell an edge from a slope, except that the normal has just changed.
        let is_edge = |ground: Ground| {
            ground.on_edge || (physics.hull.rounding == 0.0 && ground.normal != before.normal)
        };
        let slowed_by_edge = slid_miss > tolerance && (before.on_edge || self.ground.is_some_and(is_edge));
        // Godot Physics pushes a body back from a triangle with no area, as at a sphere's pole, and reports nothing.
        let is_stalled = slid_miss > STALLED * motion.length();
        // One that was freed from a wedge must not be put back.
        let is_ahead =
            (probe.body.position() - start).dot(motion.normalize_or_zero()) > motion.length() + 4.0 * SLACK;
        if motion == Vec3::ZERO || is_ahead || (slide.walls.is_empty() && !slowed_by_edge && !is_stalled) {
            return false;
        }
        let Some((landing, ground)) = probe.step_over(start, before, motion, &slide.walls) else {
            return false;
        };
        let climbed = physics.height(landing - start) > SLACK;
        if !climbed && miss(landing) > (slid_miss - tolerance).max(tolerance) {
            return false;
        }

        let crossing = physics.flat(landing - start) / dt;
        *self.velocity = if crossing.dot(wanted) >= (1.0 - HINDERED) * wanted.length_squared() {
            wanted
        } else {
            crossing.clamp_length_max(wanted.length())
        };
        // Crossing again above the step makes the engine's real velocity and collisions those of this move.
        probe.body.place(probe.at_height(start, physics.height(landing).max(physics.height(start)) + SLACK));
        probe.body.slide(wanted, dt, probe.keeps_speed);
        self.ground = Some(probe.stand(landing, ground));
        true
    }

    /// A wide round collider rolls over edges by itself, including ones above `step_height`.
    fn refuse_high_step(&mut self, contact_normal: Option<Vec3>) {
        let (motion, start, before, probe) =
            (self.wanted * self.dt, self.start, self.before, &mut *self.probe);
        let (Some(ground), Some(normal)) = (self.ground.filter(|ground| ground.on_edge), contact_normal)
        else {
            return;
        };
        let slope_rise = step_offset::slope_rise(motion, before.normal, probe.physics).max(0.0);
        if probe.sole_height(probe.body.position()) + ground.level
            > probe.step_limit(start, before) + slope_rise + before.level
        {
            let wall = probe.physics.flat(normal).normalize_or_zero();
            *self.velocity = self.velocity.reject_from_normalized(wall);
            let along = probe.sweep_across(start, motion.reject_from_normalized(wall));
            self.ground = Some(probe.stand(along, before));
        }
    }

    /// Follows the ground down a step or a slope where the engine let go of it.
    fn keep_to_ground(&mut self) {
        let Self { ref mut probe, start, before, .. } = *self;
        if self.ground.is_some() {
            return;
        }
        let (physics, position) = (probe.physics, probe.body.position());
        let is_still_wedged = before.wedged && position.distance(start) < TREMBLE;
        if is_still_wedged && !probe.sweep_vertically(position, -2.0 * SLACK).1.is_empty() {
            self.ground = Some(probe.stand(position, before));
            return;
        }
        let fall_off =
            physics.snap_length.max(probe.settings.step_height) + physics.flat(position - start).length();
        let reach = if physics.snap_length > 0.0 { fall_off } else { 0.0 } + 2.0 * SLACK;
        let Some((landing, ground)) = probe.find_ground(position, reach, *self.velocity) else { return };
        if probe.sole_height(landing) + ground.level <= probe.step_limit(start, before) {
            self.ground = Some(probe.stand(landing, ground));
        }
    }

    /// Undoes the creep of a body at rest on an edge, and the tremble of one pressed into a corner.
    fn hold_still(&mut self) {
        let (motion, start, before, probe) =
            (self.wanted * self.dt, self.start, self.before, &mut *self.probe);
        let moved = probe.body.position() - start;
        let got_nowhere = moved.dot(motion) <= 0.1 * motion.length_squared();
        if self.ground.is_some() && got_nowhere && moved != Vec3::ZERO && moved.length() < TREMBLE {
            probe.body.place(start);
            self.ground = Some(before);
        }
    }
}

//! A tick on the ground.

use glam::Vec3;

use super::footing::Ground;
use super::probe::{Probe, SLACK};
use super::{Coasting, Motion, glide};
use crate::body::{Body, Slide};

/// A move that misses its goal by more than this share of its length was hindered.
const HINDERED: f32 = 0.02;
/// No walkable slope takes this share of a move.
const STALLED: f32 = 0.6;
/// A move shorter than this that gets nowhere is the engine's margin at work, in metres.
const TREMBLE: f32 = 0.003;

impl Motion {
    pub(super) fn walk(&mut self, before: Ground, probe: &mut Probe<impl Body>, dt: f32) {
        let physics = probe.physics;
        let start = probe.body.position();
        let wanted = physics.flat(self.velocity);
        let slide = probe.slide_on_ground(wanted, dt);
        self.velocity = physics.flat(slide.velocity);
        self.ground =
            slide.floor_normal.map(|normal| probe.floor_under(probe.body.position(), normal, Some(before)));

        if self.push_aside(wanted, &slide.walls, probe, dt) {
            // The engine cancels a short move toward a wall, which would make a push stop and start.
            let position = probe.body.position();
            let closer = probe.sweep_across(position, wanted * dt - physics.flat(position - start));
            probe.body.place(closer);
        }
        if !self.try_step(start, before, wanted, &slide, probe, dt) {
            self.refuse_high_step(start, before, wanted * dt, slide.floor_normal, probe);
            self.keep_to_ground(start, before, probe);
            self.hold_still(start, before, wanted * dt, probe);
        }

        self.coasting = Coasting::after_engine_move(wanted, self.ground, &slide);
        match self.ground {
            Some(ground) => {
                self.glide -= glide::sudden_rise(probe.body.position() - start, before, ground, physics);
                self.track_platform(slide.touched_moving_body, probe, dt);
            }
            None => self.leave_ground(physics),
        }
    }

    pub(super) fn stand(&mut self, position: Vec3, ground: Ground, probe: &mut Probe<impl Body>) {
        probe.body.place(position);
        probe.body.mark_on_floor();
        self.ground = Some(ground);
    }

    /// Takes the way over a step, an edge or a seam if that gets nearer to the goal than sliding did.
    fn try_step(
        &mut self,
        start: Vec3,
        before: Ground,
        wanted: Vec3,
        slide: &Slide,
        probe: &mut Probe<impl Body>,
        dt: f32,
    ) -> bool {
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
        if motion == Vec3::ZERO || (slide.walls.is_empty() && !slowed_by_edge && !is_stalled) {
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
        self.velocity = if crossing.dot(wanted) >= (1.0 - HINDERED) * wanted.length_squared() {
            wanted
        } else {
            crossing.clamp_length_max(wanted.length())
        };
        // Crossing again above the step makes the engine's real velocity and collisions those of this move.
        probe.body.place(probe.at_height(start, physics.height(landing).max(physics.height(start)) + SLACK));
        probe.body.slide(wanted, dt);
        self.stand(landing, ground, probe);
        true
    }

    /// A wide round collider rolls over edges by itself, including ones above `step_height`.
    fn refuse_high_step(
        &mut self,
        start: Vec3,
        before: Ground,
        motion: Vec3,
        contact_normal: Option<Vec3>,
        probe: &mut Probe<impl Body>,
    ) {
        let (Some(ground), Some(normal)) = (self.ground.filter(|ground| ground.on_edge), contact_normal)
        else {
            return;
        };
        let slope_rise = glide::slope_rise(motion, before.normal, probe.physics).max(0.0);
        if probe.sole_height(probe.body.position()) + ground.level
            > probe.step_limit(start, before) + slope_rise + before.level
        {
            let wall = probe.physics.flat(normal).normalize_or_zero();
            self.velocity = self.velocity.reject_from_normalized(wall);
            let along = probe.sweep_across(start, motion.reject_from_normalized(wall));
            self.stand(along, before, probe);
        }
    }

    /// Follows the ground down a step or a slope where the engine let go of it.
    fn keep_to_ground(&mut self, start: Vec3, before: Ground, probe: &mut Probe<impl Body>) {
        if self.ground.is_some() {
            return;
        }
        let (physics, position) = (probe.physics, probe.body.position());
        let is_still_wedged = before.wedged && position.distance(start) < TREMBLE;
        if is_still_wedged && !probe.sweep_vertically(position, -2.0 * SLACK).1.is_empty() {
            return self.stand(position, before, probe);
        }
        let fall_off =
            physics.snap_length.max(probe.settings.step_height) + physics.flat(position - start).length();
        let reach = if physics.snap_length > 0.0 { fall_off } else { 0.0 } + 2.0 * SLACK;
        let Some((landing, ground)) = probe.find_footing(position, reach, self.velocity) else { return };
        if probe.sole_height(landing) + ground.level <= probe.step_limit(start, before) {
            self.stand(landing, ground, probe);
        }
    }

    /// Undoes the creep of a body at rest on an edge, and the tremble of one pressed into a corner.
    fn hold_still(&mut self, start: Vec3, before: Ground, motion: Vec3, probe: &mut Probe<impl Body>) {
        let moved = probe.body.position() - start;
        let got_nowhere = moved.dot(motion) <= 0.1 * motion.length_squared();
        if self.ground.is_some() && got_nowhere && moved != Vec3::ZERO && moved.length() < TREMBLE {
            probe.body.place(start);
            self.ground = Some(before);
        }
    }
}

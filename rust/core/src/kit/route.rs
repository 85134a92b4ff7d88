//! Follows a path.

use glam::Vec3;

use super::flat;

/// A corner counts as passed within this many metres, or within `CORNER_BERTH` once it is behind.
const CORNER_REACH: f32 = 0.25;
const CORNER_BERTH: f32 = 1.5;
/// A goal that is this many metres above or below is on another floor.
const STOREY: f32 = 1.8;
/// The end of a link is reached within this many metres of its height. A mesh lies above its floor.
const LINK_LEVEL: f32 = 0.7;
/// It is stuck when it gets less than `LEAST_PROGRESS` metres nearer to the next corner in `PATIENCE` seconds.
const LEAST_PROGRESS: f32 = 0.1;
const PATIENCE: f32 = 2.0;
/// After this many of those seconds it gives way to others.
const HELD_UP: f32 = 0.4;
/// It slows down within this many metres of the end, but not below this share of its speed.
const BRAKING_DISTANCE: f32 = 0.6;
const SLOWEST: f32 = 0.3;
/// It may swing this many metres wide of a corner.
const CORNER_SWING: f32 = 0.12;
/// Further than this many metres from its path, it needs a new one.
const OFF_PATH: f32 = 1.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    /// Its length is the share of the top speed.
    Toward(Vec3),
    Arrived,
    /// The path ended short of the goal.
    Unreachable,
    Stuck,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    pub point: Vec3,
    /// The way to it is a navigation link: a gap, a drop, a ledge or a ladder.
    pub ends_link: bool,
}

impl From<Vec3> for Corner {
    fn from(point: Vec3) -> Self {
        Self { point, ends_link: false }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    goal: Vec3,
    /// The next one is last.
    corners: Vec<Corner>,
    last_corner: Option<Vec3>,
    nearest: f32,
    stalled_for: f32,
}

impl Route {
    pub fn new(corners: Vec<impl Into<Corner>>, goal: Vec3) -> Self {
        let corners = corners.into_iter().rev().map(Into::into).collect();
        Self { goal, corners, last_corner: None, nearest: f32::MAX, stalled_for: 0.0 }
    }

    pub fn follow(&mut self, position: Vec3, arrival_distance: f32, dt: f32) -> Progress {
        let is_at = |point: Vec3, reach: f32| {
            flat(point - position).length() <= reach && (point.y - position.y).abs() < STOREY
        };
        if is_at(self.goal, arrival_distance) {
            return Progress::Arrived;
        }
        while let Some(&Corner { point: corner, ends_link }) = self.corners.last() {
            // The path's end is passed only where it falls short of the goal.
            let is_goal = self.corners.len() == 1 && flat(corner - self.goal).length() < arrival_distance;
            // One that was pushed round a corner must not go back for it.
            let is_behind = self.corners.len() > 1
                && self.last_corner.is_some_and(|last| flat(corner - last).dot(position - corner) > 0.0);
            let is_off_link = !ends_link || (corner.y - position.y).abs() < LINK_LEVEL;
            if is_off_link
                && is_at(corner, if is_behind { CORNER_BERTH } else { CORNER_REACH })
                && !(is_goal && is_at(self.goal, f32::MAX))
            {
                self.last_corner = self.corners.pop().map(|corner| corner.point);
                self.nearest = f32::MAX;
                continue;
            }
            let toward = flat(corner - position);
            self.stalled_for += dt;
            let left = if ends_link { corner.distance(position) } else { toward.length() };
            if left < self.nearest - LEAST_PROGRESS {
                (self.nearest, self.stalled_for) = (left, 0.0);
            }
            let pace = if self.corners.len() == 1 { toward.length() / BRAKING_DISTANCE } else { 1.0 };
            let heading = toward.normalize_or_zero() * pace.clamp(SLOWEST, 1.0);
            return if self.stalled_for > PATIENCE { Progress::Stuck } else { Progress::Toward(heading) };
        }
        Progress::Unreachable
    }

    /// The speed from which it can still take each corner and stop at the end, in m/s. It brakes at `braking`
    /// m/s², after `delay` seconds.
    pub fn speed_limit(&self, position: Vec3, braking: f32, delay: f32) -> f32 {
        let (mut from, mut distance, mut limit, lost) = (position, 0.0, f32::MAX, braking * delay);
        for (index, &Corner { point: corner, .. }) in self.corners.iter().enumerate().rev() {
            distance += flat(corner - from).length();
            let turn = index.checked_sub(1).map(|next| {
                flat(corner - from)
                    .normalize_or_zero()
                    .distance(flat(self.corners[next].point - corner).normalize_or_zero())
            });
            let through = turn.map_or(0.0, |turn| (2.0 * braking * CORNER_SWING).sqrt() / turn.min(1.0));
            limit = limit.min((lost * lost + through * through + 2.0 * braking * distance).sqrt() - lost);
            from = corner;
        }
        limit
    }

    /// The two ends of the link that it is on.
    pub fn link(&self) -> Option<[Vec3; 2]> {
        Some([self.last_corner?, self.corners.last().filter(|corner| corner.ends_link)?.point])
    }

    pub fn is_held_up(&self) -> bool {
        self.stalled_for > HELD_UP
    }

    /// Whether something has taken it far from the stretch that it was on.
    pub fn is_left(&self, position: Vec3) -> bool {
        let Some((&Corner { point: to, .. }, from)) = self.corners.last().zip(self.last_corner) else {
            return false;
        };
        let share = flat(position - from).dot(to - from) / flat(to - from).length_squared().max(f32::EPSILON);
        let off = position - from.lerp(to, share.clamp(0.0, 1.0));
        flat(off).length() > OFF_PATH || position.y < from.y.min(to.y) - STOREY
    }
}

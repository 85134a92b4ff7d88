//! Reciprocal velocity obstacles, by sampling. The engine's own avoidance is a little quicker through a doorway, but runs for every
//! agent on every tick, and knows nothing of the mesh.

use glam::{Quat, Vec3};

use super::flat;

/// The turns that it tries, in radians. Right comes first, so that two who meet head on choose opposite sides.
const TURNS: [f32; 8] = [-0.25, 0.3, -0.55, 0.6, -0.9, 0.95, -1.4, 1.45];
/// The shares of its speed that it tries.
const PACES: [f32; 2] = [1.0, 0.4];
/// It minds no collision that is more than this many seconds away.
const HORIZON: f32 = 1.5;
/// What a collision now costs, against a change of velocity as large as its speed, which costs 1.
const COLLISION_COST: f32 = 2.5;
/// The gap that it leaves, in metres.
const CLEARANCE: f32 = 0.15;
/// Whoever heads more nearly this way goes first. It is along no axis, as corridors are.
const RIGHT_OF_WAY: Vec3 = Vec3::new(0.88, 0.0, 0.47);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Agent {
    pub position: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    /// The velocity that it is trying for.
    pub wanted: Vec3,
}

impl Agent {
    /// In a jam, all who head one way back off for those who head the other. Gives the velocity to try for.
    pub fn giving_way(&self, wanted: Vec3, others: &[Self]) -> Vec3 {
        let rank = |wanted: Vec3| wanted.normalize_or_zero().dot(RIGHT_OF_WAY);
        let retreats = others.iter().filter_map(|other| {
            let away = flat(self.position - other.position);
            let blocks =
                away.length() < self.radius + other.radius + 2.0 * CLEARANCE && away.dot(other.wanted) > 0.0;
            let yields = other.wanted.dot(wanted) < 0.0 && rank(other.wanted) > rank(wanted);
            (blocks && yields).then(|| away.normalize_or_zero() + other.wanted.normalize_or_zero())
        });
        retreats.sum::<Vec3>().try_normalize().map_or(wanted, |way| way * wanted.length())
    }

    /// The velocity nearest to `wanted` that keeps it clear of the others.
    pub fn avoiding(&self, wanted: Vec3, others: &[Self]) -> Vec3 {
        let cost = |velocity: Vec3| {
            let soonest =
                others.iter().map(|other| self.time_to_collision(velocity, other)).fold(HORIZON, f32::min);
            velocity.distance(wanted) / wanted.length() + COLLISION_COST * (1.0 - soonest / HORIZON)
        };
        let straight = cost(wanted);
        if straight == 0.0 || wanted == Vec3::ZERO {
            return wanted;
        }
        let turned = [0.0].into_iter().chain(TURNS).map(|angle| Quat::from_rotation_y(angle) * wanted);
        let choices =
            turned.flat_map(|way| PACES.map(|pace| way * pace)).map(|choice| (choice, cost(choice)));
        choices.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(wanted, |(choice, _)| choice)
    }

    fn time_to_collision(&self, velocity: Vec3, other: &Self) -> f32 {
        let (offset, closing) = (flat(other.position - self.position), flat(velocity - other.velocity));
        let approach = offset.dot(closing);
        let gap = offset.length_squared() - (self.radius + other.radius + CLEARANCE).powi(2);
        let discriminant = approach * approach - closing.length_squared() * gap;
        if approach <= 0.0 || discriminant <= 0.0 {
            f32::INFINITY
        } else if gap <= 0.0 {
            // They touch already, and a glancing course is better than a head-on one.
            HORIZON * (1.0 - approach / (offset.length() * closing.length()))
        } else {
            (approach - discriminant.sqrt()) / closing.length_squared()
        }
    }
}

//! How fast a tween, a clip or a script is moving a body, so that its legs can walk.

use glam::Vec3;

/// Moves with more seconds than this between them are separate placements.
const LONGEST_GAP: f32 = 0.11;
/// Frames and ticks do not line up, so the moves are uneven. They are averaged over this many seconds.
const SMOOTHING: f32 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub struct OutsideMotion {
    pub velocity: Vec3,
    moved: Vec3,
    /// Seconds since the last move, while another may follow on.
    since: Option<f32>,
}

impl OutsideMotion {
    pub fn add(&mut self, moved: Vec3) {
        self.moved += moved;
    }

    pub fn is_idle(&self) -> bool {
        self.since.is_none() && self.moved == Vec3::ZERO
    }

    pub fn advance(&mut self, dt: f32) {
        let (moved, since) = (std::mem::take(&mut self.moved), self.since.map(|since| since + dt));
        match since {
            Some(since) if moved != Vec3::ZERO => {
                self.velocity = self.velocity.lerp(moved / since, 1.0 - (-since / SMOOTHING).exp());
            }
            Some(since) if since < LONGEST_GAP => return self.since = Some(since),
            _ => self.velocity = Vec3::ZERO,
        }
        self.since = (moved != Vec3::ZERO).then_some(0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steady_moves_are_a_velocity_and_a_single_one_is_not() {
        for ticks_per_move in [1, 2, 3] {
            let mut motion = OutsideMotion::default();
            for tick in 0..60 {
                motion.add(Vec3::X * f32::from(tick % ticks_per_move == 0) * ticks_per_move as f32 / 30.0);
                motion.advance(1.0 / 60.0);
                assert!(tick >= ticks_per_move || motion.velocity == Vec3::ZERO);
            }
            assert!(motion.velocity.abs_diff_eq(Vec3::X * 2.0, 0.01));
            (0..8).for_each(|_| motion.advance(1.0 / 60.0));
            assert!(motion.is_idle() && motion.velocity == Vec3::ZERO);
        }
    }
}

//! A critically damped spring. It arrives exactly, so that a settled one costs nothing.

use glam::Vec3;

const ARRIVED: f32 = 1e-4;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Spring {
    pub value: Vec3,
    pub rate: Vec3,
}

impl Spring {
    /// One exact step. From rest it covers 95% of the way in `4.7 / sharpness` seconds.
    pub fn follow(&mut self, target: Vec3, sharpness: f32, dt: f32) -> Vec3 {
        let gap = self.value - target;
        if gap.length() + self.rate.length() / sharpness < ARRIVED {
            *self = Self { value: target, rate: Vec3::ZERO };
        } else {
            let (push, decay) = (self.rate + gap * sharpness, (-sharpness * dt).exp());
            *self = Self {
                value: target + (gap + push * dt) * decay,
                rate: (self.rate - push * sharpness * dt) * decay,
            };
        }
        self.value
    }

    /// For a spring of one number, which is its Y.
    pub fn follow_one(&mut self, target: f32, sharpness: f32, dt: f32) -> f32 {
        self.follow(Vec3::Y * target, sharpness, dt).y
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::default()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn the_path_is_the_same_at_any_frame_rate(target in 0.5_f32..5.0, sharpness in 2.0_f32..20.0, frames in 1..60) {
            let (mut whole, mut split) = (Spring::default(), Spring::default());
            whole.follow_one(target, sharpness, 0.25);
            for _ in 0..frames {
                split.follow_one(target, sharpness, 0.25 / frames as f32);
            }
            prop_assert!(whole.value.abs_diff_eq(split.value, 1e-3) && whole.rate.abs_diff_eq(split.rate, 1e-2));
        }

        #[test]
        fn it_arrives_exactly_and_never_passes(start in 0.1_f32..5.0, sharpness in 5.0_f32..40.0) {
            let mut spring = Spring { value: Vec3::Y * start, rate: Vec3::ZERO };
            for _ in 0..300 {
                prop_assert!(spring.follow_one(0.0, sharpness, 1.0 / 60.0) >= 0.0);
            }
            prop_assert!(spring.is_zero());
        }
    }
}

//! Where a camera looks, and how far back it sits.

use glam::{Quat, Vec2, Vec3};

use crate::settings::camera::CameraSettings;
use crate::turn;

/// Just short of straight up or down, where the view would flip, in radians.
const STEEPEST_PITCH: f32 = 1.56;
/// How fast the horizon follows a change of `up`, in rad/s.
const ROLL_SPEED: f32 = 6.0;
/// `ease_out_time` covers all but e to the minus this of the way: 95%.
const EASE_OUT_DECAYS: f32 = 3.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Orbit {
    /// Turns +Y to `up`. It is carried along, so that the view does not spin on the far side of a planet.
    horizon: Quat,
    pub yaw: f32,
    pub pitch: f32,
    /// The share of the arm that walls have taken and not yet given back.
    pulled_in: f32,
}

impl Orbit {
    pub fn looking_along(direction: Vec3, up: Vec3, settings: &CameraSettings) -> Self {
        let horizon = turn::between(Vec3::Y, up, direction);
        let yaw = turn::angle_about(Vec3::Y, Vec3::NEG_Z, (horizon.inverse() * direction).with_y(0.0));
        Self { horizon, yaw, pitch: settings.initial_pitch, pulled_in: 0.0 }
    }

    /// Turns by radians to the right and down.
    pub fn turn(&mut self, by: Vec2, settings: &CameraSettings) {
        self.yaw = (self.yaw - by.x) % std::f32::consts::TAU;
        let pitch = (self.pitch - by.y).min(settings.max_pitch).max(settings.min_pitch);
        self.pitch = pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH);
    }

    pub fn level_with(&mut self, up: Vec3, dt: f32) {
        let (own_up, ahead) = (self.horizon * Vec3::Y, self.rotation() * Vec3::NEG_Z);
        let next_up = turn::toward(own_up, up, ahead, ROLL_SPEED * dt);
        self.horizon = (turn::between(own_up, next_up, ahead) * self.horizon).normalize();
    }

    pub fn rotation(&self) -> Quat {
        self.horizon * Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    /// From the point that it orbits to the camera, in the open.
    pub fn arm(&self, settings: &CameraSettings) -> Vec3 {
        self.rotation() * Vec3::new(settings.shoulder_offset, 0.0, settings.distance)
    }

    /// The share of the arm to use when `free_share` of it is clear: in at once, and out gently.
    pub fn reach(&mut self, free_share: f32, settings: &CameraSettings, dt: f32) -> f32 {
        let needed = 1.0 - free_share;
        let kept = (-EASE_OUT_DECAYS * dt / settings.ease_out_time.max(f32::EPSILON)).exp();
        self.pulled_in = needed + (self.pulled_in - needed).max(0.0) * kept;
        1.0 - self.pulled_in
    }

    /// Forgets the walls of the old place.
    pub fn cut(&mut self) {
        self.pulled_in = 0.0;
    }
}

/// Where a stick points in the world, seen through a camera with `rotation`. Only its yaw counts.
pub fn stick_direction(stick: Vec2, rotation: Quat, up: Vec3) -> Vec3 {
    let right = (rotation * Vec3::X).reject_from_normalized(up).normalize_or(up.any_orthonormal_vector());
    right * stick.x + right.cross(up) * stick.y
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn starts_behind_the_character_for_any_up() {
        let settings = CameraSettings { initial_pitch: 0.0, ..CameraSettings::default() };
        for (ahead, up) in [(Vec3::X, Vec3::Y), (Vec3::Z, Vec3::NEG_Y), (Vec3::Y, Vec3::X)] {
            let orbit = Orbit::looking_along(ahead, up, &settings);
            assert!(orbit.arm(&settings).abs_diff_eq(-ahead * 4.0, 1e-4), "{ahead} {up}");
            assert!(stick_direction(Vec2::NEG_Y, orbit.rotation(), up).abs_diff_eq(ahead, 1e-4));
        }
    }

    #[test]
    fn looking_down_does_not_slow_the_stick() {
        let straight_down = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        assert!(stick_direction(Vec2::NEG_Y, straight_down, Vec3::Y).abs_diff_eq(Vec3::NEG_Z, 1e-5));
    }

    #[test]
    fn pulls_in_at_once_and_eases_out() {
        let (settings, mut orbit) = (CameraSettings::default(), Orbit::default());
        assert_eq!(orbit.reach(0.25, &settings, 0.01), 0.25);
        assert!(orbit.reach(1.0, &settings, 0.01) < 0.35);
        assert!(orbit.reach(1.0, &settings, settings.ease_out_time) > 0.95);
    }
}

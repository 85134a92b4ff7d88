//! Where a camera looks, and how far back it sits.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::settings::camera::{CameraMode, CameraSettings};
use crate::turn;

/// Just short of straight up or down, where the view would flip, in radians.
const STEEPEST_PITCH: f32 = 1.56;
/// How fast the horizon follows a change of `up`, in rad/s.
const ROLL_SPEED: f32 = 6.0;
/// An ease's time covers all but e to the minus this of the way: 95%.
const EASE_DECAYS: f32 = 3.0;
/// Seconds to move to a new zoom, shoulder or target.
pub const REFRAME_TIME: f32 = 0.25;
/// A target nearer than this to straight above or below, in metres, is in no direction.
const LEAST_TRACKED_DISTANCE: f32 = 0.05;
/// It swings after a target at no more than this many rad/s, and slower within `WHIP_DISTANCE` metres of it.
const TRACKING_SPEED: f32 = 6.0;
const WHIP_DISTANCE: f32 = 3.0;
/// A target may be this many radians above or below the middle of the picture before the view tilts after it.
const TARGET_BAND: f32 = 0.4;
/// It closes in for a wall that is yet to arrive at no more than this many m/s.
const CLOSING_SPEED: f32 = 18.0;
/// In radians.
const CENTRED: f32 = 0.005;
/// Each step of the wheel changes the distance by this factor.
const ZOOM_STEP: f32 = 1.15;

#[derive(Clone, Copy, Debug, Default)]
pub struct Orbit {
    /// Turns +Y to `up`. It is carried along, so that the view does not spin on the far side of a planet.
    horizon: Quat,
    pub yaw: f32,
    pub pitch: f32,
    /// The shares of the way to the shoulder, and of the arm from there, that walls have taken and not yet given back.
    pulled_in: [f32; 2],
    /// The arm on its way to a new zoom or shoulder: to the right and back, in metres.
    framing: Vec2,
}

impl Orbit {
    pub fn looking_along(direction: Vec3, up: Vec3, settings: &CameraSettings) -> Self {
        let direction = direction.normalize_or(Vec3::NEG_Z);
        let horizon = turn::between(Vec3::Y, up.normalize_or(Vec3::Y), direction);
        let mut orbit = Self { horizon, framing: framing_of(settings, false), ..Self::default() };
        let yaw =
            if settings.mode.looks_with_mouse() { orbit.yaw_toward(direction) } else { settings.initial_yaw };
        orbit.point(yaw, settings.initial_pitch, settings);
        orbit
    }

    fn yaw_toward(&self, direction: Vec3) -> f32 {
        turn::angle_about(Vec3::Y, Vec3::NEG_Z, (self.horizon.inverse() * direction).with_y(0.0))
    }

    /// Swings round to look along `direction`, unless that is straight up or down.
    pub fn track(&mut self, direction: Vec3, dt: f32) {
        let distance = (self.horizon.inverse() * direction).with_y(0.0).length();
        if !(LEAST_TRACKED_DISTANCE..f32::INFINITY).contains(&distance) {
            return;
        }
        let error = (self.yaw_toward(direction) - self.yaw + PI).rem_euclid(TAU) - PI;
        let most = TRACKING_SPEED * (distance / WHIP_DISTANCE).min(1.0) * dt.max(0.0);
        self.yaw += (error * closed_in(dt, REFRAME_TIME)).min(most).max(-most);
    }

    /// Tilts until a target is in the picture. `offset` is from the point that it orbits.
    pub fn tilt_toward(&mut self, offset: Vec3, settings: &CameraSettings, dt: f32) {
        let from_eye = self.horizon.inverse() * (offset - self.arm() * (1.0 - self.pulled_in[1]));
        let off_centre =
            from_eye.y.atan2(from_eye.with_y(0.0).length().max(WHIP_DISTANCE / 2.0)) - self.pitch;
        let excess = off_centre - off_centre.clamp(-TARGET_BAND, TARGET_BAND);
        self.point(self.yaw, self.pitch + excess * closed_in(dt, REFRAME_TIME), settings);
    }

    /// Swings behind a character that faces along `direction`. Returns whether it is there.
    pub fn recenter(&mut self, direction: Vec3, settings: &CameraSettings, dt: f32) -> bool {
        let yaw = (self.yaw_toward(direction) - self.yaw + PI).rem_euclid(TAU) - PI;
        let pitch = settings.initial_pitch.min(settings.max_pitch).max(settings.min_pitch) - self.pitch;
        let share = closed_in(dt, REFRAME_TIME);
        self.point(self.yaw + yaw * share, self.pitch + pitch * share, settings);
        yaw.abs().max(pitch.abs()) < CENTRED
    }

    /// Turns by the player's mouse or stick.
    pub fn look(&mut self, by: Vec2, settings: &CameraSettings) {
        self.turn(if settings.invert_y { by.with_y(-by.y) } else { by }, settings);
    }

    pub fn reframe(&mut self, settings: &CameraSettings, aiming: bool, dt: f32) {
        self.framing = self.framing.lerp(framing_of(settings, aiming), closed_in(dt, REFRAME_TIME));
    }

    /// Turns by radians to the right and down.
    pub fn turn(&mut self, by: Vec2, settings: &CameraSettings) {
        self.point(self.yaw - by.x, self.pitch - by.y, settings);
    }

    /// Takes these angles, as far as the settings allow. NaN is ignored, as it would stay for good.
    pub fn point(&mut self, yaw: f32, pitch: f32, settings: &CameraSettings) {
        if yaw.is_finite() && pitch.is_finite() {
            let pitch = pitch.min(settings.max_pitch).max(settings.min_pitch);
            (self.yaw, self.pitch) = (yaw % TAU, pitch.clamp(-STEEPEST_PITCH, STEEPEST_PITCH));
        }
    }

    pub fn level_with(&mut self, up: Vec3, dt: f32) {
        let (own_up, ahead) = (self.horizon * Vec3::Y, self.rotation() * Vec3::NEG_Z);
        let next_up = turn::toward(own_up, up.normalize_or(own_up), ahead, ROLL_SPEED * dt.max(0.0));
        self.horizon = (turn::between(own_up, next_up, ahead) * self.horizon).normalize();
    }

    pub fn rotation(&self) -> Quat {
        self.horizon * Quat::from_rotation_y(self.yaw) * Quat::from_rotation_x(self.pitch)
    }

    /// From the point that it orbits to the camera, in the open.
    pub fn arm(&self) -> Vec3 {
        self.rotation() * Vec3::new(self.framing.x, 0.0, self.framing.y)
    }

    /// The part of `arm` that leads to the shoulder.
    pub fn shoulder(&self) -> Vec3 {
        self.rotation() * Vec3::X * self.framing.x
    }

    /// The share of `shoulder` to use when `free_share` of it is clear.
    pub fn shoulder_reach(&mut self, free_share: f32, settings: &CameraSettings, dt: f32) -> f32 {
        self.pulled_in[0] = eased_out(self.pulled_in[0], 1.0 - free_share, settings, dt);
        1.0 - self.pulled_in[0]
    }

    /// The share of the arm to use when `free_share` of it is clear, and `soon_free` is about to be: in at once for
    /// the one and quickly for the other, and out gently.
    pub fn reach(&mut self, free_share: f32, soon_free: f32, settings: &CameraSettings, dt: f32) -> f32 {
        let (before, needed) = (self.pulled_in[1], 1.0 - free_share);
        let most = before + CLOSING_SPEED * dt.max(0.0) / self.framing.y.max(1.0);
        self.pulled_in[1] = eased_out(before, needed.max((1.0 - soon_free).min(most)), settings, dt);
        1.0 - self.pulled_in[1]
    }

    /// Forgets the walls of the old place.
    pub fn cut(&mut self) {
        self.pulled_in = [0.0; 2];
    }
}

impl CameraMode {
    /// Whether the captured mouse turns the view. Otherwise the view is fixed, and the cursor is free.
    pub fn looks_with_mouse(self) -> bool {
        matches!(self, Self::ThirdPerson | Self::FirstPerson)
    }
}

fn eased_out(pulled_in: f32, needed: f32, settings: &CameraSettings, dt: f32) -> f32 {
    needed + (pulled_in - needed).max(0.0) * (1.0 - closed_in(dt, settings.ease_out_time))
}

fn framing_of(settings: &CameraSettings, aiming: bool) -> Vec2 {
    let shoulder = settings.shoulder_offset;
    match settings.mode {
        CameraMode::FirstPerson => Vec2::ZERO,
        CameraMode::ThirdPerson if aiming => Vec2::new(
            shoulder + settings.aim_shoulder_offset.copysign(shoulder),
            settings.distance * settings.aim_zoom,
        ),
        _ => Vec2::new(shoulder, settings.distance),
    }
}

/// The share of a gap that an ease lasting `time` closes in `dt`. None, if time runs backwards.
pub fn closed_in(dt: f32, time: f32) -> f32 {
    1.0 - (-EASE_DECAYS * dt.max(0.0) / time.max(f32::EPSILON)).exp()
}

/// The distance after zooming out by `steps`.
pub fn zoomed(steps: f32, settings: &CameraSettings) -> f32 {
    (settings.distance * ZOOM_STEP.powf(steps)).min(settings.max_distance).max(settings.min_distance)
}

/// Where a ray meets the level plane through `point`, if it does.
pub fn on_plane(origin: Vec3, direction: Vec3, point: Vec3, up: Vec3) -> Option<Vec3> {
    let distance = (point - origin).dot(up) / direction.dot(up);
    (distance.is_finite() && distance > 0.0).then(|| origin + direction * distance)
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
            assert!(orbit.arm().abs_diff_eq(-ahead * 4.0, 1e-4), "{ahead} {up}");
            assert!(stick_direction(Vec2::NEG_Y, orbit.rotation(), up).abs_diff_eq(ahead, 1e-4));
        }
    }

    #[test]
    fn looking_down_does_not_slow_the_stick() {
        let straight_down = Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        assert!(stick_direction(Vec2::NEG_Y, straight_down, Vec3::Y).abs_diff_eq(Vec3::NEG_Z, 1e-5));
    }

    #[test]
    fn no_number_leaves_it_without_a_view() {
        let settings = CameraSettings { ease_out_time: 0.0, ..CameraSettings::default() };
        let numbers = [0.0, 1.0, -1.0, 1e-30, f32::MAX, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            let (vector, dt) = (Vec3::new(a, b, a), b);
            let upside_down = Orbit::looking_along(Vec3::X, Vec3::NEG_Y, &settings);
            for mut orbit in [upside_down, Orbit::looking_along(vector, vector, &settings)] {
                orbit.look(Vec2::new(a, b), &settings);
                orbit.track(vector, dt);
                orbit.tilt_toward(vector, &settings, dt);
                orbit.recenter(vector, &settings, dt);
                orbit.level_with(vector, dt);
                orbit.reframe(&settings, true, dt);
                let arm = orbit.arm() * orbit.reach(0.5, 0.4, &settings, dt);
                assert!(arm.is_finite() && orbit.rotation().is_normalized(), "{a} {b}: {orbit:?}");
            }
        }
    }

    #[test]
    fn pulls_in_at_once_and_eases_out() {
        let (settings, mut orbit) = (CameraSettings::default(), Orbit::default());
        assert_eq!(orbit.reach(0.25, 1.0, &settings, 0.01), 0.25);
        assert!(orbit.reach(1.0, 1.0, &settings, 0.01) < 0.35);
        assert!(orbit.reach(1.0, 1.0, &settings, settings.ease_out_time) > 0.95);
    }
}

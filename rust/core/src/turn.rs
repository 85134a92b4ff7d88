//! Rotations between directions.

use glam::{Quat, Vec3};

/// Directions are opposite when they are within this many radians of it.
const TIE_ANGLE: f32 = 1e-3;

/// The shortest rotation between two unit vectors. Opposite ones turn about `tie_axis`.
/// Unlike `Quat::from_rotation_arc`, it keeps the tiny angles of a slow walk round a planet.
pub fn between(from: Vec3, to: Vec3, tie_axis: Vec3) -> Quat {
    let normal = from.cross(to);
    let cosine = from.dot(to);
    let is_tie = cosine < 0.0 && normal.length() < TIE_ANGLE;
    let axis = if is_tie { tie_axis.reject_from_normalized(from) } else { normal };
    Quat::from_axis_angle(axis.normalize_or(from.any_orthonormal_vector()), normal.length().atan2(cosine))
}

/// The angle from one vector to another, anticlockwise about `axis`.
pub fn angle_about(axis: Vec3, from: Vec3, to: Vec3) -> f32 {
    from.cross(to).dot(axis).atan2(from.dot(to))
}

/// Turns a unit vector toward another by at most `most` radians.
pub fn toward(from: Vec3, to: Vec3, tie_axis: Vec3, most: f32) -> Vec3 {
    let (axis, angle) = between(from, to, tie_axis).to_axis_angle();
    if angle <= most { to } else { (Quat::from_axis_angle(axis, most) * from).normalize() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_tiny_angles_and_breaks_ties_about_the_axis() {
        let nearly_up = Vec3::new(1e-4, 1.0, 0.0).normalize();
        assert!((between(Vec3::Y, nearly_up, Vec3::Z) * Vec3::Y).abs_diff_eq(nearly_up, 1e-6));
        let flip = between(Vec3::Y, Vec3::NEG_Y, Vec3::Z);
        assert!(
            (flip * Vec3::Y).abs_diff_eq(Vec3::NEG_Y, 1e-6) && (flip * Vec3::Z).abs_diff_eq(Vec3::Z, 1e-6)
        );
    }

    #[test]
    fn turning_stops_exactly_on_the_goal() {
        assert_eq!(toward(Vec3::X, Vec3::Y, Vec3::Z, 2.0), Vec3::Y);
        assert!((toward(Vec3::X, Vec3::Y, Vec3::Z, 0.5).angle_between(Vec3::X) - 0.5).abs() < 1e-4);
    }
}

//! Level of detail: how well the cameras can see a character, and so how often it needs posing.

use glam::{Affine3A, Mat4, Vec3, Vec4};

/// Within this many metres of a camera a character is near, wherever the camera looks.
const CLOSE: f32 = 10.0;
/// A character that fills this share of a view's height is near, however far away it is.
const LARGE: f32 = 0.08;
/// A far character is posed this many times a second for each whole view's height that it fills, within limits.
const RATE_PER_SIZE: f32 = 600.0;
const SLOWEST_RATE: f32 = 12.0;
const FASTEST_RATE: f32 = 30.0;
/// A character reaches this many of its heights from its middle, with what it holds.
const REACH: f32 = 1.0;
/// Its shadow reaches this many, and shows if the character would fill this share of the view's height.
const SHADOW_REACH: f32 = 5.0;
const SMALLEST_SHADOW: f32 = 0.03;

/// From most to least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Close to a camera, or large in its view.
    Near,
    /// Small in a view, or out of it with a shadow that may be in it.
    Far,
    Unseen,
}

/// The best look that any camera gets at a character.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Visibility {
    pub detail: Detail,
    pub is_in_view: bool,
    /// The share of a view's height that it fills.
    size: f32,
}

impl Visibility {
    pub const FULL: Self = Self { detail: Detail::Near, is_in_view: true, size: 1.0 };
    const NONE: Self = Self { detail: Detail::Unseen, is_in_view: false, size: 0.0 };

    /// With no view there is no telling who looks at the character or relies on it, so it gets everything.
    pub fn of<'a>(views: impl IntoIterator<Item = &'a View>, feet: Vec3, height: f32) -> Self {
        let best = |a: Self, b: Self| Self {
            detail: a.detail.min(b.detail),
            is_in_view: a.is_in_view || b.is_in_view,
            size: a.size.max(b.size),
        };
        views.into_iter().map(|view| view.visibility(feet, height)).reduce(best).unwrap_or(Self::FULL)
    }

    /// Whether it must be posed at once, having been posed for `before`.
    pub fn is_better_than(&self, before: &Self) -> bool {
        self.detail < before.detail || (self.is_in_view && !before.is_in_view)
    }
}

/// What one camera sees.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct View {
    eye: Vec3,
    /// The sides and both ends, facing inwards, with unit normals.
    planes: [Vec4; 6],
    /// The share of the view's height that a metre fills, a metre away.
    magnification: f32,
    is_orthographic: bool,
}

impl View {
    /// `projection` gives depths from -1 to 1. `None` for a camera that can draw nothing.
    pub fn new(placement: Affine3A, projection: Mat4) -> Option<Self> {
        let to_clip = projection * Mat4::from(placement.inverse());
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| to_clip.row(row));
        // A far end that is too distant for the numbers has no normal, and then holds nothing back.
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z]
            .map(|plane| Some(plane / plane.truncate().length()).filter(|plane| plane.is_finite()))
            .map(|plane| plane.unwrap_or(Vec4::W));
        to_clip.is_finite().then(|| Self {
            eye: placement.translation.into(),
            planes,
            magnification: projection.y_axis.y.abs() / 2.0,
            is_orthographic: projection.z_axis.w == 0.0,
        })
    }

    fn visibility(&self, feet: Vec3, height: f32) -> Visibility {
        let distance = feet.distance(self.eye);
        let size = height * self.magnification / if self.is_orthographic { 1.0 } else { distance };
        let outside = self.planes.iter().map(|plane| -plane.dot(feet.extend(1.0))).fold(0.0, f32::max);
        // Which way is up for it is not known, so its middle may be half a height from its feet in any direction.
        let is_in_view = outside <= (0.5 + REACH) * height;
        let casts_shadow = outside <= SHADOW_REACH * height && size >= SMALLEST_SHADOW;
        let detail = if distance <= CLOSE || (is_in_view && size >= LARGE) {
            Detail::Near
        } else if is_in_view || casts_shadow {
            Detail::Far
        } else {
            return Visibility::NONE;
        };
        Visibility { detail, is_in_view, size }
    }
}

/// Says in which frames one character is posed.
#[derive(Debug, Clone, Copy)]
pub struct UpdateRate {
    /// From 0 to 1 between two poses.
    progress: f32,
    visibility: Visibility,
}

impl UpdateRate {
    /// Consecutive numbers take their turns in different frames.
    pub fn new(number: u32) -> Self {
        let spread = number.reverse_bits() as f32 / u32::MAX as f32;
        Self { progress: spread.fract(), visibility: Visibility::FULL }
    }

    pub fn visibility(&self) -> Visibility {
        self.visibility
    }

    pub fn is_due(&mut self, visibility: Visibility, dt: f32) -> bool {
        let before = std::mem::replace(&mut self.visibility, visibility);
        if visibility.detail != Detail::Far {
            return visibility.detail == Detail::Near;
        }
        let progress =
            self.progress + dt * (RATE_PER_SIZE * visibility.size).clamp(SLOWEST_RATE, FASTEST_RATE);
        self.progress = progress.fract();
        progress >= 1.0 || visibility.is_better_than(&before)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEIGHT: f32 = 1.8;

    /// At the origin, looking along -Z.
    fn lens(degrees: f32) -> View {
        let (focal, near, far) = ((degrees.to_radians() / 2.0).tan().recip(), 0.05, 4000.0);
        let depth = Vec4::new(0.0, 0.0, (far + near) / (near - far), -1.0);
        let offset = Vec4::Z * 2.0 * far * near / (near - far);
        View::new(Affine3A::IDENTITY, Mat4::from_cols(Vec4::X * focal, Vec4::Y * focal, depth, offset))
            .unwrap()
    }

    fn orthographic(size: f32) -> View {
        View::new(Affine3A::IDENTITY, Mat4::from_scale(Vec3::new(2.0 / size, 2.0 / size, -1e-3))).unwrap()
    }

    fn detail(views: &[View], x: f32, z: f32) -> Detail {
        Visibility::of(views, Vec3::new(x, 0.0, z), HEIGHT).detail
    }

    #[test]
    fn detail_follows_distance_and_direction() {
        let views = [lens(75.0)];
        assert_eq!(detail(&views, 0.0, -12.0), Detail::Near);
        assert_eq!(detail(&views, 0.0, 9.0), Detail::Near, "close behind");
        assert_eq!(detail(&views, 0.0, -60.0), Detail::Far);
        assert_eq!(detail(&views, 20.0, -15.0), Detail::Far, "its shadow may be in view");
        assert_eq!(detail(&views, 0.0, 30.0), Detail::Unseen);
        assert_eq!(detail(&views, 0.0, -9000.0), Detail::Unseen);
    }

    #[test]
    fn size_on_screen_counts_whatever_the_distance() {
        assert_eq!(detail(&[lens(4.0)], 0.0, -200.0), Detail::Near);
        assert_eq!(detail(&[orthographic(15.0)], 0.0, -200.0), Detail::Near);
        assert_eq!(detail(&[orthographic(100.0)], 0.0, -20.0), Detail::Far);
        assert_eq!(detail(&[orthographic(15.0)], 0.0, 2000.0), Detail::Unseen);
        assert_eq!(detail(&[orthographic(15.0)], 30.0, -200.0), Detail::Unseen);
    }

    #[test]
    fn the_best_view_counts_and_none_gives_everything() {
        assert_eq!(detail(&[lens(75.0), lens(4.0)], 0.0, -200.0), Detail::Near);
        assert_eq!(detail(&[], 0.0, 200.0), Detail::Near);
    }

    #[test]
    fn a_far_crowd_is_spread_evenly_over_the_frames() {
        let far = Visibility::of(&[lens(75.0)], Vec3::NEG_Z * 200.0, HEIGHT);
        let mut crowd: Vec<UpdateRate> = (0..100).map(UpdateRate::new).collect();
        for _ in 0..20 {
            let posed: usize = crowd.iter_mut().map(|rate| usize::from(rate.is_due(far, 1.0 / 60.0))).sum();
            assert!((17..=23).contains(&posed), "{posed}");
        }
    }

    #[test]
    fn coming_into_view_is_due_at_once() {
        let mut rate = UpdateRate::new(0);
        assert!(!rate.is_due(Visibility::NONE, 1.0));
        assert!(rate.is_due(Visibility::of(&[lens(75.0)], Vec3::NEG_Z * 200.0, HEIGHT), 0.0));
    }
}

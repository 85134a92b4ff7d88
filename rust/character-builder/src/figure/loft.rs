//! A smooth surface through cross-sections, and plates that lie on it.

use super::Paint;
use super::mesh::{Mesh, Skin};
use crate::motion::smoothstep;
use crate::rig::Bone;
use glam::{Affine3A, Vec2, Vec3, Vec4, vec2, vec3};
use std::f32::consts::TAU;

/// Height, half width, half depth, and how far forward the middle is.
pub type Section = [f32; 4];

const BISECTIONS: usize = 24;
const NORMAL_PROBE: f32 = 0.002;
/// A plate's rings, from its foot to its middle: the share of its size, and of its thickness.
const PLATE_PROFILE: [(f32, f32); 5] = [(1.0, -0.3), (0.94, 0.85), (0.8, 1.0), (0.42, 1.0), (0.0, 1.0)];

#[derive(Clone, Copy)]
pub struct Loft<'a> {
    /// From the loft's space, in which sections are stacked along Y, to the bind pose.
    pub frame: Affine3A,
    /// In rising order. A section of no size closes an end.
    pub sections: &'a [Section],
    /// The bone that has all the weight at each height, in rising order. Weights blend in between.
    pub bones: &'a [(f32, Bone)],
    pub sides: usize,
    /// The rings from one section to the next.
    pub rings: usize,
    /// 2 gives an ellipse, and more a rounded box.
    pub squareness: f32,
}

pub struct Plate {
    /// Degrees round from the front toward +X, and height.
    pub middle: (f32, f32),
    /// Half the width in degrees, and half the height.
    pub size: (f32, f32),
    /// How much higher the sides are than the middle.
    pub sweep: f32,
    pub squareness: f32,
    pub thickness: f32,
    pub sides: usize,
}

impl Loft<'_> {
    /// Adds the surface. Each paint starts at the section of that index.
    pub fn add_to(&self, mesh: &mut Mesh, paints: &[(usize, Paint)]) {
        let rows: Vec<Vec<_>> = (0..=(self.sections.len() - 1) * self.rings)
            .map(|ring| {
                let along = ring as f32 / self.rings as f32;
                let point = |side| self.point(TAU * side as f32 / self.sides as f32, along);
                (0..self.sides).map(|side| self.place(point(side))).collect()
            })
            .collect();
        mesh.add_tube(&rows, |band| {
            paints.iter().rfind(|(section, _)| section * self.rings <= band).expect("a paint starts at 0").1
        });
    }

    pub fn add_plate(&self, mesh: &mut Mesh, plate: &Plate, paint: Paint) {
        let rows = PLATE_PROFILE.map(|(size, thickness)| {
            let corner = |side| {
                let outline = superellipse(-TAU * side as f32 / plate.sides as f32, plate.squareness) * size;
                let angle = (plate.middle.0 + outline.x * plate.size.0).to_radians();
                let along =
                    self.along(plate.middle.1 + outline.y * plate.size.1 + outline.x.powi(2) * plate.sweep);
                self.place(self.point(angle, along) + self.normal(angle, along) * plate.thickness * thickness)
            };
            (0..plate.sides).map(corner).collect()
        });
        mesh.add_tube(&rows, |_| paint);
    }

    fn place(&self, point: Vec3) -> (Vec3, Skin) {
        let next = self.bones.partition_point(|key| key.0 <= point.y);
        let (below, above) = (self.bones[next.saturating_sub(1)], self.bones[next.min(self.bones.len() - 1)]);
        let share =
            if below.1 == above.1 { 0.0 } else { smoothstep((point.y - below.0) / (above.0 - below.0)) };
        (self.frame.transform_point3(point), [(below.1, 1.0 - share), (above.1, share)])
    }

    fn point(&self, angle: f32, along: f32) -> Vec3 {
        let [height, width, depth, forward] = self.section(along).to_array();
        let outline = superellipse(angle, self.squareness);
        vec3(outline.x * width, height, forward + outline.y * depth)
    }

    fn normal(&self, angle: f32, along: f32) -> Vec3 {
        let around = self.point(angle + NORMAL_PROBE, along) - self.point(angle - NORMAL_PROBE, along);
        let up = self.point(angle, along + NORMAL_PROBE) - self.point(angle, along - NORMAL_PROBE);
        around.cross(up).normalize()
    }

    /// A Catmull-Rom spline through the sections, which are at whole numbers.
    fn section(&self, along: f32) -> Vec4 {
        let last = self.sections.len() - 1;
        let index = (along as usize).min(last - 1);
        let [before, from, to, after] = [index.saturating_sub(1), index, index + 1, (index + 2).min(last)]
            .map(|at| Vec4::from(self.sections[at]));
        let (share, rest) = (along - index as f32, 1.0 - (along - index as f32));
        from.lerp(to, smoothstep(share))
            + share * rest * ((to - before) * rest - (after - from) * share) / 2.0
    }

    fn along(&self, height: f32) -> f32 {
        let whole = (0.0, (self.sections.len() - 1) as f32);
        let halve = |(low, high): (f32, f32), _| {
            let middle = f32::midpoint(low, high);
            if self.section(middle).x < height { (middle, high) } else { (low, middle) }
        };
        (0..BISECTIONS).fold(whole, halve).0
    }
}

/// The point in a direction, measured from +Y toward +X.
fn superellipse(angle: f32, squareness: f32) -> Vec2 {
    let direction = vec2(angle.sin(), angle.cos());
    direction / direction.abs().powf(squareness).element_sum().powf(squareness.recip())
}

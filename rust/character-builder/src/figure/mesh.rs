//! Skinned, painted triangles.

use super::Paint;
use crate::rig::{Bone, Skeleton};
use glam::Vec3;

/// Two bones and their weights.
pub type Skin = [(Bone, f32); 2];

/// Points nearer than this are one point, as at the closed end of a tube.
const WELD_M: f32 = 1e-5;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub paint: Paint,
    pub skin: Skin,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u16; 3]>,
}

impl Mesh {
    /// Joins closed rows of points with smooth bands. Colour changes sharply from one band to the next.
    pub fn add_tube(&mut self, rows: &[Vec<(Vec3, Skin)>], paint_of_band: impl Fn(usize) -> Paint) {
        let mut lower = Vec::new();
        for band in 0..rows.len() - 1 {
            let paint = paint_of_band(band);
            if band == 0 || paint != paint_of_band(band - 1) {
                lower = self.add_row(rows, band, paint);
            }
            let upper = self.add_row(rows, band + 1, paint);
            for side in 0..lower.len() {
                let next = (side + 1) % lower.len();
                let halves =
                    [[lower[side], lower[next], upper[next]], [lower[side], upper[next], upper[side]]];
                self.triangles.extend(halves.into_iter().filter(|[a, b, c]| a != b && b != c));
            }
            lower = upper;
        }
    }

    /// Adds a copy for the other side of the body.
    pub fn add_mirror_image(&mut self, left: &Self) {
        let first = self.next_index();
        let flip = |vector: Vec3| vector.with_x(-vector.x);
        self.vertices.extend(left.vertices.iter().map(|vertex| Vertex {
            position: flip(vertex.position),
            normal: flip(vertex.normal),
            skin: vertex.skin.map(|(bone, weight)| (bone.opposite(), weight)),
            paint: vertex.paint,
        }));
        self.triangles.extend(left.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|index| index + first)));
    }

    /// Where the vertices are in a pose.
    pub fn posed(&self, skeleton: &Skeleton) -> Vec<Vec3> {
        let bind = Skeleton::bind();
        let moves = Bone::ALL.map(|bone| skeleton.transform(bone) * bind.transform(bone).inverse());
        let place = |vertex: &Vertex| {
            vertex
                .skin
                .iter()
                .map(|(bone, weight)| moves[bone.index()].transform_point3(vertex.position) * *weight)
                .sum()
        };
        self.vertices.iter().map(place).collect()
    }

    /// The height of the lowest vertex in a pose.
    pub fn lowest(&self, skeleton: &Skeleton) -> f32 {
        self.posed(skeleton).into_iter().map(|point| point.y).fold(f32::INFINITY, f32::min)
    }

    fn add_row(&mut self, rows: &[Vec<(Vec3, Skin)>], row: usize, paint: Paint) -> Vec<u16> {
        let sides = rows[row].len();
        let point = |row: usize, side: usize| rows[row][side % sides].0;
        let (below, above) = (row.saturating_sub(1), (row + 1).min(rows.len() - 1));
        let normal = |ring: usize, side: usize| {
            let step = |from, to| (point(to, side) - point(from, side)).normalize_or_zero();
            (point(ring, side + 1) - point(ring, side + sides - 1)).cross(step(below, row) + step(row, above))
        };
        if point(row, 0).distance(point(row, sides / 2)) < WELD_M {
            let neighbour = if row == 0 { above } else { below };
            let normal = (0..sides).map(|side| normal(neighbour, side)).sum();
            return vec![self.add_vertex(rows[row][0], normal, paint); sides];
        }
        (0..sides).map(|side| self.add_vertex(rows[row][side], normal(row, side), paint)).collect()
    }

    fn add_vertex(&mut self, (position, skin): (Vec3, Skin), normal: Vec3, paint: Paint) -> u16 {
        let index = self.next_index();
        self.vertices.push(Vertex { position, normal: normal.normalize(), paint, skin });
        index
    }

    fn next_index(&self) -> u16 {
        self.vertices.len().try_into().expect("the figure has few enough vertices for 16-bit indices")
    }
}

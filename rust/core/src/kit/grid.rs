//! Finds what is near a point, at a cost that does not grow with what is far from it.

use std::collections::BTreeMap;

use glam::{IVec2, Vec3, Vec3Swizzles};

pub struct Grid<T> {
    cell_metres: f32,
    /// Ordered, so that a row of cells is one range, and answers come in the same order in every run.
    cells: BTreeMap<[i32; 2], Vec<(T, Vec3)>>,
}

impl<T: Copy + PartialEq> Grid<T> {
    pub const fn new(cell_metres: f32) -> Self {
        Self { cell_metres, cells: BTreeMap::new() }
    }

    /// Adds, moves or removes an entry. `from` is where it was last put.
    pub fn shift(&mut self, entry: T, from: Option<Vec3>, to: Option<Vec3>) {
        let [old, new] = [from, to].map(|place| place.map(|place| self.cell_of(place).to_array()));
        if let Some((key, cell)) = old.and_then(|key| Some((key, self.cells.get_mut(&key)?))) {
            cell.retain(|(known, _)| *known != entry);
            if cell.is_empty() && old != new {
                self.cells.remove(&key);
            }
        }
        if let Some((key, place)) = new.zip(to) {
            self.cells.entry(key).or_default().push((entry, place));
        }
    }

    pub fn within(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = (T, Vec3)> {
        self.candidates(centre, radius)
            .filter(move |(_, place)| place.distance_squared(centre) <= radius * radius)
    }

    /// All that `within` looks at.
    pub fn candidates(&self, centre: Vec3, radius: f32) -> impl Iterator<Item = (T, Vec3)> {
        let [low, high] = [-radius, radius].map(|reach| self.cell_of(centre + reach));
        // Empty rows are skipped, so that a huge radius costs no more than there are entries.
        let row_from = |x: i32| self.cells.range([x, i32::MIN]..).next().map(|(key, _)| key[0]);
        std::iter::successors(row_from(low.x), move |x| row_from(x.checked_add(1).filter(|x| *x <= high.x)?))
            .take_while(move |x| *x <= high.x && low.y <= high.y)
            .flat_map(move |x| self.cells.range([x, low.y]..=[x, high.y]))
            .flat_map(|(_, cell)| cell.iter().copied())
    }

    fn cell_of(&self, place: Vec3) -> IVec2 {
        (place.xz() / self.cell_metres).floor().as_ivec2()
    }
}

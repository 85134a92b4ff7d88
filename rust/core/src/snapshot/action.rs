//! The stored form of an action in progress.

use serde::{Deserialize, Serialize};

use super::parts::code_in;
use super::{Flags, Number, Vector};
use crate::actions::{ActionId, Part, Running};
use crate::settings::LARGEST;

const PARTS: [Part; 6] = [Part::Main, Part::Enter, Part::Exit, Part::Back, Part::Left, Part::Right];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAction {
    pub name: String,
    part: u8,
    elapsed: Number,
    fired: usize,
    heading: Vector,
    warp: Option<Number>,
    flags: Flags<2>,
}

impl SavedAction {
    pub fn of(running: Running, name: String) -> Self {
        let Running { id: _, part, elapsed, planted, fired, heading, warp, is_cancelled } = running;
        Self {
            name,
            part: code_in(&PARTS, part),
            elapsed: Number(elapsed),
            fired,
            heading: Vector(heading),
            warp: warp.map(Number),
            flags: Flags::pack([planted, is_cancelled]),
        }
    }

    pub fn is_possible(&self) -> bool {
        usize::from(self.part) < PARTS.len()
            && self.elapsed.0 >= 0.0
            && self.warp.is_none_or(|warp| (0.0..=LARGEST).contains(&warp.0))
    }

    pub fn restore(&self, id: ActionId) -> Running {
        let [planted, is_cancelled] = self.flags.unpack();
        Running {
            id,
            part: PARTS[usize::from(self.part)],
            elapsed: self.elapsed.0,
            planted,
            fired: self.fired,
            heading: self.heading.0,
            warp: self.warp.map(|warp| warp.0),
            is_cancelled,
        }
    }
}

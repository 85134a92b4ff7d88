//! The stored form of a traversal.

use serde::{Deserialize, Serialize};

use super::parts::code_in;
use super::{Number, Vector};
use crate::movement::traversal::{
    Climb, Grip, Hang, Knockdown, Mantle, MantleKind, Sliding, Swim, Traversal,
};

const MANTLES: [MantleKind; 3] = [MantleKind::Climb, MantleKind::Vault, MantleKind::Descend];

/// Its point, and the way into the wall.
type SavedGrip = [Vector; 2];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SavedTraversal {
    Mantle {
        grip: SavedGrip,
        kind: u8,
        path: [Vector; 2],
        seconds: Number,
        elapsed: Number,
        is_crouched: bool,
    },
    Hang {
        grip: SavedGrip,
        travelled: Number,
        urge: Number,
        astray: Number,
    },
    Climb {
        grip: SavedGrip,
        ends: [Vector; 2],
        rung_spacing: Number,
        came_crouched: bool,
    },
    Swim {
        is_stroking: bool,
        pitch: Number,
    },
    Slide {
        first_speed: Number,
        elapsed: Number,
        in_air: Number,
    },
    Ragdoll,
    GettingUp(Number),
}

impl SavedTraversal {
    pub fn of(traversal: Traversal) -> Self {
        let saved = |grip: Grip| [grip.point, grip.inward].map(Vector);
        match traversal {
            Traversal::Mantle(Mantle { grip, kind, start, end, seconds, elapsed, is_crouched }) => {
                Self::Mantle {
                    grip: saved(grip),
                    kind: code_in(&MANTLES, kind),
                    path: [start, end].map(Vector),
                    seconds: Number(seconds),
                    elapsed: Number(elapsed),
                    is_crouched,
                }
            }
            Traversal::Hang(Hang { grip, travelled, urge, astray }) => Self::Hang {
                grip: saved(grip),
                travelled: Number(travelled),
                urge: Number(urge),
                astray: Number(astray),
            },
            Traversal::Climb(Climb { grip, ends, rung_spacing, came_crouched }) => Self::Climb {
                grip: saved(grip),
                ends: ends.map(Vector),
                rung_spacing: Number(rung_spacing),
                came_crouched,
            },
            Traversal::Swim(Swim { is_stroking, pitch }) => Self::Swim { is_stroking, pitch: Number(pitch) },
            Traversal::Slide(Sliding { first_speed, elapsed, in_air }) => Self::Slide {
                first_speed: Number(first_speed),
                elapsed: Number(elapsed),
                in_air: Number(in_air),
            },
            Traversal::Knockdown(Knockdown::Ragdoll) => Self::Ragdoll,
            Traversal::Knockdown(Knockdown::GettingUp(elapsed)) => Self::GettingUp(Number(elapsed)),
        }
    }

    /// None if it holds an impossible value.
    pub fn restore(self) -> Option<Traversal> {
        let grip_of =
            |[point, inward]: SavedGrip| inward.0.is_normalized().then(|| Grip::at(point.0, inward.0));
        Some(match self {
            Self::Mantle { grip, kind, path: [start, end], seconds, elapsed, is_crouched } => {
                Traversal::Mantle(Mantle {
                    grip: grip_of(grip)?,
                    kind: *MANTLES.get(usize::from(kind))?,
                    start: start.0,
                    end: end.0,
                    seconds: Some(seconds.0).filter(|seconds| *seconds > 0.0)?,
                    elapsed: elapsed.0,
                    is_crouched,
                })
            }
            Self::Hang { grip, travelled, urge, astray } => Traversal::Hang(Hang {
                grip: grip_of(grip)?,
                travelled: travelled.0,
                urge: urge.0,
                astray: astray.0,
            }),
            Self::Climb { grip, ends, rung_spacing, came_crouched } => Traversal::Climb(Climb {
                grip: grip_of(grip)?,
                ends: ends.map(|end| end.0),
                rung_spacing: rung_spacing.0,
                came_crouched,
            }),
            Self::Swim { is_stroking, pitch } => Traversal::Swim(Swim { is_stroking, pitch: pitch.0 }),
            Self::Slide { first_speed, elapsed, in_air } => {
                Traversal::Slide(Sliding { first_speed: first_speed.0, elapsed: elapsed.0, in_air: in_air.0 })
            }
            Self::Ragdoll => Traversal::Knockdown(Knockdown::Ragdoll),
            Self::GettingUp(elapsed) => Traversal::Knockdown(Knockdown::GettingUp(elapsed.0)),
        })
    }
}

//! The shooter kit's rules.

mod brain;
mod items;
mod senses;

const TICK: f32 = 1.0 / 60.0;

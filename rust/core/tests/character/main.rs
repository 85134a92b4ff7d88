//! The character's rules, on a stand-in for the physics engine.

mod actions;
mod input_table;
mod properties;
mod rules;
mod world;

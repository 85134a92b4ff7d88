//! The character's rules, on a stand-in for the physics engine.

mod properties;
mod rules;
mod world;

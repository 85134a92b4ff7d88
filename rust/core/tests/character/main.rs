//! The character's rules, on a stand-in for the physics engine.

mod action_library;
mod actions;
mod input_table;
mod network;
mod properties;
mod recordings;
mod rules;
mod snapshots;
mod tick;
mod traversal;
mod world;

//! The clips. Their figures are metres, degrees and seconds; see [`Pose`](crate::motion::Pose).

mod actions;
pub mod built_in;
mod dodges;
mod everyday;
mod gaits;
pub mod items;
mod roll;
mod stances;
mod traversal;
mod unarmed;

pub use actions::TAKE_OFF_S;

use crate::motion::Clip;

pub fn all() -> Vec<Clip> {
    let mut clips = vec![stances::idle(), stances::crouch_idle()];
    clips.extend(gaits::all());
    clips.extend([actions::jump(), actions::slash(), actions::punch(), actions::hit(), actions::death()]);
    clips.push(roll::roll());
    clips.extend(items::all());
    clips
}

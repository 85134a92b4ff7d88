//! The clips. Their figures are metres, degrees and seconds; see [`Pose`](crate::motion::Pose).

mod actions;
mod gaits;
pub mod items;
mod roll;
mod stances;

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

//! A stance: an idle, and a grid of gaits by direction and pace whose strides are known for every blend.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec2;

use super::clip::ClipId;

/// Walk, run and sprint.
pub const PACES: usize = 3;
/// The stride is measured at this many blends from one pace to the next.
pub const BLENDS_PER_PACE: usize = 8;
pub const BLEND_SAMPLES: usize = 60;

#[derive(Debug, Clone)]
pub struct Gait {
    pub clip: ClipId,
    /// The travel in one cycle, in the facing frame.
    pub stride: Vec2,
    pub speed: f32,
    /// The phases at which the left and the right foot come down.
    pub touchdown: Vec2,
    /// The share of the cycle for which each stays down.
    pub duty: Vec2,
}

/// The gaits for one direction of travel, slowest first. A pace with no clip of its own repeats another.
#[derive(Debug, Clone)]
pub struct Column {
    /// From forward towards the left, from 0 to a whole turn.
    pub angle: f32,
    pub gaits: [Gait; PACES],
    /// The least weight against the idle at which the slowest gait still plants its feet.
    pub shortest_steps: f32,
    /// Joints blend by angle, so a blend's stride is not quite the blend of the strides. These are the ratios
    /// of the two at each phase, for blends from the idle up to the fastest pace.
    pub stride_ratios: Arc<[[f32; BLEND_SAMPLES]]>,
}

impl Column {
    /// `effort` is 0 for the idle, and one more for each pace.
    pub fn stride_ratio(&self, effort: f32, phase: f32) -> f32 {
        let at = effort * BLENDS_PER_PACE as f32;
        let before = (at as usize).min(self.stride_ratios.len() - 2);
        let [low, high] = [before, before + 1]
            .map(|index| self.stride_ratios[index][(phase * BLEND_SAMPLES as f32) as usize % BLEND_SAMPLES]);
        low + (high - low) * (at - before as f32)
    }
}

#[derive(Debug, Clone)]
pub struct Stance {
    pub name: String,
    pub idle: ClipId,
    /// In order of angle, starting with forward. Empty if the model has no gait at all.
    pub columns: Vec<Column>,
    /// Whether the legs must be bent in code while still and while moving, for want of crouched clips.
    pub squats: [bool; 2],
}

impl Stance {
    /// Columns go round: the one after the last is the first again, a whole turn on.
    pub fn angle_of(&self, column: usize) -> f32 {
        self.column(column).angle + TAU * (column / self.columns.len()) as f32
    }

    pub fn column(&self, index: usize) -> &Column {
        &self.columns[index % self.columns.len()]
    }

    /// Corrects the speed that a clip is taken to have, wherever the stance uses it.
    pub fn set_speed(&mut self, clip: ClipId, speed: f32) {
        for gait in
            self.columns.iter_mut().flat_map(|column| &mut column.gaits).filter(|gait| gait.clip == clip)
        {
            gait.stride *= speed / gait.speed;
            gait.speed = speed;
        }
    }
}

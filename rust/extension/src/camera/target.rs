//! What a camera needs to know of the character.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::movement::Motion;
use rust_character_core::settings::device::Device;

use crate::convert::ToCore;
use crate::discovery::model_of;

/// A node that tells a camera more than its transform.
pub trait Followed {
    fn camera_target(&mut self) -> CameraTarget;
}

/// What moves a camera besides the body, at the last two ticks, so that it can be drawn between them.
#[derive(Clone, Copy, Default)]
pub struct CameraFeed {
    step_offset: [f32; 2],
    /// The sum of the turns that were not the player's doing, in radians.
    turned: [f64; 2],
    pub teleports: u32,
    /// Across the floor, and that of the floor itself.
    pub velocity: Vec3,
    pub frame_velocity: Vec3,
}

impl CameraFeed {
    /// `turn` is the part of the tick's turn that was not the player's doing.
    pub fn advance(&mut self, motion: &Motion, turn: f32) {
        self.step_offset = [self.step_offset[1], motion.step_offset];
        (self.velocity, self.frame_velocity) = (motion.travel_velocity, motion.frame_velocity());
        self.turned = [self.turned[1], self.turned[1] + f64::from(turn)];
    }

    pub fn turn_by(&mut self, angle: f32) {
        self.turned = self.turned.map(|turned| turned + f64::from(angle));
    }

    pub fn cut(&mut self) {
        (self.step_offset, self.teleports) = ([0.0; 2], self.teleports.wrapping_add(1));
    }

    pub fn step_offset_at(&self, between_ticks: f32) -> f32 {
        self.step_offset[0] + (self.step_offset[1] - self.step_offset[0]) * between_ticks
    }

    pub fn turned_at(&self, between_ticks: f32) -> f64 {
        self.turned[0] + (self.turned[1] - self.turned[0]) * f64::from(between_ticks)
    }
}

#[derive(Clone, Copy)]
pub struct CameraTarget {
    pub facing: Vec3,
    pub up: Vec3,
    pub hull: Hull,
    pub is_lying: bool,
    pub feed: CameraFeed,
    pub toward_lock_target: Option<Vec3>,
    pub model: Option<InstanceId>,
    pub movement_camera: Option<InstanceId>,
    pub device: Device,
    pub is_player: bool,
    pub takes_input: bool,
    /// The player looks around, but something else turns the character.
    pub is_script_steered: bool,
}

impl CameraTarget {
    /// For a node that is not one of our controllers.
    pub fn of_other(node: &Gd<Node3D>) -> Self {
        Self {
            facing: node.get_global_basis().col_c().to_core(),
            up: Vec3::Y,
            hull: Hull::default(),
            is_lying: false,
            feed: CameraFeed::default(),
            toward_lock_target: None,
            model: model_of(&node.clone().upcast()).map(|model| model.instance_id()),
            movement_camera: None,
            device: Device::Any,
            is_player: true,
            takes_input: true,
            is_script_steered: false,
        }
    }
}

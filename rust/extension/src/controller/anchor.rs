//! What a camera needs to know of the character.

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::movement::Motion;
use rust_character_core::settings::device::Device;

use super::RustCharacterController;
use crate::convert::ToCore;
use crate::discovery::{alive, model_of};

/// What moves a camera besides the body, at the last two ticks, so that it can be drawn between them.
#[derive(Clone, Copy, Default)]
pub struct Sway {
    glide: [f32; 2],
    /// The sum of the turns that were not the player's doing, in radians.
    turned: [f64; 2],
    pub teleports: u32,
}

impl Sway {
    /// `turn` is the part of the tick's turn that was not the player's doing.
    pub fn advance(&mut self, motion: &Motion, turn: f32) {
        self.glide = [self.glide[1], motion.glide];
        self.turned = [self.turned[1], self.turned[1] + f64::from(turn)];
    }

    pub fn turn_by(&mut self, angle: f32) {
        self.turned = self.turned.map(|turned| turned + f64::from(angle));
    }

    pub fn cut(&mut self) {
        (self.glide, self.teleports) = ([0.0; 2], self.teleports.wrapping_add(1));
    }

    pub fn glide_at(&self, between_ticks: f32) -> f32 {
        self.glide[0] + (self.glide[1] - self.glide[0]) * between_ticks
    }

    pub fn turned_at(&self, between_ticks: f32) -> f64 {
        self.turned[0] + (self.turned[1] - self.turned[0]) * f64::from(between_ticks)
    }
}

#[derive(Clone, Copy)]
pub struct Anchor {
    pub facing: Vec3,
    pub up: Vec3,
    pub hull: Hull,
    pub sway: Sway,
    pub toward_lock_target: Option<Vec3>,
    pub model: Option<InstanceId>,
    pub movement_camera: Option<InstanceId>,
    pub device: Device,
    pub is_player: bool,
    pub takes_input: bool,
}

impl Anchor {
    /// For a node that is not one of our controllers.
    pub fn of_other(node: &Gd<Node3D>) -> Self {
        Self {
            facing: node.get_global_basis().col_c().to_core(),
            up: Vec3::Y,
            hull: Hull::default(),
            sway: Sway::default(),
            toward_lock_target: None,
            model: model_of(&node.clone().upcast()).map(|model| model.instance_id()),
            movement_camera: None,
            device: Device::Any,
            is_player: true,
            takes_input: true,
        }
    }
}

impl RustCharacterController {
    pub fn anchor(&mut self) -> Anchor {
        // The camera, as a child, is ready before its character.
        if !self.is_in_tree {
            self.enter();
        } else if self.ticks == 0 {
            self.take_in_changes();
        }
        Anchor {
            facing: self.character.motion.facing,
            up: self.base().get_up_direction().to_core(),
            hull: self.hull(),
            sway: self.sway,
            toward_lock_target: self.toward_lock_target(),
            model: self.parts.model.as_ref().map(|model| model.node.instance_id_unchecked()),
            movement_camera: alive(&self.movement_camera).map(|camera| camera.instance_id()),
            device: self.device,
            is_player: self.player_controlled,
            takes_input: self.takes_input(),
        }
    }
}

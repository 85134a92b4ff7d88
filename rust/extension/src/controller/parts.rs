//! Finds the controller's collider, model, animator and camera.

use std::rc::Rc;

use godot::prelude::*;
use rust_character_core::character::Speeds;

use super::RustCharacterController;
use super::abilities::Abilities;
use super::hull::Collider;
use super::model::Model;
use crate::animator::{Link, RustCharacterAnimator};
use crate::camera::RustCharacterCamera;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::{alive, children_of_type, model_of};

#[derive(Default)]
pub struct Parts {
    pub are_found: bool,
    /// Whether the animator has a model to play clips on.
    pub is_animated: bool,
    pub collider: Option<Collider>,
    pub model: Option<Model>,
    /// None if there are none. A tick keeps its own handle, as a hook may add or remove abilities.
    pub abilities: Option<Rc<Abilities>>,
    animator: Option<Gd<RustCharacterAnimator>>,
    pub link: Option<Rc<Link>>,
    animator_revision: Option<u32>,
    camera: Option<Gd<RustCharacterCamera>>,
}

impl Parts {
    pub fn animator(&self) -> Option<Gd<RustCharacterAnimator>> {
        alive(&self.animator)
    }

    pub fn camera(&self) -> Option<Gd<RustCharacterCamera>> {
        alive(&self.camera)
    }

    /// None if there is no animator, or it has been freed.
    fn revision(&self) -> Option<u32> {
        let is_alive = self.animator.as_ref().is_some_and(Gd::is_instance_valid);
        self.link.as_ref().filter(|_| is_alive).map(|link| link.revision())
    }
}

impl RustCharacterController {
    pub(super) fn find_camera(&self) -> Option<Gd<RustCharacterCamera>> {
        alive(&self.camera_node).or_else(|| children_of_type(&self.to_gd().upcast()).next())
    }

    pub fn find_animator(&self) -> Option<Gd<RustCharacterAnimator>> {
        alive(&self.animator_node).or_else(|| children_of_type(&self.to_gd().upcast()).next())
    }

    pub(super) fn find_parts(&mut self) {
        let has_lost_model = self.parts.model.as_ref().is_some_and(|model| !model.node.is_instance_valid());
        if self.parts.are_found && self.parts.revision() == self.parts.animator_revision && !has_lost_model {
            return;
        }
        let this = self.to_gd().upcast::<Node>();
        self.parts.are_found = true;
        self.parts.collider = Collider::of(&this);
        self.parts.abilities = Abilities::of(&this).map(Rc::new);
        self.parts.camera = self.find_camera();
        self.parts.animator = self.find_animator();

        let facts = self.parts.animator().and_then(|mut animator| animator.bind_mut().model_facts());
        self.parts.link = self.parts.animator().map(|animator| animator.bind().link());
        self.parts.animator_revision = self.parts.revision();
        self.parts.is_animated = facts.is_some();
        self.clip_speeds = facts.as_ref().map_or_else(Speeds::default, |facts| Speeds {
            walk: facts.walk_speed,
            run: facts.run_speed,
            crouch: facts.crouch_speed,
        });

        let animated = facts.as_ref().map(|facts| facts.model.clone());
        let node = alive(&self.model_node).or(animated).or_else(|| model_of(&this));
        let node = node.filter(|node| node.is_inside_tree() && node.instance_id() != this.instance_id());
        let forward = facts.zip(node.as_ref()).filter(|(facts, _)| facts.model.is_inside_tree()).and_then(
            |(facts, node)| {
                let in_world = (facts.model.get_global_basis() * facts.forward).to_core();
                (node.get_global_basis().to_core().inverse() * in_world).try_normalize()
            },
        );
        self.adopt_model(node, forward.map_or(Vector3::MODEL_FRONT, ToEngine::to_engine));
    }
}

//! Honours what scripts did to the node and its children between ticks.

use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use rust_character_core::movement::TELEPORT_DISTANCE;
use rust_character_core::turn;

use super::RustCharacterController;
use crate::animator::RustCharacterAnimator;
use crate::camera::RustCharacterCamera;
use crate::controller::ability::ScriptedAbility;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::{alive, children_of_type, model_of};

/// How scripts have moved a character other than by its own legs, in all.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Relocations {
    /// Calls of `teleport`.
    pub teleports: u32,
    /// The sum of the jumps of its transform, as when the world's origin is shifted.
    pub shift: glam::DVec3,
}

impl RustCharacterController {
    pub(in crate::controller) fn take_in_changes(&mut self) {
        if self.body.is_in_tree {
            self.take_in_body();
            self.find_children();
            self.take_in_model();
        }
    }

    pub(super) fn take_in_body(&mut self) {
        if self.body.is_undisturbed(&self.character.motion) {
            return;
        }
        self.lod.forbid_repeat();
        self.take_in_transform();
        let velocity = self.finite("velocity", self.base().get_velocity());
        self.character.set_velocity(velocity.unwrap_or(self.character.motion.velocity));
    }

    pub(super) fn take_in_model(&mut self) {
        if let Some(forward) = self.model.take_in_changes(self.character.motion.up) {
            self.face(forward);
        }
    }

    pub(super) fn find_camera(&self) -> Option<Gd<RustCharacterCamera>> {
        alive(&self.camera_node).or_else(|| children_of_type(&self.to_gd().upcast()).next())
    }

    pub fn find_animator(&self) -> Option<Gd<RustCharacterAnimator>> {
        alive(&self.animator_node).or_else(|| children_of_type(&self.to_gd().upcast()).next())
    }

    pub(super) fn find_children(&mut self) {
        if std::mem::replace(&mut self.are_children_found, true)
            && !self.animation.is_outdated()
            && !self.model.is_lost()
        {
            return;
        }
        let this = self.to_gd().upcast::<Node>();
        self.lod.forbid_repeat();
        self.body.collider.measure(&this);
        (self.abilities, self.camera) = (Rc::new(ScriptedAbility::all_of(&this)), self.find_camera());
        let animated = self
            .animation
            .connect(self.find_animator())
            .map(|model| (model.nodes.model.clone(), model.set.rig.forward()));
        if !self.events.is_resimulating() && self.events.pending.is_empty() {
            self.animation.resume_action(&self.character, self.rules(), &self.library);
        }

        let node = alive(&self.model_node)
            .or(animated.as_ref().map(|(node, _)| node.clone()))
            .or_else(|| model_of(&this));
        let node = node.filter(|node| node.is_inside_tree() && node.instance_id() != this.instance_id());
        let forward = animated.filter(|(animated, _)| animated.is_inside_tree()).zip(node.as_ref()).and_then(
            |((animated, forward), node)| {
                (node.get_global_basis().to_core().inverse()
                    * animated.get_global_basis().to_core()
                    * forward)
                    .try_normalize()
            },
        );
        let (forward, motion, is_first) = (
            forward.map_or(Vector3::MODEL_FRONT, ToEngine::to_engine),
            &mut self.character.motion,
            self.body.ticks == 0,
        );
        // The first model gives the character its facing. A later one takes it over.
        if let Some(facing) = self.model.adopt(node, forward, motion.up, is_first).filter(|_| is_first) {
            motion.face(facing);
        }
    }

    pub(super) fn cut_to(&mut self, position: Vec3) {
        self.character.relocate(position);
        self.place_model();
        self.cut();
    }

    /// Tells the camera and the renderer not to show the way to here.
    pub fn cut(&mut self) {
        self.camera_feed.cut();
        self.base_mut().reset_physics_interpolation();
    }

    /// A script turns the character. A first-person view turns with it.
    pub(in crate::controller) fn face(&mut self, direction: Vec3) {
        let motion = &mut self.character.motion;
        let before = motion.facing;
        motion.face(direction);
        self.camera_feed.turn_by(turn::angle_about(motion.up, before, motion.facing));
        self.lod.forbid_repeat();
    }

    fn take_in_transform(&mut self) {
        let now = self.base().get_global_transform();
        let Some(last) = self.body.transform.replace(now) else {
            let motion = &mut self.character.motion;
            (motion.position, motion.up) =
                (now.origin.to_core(), now.basis.col_b().to_core().normalize_or(Vec3::Y));
            let ahead = if self.settings.turn_body { -now.basis.col_c() } else { now.basis.col_c() };
            return motion.face(ahead.to_core());
        };
        if now == last {
            return;
        }
        if !now.is_finite() || now.basis.determinant() == 0.0 {
            self.report(
                "its transform was given NaN, infinity or a scale of 0, which it undid. Check what sets it.",
            );
            self.body.transform = Some(last);
            return self.base_mut().set_global_transform(last);
        }
        if now.basis != last.basis && last.basis.determinant() != 0.0 {
            self.face(
                (now.basis * (last.basis.inverse() * self.character.motion.facing.to_engine())).to_core(),
            );
        }
        self.character.motion.position = now.origin.to_core();
        if now.origin.distance_to(last.origin) > TELEPORT_DISTANCE {
            self.relocations.shift += (now.origin - last.origin).to_core().as_dvec3();
            self.cut_to(now.origin.to_core());
        } else {
            self.character.shift_grip((now.origin - last.origin).to_core());
            // A parent that moves, such as a ship, carries it without a step.
            let parent = self.base().get_parent_node_3d().map(|parent| parent.get_global_transform());
            if std::mem::replace(&mut self.parent_placement, parent) == parent {
                self.outside.add((now.origin - last.origin).to_core());
            }
        }
    }
}

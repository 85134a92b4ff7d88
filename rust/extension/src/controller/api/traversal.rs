//! What traversals need of the engine: the ladders and the water nearby, and the ragdoll.

use godot::prelude::*;
use rust_character_core::animation::runtime::TraversalView;

use super::RustCharacterController;
use crate::controller::ragdoll::Ragdoll;
use crate::{busy, landmarks};

impl RustCharacterController {
    pub(super) fn is_near_landmark(&self) -> bool {
        self.registry.borrow().near(self.character.motion.position, self.body.hull()).next().is_some()
    }

    pub(super) fn read_landmarks(&mut self) {
        if !self.is_near_landmark() {
            return self.landmarks = None;
        }
        let (motion, hull, node) = (self.character.motion, self.body.hull(), self.to_gd().upcast());
        let near = self.registry.borrow().near(motion.position, hull).cloned().collect();
        let found = busy::run_let_go(self, || {
            landmarks::read(near, &node, motion.position + hull.sole, motion.up, hull)
        });
        self.landmarks = Some(found.into());
    }

    pub(super) fn show_traversal(&mut self) {
        let (motion, get_up_time) = (&self.character.motion, self.settings.get_up_time);
        let view = self
            .character
            .traversal
            .and_then(|traversal| traversal.view(motion, self.body.hull(), get_up_time));
        let is_low = self.character.crouched;
        self.animation
            .show_traversal(view.map(|view| TraversalView { ends_low: view.ends_low || is_low, ..view }));
    }

    /// Starts or stops the physical bones as the character says.
    pub(super) fn match_ragdoll(&mut self) {
        let is_wanted = self.character.is_ragdoll();
        if is_wanted == self.ragdoll.is_some() || self.events.is_resimulating() || !self.body.has_space {
            return;
        }
        if let Some(ragdoll) = self.ragdoll.take() {
            self.show_traversal();
            return self.animation.rise_from(&ragdoll.stop());
        }
        let (motion, gravity_scale, mask) =
            (self.character.motion, self.settings.gravity_scale, self.base().get_collision_mask());
        let model = self.animation.posed_model();
        // A script that hears of the new nodes must not start another.
        self.ragdoll = Some(Box::default());
        let ragdoll = busy::run_let_go(self, || {
            Ragdoll::start(model, mask, gravity_scale, motion.world_velocity(), motion.up)
        });
        self.ragdoll = Some(ragdoll.into());
    }

    /// Once in each tick that is shown.
    pub(super) fn follow_with_ragdoll(&mut self, dt: f32) {
        if let Some(ragdoll) = &mut self.ragdoll {
            let motion = &self.character.motion;
            let velocity = motion.world_velocity();
            if !ragdoll.follow(motion.position + self.body.hull().sole, velocity, motion.up, dt) {
                self.drop_ragdoll();
            }
        }
        self.match_ragdoll();
    }

    /// With no blend.
    pub(super) fn drop_ragdoll(&mut self) {
        self.ragdoll.take().into_iter().for_each(|ragdoll| _ = ragdoll.stop());
    }
}

//! The animator's turn in each frame. It runs on notifications, which a user's script cannot displace.

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationRootNode, Engine, IAnimationTree};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::RustCharacterAnimator;
use super::stage::Stage;
use crate::busy::Busy;

/// A script that adds the model has this many seconds to do so before its absence is reported.
const MODEL_GRACE: f32 = 0.25;
const EDITOR_CHECK_FRAMES: u64 = 30;

#[godot_api]
impl IAnimationTree for RustCharacterAnimator {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.setup_problems.iter().map(|problem| GString::from(&format!("Set-up: {problem}"))).collect()
    }

    fn on_notification(&mut self, what: NodeNotification) {
        let _busy = Busy::notified(self, what);
        match what {
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => self.wake(),
            NodeNotification::PROCESS if self.is_in_editor => self.check_in_editor(),
            NodeNotification::INTERNAL_PROCESS if !self.is_in_editor => {
                let dt = self.time_of_turn();
                self.aim_held_item();
                self.draw_frame(dt);
                self.place_held_item();
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.feel_ground(),
            // A camera may still move while the character is frozen.
            NodeNotification::PAUSED | NodeNotification::DISABLED => self.catch_up(),
            NodeNotification::UNPAUSED | NodeNotification::ENABLED => {
                self.stage.iter_mut().for_each(Stage::give_up_pose)
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if self.is_in_editor {
            self.tidy_in_editor(property);
        }
    }

    #[func(gd_self)]
    fn on_get(mut this: Gd<Self>, property: StringName) -> Option<Variant> {
        if property.begins_with("parameters/") {
            this.bind_mut().wake_tree();
        }
        None
    }
}

impl RustCharacterAnimator {
    fn enter(&mut self) {
        self.link.stale.set();
        self.is_in_editor = Engine::singleton().is_editor_hint();
        if self.is_in_editor {
            self.base_mut().set_process(true);
            // An empty root quiets the engine's warning, and leaves nothing of the graph in the saved scene.
            if self.base().get_tree_root().is_none() {
                self.base_mut().set_tree_root(&AnimationRootNode::new_gd());
            }
            return;
        }
        // In this mode the engine leaves the internal turn to us, whatever a script does with `set_process`.
        self.base_mut().set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        self.base_mut().set_process_internal(true);
        // A character that is added late in a frame must not be drawn in its rest pose.
        self.restage();
        self.pose(0.0, None);
        self.frames_to_review = 0;
    }

    fn check_in_editor(&mut self) {
        if !Engine::singleton().get_process_frames().is_multiple_of(EDITOR_CHECK_FRAMES) {
            return;
        }
        let shown = std::mem::take(&mut self.shown_problems);
        self.link.stale.set();
        self.refresh();
        self.shown_problems = self.setup_problems.clone();
        if shown != self.shown_problems {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn draw_frame(&mut self, dt: f32) {
        let setup = self.setup.as_ref();
        let placement = setup.and_then(|setup| setup.placement_unless(&self.link.stale));
        if setup.zip(placement).is_none_or(|(setup, placement)| setup.is_rescaled(&placement)) {
            if placement.is_some() {
                self.link.stale.set();
            }
            self.refresh();
        }
        let is_restaged = self.staged_setup != self.link.setups.get();
        if is_restaged {
            self.restage();
        }
        self.report_setup(dt);
        if self.base().is_active() {
            self.pose(dt, placement.filter(|_| !is_restaged).map(|placement| placement.origin));
        } else {
            self.catch_up();
            self.stage.iter_mut().for_each(Stage::give_up_pose);
        }
    }

    fn report_setup(&mut self, dt: f32) {
        if self.lacks_model {
            // The gap between one model and the next is no mistake.
            self.seconds_without_model += dt;
            if self.seconds_without_model < MODEL_GRACE || self.reported_setup.is_some() {
                return;
            }
        } else if self.setup.is_some() && self.reported_setup == Some(self.link.setups.get()) {
            return;
        }
        self.reported_setup = Some(self.link.setups.get());
        for problem in self.setup_problems.clone() {
            self.report(problem);
        }
    }
}

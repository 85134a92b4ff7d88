//! The animator's turn in each frame. It runs on notifications, which a user's script cannot displace.

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationRootNode, AnimationTree, Engine, IAnimationTree};
use godot::prelude::*;

use super::RustCharacterAnimator;

/// A script that adds the model has this many seconds to do so before its absence is reported.
const MODEL_GRACE: f32 = 0.25;

#[godot_api]
impl IAnimationTree for RustCharacterAnimator {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::PROCESS if !Engine::singleton().is_editor_hint() => {
                let dt = self.base().get_process_delta_time() as f32;
                self.draw_frame(dt);
            }
            _ => {}
        }
    }
}

impl RustCharacterAnimator {
    fn enter(&mut self) {
        self.stale.set();
        if Engine::singleton().is_editor_hint() {
            // An empty root quiets the engine's warning, and leaves nothing of the graph in the saved scene.
            if self.base().get_tree_root().is_none() {
                self.base_mut().set_tree_root(&AnimationRootNode::new_gd());
            }
            return;
        }
        self.base_mut().set_process(true);
        // A character that is added late in a frame must not be drawn in its rest pose.
        self.restage();
        self.pose(0.0);
    }

    fn draw_frame(&mut self, dt: f32) {
        if self.setup.as_ref().is_some_and(|setup| setup.model.is_alive() && setup.is_rescaled()) {
            self.stale.set();
        }
        self.refresh();
        if self.staged_revision != self.revision {
            self.restage();
        }
        self.report_setup(dt);
        if self.base().is_active() {
            self.pose(dt);
        }
    }

    fn report_setup(&mut self, dt: f32) {
        if self.lacks_model {
            // The gap between one model and the next is no mistake.
            self.seconds_without_model += dt;
            if self.seconds_without_model < MODEL_GRACE || self.reported_revision.is_some() {
                return;
            }
        } else if self.setup.is_some() && self.reported_revision == Some(self.revision) {
            return;
        }
        self.reported_revision = Some(self.revision);
        for problem in self.setup_problems.clone() {
            self.report(problem);
        }
    }

    fn pose(&mut self, dt: f32) {
        let mut tree = self.to_gd().upcast::<AnimationTree>();
        let is_current = self.staged_revision == self.revision;
        let (Some(setup), Some(stage), true) = (&self.setup, &mut self.stage, is_current) else { return };
        let velocity = self.velocity / setup.scale;
        self.playback.advance(&setup.prepared.analysis, setup.stances(), setup.stance, velocity, dt);
        stage.graph.show(&mut tree, &self.playback, &setup.prepared, &setup.model, dt);
        self.base_mut().advance(dt.into());
    }
}

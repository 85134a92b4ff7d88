//! The animator's turn in each frame. It runs on notifications, which a user's script cannot displace.

use std::rc::Rc;

use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationRootNode, AnimationTree, Engine, IAnimationTree};
use godot::prelude::*;
use rust_character_core::animation::{LookLimits, PostureInput};

use super::RustCharacterAnimator;
use super::poser::Poser;

/// A script that adds the model has this many seconds to do so before its absence is reported.
const MODEL_GRACE: f32 = 0.25;
const EDITOR_CHECK_FRAMES: u64 = 30;

#[godot_api]
impl IAnimationTree for RustCharacterAnimator {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.setup_problems.iter().map(|problem| GString::from(&format!("Set-up: {problem}"))).collect()
    }

    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::PROCESS if self.is_in_editor => self.check_in_editor(),
            NodeNotification::PROCESS => {
                let dt = self.base().get_process_delta_time() as f32;
                self.draw_frame(dt);
            }
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.feel_ground(),
            _ => {}
        }
    }
}

impl RustCharacterAnimator {
    fn enter(&mut self) {
        self.stale.set();
        self.base_mut().set_process(true);
        self.is_in_editor = Engine::singleton().is_editor_hint();
        if self.is_in_editor {
            // An empty root quiets the engine's warning, and leaves nothing of the graph in the saved scene.
            if self.base().get_tree_root().is_none() {
                self.base_mut().set_tree_root(&AnimationRootNode::new_gd());
            }
            return;
        }
        // A character that is added late in a frame must not be drawn in its rest pose.
        self.restage();
        self.pose(0.0);
    }

    fn check_in_editor(&mut self) {
        if !Engine::singleton().get_process_frames().is_multiple_of(EDITOR_CHECK_FRAMES) {
            return;
        }
        let shown = std::mem::take(&mut self.shown_problems);
        self.stale.set();
        self.refresh();
        self.shown_problems = self.setup_problems.clone();
        if shown != self.shown_problems {
            self.base_mut().update_configuration_warnings();
        }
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
        if let Some(setup) = self
            .setup
            .as_ref()
            .filter(|setup| setup.prepared.has_unpublished_actions() && setup.model.is_alive())
        {
            let (prepared, model) = (setup.prepared.clone(), setup.model.clone());
            let _scripts_may_run = self.base_mut();
            prepared.publish_actions(&model);
        }
        let mut tree = self.to_gd().upcast::<AnimationTree>();
        let is_current = self.staged_revision == self.revision;
        let (Some(setup), Some(stage), true) = (&self.setup, &mut self.stage, is_current) else { return };
        let velocity = self.velocity / setup.scale;
        let step =
            self.playback.advance(&setup.prepared.analysis, setup.stances(), setup.stance, velocity, dt);
        stage.graph.show(&mut tree, &self.playback, &setup.prepared, &setup.model, dt);
        stage.poser.iter_mut().for_each(Poser::undo);
        self.base_mut().advance(dt.into());
        self.adjust_pose(dt);

        self.step = step.filter(|_| tree.has_connections("footstep")).or(self.step);
        // The internal tick is ours alone, whatever a script does with `set_physics_process`.
        if (self.foot_ik || self.step.is_some()) && !tree.is_physics_processing_internal() {
            tree.set_physics_process_internal(true);
        }
    }

    fn adjust_pose(&mut self, dt: f32) {
        let look_point = self.look_ik.then(|| self.look_point()).flatten();
        let (Some(setup), Some(stage)) = (&self.setup, &mut self.stage) else { return };
        let input = PostureInput {
            playback: &self.playback,
            stance: &setup.stances()[self.playback.stance],
            speed: self.velocity.length() / setup.scale,
            turning: self.turn_rate * self.velocity.y,
            look_target: look_point
                .filter(|_| setup.model.is_alive())
                .and_then(|point| setup.to_model(point)),
            look_limits: LookLimits { yaw: self.look_yaw_limit, pitch: self.look_pitch_limit },
            ground: self.ground,
        };
        self.posture.advance(&setup.prepared.analysis.rig, &input, dt);
        if (self.foot_ik || !self.posture.is_neutral())
            && Rc::ptr_eq(&stage.prepared, &setup.prepared)
            && stage.model.is_alive()
        {
            let poser = stage.poser.get_or_insert_with(|| Poser::new(&stage.model.node, &stage.prepared));
            poser.apply(&stage.prepared, &mut self.posture);
        }
    }

    fn look_point(&self) -> Option<Vector3> {
        let target = || self.get_look_target().filter(|target| target.is_inside_tree());
        self.looked_at_point.or_else(|| Some(target()?.get_global_position()))
    }
}

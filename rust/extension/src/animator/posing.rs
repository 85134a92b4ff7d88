//! Advances the playback, and decides whether the model is posed in this frame, and by what.

use std::rc::Rc;

use godot::classes::AnimationTree;
use godot::prelude::*;
use rust_character_core::animation::{LookLimits, PostureInput};
use rust_character_core::detail::{Detail, Sight};

use super::RustCharacterAnimator;
use super::graph::GraphDriver;
use super::last_look::{self, Skipped};
use super::setup::Setup;
use super::stage::Stage;
use crate::convert::ToCore;
use crate::detail;

/// Nothing announces a connection to the tree's signals, or a script's write to a bone. This often, in frames, the
/// one is looked for and the other undone.
const REVIEW_FRAMES: u32 = 32;
const TREE_SIGNALS: [&str; 3] = ["mixer_applied", "animation_started", "animation_finished"];

impl RustCharacterAnimator {
    /// `feet` is where the model is in the world. Without it, the model is posed whoever sees it.
    pub(super) fn pose(&mut self, dt: f32, feet: Option<Vector3>) {
        self.take_feed();
        self.publish_actions();
        let is_current = self.staged_revision == self.revision;
        let (Some(setup), Some(stage), true) = (&self.setup, &mut self.stage, is_current) else { return };
        let velocity = self.velocity / setup.scale;
        let step =
            self.playback.advance(&setup.prepared.analysis, setup.stances(), setup.stance, velocity, dt);
        let has_other_tracks = stage.has_other_tracks(&self.playback);

        // An action's hitboxes and sockets are part of the game, seen or not.
        let may_skip = self.lod_enabled && !self.is_full_quality && !self.playback.is_acting();
        let height = setup.height();
        let sight = feet
            .filter(|_| may_skip)
            .map_or(Sight::FULL, |feet| detail::sight_at(&setup.model.node, feet.to_core(), height));
        let is_due = self.pacer.is_due(sight, dt);
        let step = step.filter(|_| self.base().has_connections(&self.footstep_signal));
        self.step = step.or(self.step);
        // The internal tick is ours alone, whatever a script does with `set_physics_process`.
        if (self.places_feet() || self.step.is_some()) && !self.base().is_physics_processing_internal() {
            self.base_mut().set_physics_process_internal(true);
        }
        self.advance_posture(dt);

        self.review();
        if self.always_run_tree || self.is_tree_watched || has_other_tracks {
            return self.run_tree(dt);
        }
        let Some(stage) = &mut self.stage else { return };
        stage.stop_tree();
        stage.is_behind = true;
        if is_due || step.is_some() {
            self.show_tables();
        } else {
            let model = stage.model.node.clone();
            last_look::add(Skipped { animator: self.base().instance_id_unchecked(), model, height, sight });
        }
    }

    /// Brings a pose that level of detail has left behind up to date, sockets included.
    pub(super) fn catch_up(&mut self) {
        let is_current = |stage: &&Stage| {
            self.setup.as_ref().is_some_and(|setup| Rc::ptr_eq(&setup.prepared, &stage.prepared))
        };
        if self
            .stage
            .as_ref()
            .filter(is_current)
            .is_some_and(|stage| stage.is_behind && stage.model.is_alive())
        {
            self.show_tables();
            self.stage.iter().for_each(Stage::place_sockets);
        }
    }

    /// Runs the tree from now on, starting at once, so that a script that reads it finds it up to date.
    pub(super) fn wake_tree(&mut self) {
        if self.is_driving_tree {
            return;
        }
        let was_wanted = std::mem::replace(&mut self.is_tree_watched, true);
        let is_asleep =
            self.stage.as_ref().is_some_and(|stage| !stage.is_tree_running() && stage.model.is_alive());
        if !was_wanted && is_asleep && self.staged_revision == self.revision && self.base().is_inside_tree() {
            self.publish_actions();
            self.run_tree(0.0);
        }
    }

    pub(super) fn places_feet(&self) -> bool {
        self.foot_ik && self.pacer.sight().detail == Detail::Near
    }

    fn review(&mut self) {
        if self.frames_to_review == 0 {
            self.frames_to_review = REVIEW_FRAMES;
            let has_listener = TREE_SIGNALS.iter().any(|&signal| self.base().has_connections(signal));
            self.is_tree_watched |= has_listener;
            self.stage.iter_mut().for_each(Stage::give_up_pose);
        }
        self.frames_to_review -= 1;
    }

    fn publish_actions(&mut self) {
        let has_new = |setup: &&Setup| setup.prepared.has_unpublished_actions() && setup.model.is_alive();
        if let Some(setup) = self.setup.as_ref().filter(has_new) {
            let (prepared, model) = (setup.prepared.clone(), setup.model.clone());
            let _scripts_may_run = self.base_mut();
            prepared.publish_actions(&model);
        }
    }

    fn has_posture(&self) -> bool {
        self.places_feet() || !self.posture.is_neutral()
    }

    fn show_tables(&mut self) {
        let has_posture = self.has_posture();
        if let Some(stage) = &mut self.stage {
            stage.show_tables(&self.playback, has_posture.then_some(&mut self.posture));
        }
    }

    fn run_tree(&mut self, dt: f32) {
        let mut tree = self.to_gd().upcast::<AnimationTree>();
        self.is_driving_tree = true;
        if let Some(prepared) =
            self.stage.as_ref().filter(|stage| !stage.is_tree_running()).map(|stage| stage.prepared.clone())
        {
            let driver = {
                let mut tree_now = self.base_mut();
                // The tree's first frame restarts everything in it, so it is spent before anything is asked of it.
                tree_now.advance(0.0);
                GraphDriver::new(&tree, &prepared)
            };
            if let Some(stage) = &mut self.stage {
                stage.start_tree(driver);
            }
        }
        if let Some(stage) = self.stage.as_mut().filter(|stage| stage.model.is_alive()) {
            stage.before_tree(&mut tree, &self.playback, dt);
            self.base_mut().advance(dt.into());
        }
        self.is_driving_tree = false;

        // A script may have changed the model meanwhile.
        let has_posture = self.has_posture();
        let (Some(setup), Some(stage)) = (&self.setup, &mut self.stage) else { return };
        if Rc::ptr_eq(&stage.prepared, &setup.prepared) && stage.model.is_alive() {
            stage.is_behind = false;
            stage.after_tree(&self.playback, has_posture.then_some(&mut self.posture));
        }
    }

    fn advance_posture(&mut self, dt: f32) {
        let looks = self.look_ik && self.pacer.sight().detail == Detail::Near;
        let look_point = looks.then(|| self.look_point()).flatten();
        let Some(setup) = &self.setup else { return };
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
    }

    fn look_point(&self) -> Option<Vector3> {
        let target = || self.get_look_target().filter(|target| target.is_inside_tree());
        self.looked_at_point.or_else(|| Some(target()?.get_global_position()))
    }
}

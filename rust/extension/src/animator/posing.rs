//! Advances the playback, and decides whether the model is posed in this frame, and by what.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::AnimationTree;
use godot::classes::notify::Skeleton3DNotification;
use godot::prelude::*;
use rust_character_core::animation::{LookLimits, Surroundings};
use rust_character_core::detail::{Detail, Sight};

use super::RustCharacterAnimator;
use super::graph::GraphDriver;
use super::last_look::{self, Skipped};
use super::live::Live;
use super::setup::Setup;
use super::stage::Stage;
use crate::busy;
use crate::convert::ToCore;
use crate::detail;

/// Nothing announces a connection to the tree's signals, or a script's write to a bone. This often, in frames, the
/// one is looked for and the other undone.
pub const REVIEW_FRAMES: u32 = 32;
/// The tree runs on for this many reviews after a parameter is read. `duplicate` reads them all, once.
const REVIEWS_AFTER_READ: u8 = 4;
const TREE_SIGNALS: [&str; 3] = ["mixer_applied", "animation_started", "animation_finished"];

impl RustCharacterAnimator {
    /// `feet` is where the model is in the world. Without it, the model is posed whoever sees it.
    pub(super) fn pose(&mut self, dt: f32, feet: Option<Vector3>) {
        self.publish_actions();
        let surroundings = self.surroundings();
        let is_current = self.staged_setup == self.link.setups.get();
        let (Some(setup), Some(stage), true) = (&self.setup, &mut self.stage, is_current) else { return };
        let mut live = self.live.borrow_mut();
        live.follow(&self.link);
        let step = live.advance(setup, &surroundings, dt);
        let has_other_tracks = stage.has_other_tracks(&live.playback);
        // An action's hitboxes and sockets are part of the game, seen or not.
        let may_skip = self.lod_enabled && !live.movement.is_full_quality && !live.playback.is_acting();
        drop(live);

        let feet = feet.filter(|_| may_skip).map(ToCore::to_core);
        let sight =
            feet.map_or(Sight::FULL, |feet| detail::sight_at(&setup.model.node, feet, setup.height()));
        let is_due = self.pacer.is_due(sight, dt);
        let step = step.filter(|_| self.base().has_connections(&self.footstep_signal));
        step.into_iter().for_each(|side| self.await_footfall(side));
        if self.places_feet() {
            self.feel_ground_next_tick();
        }
        if self.frames_to_review == 0 {
            self.review();
        }
        self.frames_to_review -= 1;

        if self.always_run_tree || self.is_tree_watched || has_other_tracks {
            return self.run_tree(dt);
        }
        self.stage.iter_mut().for_each(Stage::stop_tree);
        match feet.filter(|_| !is_due && step.is_none()) {
            Some(feet) => self.skip_pose(feet, sight),
            None => self.show_tables(),
        }
    }

    fn skip_pose(&mut self, feet: Vec3, sight: Sight) {
        let (Some(setup), Some(stage)) = (&self.setup, &mut self.stage) else { return };
        stage.is_behind = true;
        if sight.detail == Detail::Unseen && self.held.is_none() {
            return self.doze(setup.clone(), feet);
        }
        let (model, height) = (setup.model.node.clone(), setup.height());
        last_look::add(Skipped { animator: self.base().instance_id_unchecked(), model, height, sight });
    }

    /// Brings a pose that level of detail has left behind up to date, sockets included.
    pub(super) fn catch_up(&mut self) {
        self.wake();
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

    /// For when the skeletons have had their update in this frame, and would be drawn with the old pose.
    pub(super) fn catch_up_late(&mut self) {
        self.catch_up();
        let skeletons: Vec<_> = self.stage.iter().flat_map(Stage::skeletons).cloned().collect();
        let _let_go = busy::let_go(self);
        for mut skeleton in skeletons.into_iter().filter(Gd::is_instance_valid) {
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }

    /// Runs the tree for a while, starting at once, so that a script that reads it finds it up to date.
    pub(super) fn wake_tree(&mut self) {
        if self.is_driving_tree {
            return;
        }
        self.wake();
        self.reviews_watched = REVIEWS_AFTER_READ;
        let was_wanted = std::mem::replace(&mut self.is_tree_watched, true);
        let is_asleep =
            self.stage.as_ref().is_some_and(|stage| !stage.is_tree_running() && stage.model.is_alive());
        if !was_wanted
            && is_asleep
            && self.staged_setup == self.link.setups.get()
            && self.base().is_inside_tree()
        {
            self.publish_actions();
            self.run_tree(0.0);
        }
    }

    pub(super) fn places_feet(&self) -> bool {
        self.foot_ik && self.pacer.sight().detail == Detail::Near
    }

    pub(super) fn review(&mut self) {
        self.frames_to_review = REVIEW_FRAMES;
        let has_listener = TREE_SIGNALS.iter().any(|&signal| self.base().has_connections(signal));
        self.reviews_watched = self.reviews_watched.saturating_sub(1);
        self.is_tree_watched = has_listener
            || self.reviews_watched > 0
            || self.stage.as_ref().is_some_and(Stage::is_playback_held);
        self.stage.iter_mut().for_each(Stage::give_up_pose);
    }

    fn publish_actions(&mut self) {
        let has_new = |setup: &&Rc<Setup>| setup.prepared.has_unpublished_actions() && setup.model.is_alive();
        if let Some(setup) = self.setup.as_ref().filter(has_new) {
            let (prepared, model) = (setup.prepared.clone(), setup.model.clone());
            let _let_go = busy::let_go(self);
            prepared.publish_actions(&model);
        }
    }

    pub(super) fn show_tables(&mut self) {
        let places_feet = self.places_feet();
        if let Some(stage) = &mut self.stage {
            let Live { playback, posture, .. } = &mut *self.live.borrow_mut();
            stage.show_tables(playback, (places_feet || !posture.is_neutral()).then_some(posture));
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
            stage.before_tree(&mut tree, &self.live.borrow().playback, dt);
            self.base_mut().advance(dt.into());
        }
        self.is_driving_tree = false;

        // A script may have changed the model meanwhile.
        let places_feet = self.places_feet();
        let (Some(setup), Some(stage)) = (&self.setup, &mut self.stage) else { return };
        if Rc::ptr_eq(&stage.prepared, &setup.prepared) && stage.model.is_alive() {
            stage.is_behind = false;
            let Live { playback, posture, .. } = &mut *self.live.borrow_mut();
            stage.after_tree(playback, (places_feet || !posture.is_neutral()).then_some(posture));
        }
    }

    fn surroundings(&self) -> Surroundings {
        let looks = self.look_ik && self.pacer.sight().detail == Detail::Near;
        let setup = self.setup.as_ref().filter(|setup| looks && setup.model.is_alive());
        Surroundings {
            look_target: setup.and_then(|setup| setup.to_model(self.look_point()?)),
            look_limits: LookLimits { yaw: self.look_yaw_limit, pitch: self.look_pitch_limit },
            ground: self.ground,
        }
    }

    fn look_point(&self) -> Option<Vector3> {
        let target = || self.get_look_target().filter(|target| target.is_inside_tree());
        self.looked_at_point.or_else(|| Some(target()?.get_global_position()))
    }
}

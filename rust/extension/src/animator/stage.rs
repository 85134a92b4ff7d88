//! What plays on one instance of a model: the shared tables, or the tree when only it will do.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::skeleton_3d::ModifierCallbackModeProcess;
use godot::classes::{AnimationMixer, AnimationTree, BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::{Playback, Pose, Posture, State, Trs};

use super::graph::GraphDriver;
use super::joints::Handle;
use super::model::Model;
use super::poser::Poser;
use super::prepared::Prepared;
use super::writer::PoseWriter;
use crate::discovery::{children_of_type, first_in};

/// The tree cannot start in the middle of a fade, so the tables show until it has had this many steady frames.
const HANDOVER_FRAMES: u8 = 3;
/// The tree runs on for this many frames after an action that needed it, to fire its last keys and reset its tracks.
const WIND_DOWN_FRAMES: u8 = 3;

thread_local! {
    /// One buffer for all characters stays in the processor's cache.
    static LOCALS: RefCell<Vec<Trs>> = const { RefCell::new(Vec::new()) };
}

pub struct Stage {
    pub model: Model,
    pub prepared: Rc<Prepared>,
    /// Whether the model's pose is older than the playback.
    pub is_behind: bool,
    writer: PoseWriter,
    tree_run: Option<Box<TreeRun>>,
    frames_of_tree_left: u8,
    idle_skeleton: Option<IdleSkeleton>,
    _silenced: Vec<Silenced>,
}

/// A stretch of frames in which the tree runs.
struct TreeRun {
    driver: GraphDriver,
    /// Made when a posture first needs it.
    poser: Option<Poser>,
    handover_frames: u8,
}

/// The model's own AnimationPlayer, or a tree that was left on it, would fight the animator. It is off while that plays.
struct Silenced(Gd<AnimationMixer>);

impl Silenced {
    fn new(mut mixer: Gd<AnimationMixer>) -> Self {
        mixer.set_active(false);
        Self(mixer)
    }
}

impl Drop for Silenced {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            self.0.set_active(true);
        }
    }
}

/// A skeleton goes over all its bones in every frame for the sake of its modifiers, even if it has none. This one
/// does so only when it is posed.
struct IdleSkeleton(Gd<Skeleton3D>);

impl IdleSkeleton {
    fn new(mut skeleton: Gd<Skeleton3D>) -> Option<Self> {
        let is_modified = children_of_type::<Node>(&skeleton.clone().upcast())
            .any(|child| child.is_class("SkeletonModifier3D") || child.is_class("PhysicalBone3D"));
        (!is_modified).then(|| {
            skeleton.set_process_internal(false);
            Self(skeleton)
        })
    }
}

impl Drop for IdleSkeleton {
    fn drop(&mut self) {
        if self.0.is_instance_valid() {
            let mode = self.0.get_modifier_callback_mode_process();
            self.0.set_process_internal(mode == ModifierCallbackModeProcess::IDLE);
        }
    }
}

impl Stage {
    pub fn new(tree: &mut Gd<AnimationTree>, model: Model, prepared: Rc<Prepared>) -> Self {
        let trees = model.rival_trees().into_iter().map(Gd::upcast);
        let silenced = trees.chain([model.player.clone().upcast()]).map(Silenced::new).collect();
        // The prepared clips leave out what stays at rest, so nothing may be left posed from before.
        if !model.player.get_assigned_animation().is_empty() {
            put_to_rest(&model, &prepared);
        }
        prepared.graph.install(tree, &prepared.library);
        Self {
            writer: PoseWriter::new(&model.node, &prepared),
            model,
            prepared,
            is_behind: true,
            tree_run: None,
            frames_of_tree_left: 0,
            idle_skeleton: None,
            _silenced: silenced,
        }
    }

    /// For when the skeleton's children may have changed.
    pub fn look_for_modifiers(&mut self) {
        self.idle_skeleton = None;
        self.idle_skeleton = first_in(&self.model.node.clone().upcast()).and_then(IdleSkeleton::new);
    }

    /// Whether a clip that plays in this frame has tracks that move no joint. Those are the tree's to play.
    pub fn has_other_tracks(&mut self, playback: &Playback) -> bool {
        let needs_tree = self.prepared.has_other_tracks(playback);
        self.frames_of_tree_left =
            if needs_tree { WIND_DOWN_FRAMES + 1 } else { self.frames_of_tree_left.saturating_sub(1) };
        self.frames_of_tree_left > 0
    }

    /// For when something else may pose the model: nothing is owed to it, and its next pose is written in full.
    pub fn give_up_pose(&mut self) {
        self.is_behind = false;
        self.writer.forget(&self.prepared);
    }

    pub fn is_tree_running(&self) -> bool {
        self.tree_run.is_some()
    }

    pub fn is_playback_held(&self) -> bool {
        self.tree_run.as_ref().is_some_and(|run| run.driver.states.is_playback_held())
    }

    pub fn stop_tree(&mut self) {
        if let Some(mut run) = self.tree_run.take() {
            run.poser.iter_mut().for_each(Poser::undo);
            self.writer.forget(&self.prepared);
        }
    }

    pub fn start_tree(&mut self, driver: GraphDriver) {
        self.tree_run = Some(Box::new(TreeRun { driver, poser: None, handover_frames: HANDOVER_FRAMES }));
    }

    pub fn before_tree(&mut self, tree: &mut Gd<AnimationTree>, playback: &Playback, dt: f32) {
        if let Some(run) = &mut self.tree_run {
            run.driver.show(tree, playback, &self.prepared, &self.model, dt);
            run.poser.iter_mut().for_each(Poser::undo);
        }
    }

    pub fn after_tree(&mut self, playback: &Playback, posture: Option<&mut Posture>) {
        let Some(mut run) = self.tree_run.take() else { return };
        if run.handover_frames > 0 {
            let is_steady = playback.crossfade.is_steady_in(State::Move) && playback.stance_fade_left == 0.0;
            run.handover_frames = if is_steady { run.handover_frames - 1 } else { HANDOVER_FRAMES };
            self.writer.forget(&self.prepared);
            self.show_tables(playback, None);
        }
        if let Some(posture) = posture {
            let holds = !posture.hold.is_idle();
            run.poser.take_if(|poser| poser.holds != holds);
            let poser = run.poser.get_or_insert_with(|| Poser::new(&self.model.node, &self.prepared, holds));
            poser.apply(&self.prepared, posture);
        }
        self.tree_run = Some(run);
    }

    pub fn show_tables(&mut self, playback: &Playback, posture: Option<&mut Posture>) {
        let Prepared { joints, analysis, tables, .. } = &*self.prepared;
        let mut pose = Pose { skeleton: &joints.skeleton, locals: LOCALS.take() };
        tables.borrow().pose(playback, &mut pose.locals);
        if let Some(posture) = posture {
            posture.apply(&analysis.rig, &mut pose);
        }
        self.writer.write(&self.model.node, &self.prepared, &pose.locals);
        LOCALS.set(pose.locals);
        self.is_behind = false;
    }

    pub fn skeletons(&self) -> impl Iterator<Item = &Gd<Skeleton3D>> {
        self.writer.skeletons()
    }

    /// Moves the sockets to their bones now. The skeleton would do it only once the running scripts are done.
    pub fn place_sockets(&self) {
        for skeleton in self.skeletons() {
            children_of_type::<BoneAttachment3D>(&skeleton.clone().upcast())
                .filter(|socket| !socket.get_override_pose())
                .for_each(|mut socket| socket.on_skeleton_update());
        }
    }
}

pub fn put_to_rest(model: &Model, prepared: &Prepared) {
    let joints = prepared.joints.skeleton.joints.iter().zip(&prepared.joints.addresses);
    for (joint, address) in joints.filter(|(joint, _)| joint.is_body) {
        if let Some(mut handle) = Handle::find(&model.node, address) {
            handle.set_local(joint.rest);
        }
    }
}

//! An animator's parts, and what can be asked of them. None of these methods emits a signal or runs a script.

use std::cell::RefCell;
use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::classes::AnimationTree;
use godot::prelude::*;
use rust_character_core::animation::import::{CROUCHED, STANDING};
use rust_character_core::animation::rig::{Pose, Trs};
use rust_character_core::animation::runtime::{
    AnimEvent, AnimInput, AnimState, ClipId, Handover, MotionState, Playback, Sample, blend,
};
use rust_character_core::snapshot::{Overlay, SavedLayer};

use super::binding::SkeletonBinding;
use super::feet::GroundProbe;
use super::gaze::Gaze;
use super::graph::{GraphDemand, GraphPlayer};
use super::hands::HandTargets;
use super::held::HeldItem;
use super::instance::ModelInstance;
use super::layers::ScriptLayers;
use super::loader::ModelLoader;
use super::lod::PoseLod;
use super::tracks::TrackPlayer;
use super::traversal::TraversalViews;
use crate::problems::Problems;
use crate::world;

/// The node, its controller and the scheduler all hold it, as borrowing a node costs system calls. It is never
/// borrowed while a script runs.
pub type SharedAnimator = Rc<RefCell<Animator>>;

#[derive(Clone, Copy, Default)]
pub struct Movement {
    /// In the facing frame, in metres per second.
    pub velocity: Vec2,
    pub turn_rate: f32,
    /// Posed in every frame, whatever `lod_enabled` says.
    pub is_full_quality: bool,
    /// In a hit-stop.
    pub is_frozen: bool,
}

/// One set of buffers for all characters stays in the processor's cache.
#[derive(Default)]
pub(super) struct Scratch {
    pub samples: Vec<Sample>,
    pub locals: Vec<Trs>,
}

/// The tree's turn at posing.
pub(super) struct GraphRun {
    pub player: GraphPlayer,
    /// The tree's last pose, if it was then changed. The tree writes only what its clips move, so changes would add up.
    pub unfinished: Option<Vec<Trs>>,
}

pub struct Animator {
    pub movement: Movement,
    pub state: AnimState,
    pub(super) node: Gd<AnimationTree>,
    /// In the tree of a running game, and not paused.
    pub(super) is_running: bool,
    /// The stance that a script asked for. A controller's crouch wins while it lasts.
    pub(super) stance: StringName,
    is_crouched: bool,
    /// Of the one that plays.
    stance_index: usize,
    pub(super) layers: ScriptLayers,
    pub(super) hands: HandTargets,
    pub(super) traversal: TraversalViews,
    pub(super) handover: Option<Box<Handover>>,
    pub(super) loader: ModelLoader,
    pub(super) binding: Option<SkeletonBinding>,
    /// The load that `binding` was last checked against.
    pub(super) bound_load: Option<u32>,
    pub(super) lod: PoseLod,
    pub(super) graph_demand: GraphDemand,
    pub(super) graph_run: Option<Box<GraphRun>>,
    pub(super) tracks: TrackPlayer,
    pub(super) events: Vec<AnimEvent>,
    pub(super) feet: GroundProbe,
    pub(super) gaze: Gaze,
    pub(super) held: Option<Box<HeldItem>>,
    problems: Problems,
}

impl Animator {
    pub(super) fn new(node: Gd<AnimationTree>) -> Self {
        let (movement, state, loader, binding, bound_load, lod, graph_demand, graph_run) = Default::default();
        let (tracks, events, feet, gaze, held, problems) = Default::default();
        let (is_running, is_crouched, stance_index, layers, hands, handover) = Default::default();
        Self {
            movement,
            state,
            node,
            is_running,
            stance: STANDING.into(),
            is_crouched,
            stance_index,
            layers,
            hands,
            traversal: None,
            handover,
            loader,
            binding,
            bound_load,
            lod,
            graph_demand,
            graph_run,
            tracks,
            events,
            feet,
            gaze,
            held,
            problems,
        }
    }

    /// Changes whenever `model` may have. None once the node has been freed.
    pub fn revision(&self) -> Option<u32> {
        self.node.is_instance_valid().then(|| self.loader.loads.wrapping_add(self.loader.dirty.get().into()))
    }

    /// The model, with whatever has changed taken in.
    pub fn model(&mut self) -> Option<Rc<ModelInstance>> {
        let old = self.loader.model.clone();
        if self.node.is_instance_valid() && self.loader.refresh(&self.node) {
            self.feet.forget_body();
            let assets =
                |model: &Option<Rc<ModelInstance>>| model.as_ref().map(|model| Rc::as_ptr(&model.assets));
            if assets(&old) != assets(&self.loader.model) {
                let layers = self.layers.saved(&mut self.state);
                self.state.forget_model();
                self.events.clear();
                self.handover.iter_mut().for_each(|handover| handover.forget_model());
                let problems =
                    self.layers.adopt(&layers, true, self.loader.model.as_deref(), &mut self.state);
                self.loader.problems.extend(problems);
            }
            self.choose_stance().into_iter().for_each(|problem| self.loader.problems.push(problem));
        }
        self.loader.model.clone().filter(|model| model.nodes.is_alive())
    }

    pub fn set_stance(&mut self, name: StringName) {
        // While a scene loads, its stances may be yet to come.
        let checks = self.stance != name && self.node.is_inside_tree();
        match checks.then(|| self.model()).flatten().map(|model| model.find_stance(&name)) {
            Some(Err(problem)) => self.report(problem),
            _ => self.stance = name,
        }
        self.choose_stance();
    }

    pub fn set_crouched(&mut self, is_crouched: bool) {
        self.is_crouched = is_crouched;
        self.choose_stance();
    }

    /// Gives the problem with a stance that the model lacks.
    fn choose_stance(&mut self) -> Option<String> {
        let name = if self.is_crouched { CROUCHED.into() } else { self.stance.clone() };
        let found = self.loader.model.as_ref().map_or(Ok(0), |model| model.find_stance(&name));
        self.stance_index = *found.as_ref().unwrap_or(&0);
        found.err()
    }

    /// The clip that a name or a role stands for. Reports one that the model lacks.
    pub fn find_action(&mut self, name: &str) -> Option<(Rc<ModelInstance>, ClipId)> {
        let model = self.model()?;
        let clip = model.action(name).map_err(|problem| self.report(problem)).ok()?;
        Some((model, clip))
    }

    /// A mask that the model lacks is reported, and the whole body plays.
    pub fn play_action(&mut self, name: &str, mask: &str, playback: Playback) {
        if let Some((model, clip)) = self.find_action(name) {
            // Its hitboxes and sockets count from this moment.
            self.catch_up();
            let mask = model.find_mask(mask).map_err(|problem| self.report(problem));
            self.state.play_action(
                &model.set,
                clip,
                mask.as_ref().unwrap_or(&model.set.masks.whole_body),
                playback,
            );
        }
    }

    pub(super) fn play_layer(&mut self, layer: SavedLayer) {
        let model = self.model();
        if let Err(problem) = self.layers.play(layer, model.as_deref(), &mut self.state) {
            self.report(problem);
        }
    }

    pub fn overlay(&mut self) -> Overlay {
        let stance = (self.stance != STANDING).then(|| self.stance.to_string());
        Overlay { stance, layers: self.layers.saved(&mut self.state) }
    }

    /// With a `cut`, the layers are at once as they were saved. Gives what the model lacks for it.
    pub fn adopt_overlay(&mut self, overlay: &Overlay, cut: bool) -> Vec<String> {
        let model = self.model();
        self.stance = overlay.stance.as_deref().unwrap_or(STANDING).into();
        let mut problems = self.layers.adopt(&overlay.layers, cut, model.as_deref(), &mut self.state);
        problems.extend(self.choose_stance());
        problems
    }

    pub(super) fn hand_over(&mut self, is_handed_over: bool, fade: f32) {
        if is_handed_over || self.handover.is_some() {
            self.handover.get_or_insert_default().head_for(is_handed_over, fade);
            self.binding.iter_mut().for_each(|binding| binding.share_with_player(is_handed_over));
            // What the joints show now is what the player's writes are told from.
            self.pose_now();
        }
    }

    /// `towards_attacker` is in world space.
    pub fn take_hit(&mut self, towards_attacker: Option<Vec3>) {
        if let Some(model) = self.model() {
            let direction = towards_attacker.and_then(|direction| model.level_direction(direction));
            self.state.take_hit(
                &model.set,
                model.assets.analysis.roles.contains_key("hit").then(|| model.find_action("hit")).flatten(),
                direction,
            );
        }
    }

    pub fn hold(&mut self, item: Option<HeldItem>) {
        if item.is_none() && self.held.is_none() {
            return;
        }
        self.held.iter_mut().for_each(|old| old.refit(None));
        self.held = item.map(Box::new);
        match (self.model(), &mut self.held) {
            (Some(model), Some(held)) => held.take_up(&model, &mut self.state),
            (Some(model), None) => self.state.hold(&model.set, None, None),
            (None, _) => {}
        }
    }

    /// A target that `moves_along` is a camera's.
    pub fn aim_at(&mut self, target: Vector3, moves_along: bool) {
        self.held.iter_mut().for_each(|held| held.aim_at(target, moves_along));
    }

    /// Plays a clip of using the held item, if the model has it.
    pub fn play_gesture(&mut self, clip: &StringName, cast: Option<(f32, f32)>) {
        if let Some(model) = self.model().filter(|_| self.held.is_some()) {
            self.state.play_gesture(&model.set, model.find_action(&clip.to_string()), cast);
        }
    }

    /// Cuts to the middle of a state, for a character that was loaded.
    pub fn restore(&mut self, state: MotionState, seconds: f32, gait_phase: f32) {
        self.feet.step = None;
        match self.model() {
            Some(model) => self.state.restore(&model.set, self.input(&model), state, seconds, gait_phase),
            None => self.state = AnimState::in_state(state),
        }
    }

    /// Shows the present state at once, whoever sees it.
    pub fn pose_now(&mut self) {
        if let Some(model) = self.model() {
            self.advance_traversal(&model);
            self.state.advance(&model.set, self.input(&model), &Default::default(), 0.0, &mut self.events);
            self.pose(&model);
        }
    }

    /// Brings a pose that level of detail has left behind up to date, sockets included.
    pub fn catch_up(&mut self) {
        if let Some(model) =
            self.loader.model.clone().filter(|model| self.lod.is_behind && model.nodes.is_alive())
        {
            self.pose(&model);
            self.binding.iter().for_each(SkeletonBinding::place_sockets);
        }
    }

    pub(super) fn input(&self, model: &ModelInstance) -> AnimInput {
        let Movement { velocity, turn_rate, .. } = self.movement;
        AnimInput {
            velocity: velocity / model.ground_scale,
            turning: turn_rate * velocity.y,
            stance: self.stance_index,
        }
    }

    /// Samples, blends, finishes and writes the pose.
    pub(super) fn pose(&mut self, model: &ModelInstance) {
        let Some(binding) =
            self.binding.as_mut().filter(|binding| Rc::ptr_eq(&binding.assets, &model.assets))
        else {
            return;
        };
        binding.writer.prefetch();
        let Scratch { mut samples, locals } = world::with(std::mem::take);
        let mut pose = Pose { skeleton: &model.set.skeleton, locals };
        self.state.list_samples(&model.set, &mut samples);
        blend(&model.set, &samples, 0.0, &mut pose.locals);
        self.state.finish_pose(&model.set, &mut pose);
        if let Some(run) = &mut self.graph_run {
            (run.unfinished, binding.writer.is_outdated) = (Some(model.set.rest.to_vec()), true);
        }
        match &mut self.handover {
            Some(handover) => {
                handover.observe(&binding.writer.read());
                handover.blend(&model.set, &mut pose.locals);
                binding.writer.write(&pose.locals);
                handover.remember(&binding.writer.read());
            }
            None => binding.writer.write(&pose.locals),
        }
        self.lod.is_behind = false;
        world::with(|scratch| *scratch = Scratch { samples, locals: pose.locals });
    }

    pub(super) fn report(&mut self, problem: impl Into<String>) {
        self.problems.report(&self.node.clone().upcast(), problem);
    }
}

//! An animator's frame, as the scheduler runs it. Scripts run only between borrows.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::notify::Skeleton3DNotification;
use godot::prelude::*;
use rust_character_core::animation::post::Surroundings;
use rust_character_core::animation::rig::Pose;
use rust_character_core::animation::runtime::AnimEvent;
use rust_character_core::lod::{Detail, Visibility};

use super::binding::SkeletonBinding;
use super::driver::{Animator, GraphRun};
use super::graph::{Graph, GraphPlayer};
use super::instance::ModelInstance;
use super::tracks::TrackPlayer;
use crate::busy::Busy;
use crate::convert::ToCore;
use crate::direct::Direct;
use crate::world::{Animated, FollowUp, Span};

impl Animated for RefCell<Animator> {
    fn spans(&self) -> [Span; 4] {
        let this = self.borrow();
        let model = this.loader.model.as_deref().map(Span::of).unwrap_or_default();
        let attachments = this.binding.as_ref().map(SkeletonBinding::span).unwrap_or_default();
        [Span::of(self), this.loader.dirty.span(), model, attachments]
    }

    fn update(&self, dt: f32) -> FollowUp {
        if self.borrow_mut().needs_rebinding(dt) {
            rebind(self);
        }
        let mut this = self.borrow_mut();
        let Some(model) = this.active_model() else { return FollowUp::default() };
        let is_due = this.choose_detail(&model, dt);
        let dt = if this.movement.is_frozen { 0.0 } else { dt };
        let has_stepped = this.advance(&model, dt);
        if this.graph_demand.is_wanted() && this.handover.is_none() && this.has_own_graph(&model) {
            drop(this);
            run_graph(self, &model, dt);
            this = self.borrow_mut();
        } else {
            this.stop_graph();
            this.lod.is_behind = true;
            // A footstep is reported where the foot is.
            if is_due || has_stepped {
                this.pose(&model);
            }
        }
        FollowUp {
            events: !this.events.is_empty()
                || !this.tracks.is_idle()
                || model.assets.has_properties()
                || this.held.is_some(),
            late: this.lod.is_behind,
            ground: this.feet.step.is_some() || this.places_feet(),
        }
    }

    fn emit_events(&self, dt: f32) {
        let mut this = self.borrow_mut();
        let Some(model) = this
            .loader
            .model
            .clone()
            .filter(|model| this.is_bound_to(model) && this.node.is_instance_valid())
        else {
            return;
        };
        let (mut tracks, mut events, tree) =
            (std::mem::take(&mut this.tracks), std::mem::take(&mut this.events), this.node.clone());
        let (mut samples, transition) = (Vec::new(), this.state.transition_weight());
        if model.assets.has_properties() {
            this.state.list_samples(&model.set, &mut samples);
        }
        let item = this.held.as_ref().and_then(|held| held.placement(&model, &this.state));
        drop(this);

        let _busy = Busy::of(&tree);
        item.into_iter().for_each(|item| item.apply());
        tracks.advance(dt);
        tracks.set_properties(&model.nodes, &model.assets, &samples, transition);
        events.drain(..).for_each(|event| _ = tracks.fire(&tree, &model.nodes, &model.assets, event));
        let mut this = self.borrow_mut();
        this.tracks = tracks;
        if this.events.is_empty() {
            this.events = events;
        }
    }

    fn update_late(&self) {
        let mut this = self.borrow_mut();
        let Some(model) = this.loader.model.clone().filter(|_| this.lod.is_behind && this.is_running) else {
            return;
        };
        if this.locate(&model) && !this.lod.visibility(&model).is_better_than(&this.lod.rate.visibility()) {
            return;
        }
        this.catch_up();
        let skeletons: Vec<_> =
            this.binding.iter().flat_map(|binding| binding.writer.skeletons()).cloned().collect();
        drop(this);
        // They have had their update in this frame, and would be drawn with the old pose.
        for mut skeleton in skeletons.into_iter().filter(Gd::is_instance_valid) {
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }

    fn probe_ground(&self) {
        let mut this = self.borrow_mut();
        let Some(model) =
            this.loader.model.clone().filter(|model| this.is_running && this.is_bound_to(model))
        else {
            return;
        };
        let probes = this.places_feet().then(|| this.state.post.foot_probes());
        let Animator { feet, binding: Some(binding), .. } = &mut *this else { return };
        if let Some((side, position, collider)) = feet.probe(&model, probes, || binding.writer.read()) {
            let mut node = this.node.clone();
            drop(this);
            let _busy = Busy::of(&node);
            node.emit_signal("footstep", vslice![StringName::from(side.name()), position, collider]);
        }
    }
}

impl Animator {
    /// Takes in a change of the model, and reports what is wrong with it.
    fn needs_rebinding(&mut self, dt: f32) -> bool {
        if !self.is_running {
            return false;
        }
        // An unseen model is located at the end of the frame.
        let is_current = self.loader.model.clone().is_some_and(|model| {
            if self.lod.is_behind && self.lod.detail() == Detail::Unseen {
                !self.loader.dirty.get()
            } else {
                self.locate(&model)
            }
        });
        if !is_current && let Some(model) = self.model() {
            self.locate(&model);
        }
        self.loader.take_due_problems(dt).into_iter().for_each(|problem| self.report(problem));
        self.bound_load != Some(self.loader.loads)
    }

    /// Notes where the model is. False if it has to be loaded again.
    fn locate(&mut self, model: &ModelInstance) -> bool {
        // A model that leaves the tree sets the flag.
        let node = Direct::checked(&model.nodes.model).filter(|_| !self.loader.dirty.get());
        let placement = node.map(|node| node.get_global_transform());
        let Some(placement) = placement.filter(|placement| !model.is_rescaled(placement)) else {
            self.loader.dirty.set();
            return false;
        };
        self.lod.position = placement.origin.to_core();
        true
    }

    fn is_bound_to(&self, model: &ModelInstance) -> bool {
        self.binding.as_ref().is_some_and(|binding| binding.is_for(&model.nodes, &model.assets))
    }

    /// While `active` is off the model keeps its pose, and something else may pose it.
    fn active_model(&mut self) -> Option<Rc<ModelInstance>> {
        if !self.is_running || self.bound_load != Some(self.loader.loads) {
            return None;
        }
        if !Direct::checked(&self.node)?.is_active() {
            self.catch_up();
            self.outdate_pose();
            self.tracks.stop_sounds(None);
            return None;
        }
        self.loader.model.clone()
    }

    /// Returns whether a pose is due.
    fn choose_detail(&mut self, model: &ModelInstance, dt: f32) -> bool {
        let reviews = self.lod.is_review_due();
        if reviews {
            self.graph_demand.review(&self.node, self.graph_run.as_ref().map(|run| &run.player));
            self.outdate_pose();
        }
        // An action's hitboxes and sockets are part of the game, seen or not.
        let may_skip = self.lod.lod_enabled
            && !self.movement.is_full_quality
            && !self.state.is_acting()
            && self.handover.is_none();
        let mut visibility = if may_skip { self.lod.visibility(model) } else { Visibility::FULL };
        if visibility.detail != Detail::Near
            && (self.held.as_ref().is_some_and(|held| held.affects_game)
                || self.binding.as_mut().is_some_and(|binding| binding.affects_game(reviews)))
        {
            visibility = Visibility::FULL;
        }
        self.lod.rate.is_due(visibility, dt)
    }

    /// Returns whether a foot came down that a script listens for.
    fn advance(&mut self, model: &ModelInstance, dt: f32) -> bool {
        self.aim_held_item(model);
        self.advance_traversal(model);
        self.handover.take_if(|handover| !handover.advance(dt));
        let is_near = self.lod.detail() == Detail::Near;
        let around = Surroundings {
            look_target: is_near.then(|| self.gaze.target(model)).flatten(),
            look_limits: self.gaze.limits,
            ground: self.feet.ground(model, self.places_feet()),
            hand_goals: self.hands.goals(model, self.held.as_ref().map(|held| (&held.node, held.side()))),
        };
        self.state.advance(&model.set, self.input(model), &around, dt, &mut self.events);
        let step = self.events.extract_if(.., |event| matches!(event, AnimEvent::Footstep(_))).last();
        matches!(step, Some(AnimEvent::Footstep(side)) if self.feet.await_step(&self.node, side))
    }

    fn aim_held_item(&mut self, model: &ModelInstance) {
        if self.held.as_ref().is_some_and(|held| !held.node.is_instance_valid()) {
            self.hold(None);
        }
        self.held.iter_mut().for_each(|held| held.update(model, &mut self.state));
    }

    fn places_feet(&self) -> bool {
        self.feet.foot_ik && self.lod.detail() == Detail::Near
    }

    /// A camera may still move while the character is paused, and a script may pose it.
    pub(super) fn set_running(&mut self, is_running: bool) {
        self.catch_up();
        self.outdate_pose();
        self.is_running = is_running;
        self.lod.review_now();
    }

    fn outdate_pose(&mut self) {
        self.binding.iter_mut().for_each(|binding| binding.writer.is_outdated = true);
    }

    fn has_own_graph(&mut self, model: &ModelInstance) -> bool {
        let is_own = model.assets.graph.is_root_of(&self.node);
        if !is_own && self.is_bound_to(model) {
            self.report("its `tree_root` was replaced, so the graph does not run. Edit the nodes of its own graph instead.");
        }
        is_own
    }

    fn stop_graph(&mut self) {
        if self.graph_run.take().is_some() {
            self.outdate_pose();
        }
    }
}

/// Binds the model that was last loaded, in place of any other.
pub fn rebind(animator: &RefCell<Animator>) {
    let mut tree = animator.borrow().node.clone();
    let _busy = Busy::of(&tree);
    // While `anim_player` is set, the tree discards its own clips.
    let player = tree.get_animation_player();
    if !player.is_empty() {
        animator.borrow_mut().loader.adopt_player(&tree, &player);
        animator.borrow_mut().binding = None;
        tree.set_animation_player(&NodePath::default());
    }
    let mut this = animator.borrow_mut();
    let model = this.model();
    this.bound_load = Some(this.loader.loads);
    let is_bound = model.as_ref().is_some_and(|model| this.is_bound_to(model));
    let old = if is_bound {
        None
    } else {
        Some((this.binding.take(), std::mem::take(&mut this.tracks), this.graph_run.take()))
    };
    drop(this);

    if let Some(root) = model
        .as_ref()
        .map(|model| tree.get_path_to(&model.nodes.root))
        .filter(|root| *root != tree.get_root_node())
    {
        tree.set_root_node(&root);
    }
    if let Some((binding, tracks, _)) = old {
        TrackPlayer::reset(tracks);
        if let Some(mut binding) = binding {
            Graph::remove(&mut tree);
            // A model that is let go keeps its pose, as a corpse must.
            if model.as_ref().is_some_and(|model| binding.is_on(&model.nodes)) {
                binding.writer.write_rest();
            }
        }
        let binding =
            model.map(|model| SkeletonBinding::new(&mut tree, model.nodes.clone(), model.assets.clone()));
        animator.borrow_mut().binding = binding;
        // Whether or not a pose is due, it must not be drawn at rest.
        animator.borrow_mut().pose_now();
    }
    let Animator { binding, handover, .. } = &mut *animator.borrow_mut();
    if let Some(binding) = binding {
        binding.look_again();
        binding.share_with_player(handover.as_ref().is_some_and(|handover| handover.is_handed_over()));
    }
}

/// Runs the graph for a while, starting at once, so that a script that reads it finds it up to date.
pub fn wake_graph(animator: &RefCell<Animator>) {
    let mut this = animator.borrow_mut();
    this.graph_demand.note_read();
    if let Some(model) = this
        .loader
        .model
        .clone()
        .filter(|_| this.graph_run.is_none() && this.handover.is_none() && this.node.is_inside_tree())
        .filter(|model| model.assets.graph.is_root_of(&this.node))
    {
        drop(this);
        run_graph(animator, &model, 0.0);
    }
}

/// The engine's graph blends the samples in place of `blend`, and its pose is then finished in the same way.
fn run_graph(animator: &RefCell<Animator>, model: &ModelInstance, dt: f32) {
    let mut this = animator.borrow_mut();
    if !this.is_bound_to(model) || std::mem::replace(&mut this.graph_demand.is_playing, true) {
        return;
    }
    let (mut tree, mut samples, run) = (this.node.clone(), Vec::new(), this.graph_run.take());
    let unfinished = run.as_ref().map_or(Some(&*model.set.rest), |run| run.unfinished.as_deref());
    this.binding.iter_mut().zip(unfinished).for_each(|(binding, locals)| binding.writer.write(locals));
    this.state.list_samples(&model.set, &mut samples);
    let shown = (this.state.state(), this.state.stance());
    drop(this);

    let _busy = Busy::of(&tree);
    let new_run =
        || Box::new(GraphRun { player: GraphPlayer::new(&tree, model.set.stances.len()), unfinished: None });
    let mut run = run.unwrap_or_else(new_run);
    run.player.play(&mut tree, &*model.assets, shown, &samples, dt.into());

    let this = &mut *animator.borrow_mut();
    this.graph_demand.is_playing = false;
    // A script may have changed the model meanwhile.
    let is_loaded = this.loader.model.as_ref().is_some_and(|now| Rc::ptr_eq(&now.assets, &model.assets));
    let Some(binding) =
        this.binding.as_mut().filter(|binding| is_loaded && binding.is_for(&model.nodes, &model.assets))
    else {
        return;
    };
    run.unfinished = (!this.state.is_pose_final()).then(|| {
        let unfinished = binding.writer.read().to_vec();
        let mut pose = Pose { skeleton: &model.set.skeleton, locals: unfinished.clone() };
        this.state.finish_pose(&model.set, &mut pose);
        binding.writer.write(&pose.locals);
        unfinished
    });
    (this.graph_run, this.lod.is_behind) = (Some(run), false);
}

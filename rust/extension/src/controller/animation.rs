//! Tells the animator what the character does.

use std::cell::RefMut;
use std::rc::Rc;

use glam::{Vec3, Vec3Swizzles};
use godot::prelude::*;
use rust_character_core::actions::{ActionLibrary, ClipTiming};
use rust_character_core::animation::runtime::{MotionState, TraversalView};
use rust_character_core::character::{Character, Rules, Speeds};
use rust_character_core::events::Event;
use rust_character_core::movement::AirPhase;
use rust_character_core::snapshot::Overlay;

use crate::animator::{Animator, ModelInstance, Movement, RustCharacterAnimator, SharedAnimator};

#[derive(Default)]
pub struct AnimationLink {
    /// Those of the model's gaits.
    pub speeds: Speeds,
    /// Whether an action's clip waits for ticks.
    is_paced: bool,
    animator: Option<SharedAnimator>,
    revision: Option<u32>,
}

impl AnimationLink {
    /// Gives the animator's model.
    pub fn connect(&mut self, node: Option<Gd<RustCharacterAnimator>>) -> Option<Rc<ModelInstance>> {
        self.animator = node.map(|node| node.bind().shared());
        let model = self.animator().and_then(|mut animator| animator.model());
        let speeds = model.as_ref().map(|model| model.travel_speeds);
        self.speeds = speeds.map_or_else(Speeds::default, |[walk, run, crouch]| Speeds { walk, run, crouch });
        self.revision = self.present_revision();
        model
    }

    /// Whether the animator or its model has changed since `connect`.
    pub fn is_outdated(&self) -> bool {
        self.present_revision() != self.revision
    }

    pub fn timing(&self, clip: &str) -> ClipTiming {
        let Some(mut animator) = self.animator() else { return ClipTiming::NoModel };
        match animator.find_action(clip) {
            Some((model, clip)) => ClipTiming::Measured(model.set.clip(clip).length, model.root_motion(clip)),
            None if animator.model().is_some() => ClipTiming::Missing,
            None => ClipTiming::NoModel,
        }
    }

    pub fn lacks(&self, clip: &str) -> bool {
        self.animator().and_then(|mut animator| animator.model()).is_some_and(|model| !model.has_action(clip))
    }

    pub fn overlay(&self) -> Option<Overlay> {
        self.animator().map(|mut animator| animator.overlay())
    }

    /// Gives what the model lacks for it.
    pub fn adopt_overlay(&self, overlay: &Overlay, cut: bool) -> Vec<String> {
        self.animator().map(|mut animator| animator.adopt_overlay(overlay, cut)).unwrap_or_default()
    }

    pub fn gait_phase(&self) -> f32 {
        self.animator().map_or(0.0, |animator| animator.state.gait_phase())
    }

    /// `carried` is the velocity at which something else moves the body.
    pub fn show_motion(&self, character: &Character, carried: Vec3, turn_rate: f32, is_full_quality: bool) {
        let (motion, is_frozen) = (&character.motion, character.is_frozen());
        let velocity = motion.to_facing_frame(motion.travel_velocity + carried).xz();
        self.animator.iter().for_each(|animator| {
            animator.borrow_mut().movement = Movement { velocity, turn_rate, is_full_quality, is_frozen }
        });
    }

    pub fn show(&self, event: Event, library: &ActionLibrary) {
        let Some(mut animator) = self.animator() else { return };
        match event {
            Event::AirPhaseChanged(phase) => {
                // A short drop goes from moving straight to the landing.
                if phase == AirPhase::Land {
                    animator.state.enter(MotionState::Fall);
                }
                animator.state.enter(state_of(phase));
            }
            Event::ActionShown { action, part, elapsed, whole_body } => {
                let shown = library.animation(action);
                let by_footwork = if whole_body { "whole_body" } else { "upper_body" };
                let mask = if shown.mask.is_empty() { by_footwork } else { &shown.mask };
                match shown.clip(part) {
                    Some((clip, playback)) => animator.play_action(clip, mask, playback),
                    None => animator.state.stop_action(),
                }
                animator.state.start_action_at(elapsed);
                animator.state.tie_action(self.is_paced.then_some(elapsed));
            }
            Event::ActionEnded { .. } => animator.state.stop_action(),
            Event::Flinched { from } => animator.take_hit((from != Vec3::ZERO).then_some(from)),
            Event::StanceChanged { crouched } => animator.set_crouched(crouched),
            Event::Died => animator.state.enter(MotionState::Death),
            Event::Revived => animator.state.revive(),
            Event::StateChanged { .. }
            | Event::ActionStarted { .. }
            | Event::ImmersionChanged { .. }
            | Event::ActionEvent { .. }
            | Event::Jumped
            | Event::Landed { .. } => {}
        }
    }

    /// For a character that is stepped on demand. One that ticks by itself, or is only mirrored, keeps time anyway.
    pub fn set_paced(&mut self, is_paced: bool, character: &Character) {
        if std::mem::replace(&mut self.is_paced, is_paced) != is_paced {
            let elapsed = character.action.map(|running| running.elapsed).filter(|_| is_paced);
            self.animator().iter_mut().for_each(|animator| animator.state.tie_action(elapsed));
        }
    }

    /// Lets the action's clip play up to where a tick has brought the action.
    pub fn follow_action(&self, character: &Character, dt: f32) {
        if let Some((running, animator)) = character.action.zip(self.animator.as_ref()) {
            animator.borrow_mut().state.follow_action(running.elapsed, dt);
        }
    }

    /// Takes the action's clip to where a rollback or a load has put the action.
    pub fn seek_action(&self, character: &Character) {
        if let Some((running, animator)) = character.action.zip(self.animator.as_ref()) {
            animator.borrow_mut().state.seek_action(running.elapsed);
        }
    }

    /// Shows the action again on a model that has been rebuilt.
    pub fn resume_action(&self, character: &Character, rules: Rules, library: &ActionLibrary) {
        if self.animator().is_some_and(|animator| !animator.state.is_acting()) {
            character.show_action(rules).into_iter().for_each(|event| self.show(event, library));
        }
    }

    pub fn show_traversal(&self, view: Option<TraversalView>) {
        self.animator.iter().for_each(|animator| animator.borrow_mut().show_traversal(view));
    }

    /// Brings the pose up to date, and gives the model.
    pub fn posed_model(&self) -> Option<Rc<ModelInstance>> {
        let mut animator = self.animator()?;
        animator.catch_up();
        animator.model()
    }

    /// Blends on from a ragdoll. Its parts are given by their joints, in world space.
    pub fn rise_from(&self, parts: &[(usize, Transform3D)]) {
        self.animator().into_iter().for_each(|mut animator| animator.rise_from(parts));
    }

    /// Shows the character as it is, with no transition from what was shown.
    pub fn cut_to(&self, character: &Character, rules: Rules, library: &ActionLibrary, gait_phase: f32) {
        self.show(Event::StanceChanged { crouched: character.crouched }, library);
        let events = character.differences_from(&Character::default(), rules);
        let state =
            if events.contains(&Event::Died) { MotionState::Death } else { state_of(character.air.phase) };
        self.animator()
            .iter_mut()
            .for_each(|animator| animator.restore(state, character.air.elapsed, gait_phase));
        let layers = events
            .into_iter()
            .filter(|event| matches!(event, Event::Flinched { .. } | Event::ActionShown { .. }));
        layers.for_each(|event| self.show(event, library));
        self.seek_action(character);
        self.animator().iter_mut().for_each(|animator| animator.pose_now());
    }

    fn present_revision(&self) -> Option<u32> {
        self.animator.as_ref()?.borrow().revision()
    }

    fn animator(&self) -> Option<RefMut<'_, Animator>> {
        self.animator
            .as_ref()
            .map(|animator| animator.borrow_mut())
            .filter(|animator| animator.revision().is_some())
    }
}

fn state_of(phase: AirPhase) -> MotionState {
    match phase {
        AirPhase::Move => MotionState::Move,
        AirPhase::Jump => MotionState::Jump,
        AirPhase::Fall => MotionState::Fall,
        AirPhase::Land => MotionState::Land,
    }
}

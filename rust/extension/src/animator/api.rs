//! The methods that a controller or a script calls. None emits a signal or runs a script while it holds an animator.

use std::cell::RefMut;
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use glam::Vec2;
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::animation::runtime::{MotionState, Playback};

use super::driver::{Animator, SharedAnimator};
use super::instance::ModelInstance;
use super::{RustCharacterAnimator, report};
use crate::convert::ToCore;
use crate::discovery::{all_in, first_in};
use crate::threads::Turn;

const ATTACK: Playback = Playback::once(0.1, 0.2);

#[godot_api(secondary)]
impl RustCharacterAnimator {
    /// The profile says which way the model faces, or else it is found.
    #[constant]
    const MODEL_FACING_DETECT: i32 = 0;
    /// The model faces along +Z, as a glTF file should.
    #[constant]
    const MODEL_FACING_PLUS_Z: i32 = 1;
    /// The model faces along -Z.
    #[constant]
    const MODEL_FACING_MINUS_Z: i32 = 2;
    /// The model faces along +X.
    #[constant]
    const MODEL_FACING_PLUS_X: i32 = 3;
    /// The model faces along -X.
    #[constant]
    const MODEL_FACING_MINUS_X: i32 = 4;

    /// Analyses and bakes the clips of a character's scene, or of a bare model, so that its first spawn has no hitch.
    /// Call it from a loading screen. Returns whether it found a model.
    #[func]
    fn prepare(scene: Option<Gd<PackedScene>>) -> bool {
        let mut holder = Node::new_alloc();
        scene.and_then(|scene| scene.instantiate()).iter().for_each(|instance| holder.add_child(instance));
        if first_in::<Self>(&holder).is_none() {
            holder.add_child(&Self::new_alloc());
        }
        let animators = all_in::<Self>(&holder).into_iter().map(|animator| animator.bind().shared());
        let found = animators.filter(|animator| animator.borrow_mut().model().is_some()).count() > 0;
        holder.free();
        if !found {
            godot_warn!(
                "RustCharacterAnimator.prepare found no model. Give it a character's scene, or a model with a skeleton or clips."
            );
        }
        found
    }

    /// Sets the body's real speed straight ahead, in metres per second.
    #[func]
    pub fn set_speed(&self, speed: f32) {
        self.set_ground_velocity(Vector3::new(0.0, 0.0, speed));
    }

    /// Sets the body's real velocity over the ground, in metres per second, as the character sees it:
    /// +Z is the way it faces and +X is its left. Use this in place of `set_speed` to strafe and back away.
    #[func]
    pub fn set_ground_velocity(&self, velocity: Vector3) {
        let velocity = Vec2::new(velocity.x, velocity.z);
        let velocity = if velocity.length().is_finite() {
            velocity
        } else {
            self.inner().report("it was given a speed that is not a finite number, and stands still. Check for a division by zero.");
            Vec2::ZERO
        };
        self.inner().movement.velocity = velocity;
    }

    /// Sets how fast the character is turning to its left, so that it leans into the turn.
    #[func]
    pub fn set_turn_rate(&self, radians_per_second: f32) {
        self.inner().movement.turn_rate =
            if radians_per_second.is_finite() { radians_per_second } else { 0.0 };
    }

    /// Starts the jump, also in mid-air. The fall follows by itself.
    #[func]
    pub fn jump(&self) {
        self.inner().state.enter(MotionState::Jump);
    }

    /// Starts to fall, as after walking off a ledge.
    #[func]
    pub fn fall(&self) {
        self.inner().state.enter(MotionState::Fall);
    }

    /// Plays the landing, if the character is jumping or falling.
    #[func]
    pub fn land(&self) {
        self.inner().state.enter(MotionState::Land);
    }

    /// Ends the landing. After a small drop, call it in place of `land`.
    #[func]
    pub fn back_to_moving(&self) {
        self.inner().state.enter(MotionState::Move);
    }

    /// Plays the death. Nothing else plays until `revive`.
    #[func]
    pub fn die(&self) {
        self.inner().state.enter(MotionState::Death);
    }

    /// Brings a dead character back to `move`.
    #[func]
    pub fn revive(&self) {
        self.inner().state.revive();
    }

    /// One of `move`, `jump`, `fall`, `land` and `death`. It is right at once after a call that changes it.
    #[func]
    pub fn current_state(&self) -> StringName {
        self.inner().state.state().name().into()
    }

    /// Plays any clip of the model, or the best one for `slash`, `punch`, `kick` or `attack`: on the upper body if
    /// `moving`, or else on the whole body. Does nothing during another attack.
    #[func]
    pub fn attack(&self, clip: StringName, moving: bool) {
        if !self.is_attacking() {
            self.inner().play_action(
                &clip.to_string(),
                if moving { "upper_body" } else { "whole_body" },
                ATTACK,
            );
        }
    }

    /// Whether an attack or another action is playing.
    #[func]
    pub fn is_attacking(&self) -> bool {
        self.inner().state.is_acting()
    }

    /// Reacts to a hit from the front, and interrupts any attack.
    #[func]
    pub fn hit(&self) {
        self.inner().take_hit(None);
    }

    /// Like `hit`, and flinches away from the attacker. `direction` points at the attacker, in world space.
    #[func]
    pub fn hit_from(&self, direction: Vector3) {
        self.inner().take_hit(Some(direction.to_core()));
    }

    /// Looks at a point in world space in place of `look_target`, while `look_ik` is on.
    #[func]
    pub fn look_at_point(&self, point: Vector3) {
        self.inner().gaze.point = Some(point);
    }

    /// Forgets `look_target` and the point given to `look_at_point`.
    #[func]
    pub fn stop_looking(&self) {
        self.inner().gaze.follow(None);
    }

    /// What was found in the model: `clips` and `bones` (role to name), `speeds` (role to metres per second),
    /// `forward`, `jump` (times in seconds), `stances`, `guesses` (what stands in for what) and `problems`.
    #[func]
    pub fn get_setup_report(&self) -> VarDictionary {
        let mut inner = self.inner();
        report::describe(inner.model().as_deref(), &inner.loader.problems)
    }

    /// Writes what was found in the model to a `.ron` file, to edit and then assign to `profile`.
    #[func]
    pub fn save_profile(&self, path: GString) -> Error {
        self.inner().model().map_or(Error::ERR_UNCONFIGURED, |model| report::save_profile(&model, &path))
    }
}

/// For the editor and the other nodes.
impl RustCharacterAnimator {
    pub fn shared(&self) -> SharedAnimator {
        self.animator.clone()
    }

    pub fn inner(&self) -> Lent<'_> {
        let turn = Turn::take();
        Lent { animator: self.animator.borrow_mut(), _turn: turn }
    }

    /// Nothing announces a change to the scene in the editor.
    pub fn reload(&self) -> Option<Rc<ModelInstance>> {
        self.inner().loader.dirty.set();
        self.inner().model()
    }

    pub fn clip_weights(&self) -> Vec<(String, f32)> {
        let mut inner = self.inner();
        inner.model().map(|model| report::clip_weights(&model, &inner.state)).unwrap_or_default()
    }
}

pub struct Lent<'a> {
    animator: RefMut<'a, Animator>,
    _turn: Turn,
}

impl Deref for Lent<'_> {
    type Target = Animator;

    fn deref(&self) -> &Animator {
        &self.animator
    }
}

impl DerefMut for Lent<'_> {
    fn deref_mut(&mut self) -> &mut Animator {
        &mut self.animator
    }
}

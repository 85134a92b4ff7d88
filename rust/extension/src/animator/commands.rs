//! The methods that a controller or a script calls. None of them emits a signal or runs a script.

use std::rc::Rc;

use glam::{Vec2, Vec3};
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::animation::{ActionPlayback, State};

use super::setup::Setup;
use super::{Link, RustCharacterAnimator, report};
use crate::convert::ToEngine;

const ATTACK: ActionPlayback = ActionPlayback { upper_body: false, fade_in: 0.1, fade_out: 0.2, speed: 1.0 };
/// The cosine of the angle from straight ahead within which a hit comes from the front.
const FRONTAL: f32 = 0.5;

pub struct ActionClip {
    /// In seconds.
    pub length: f32,
    /// The root motion that was taken out: evenly spaced offsets from the start, in the facing frame, in metres.
    pub travel: Vec<Vec3>,
}

pub struct ModelFacts {
    pub model: Gd<Node3D>,
    /// The way the character faces, in the model node's own space.
    pub forward: Vector3,
    /// In metres per second, with the model's scale.
    pub walk_speed: f32,
    pub run_speed: f32,
    pub crouch_speed: f32,
}

#[godot_api(secondary)]
impl RustCharacterAnimator {
    /// Sets the body's real speed straight ahead, in metres per second.
    #[func]
    pub fn set_speed(&mut self, speed: f32) {
        self.set_ground_velocity(Vector3::new(0.0, 0.0, speed));
    }

    /// Sets the body's real velocity over the ground, in metres per second, as the character sees it:
    /// +Z is the way it faces and +X is its left. Use this in place of `set_speed` to strafe and back away.
    #[func]
    pub fn set_ground_velocity(&mut self, velocity: Vector3) {
        let velocity = Vec2::new(velocity.x, velocity.z);
        let velocity = if velocity.length().is_finite() {
            velocity
        } else {
            self.report("it was given a speed that is not a finite number, and stands still. Check for a division by zero.");
            Vec2::ZERO
        };
        self.live.borrow_mut().movement.velocity = velocity;
    }

    /// Sets how fast the character is turning to its left, so that it leans into the turn.
    #[func]
    pub fn set_turn_rate(&mut self, radians_per_second: f32) {
        self.live.borrow_mut().movement.turn_rate =
            if radians_per_second.is_finite() { radians_per_second } else { 0.0 };
    }

    /// Changes to the idle and gaits of `standing`, `crouched`, or a stance from the profile.
    #[func]
    pub fn set_stance(&mut self, name: StringName) {
        if self.stance != name {
            self.refresh();
            match self.setup.as_ref().map_or(Ok(0), |setup| setup.find_stance(&name)) {
                Ok(index) => (self.stance, self.live.borrow_mut().stance) = (name, index),
                Err(problem) => self.report(problem),
            }
        }
    }

    /// Starts the jump, also in mid-air. The fall follows by itself.
    #[func]
    pub fn jump(&mut self) {
        self.live.borrow_mut().playback.jump();
    }

    /// Starts to fall, as after walking off a ledge.
    #[func]
    pub fn fall(&mut self) {
        self.live.borrow_mut().playback.fall();
    }

    /// Plays the landing, if the character is jumping or falling.
    #[func]
    pub fn land(&mut self) {
        self.live.borrow_mut().playback.land();
    }

    /// Ends the landing. After a small drop, call it in place of `land`.
    #[func]
    pub fn back_to_moving(&mut self) {
        self.live.borrow_mut().playback.back_to_moving();
    }

    /// Plays the death. Nothing else plays until `revive`.
    #[func]
    pub fn die(&mut self) {
        self.live.borrow_mut().playback.die();
    }

    /// Brings a dead character back to `move`.
    #[func]
    pub fn revive(&mut self) {
        self.live.borrow_mut().playback.revive();
    }

    /// One of `move`, `jump`, `fall`, `land` and `death`. It is right at once after a call that changes it.
    #[func]
    pub fn current_state(&self) -> StringName {
        self.live.borrow().playback.state().name().into()
    }

    /// Plays any clip of the model, or the best one for `slash`, `punch`, `kick` or `attack`: on the upper body if
    /// `moving`, or else on the whole body. Does nothing during another attack.
    #[func]
    pub fn attack(&mut self, clip: StringName, moving: bool) {
        if !self.is_attacking() {
            self.play_action(&clip, ActionPlayback { upper_body: moving, ..ATTACK });
        }
    }

    /// Whether an attack or another action is playing.
    #[func]
    pub fn is_attacking(&self) -> bool {
        self.live.borrow().playback.is_acting()
    }

    /// Reacts to a hit from the front, and interrupts any attack.
    #[func]
    pub fn hit(&mut self) {
        self.react(None);
    }

    /// Like `hit`, and flinches away from the attacker. `direction` points at the attacker, in world space.
    #[func]
    pub fn hit_from(&mut self, direction: Vector3) {
        self.react(Some(direction));
    }

    /// Looks at a point in world space in place of `look_target`, while `look_ik` is on.
    #[func]
    pub fn look_at_point(&mut self, point: Vector3) {
        self.looked_at_point = Some(point);
    }

    /// Forgets `look_target` and the point given to `look_at_point`.
    #[func]
    pub fn stop_looking(&mut self) {
        self.set_look_target(None);
    }

    /// What was found in the model: `clips` and `bones` (role to name), `speeds` (role to metres per second),
    /// `forward`, `jump` (times in seconds), `stances`, `guesses` (what stands in for what) and `problems`.
    #[func]
    pub fn get_setup_report(&mut self) -> VarDictionary {
        self.refresh();
        report::describe(self.setup.as_deref(), &self.setup_problems)
    }

    /// Writes what was found in the model to a `.ron` file, to edit and then assign to `profile`.
    #[func]
    pub fn save_profile(&mut self, path: GString) -> Error {
        self.refresh();
        self.setup.as_ref().map_or(Error::ERR_UNCONFIGURED, |setup| report::save_profile(setup, &path))
    }
}

impl RustCharacterAnimator {
    /// Plays any clip of the model, or a role's, in place of the action that is playing.
    pub fn play_action(&mut self, clip: &StringName, playback: ActionPlayback) {
        if !(playback.speed > 0.0 && playback.speed.is_finite()) {
            return self
                .report(format!("the action \"{clip}\" was not played, because its speed is not above 0."));
        }
        if let Some((index, action)) = self.find_action(clip) {
            self.catch_up();
            self.live.borrow_mut().playback.play_action(index, action.length, playback);
        }
    }

    pub fn link(&self) -> Rc<Link> {
        self.link.clone()
    }

    pub fn stop_action(&mut self) {
        self.live.borrow_mut().playback.stop_action();
    }

    pub fn action_clip(&mut self, clip: &StringName) -> Option<ActionClip> {
        let (_, action) = self.find_action(clip)?;
        let Setup { scale, ground_scale, .. } = *self.setup.as_deref()?;
        let scale = Vec3::new(ground_scale.x, scale, ground_scale.y);
        Some(ActionClip {
            length: action.length,
            travel: action.travel.iter().map(|&offset| offset * scale).collect(),
        })
    }

    pub fn model_facts(&mut self) -> Option<ModelFacts> {
        self.refresh();
        let setup = self.setup.as_ref()?;
        let [walk_speed, run_speed, crouch_speed] = setup.travel_speeds;
        let forward = setup.prepared.analysis.rig.forward().to_engine();
        Some(ModelFacts { model: setup.model.node.clone(), forward, walk_speed, run_speed, crouch_speed })
    }

    fn react(&mut self, towards_attacker: Option<Vector3>) {
        self.refresh();
        let Some(setup) = self.setup.as_ref().filter(|_| self.live.borrow().playback.state() != State::Death)
        else {
            return;
        };
        let forward = setup.prepared.analysis.rig.forward();
        let direction = towards_attacker.and_then(|direction| setup.level_direction(direction));
        // The clip recoils from the front, which would undo a flinch from anywhere else.
        let reaction = setup
            .hit_reaction()
            .filter(|_| direction.is_none_or(|direction| direction.dot(forward) > FRONTAL));
        if direction.is_some() || reaction.is_none() {
            self.live.borrow_mut().posture.flinch(direction.unwrap_or(forward));
        }
        self.live.borrow_mut().playback.take_hit(reaction);
    }

    pub(super) fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

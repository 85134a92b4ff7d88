//! `RustCharacterFootsteps`.

use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStreamPlayer3D, IAudioStreamPlayer3D};
use godot::prelude::*;

use super::perception::RustCharacterPerception;
use super::subscription::Subscription;
use super::{character_of, part_of};
use crate::animator::RustCharacterAnimator;
use crate::controller::RustCharacterController;
use crate::problems::Problems;

/// Up to this many times its walking speed, a character that wants to sprint still sounds like one that walks.
const BRISK_WALK: f32 = 1.1;

/// Plays its `stream` at each of a character's steps, and makes the noise that enemies hear.
///
/// Put it under a `RustCharacterController` that has a `RustCharacterAnimator`. It needs no stream to make the noise.
/// It sets `volume_db` itself, by how loud the step is.
#[derive(GodotClass)]
#[class(base = AudioStreamPlayer3D, init)]
pub struct RustCharacterFootsteps {
    /// How far a crouching step carries.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 0.6)]
    crouch_loudness: f32,
    /// How far a walking step carries.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 4.5)]
    walk_loudness: f32,
    /// How far a sprinting step carries.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
    #[init(val = 9.0)]
    run_loudness: f32,
    subscription: Subscription,
    problems: Problems,
    base: Base<AudioStreamPlayer3D>,
}

#[godot_api]
impl IAudioStreamPlayer3D for RustCharacterFootsteps {
    fn on_notification(&mut self, what: Node3DNotification) {
        let animator = match what {
            Node3DNotification::POST_ENTER_TREE => self.find_animator(),
            Node3DNotification::EXIT_TREE => None,
            _ => return,
        };
        let handler = self.base().callable("_on_footstep");
        self.subscription.move_to(animator, "footstep", &handler);
    }
}

#[godot_api]
impl RustCharacterFootsteps {
    #[func(rename = _on_footstep)]
    fn on_footstep(&mut self, _foot: StringName, position: Vector3, _ground: Option<Gd<Object>>) {
        let Some(character) = character_of(&self.to_gd().upcast()) else { return };
        let loudness = match character.bind() {
            character if character.is_crouching() => self.crouch_loudness,
            character if is_sprinting(&character) => self.run_loudness,
            _ => self.walk_loudness,
        };
        let volume = (loudness / self.run_loudness.max(f32::EPSILON)).clamp(0.0, 1.0);
        let mut player = self.base_mut();
        if player.get_stream().is_some() {
            player.set_volume_linear(volume);
            player.play();
        }
        RustCharacterPerception::make_noise(position, loudness, character.to_variant());
    }
}

impl RustCharacterFootsteps {
    fn find_animator(&mut self) -> Option<Gd<RustCharacterAnimator>> {
        let node = self.to_gd().upcast();
        let animator = character_of(&node).and_then(|character| part_of(&character));
        if animator.is_none() {
            self.problems.report(
                &node,
                "it hears no steps. Put it under a RustCharacterController that has a RustCharacterAnimator.",
            );
        }
        animator
    }
}

/// An ability or an item may refuse the sprint that is asked for.
fn is_sprinting(character: &RustCharacterController) -> bool {
    character.get_sprint_held()
        && character.get_ground_velocity().length() > character.get_walk_speed() * BRISK_WALK
}

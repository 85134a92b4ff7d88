//! `RustCharacterFootsteps`.

use godot::classes::notify::Node3DNotification;
use godot::classes::{AudioStreamPlayer3D, IAudioStreamPlayer3D};
use godot::prelude::*;

use super::perception::RustCharacterPerception;
use super::{character_of, part_of};
use crate::animator::RustCharacterAnimator;
use crate::problems::Problems;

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
    problems: Problems,
    base: Base<AudioStreamPlayer3D>,
}

#[godot_api]
impl IAudioStreamPlayer3D for RustCharacterFootsteps {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what != Node3DNotification::POST_ENTER_TREE {
            return;
        }
        let (node, handler) = (self.to_gd().upcast(), self.base().callable("_on_footstep"));
        match character_of(&node).and_then(|character| part_of::<RustCharacterAnimator>(&character)) {
            Some(animator) if animator.is_connected("footstep", &handler) => {}
            Some(mut animator) => _ = animator.connect("footstep", &handler),
            None => self.problems.report(
                &node,
                "it hears no steps. Put it under a RustCharacterController that has a RustCharacterAnimator.",
            ),
        }
    }
}

#[godot_api]
impl RustCharacterFootsteps {
    #[func(rename = _on_footstep)]
    fn on_footstep(&mut self, _foot: StringName, position: Vector3, _ground: Option<Gd<Object>>) {
        let Some(character) = character_of(&self.to_gd().upcast()) else { return };
        let loudness = match character.bind() {
            character if character.is_crouching() => self.crouch_loudness,
            character if character.sprint_held => self.run_loudness,
            _ => self.walk_loudness,
        };
        let volume = (loudness / self.run_loudness.max(f32::EPSILON)).clamp(0.0, 1.0);
        let mut player = self.base_mut();
        if player.get_stream().is_some() {
            player.set_volume_linear(volume);
            player.play();
        }
        RustCharacterPerception::make_noise(position, loudness, Some(character.upcast()));
    }
}

//! What the editor shows of a controller: the mistakes in its set-up, and the properties that apply.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use rust_character_core::settings::camera::CameraMode;

use super::RustCharacterController;
use crate::controller::DEFAULT_ATTACK;
use crate::controller::body::Collider;
use crate::discovery::{alive, model_of};

/// The collider's bottom may be this far from the origin, in metres.
const FEET_TOLERANCE: f32 = 0.05;
const SCALE_TOLERANCE: f32 = 0.001;

impl RustCharacterController {
    pub(super) fn warnings(&self) -> PackedStringArray {
        let checks =
            [self.collider_warning(), self.scale_warning(), self.model_warning(), smoothing_warning()];
        checks.into_iter().flatten().chain(self.clip_warnings()).map(|text| GString::from(&text)).collect()
    }

    /// Whether the property has an effect with the others as they are.
    pub(in crate::controller) fn applies(&self, property: &str) -> bool {
        let settings = &self.settings;
        match property {
            "input_rules" | "input_ray_pickable" | "input_capture_on_drag" | "dodge_distance" => true,
            "input_dodge" => self.player_controlled && settings.dodge_distance > 0.0,
            "input_lock_on" | "input_lock_left" | "input_lock_right" => {
                self.player_controlled && !self.lock_group.is_empty()
            }
            "mantle_reach" => settings.mantle_enabled,
            "slide_friction" => settings.slide_enabled,
            "lock_distance" => !self.lock_group.is_empty(),
            "movement_camera" => self.player_controlled,
            _ if property.starts_with("input_") => self.player_controlled,
            _ if property.starts_with("dodge_") => settings.dodge_distance > 0.0,
            "short_hop" | "air_jumps" | "coyote_time" | "jump_buffer" => settings.jump_height > 0.0,
            "air_jump_strength" => settings.jump_height > 0.0 && settings.air_jumps > 0,
            "step_catch_up" => settings.step_height > 0.0,
            _ => true,
        }
    }

    fn collider_warning(&self) -> Option<String> {
        let Some((_, (bounds, _))) = Collider::find(&self.to_gd().upcast()) else {
            return Some(
                "It has no collider. Add a CollisionShape3D with a CapsuleShape3D whose bottom is at the feet."
                    .into(),
            );
        };
        let bottom = bounds.position.y;
        let (side, way) = if bottom < 0.0 { ("below", "up") } else { ("above", "down") };
        let gap = bottom.abs();
        (gap > FEET_TOLERANCE).then(|| {
            format!(
                "The collider's bottom is {gap:.2} m {side} this node's origin, where the feet belong. Move the \
                 CollisionShape3D {way} by {gap:.2} m."
            )
        })
    }

    fn scale_warning(&self) -> Option<String> {
        let body = self.base();
        let basis = if body.is_inside_tree() { body.get_global_basis() } else { body.get_basis() };
        (basis.get_scale().distance_to(Vector3::ONE) > SCALE_TOLERANCE).then(|| {
            "It is scaled, which makes collisions unreliable. Set its scale and that of its parents to 1, then \
             scale the model and resize the collider's shape."
                .into()
        })
    }

    fn model_warning(&self) -> Option<String> {
        let is_first_person =
            self.find_camera().is_some_and(|rig| rig.bind().shown_settings().mode == CameraMode::FirstPerson);
        let has_model = alive(&self.model_node).or_else(|| model_of(&self.to_gd().upcast())).is_some();
        // An animator says for itself what it lacks.
        (!has_model && !is_first_person && self.find_animator().is_none())
            .then(|| "It has no model, so nothing shows. Add your model's scene as a child.".into())
    }

    fn clip_warnings(&self) -> Vec<String> {
        let Some(model) = self.find_animator().and_then(|animator| animator.bind().reload()) else {
            return Vec::new();
        };
        let actions: Vec<_> = self.actions.0.iter_shared().flatten().collect();
        let is_action = |name: &StringName| actions.iter().any(|action| action.bind().title() == *name);
        let mut named = Vec::new();
        // A model with no attack is no mistake until one is asked for by name.
        if !is_action(&self.attack_clip) && self.attack_clip != DEFAULT_ATTACK {
            named.push(("Attack Clip".to_owned(), self.attack_clip.clone()));
        }
        for action in actions.iter().map(Gd::bind) {
            named.push((format!("The action \"{}\"", action.title()), action.clip.clone()));
            if !is_action(&action.next_action) {
                named.push((format!("Next Action of \"{}\"", action.title()), action.next_action.clone()));
            }
        }
        named.retain(|(_, clip)| !clip.is_empty() && !model.has_action(&clip.to_string()));
        let warn = |(user, clip)| {
            format!(
                "{user} names \"{clip}\", which the model has no clip for. Choose one of the model's clips."
            )
        };
        named.into_iter().map(warn).collect()
    }
}

fn smoothing_warning() -> Option<String> {
    let is_on = ProjectSettings::singleton().get_setting("physics/common/physics_interpolation").booleanize();
    (!is_on).then(|| {
        "Physics interpolation is off, so it will judder on most screens. Turn on Project Settings > Physics > \
         Common > Physics Interpolation."
            .into()
    })
}

//! Carries `speed_mps` from a glTF animation's extras, which the importer drops, onto the imported clip.

use godot::classes::{Animation, AnimationPlayer, GltfState, IGltfDocumentExtension};
use godot::global::Error;
use godot::prelude::*;
use rust_character_core::animation::rig::{Skeleton, Trs};

use super::joints::Joints;
use crate::discovery::first_in;

const SPEED: &str = "speed_mps";
/// The height of the skeleton that the speed is for. The importer may scale the model afterwards.
const HEIGHT: &str = "speed_mps_height";

/// On `skeleton`, in its model's space.
pub fn stated_speed(animation: &Gd<Animation>, skeleton: &Skeleton) -> Option<f32> {
    let number =
        |key: &str| animation.has_meta(key).then(|| animation.get_meta(key).try_to_relaxed::<f32>().ok())?;
    Some(
        number(SPEED)?
            * number(HEIGHT)
                .filter(|height| height.is_normal())
                .map_or(1.0, |height| height_of(skeleton) / height),
    )
}

fn height_of(skeleton: &Skeleton) -> f32 {
    let placed = skeleton.rest_pose().place_all(Trs::IDENTITY);
    skeleton.body().map(|joint| placed[joint].position.y).fold(0.0, f32::max)
}

#[derive(GodotClass)]
#[class(base = GltfDocumentExtension, init, tool, internal)]
pub struct RustCharacterSpeedImporter;

#[godot_api]
impl IGltfDocumentExtension for RustCharacterSpeedImporter {
    fn import_post(&mut self, state: Option<Gd<GltfState>>, root: Option<Gd<Node>>) -> Error {
        if let (Some(state), Some(player)) = (state, root.as_ref().and_then(first_in::<AnimationPlayer>)) {
            let field = |of: Variant, name: &str| of.try_to::<VarDictionary>().ok()?.get(name);
            let entries = field(state.get_json().to_variant(), "animations")
                .and_then(|list| list.try_to::<VarArray>().ok());
            for (entry, imported) in
                entries.unwrap_or_default().iter_shared().zip(state.get_animations().iter_shared())
            {
                let name = StringName::from(&imported.get_name());
                let speed = field(entry, "extras").and_then(|extras| field(extras, SPEED));
                if let Some(speed) = speed.filter(|_| player.has_animation(&name))
                    && let Some(mut animation) = player.get_animation(&name)
                {
                    animation.set_meta(SPEED, &speed);
                    let model = root.clone().and_then(|root| root.try_cast::<Node3D>().ok());
                    let joints = model.map(|model| Joints::read(&model, &model.clone().upcast()));
                    animation.set_meta(
                        HEIGHT,
                        &joints.map_or(0.0, |joints| height_of(&joints.skeleton)).to_variant(),
                    );
                }
            }
        }
        Error::OK
    }
}

//! Carries `speed_mps` from a glTF animation's extras, which the importer drops, onto the imported clip.

use godot::classes::{Animation, AnimationPlayer, GltfState, IGltfDocumentExtension};
use godot::global::Error;
use godot::prelude::*;

use crate::discovery::first_in;

const SPEED: &str = "speed_mps";

pub fn stated_speed(animation: &Gd<Animation>) -> Option<f32> {
    animation.has_meta(SPEED).then(|| animation.get_meta(SPEED).try_to_relaxed().ok())?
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
                }
            }
        }
        Error::OK
    }
}

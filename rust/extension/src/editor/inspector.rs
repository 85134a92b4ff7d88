//! Adds drop-downs, the animator's findings and an action's timeline to the inspector.

use godot::classes::{EditorInspector, EditorInspectorPlugin, IEditorInspectorPlugin};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};

use super::drop_downs;
use super::findings::RustCharacterFindings;
use super::timeline::RustCharacterTimeline;
use crate::animator::RustCharacterAnimator;

#[derive(GodotClass)]
#[class(base = EditorInspectorPlugin, init, tool, internal)]
pub struct RustCharacterInspector {
    base: Base<EditorInspectorPlugin>,
}

pub fn is_ours(object: &Object) -> bool {
    object.get_class().begins_with("RustCharacter")
}

/// Changes when the node's inspector has to be built again.
pub fn digest(node: &Gd<Node>) -> u32 {
    let report = drop_downs::animator_near(node).map(|animator| {
        animator.bind().reload();
        animator.bind().get_setup_report()
    });
    let found = report.map(|report| report.to_variant()).unwrap_or_default();
    varray![&node.get_property_list(), &found].hash_u32()
}

#[godot_api]
impl IEditorInspectorPlugin for RustCharacterInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| is_ours(&object))
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        if let Some(action) = object.clone().and_then(|object| object.try_cast().ok()) {
            self.base_mut().add_custom_control(&RustCharacterTimeline::of(action));
        }
        let animator = object.and_then(|object| object.try_cast::<RustCharacterAnimator>().ok());
        if let Some(panel) = animator.and_then(RustCharacterFindings::of) {
            self.base_mut().add_custom_control(&panel);
        }
    }

    fn parse_property(
        &mut self,
        object: Option<Gd<Object>>,
        kind: VariantType,
        name: GString,
        hint: PropertyHint,
        _hint_text: GString,
        usage: PropertyUsageFlags,
        _wide: bool,
    ) -> bool {
        let is_plain_name = hint == PropertyHint::NONE && kind == VariantType::STRING_NAME;
        let Some(object) = object.filter(|_| is_plain_name) else { return false };
        let Some(names) = drop_downs::names_for(&name.to_string()) else { return false };
        // Making the editor asks this plugin again.
        let mut plugin = self.base_mut();
        let (hint, usage) = (PropertyHint::ENUM_SUGGESTION, usage.ord() as u32);
        EditorInspector::instantiate_property_editor(&object, kind, &name, hint, &names.join(","), usage)
            .map(|editor| plugin.add_property_editor(&name, &editor))
            .is_some()
    }
}

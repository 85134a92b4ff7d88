//! Draws a ladder's rails and rungs in the editor.

use godot::classes::{EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin};
use godot::prelude::*;

use crate::landmarks::RustCharacterLadder;

const COLOUR: Color = Color::from_rgb(1.0, 0.75, 0.3);

#[derive(GodotClass)]
#[class(base = EditorNode3DGizmoPlugin, init, tool, internal)]
pub struct RustCharacterLadderGizmo {
    has_material: bool,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for RustCharacterLadderGizmo {
    fn get_gizmo_name(&self) -> GString {
        "RustCharacterLadder".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<RustCharacterLadder>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        let Some(ladder) = gizmo.get_node_3d().and_then(|node| node.try_cast::<RustCharacterLadder>().ok())
        else {
            return;
        };
        if !std::mem::replace(&mut self.has_material, true) {
            self.base_mut().create_material("lines", COLOUR);
        }
        let (lines, material) =
            (ladder.bind().outline(), self.base_mut().get_material_ex("lines").gizmo(&gizmo).done());
        gizmo.clear();
        material.into_iter().for_each(|material| gizmo.add_lines(&lines, &material));
        gizmo.add_collision_segments(&lines);
    }
}

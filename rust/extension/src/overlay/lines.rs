//! Coloured lines in world space, drawn in front of everything.

use godot::classes::base_material_3d::{Flags, ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{ImmediateMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

pub struct Lines {
    pub node: Gd<MeshInstance3D>,
    mesh: Gd<ImmediateMesh>,
}

impl Lines {
    pub fn new() -> Self {
        let mut material = StandardMaterial3D::new_gd();
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_transparency(Transparency::ALPHA);
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::DISABLE_DEPTH_TEST, true);
        let (mut node, mesh) = (MeshInstance3D::new_alloc(), ImmediateMesh::new_gd());
        node.set_mesh(&mesh);
        node.set_material_override(&material);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_as_top_level(true);
        Self { node, mesh }
    }

    /// Replaces what is drawn. There must be at least one line.
    pub fn show(&mut self, lines: impl Iterator<Item = (Vector3, Vector3, Color)>) {
        self.mesh.clear_surfaces();
        self.mesh.surface_begin(PrimitiveType::LINES);
        for (from, to, colour) in lines {
            self.mesh.surface_set_color(colour);
            self.mesh.surface_add_vertex(from);
            self.mesh.surface_add_vertex(to);
        }
        self.mesh.surface_end();
    }
}

//! The engine's navigation server. gdext leaves its classes out, so it is called by name.

use glam::Vec3;
use godot::classes::Engine;
use godot::prelude::*;

use crate::convert::ToCore;

pub struct Map {
    server: Gd<Object>,
    rid: Variant,
}

impl Map {
    /// None in an engine that was built without navigation.
    pub fn around(node: &Gd<Node3D>) -> Option<Self> {
        let server = Engine::singleton().get_singleton("NavigationServer3D")?;
        Some(Self { server, rid: node.get_world_3d()?.get_navigation_map().to_variant() })
    }

    pub fn has_regions(&mut self) -> bool {
        self.ask::<Array<Rid>>("map_get_regions", &[]).is_some_and(|regions| !regions.is_empty())
    }

    /// It ends as near to `to` as the mesh allows. Empty until the map has a mesh and has been built.
    pub fn path(&mut self, from: Vector3, to: Vector3, layers: u32) -> Vec<Vec3> {
        let is_built = self.ask::<i64>("map_get_iteration_id", &[]).is_some_and(|iteration| iteration > 0);
        let path =
            is_built.then(|| self.ask::<PackedVector3Array>("map_get_path", vslice![from, to, true, layers]));
        path.flatten()
            .map_or_else(Vec::new, |path| path.as_slice().iter().map(|corner| corner.to_core()).collect())
    }

    pub fn nearest(&mut self, point: Vector3) -> Option<Vec3> {
        self.ask::<Vector3>("map_get_closest_point", vslice![point]).map(ToCore::to_core)
    }

    fn ask<T: FromGodot>(&mut self, method: &str, arguments: &[Variant]) -> Option<T> {
        self.server.call(method, &[std::slice::from_ref(&self.rid), arguments].concat()).try_to().ok()
    }
}

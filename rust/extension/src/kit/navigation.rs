//! The engine's navigation server. gdext leaves its classes out, so it is called by name.

use glam::Vec3;
use godot::classes::{ClassDb, Engine};
use godot::prelude::*;
use rust_character_core::kit::route::Corner;

use crate::convert::ToCore;

/// `PATH_SEGMENT_TYPE_LINK`.
const LINK: i32 = 1;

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
    pub fn path(&mut self, from: Vector3, to: Vector3, layers: u32) -> Vec<Corner> {
        let is_built = self.ask::<i64>("map_get_iteration_id", &[]).is_some_and(|iteration| iteration > 0);
        is_built.then(|| self.query(from, to, layers)).flatten().unwrap_or_default()
    }

    fn query(&mut self, from: Vector3, to: Vector3, layers: u32) -> Option<Vec<Corner>> {
        let make = |class: &str| ClassDb::singleton().instantiate(class).try_to::<Gd<RefCounted>>().ok();
        let (mut query, result) =
            (make("NavigationPathQueryParameters3D")?, make("NavigationPathQueryResult3D")?);
        query.set("map", &self.rid);
        query.set("start_position", &from.to_variant());
        query.set("target_position", &to.to_variant());
        query.set("navigation_layers", &layers.to_variant());
        query.set("path_search_max_polygons", &0.to_variant());
        self.server.call("query_path", vslice![query, result]);
        let points: PackedVector3Array = result.get("path").try_to().ok()?;
        // The point at which a link is entered has the link's type.
        let kinds: PackedInt32Array = result.get("path_types").try_to().ok()?;
        let corner = |(index, point): (usize, &Vector3)| Corner {
            point: point.to_core(),
            ends_link: index > 0 && kinds.get(index - 1) == Some(LINK),
        };
        Some(points.as_slice().iter().enumerate().map(corner).collect())
    }

    pub fn nearest(&mut self, point: Vector3) -> Option<Vec3> {
        self.ask::<Vector3>("map_get_closest_point", vslice![point]).map(ToCore::to_core)
    }

    fn ask<T: FromGodot>(&mut self, method: &str, arguments: &[Variant]) -> Option<T> {
        self.server.call(method, &[std::slice::from_ref(&self.rid), arguments].concat()).try_to().ok()
    }
}

//! Asks the cameras how well they see a character. They are gathered once for each physics tick and drawn frame.

use glam::{Affine3A, Mat4, Vec3};
use godot::classes::{SceneTree, Viewport};
use godot::prelude::*;
use rust_character_core::animation::rig::Trs;
use rust_character_core::lod::{View, Visibility};

use super::storage::with;
use crate::convert::ToCore;

/// The engine keeps every viewport in this group.
const VIEWPORTS: &str = "_viewports";
const SAME_PLACE: f32 = 1e-4;

#[derive(Default)]
struct Cameras {
    are_current: bool,
    /// Each with the world that it shows.
    views: Vec<(Option<InstanceId>, View)>,
    has_several_worlds: bool,
}

/// `position` is that of the character's feet, in the world that `node` is in.
pub fn visibility_at(node: &Node3D, position: Vec3, height: f32) -> Visibility {
    with(|cameras: &mut Cameras| {
        if !cameras.are_current {
            let Some(tree) = node.is_inside_tree().then(|| node.get_tree()) else { return Visibility::FULL };
            cameras.gather(&tree);
        }
        let own_world = || node.is_inside_tree().then(|| node.get_world_3d()).flatten();
        let world = cameras.has_several_worlds.then(|| own_world().map(|world| world.instance_id()));
        let views = cameras.views.iter().filter(|(shown, _)| world.is_none_or(|world| world == *shown));
        Visibility::of(views.map(|(_, view)| view), position, height)
    })
}

/// Looks at the cameras again.
pub fn have_changed(tree: &Gd<SceneTree>) -> bool {
    with(|cameras: &mut Cameras| {
        let before = std::mem::take(&mut cameras.views);
        cameras.gather(tree);
        cameras.views != before
    })
}

/// Makes the next question look at the cameras again.
pub fn forget() {
    with(|cameras: &mut Cameras| cameras.are_current = false);
}

impl Cameras {
    fn gather(&mut self, tree: &Gd<SceneTree>) {
        self.views.clear();
        (self.are_current, self.has_several_worlds) = (true, false);
        let mut first_world = None;
        for node in tree.get_nodes_in_group(VIEWPORTS).iter_shared() {
            let Ok(viewport) = node.try_cast::<Viewport>() else { continue };
            let world = viewport.find_world_3d().map(|world| world.instance_id());
            self.has_several_worlds |= *first_world.get_or_insert(world) != world;
            let Some(camera) = viewport.get_camera_3d().filter(|camera| camera.is_inside_tree()) else {
                continue;
            };
            // With physics interpolation, it draws from somewhere on its way to where it has been put.
            let [drawn, put] =
                [camera.get_camera_transform(), camera.get_global_transform()].map(|placement| {
                    let Trs { position, rotation, .. } = placement.to_core();
                    Affine3A::from_rotation_translation(rotation, position)
                });
            let placements = [drawn].into_iter().chain((!put.abs_diff_eq(drawn, SAME_PLACE)).then_some(put));
            let projection = Mat4::from_cols_array_2d(
                &camera.get_camera_projection().cols.map(|column| column.to_array()),
            );
            let views = placements.filter_map(|placement| View::new(placement, projection));
            self.views.extend(views.map(|view| (world, view)));
        }
    }
}

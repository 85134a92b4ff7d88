//! Asks the cameras how well they see a character. They are gathered once for each physics tick and drawn frame.

use std::cell::RefCell;

use glam::{Affine3A, Mat4, Vec3};
use godot::builtin::math::ApproxEq;
use godot::classes::{Camera3D, SceneTree, Viewport};
use godot::prelude::*;
pub use rust_character_core::detail::Detail;
use rust_character_core::detail::{Sight, View};

use crate::convert::ToCore;

/// The engine keeps every viewport in this group.
const VIEWPORTS: &str = "_viewports";

#[derive(Default)]
struct Cameras {
    is_connected: bool,
    are_current: bool,
    /// Counts the times that they have been gathered.
    round: u64,
    /// Each with the world that it shows.
    views: Vec<(Option<InstanceId>, View)>,
    has_several_worlds: bool,
}

thread_local! {
    static CAMERAS: RefCell<Cameras> = RefCell::default();
}

/// `position` is that of the character's feet, in the world that `node` is in.
pub fn detail_at(node: &Gd<Node3D>, position: Vec3, height: f32) -> Detail {
    sight_at(node, position, height).detail
}

pub fn sight_at(node: &Gd<Node3D>, position: Vec3, height: f32) -> Sight {
    CAMERAS.with_borrow_mut(|cameras| {
        if !cameras.are_current {
            let Some(tree) = node.is_inside_tree().then(|| node.get_tree()) else { return Sight::FULL };
            cameras.gather(&tree);
        }
        let own_world = || node.is_inside_tree().then(|| node.get_world_3d()).flatten();
        let world = cameras.has_several_worlds.then(|| own_world().map(|world| world.instance_id()));
        let views = cameras.views.iter().filter(|(shown, _)| world.is_none_or(|world| world == *shown));
        Sight::of(views.map(|(_, view)| view), position, height)
    })
}

/// Differs from one frame to the next, and stays the same for all nodes that ask within one.
pub fn round() -> u64 {
    CAMERAS.with_borrow(|cameras| cameras.round)
}

/// Makes the next question look at the cameras again.
pub fn forget_cameras() {
    CAMERAS.with_borrow_mut(|cameras| cameras.are_current = false);
}

impl Cameras {
    fn gather(&mut self, tree: &Gd<SceneTree>) {
        if !std::mem::replace(&mut self.is_connected, true) {
            let forget = Callable::from_fn("forget_cameras", |_| forget_cameras());
            for signal in ["physics_frame", "process_frame"] {
                tree.clone().connect(signal, &forget);
            }
        }
        self.views.clear();
        self.round += 1;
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
            let mut placements =
                vec![camera.get_camera_transform(), camera.get_global_transform().orthonormalized()];
            placements.dedup_by(|a, b| a.approx_eq(b));
            let views = placements.into_iter().filter_map(|placement| view_of(&camera, placement));
            self.views.extend(views.map(|view| (world, view)));
        }
    }
}

fn view_of(camera: &Gd<Camera3D>, placement: Transform3D) -> Option<View> {
    let [x, y, z] = placement.basis.to_cols().map(|axis| axis.to_core().into());
    View::new(
        Affine3A::from_cols(x, y, z, placement.origin.to_core().into()),
        Mat4::from_cols_array_2d(&camera.get_camera_projection().cols.map(|column| column.to_array())),
    )
}

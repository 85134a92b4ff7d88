//! Hides a character's own model from its first-person camera, and from no other.

use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::{Camera3D, GeometryInstance3D};
use godot::prelude::*;

use crate::discovery::all_in;

/// Each first-person view borrows one of the render layers 17 to 20.
const SPARE_LAYERS: u32 = 0xF << 16;
static LAYERS_IN_USE: AtomicU32 = AtomicU32::new(0);

#[derive(Default)]
pub struct Veil {
    model: Option<InstanceId>,
    layer: u32,
    camera: Option<Gd<Camera3D>>,
    /// Each with the layers that it had.
    meshes: Vec<(Gd<GeometryInstance3D>, u32)>,
}

impl Veil {
    pub fn cover(&mut self, model: Option<InstanceId>, camera: Option<Gd<Camera3D>>) {
        if self.model == model {
            return;
        }
        self.lift();
        let node = model.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
        let (Some(node), Some(mut camera)) = (node, camera) else { return };
        let free = SPARE_LAYERS & !LAYERS_IN_USE.load(Ordering::Relaxed);
        self.layer = 1 << (if free == 0 { SPARE_LAYERS } else { free }).ilog2();
        LAYERS_IN_USE.fetch_or(self.layer, Ordering::Relaxed);
        let mask = camera.get_cull_mask();
        camera.set_cull_mask(mask & !self.layer);
        for mut mesh in all_in::<GeometryInstance3D>(&node) {
            self.meshes.push((mesh.clone(), mesh.get_layer_mask()));
            mesh.set_layer_mask(self.layer);
        }
        (self.model, self.camera) = (model, Some(camera));
    }

    pub fn lift(&mut self) {
        for (mut mesh, layers) in self.meshes.drain(..).filter(|(mesh, _)| mesh.is_instance_valid()) {
            mesh.set_layer_mask(layers);
        }
        if let Some(mut camera) = self.camera.take().filter(Gd::is_instance_valid) {
            let mask = camera.get_cull_mask();
            camera.set_cull_mask(mask | self.layer);
        }
        LAYERS_IN_USE.fetch_and(!std::mem::take(&mut self.layer), Ordering::Relaxed);
        self.model = None;
    }
}

//! Hides a character's own model from its first-person camera, and from no other.

use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::{Camera3D, GeometryInstance3D, MeshInstance3D};
use godot::prelude::*;

use crate::dirty::{DirtyFlag, Watch};
use crate::discovery::{all_in, first_in};

/// Each first-person view borrows one of the render layers 17 to 20.
const SPARE_LAYERS: u32 = 0xF << 16;
/// Meshes in this group, such as a held gun, stay in view.
const SHOWN_GROUP: &str = "shown_in_first_person";
/// Metadata, which a duplicate inherits along with the changed masks: a hidden mesh's own layers, and the layer
/// that was taken from a camera.
const OWN_LAYERS: &str = "_rust_character_own_layers";
static LAYERS_IN_USE: AtomicU32 = AtomicU32::new(0);

/// The model shows again when this is dropped.
pub struct FirstPersonCulling {
    model: Gd<Node>,
    camera: Gd<Camera3D>,
    layer: u32,
    hidden: Vec<Hidden>,
    /// Set when a node comes or goes, as it may be a mesh of the model.
    dirty: DirtyFlag,
    _watch: Watch,
}

impl FirstPersonCulling {
    pub fn new(model: InstanceId, mut camera: Gd<Camera3D>) -> Option<Self> {
        let model = Gd::<Node>::try_from_instance_id(model).ok()?;
        let free = SPARE_LAYERS & !LAYERS_IN_USE.load(Ordering::Relaxed);
        let layer = 1 << (if free == 0 { SPARE_LAYERS } else { free }).ilog2();
        LAYERS_IN_USE.fetch_or(layer, Ordering::Relaxed);
        let mask = camera.get_cull_mask();
        camera.set_cull_mask(mask & !layer);
        camera.set_meta(OWN_LAYERS, &(mask & layer).to_variant());

        let dirty = DirtyFlag::default();
        dirty.set();
        let watch = dirty.watch([(camera.get_tree().upcast(), "tree_changed")]);
        Some(Self { model, camera, layer, hidden: Vec::new(), dirty, _watch: watch })
    }

    pub fn is_between(&self, model: InstanceId, camera: &Gd<Camera3D>) -> bool {
        self.model.instance_id_unchecked() == model
            && self.camera.instance_id_unchecked() == camera.instance_id()
    }

    /// Hides the meshes that the model has gained, and shows those that it has lost.
    pub fn refresh(&mut self) {
        if !self.dirty.take() || !self.model.is_instance_valid() {
            return;
        }
        let mut meshes = all_in::<GeometryInstance3D>(&self.model);
        meshes.retain(|mesh| mesh.is_inside_tree() && !mesh.is_in_group(SHOWN_GROUP));
        self.hidden.retain(|hidden| hidden.mesh.is_instance_valid() && meshes.contains(&hidden.mesh));
        meshes.retain(|mesh| self.hidden.iter().all(|hidden| hidden.mesh != *mesh));
        self.hidden.extend(meshes.into_iter().map(|mesh| Hidden::on_layer(mesh, self.layer)));
    }
}

impl Drop for FirstPersonCulling {
    fn drop(&mut self) {
        if self.camera.is_instance_valid() {
            restore_camera(&mut self.camera);
        }
        LAYERS_IN_USE.fetch_and(!self.layer, Ordering::Relaxed);
    }
}

/// Undoes what culling left in a copy of a first-person character, made by `duplicate` or by saving a scene.
pub fn restore_copy(rig: &Gd<Node>, character: &Gd<Node>) {
    if let Some(mut camera) = first_in::<Camera3D>(rig).filter(|camera| camera.has_meta(OWN_LAYERS)) {
        restore_camera(&mut camera);
        all_in::<GeometryInstance3D>(character).iter_mut().for_each(|mesh| restore_mesh(mesh));
    }
}

fn restore_camera(camera: &mut Camera3D) {
    let mask = camera.get_cull_mask() | take_own_layers(camera).unwrap_or_default();
    camera.set_cull_mask(mask);
}

fn restore_mesh(mesh: &mut GeometryInstance3D) {
    if let Some(layers) = take_own_layers(mesh) {
        mesh.set_layer_mask(layers);
    }
}

fn take_own_layers(node: &mut Node) -> Option<u32> {
    let layers = node.has_meta(OWN_LAYERS).then(|| node.get_meta(OWN_LAYERS))?;
    node.remove_meta(OWN_LAYERS);
    layers.try_to().ok()
}

struct Hidden {
    mesh: Gd<GeometryInstance3D>,
    shadow: Option<Gd<MeshInstance3D>>,
}

impl Hidden {
    fn on_layer(mut mesh: Gd<GeometryInstance3D>, layer: u32) -> Self {
        let shadow = mesh.clone().try_cast().ok().and_then(add_shadow);
        // It has its mark already if it is a copy, or is hidden from a second camera.
        if !mesh.has_meta(OWN_LAYERS) {
            let own_layers = mesh.get_layer_mask();
            mesh.set_meta(OWN_LAYERS, &own_layers.to_variant());
        }
        mesh.set_layer_mask(layer);
        Self { mesh, shadow }
    }
}

impl Drop for Hidden {
    fn drop(&mut self) {
        if self.mesh.is_instance_valid() {
            restore_mesh(&mut self.mesh);
        }
        if let Some(mut shadow) = self.shadow.take().filter(Gd::is_instance_valid) {
            shadow.queue_free();
        }
    }
}

/// A camera draws no shadow of what it does not see, so a twin that is only a shadow stays behind.
fn add_shadow(mut mesh: Gd<MeshInstance3D>) -> Option<Gd<MeshInstance3D>> {
    let shape = mesh.get_mesh().filter(|_| mesh.get_cast_shadows_setting() != ShadowCastingSetting::OFF)?;
    let mut shadow = MeshInstance3D::new_alloc();
    shadow.set_mesh(&shape);
    shadow.set_skin(mesh.get_skin().as_ref());
    shadow.set_layer_mask(mesh.get_layer_mask());
    shadow.set_cast_shadows_setting(ShadowCastingSetting::SHADOWS_ONLY);
    mesh.add_child_ex(&shadow).internal(InternalMode::BACK).done();
    if let Some(skeleton) = mesh.get_node_or_null(&mesh.get_skeleton_path()) {
        let path = shadow.get_path_to(&skeleton);
        shadow.set_skeleton_path(&path);
    }
    Some(shadow)
}

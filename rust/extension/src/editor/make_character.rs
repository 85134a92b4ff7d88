//! Turns a model into a character: a genre's ready scene, with the model in place of the sample.

use godot::classes::{
    AnimationPlayer, CapsuleShape3D, CollisionShape3D, EditorInterface, GDExtensionManager, Skeleton3D,
};
use godot::prelude::*;

use super::clip_files::Selection;
use super::figure::Figure;
use crate::animator::RustCharacterAnimator;
use crate::camera::RustCharacterCamera;
use crate::controller::RustCharacterController;
use crate::discovery::{children_of_type, first_in, model_of};

pub const GENRES: [&str; 6] =
    ["adventure", "third_person", "first_person", "platformer", "side_view", "isometric"];
const MANIFEST: &str = "/rust_character.gdextension";
/// The camera's settings that grow with the character.
const FRAMING: [&str; 5] = ["camera_height", "distance", "min_distance", "max_distance", "aim_height"];
const CENTIMETRES_PER_METRE: f32 = 100.0;

/// Whether the node looks like a character's model, and has no controller yet.
pub fn is_loose_model(node: &Gd<Node>) -> bool {
    let mut ancestors = std::iter::successors(node.get_parent(), |node| node.get_parent());
    node.is_class("Node3D")
        && (first_in::<AnimationPlayer>(node).is_some() || first_in::<Skeleton3D>(node).is_some())
        && first_in::<RustCharacterController>(node).is_none()
        && ancestors.all(|node| node.try_cast::<RustCharacterController>().is_err())
}

/// Puts a new character where the model stands, and the model under it, as one undoable action. The other selected
/// instances leave the scene, and their files become its clips.
pub fn wrap(selection: Selection, genre: &str) -> Result<(), String> {
    let (sources, Selection { model, mut others }) = (selection.clip_sources(), selection);
    let editor = EditorInterface::singleton();
    let root = editor.get_edited_scene_root().filter(|root| can_move(&model, root));
    let ((root, parent), mut undo) = root.zip(model.get_parent()).zip(editor.get_editor_undo_redo()).ok_or(
        "This node cannot be moved: it is the scene's root, or belongs to another scene. Drag the model's file \
         into a 3D scene, and select that instance.",
    )?;
    let figure = Figure::of(&model).ok_or("The model has no visible mesh to fit a collider to.")?;
    let (mut character, turn) = fitted_character(genre, &figure)?;
    for mut animator in children_of_type::<RustCharacterAnimator>(&character.clone().upcast()) {
        animator.set("clip_sources", &sources.to_variant());
    }
    // The model keeps its name, so a part that has the same one gives way.
    if let Some(mut part) = character.get_node_or_null(&NodePath::from(&model.get_name())) {
        part.set_name(&format!("{}2", model.get_name()));
    }

    let placement = Transform3D::new(Basis::IDENTITY, figure.feet);
    let around = model.get_parent_node_3d().map(|parent| parent.get_global_transform());
    character.set_transform(around.unwrap_or_default().affine_inverse() * placement);
    let inside = turn * placement.affine_inverse() * model.get_global_transform();
    others.retain(|other| can_move(other, &root) && !other.is_ancestor_of(&model));
    let (place, root) = (model.get_index().to_variant(), root.to_variant());

    undo.create_action_ex("Make Character").custom_context(&model).done();
    undo.add_do_reference(&character);
    undo.add_do_method(&parent, "add_child", vslice![character, true]);
    undo.add_do_method(&parent, "move_child", vslice![character, place]);
    undo.add_do_method(&character, "propagate_call", vslice!["set_owner", varray![&root], true]);
    undo.add_do_method(&model, "reparent", vslice![character, false]);
    undo.add_do_method(&model, "set_transform", vslice![inside]);
    undo.add_undo_method(&model, "reparent", vslice![parent, false]);
    undo.add_undo_method(&parent, "remove_child", vslice![character]);
    for (other, holder) in others.iter().filter_map(|other| Some((other, other.get_parent()?))) {
        undo.add_do_method(&holder, "remove_child", vslice![*other]);
        undo.add_undo_reference(other);
        undo.add_undo_method(&holder, "add_child", vslice![*other, true]);
        undo.add_undo_method(other, "set_owner", vslice![root]);
    }
    others.push(model.clone());
    others.sort_by_key(|node| node.get_index());
    for (node, holder) in others.iter().filter_map(|node| Some((node, node.get_parent()?))) {
        undo.add_undo_method(&holder, "move_child", vslice![*node, node.get_index()]);
    }
    undo.add_undo_method(&model, "set_transform", vslice![model.get_transform()]);
    undo.commit_action();

    if let Some(mut selection) = editor.get_selection() {
        selection.clear();
        selection.add_node(&character);
    }
    Ok(())
}

fn can_move(model: &Gd<Node3D>, root: &Gd<Node>) -> bool {
    let saved = Some(root.get_scene_file_path()).filter(|path| !path.is_empty());
    let state = saved.and_then(|path| try_load::<PackedScene>(&path).ok()?.get_state());
    let mut bases = std::iter::successors(state, |state| state.get_base_scene_state()).skip(1);
    let path = format!("./{}", root.get_path_to(model));
    let is_inherited =
        bases.any(|base| (0..base.get_node_count()).any(|node| base.get_node_path(node).to_string() == path));
    model.get_owner().as_ref() == Some(root) && !is_inherited
}

/// The genre's scene without its model, and the way that the scene turns its model.
fn fitted_character(genre: &str, figure: &Figure) -> Result<(Gd<Node3D>, Transform3D), String> {
    // The addon may be in any folder.
    let manifests = GDExtensionManager::singleton().get_loaded_extensions();
    let addon = manifests
        .as_slice()
        .iter()
        .find_map(|path| Some(path.to_string().strip_suffix(MANIFEST)?.to_owned()));
    let path = format!("{}/scenes/{genre}.tscn", addon.unwrap_or_default());
    let scene = try_load::<PackedScene>(&path).ok().and_then(|scene| scene.try_instantiate_as::<Node3D>());
    let mut character = scene.ok_or(format!("{path} does not load. Install the addon again."))?;
    character.set_scene_file_path("");
    let parts = character.clone().upcast::<Node>();
    let sample = model_of(&parts);
    let turn = sample.as_ref().map(|sample| sample.get_transform()).unwrap_or_default();
    sample.into_iter().for_each(Gd::free);

    let rounded = |metres: f32| (metres * CENTIMETRES_PER_METRE).round().max(1.0) / CENTIMETRES_PER_METRE;
    for mut collider in children_of_type::<CollisionShape3D>(&parts) {
        let growth = rounded(figure.height) / (2.0 * collider.get_position().y);
        let mut capsule = CapsuleShape3D::new_gd();
        capsule.set_radius(rounded(figure.radius));
        capsule.set_height(rounded(figure.height));
        collider.set_shape(&capsule);
        collider.set_position(Vector3::UP * capsule.get_height() / 2.0);
        for mut camera in children_of_type::<RustCharacterCamera>(&parts) {
            for setting in FRAMING {
                let grown = rounded(camera.get(setting).to::<f32>() * growth);
                camera.set(setting, &grown.to_variant());
            }
        }
    }
    Ok((character, turn))
}

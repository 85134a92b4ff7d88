//! The clip files that are selected along with a model, in the scene or in the FileSystem dock.

use godot::classes::{DirAccess, EditorInterface, MeshInstance3D, ResourceLoader};
use godot::prelude::*;

use crate::animator::main_player;
use crate::discovery::{all_in, first_in};

/// A scene that a user built is no clip file, whatever it holds.
const EXTENSIONS: [&str; 8] = ["glb", "gltf", "fbx", "blend", "dae", "vrm", "res", "tres"];

/// The selected model, and the other selected instances, which are there for their clips.
pub struct Selection {
    pub model: Gd<Node3D>,
    pub others: Vec<Gd<Node3D>>,
}

impl Selection {
    /// Of several, the model is the one with the most meshes, and then with the least to play.
    pub fn of(nodes: Vec<Gd<Node3D>>) -> Option<Self> {
        let seconds = |node: &Gd<Node>| {
            let player = main_player(node)?;
            let clips = player.get_animation_list().to_vec().into_iter();
            Some(
                clips
                    .filter_map(|name| player.get_animation(&StringName::from(&name)))
                    .map(|clip| clip.get_length())
                    .sum::<f32>(),
            )
        };
        let rank = |node: &&Gd<Node3D>| {
            let node = (*node).clone().upcast();
            (
                std::cmp::Reverse(all_in::<MeshInstance3D>(&node).len()),
                seconds(&node).unwrap_or_default().to_bits(),
            )
        };
        let model = nodes.iter().min_by_key(rank)?.clone();
        let has_clips = |node: &Gd<Node3D>| {
            !node.get_scene_file_path().is_empty() && main_player(&node.clone().upcast()).is_some()
        };
        Some(Self {
            others: nodes.into_iter().filter(|node| *node != model && has_clips(node)).collect(),
            model,
        })
    }

    /// A selected folder gives only its files that have no mesh, as it may be one of other characters.
    pub fn clip_sources(&self) -> Array<Gd<Resource>> {
        let mut paths: Vec<(GString, bool)> =
            self.others.iter().map(|node| (node.get_scene_file_path(), true)).collect();
        for path in EditorInterface::singleton().get_selected_paths().as_slice() {
            if !DirAccess::dir_exists_absolute(path) {
                paths.push((path.clone(), true));
            } else if *path != "res://" {
                paths.extend(
                    DirAccess::get_files_at(path).as_slice().iter().map(|file| (path.path_join(file), false)),
                );
            }
        }
        paths.retain(|(path, _)| *path != self.model.get_scene_file_path());
        let mut sources = Array::new();
        for source in paths.iter().filter_map(|(path, may_have_mesh)| clip_file(path, *may_have_mesh)) {
            if !sources.contains(&source) {
                sources.push(&source);
            }
        }
        sources
    }
}

fn clip_file(path: &GString, may_have_mesh: bool) -> Option<Gd<Resource>> {
    let is_known = EXTENSIONS.iter().any(|extension| path.get_extension().to_lower() == *extension);
    let file =
        (is_known && ResourceLoader::singleton().exists(path)).then(|| try_load::<Resource>(path).ok())??;
    let Ok(scene) = file.clone().try_cast::<PackedScene>() else {
        return file.is_class("AnimationLibrary").then_some(file);
    };
    let root = scene.instantiate()?;
    let fits = main_player(&root).is_some() && (may_have_mesh || first_in::<MeshInstance3D>(&root).is_none());
    root.free();
    fits.then_some(file)
}

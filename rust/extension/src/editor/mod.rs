//! The editor's tools. The plugin registers itself, and a game never creates these classes.

mod clip_files;
mod drop_downs;
mod figure;
mod findings;
mod inspector;
mod ladder_gizmo;
mod make_character;
mod preview;
mod timeline;

use godot::classes::editor_plugin::CustomControlContainer;
use godot::classes::editor_toaster::Severity;
use godot::classes::object::ConnectFlags;
use godot::classes::{EditorInterface, EditorPlugin, IEditorPlugin, MenuButton, ProjectSettings};
use godot::prelude::*;

use self::clip_files::Selection;
use self::inspector::RustCharacterInspector;
use self::ladder_gizmo::RustCharacterLadderGizmo;
use self::make_character::GENRES;
use crate::controller::RustCharacterController;

const TOOLBAR: CustomControlContainer = CustomControlContainer::SPATIAL_EDITOR_MENU;

#[derive(GodotClass)]
#[class(base = EditorPlugin, init, tool, internal)]
struct RustCharacterPlugin {
    menu: Option<Gd<MenuButton>>,
    inspector: Option<Gd<RustCharacterInspector>>,
    gizmo: Option<Gd<RustCharacterLadderGizmo>>,
    /// The inspected node, and a digest of what its inspector was built from.
    inspected: Option<(InstanceId, u32)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for RustCharacterPlugin {
    fn enter_tree(&mut self) {
        let (menu, inspector) = (self.genre_menu(), RustCharacterInspector::new_gd());
        self.base_mut().add_control_to_container(TOOLBAR, &menu);
        self.base_mut().add_inspector_plugin(&inspector);
        (self.menu, self.inspector) = (Some(menu), Some(inspector));
        let gizmo = self.gizmo.insert(RustCharacterLadderGizmo::new_gd()).clone();
        self.base_mut().add_node_3d_gizmo_plugin(&gizmo);

        let editor = EditorInterface::singleton();
        let (undo, refresh) = (editor.get_editor_undo_redo(), self.base().callable("refresh"));
        let changes = [
            (undo.clone().map(Gd::upcast::<Object>), "history_changed"),
            (undo.map(Gd::upcast), "version_changed"),
            (editor.get_inspector().map(Gd::upcast), "edited_object_changed"),
            (editor.get_resource_filesystem().map(Gd::upcast), "filesystem_changed"),
            (Some(ProjectSettings::singleton().upcast()), "settings_changed"),
        ];
        for (source, signal) in changes {
            if let Some(mut source) = source {
                source.connect_flags(signal, &refresh, ConnectFlags::DEFERRED);
            }
        }
    }

    fn exit_tree(&mut self) {
        self.gizmo.take().into_iter().for_each(|gizmo| self.base_mut().remove_node_3d_gizmo_plugin(&gizmo));
        if let Some((menu, inspector)) = self.menu.take().zip(self.inspector.take()) {
            self.base_mut().remove_control_from_container(TOOLBAR, &menu);
            self.base_mut().remove_inspector_plugin(&inspector);
            menu.free();
        }
    }
}

#[godot_api]
impl RustCharacterPlugin {
    /// The menu, the warnings and the inspector each depend on several nodes, so any edit may change them.
    #[func]
    fn refresh(&mut self) {
        let Some(menu) = &mut self.menu else { return };
        menu.set_visible(!loose_models().is_empty());
        if let Some(root) = EditorInterface::singleton().get_edited_scene_root() {
            let class = RustCharacterController::class_id().to_gstring();
            let characters = root.find_children_ex("*").type_(&class).done();
            characters.iter_shared().chain([root]).for_each(|mut node| node.update_configuration_warnings());
        }

        let ours = inspected().filter(|node| inspector::is_ours(node));
        let now = ours.as_ref().map(|node| (node.instance_id(), inspector::digest(node)));
        let before = std::mem::replace(&mut self.inspected, now);
        // Rebuilding the inspector after every edit would interrupt the drag of a slider.
        let is_outdated = before.zip(now).is_some_and(|(before, now)| before.0 == now.0 && before.1 != now.1);
        if let Some(mut node) = ours.filter(|_| is_outdated) {
            node.notify_property_list_changed();
        }
    }

    #[func(gd_self)]
    fn make_character(_this: Gd<Self>, genre: u32) {
        let Some(selection) = Selection::of(loose_models()) else { return };
        if let Err(problem) = make_character::wrap(selection, GENRES[genre as usize]) {
            tell(&format!("No character was made. {problem}"));
        }
    }

    fn genre_menu(&self) -> Gd<MenuButton> {
        let mut menu = MenuButton::new_alloc();
        menu.set_text("Make Character");
        menu.set_tooltip_text("Gives the selected model a controller, a collider, an animator and a camera.\nClip files that are selected with it, here or in the FileSystem dock, become its clips.");
        menu.set_flat(false);
        menu.set_theme_type_variation("FlatMenuButton");
        menu.hide();
        if let Some(mut popup) = menu.get_popup() {
            for genre in GENRES {
                popup.add_item(&GString::from(genre).capitalize());
            }
            popup.connect("index_pressed", &self.base().callable("make_character"));
        }
        menu
    }
}

fn inspected() -> Option<Gd<Node>> {
    EditorInterface::singleton().get_inspector()?.get_edited_object()?.try_cast().ok()
}

/// The selected nodes, if each could become a character or lend one its clips.
fn loose_models() -> Vec<Gd<Node3D>> {
    let selected =
        EditorInterface::singleton().get_selection().map(|selection| selection.get_selected_nodes());
    let mut nodes: Vec<Gd<Node>> = selected.unwrap_or_default().iter_shared().collect();
    if nodes.len() < 2 {
        nodes = inspected().into_iter().collect();
    }
    let loose =
        nodes.into_iter().map(|node| Some(node).filter(make_character::is_loose_model)?.try_cast().ok());
    loose.collect::<Option<_>>().unwrap_or_default()
}

fn tell(problem: &str) {
    if let Some(mut toaster) = EditorInterface::singleton().get_editor_toaster() {
        toaster.push_toast_ex(problem).severity(Severity::WARNING).done();
    }
}

//! The panel that shows what an animator found in its model, with a drop-down to correct each role.

use godot::classes::control::{MouseFilter, SizeFlags};
use godot::classes::file_dialog::FileMode;
use godot::classes::text_server::{AutowrapMode, OverrunBehavior};
use godot::classes::{
    Button, Control, EditorFileDialog, EditorInterface, FoldableContainer, GridContainer, Label,
    OptionButton, VBoxContainer,
};
use godot::global::Error;
use godot::prelude::*;

use crate::animator::{Findings, RoleTable, RustCharacterAnimator};
use crate::discovery::alive;

/// Where the editor remembers which parts of the panel are folded.
const FOLDS: &str = "rust_character_folded";

#[derive(GodotClass)]
#[class(base = VBoxContainer, init, tool, internal)]
pub struct RustCharacterFindings {
    animator: Option<Gd<RustCharacterAnimator>>,
    base: Base<VBoxContainer>,
}

#[godot_api]
impl RustCharacterFindings {
    /// The first item leaves the role to the analysis.
    #[func]
    fn cast(&self, item: i32, menu: Gd<OptionButton>, property: StringName) {
        let undo = EditorInterface::singleton().get_editor_undo_redo();
        let Some((animator, mut undo)) = alive(&self.animator).zip(undo) else { return };
        let (role, before) = (GString::from(&menu.get_name()), animator.get(&property));
        let mut after = before.to::<VarDictionary>().duplicate_shallow();
        if item == 0 {
            after.remove(&role);
        } else {
            after.set(&role, &menu.get_item_metadata(item));
        }
        undo.create_action(&format!("Set {role}"));
        undo.add_do_property(&animator, &property, &after.to_variant());
        undo.add_undo_property(&animator, &property, &before);
        undo.commit_action();
    }

    #[func]
    fn remember_fold(&self, folded: bool, title: GString) {
        if let Some(mut settings) = EditorInterface::singleton().get_editor_settings() {
            settings.set_project_metadata(FOLDS, &title, &folded.to_variant());
        }
    }

    #[func]
    fn ask_where_to_save(&mut self) {
        let mut dialog = EditorFileDialog::new_alloc();
        dialog.set_file_mode(FileMode::SAVE_FILE);
        dialog.add_filter_ex("*.ron").description("Profile").done();
        dialog.set_current_file("profile.ron");
        dialog.connect("file_selected", &self.base().callable("save"));
        self.base_mut().add_child(&dialog);
        dialog.popup_file_dialog();
    }

    #[func]
    fn save(&self, path: GString) {
        let Some(animator) = alive(&self.animator) else { return };
        let result = animator.bind().save_profile(path.clone());
        if result != Error::OK {
            super::tell(&format!("{path} was not written ({result:?}). Choose another place."));
        } else if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
            files.update_file(&path);
        }
    }
}

impl RustCharacterFindings {
    /// None without a model.
    pub fn of(animator: Gd<RustCharacterAnimator>) -> Option<Gd<Self>> {
        let findings = Findings::of(&*animator.bind().reload()?);
        let mut panel = Gd::from_init_fn(|base| Self { animator: Some(animator.clone()), base });
        for (title, table) in [("Clips", &findings.clips), ("Bones", &findings.bones)] {
            let found = table.roles.iter().filter(|role| role.found.is_some()).count();
            let grid = role_grid(&panel, table, &animator.get(table.property).to());
            add_fold(&mut panel, title, found, grid.upcast());
        }
        if !findings.guesses.is_empty() {
            let mut guesses = Label::new_alloc();
            guesses.set_text(&findings.guesses.join("\n"));
            guesses.set_autowrap_mode(AutowrapMode::WORD_SMART);
            add_fold(&mut panel, "Stand-ins", findings.guesses.len(), guesses.upcast());
        }
        let mut save = Button::new_alloc();
        save.set_text("Save as Profile...");
        save.set_tooltip_text("Writes these findings to a .ron file, to edit and assign to Profile.");
        save.connect("pressed", &panel.callable("ask_where_to_save"));
        panel.add_child(&save);
        Some(panel)
    }
}

fn add_fold(panel: &mut Gd<RustCharacterFindings>, title: &str, count: usize, content: Gd<Control>) {
    let settings = EditorInterface::singleton().get_editor_settings();
    let was_folded = settings.is_none_or(|settings| {
        settings.get_project_metadata_ex(FOLDS, title).default(&true.to_variant()).done().booleanize()
    });
    let mut fold = FoldableContainer::new_alloc();
    fold.set_title(&format!("{title} ({count})"));
    fold.set_folded(was_folded);
    fold.add_child(&content);
    fold.connect("folding_changed", &panel.callable("remember_fold").bind(vslice![title]));
    panel.add_child(&fold);
}

fn role_grid(
    panel: &Gd<RustCharacterFindings>,
    table: &RoleTable,
    overrides: &VarDictionary,
) -> Gd<GridContainer> {
    let mut grid = GridContainer::new_alloc();
    grid.set_columns(2);
    for role in &table.roles {
        let mut label = Label::new_alloc();
        let speed = role.speed.map(|speed| format!("\n{speed:.2} m/s")).unwrap_or_default();
        label.set_text(&format!("{}{speed}", role.name));
        label.set_tooltip_text(&role.name);
        label.set_mouse_filter(MouseFilter::PASS);
        label.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        label.set_h_size_flags(SizeFlags::EXPAND_FILL);
        grid.add_child(&label);

        let chosen = overrides.get(role.name.as_str()).map(|name| name.to_string());
        let found = role.found.as_deref().unwrap_or("none");
        let mut menu = OptionButton::new_alloc();
        menu.set_name(&role.name);
        menu.set_fit_to_longest_item(false);
        menu.set_text_overrun_behavior(OverrunBehavior::TRIM_ELLIPSIS);
        menu.set_h_size_flags(SizeFlags::EXPAND_FILL);
        menu.add_item(&if chosen.is_some() { "Auto".to_owned() } else { format!("{found} (auto)") });
        // A name that the model lacks is listed too, so that it shows and can be changed.
        let unknown = chosen.iter().filter(|name| !table.names.contains(name));
        for (item, name) in (1..).zip(table.names.iter().chain(unknown)) {
            menu.add_item(if name.is_empty() { "None" } else { name.as_str() });
            menu.set_item_metadata(item, &name.to_variant());
            if chosen.as_ref() == Some(name) {
                menu.select(item);
            }
        }
        let cast = panel.callable("cast").bind(vslice![menu, StringName::from(table.property)]);
        menu.connect("item_selected", &cast);
        grid.add_child(&menu);
    }
    grid
}

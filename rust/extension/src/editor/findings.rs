//! The panel that shows what an animator found in its model, with a drop-down to correct each role.

use godot::classes::control::SizeFlags;
use godot::classes::file_dialog::FileMode;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, Control, EditorFileDialog, EditorInterface, FoldableContainer, GridContainer, Label,
    OptionButton, VBoxContainer,
};
use godot::global::Error;
use godot::prelude::*;

use crate::animator::{Casting, RustCharacterAnimator};

type Animator = Gd<RustCharacterAnimator>;

pub fn panel(mut animator: Animator) -> Option<Gd<VBoxContainer>> {
    let findings = animator.bind_mut().findings()?;
    let mut panel = VBoxContainer::new_alloc();
    for (title, casting) in [("Clips", &findings.clips), ("Bones", &findings.bones)] {
        let found = casting.roles.iter().filter(|role| role.found.is_some()).count();
        panel.add_child(&fold(title, found, role_grid(&animator, casting).upcast()));
    }
    if !findings.guesses.is_empty() {
        let mut guesses = Label::new_alloc();
        guesses.set_text(&findings.guesses.join("\n"));
        guesses.set_autowrap_mode(AutowrapMode::WORD_SMART);
        panel.add_child(&fold("Stand-ins", findings.guesses.len(), guesses.upcast()));
    }
    panel.add_child(&save_button(animator));
    Some(panel)
}

/// It stays open or shut when the inspector is rebuilt.
fn fold(title: &'static str, count: usize, content: Gd<Control>) -> Gd<FoldableContainer> {
    const SECTION: &str = "rust_character_folded";
    let settings = || EditorInterface::singleton().get_editor_settings();
    let was_folded = settings()
        .map(|settings| settings.get_project_metadata_ex(SECTION, title).default(&true.to_variant()).done());
    let mut fold = FoldableContainer::new_alloc();
    fold.set_title(&format!("{title} ({count} found)"));
    fold.set_folded(was_folded.is_some_and(|folded| folded.booleanize()));
    fold.add_child(&content);
    fold.signals().folding_changed().connect(move |folded| {
        settings().iter_mut().for_each(|to| to.set_project_metadata(SECTION, title, &folded.to_variant()));
    });
    fold
}

fn role_grid(animator: &Animator, casting: &Casting) -> Gd<GridContainer> {
    let mut grid = GridContainer::new_alloc();
    grid.set_columns(2);
    let overrides: VarDictionary = animator.get(casting.property).to();
    for role in &casting.roles {
        let mut label = Label::new_alloc();
        let speed = role.speed.map(|speed| format!(", {speed:.2} m/s")).unwrap_or_default();
        label.set_text(&format!("{}{speed}", role.name));
        grid.add_child(&label);

        let chosen = overrides.get(role.name.as_str()).map(|name| name.to_string());
        let found = role.found.as_deref().unwrap_or("none");
        let mut menu = OptionButton::new_alloc();
        menu.set_name(&role.name);
        menu.set_fit_to_longest_item(false);
        menu.set_clip_text(true);
        menu.set_h_size_flags(SizeFlags::EXPAND_FILL);
        menu.add_item(&if chosen.is_some() { "Auto".to_owned() } else { format!("Auto: {found}") });
        let mut choices = vec![None];
        // A name that the model lacks is listed too, so that it shows and can be changed.
        let unknown = chosen.iter().filter(|name| !casting.names.contains(name));
        for name in casting.names.iter().chain(unknown) {
            menu.add_item(if name.is_empty() { "None" } else { name.as_str() });
            choices.push(Some(name.clone()));
        }
        menu.select(choices.iter().position(|choice| *choice == chosen).unwrap_or_default() as i32);
        let (animator, property, role) = (animator.clone(), casting.property, role.name.clone());
        menu.signals()
            .item_selected()
            .connect(move |item| cast(&animator, property, &role, choices[item as usize].as_deref()));
        grid.add_child(&menu);
    }
    grid
}

/// With no `name`, the role is left to the analysis again.
fn cast(animator: &Animator, property: &str, role: &str, name: Option<&str>) {
    let before = animator.get(property);
    let mut after = before.to::<VarDictionary>().duplicate_shallow();
    match name {
        Some(name) => after.set(role, name),
        None => drop(after.remove(role)),
    }
    let Some(mut undo) = EditorInterface::singleton().get_editor_undo_redo() else { return };
    undo.create_action(&format!("Set {role}"));
    undo.add_do_property(animator, property, &after.to_variant());
    undo.add_undo_property(animator, property, &before);
    undo.commit_action();
}

fn save_button(animator: Animator) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_text("Save as Profile...");
    button.set_tooltip_text("Writes these findings to a .ron file, to edit and assign to Profile.");
    let holder = button.clone();
    button.signals().pressed().connect(move || {
        let (mut dialog, mut animator) = (EditorFileDialog::new_alloc(), animator.clone());
        dialog.set_file_mode(FileMode::SAVE_FILE);
        dialog.add_filter_ex("*.ron").description("Profile").done();
        dialog.signals().file_selected().connect(move |path| save(&mut animator, path));
        holder.clone().add_child(&dialog);
        dialog.popup_file_dialog();
    });
    button
}

fn save(animator: &mut Animator, path: GString) {
    let result = animator.bind_mut().save_profile(path.clone());
    if result != Error::OK {
        super::tell(&format!("{path} was not written ({result:?}). Choose another place."));
    } else if let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() {
        files.update_file(&path);
    }
}

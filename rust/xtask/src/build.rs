//! `cargo xtask build`: the library, and Godot projects that are ready to run.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::engine::Engine;
use crate::mirror;
use crate::process::{self, Transcript};
use crate::workspace::{ADDON, GODOT_DATA, Workspace};

const IMPORT_LIMIT: Duration = Duration::from_secs(300);

/// Builds the library and prepares both projects. Returns the engine that imported them.
pub fn everything(workspace: &Workspace) -> Result<Engine> {
    let engine = sample(workspace)?;
    character_variants(workspace)?;
    prepare_project(workspace, &engine, &workspace.test_project())?;
    Ok(engine)
}

/// Like `everything`, without the test project.
pub fn sample(workspace: &Workspace) -> Result<Engine> {
    let engine = Engine::obtain()?;
    library(workspace)?;
    prepare_project(workspace, &engine, &workspace.sample_project())?;
    Ok(engine)
}

pub fn library_name() -> String {
    format!("{DLL_PREFIX}rust_character{DLL_SUFFIX}")
}

pub fn library(workspace: &Workspace) -> Result<()> {
    process::run(&mut workspace.cargo(&["build", "--release", "-p", "rust-character"]))?;
    let name = library_name();
    mirror::file(&workspace.target.join("release").join(&name), &workspace.addon().join("bin").join(&name))
}

/// Generates the test project's models, unless they are newer than their generator.
fn character_variants(workspace: &Workspace) -> Result<()> {
    process::run(&mut workspace.cargo(&["build", "--quiet", "-p", "character-builder"]))?;
    let builder = workspace.target.join(format!("debug/character-builder{EXE_SUFFIX}"));
    let built = builder.metadata()?.modified()?;
    let folder = workspace.test_project().join("variants");
    // The generator writes this file last.
    let generated = folder.join("variants.json").metadata().and_then(|manifest| manifest.modified());
    if generated.is_ok_and(|generated| generated > built) {
        return Ok(());
    }
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    process::run(Command::new(builder).arg("variants").arg(folder))
}

/// Copies the addon into a project, and imports the project if anything in it has changed.
fn prepare_project(workspace: &Workspace, engine: &Engine, project: &Path) -> Result<()> {
    mirror::folder(&workspace.addon(), &project.join(ADDON))?;
    let stamp = project.join(GODOT_DATA).join("xtask_import_stamp");
    if fs::read_to_string(&stamp).ok() == Some(fingerprint(engine, project)?) {
        return Ok(());
    }
    import(engine, project)?;
    Ok(fs::write(stamp, fingerprint(engine, project)?)?)
}

pub fn import(engine: &Engine, project: &Path) -> Result<()> {
    // An import that discovers the extension by itself crashes as it exits.
    let data = project.join(GODOT_DATA);
    fs::create_dir_all(&data)?;
    fs::write(data.join("extension_list.cfg"), format!("res://{ADDON}/rust_character.gdextension\n"))?;
    eprintln!("Importing {}", project.display());
    let mut import = engine.headless(project);
    import.arg("--import");
    Transcript::record(import, IMPORT_LIMIT, |_| ())?
        .ensure_clean_or_show()
        .with_context(|| format!("Godot could not import {}", project.display()))
}

/// Changes when the engine or any of the project's files does.
fn fingerprint(engine: &Engine, project: &Path) -> Result<String> {
    let mut hasher = DefaultHasher::new();
    engine.hash(&mut hasher);
    let entries = WalkDir::new(project).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.file_name() != GODOT_DATA) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let metadata = entry.metadata()?;
            (entry.path(), metadata.len(), metadata.modified()?).hash(&mut hasher);
        }
    }
    Ok(hasher.finish().to_string())
}

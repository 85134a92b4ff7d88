//! `cargo xtask build`: the library, and Godot projects that are ready to run.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::engine::Engine;
use crate::mirror;
use crate::platform::Platform;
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

pub fn library(workspace: &Workspace) -> Result<()> {
    process::run(&mut cargo_on_library(workspace, "build")?)?;
    let built = workspace.target.join(format!("release/{DLL_PREFIX}rust_character{DLL_SUFFIX}"));
    mirror::file(&built, &workspace.addon().join("bin").join(Platform::host().library()))
}

/// Every command on the library has the same flags, or Cargo would generate gdext's bindings for each.
pub fn cargo_on_library(workspace: &Workspace, command: &str) -> Result<Command> {
    let flags = serde_json::to_string(&hide_folders(workspace, &sysroot()?)?)?;
    let mut cargo = workspace.cargo(&[command, "--release", "-p", "rust-character", "--config"]);
    // Unlike RUSTFLAGS, this adds to the flags of Cargo's own configuration.
    cargo.arg(format!("target.'cfg(all())'.rustflags={flags}"));
    Ok(cargo)
}

pub fn sysroot() -> Result<PathBuf> {
    Ok(process::output(Command::new("rustc").args(["--print", "sysroot"]))?.trim().into())
}

/// The compiler's flags that keep this machine's folders out of the library's messages.
pub fn hide_folders(workspace: &Workspace, sysroot: &Path) -> Result<Vec<String>> {
    let cargo_home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let mut folders =
        vec![(workspace.root.clone(), "."), (workspace.target.clone(), "target"), (sysroot.into(), "rust")];
    folders.extend(cargo_home.map(|home| (home, "cargo")));
    // The last match wins. A registry's folder is named after its host.
    let registries = fs::read_dir(folders[folders.len() - 1].0.join("registry/src")).into_iter().flatten();
    for registry in registries {
        folders.push((registry?.path(), "crates"));
    }
    Ok(folders
        .iter()
        .map(|(folder, name)| format!("--remap-path-prefix={}={name}", folder.display()))
        .collect())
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
    import(engine, project, ADDON)?;
    Ok(fs::write(stamp, fingerprint(engine, project)?)?)
}

/// `addon` is its folder in the project.
pub fn import(engine: &Engine, project: &Path, addon: &str) -> Result<()> {
    // An import that discovers the extension by itself crashes as it exits.
    let data = project.join(GODOT_DATA);
    fs::create_dir_all(&data)?;
    fs::write(data.join("extension_list.cfg"), format!("res://{addon}/rust_character.gdextension\n"))?;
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

//! `cargo xtask lint` and `cargo xtask format`, for Rust and GDScript.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::engine::Engine;
use crate::process::{self, Transcript};
use crate::workspace::{ENGINE_FREE_CRATES, GODOT_DATA, Workspace};
use crate::{build, cache};

const GDTOOLKIT_VERSION: &str = "4.5.0";
const TYPE_CHECK_SCRIPT: &str = "rust/xtask/type_check.gd";
const TYPE_CHECK_LIMIT: Duration = Duration::from_secs(120);
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PYTHON: &str = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };

/// Runs every check, even after one has failed, so that one run shows all that is wrong.
pub fn check(workspace: &Workspace) -> Result<()> {
    let checks: [(&str, &dyn Fn() -> Result<()>); 6] = [
        ("rustfmt", &|| process::run(&mut workspace.cargo(&["fmt", "--all", "--check"]))),
        ("gdformat", &|| gdtoolkit(workspace, "formatter", &["--check"])),
        ("gdlint", &|| gdtoolkit(workspace, "linter", &[])),
        ("clippy", &|| clippy(workspace.cargo(&["clippy"]).args(ENGINE_FREE_CRATES))),
        ("clippy on the extension", &|| clippy(&mut build::cargo_on_library(workspace, "clippy")?)),
        ("GDScript types", &|| type_check(workspace)),
    ];
    let mut failed = Vec::new();
    for (name, check) in checks {
        println!("Checking {name}");
        if let Err(error) = check() {
            eprintln!("{error:#}");
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "these checks failed: {}", failed.join(", "));
    println!("All checks passed");
    Ok(())
}

pub fn format(workspace: &Workspace) -> Result<()> {
    process::run(&mut workspace.cargo(&["fmt", "--all"]))?;
    gdtoolkit(workspace, "formatter", &[])
}

fn clippy(cargo: &mut Command) -> Result<()> {
    process::run(cargo.args(["--quiet", "--all-targets", "--", "--deny", "warnings"]))
}

/// Runs a tool as a module: a venv's own launchers stop working once it has been renamed into place.
fn gdtoolkit(workspace: &Workspace, module: &str, arguments: &[&str]) -> Result<()> {
    let mut python = Command::new(gdtoolkit_venv()?.join(VENV_PYTHON));
    python.current_dir(&workspace.root).args(["-m", &format!("gdtoolkit.{module}")]).args(arguments);
    let status = python.args(our_scripts(workspace)?).status().context("cannot start gdtoolkit")?;
    ensure!(status.success(), "gdtoolkit's {module} ended with {status}");
    Ok(())
}

fn gdtoolkit_venv() -> Result<PathBuf> {
    let home = cache::folder()?.join(format!("gdtoolkit-{GDTOOLKIT_VERSION}"));
    cache::install_once(&home, |staging| {
        process::run(Command::new(SYSTEM_PYTHON).args(["-m", "venv"]).arg(staging))?;
        let package = format!("gdtoolkit=={GDTOOLKIT_VERSION}");
        process::run(
            Command::new(staging.join(VENV_PYTHON)).args(["-m", "pip", "install", "--quiet", &package]),
        )
    })
    .context("cannot install gdtoolkit, which needs Python 3 with its venv module")?;
    Ok(home)
}

/// Every GDScript file but the addon's copies, relative to the workspace.
fn our_scripts(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let mut scripts = vec![PathBuf::from(TYPE_CHECK_SCRIPT)];
    for folder in [workspace.addon(), workspace.sample_project(), workspace.test_project()] {
        let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
        for entry in
            entries.filter_entry(|entry| entry.file_name() != GODOT_DATA && entry.file_name() != "addons")
        {
            let path = entry?.into_path();
            if path.extension().is_some_and(|extension| extension == "gd") {
                scripts.push(path.strip_prefix(&workspace.root)?.to_path_buf());
            }
        }
    }
    Ok(scripts)
}

fn type_check(workspace: &Workspace) -> Result<()> {
    let engine = build::everything(workspace)?;
    let sample = compile_scripts(workspace, &engine, &workspace.sample_project());
    sample.and(compile_scripts(workspace, &engine, &workspace.test_project()))
}

/// Each project.godot says which warnings are errors, some only under the `lint` feature tag.
fn compile_scripts(workspace: &Workspace, engine: &Engine, project: &Path) -> Result<()> {
    let mut godot = engine.headless(project);
    godot
        .env("GODOT_EDITOR_CUSTOM_FEATURES", "lint")
        .arg("--script")
        .arg(workspace.root.join(TYPE_CHECK_SCRIPT));
    Transcript::record(godot, TYPE_CHECK_LIMIT, |_| ())?
        .ensure_clean_or_show()
        .with_context(|| format!("the scripts in {} do not compile", project.display()))
}

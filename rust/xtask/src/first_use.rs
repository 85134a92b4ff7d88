//! Tests the archive as a user meets it: in an empty project, in the editor, played and exported.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use zip::ZipArchive;

use crate::engine::Engine;
use crate::platform::Platform;
use crate::process::Transcript;
use crate::tally::Tally;
use crate::workspace::{ADDON, Workspace};
use crate::{build, export, mirror, package};

const STEP_LIMIT: Duration = Duration::from_secs(5 * 60);
/// Every other test has the addon in its usual folder.
const OTHER_FOLDER: &str = "third party/characters";
/// Empty, but for the plugin that runs the editor's tests.
const PROJECT: &str =
    "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://editor/plugin.cfg\")\n";
/// From the test project to the new one.
const TEST_FILES: [(&str, &str); 6] = [
    ("harness/engine_log.gd", "harness/engine_log.gd"),
    ("variants/mixamo.glb", "mixamo.glb"),
    ("variants/z_up.glb", "z_up.glb"),
    ("variants/tall.glb", "tall.glb"),
    ("variants/bare_clips.glb", "moves/bare_clips.glb"),
    ("variants/minimal.glb", "moves/minimal.glb"),
];

pub fn test(workspace: &Workspace, engine: &Engine) -> Result<Tally> {
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("project");
    package::run(workspace, false, folder.path())?;
    // The Asset Library's archive has the same files under one more folder.
    let plain = ZipArchive::new(File::open(folder.path().join(package::ARCHIVE))?)?;
    ensure!(
        plain.file_names().all(|name| name.is_ok_and(|name| name.starts_with(ADDON) || name == "addons/")),
        "the archive holds more than the addon"
    );
    install(workspace, engine, &folder.path().join(package::ASSET_LIBRARY_ARCHIVE), &project, OTHER_FOLDER)?;
    let mut tallies = vec![build_game(engine, &project)?, run("game", engine.headless(&project))?];
    match engine.release_template() {
        Some(template) => {
            let game = export::game(
                engine,
                &project,
                Platform::host(),
                &template,
                &folder.path().join("export"),
                "",
            )?;
            // The export must need nothing from the project.
            fs::remove_dir_all(project)?;
            let mut game = Command::new(game);
            game.args(Engine::HEADLESS);
            tallies.push(run("export", game)?);
        }
        None => println!("SKIP export: set GODOT_RELEASE_TEMPLATE to this platform's release template"),
    }
    Ok(tallies.into_iter().sum())
}

/// Runs the editor's tests, which end by building the manual's first game.
fn build_game(engine: &Engine, project: &Path) -> Result<Tally> {
    let home = tempfile::tempdir()?;
    let mut editor = editor(engine.headless(project), home.path());
    editor.args(["--", "test"]);
    run("editor", editor)
}

/// Makes an empty project, and adds the archive's addon as `addon`, the editor's tests and the manual's first script.
pub fn install(
    workspace: &Workspace,
    engine: &Engine,
    archive: &Path,
    project: &Path,
    addon: &str,
) -> Result<()> {
    let (mut zip, unpacked) = (ZipArchive::new(File::open(archive)?)?, tempfile::tempdir()?);
    if archive.ends_with(package::ASSET_LIBRARY_ARCHIVE) {
        zip.extract_unwrapped_root_dir(&unpacked, |_| true)?;
    } else {
        zip.extract(&unpacked)?;
    }
    mirror::folder(&unpacked.path().join(ADDON), &project.join(addon))?;
    fs::write(project.join("project.godot"), PROJECT)?;

    mirror::folder(&workspace.test_project().join("editor"), &project.join("editor"))?;
    for (from, to) in TEST_FILES {
        mirror::file(&workspace.test_project().join(from), &project.join(to))?;
    }
    let page = fs::read_to_string(workspace.root.join("docs/getting-started.md"))?;
    let script = page.split("```").find_map(|block| block.strip_prefix("gdscript"));
    fs::write(project.join("player.gd"), script.context("getting-started.md has no script")?)?;
    build::import(engine, project, addon)
}

/// Starts the editor. On Linux it keeps its settings and its list of projects in `home`, away from the user's.
pub fn editor(mut godot: Command, home: &Path) -> Command {
    godot.arg("--editor").env("XDG_CONFIG_HOME", home).env("XDG_DATA_HOME", home);
    godot
}

fn run(step: &str, command: Command) -> Result<Tally> {
    let mut transcript = Transcript::record(command, STEP_LIMIT, |line| println!("[{step}] {line}"))?;
    transcript.lines.retain(|line| !line.ends_with(export::TEMPLATE_FAULT));
    let mut tally = Tally::judge(step, &transcript);
    let is_ours = |line: &&String| line.contains("WARNING:") && !line.contains("as `root`");
    if let Some(warning) = transcript.lines.iter().find(is_ours) {
        println!("FAIL {step}: it printed `{warning}`");
        tally.failed += 1;
    }
    Ok(tally)
}

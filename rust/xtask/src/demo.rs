//! `cargo xtask demo` and `cargo xtask screenshots`: running the sample project.

use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::build;
use crate::engine::Engine;
use crate::process::{self, Transcript};
use crate::tally::Tally;
use crate::workspace::Workspace;

const TOUR_SCENE: &str = "res://samples/playground/tour/tour.tscn";
const SCREENSHOT_SCENE: &str = "res://tools/screenshots.tscn";
const PICTURE_SIZE: &str = "1200x675";
const RUN_LIMIT: Duration = Duration::from_secs(5 * 60);

pub fn play(workspace: &Workspace, watch_tour: bool) -> Result<()> {
    let engine = build::sample(workspace)?;
    if has_display() {
        return process::run(
            engine.windowed(&workspace.sample_project()).args(watch_tour.then_some(TOUR_SCENE)),
        );
    }
    println!("There is no display, so a script plays the playground.");
    ensure!(Tally::judge("tour", &headless_tour(workspace, &engine)?).is_success(), "the tour failed");
    Ok(())
}

pub fn headless_tour(workspace: &Workspace, engine: &Engine) -> Result<Transcript> {
    let mut godot = engine.headless(&workspace.sample_project());
    godot.arg(TOUR_SCENE);
    Transcript::record(godot, RUN_LIMIT, |line| println!("{line}"))
}

pub fn screenshots(workspace: &Workspace) -> Result<()> {
    let engine = build::sample(workspace)?;
    let folder = workspace.root.join("docs/images");
    fs::create_dir_all(&folder)?;
    let mut godot = engine.windowed(&workspace.sample_project());
    // The one renderer that every machine has, so that the pictures do not depend on who takes them.
    godot.args(["--rendering-method", "gl_compatibility", "--audio-driver", "Dummy", "--fixed-fps", "60"]);
    godot.args(["--resolution", PICTURE_SIZE, SCREENSHOT_SCENE, "--"]).arg(folder);
    if !has_display() {
        godot = on_virtual_display(&godot);
    }
    Transcript::record(godot, RUN_LIMIT, |line| println!("{line}"))
        .and_then(|transcript| transcript.ensure_clean())
        .context("cannot render the pictures, which need a display or xvfb-run")
}

fn on_virtual_display(command: &Command) -> Command {
    let mut xvfb = Command::new("xvfb-run");
    xvfb.arg("--auto-servernum").arg(command.get_program()).args(command.get_args());
    xvfb
}

fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

//! `cargo xtask demo`: running the sample project.

use std::env;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::build;
use crate::engine::Engine;
use crate::process::{self, Transcript};
use crate::tally::Tally;
use crate::workspace::Workspace;

pub const TOUR_SCENE: &str = "res://samples/playground/tour/tour.tscn";
pub const PLAYTEST_SCENE: &str = "res://samples/shooter/playtest/playtest.tscn";
const RUN_LIMIT: Duration = Duration::from_secs(5 * 60);

pub fn play(workspace: &Workspace, watch_tour: bool) -> Result<()> {
    let engine = build::sample(workspace)?;
    if has_display() {
        return process::run(
            engine.windowed(&workspace.sample_project()).args(watch_tour.then_some(TOUR_SCENE)),
        );
    }
    println!("There is no display, so a script plays the playground.");
    ensure!(Tally::judge("tour", &headless(workspace, &engine, TOUR_SCENE)?).is_success(), "the tour failed");
    Ok(())
}

pub fn headless(workspace: &Workspace, engine: &Engine, scene: &str) -> Result<Transcript> {
    let mut godot = engine.headless(&workspace.sample_project());
    godot.arg(scene);
    Transcript::record(godot, RUN_LIMIT, |line| println!("{line}"))
}

pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    cfg!(any(windows, target_os = "macos")) || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

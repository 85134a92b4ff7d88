//! `cargo xtask test`: the Rust tests, both physics engines, the samples, the archive and a network game.

use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::engine::Engine;
use crate::process::{self, Transcript};
use crate::tally::{self, Tally};
use crate::workspace::{ENGINE_FREE_CRATES, Workspace};
use crate::{build, demo, first_use};

const SUITE_LIMIT: Duration = Duration::from_secs(15 * 60);
/// The feature tags by which tests/project.godot picks its physics engine, or gives Jolt a thread of its own.
const PHYSICS_ENGINES: [&str; 3] = ["jolt", "godot_physics", "threaded"];
/// The scenes in which a script plays a sample.
const SAMPLES: [(&str, &str); 3] = [
    ("tour", demo::TOUR_SCENE),
    ("shooter", demo::PLAYTEST_SCENE),
    ("ruins", "res://samples/adventure/playtest/playtest.tscn"),
];
const NETWORK: &str = "network";
const NETWORK_SCENE: &str = "res://network/director.tscn";
const NETWORK_LIMIT: Duration = Duration::from_secs(5 * 60);
const PACKAGE: &str = "package";

/// `only` holds words, one of which a test's name must contain. With none, every test runs.
pub fn run(workspace: &Workspace, only: &[String]) -> Result<ExitCode> {
    let engine = &build::everything(workspace)?;
    let mut suites = vec![("rust", rust_tests(workspace, only)?)];
    thread::scope(|scope| {
        let runs = PHYSICS_ENGINES
            .map(|physics| (physics, scope.spawn(move || test_scene(workspace, engine, physics, only))));
        runs.into_iter().try_for_each(|(physics, run)| {
            run.join().expect("a test thread panicked").map(|tally| suites.push((physics, tally)))
        })
    })?;
    let is_wanted = |suite: &str| only.is_empty() || only.iter().any(|word| suite.contains(word));
    for (name, scene) in SAMPLES.into_iter().filter(|(name, _)| is_wanted(name)) {
        suites.push((name, Tally::judge(name, &demo::headless(workspace, engine, scene)?)));
    }
    if is_wanted(PACKAGE) {
        suites.push((PACKAGE, first_use::test(workspace, engine)?));
    }
    if is_wanted(NETWORK) {
        let game = network_game(workspace, engine, |line| println!("{line}"))?;
        suites.push((NETWORK, Tally::judge(NETWORK, &game)));
    }

    Ok(tally::conclude(suites))
}

/// A server and two clients on 127.0.0.1. The scene starts them, and they quit when it does.
pub fn network_game(workspace: &Workspace, engine: &Engine, on_line: impl Fn(&str)) -> Result<Transcript> {
    let mut godot = engine.headless(&workspace.test_project());
    godot.arg(NETWORK_SCENE);
    Transcript::record(godot, NETWORK_LIMIT, on_line)
}

fn rust_tests(workspace: &Workspace, only: &[String]) -> Result<Tally> {
    let cargo_test = || {
        let mut cargo = workspace.cargo(&["test", "--quiet"]);
        cargo.args(ENGINE_FREE_CRATES);
        cargo
    };
    // Compiled first, so that the time limit is for the tests alone.
    process::run(cargo_test().arg("--no-run"))?;
    let mut tests = cargo_test();
    tests.args(["--no-fail-fast", "--"]).args(only);
    Ok(Tally::judge("rust", &Transcript::record(tests, SUITE_LIMIT, |line| println!("{line}"))?))
}

fn test_scene(workspace: &Workspace, engine: &Engine, physics: &str, only: &[String]) -> Result<Tally> {
    let mut godot = engine.headless(&workspace.test_project());
    godot.env("GODOT_EDITOR_CUSTOM_FEATURES", physics);
    if !only.is_empty() {
        godot.arg("--").arg(format!("--only={}", only.join(",")));
    }
    let transcript = Transcript::record(godot, SUITE_LIMIT, |line| println!("[{physics}] {line}"))?;
    // The scene fails when it runs nothing, but the words may have been meant for another suite.
    let matched_nothing = Tally::printed_in(&transcript).is_ok_and(|tally| tally == Tally::default());
    Ok(if matched_nothing && !only.is_empty() {
        Tally::default()
    } else {
        Tally::judge(physics, &transcript)
    })
}

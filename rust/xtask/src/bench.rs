//! `cargo xtask bench`: a crowd of our characters against the same crowd in plain GDScript.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::engine::Engine;
use crate::platform::Platform;
use crate::process::Transcript;
use crate::workspace::Workspace;
use crate::{build, export, test, turns};

const SCENE: &str = "res://bench/crowd.tscn";
/// The shooter kit has no GDScript rival, so its scene takes the rounds and prints a table of its own.
const ENEMIES: &str = "enemies";
const ENEMIES_SCENE: &str = "res://bench/enemies.tscn";
const SNAPSHOTS: &str = "snapshots";
const SNAPSHOTS_SCENE: &str = "res://bench/snapshots.tscn";
const CONTENDERS: [&str; 3] = ["addon", "gdscript", "engine"];
const RUN_LIMIT: Duration = Duration::from_secs(10 * 60);
/// The scene prints its answer as JSON after this.
const ANSWER_PREFIX: &str = "RESULT ";

/// One figure of a run, by its key in the scene's answer.
struct Figure {
    key: &'static str,
    title: &'static str,
    /// A cost gets a ratio. The other figures give the memory, and show that both crowds did the same work.
    is_cost: bool,
}

const FIGURES: [Figure; 8] = [
    Figure { key: "frame_usec", title: "µs a character a frame", is_cost: true },
    Figure { key: "median_msec", title: "ms for the median frame", is_cost: true },
    Figure { key: "worst_msec", title: "ms for the worst frame", is_cost: true },
    Figure { key: "first_msec", title: "ms for the first spawn", is_cost: true },
    Figure { key: "spawn_usec", title: "µs to spawn one", is_cost: true },
    Figure { key: "kilobytes", title: "kB of engine memory each", is_cost: false },
    Figure { key: "metres", title: "metres covered by each", is_cost: false },
    Figure { key: "posed_percent", title: "% of walkers posed a frame", is_cost: false },
];

type Run = HashMap<String, f64>;

pub fn run(
    workspace: &Workspace,
    mut scenarios: Vec<String>,
    rounds: NonZeroUsize,
    template: Option<&Path>,
) -> Result<()> {
    let engine = build::everything(workspace)?;
    let game = template
        .map(|template| {
            export::game(
                &engine,
                &workspace.test_project(),
                Platform::host(),
                template,
                &workspace.target.join("bench"),
                "bench",
            )
        })
        .transpose()?;
    let scene = |arguments: &[&str]| {
        let mut godot;
        if let Some(game) = &game {
            godot = Command::new(game);
            godot.args(Engine::HEADLESS);
        } else {
            godot = engine.headless(&workspace.test_project());
            godot.arg(SCENE);
        }
        godot.arg("--").args(arguments);
        godot
    };
    let mut known: Vec<String> = serde_json::from_str(&ask_scene(scene(&[]))?)?;
    known.extend(game.is_none().then(|| ENEMIES.to_owned()));
    known.extend(game.is_none().then(|| SNAPSHOTS.to_owned()));
    for scenario in &scenarios {
        ensure!(
            known.contains(scenario),
            "there is no scenario `{scenario}`; choose from {}",
            known.join(", ")
        );
    }
    if scenarios.is_empty() {
        scenarios = known;
    }

    for scenario in &scenarios {
        if scenario == ENEMIES {
            let mut godot = engine.headless(&workspace.test_project());
            godot.args([ENEMIES_SCENE, "--", &rounds.to_string()]);
            Transcript::record(godot, RUN_LIMIT, |line| println!("{line}"))?.ensure_clean()?;
            continue;
        }
        if scenario == SNAPSHOTS {
            print_snapshots(workspace, &engine)?;
            continue;
        }
        let mut runs: [Vec<Run>; 3] = Default::default();
        for _ in 0..rounds.get() {
            let transcripts = turns::run(CONTENDERS.map(|contender| scene(&[contender, scenario, "turns"])))?;
            for (runs, transcript) in runs.iter_mut().zip(transcripts) {
                runs.push(serde_json::from_str(&answer_in(transcript)?)?);
            }
        }
        print_table(scenario, &runs);
    }
    Ok(())
}

fn ask_scene(godot: Command) -> Result<String> {
    answer_in(Transcript::record(godot, RUN_LIMIT, |_| ())?)
}

fn answer_in(mut transcript: Transcript) -> Result<String> {
    transcript.lines.retain(|line| !line.ends_with(export::TEMPLATE_FAULT));
    transcript.ensure_clean_or_show().context("a run failed")?;
    let answer = transcript.lines.iter().find_map(|line| line.strip_prefix(ANSWER_PREFIX));
    Ok(answer.context("a run printed no result")?.to_owned())
}

fn print_snapshots(workspace: &Workspace, engine: &Engine) -> Result<()> {
    let mut godot = engine.headless(&workspace.test_project());
    godot.arg(SNAPSHOTS_SCENE);
    let figures: Vec<(String, f64)> = serde_json::from_str(&ask_scene(godot)?)?;
    println!("\n{SNAPSHOTS}: one character on stairs, medians");
    for (title, figure) in figures {
        println!("  {title:<28}{figure:>10.1}");
    }
    let game = test::network_game(workspace, engine, |line| {
        if let Some(traffic) = line.strip_prefix("PASS traffic") {
            println!("  {}", traffic.trim());
        }
    })?;
    game.ensure_clean_or_show()
}

fn print_table(scenario: &str, [ours, plain, bare]: &[Vec<Run>; 3]) {
    println!("\n{scenario}: {} characters, median of {} rounds", ours[0]["count"], ours.len());
    println!("  {:<28}{:>10}{:>10}{:>8}  range of the rounds", "", "addon", "GDScript", "ratio");
    for Figure { key, title, is_cost } in FIGURES {
        let [our_median, plain_median] = [ours, plain].map(|runs| median(runs.iter().map(|run| run[key])));
        print!("  {title:<28}{our_median:>10.1}{plain_median:>10.1}");
        if is_cost {
            let ratios = sorted(ours.iter().zip(plain).map(|(our, their)| their[key] / our[key]));
            print!(
                "{:>7.2}x  {:.2} to {:.2}",
                plain_median / our_median,
                ratios[0],
                ratios[ratios.len() - 1]
            );
        }
        println!();
    }
    println!("  {:<28}{:>10.1}", "µs for the engine alone", median(bare.iter().map(|run| run["frame_usec"])));
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let values = sorted(values);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_ignores_an_outlier() {
        assert_eq!(median([900.0, 2.0, 1.0].into_iter()), 2.0);
        assert_eq!(median([4.0, 900.0, 2.0, 1.0].into_iter()), 3.0);
    }
}

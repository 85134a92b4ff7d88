//! `cargo xtask`: builds, runs, tests and times Rust Character.

mod apt;
mod bench;
mod build;
mod cache;
mod cross;
mod demo;
mod engine;
mod export;
mod first_use;
mod lint;
mod mirror;
mod notices;
mod package;
mod platform;
mod process;
mod screenshots;
mod tally;
mod test;
mod turns;
mod workspace;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::workspace::Workspace;

/// Builds, runs, tests and times Rust Character.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the library into the addon, and import the sample and test projects
    Build,
    /// Open the menu of samples; with no display, play a scripted tour
    Demo {
        /// Watch the scripted tour instead of playing
        #[arg(long)]
        tour: bool,
    },
    /// Run the Rust tests, the test scene on both physics engines, the samples, and the packaged addon
    Test {
        /// Run only the tests whose name contains one of these words
        #[arg(long, value_name = "WORD", num_args = 1.., value_delimiter = ',')]
        only: Vec<String>,
    },
    /// Check the format, style and types of all Rust and GDScript
    Lint,
    /// Format all Rust and GDScript
    Format,
    /// Time a crowd of our characters against a crowd written in GDScript
    Bench {
        /// The scenarios to time [default: all]
        scenarios: Vec<String>,
        /// How often to run each crowd
        #[arg(long, default_value = "5")]
        rounds: NonZeroUsize,
        /// Time a game exported with this release template, in place of the editor's binary
        #[arg(long, value_name = "TEMPLATE")]
        exported: Option<std::path::PathBuf>,
    },
    /// Write dist/rust_character.zip, the addon as users get it
    Package {
        /// Build the libraries of Linux, Windows and macOS. It needs x86-64 Linux and micromamba
        #[arg(long)]
        all_platforms: bool,
    },
    /// Render the pictures in docs/images
    Screenshots,
}

fn main() -> ExitCode {
    run(Task::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(task: Task) -> Result<ExitCode> {
    let workspace = Workspace::locate()?;
    match task {
        Task::Build => drop(build::everything(&workspace)?),
        Task::Demo { tour } => demo::play(&workspace, tour)?,
        Task::Test { only } => return test::run(&workspace, &only),
        Task::Lint => lint::check(&workspace)?,
        Task::Format => lint::format(&workspace)?,
        Task::Bench { scenarios, rounds, exported } => {
            bench::run(&workspace, scenarios, rounds, exported.as_deref())?
        }
        Task::Package { all_platforms } => package::run(&workspace, all_platforms, &workspace.dist())?,
        Task::Screenshots => screenshots::run(&workspace)?,
    }
    Ok(ExitCode::SUCCESS)
}

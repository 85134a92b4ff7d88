//! `cargo xtask`: builds, runs, tests and times Rust Character.

mod build;
mod engine;
mod mirror;
mod process;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::engine::Engine;
use crate::workspace::Workspace;

/// Builds, runs, tests and times Rust Character.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the library into the addon, and import the sample and test projects
    Build,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::locate()?;
    match task {
        Task::Build => build::everything(&workspace).map(|_: Engine| ()),
    }
}

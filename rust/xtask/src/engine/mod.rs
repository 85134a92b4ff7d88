//! Finding Godot.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

#[derive(Hash)]
pub struct Engine {
    program: PathBuf,
}

impl Engine {
    pub fn obtain() -> Result<Self> {
        Ok(Self { program: env::var_os("GODOT").context("set GODOT to a Godot 4.6 editor")?.into() })
    }

    pub fn headless(&self, project: &Path) -> Command {
        let mut godot = Command::new(&self.program);
        godot.args(["--headless", "--path"]).arg(project);
        godot
    }
}

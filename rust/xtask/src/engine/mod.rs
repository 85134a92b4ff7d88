//! Finding Godot: `$GODOT`, else one on `PATH`, else an install in the user's cache.

mod debian;
mod official;

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{cache, process};

/// Major and minor version.
const OLDEST_SUPPORTED: (u32, u32) = (4, 6);
const NAMES_ON_PATH: [&str; 2] = ["godot", "godot4"];

#[derive(Hash)]
pub struct Engine {
    program: PathBuf,
    version: String,
}

impl Engine {
    pub const HEADLESS: [&str; 3] = ["--headless", "--fixed-fps", "60"];

    pub fn obtain() -> Result<Self> {
        if let Some(program) = env::var_os("GODOT").filter(|program| !program.is_empty()) {
            return Self::at(program.into()).context("GODOT does not name a usable Godot editor");
        }
        if let Some(engine) = NAMES_ON_PATH.iter().find_map(|name| Self::at(name.into()).ok()) {
            return Ok(engine);
        }
        let cache = cache::folder()?;
        let installed = if debian::is_host() { debian::install(&cache) } else { official::install(&cache) };
        installed.and_then(Self::at).context("cannot install Godot; set GODOT to the path of a Godot editor")
    }

    fn at(program: PathBuf) -> Result<Self> {
        let printed = process::output(Command::new(&program).arg("--version"))?;
        let version = printed.lines().last().unwrap_or_default().to_owned();
        let (major, minor) = OLDEST_SUPPORTED;
        ensure!(
            is_supported(&version),
            "{} is version `{version}`, and Godot {major}.{minor} or later is needed",
            program.display()
        );
        Ok(Self { program, version })
    }

    /// The one that `GODOT_RELEASE_TEMPLATE` names, or else Debian's, which lies beside its editor.
    pub fn release_template(&self) -> Option<PathBuf> {
        let named = env::var_os("GODOT_RELEASE_TEMPLATE").filter(|path| !path.is_empty()).map(PathBuf::from);
        named.or_else(|| Some(self.program.with_file_name(debian::TEMPLATE)).filter(|path| path.is_file()))
    }

    pub fn windowed(&self, project: &Path) -> Command {
        let mut godot = Command::new(&self.program);
        godot.arg("--path").arg(project);
        godot
    }

    /// Runs game time as fast as the processor allows, with no window.
    pub fn headless(&self, project: &Path) -> Command {
        let mut godot = self.windowed(project);
        godot.args(Self::HEADLESS);
        godot
    }
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse::<u32>().ok());
    numbers.next().zip(numbers.next()).is_some_and(|version| version >= OLDEST_SUPPORTED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        for version in ["4.6.stable.official.89cea1439", "4.6.3.stable.debian", "4.10.dev2", "5.0.beta1"] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["4.5.1.stable.official", "3.6.stable", "4", "", "not an engine"] {
            assert!(!is_supported(version), "{version}");
        }
    }
}

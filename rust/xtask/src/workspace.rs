//! Where things are in the checkout.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// The addon's folder, in the checkout and in each Godot project.
pub const ADDON: &str = "addons/rust_character";
/// Godot's own folder in a project.
pub const GODOT_DATA: &str = ".godot";
/// Selects every crate but the extension, whose gdext takes minutes to build in each new profile.
pub const ENGINE_FREE_CRATES: [&str; 3] = ["--workspace", "--exclude", "rust-character"];

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's output folder, wherever `CARGO_TARGET_DIR` or Cargo's configuration has put it.
    pub target: PathBuf,
}

impl Workspace {
    pub fn locate() -> Result<Self> {
        let manifest_folder = env::var_os("CARGO_MANIFEST_DIR").context("start this with `cargo xtask`")?;
        Ok(Self {
            root: grandparent(Path::new(&manifest_folder))?,
            target: grandparent(&env::current_exe()?)?,
        })
    }

    pub fn addon(&self) -> PathBuf {
        self.root.join(ADDON)
    }

    pub fn dist(&self) -> PathBuf {
        self.root.join("dist")
    }

    pub fn sample_project(&self) -> PathBuf {
        self.root.join("godot_project")
    }

    pub fn test_project(&self) -> PathBuf {
        self.root.join("tests")
    }

    pub fn cargo(&self, arguments: &[&str]) -> Command {
        self.cargo_at(Path::new(env!("CARGO")), arguments)
    }

    pub fn cargo_at(&self, program: &Path, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(program);
        cargo.current_dir(&self.root).env("CARGO_TARGET_DIR", &self.target).args(arguments);
        // These describe xtask itself. Build scripts that watch them would run again for nothing.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                cargo.env_remove(name);
            }
        }
        cargo
    }
}

fn grandparent(path: &Path) -> Result<PathBuf> {
    let folder =
        path.ancestors().nth(2).with_context(|| format!("{} is not in a workspace", path.display()))?;
    Ok(folder.to_path_buf())
}

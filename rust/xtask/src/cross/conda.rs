//! Toolchains from conda-forge, each in a folder of its own in the user's cache.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{cache, process};

/// Returns the folder that holds their `bin`. It is named after the first package.
pub fn install(packages: &[&str]) -> Result<PathBuf> {
    let prefix = cache::folder()?.join("conda").join(packages[0].replace('=', "-"));
    // A conda environment cannot be moved, so only a mark beside it appears when it is whole.
    cache::install_once(&prefix.with_added_extension("done"), |_| {
        if prefix.exists() {
            fs::remove_dir_all(&prefix)?;
        }
        let mut create = Command::new("micromamba");
        create.args([
            "create",
            "--yes",
            "--quiet",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
        ]);
        process::run(create.arg(&prefix).args(packages))
            .context("cannot install a toolchain. It needs micromamba on PATH: https://mamba.readthedocs.io")
    })?;
    Ok(prefix)
}

//! Debian's own build of Godot, unpacked into the cache. It needs no root and changes no host package.
//!
//! Debian 12 and 13 carry only Godot 3, so the packages come from a newer suite, with that suite's libc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use crate::apt::{Apt, files_in};
use crate::{cache, process};

const SUITE: &str = "forky";
const EDITOR: &str = "usr/bin/godot";
/// The name of the release template, and of its package.
pub const TEMPLATE: &str = "godot-template-release";

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|release| release.lines().any(|line| line == "ID=debian"))
}

/// Returns the editor's path.
pub fn install(cache: &Path) -> Result<PathBuf> {
    let home = cache.join(format!("godot-{SUITE}"));
    cache::install_once(&home, |staging| {
        Apt::of(SUITE)?.unpack(&["godot", TEMPLATE, "patchelf"], staging)?;
        link_to_own_libraries(staging, &home)
    })?;
    Ok(home.join(EDITOR))
}

/// Makes the programs in `staging` use the loader and libraries that will lie beside them in `home`.
fn link_to_own_libraries(staging: &Path, home: &Path) -> Result<()> {
    let loaders = files_in(&staging.join("usr/lib"), 2, |name| name.starts_with("ld-linux"));
    let loader = loaders.first().context("the packages hold no dynamic loader")?;
    let libraries = loader.parent().context("the loader has no folder")?;
    let patchelf = || {
        let mut patchelf = Command::new(loader);
        patchelf.arg("--library-path").arg(libraries).arg(staging.join("usr/bin/patchelf"));
        patchelf
    };

    // A library's own search path would hide the editor's, and pull in the host's older copies.
    for library in files_in(libraries, 2, |name| name.starts_with("lib") && name.contains(".so")) {
        let own_path = process::output(patchelf().arg("--print-rpath").arg(&library));
        if own_path.is_ok_and(|path| !path.trim().is_empty()) {
            process::run(patchelf().arg("--remove-rpath").arg(&library))?;
        }
    }

    let final_libraries = home.join(libraries.strip_prefix(staging)?);
    let search_path = env::join_paths([&final_libraries, &final_libraries.join("pulseaudio")])?;
    process::run(
        patchelf()
            .arg("--set-interpreter")
            .arg(home.join(loader.strip_prefix(staging)?))
            .args(["--force-rpath", "--set-rpath"])
            .arg(search_path)
            .args([staging.join(EDITOR), staging.join(EDITOR).with_file_name(TEMPLATE)]),
    )
}

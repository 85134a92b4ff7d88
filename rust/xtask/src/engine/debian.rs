//! Debian's own build of Godot, unpacked into the cache. It needs no root and changes no host package.
//!
//! Debian 12 and 13 carry only Godot 3, so the packages come from a newer suite, with that suite's libc.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::{cache, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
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
        let apt_state = staging.join("apt");
        for package in download_packages(&apt_state)? {
            process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(staging))?;
        }
        fs::remove_dir_all(apt_state)?;
        link_to_own_libraries(staging, &home)
    })?;
    Ok(home.join(EDITOR))
}

/// Gives apt an empty package database under `state`, so that it fetches every dependency.
fn download_packages(state: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(state.join("lists/partial"))?;
    fs::create_dir_all(state.join("archives/partial"))?;
    fs::write(state.join("status"), "")?;
    let source = format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", host_mirror()?);
    fs::write(state.join("sources.list"), source)?;
    let configuration = state.join("apt.conf");
    fs::write(&configuration, apt_configuration(state))?;

    let apt = |arguments: &[&str]| {
        process::output(Command::new("apt-get").arg("--config-file").arg(&configuration).args(arguments))
    };
    apt(&["update", "--error-on=any"])?;
    apt(&["install", "--yes", "--download-only", "--no-install-recommends", "godot", TEMPLATE, "patchelf"])?;
    Ok(files_in(&state.join("archives"), 1, |name| name.ends_with(".deb")))
}

/// Read after the host's configuration, whose proxies still apply but whose hooks and pins must not.
fn apt_configuration(state: &Path) -> String {
    let state = state.display();
    format!(
        r#"#clear APT::Update;
        #clear APT::Default-Release;
        Dir::Etc::sourcelist "{state}/sources.list";
        Dir::Etc::sourceparts "-";
        Dir::Etc::preferences "-";
        Dir::Etc::preferencesparts "-";
        Dir::State "{state}";
        Dir::State::lists "{state}/lists";
        Dir::State::status "{state}/status";
        Dir::Cache "{state}";
        Dir::Cache::archives "{state}/archives";
        "#
    )
}

/// Reads the host's source lists alone, so `apt-get update` need never have run.
fn host_mirror() -> Result<String> {
    let query = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)", "Component: main"];
    let repositories = process::output(Command::new("apt-get").args(query))?;
    Ok(debian_archive_among(&repositories).context("apt's sources name no Debian mirror")?.to_owned())
}

fn debian_archive_among(repositories: &str) -> Option<&str> {
    // Debian's cloud images name a file that lists mirrors.
    let mut addresses = repositories.lines().map(|address| address.trim_end_matches('/'));
    addresses.find(|address| address.ends_with("/debian") || address.ends_with("/debian.list"))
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

/// Regular files, not links, at most `depth` levels down.
fn files_in(folder: &Path, depth: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).max_depth(depth).into_iter().flatten();
    entries
        .filter(|entry| entry.file_type().is_file() && is_wanted(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.into_path())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_is_debians_main_archive() {
        let repositories = "https://vendor.example/apt/\n\
            http://mirror.example/debian-security/\n\
            http://mirror.example/debian/\n";
        assert_eq!(debian_archive_among(repositories), Some("http://mirror.example/debian"));
        let list = "mirror+file:/etc/apt/mirrors/debian.list";
        assert_eq!(debian_archive_among(&format!("{list}/\n")), Some(list));
        assert_eq!(debian_archive_among("https://vendor.example/apt/\n"), None);
    }
}

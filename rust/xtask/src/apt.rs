//! Unpacks the packages of any Debian suite into a folder. It needs no root and changes no host package.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::process;

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// An empty package database, so that apt fetches every dependency.
pub struct Apt(TempDir);

impl Apt {
    pub fn of(suite: &str) -> Result<Self> {
        let apt = Self(tempfile::tempdir()?);
        let state = apt.0.path();
        fs::create_dir_all(state.join("lists/partial"))?;
        fs::create_dir_all(state.join("archives/partial"))?;
        fs::write(state.join("status"), "")?;
        fs::write(
            state.join("sources.list"),
            format!("deb [signed-by={KEYRING}] {} {suite} main\n", host_mirror()?),
        )?;
        fs::write(state.join("apt.conf"), apt_configuration(state))?;
        process::output(apt.command().args(["update", "--error-on=any"]))?;
        Ok(apt)
    }

    /// With all that they depend on.
    pub fn unpack(self, packages: &[&str], root: &Path) -> Result<()> {
        let download = ["install", "--yes", "--download-only", "--no-install-recommends"];
        process::output(self.command().args(download).args(packages))?;
        for package in files_in(&self.0.path().join("archives"), 1, |name| name.ends_with(".deb")) {
            process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(root))?;
        }
        Ok(())
    }

    fn command(&self) -> Command {
        let mut apt = Command::new("apt-get");
        apt.arg("--config-file").arg(self.0.path().join("apt.conf"));
        apt
    }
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

/// Regular files, not links, at most `depth` levels down.
pub fn files_in(folder: &Path, depth: usize, is_wanted: impl Fn(&str) -> bool) -> Vec<PathBuf> {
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

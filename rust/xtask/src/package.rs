//! `cargo xtask package`: the archive that a user unzips into a project.

use std::env::consts::OS;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::workspace::{ADDON, Workspace};
use crate::{build, mirror, notices, process};

/// Packs the addon with this platform's library, and those of others that have been put in its `bin`.
pub fn run(workspace: &Workspace) -> Result<PathBuf> {
    build::library(workspace)?;
    let staging = tempfile::tempdir()?;
    let addon = staging.path().join(ADDON);
    mirror::folder(&workspace.addon(), &addon)?;
    fs::copy(workspace.root.join("LICENSE"), addon.join("LICENSE"))?;
    fs::write(addon.join("THIRD_PARTY_NOTICES.txt"), notices::text(workspace)?)?;

    let library = addon.join("bin").join(build::library_name());
    // A DLL's symbols are in a file of their own.
    if OS != "windows" {
        process::run(Command::new("strip").args(["-S", "-x"]).arg(&library))?;
    }
    let mut readme = File::options().append(true).open(addon.join("README.md"))?;
    writeln!(readme, "\n## Libraries in this archive\n")?;
    for entry in WalkDir::new(addon.join("bin")).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        let needs = if OS == "linux" && path == library { glibc_note(&library)? } else { String::new() };
        writeln!(readme, "- `bin/{}`{needs}", path.file_name().unwrap_or_default().display())?;
    }

    let folder = workspace.root.join("dist");
    fs::create_dir_all(&folder)?;
    let archive = folder.join("rust_character.zip");
    zip_folder(staging.path(), &archive)?;
    println!("Wrote {} ({} kB)", archive.display(), archive.metadata()?.len() / 1000);
    Ok(archive)
}

fn glibc_note(library: &Path) -> Result<String> {
    let versions = process::output(Command::new("readelf").arg("--version-info").arg(library))?;
    let minor = newest_glibc(&versions).context("the library names no version of glibc")?;
    println!("The library needs glibc 2.{minor} or later");
    Ok(format!(", which needs glibc 2.{minor} or later"))
}

/// The minor number of the newest version that is named.
fn newest_glibc(versions: &str) -> Option<u32> {
    let minor = |rest: &str| rest.split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok();
    versions.split("GLIBC_2.").skip(1).filter_map(minor).max()
}

fn zip_folder(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            zip.start_file_from_path(path.strip_prefix(folder)?, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(path)?)?;
        }
    }
    zip.finish()?;
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn glibc_versions_are_compared_as_numbers() {
        assert_eq!(
            super::newest_glibc("2 (GLIBC_2.2.5) 3 (GLIBC_2.34)\n Name: GLIBC_2.9 GCC_4.2.0"),
            Some(34)
        );
    }
}

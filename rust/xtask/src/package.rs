//! `cargo xtask package`: the archive that a user unzips into a project, and the one for the Asset Library.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::platform::Platform;
use crate::workspace::{ADDON, Workspace};
use crate::{build, cross, mirror, notices};

pub const ARCHIVE: &str = "rust_character.zip";
/// The editor's installer drops an archive's one top folder, so this one has another round `addons`.
pub const ASSET_LIBRARY_ARCHIVE: &str = "rust_character_asset_library.zip";
const ASSET_ROOT: &str = concat!("rust_character-", env!("CARGO_PKG_VERSION"));

/// Packs the addon with this platform's library, or with all of them. It writes into `folder`.
pub fn run(workspace: &Workspace, all_platforms: bool, folder: &Path) -> Result<()> {
    let staging = tempfile::tempdir()?;
    let (project, addon) = (staging.path().join(ASSET_ROOT), staging.path().join(ASSET_ROOT).join(ADDON));
    if !all_platforms {
        build::library(workspace)?;
    }
    mirror::folder(&workspace.addon(), &addon)?;
    if all_platforms {
        fs::create_dir_all(addon.join("bin"))?;
        cross::libraries(workspace, &addon.join("bin"))?;
    }
    fs::copy(workspace.root.join("LICENSE"), addon.join("LICENSE"))?;
    fs::write(addon.join("THIRD_PARTY_NOTICES.txt"), notices::text(workspace)?)?;

    let mut readme = File::options().append(true).open(addon.join("README.md"))?;
    writeln!(readme, "\n## Libraries in this archive\n")?;
    for name in Platform::ALL.map(Platform::library) {
        let Ok(library) = fs::read(addon.join("bin").join(name)) else { continue };
        ensure_no_local_folder(&library, workspace)?;
        let needs = newest_glibc(&library).map(|minor| format!(", which needs glibc 2.{minor} or later"));
        writeln!(readme, "- `bin/{name}`{}", needs.unwrap_or_default())?;
    }

    fs::create_dir_all(folder)?;
    zip_folder(staging.path(), &folder.join(ASSET_LIBRARY_ARCHIVE))?;
    zip_folder(&project, &folder.join(ARCHIVE))
}

fn ensure_no_local_folder(library: &[u8], workspace: &Workspace) -> Result<()> {
    let folders = [workspace.root.clone(), workspace.target.clone()].into_iter().chain(std::env::home_dir());
    // Ends with a separator. A home that is the root would match anything.
    for folder in folders.filter(|folder| folder.parent().is_some()).map(|folder| folder.join("")) {
        ensure!(
            memchr::memmem::find(library, folder.to_string_lossy().as_bytes()).is_none(),
            "a library names the folder {}",
            folder.display()
        );
    }
    Ok(())
}

/// The minor number of the newest version that it names.
pub fn newest_glibc(library: &[u8]) -> Option<u32> {
    const NAME: &[u8] = b"GLIBC_2.";
    let minor = |start: usize| {
        let digits = library[start + NAME.len()..].split(|letter| !letter.is_ascii_digit()).next()?;
        str::from_utf8(digits).ok()?.parse().ok()
    };
    memchr::memmem::find_iter(library, NAME).filter_map(minor).max()
}

fn zip_folder(folder: &Path, archive: &Path) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(archive)?);
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        if path.is_file() {
            zip.start_file_from_path(path.strip_prefix(folder)?, SimpleFileOptions::default())?;
            zip.write_all(&fs::read(path)?)?;
        } else {
            // The installer finds the top folder by its entry.
            zip.add_directory_from_path(path.strip_prefix(folder)?, SimpleFileOptions::default())?;
        }
    }
    zip.finish()?;
    println!("Wrote {} ({} kB)", archive.display(), archive.metadata()?.len() / 1000);
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn glibc_versions_are_compared_as_numbers() {
        assert_eq!(super::newest_glibc(b"GLIBC_2.2.5\0GLIBC_2.34\0GLIBC_2.9\0GCC_4.2.0"), Some(34));
    }
}

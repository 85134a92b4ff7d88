//! Keeps a copy of a folder up to date, touching only what changed so that Godot imports little.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;
use walkdir::WalkDir;

/// Godot writes files with these extensions beside the files that it imports.
const SIDECARS: [&str; 2] = ["import", "uid"];

pub fn folder(original: &Path, copy: &Path) -> Result<()> {
    fs::create_dir_all(copy)?;
    for entry in WalkDir::new(copy).min_depth(1).contents_first(true) {
        let entry = entry?;
        let counterpart = original.join(entry.path().strip_prefix(copy)?);
        if entry.file_type().is_dir() {
            if !counterpart.is_dir() {
                fs::remove_dir_all(entry.path())?;
            }
        } else if !counterpart.is_file() && !is_sidecar_of_a_file(&counterpart) {
            fs::remove_file(entry.path())?;
        }
    }
    for entry in WalkDir::new(original) {
        let entry = entry?;
        if entry.path().is_file() {
            file(entry.path(), &copy.join(entry.path().strip_prefix(original)?))?;
        }
    }
    Ok(())
}

/// Replaces by renaming: writing into a library that a running Godot has loaded would crash it.
pub fn file(original: &Path, copy: &Path) -> Result<()> {
    let bytes = fs::read(original).with_context(|| format!("cannot read {}", original.display()))?;
    if fs::read(copy).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let folder = copy.parent().context("a file needs a folder")?;
    fs::create_dir_all(folder)?;
    let fresh = NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(original, &fresh)?;
    fresh.persist(copy).with_context(|| format!("cannot replace {}", copy.display()))
}

fn is_sidecar_of_a_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SIDECARS.iter().any(|sidecar| extension == *sidecar))
        && path.with_extension("").is_file()
}

#[cfg(test)]
mod tests {
    use tempfile::{TempDir, tempdir};

    use super::*;

    fn folder_with(files: &[(&str, &str)]) -> TempDir {
        let folder = tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    #[test]
    fn changes_arrive_and_what_is_gone_goes() {
        let original = folder_with(&[("a.gd", "new"), ("icons/b.svg", "added")]);
        let copy =
            folder_with(&[("a.gd", "old"), ("a.gd.uid", "uid"), ("gone.gd.uid", ""), ("old/c.gd", "")]);
        folder(original.path(), copy.path()).unwrap();
        let text = |name| fs::read_to_string(copy.path().join(name)).unwrap();
        assert_eq!([text("a.gd"), text("icons/b.svg"), text("a.gd.uid")], ["new", "added", "uid"]);
        assert!(!copy.path().join("gone.gd.uid").exists() && !copy.path().join("old").exists());
    }

    #[cfg(unix)]
    #[test]
    fn an_unchanged_file_is_left_alone_and_an_open_one_keeps_its_bytes() {
        use std::os::unix::fs::MetadataExt;

        let original = folder_with(&[("same", "text"), ("library", "new")]);
        let copy = folder_with(&[("same", "text"), ("library", "old")]);
        let inode = || copy.path().join("same").metadata().unwrap().ino();
        let inode_before = inode();
        let loaded = fs::File::open(copy.path().join("library")).unwrap();
        folder(original.path(), copy.path()).unwrap();
        assert_eq!(inode(), inode_before);
        assert_eq!(std::io::read_to_string(loaded).unwrap(), "old");
    }
}

//! Tools that xtask installs into the user's cache.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub fn folder() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("rust-character"))
}

/// Makes sure that `home` holds a whole install. `fill` builds one in the empty folder that it is given,
/// which then becomes `home` in a single rename, so an interrupted install never looks finished.
pub fn install_once(home: &Path, fill: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    if home.exists() {
        return Ok(());
    }
    let cache = home.parent().context("an install needs a parent folder")?;
    fs::create_dir_all(cache).with_context(|| format!("cannot create {}", cache.display()))?;
    let lock = File::create(home.with_added_extension("lock"))?;
    lock.lock()?;
    // Another xtask may have finished while this one waited for the lock.
    if home.exists() {
        return Ok(());
    }

    eprintln!("Installing {}", home.display());
    let staging = home.with_added_extension("partial");
    if staging.exists() {
        fs::remove_dir_all(&staging)?;
    }
    fs::create_dir(&staging)?;
    if let Err(error) = fill(&staging) {
        fs::remove_dir_all(&staging)?;
        return Err(error);
    }
    Ok(fs::rename(staging, home)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_an_interrupted_install_left_is_not_used() {
        let cache = tempfile::tempdir().unwrap();
        let home = cache.path().join("tool-1.0");
        fs::create_dir_all(cache.path().join("tool-1.0.partial/leftover")).unwrap();
        install_once(&home, |staging| Ok(fs::write(staging.join("tool"), "")?)).unwrap();
        assert!(home.join("tool").exists() && !home.join("leftover").exists());
    }

    #[test]
    fn a_finished_install_is_not_repeated() {
        let cache = tempfile::tempdir().unwrap();
        let home = cache.path().join("tool");
        install_once(&home, |_| Ok(())).unwrap();
        install_once(&home, |_| anyhow::bail!("installed twice")).unwrap();
    }
}

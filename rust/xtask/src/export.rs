//! Exports a project as a user would: with a release template, and the default filters.

use std::fs;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::Engine;
use crate::platform::Platform;
use crate::process::Transcript;

/// Debian's release template prints this error for each BoneAttachment3D that leaves the tree, in any project.
pub const TEMPLATE_FAULT: &str = "Signal: 'skeleton_updated', callable: ''.";
const EXPORT_LIMIT: Duration = Duration::from_secs(5 * 60);

/// Writes the game into `folder`, with the feature tags `features`, and returns its program.
pub fn game(
    engine: &Engine,
    project: &Path,
    platform: Platform,
    template: &Path,
    folder: &Path,
    features: &str,
) -> Result<PathBuf> {
    ensure!(template.is_file(), "there is no export template at {}", template.display());
    let (name, file, options) = match platform {
        Platform::Linux => ("Linux", "game", ""),
        Platform::LinuxArm => ("Linux", "game", "binary_format/architecture=\"arm64\""),
        Platform::Windows => ("Windows Desktop", "game.exe", "application/modify_resources=false"),
        Platform::MacOs => bail!("xtask does not export games for macOS"),
    };
    let template = serde_json::to_string(&path::absolute(template)?)?;
    let preset = format!(
        "[preset.0]\nname=\"game\"\nplatform=\"{name}\"\nrunnable=false\ncustom_features=\"{features}\"\n\
         export_filter=\"all_resources\"\ninclude_filter=\"\"\nexclude_filter=\"\"\n\
         [preset.0.options]\ncustom_template/release={template}\n{options}\n"
    );
    fs::write(project.join("export_presets.cfg"), preset)?;
    fs::create_dir_all(folder)?;
    let game = folder.join(file);
    let mut godot = engine.headless(project);
    godot.args(["--export-release", "game"]).arg(&game);
    Transcript::record(godot, EXPORT_LIMIT, |_| ())?.ensure_clean_or_show().context("the export failed")?;
    Ok(game)
}

//! `cargo xtask screenshots`: the manual's pictures and its animations.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::demo::has_display;
use crate::process::Transcript;
use crate::workspace::{ADDON, Workspace};
use crate::{build, first_use, package};

const SCENE: &str = "res://tools/screenshots.tscn";
const PICTURE_SIZE: &str = "1200x675";
/// The one renderer that every machine has, so that the pictures do not depend on who takes them.
const RENDERER: [&str; 4] = ["--rendering-method", "gl_compatibility", "--audio-driver", "Dummy"];
const RUN_LIMIT: Duration = Duration::from_secs(10 * 60);
const ANIMATION_SIZE: (u16, u16) = (640, 360);
/// In hundredths of a second.
const FRAME_TIME: u16 = 5;
/// A pixel whose channels all change by less than this is not drawn again.
const UNSEEN_CHANGE: u8 = 6;
/// From 1, the best palette, to 30, the quickest.
const PALETTE_SPEED: i32 = 10;

pub fn run(workspace: &Workspace) -> Result<()> {
    let engine = build::everything(workspace)?;
    let (images, frames) = (workspace.root.join("docs/images"), tempfile::tempdir()?);
    let mut game = engine.windowed(&workspace.sample_project());
    game.args(RENDERER).args(["--fixed-fps", "60", "--resolution", PICTURE_SIZE, SCENE, "--"]);
    game.arg(&images).arg(frames.path());
    render(game)?;
    for name in ["stairs", "ruins"] {
        write_gif(&frames.path().join(name), &images.join(name).with_extension("gif"))?;
    }

    let home = tempfile::tempdir()?;
    let project = home.path().join("project");
    package::run(workspace, false, home.path())?;
    first_use::install(workspace, &engine, &home.path().join(package::ARCHIVE), &project, ADDON)?;
    let mut editor = first_use::editor(engine.windowed(&project), home.path());
    editor.args(RENDERER).args(["--", "picture"]).arg(images.join("editor.png"));
    render(editor)
}

fn render(godot: Command) -> Result<()> {
    let command = if has_display() { godot } else { on_virtual_display(&godot) };
    Transcript::record(command, RUN_LIMIT, |line| println!("{line}"))
        .and_then(|transcript| transcript.ensure_clean())
        .context("cannot render the pictures, which need a display or xvfb-run")
}

fn on_virtual_display(command: &Command) -> Command {
    let mut xvfb = Command::new("xvfb-run");
    xvfb.arg("--auto-servernum").arg(command.get_program()).args(command.get_args());
    xvfb.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    xvfb
}

/// `frames` holds raw RGB pictures. Each is drawn over the last, with only what has changed.
fn write_gif(frames: &Path, gif: &Path) -> Result<()> {
    let (width, height) = ANIMATION_SIZE;
    let mut encoder = gif::Encoder::new(File::create(gif)?, width, height, &[])?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    let mut shown = vec![None::<[u8; 3]>; usize::from(width) * usize::from(height)];
    for entry in WalkDir::new(frames).min_depth(1).sort_by_file_name() {
        let picture = fs::read(entry?.path())?;
        let changes = picture.as_chunks().0.iter().zip(&mut shown).flat_map(|(&new @ [r, g, b], old)| {
            if old
                .is_some_and(|old| (0..3).all(|channel| old[channel].abs_diff(new[channel]) < UNSEEN_CHANGE))
            {
                return [0; 4];
            }
            *old = Some(new);
            [r, g, b, u8::MAX]
        });
        let mut frame =
            gif::Frame::from_rgba_speed(width, height, &mut changes.collect::<Vec<_>>(), PALETTE_SPEED);
        frame.delay = FRAME_TIME;
        encoder.write_frame(&frame)?;
    }
    Ok(())
}

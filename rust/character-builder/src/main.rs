use anyhow::{Context, Result};
use character_builder::export::{self, Form};
use character_builder::{clips, variants};
use clap::Parser;
use std::fs;
use std::path::{Path, PathBuf};

/// Generates the sample character.
#[derive(Parser)]
enum Command {
    /// Writes the sample character as a GLB.
    Sample { file: PathBuf },
    /// Writes the character in the other forms that models come in, and variants.json, which describes them.
    Variants { dir: PathBuf },
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Sample { file } => write(&file, &export::glb(&Form::sample(), &clips::all())?),
        Command::Variants { dir } => {
            fs::create_dir_all(&dir).with_context(|| format!("cannot create {}", dir.display()))?;
            let variants = variants::all();
            for variant in &variants {
                write(&dir.join(variant.file), &variant.glb()?)?;
            }
            write(&dir.join("variants.json"), &serde_json::to_vec_pretty(&variants::manifest(&variants))?)
        }
    }
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

use anyhow::{Context, Result};
use character_builder::clips;
use character_builder::export::{self, Form};
use clap::{Command, arg, value_parser};
use std::fs;
use std::path::{Path, PathBuf};

fn main() -> Result<()> {
    let path = |name: &'static str| arg!(<path>).value_name(name).value_parser(value_parser!(PathBuf));
    let matches = Command::new("character-builder")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .subcommand_required(true)
        .subcommand(Command::new("sample").about("Writes the sample character").arg(path("FILE")))
        .get_matches();
    let (_, arguments) = matches.subcommand().expect("a subcommand is required");
    let path: &PathBuf = arguments.get_one("path").expect("the path is required");
    write(path, &export::glb(&Form::sample(), &clips::all())?)
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

//! The licences of the crates that are compiled into the library.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process;
use crate::workspace::Workspace;

const PREFACE: &str = "\
The library contains the Rust standard library (MIT OR Apache-2.0, https://github.com/rust-lang/rust) and the
crates below, unmodified. The source of each is at the address given. The terms of those under the Mozilla Public
License 2.0 are at https://mozilla.org/MPL/2.0/.
";

pub fn text(workspace: &Workspace) -> Result<String> {
    let mut tree = workspace.cargo(&["tree", "-p", "rust-character", "--target", "all", "--prefix", "none"]);
    let linked = process::output(tree.args(["--edges", "normal,no-proc-macro", "--no-dedupe"]))?;
    let metadata = process::output(&mut workspace.cargo(&["metadata", "--format-version", "1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let (mut list, mut licences) = (String::new(), String::new());
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let [name, version, licence, manifest] = ["name", "version", "license", "manifest_path"]
            .map(|key| package[key].as_str().unwrap_or_default());
        // Our own crates are listed with their paths, so they match no line.
        if linked.lines().any(|line| line == format!("{name} v{version}")) {
            writeln!(list, "{name} {version}: {licence}, https://crates.io/crates/{name}/{version}")?;
            for terms in licence_texts(&Path::new(manifest).with_file_name(""))? {
                writeln!(licences, "\n======== {name} ========\n\n{terms}")?;
            }
        }
    }
    Ok(format!("{PREFACE}\n{list}{licences}"))
}

fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().to_lowercase().starts_with("licen") {
            texts.insert(fs::read_to_string(entry.path())?);
        }
    }
    Ok(texts)
}

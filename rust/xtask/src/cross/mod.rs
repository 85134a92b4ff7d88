//! Builds the library for every platform, on x86-64 Linux.

mod conda;
mod inspect;
mod mach_o;

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::platform::Platform;
use crate::workspace::Workspace;
use crate::{apt, build, process};

/// For a Rust that lacks its `rust-src` component. It is the newest that conda-forge has with one.
const RUST: [&str; 2] = ["rust=1.96", "rust-src=1.96"];
const LINUX: [&str; 2] = ["gcc_impl_linux-64=15", "sysroot_linux-64=2.17"];
const LINUX_ARM: [&str; 2] = ["gcc_impl_linux-aarch64=15", "sysroot_linux-aarch64=2.17"];
const MINGW: [&str; 1] = ["gxx_impl_win-64=15"];
/// For its list of the functions in macOS's system library, which stands in for Apple's SDK.
const ZIG: [&str; 1] = ["zig=0.15.2"];

/// Writes each platform's library into `folder`, and checks it.
pub fn libraries(workspace: &Workspace, folder: &Path) -> Result<()> {
    ensure!((OS, ARCH) == ("linux", "x86_64"), "--all-platforms works only on x86-64 Linux");
    let rust = Rust::obtain(workspace)?;
    for platform in Platform::ALL {
        let library = match platform {
            Platform::Linux => rust.linux("x86_64", &LINUX)?,
            Platform::LinuxArm => rust.linux("aarch64", &LINUX_ARM)?,
            Platform::Windows => rust.windows()?,
            Platform::MacOs => mach_o::universal(&[rust.macos("x86_64")?, rust.macos("aarch64")?])?,
        };
        inspect::check(platform, &library)?;
        fs::write(folder.join(platform.library()), library)?;
    }
    Ok(())
}

/// A toolchain that compiles the standard library from its source, for any target.
struct Rust<'a> {
    workspace: &'a Workspace,
    sysroot: PathBuf,
    output: PathBuf,
}

impl<'a> Rust<'a> {
    fn obtain(workspace: &'a Workspace) -> Result<Self> {
        let own = build::sysroot()?;
        let sysroot = if own.join("lib/rustlib/src").exists() { own } else { conda::install(&RUST)? };
        Ok(Self { workspace, sysroot, output: workspace.target.join("cross") })
    }

    fn linux(&self, architecture: &str, packages: &[&str]) -> Result<Vec<u8>> {
        let tools = conda::install(packages)?;
        // These make the linker write its own folder into every library's search path.
        apt::files_in(&tools.join("lib/gcc"), 3, |name| name == "specs")
            .into_iter()
            .try_for_each(fs::remove_file)?;
        let linker = tools.join(format!("bin/{architecture}-conda-linux-gnu-gcc"));
        let flags = [format!("-Clinker={}", linker.display())];
        self.build(self.cargo(), &format!("{architecture}-unknown-linux-gnu"), &flags, "librust_character.so")
    }

    fn windows(&self) -> Result<Vec<u8>> {
        const TARGET: &str = "x86_64-pc-windows-gnu";
        let (mut cargo, tools) = (self.cargo(), conda::install(&MINGW)?.join("bin"));
        process::prepend_path(&mut cargo, &tools)?;
        // Cargo builds all of the standard library but these two objects.
        let objects = self.output.join("rtstartup");
        fs::create_dir_all(&objects)?;
        for name in ["rsbegin", "rsend"] {
            let source = self.sysroot.join(format!("lib/rustlib/src/rust/library/rtstartup/{name}.rs"));
            let mut rustc = Command::new(self.sysroot.join("bin/rustc"));
            rustc.env("RUSTC_BOOTSTRAP", "1").args(["--target", TARGET, "--emit=obj", "-o"]);
            process::run(rustc.arg(objects.join(name).with_extension("o")).arg(source))?;
        }
        self.build(cargo, TARGET, &[format!("-Lnative={}", objects.display())], "rust_character.dll")
    }

    fn macos(&self, architecture: &str) -> Result<Vec<u8>> {
        let (mut cargo, sdk) = (self.cargo(), self.output.join("MacOSX.sdk"));
        let functions = conda::install(&ZIG)?.join("lib/zig/libc/darwin/libSystem.tbd");
        fs::create_dir_all(sdk.join("usr/lib"))?;
        for name in ["System", "c", "m"] {
            fs::copy(&functions, sdk.join(format!("usr/lib/lib{name}.tbd")))?;
        }
        cargo.env("SDKROOT", sdk);
        let flags =
            ["-Clinker=rust-lld", "-Clink-args=-adhoc_codesign -install_name @rpath/librust_character.dylib"];
        self.build(cargo, &format!("{architecture}-apple-darwin"), &flags, "librust_character.dylib")
    }

    fn cargo(&self) -> Command {
        let arguments = ["build", "--release", "--locked", "-p", "rust-character", "--ignore-rust-version"];
        let mut cargo = self.workspace.cargo_at(&self.sysroot.join("bin/cargo"), &arguments);
        cargo.arg("-Zbuild-std=std,panic_abort").env("RUSTC_BOOTSTRAP", "1");
        cargo.env("RUSTC", self.sysroot.join("bin/rustc")).env("CARGO_TARGET_DIR", &self.output);
        cargo
    }

    fn build(
        &self,
        mut cargo: Command,
        target: &str,
        flags: &[impl ToString],
        file: &str,
    ) -> Result<Vec<u8>> {
        let mut flags: Vec<String> = flags.iter().map(ToString::to_string).collect();
        flags.extend(build::hide_folders(self.workspace, &self.sysroot)?);
        eprintln!("Building for {target}");
        process::run(cargo.args(["--target", target]).env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f")))?;
        Ok(fs::read(self.output.join(target).join("release").join(file))?)
    }
}

//! Checks that a library is fit to ship, without running it.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use object::read::macho::{FatArch, MachOFatFile32};
use object::{Architecture, BinaryFormat, File, Object, ObjectSection};

use super::mach_o;
use crate::package;
use crate::platform::Platform;

const ENTRY: &str = "rust_character_init";
/// Ours, gdext's, and gdext's hook for unloading on Linux.
const MOST_EXPORTS: usize = 3;
const OLDEST_GLIBC: u32 = 17;
/// How the names begin of the libraries that every such system has.
const SYSTEM_LIBRARIES: [&str; 14] = [
    "libc.so",
    "libm.so",
    "libdl.so",
    "libpthread.so",
    "librt.so",
    "libgcc_s.so",
    "ld-linux",
    "kernel32.dll",
    "ntdll.dll",
    "bcryptprimitives.dll",
    "userenv.dll",
    "ws2_32.dll",
    "api-ms-win-",
    "/usr/lib/libsystem.",
];

pub fn check(platform: Platform, library: &[u8]) -> Result<()> {
    let checked = match platform {
        Platform::Linux | Platform::Windows => check_native(library, Architecture::X86_64),
        Platform::LinuxArm => check_native(library, Architecture::Aarch64),
        Platform::MacOs => check_universal(library),
    };
    checked.with_context(|| format!("{} is not fit to ship", platform.library()))
}

fn check_universal(library: &[u8]) -> Result<()> {
    let [intel, arm] = MachOFatFile32::parse(library)?.arches() else {
        anyhow::bail!("it lacks an architecture")
    };
    for (slice, architecture) in [(intel, Architecture::X86_64), (arm, Architecture::Aarch64)] {
        check_native(slice.data(library)?, architecture)?;
        mach_o::verify_signature(slice.data(library)?)?;
    }
    Ok(())
}

fn check_native(library: &[u8], architecture: Architecture) -> Result<()> {
    let file = File::parse(library)?;
    ensure!(file.architecture() == architecture, "it is for {:?}", file.architecture());
    ensure!(!file.has_debug_symbols(), "it is not stripped");
    let text = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase();
    let exports: Vec<String> = file
        .exports()?
        .map(|export| Ok(text(export?.name().into_name().unwrap_or_default())))
        .collect::<Result<_>>()?;
    ensure!(
        exports.len() <= MOST_EXPORTS && exports.iter().any(|name| name.trim_start_matches('_') == ENTRY),
        "it exports {exports:?}"
    );
    let needed: BTreeSet<String> =
        file.import_libraries()?.map(|library| Ok(text(library?.name()))).collect::<Result<_>>()?;
    let is_system = |name: &String| SYSTEM_LIBRARIES.iter().any(|start| name.starts_with(start));
    ensure!(needed.iter().all(is_system), "it needs {needed:?}");
    ensure!(
        package::newest_glibc(library).is_none_or(|minor| minor <= OLDEST_GLIBC),
        "it needs a newer glibc"
    );
    // gdext lists its classes in constructors. In a DLL they have no section of their own.
    let has_constructors = file.sections().any(|section| {
        [".init_array", "__mod_init_func", "__init_offsets"].contains(&section.name().unwrap_or_default())
    });
    ensure!(has_constructors || file.format() == BinaryFormat::Pe, "its constructors were left out");
    Ok(())
}

//! The platforms that the addon has a library for.

use std::env::consts::{ARCH, OS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Linux,
    LinuxArm,
    Windows,
    MacOs,
}

impl Platform {
    pub const ALL: [Self; 4] = [Self::Linux, Self::LinuxArm, Self::Windows, Self::MacOs];

    pub fn host() -> Self {
        match (OS, ARCH) {
            ("windows", _) => Self::Windows,
            ("macos", _) => Self::MacOs,
            (_, "aarch64") => Self::LinuxArm,
            _ => Self::Linux,
        }
    }

    /// Its file in the addon's `bin`.
    pub fn library(self) -> &'static str {
        match self {
            Self::Linux => "librust_character.so",
            Self::LinuxArm => "librust_character.arm64.so",
            Self::Windows => "rust_character.dll",
            Self::MacOs => "librust_character.dylib",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_addon_names_each_library() {
        let manifest = include_str!("../../../addons/rust_character/rust_character.gdextension");
        for platform in Platform::ALL {
            assert!(manifest.contains(&format!("\"bin/{}\"", platform.library())), "{platform:?}");
        }
    }
}

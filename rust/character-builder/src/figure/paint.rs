//! The palette. One material looks every paint up in three tiny textures, so a mesh is a single surface.
//! Vertex colours would be simpler, but Godot's renderers disagree on their colour space.

#[derive(Clone, Copy, PartialEq)]
pub enum Paint {
    Armour,
    Suit,
    Rust,
    Dark,
    Glass,
    Steel,
    Glow,
}

impl Paint {
    pub const ALL: [Self; 7] =
        [Self::Armour, Self::Suit, Self::Rust, Self::Dark, Self::Glass, Self::Steel, Self::Glow];

    /// In sRGB.
    pub fn colour(self) -> [u8; 3] {
        match self {
            Self::Armour => [0xe4, 0xe1, 0xd8],
            Self::Suit => [0x2b, 0x45, 0x68],
            Self::Rust => [0xe0, 0x5f, 0x2a],
            Self::Dark => [0x2a, 0x30, 0x3d],
            Self::Glass => [0x0d, 0x14, 0x20],
            Self::Steel => [0xd5, 0xdf, 0xe8],
            Self::Glow => [0x3c, 0xd8, 0xf0],
        }
    }

    pub fn emission(self) -> [u8; 3] {
        if self == Self::Glow { self.colour() } else { [0; 3] }
    }

    /// Roughness in green and metalness in blue, as glTF packs them.
    pub fn finish(self) -> [u8; 3] {
        let (roughness, metalness) = match self {
            Self::Armour | Self::Rust | Self::Glow => (125, 0),
            Self::Suit | Self::Dark => (190, 0),
            Self::Glass => (60, 0),
            Self::Steel => (90, 80),
        };
        [0, roughness, metalness]
    }

    /// The middle of this paint's swatch.
    pub fn uv(self) -> [f32; 2] {
        [(self as u8 as f32 + 0.5) / Self::ALL.len() as f32, 0.5]
    }
}

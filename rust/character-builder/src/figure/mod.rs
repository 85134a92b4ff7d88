//! The meshes: an armoured ranger with a visor, and its sword. Figures are metres in the bind pose.

mod limbs;
mod loft;
mod mesh;
mod sword;
mod trunk;

pub use mesh::{Mesh, Paint, Vertex};
pub use sword::{SWORD_BONE, sword};

const ARMOUR: Paint = Paint(0xe9e4d8);
const SUIT: Paint = Paint(0x2c4a6e);
const RUST: Paint = Paint(0xe2622b);
const DARK: Paint = Paint(0x232a38);
const GLASS: Paint = Paint(0x0d1420);
const STEEL: Paint = Paint(0xc3d0dc);
pub const GLOW: Paint = Paint(0x5ff0ff);

/// The body's two surfaces.
pub struct Body {
    pub painted: Mesh,
    pub glowing: Mesh,
}

pub fn body() -> Body {
    let mut body = Body { painted: Mesh::default(), glowing: Mesh::default() };
    body.painted = limbs::left();
    body.painted.add_mirror_image(&limbs::left());
    trunk::add_to(&mut body);
    body
}

//! The meshes: an armoured ranger with a visor, and its sword. Figures are metres in the bind pose.

mod limbs;
mod loft;
mod mesh;
mod paint;
mod sword;
mod trunk;

pub use mesh::Mesh;
pub use paint::Paint;
pub use sword::{SWORD_BONE, sword};

pub fn body() -> Mesh {
    let mut mesh = limbs::left();
    mesh.add_mirror_image(&limbs::left());
    trunk::add_to(&mut mesh);
    mesh
}

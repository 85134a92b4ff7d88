//! `RustCharacterLadder`.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rust_character_core::movement::traversal::Ladder;
use rust_character_core::settings::LARGEST;

use crate::convert::ToCore;
use crate::problems::Problems;

/// In metres.
const SMALLEST: f32 = 0.05;

/// Something to climb. Its origin is at the foot, and it is climbed from its +Z side.
///
/// It draws nothing and blocks nothing: give it a mesh of your own, and stand it against a wall. A character takes hold
/// by walking into it at the foot or the top, or from the air.
#[derive(GodotClass)]
#[class(base = Node3D, init, tool)]
pub struct RustCharacterLadder {
    /// From the foot to the floor that it leads to.
    #[export(range = (0.5, 20.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 3.0)]
    height: f32,
    /// Between the rails.
    #[export(range = (0.2, 3.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.6)]
    width: f32,
    /// From the foot to the first rung, and from each to the next. Hands and feet go there.
    #[export(range = (0.1, 0.6, 0.005, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 0.3)]
    rung_spacing: f32,
    problems: Problems,
    base: Base<Node3D>,
}

#[godot_api]
impl RustCharacterLadder {
    #[func]
    fn set_height(&mut self, height: f32) {
        self.resize(height, |this| &mut this.height);
    }

    #[func]
    fn set_width(&mut self, width: f32) {
        self.resize(width, |this| &mut this.width);
    }

    #[func]
    fn set_rung_spacing(&mut self, spacing: f32) {
        self.resize(spacing, |this| &mut this.rung_spacing);
    }
}

#[godot_api]
impl INode3D for RustCharacterLadder {
    fn on_notification(&mut self, what: Node3DNotification) {
        let bounds =
            || Aabb::new(Vector3::LEFT * self.width / 2.0, Vector3::new(self.width, self.height, 0.0));
        super::track(|| self.base().clone(), what, bounds);
    }
}

impl RustCharacterLadder {
    /// None if it is hidden, or scaled to nothing.
    pub(super) fn ladder(&self) -> Option<Ladder> {
        let placement = self.base().is_visible_in_tree().then(|| self.base().get_global_transform())?;
        let [across, along, front] = placement.basis.to_cols().map(ToCore::to_core);
        let foot = placement.origin.to_core();
        let (width, rung_spacing) = (self.width * across.length(), self.rung_spacing * along.length());
        Some(Ladder {
            foot,
            top: foot + along * self.height,
            front: front.try_normalize()?,
            width,
            rung_spacing,
        })
    }

    /// The rails, the rungs, and an arrow from the side that it is climbed from.
    pub fn outline(&self) -> PackedVector3Array {
        let (side, up, front) = (Vector3::RIGHT * self.width / 2.0, Vector3::UP, Vector3::BACK * self.width);
        let rails = [-side, side].map(|side| [side, side + up * self.height]);
        let rungs = (1..=(self.height / self.rung_spacing + 0.01) as u16)
            .map(|rung| up * f32::from(rung) * self.rung_spacing);
        let arrow = [front, (front + side) / 3.0, (front - side) / 3.0].map(|tail| [tail, Vector3::ZERO]);
        rails.into_iter().chain(rungs.map(|rung| [rung - side, rung + side])).chain(arrow).flatten().collect()
    }

    fn resize(&mut self, size: f32, field: fn(&mut Self) -> &mut f32) {
        if !(SMALLEST..=LARGEST).contains(&size) {
            let node = self.to_gd().upcast();
            return self
                .problems
                .report(&node, format!("it keeps its size. Use a length from {SMALLEST} to {LARGEST} m."));
        }
        *field(self) = size;
        self.on_notification(Node3DNotification::TRANSFORM_CHANGED);
        self.base_mut().update_gizmos();
    }
}

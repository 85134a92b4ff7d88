//! `RustCharacterWater`.

use glam::Vec3;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, CollisionShape3D, IArea3D};
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::movement::traversal::Water;

use crate::convert::{ToCore, ToEngine};
use crate::discovery::children_of_type;
use crate::hooks;
use crate::shapes::measure;

/// Its shapes are measured again this often, in physics ticks, as nothing announces a change to them.
const MEASURE_TICKS: u32 = 8;

/// Water to wade, swim and dive in. The top of its shape is the surface.
///
/// Give it a CollisionShape3D with a box or a cylinder; any other shape counts as the box round it. Its layers do not
/// matter. It draws nothing. Move it to raise the water, or write `_get_wave_height`.
#[derive(GodotClass)]
#[class(base = Area3D, init)]
pub struct RustCharacterWater {
    /// The velocity at which it carries a swimmer, in world space.
    #[export]
    current: Vector3,
    /// Each shape's node, its bounds in its own space, and whether it is round from above.
    volumes: Vec<(Gd<CollisionShape3D>, Aabb, bool)>,
    ticks_to_measure: u32,
    base: Base<Area3D>,
}

#[godot_api]
impl RustCharacterWater {
    /// How far above the top of its shape the surface is at a global position. It is asked on each tick, for each
    /// character there. In a networked game it must give the same on every peer.
    #[func(virtual, gd_self)]
    fn get_wave_height(_this: Gd<Self>, _position: Vector3) -> f32 {
        0.0
    }
}

#[godot_api]
impl IArea3D for RustCharacterWater {
    fn on_notification(&mut self, mut what: Node3DNotification) {
        if what == Node3DNotification::PHYSICS_PROCESS {
            self.ticks_to_measure = self.ticks_to_measure.checked_sub(1).unwrap_or(MEASURE_TICKS);
            if self.ticks_to_measure > 0 {
                return;
            }
            what = Node3DNotification::POST_ENTER_TREE;
        }
        match what {
            Node3DNotification::POST_ENTER_TREE => {
                self.measure();
                self.base_mut().set_physics_process(true);
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.ticks_to_measure = 1,
            _ => {}
        }
        let placed = || {
            self.volumes
                .iter()
                .filter(|volume| volume.0.is_instance_valid())
                .map(|(node, bounds, _)| node.get_transform() * *bounds)
        };
        super::track(
            || self.base().clone().upcast(),
            what,
            || {
                placed()
                    .reduce(|a, b| {
                        Aabb::from_position_end(a.position.coord_min(b.position), a.end().coord_max(b.end()))
                    })
                    .unwrap_or_default()
            },
        );
    }
}

impl RustCharacterWater {
    /// None if the character is beside it, or wholly under it.
    pub(super) fn at(this: &Gd<Self>, sole: Vec3, up: Vec3, hull: Hull) -> Option<Water> {
        let head = sole + up * hull.height;
        let top = this
            .bind()
            .volumes
            .iter()
            .filter_map(|volume| surface_over(volume, head, up))
            .reduce(f32::max)?;
        let current =
            Some(this.bind().current.to_core()).filter(|current| current.is_finite()).unwrap_or_default();
        let wave = hooks::call(this, &"_get_wave_height".into(), vslice![sole.to_engine()]);
        let wave = wave.and_then(|wave| wave.try_to_relaxed::<f32>().ok()).filter(|wave| wave.is_finite());
        Some(Water { surface: top + wave.unwrap_or_default(), current })
    }

    fn measure(&mut self) {
        let volume = |node: Gd<CollisionShape3D>| {
            let shape = node.get_shape().filter(|_| !node.is_disabled())?;
            let (bounds, is_ball) = measure(shape.clone())?;
            Some((node, bounds, is_ball || shape.is_class("CylinderShape3D")))
        };
        self.volumes = children_of_type(&self.to_gd().upcast()).filter_map(volume).collect();
    }
}

/// The height at which the line along `up` through `point` leaves the volume, unless it enters above that point.
fn surface_over(
    (node, bounds, is_round): &(Gd<CollisionShape3D>, Aabb, bool),
    point: Vec3,
    up: Vec3,
) -> Option<f32> {
    let placement =
        (node.is_instance_valid() && node.is_inside_tree()).then(|| node.get_global_transform())?;
    let to_local = (placement.basis.determinant() != 0.0).then(|| placement.affine_inverse())?;
    let half = bounds.size.to_core() / 2.0;
    let from = (to_local * point.to_engine() - bounds.center()).to_core() / half;
    let along = (to_local.basis * up.to_engine()).to_core() / half;
    let (low, high) = ((Vec3::NEG_ONE - from) / along, (Vec3::ONE - from) / along);
    let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
    let is_within = !is_round || (from + along * leaves).with_y(0.0).length() <= 1.0;
    (enters <= leaves.min(0.0) && is_within).then_some(point.dot(up) + leaves)
}

//! Where the player points.

use glam::Vec3;
use godot::classes::{Area3D, Camera3D, CollisionObject3D};
use godot::prelude::*;
use rust_character_core::orbit::{on_plane, stick_direction};
use rust_character_core::settings::camera::CameraMode;

use super::RustCharacterCamera;
use super::controls::Pointer;
use crate::convert::{ToCore, ToEngine};
use crate::world::{self, RayFilter};

/// How far away the aim point is when nothing is in the way, in metres.
const FAR_AIM: f32 = 100.0;
/// How far from the character a stick puts the aim point, in metres.
const STICK_AIM: f32 = 8.0;

/// What the last tick found in the line of sight, for when the physics world cannot be asked.
#[derive(Clone, Copy, Default)]
pub struct Sighting {
    distance: Option<f32>,
    /// With its distance.
    usable: Option<(InstanceId, f32)>,
}

#[godot_api(secondary)]
impl RustCharacterCamera {
    /// The point that the player aims at: under the cursor or along the stick at `aim_height` in an isometric
    /// view, and otherwise what is in the middle of the picture.
    #[func]
    pub fn get_aim_point(&self) -> Vector3 {
        let (Some(target), Some(last)) = (self.followed_node(), self.last) else { return Vector3::ZERO };
        if self.settings.mode.looks_with_mouse() {
            let distance = if world::can_query() { self.distance_ahead() } else { self.sighting.distance };
            return self.line_of_sight(distance.unwrap_or(FAR_AIM)).unwrap_or_default().1;
        }
        let feet = target.get_global_position().to_core();
        let ahead = self.aim_from(feet).unwrap_or(last.subject.facing * STICK_AIM);
        (feet + last.subject.up * self.settings.aim_height + ahead).to_engine()
    }
}

impl RustCharacterCamera {
    /// The way that the player wants a character at `feet` to face. None leaves it to its movement.
    pub fn aim_from(&self, feet: Vec3) -> Option<Vec3> {
        let (up, rotation) = (self.last?.subject.up, self.orbit.rotation());
        match (self.settings.mode, self.controls.pointer) {
            (CameraMode::FirstPerson, _) => Some(rotation * Vec3::NEG_Z),
            (CameraMode::ThirdPerson, _) if self.aiming => Some(rotation * Vec3::NEG_Z),
            (CameraMode::Isometric, Some(Pointer::Stick(tilt))) => {
                let rotation = self.view()?.get_global_transform().to_core().rotation;
                Some(stick_direction(tilt, rotation, up).normalize_or_zero() * STICK_AIM)
            }
            (CameraMode::Isometric, Some(Pointer::Cursor(cursor))) => {
                let camera = self.view()?;
                let chest = feet + up * self.settings.aim_height;
                let (origin, direction) =
                    (camera.project_ray_origin(cursor), camera.project_ray_normal(cursor));
                Some(on_plane(origin.to_core(), direction.to_core(), chest, up)? - chest)
            }
            _ => None,
        }
    }

    /// The node with a `use` method in the line of sight.
    pub fn usable_within(&self, distance: f32) -> Option<Gd<Node>> {
        let usable = if world::can_query() { self.usable_ahead(distance) } else { self.sighting.usable };
        Gd::try_from_instance_id(usable.filter(|(_, away)| *away <= distance)?.0).ok()
    }

    pub(super) fn sight(&self) -> Sighting {
        Sighting { distance: self.distance_ahead(), usable: self.usable_ahead(FAR_AIM) }
    }

    fn distance_ahead(&self) -> Option<f32> {
        Some(self.cast_ahead(&self.sight_filter()?, FAR_AIM)?.1)
    }

    /// An area without a `use` method hides nothing.
    fn usable_ahead(&self, distance: f32) -> Option<(InstanceId, f32)> {
        let mut filter = RayFilter { hits_areas: true, ..self.sight_filter()? };
        loop {
            let (collider, away) = self.cast_ahead(&filter, distance)?;
            let collider = collider?;
            if collider.has_method("use") {
                return Some((collider.instance_id(), away));
            }
            filter.excluded.push(collider.try_cast::<Area3D>().ok()?.get_rid());
        }
    }

    /// The camera that the player looks through, which on a shared screen is not this rig's.
    fn view(&self) -> Option<Gd<Camera3D>> {
        let chosen =
            self.last?.subject.movement_camera.and_then(|id| Gd::<Camera3D>::try_from_instance_id(id).ok());
        chosen
            .filter(|camera| camera.is_inside_tree())
            .or_else(|| self.base().get_viewport()?.get_camera_3d())
    }

    /// From level with the character, so that nothing between it and the camera counts.
    fn line_of_sight(&self, distance: f32) -> Option<(Vector3, Vector3)> {
        if !self.settings.mode.looks_with_mouse() {
            let (feet, subject) = (self.followed_node()?.get_global_position(), self.last?.subject);
            let start = feet + (subject.hull.sole + subject.up * subject.hull.height / 2.0).to_engine();
            return Some((start, start + subject.facing.to_engine() * distance));
        }
        let view = self.get_camera()?.get_global_transform();
        let ahead = -view.basis.col_c();
        let start = view.origin + ahead * (self.base().get_global_position() - view.origin).dot(ahead);
        Some((start, start + ahead * distance))
    }

    fn sight_filter(&self) -> Option<RayFilter> {
        let body = self.followed_node()?.try_cast::<CollisionObject3D>();
        let excluded = body.map(|body| world::with_own_bodies(&body)).unwrap_or_default();
        Some(RayFilter { mask: u32::MAX, excluded, ..RayFilter::default() })
    }

    /// The node that the line of sight hits, if the body has one, and how far away.
    fn cast_ahead(&self, filter: &RayFilter, distance: f32) -> Option<(Option<Gd<Node>>, f32)> {
        let (start, end) = self.line_of_sight(distance)?;
        let hit = world::cast_ray(&world::space_of(&self.base())?, filter, [start, end])?;
        Some((hit.collider(), hit.point.distance_to(start)))
    }
}

//! Places the camera on each drawn frame.

use glam::{Vec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use rust_character_core::orbit::{Orbit, REFRAME_TIME, closed_in, stick_direction};
use rust_character_core::settings::camera::CameraMode;

use super::RustCharacterCamera;
use super::arm::CameraArm;
use super::first_person::FirstPersonCulling;
use super::target::{CameraTarget, Followed};
use crate::busy;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;

/// What the rig remembers of the last frame.
#[derive(Clone, Copy)]
pub struct LastFrame {
    pub subject: CameraTarget,
    target: InstanceId,
    mode: CameraMode,
    turned: f64,
    /// The share of the standing height that the view is at.
    stature: f32,
}

impl RustCharacterCamera {
    pub(super) fn frame(&mut self, dt: f32) {
        let Some((target, subject)) = self.followed() else { return };
        self.direct_input(&subject);
        let is_watched = self.get_camera().is_some_and(|camera| camera.is_current());
        if subject.is_player || is_watched {
            if subject.takes_input {
                self.read_actions(dt);
            }
            self.last = Some(self.place(target, subject, dt));
            (self.chosen_yaw, self.chosen_pitch) = (None, None);
        }
        let had_view = std::mem::replace(&mut self.has_view, subject.is_player);
        let takes_view = subject.is_player && !had_view && subject.movement_camera.is_none();
        if let Some(mut camera) = self.get_camera().filter(|_| takes_view) {
            // A script on the camera is notified, and may ask this node for something.
            let _let_go = busy::let_go(self);
            camera.make_current();
        }
    }

    pub(super) fn followed_node(&self) -> Option<Gd<Node3D>> {
        alive(&self.target)
            .filter(|target| !self.carries(target))
            .or_else(|| self.base().get_parent()?.try_cast().ok())
            .filter(|target| target.is_inside_tree() && self.base().is_inside_tree())
    }

    fn carries(&self, node: &Gd<Node3D>) -> bool {
        node.instance_id() == self.base().instance_id() || self.base().is_ancestor_of(node)
    }

    pub(super) fn followed(&mut self) -> Option<(Gd<Node3D>, CameraTarget)> {
        if alive(&self.target).is_some_and(|target| self.carries(&target)) {
            self.report(
                "its `target` is itself or a node under it, so it follows its parent. Choose the character.",
            );
        }
        let target = self.followed_node()?;
        // The character may reset its interpolation, which notifies this node.
        let _let_go = busy::let_go(self);
        let subject = match target.clone().try_dynify::<dyn Followed>() {
            Ok(mut controller) => controller.dyn_bind_mut().camera_target(),
            Err(other) => CameraTarget::of_other(&other),
        };
        Some((target, subject))
    }

    pub(super) fn place(&mut self, mut target: Gd<Node3D>, subject: CameraTarget, dt: f32) -> LastFrame {
        let is_interpolated = self.last.is_some() && target.is_physics_interpolated_and_enabled();
        let (drawn, between_ticks) = if is_interpolated {
            (
                target.get_global_transform_interpolated(),
                Engine::singleton().get_physics_interpolation_fraction() as f32,
            )
        } else {
            (target.get_global_transform(), 1.0)
        };
        let frame = self.steer_orbit(target.instance_id(), subject, between_ticks, dt);
        let height = self.settings.camera_height * frame.stature + subject.feed.step_offset_at(between_ticks);
        let feet = drawn.origin.to_core() + subject.hull.sole;
        if (feet + subject.up * height).is_finite() {
            self.cast_arm(&target, &subject, feet, height, dt);
        }
        self.cull_model(subject.model.filter(|_| self.settings.mode == CameraMode::FirstPerson));
        frame
    }

    fn cull_model(&mut self, model: Option<InstanceId>) {
        let kept = self.culling.take();
        let Some((model, camera)) = model.zip(self.get_camera()) else { return };
        let let_go = busy::let_go(self);
        let mut culling = kept
            .filter(|culling| culling.is_between(model, &camera))
            .or_else(|| FirstPersonCulling::new(model, camera));
        culling.iter_mut().for_each(FirstPersonCulling::refresh);
        drop(let_go);
        self.culling = culling;
    }

    fn steer_orbit(
        &mut self,
        target: InstanceId,
        subject: CameraTarget,
        between_ticks: f32,
        dt: f32,
    ) -> LastFrame {
        let (mode, hull) = (self.settings.mode, subject.hull);
        let stature = Some(hull.height / hull.standing_height)
            .filter(|share| (0.0..1.0).contains(share))
            .unwrap_or(1.0);
        let mut frame =
            LastFrame { subject, target, mode, turned: subject.feed.turned_at(between_ticks), stature };
        let is_same_view = |last: &LastFrame| {
            last.mode == mode && (last.target == target || mode != CameraMode::FirstPerson)
        };
        let Some(last) = self.last.filter(is_same_view) else {
            self.orbit = Orbit::looking_along(subject.facing, subject.up, &self.settings);
            let Orbit { yaw, pitch, .. } = self.orbit;
            self.orbit.point(
                self.chosen_yaw.unwrap_or(yaw),
                self.chosen_pitch.unwrap_or(pitch),
                &self.settings,
            );
            return frame;
        };
        if last.subject.feed.teleports != subject.feed.teleports {
            self.orbit.cut();
        }
        if mode == CameraMode::FirstPerson {
            self.orbit.turn(Vec2::NEG_X * (frame.turned - last.turned) as f32, &self.settings);
        }
        if let Some(direction) = subject.toward_lock_target.filter(|_| mode.looks_with_mouse()) {
            self.orbit.track(direction, dt);
        }
        self.orbit.level_with(subject.up, dt);
        self.orbit.reframe(&self.settings, self.aiming, dt);
        frame.stature = last.stature + (stature - last.stature) * closed_in(dt, REFRAME_TIME);
        frame
    }

    fn cast_arm(&mut self, target: &Gd<Node3D>, subject: &CameraTarget, feet: Vec3, height: f32, dt: f32) {
        let (settings, mask, mut orbit) = (self.settings, self.collision_mask, self.orbit);
        let pan = self.pan.limit_length(Some(settings.max_pan));
        let pan = if settings.mode == CameraMode::Isometric && pan.is_finite() {
            Vec2::new(pan.x, pan.y)
        } else {
            Vec2::ZERO
        };
        let kept = self.arm.take().filter(CameraArm::is_whole);
        let mut rig = self.base_mut();
        let mut arm = kept.unwrap_or_else(|| CameraArm::under(&mut rig));
        arm.prepare(target, mask, settings.collision_radius, subject.hull);
        let basis = Basis::from_quaternion(orbit.rotation().to_engine());
        // The arm is placed through this node's transform, which a script may have spoilt.
        rig.set_global_transform(Transform3D::new(basis, feet.to_engine()));
        let pivot = arm.raise_pivot(feet, subject.up, height, subject.hull);
        rig.set_global_transform(Transform3D::new(basis, pivot.to_engine()));
        let open = orbit.arm() + stick_direction(pan, orbit.rotation(), subject.up);
        let reach = orbit.reach(arm.free_share(pivot, open), &settings, dt);
        arm.place_camera(Transform3D::new(basis, (pivot + open * reach).to_engine()));
        drop(rig);
        (self.arm, self.orbit) = (Some(arm), orbit);
    }
}

//! Places the camera on each drawn frame.

use glam::{Quat, Vec2, Vec3};
use godot::classes::Engine;
use godot::prelude::*;
use rust_character_core::body::Hull;
use rust_character_core::boom::Mount;
use rust_character_core::orbit::{Orbit, REFRAME_TIME, closed_in, stick_direction};
use rust_character_core::settings::camera::CameraMode;

use super::RustCharacterCamera;
use super::arm::CameraArm;
use super::first_person::FirstPersonCulling;
use super::target::CameraTarget;
use crate::busy;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;
use crate::world;

/// The share of its height at which a ragdoll is looked from or at.
const LYING: f32 = 0.3;
/// The model is hidden within the first of these many metres of the collider, and shows again beyond the second.
const CLOSE: [f32; 2] = [0.2, 0.3];

/// What the rig remembers of the last frame.
#[derive(Clone, Copy)]
pub struct LastFrame {
    pub subject: CameraTarget,
    target: InstanceId,
    mode: CameraMode,
    turned: f64,
    /// The share of the standing height that the view is at.
    stature: f32,
    /// Where the feet were drawn, and how far above their usual height the damping held the view.
    feet: Vec3,
    lag: f32,
    rotation: Quat,
    /// From the point that it orbits to the camera.
    eye: Option<Vec3>,
    /// The camera was so near that the model would show from inside.
    is_close: bool,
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
        let known = self
            .controller
            .take()
            .filter(|known| known.instance_id_unchecked() == target.instance_id_unchecked());
        let mut controller = known.or_else(|| target.clone().try_dynify().ok());
        let let_go = busy::let_go(self);
        let mut subject = match &mut controller {
            Some(controller) => controller.dyn_bind_mut().camera_target(),
            None => CameraTarget::of_other(&target),
        };
        drop(let_go);
        self.controller = controller;
        subject.is_script_steered = !subject.takes_input && self.always_look;
        (subject.is_player, subject.takes_input) =
            (subject.is_player || self.always_look, subject.takes_input || self.always_look);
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
        let mut frame = self.steer_orbit(target.instance_id(), subject, between_ticks, dt);
        (frame.feet, frame.rotation) = (drawn.origin.to_core() + subject.hull.sole, self.orbit.rotation());
        let last = self.last.filter(|last| {
            last.subject.feed.teleports == subject.feed.teleports && last.target == frame.target
        });
        frame.lag = last.map_or(0.0, |last| self.damped(&last, &frame, dt));
        let height = self.settings.camera_height * frame.stature
            + subject.feed.step_offset_at(between_ticks)
            + frame.lag;
        if (frame.feet + subject.up * height).is_finite() {
            // A vehicle is drawn on its way to the last tick, and the physics world has taken one more step.
            let ahead = subject.feed.frame_velocity
                * (2.0 - between_ticks)
                * target.get_physics_process_delta_time() as f32;
            let spin = last
                .filter(|_| dt > 0.0)
                .map_or(Vec3::ZERO, |last| turn_between(last.rotation, frame.rotation) / dt);
            let CameraTarget { up, hull, feed, .. } = subject;
            let last_eye = last.filter(|last| last.mode == frame.mode).and_then(|last| last.eye);
            let (feet, pan, velocity) = (frame.feet, self.panned(up), feed.velocity);
            let mount = Mount { feet, up, hull, height, pan, velocity, spin, last_eye };
            let [pivot, eye] = self.cast_arm(&target, &mount, ahead, dt);
            frame.eye = Some(eye - pivot);
            let eye = eye - feet;
            let Hull { radius, height, .. } = subject.hull;
            let nearest = subject.up * eye.dot(subject.up).min(height - radius).max(radius);
            frame.is_close =
                eye.distance(nearest) < radius + CLOSE[usize::from(last.is_some_and(|last| last.is_close))];
        }
        self.cull_model(
            subject.model.filter(|_| frame.is_close || self.settings.mode == CameraMode::FirstPerson),
        );
        frame
    }

    /// A lift is followed at once, and the character never leaves the picture.
    fn damped(&self, last: &LastFrame, frame: &LastFrame, dt: f32) -> f32 {
        let (time, most) = (self.settings.vertical_damping, self.settings.camera_height);
        let rise = (frame.feet - last.feet - frame.subject.feed.frame_velocity * dt).dot(frame.subject.up);
        let applies = time > 0.0 && rise.is_finite() && self.settings.mode != CameraMode::FirstPerson;
        if applies { ((last.lag - rise) * (1.0 - closed_in(dt, time))).clamp(-most, most) } else { 0.0 }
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
        let stature = if subject.is_lying { stature.min(LYING) } else { stature };
        let mut frame = LastFrame {
            subject,
            target,
            mode,
            turned: subject.feed.turned_at(between_ticks),
            stature,
            feet: Vec3::NAN,
            lag: 0.0,
            rotation: Quat::IDENTITY,
            eye: None,
            is_close: false,
        };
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
        if mode == CameraMode::FirstPerson && !subject.is_script_steered {
            self.orbit.turn(Vec2::NEG_X * (frame.turned - last.turned) as f32, &self.settings);
        }
        if let Some(direction) = subject.toward_lock_target.filter(|_| mode.looks_with_mouse()) {
            // A target's origin may be at its feet or at its head.
            let level = direction.dot(subject.up).clamp(0.0, self.settings.camera_height);
            self.orbit.track(direction, dt);
            self.orbit.tilt_toward(direction - subject.up * level, &self.settings, dt);
        } else if self.is_recentering {
            self.is_recentering =
                mode == CameraMode::ThirdPerson && !self.orbit.recenter(subject.facing, &self.settings, dt);
        }
        self.orbit.level_with(subject.up, dt);
        self.orbit.reframe(&self.settings, self.aiming, dt);
        frame.stature = last.stature + (stature - last.stature) * closed_in(dt, REFRAME_TIME);
        frame
    }

    /// Gives the point that it orbits, and the camera's position. `ahead` leads from where things are drawn to where they are.
    fn cast_arm(&mut self, target: &Gd<Node3D>, mount: &Mount, ahead: Vec3, dt: f32) -> [Vec3; 2] {
        let (settings, mask, mut orbit) = (self.settings, self.collision_mask, self.orbit);
        let kept = self.arm.take().filter(CameraArm::is_whole);
        let mut rig = self.base_mut();
        let mut arm = kept.unwrap_or_else(|| CameraArm::under(&mut rig));
        arm.prepare(target, mask, settings.collision_radius, mount);
        let basis = Basis::from_quaternion(orbit.rotation().to_engine());
        // The arm is placed through this node's transform, which a script may have spoilt.
        rig.set_global_transform(Transform3D::new(basis, mount.feet.to_engine()));
        if !world::is_physics_threaded() {
            arm.probe(&Mount { feet: mount.feet + ahead, ..*mount }, orbit, &settings, dt);
        }
        let [pivot, eye] = arm.room.place(mount, &mut orbit, &settings, dt);
        rig.set_global_transform(Transform3D::new(basis, pivot.to_engine()));
        arm.place_camera(Transform3D::new(basis, eye.to_engine()));
        drop(rig);
        (self.arm, self.orbit) = (Some(arm), orbit);
        [pivot, eye]
    }

    /// With physics on its own thread, each tick asks what the frames until the next will need.
    pub(super) fn probe_in_tick(&mut self, dt: f32) {
        let Some((target, subject)) = self.followed() else { return };
        let Some(mount) = self.arm.as_ref().and_then(CameraArm::mount_for_tick) else { return };
        if !self.base().get_global_transform().is_finite() {
            return;
        }
        self.sighting = self.sight();
        let Some(mut arm) = self.arm.take().filter(CameraArm::is_whole) else { return };
        let feet = target.get_global_position().to_core() + subject.hull.sole;
        let last_eye = self
            .last
            .filter(|last| last.subject.feed.teleports == subject.feed.teleports)
            .and_then(|last| last.eye);
        let (settings, orbit) = (self.settings, self.orbit);
        let (rig, camera) = (self.base_mut(), arm.camera().map(|camera| camera.get_global_transform()));
        arm.probe(&Mount { feet, hull: subject.hull, last_eye, ..mount }, orbit, &settings, dt);
        // The spring has moved its child.
        camera.into_iter().for_each(|transform| arm.place_camera(transform));
        drop(rig);
        self.arm = Some(arm);
    }

    fn panned(&self, up: Vec3) -> Vec3 {
        let pan = self.pan.limit_length(Some(self.settings.max_pan));
        let applies = self.settings.mode == CameraMode::Isometric && pan.is_finite();
        if applies { stick_direction(Vec2::new(pan.x, pan.y), self.orbit.rotation(), up) } else { Vec3::ZERO }
    }
}

/// The shorter way round, as an axis and an angle.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.inverse();
    if from == to { Vec3::ZERO } else { (turn * turn.w.signum()).to_scaled_axis() }
}

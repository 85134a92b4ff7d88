//! `RustCharacterCamera`: its properties, and each drawn frame.

mod arm;
mod mouse;

use glam::Vec3;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, Engine, INode3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::body::Hull;
use rust_character_core::orbit::Orbit;
use rust_character_core::settings::camera::CameraSettings;
use rust_character_core::with_camera_settings;

use self::arm::Arm;
use self::mouse::Mouse;
use crate::controller::{Anchor, RustCharacterController};
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;
use crate::input;
use crate::problems::Problems;
use crate::settings::class_with_settings;

with_camera_settings!(class_with_settings {
    /// A camera that orbits a character with the mouse or a stick, and keeps out of walls.
    ///
    /// Put it under the character. It uses the SpringArm3D and the Camera3D below it, and makes them when the
    /// game runs if there are none. Add your own Camera3D as a child to set its lens.
    pub struct RustCharacterCamera(Node3D, CameraSettings) {
        /// The node to follow. Its parent if empty.
        #[export]
        target: Option<Gd<Node3D>>,
        /// The physics layers that push the camera in. The character that it follows never does.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_mask: u32,

        #[export_group(name = "Input Actions", prefix = "input_")]
        /// Like each action here, it gets default bindings if the Input Map lacks it. An empty name switches it off.
        #[export]
        #[init(val = "look_left".into())]
        input_look_left: StringName,
        /// The action that looks right.
        #[export]
        #[init(val = "look_right".into())]
        input_look_right: StringName,
        /// The action that looks up.
        #[export]
        #[init(val = "look_up".into())]
        input_look_up: StringName,
        /// The action that looks down.
        #[export]
        #[init(val = "look_down".into())]
        input_look_down: StringName,
        /// The action that frees the mouse.
        #[export]
        #[init(val = "ui_cancel".into())]
        input_free_mouse: StringName,

        /// The turn about `up`, in radians. At 0 it looks along -Z. It starts behind the character.
        #[var(get, set)]
        yaw: PhantomVar<f32>,
        /// The tilt, in radians. Negative looks down.
        #[var(get, set)]
        pitch: PhantomVar<f32>,

        orbit: Orbit,
        /// The yaw and the pitch that a script set before the first frame.
        chosen_angles: [Option<f32>; 2],
        arm: Option<Arm>,
        mouse: Mouse,
        /// The character as it was on the last frame.
        anchor: Option<Anchor>,
        has_entered: bool,
        problems: Problems,
    }

    impl {
        /// The Camera3D that it moves. Null until it has followed a player.
        #[func]
        fn get_camera(&self) -> Option<Gd<Camera3D>> {
            self.arm.as_ref()?.camera()
        }

        #[func]
        fn get_yaw(&self) -> f32 {
            self.orbit.yaw
        }

        #[func]
        fn set_yaw(&mut self, radians: f32) {
            self.set_angle(0, radians);
        }

        #[func]
        fn get_pitch(&self) -> f32 {
            self.orbit.pitch
        }

        #[func]
        fn set_pitch(&mut self, radians: f32) {
            self.set_angle(1, radians);
        }
    }
});

#[godot_api]
impl INode3D for RustCharacterCamera {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::PROCESS if self.has_entered => {
                let dt = self.base().get_process_delta_time();
                self.frame(dt as f32);
            }
            Node3DNotification::POST_ENTER_TREE if !Engine::singleton().is_editor_hint() => self.enter(),
            Node3DNotification::EXIT_TREE => self.mouse.release(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        Self::hint_setting(property);
    }
}

impl RustCharacterCamera {
    fn enter(&mut self) {
        if !std::mem::replace(&mut self.has_entered, true) {
            let mut node = self.base_mut();
            node.set_as_top_level(true);
            // It is placed on each drawn frame, which is already smooth.
            node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
            node.set_process(true);
        }
        if let Some(anchor) = &mut self.anchor {
            anchor.is_player = false;
        }
        // A script's `_ready` expects the viewport to have its camera.
        if let Some((target, anchor)) = self.followed().filter(|(_, anchor)| anchor.is_player) {
            self.place(target, anchor, 0.0);
            self.turn_by_stick(0.0);
        }
    }

    fn frame(&mut self, dt: f32) {
        let Some((target, anchor)) = self.followed() else { return };
        self.direct_mouse(anchor.takes_input);
        let is_watched = self.get_camera().is_some_and(|camera| camera.is_current());
        if anchor.is_player || is_watched {
            if anchor.takes_input {
                self.turn_by_stick(dt);
            }
            self.place(target, anchor, dt);
            let was_player = self.anchor.replace(anchor).is_some_and(|last| last.is_player);
            if let Some(mut camera) = self.get_camera().filter(|_| anchor.is_player && !was_player) {
                camera.make_current();
            }
        } else if let Some(last) = &mut self.anchor {
            last.is_player = false;
        }
    }

    fn followed(&self) -> Option<(Gd<Node3D>, Anchor)> {
        let target = alive(&self.target).or_else(|| self.base().get_parent()?.try_cast().ok())?;
        if !target.is_inside_tree() {
            return None;
        }
        let anchor = match target.clone().try_cast::<RustCharacterController>() {
            Ok(mut controller) => controller.bind_mut().anchor(),
            Err(other) => {
                let facing = other.get_global_basis().col_c().to_core();
                let hull = Hull::default();
                Anchor {
                    facing,
                    up: Vec3::Y,
                    hull,
                    glide: [0.0; 2],
                    teleports: 0,
                    is_player: true,
                    takes_input: true,
                }
            }
        };
        Some((target, anchor))
    }

    fn turn_by_stick(&mut self, dt: f32) {
        let mut problems = Vec::new();
        let actions =
            [&self.input_look_left, &self.input_look_right, &self.input_look_up, &self.input_look_down];
        let stick = input::stick(actions, &mut problems);
        self.orbit.turn(stick * self.settings.stick_sensitivity * dt, &self.settings);
        problems.into_iter().for_each(|problem| self.report(problem));
    }

    fn place(&mut self, mut target: Gd<Node3D>, anchor: Anchor, dt: f32) {
        match self.anchor {
            None => {
                self.orbit = Orbit::looking_along(anchor.facing, anchor.up, &self.settings);
                self.apply_chosen_angles();
            }
            Some(last) if last.teleports != anchor.teleports => self.orbit.cut(),
            Some(_) => {}
        }
        self.orbit.level_with(anchor.up, dt);

        let is_interpolated = target.is_physics_interpolated_and_enabled();
        let between_ticks = if is_interpolated {
            Engine::singleton().get_physics_interpolation_fraction() as f32
        } else {
            1.0
        };
        let glide = anchor.glide[0] + (anchor.glide[1] - anchor.glide[0]) * between_ticks;
        let drawn = if self.anchor.is_some() {
            target.get_global_transform_interpolated()
        } else {
            target.get_global_transform()
        };
        let feet = drawn.origin.to_core() + anchor.hull.sole;
        if !feet.is_finite() {
            return;
        }

        let (settings, mask, mut orbit) = (self.settings, self.collision_mask, self.orbit);
        let kept = self.arm.take().filter(Arm::is_whole);
        let mut rig = self.base_mut();
        let mut arm = kept.unwrap_or_else(|| Arm::under(&mut rig));
        arm.prepare(&target, mask, settings.collision_radius, anchor.hull);
        let pivot = arm.raise_pivot(feet, anchor.up, settings.camera_height + glide, anchor.hull);
        let basis = Basis::from_quaternion(orbit.rotation().to_engine());
        rig.set_global_transform(Transform3D::new(basis, pivot.to_engine()));
        let open = orbit.arm(&settings);
        let reach = orbit.reach(arm.free_share(pivot, open), &settings, dt);
        arm.place_camera(Transform3D::new(basis, (pivot + open * reach).to_engine()));
        drop(rig);
        (self.arm, self.orbit) = (Some(arm), orbit);
    }

    fn set_angle(&mut self, index: usize, radians: f32) {
        if !radians.is_finite() {
            return self.report(
                "`yaw` or `pitch` was given NaN or infinity, which it ignored. Look for a division by zero.",
            );
        }
        if self.anchor.is_some() {
            self.chosen_angles = [None; 2];
        }
        self.chosen_angles[index] = Some(radians);
        self.apply_chosen_angles();
    }

    fn apply_chosen_angles(&mut self) {
        let [yaw, pitch] = self.chosen_angles;
        (self.orbit.yaw, self.orbit.pitch) =
            (yaw.unwrap_or(self.orbit.yaw), pitch.unwrap_or(self.orbit.pitch));
        self.orbit.turn(glam::Vec2::ZERO, &self.settings);
    }

    fn initial_settings(_: Gd<Node3D>) -> CameraSettings {
        CameraSettings::default()
    }

    fn shown_settings(&self) -> CameraSettings {
        self.settings
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

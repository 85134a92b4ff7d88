//! `RustCharacterCamera`: its properties and notifications.

mod aim;
mod arm;
mod commands;
mod controls;
mod first_person;
mod follow;
mod inspector;
mod mouse;
mod target;
mod touch;

use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, Engine, INode3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::orbit::Orbit;
use rust_character_core::settings::camera::{CameraMode, CameraSettings};
use rust_character_core::with_camera_settings;

use self::aim::Sighting;
use self::arm::CameraArm;
use self::controls::Controls;
use self::first_person::FirstPersonCulling;
use self::follow::LastFrame;
pub use self::target::{CameraFeed, CameraTarget, Followed};
use crate::busy::Busy;
use crate::discovery::{alive, first_in};
use crate::problems::Problems;
use crate::settings::class_with_settings;
use crate::world;

with_camera_settings!(class_with_settings {
    /// A third-person, first-person, isometric or side view of a character, which keeps out of walls.
    ///
    /// Put it under the character. It uses the SpringArm3D and the Camera3D below it, and makes them when the
    /// game runs if there are none. Add your own Camera3D as a child to set its lens.
    pub struct RustCharacterCamera(Node3D, CameraSettings) {
        /// The node to follow. Its parent if empty. A character that is not its parent aims and interacts through it
        /// only if it is that character's `camera_node`.
        #[export]
        #[var(get)]
        target: Option<Gd<Node3D>>,
        /// The physics layers that push the camera in. The character that it follows never does, and one on layer 2 only
        /// if that layer is here.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        collision_mask: u32,
        /// How far an isometric view is moved off the character, right and down, in metres. Limited by `max_pan`.
        #[export]
        pan: Vector2,
        /// Takes the view and lets the player look around even while a script or a rollback library moves the character.
        #[export]
        always_look: bool,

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
        /// The action that aims in third person while it is held.
        #[export]
        #[init(val = "aim".into())]
        input_aim: StringName,
        /// The action that moves the view over the other shoulder.
        #[export]
        #[init(val = "swap_shoulder".into())]
        input_swap_shoulder: StringName,
        /// The action that shortens `distance`.
        #[export]
        #[init(val = "zoom_in".into())]
        input_zoom_in: StringName,
        /// The action that lengthens `distance`.
        #[export]
        #[init(val = "zoom_out".into())]
        input_zoom_out: StringName,
        /// The action that is held to turn an isometric view with the mouse.
        #[export]
        #[init(val = "camera_turn".into())]
        input_camera_turn: StringName,
        /// The action that is held to pan an isometric view with the mouse.
        #[export]
        #[init(val = "camera_pan".into())]
        input_camera_pan: StringName,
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
        /// In third person: the view is close over the shoulder, and the character faces along it.
        #[var]
        aiming: bool,

        orbit: Orbit,
        /// The angles that a script has set since the last frame. They outlast a start or a change of mode.
        chosen_yaw: Option<f32>,
        chosen_pitch: Option<f32>,
        arm: Option<CameraArm>,
        controls: Controls,
        culling: Option<FirstPersonCulling>,
        last: Option<LastFrame>,
        /// The target as a controller. Finding that out is slow.
        controller: Option<DynGd<Node3D, dyn Followed>>,
        sighting: Sighting,
        /// It has made its camera the current one.
        has_view: bool,
        is_recentering: bool,
        has_entered: bool,
        problems: Problems,
    }

    impl {
        /// It orbits the character, which faces the way it goes.
        #[constant]
        const MODE_THIRD_PERSON: i32 = 0;
        /// It is at the eyes, and the character faces along it.
        #[constant]
        const MODE_FIRST_PERSON: i32 = 1;
        /// It looks from above, and the character faces the cursor or the right stick.
        #[constant]
        const MODE_ISOMETRIC: i32 = 2;
        /// It looks from the side, and does not turn.
        #[constant]
        const MODE_SIDE_VIEW: i32 = 3;

        /// The Camera3D that it moves. Null until it has followed a player.
        #[func]
        pub fn get_camera(&self) -> Option<Gd<Camera3D>> {
            self.arm.as_ref()?.camera()
        }

        #[func]
        fn get_target(&self) -> Option<Gd<Node3D>> {
            alive(&self.target)
        }

        #[func]
        fn get_yaw(&self) -> f32 {
            self.orbit.yaw
        }

        #[func]
        fn set_yaw(&mut self, radians: f32) {
            if self.accepts_angle("yaw", radians) {
                self.chosen_yaw = Some(radians);
                self.orbit.point(radians, self.orbit.pitch, &self.settings);
            }
        }

        #[func]
        fn get_pitch(&self) -> f32 {
            self.orbit.pitch
        }

        #[func]
        fn set_pitch(&mut self, radians: f32) {
            if self.accepts_angle("pitch", radians) {
                self.chosen_pitch = Some(radians);
                self.orbit.point(self.orbit.yaw, radians, &self.settings);
            }
        }
    }
});

#[godot_api]
impl INode3D for RustCharacterCamera {
    fn on_notification(&mut self, what: Node3DNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            Node3DNotification::PROCESS if self.has_entered => {
                let dt = self.base().get_process_delta_time();
                self.frame(dt as f32);
            }
            Node3DNotification::PHYSICS_PROCESS if self.has_entered && world::is_physics_threaded() => {
                let dt = self.base().get_physics_process_delta_time();
                self.probe_in_tick(dt as f32);
            }
            Node3DNotification::ENTER_TREE if !self.has_entered && !Engine::singleton().is_editor_hint() => {
                // A duplicate's camera is current like the original's. Only a player's may take the view.
                if let Some(mut camera) = first_in::<Camera3D>(&self.to_gd().upcast()) {
                    camera.clear_current();
                }
            }
            Node3DNotification::POST_ENTER_TREE if !Engine::singleton().is_editor_hint() => self.enter(),
            Node3DNotification::PAUSED => self.release_controls(),
            Node3DNotification::EXIT_TREE => {
                self.release_controls();
                self.culling = None;
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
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
            if world::is_physics_threaded() {
                node.set_physics_process(true);
            }
            drop(node);
            if let Some(target) = self.followed_node() {
                first_person::restore_copy(&self.to_gd().upcast(), &target.upcast());
            }
        }
        self.has_view = false;
        // A script's `_ready` expects the viewport to have its camera.
        if let Some((target, subject)) = self.followed().filter(|(_, subject)| subject.is_player) {
            self.place(target, subject, 0.0);
            self.controls.reader.device = subject.device;
            self.read_actions(0.0);
        }
    }

    /// Takes a preset's settings, and its first angles.
    pub fn adopt(&mut self, settings: CameraSettings) {
        (self.settings, self.aiming) = (settings, false);
        (self.chosen_yaw, self.chosen_pitch) = (None, None);
        if !settings.mode.looks_with_mouse() {
            (self.orbit.yaw, self.pan) = (settings.initial_yaw, Vector2::ZERO);
        }
        self.orbit.point(self.orbit.yaw, settings.initial_pitch, &settings);
    }

    fn accepts_angle(&mut self, name: &str, radians: f32) -> bool {
        if !radians.is_finite() {
            self.report(format!(
                "`{name}` was given NaN or infinity, which it ignored. Look for a division by zero."
            ));
        }
        radians.is_finite()
    }

    fn initial_settings(_: Gd<Node3D>) -> CameraSettings {
        CameraSettings::default()
    }

    pub fn shown_settings(&self) -> CameraSettings {
        self.settings
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

//! `RustCharacterController`: its properties and signals.

mod ability;
mod actions;
mod animation;
mod api;
mod body;
mod events;
mod input;
mod model;
mod ragdoll;
mod targets;

use std::rc::Rc;
use std::sync::Mutex;

use godot::classes::{Camera3D, CharacterBody3D, Shape3D};
use godot::prelude::*;
use rust_character_core::actions::{ActionLibrary, Footwork, InputTable};
use rust_character_core::character::{Character, MovementLod};
use rust_character_core::intent::Intent;
use rust_character_core::movement::OutsideMotion;
use rust_character_core::movement::traversal::Landmarks;
use rust_character_core::settings::device::Device;
use rust_character_core::settings::movement::{MovementPlane, Settings};
use rust_character_core::with_movement_settings;

use self::ability::ScriptedAbility;
use self::animation::AnimationLink;
pub use self::api::{ControlOverride, Relocations};
pub use self::body::Collider;
use self::body::KinematicBody;
pub use self::body::Trace;
use self::events::EventQueue;
use self::input::PlayerInput;
use self::model::ModelPlacer;
use self::ragdoll::Ragdoll;
use self::targets::Targets;
use crate::action::RustCharacterAction;
use crate::animator::RustCharacterAnimator;
use crate::camera::{CameraFeed, RustCharacterCamera};
use crate::containers::{List, Map};
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;
use crate::landmarks::SharedRegistry;
use crate::problems::Problems;
use crate::settings::{Exported, checked, choice_labels, class_with_settings};

const DEFAULT_ATTACK: &str = "slash";

with_movement_settings!(class_with_settings {
    /// A character that walks, runs, jumps, climbs stairs, rides platforms and attacks.
    ///
    /// Give it a CollisionShape3D with the feet at its origin, a model, a `RustCharacterAnimator` and a
    /// `RustCharacterCamera`. It finds them among its children. It moves itself, so do not call `move_and_slide`.
    /// To steer it from a script, turn `player_controlled` off and set `move_direction`.
    pub struct RustCharacterController(CharacterBody3D, Settings, body: KinematicBody) {
        /// Reads the keyboard, mouse and gamepad. When off, it never touches Input, the mouse or the camera.
        #[export]
        #[var(set)]
        #[init(val = true)]
        pub player_controlled: bool,
        /// When off, the player's input is ignored, as for a cutscene, and a script can set `move_direction`.
        #[export]
        #[var(set)]
        #[init(val = true)]
        pub input_enabled: bool,
        /// Lets a character that is far from every camera, or out of view, be posed less often and look for
        /// obstacles a few ticks ahead at a time. A player never is.
        #[export]
        #[init(val = true)]
        lod_enabled: bool,
        /// When off, it advances only when `step` is called.
        #[export]
        #[var(set)]
        #[init(val = true)]
        pub auto_step: bool,
        /// The device that this player uses, so that several can share a screen and one Input Map.
        /// One of the `INPUT_DEVICE_` constants.
        #[export]
        #[var(get, set, hint = ENUM, hint_string = choice_labels::<Device>().as_str())]
        input_device: PhantomVar<i32>,
        /// How far away `interact` reaches, in metres.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        #[init(val = 3.0)]
        interact_distance: f32,

        #[export_group(name = "Nodes")]
        /// The node that is turned to face the way it goes. Found among the children if empty.
        #[export]
        #[var(get, set)]
        model_node: Option<Gd<Node3D>>,
        /// Found among the children if empty.
        #[export]
        #[var(get, set)]
        animator_node: Option<Gd<RustCharacterAnimator>>,
        /// Found among the children if empty.
        #[export]
        #[var(get, set)]
        camera_node: Option<Gd<RustCharacterCamera>>,
        /// The camera that the player moves and aims by: the current one if empty. While it is set, the
        /// character's `RustCharacterCamera` does not take the view.
        #[export]
        #[var(get)]
        movement_camera: Option<Gd<Camera3D>>,

        #[export_group(name = "Lock-On", prefix = "lock_")]
        /// The group from which `lock_on` and the player's input choose. While it is empty, neither does anything.
        #[export]
        lock_group: StringName,
        /// How far away a target can be chosen. It is lost a quarter further away.
        #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
        #[init(val = 15.0)]
        lock_distance: f32,
        /// While set, it faces this node whichever way it moves, and a camera behind it keeps the node in view.
        #[export]
        #[var(get)]
        lock_target: Option<Gd<Node3D>>,

        #[export_group(name = "Input Actions", prefix = "input_")]
        /// Like each action here, it gets default bindings if the Input Map lacks it. An empty name switches it off.
        #[export]
        #[var(get, set)]
        input_move_forward: PhantomVar<StringName>,
        /// The action that moves toward the camera.
        #[export]
        #[var(get, set)]
        input_move_back: PhantomVar<StringName>,
        /// The action that moves left.
        #[export]
        #[var(get, set)]
        input_move_left: PhantomVar<StringName>,
        /// The action that moves right.
        #[export]
        #[var(get, set)]
        input_move_right: PhantomVar<StringName>,
        /// The action that jumps, or rises when floating.
        #[export]
        #[var(get, set)]
        input_jump: PhantomVar<StringName>,
        /// The action that sprints while it is held.
        #[export]
        #[var(get, set)]
        input_sprint: PhantomVar<StringName>,
        /// The action that crouches while it is held, or sinks when floating.
        #[export]
        #[var(get, set)]
        input_crouch: PhantomVar<StringName>,
        /// The action that plays `attack_clip`.
        #[export]
        #[var(get, set)]
        input_attack: PhantomVar<StringName>,
        /// The action that rolls.
        #[export]
        #[var(get, set)]
        input_dodge: PhantomVar<StringName>,
        /// The action that calls `interact`.
        #[export]
        #[var(get, set)]
        input_interact: PhantomVar<StringName>,
        /// The action that locks on to a member of `lock_group`, or lets go.
        #[export]
        #[var(get, set)]
        input_lock_on: PhantomVar<StringName>,
        /// The action that changes to the next target on the left.
        #[export]
        #[var(get, set)]
        input_lock_left: PhantomVar<StringName>,
        /// The action that changes to the next target on the right.
        #[export]
        #[var(get, set)]
        input_lock_right: PhantomVar<StringName>,

        #[export_group(name = "Actions")]
        /// What attack plays: one of `actions`, a clip of the model, or its best `slash`, `punch` or `kick`.
        #[export]
        #[init(val = DEFAULT_ATTACK.into())]
        attack_clip: StringName,
        /// Clips with rules of their own: hit windows, combos, masks and speeds.
        #[export]
        pub actions: List<Option<Gd<RustCharacterAction>>>,
        /// Changes to what each input means in each state, such as `{"air/attack": "switch"}`. Assign it whole,
        /// or call `set_input_rule`.
        #[export]
        #[var(get, set)]
        input_rules: PhantomVar<Map>,

        /// The way to go, in world space. Its length, up to 1, is the share of the top speed. Kept until changed.
        #[var(get, set)]
        move_direction: PhantomVar<Vector3>,
        /// The way to face, in world space. At zero it faces the way it goes. Kept until changed.
        #[var(get, set)]
        aim_direction: PhantomVar<Vector3>,
        /// Moves at `run_speed` while true.
        #[var(get, set)]
        sprint_held: PhantomVar<bool>,
        /// Crouches while true.
        #[var(get, set)]
        crouch_held: PhantomVar<bool>,
        /// Jumps when it becomes true. Making it false during the rise gives a short hop.
        #[var(get, set)]
        jump_held: PhantomVar<bool>,
        /// The way it faces, in world space. Setting it turns the character at once.
        #[var(get, set)]
        facing: PhantomVar<Vector3>,
        /// Turn it on while a rollback repeats ticks. No signal is emitted, the player's input is not read and
        /// nothing is animated. When it goes off, the model catches up with what changed.
        #[var(get, set, usage_flags = [NONE])]
        resimulating: PhantomVar<bool>,
        /// How far the model is held off its place by a step. A duplicate needs it to find that place.
        #[var(get, set, usage_flags = [STORAGE])]
        model_glide: PhantomVar<f32>,
        /// How far the model is squashed by a landing, likewise.
        #[var(get, set, usage_flags = [STORAGE])]
        model_squash: PhantomVar<f32>,
        /// The model's transform with those two in it. A copy whose model has another ignores them.
        #[var(get, set, usage_flags = [STORAGE])]
        model_placement: PhantomVar<Transform3D>,
        /// The collider's own shape while a shorter one stands in for it. A duplicate needs it to stand up.
        #[var(get, set, usage_flags = [STORAGE])]
        standing_shape: PhantomVar<Option<Gd<Shape3D>>>,
        /// How much shorter the stand-in is.
        #[var(get, set, usage_flags = [STORAGE])]
        crouch_drop: PhantomVar<f32>,

        character: Character,
        intent: Intent,
        input_table: InputTable,
        speed_modifiers: Vec<(StringName, f32)>,
        library: ActionLibrary,
        /// The action that a script last pressed, for a recorder or a server to repeat.
        asked_action: Option<String>,
        last_state_name: Mutex<(String, StringName)>,
        events: EventQueue,
        lod: MovementLod,
        model: ModelPlacer,
        animation: AnimationLink,
        player: PlayerInput,
        abilities: Rc<Vec<ScriptedAbility>>,
        camera: Option<Gd<RustCharacterCamera>>,
        camera_feed: CameraFeed,
        targets: Targets,
        registry: SharedRegistry,
        /// Those that are near in this tick.
        landmarks: Option<Box<Landmarks>>,
        ragdoll: Option<Box<Ragdoll>>,
        outside: OutsideMotion,
        /// Where its parent was when something else last moved it.
        parent_placement: Option<Transform3D>,
        relocations: Relocations,
        are_children_found: bool,
        has_entered: bool,
        problems: Problems,
    }

    forward {
        input_move_forward: StringName => player.actions.forward,
        input_move_back: StringName => player.actions.back,
        input_move_left: StringName => player.actions.left,
        input_move_right: StringName => player.actions.right,
        input_jump: StringName => player.actions.jump,
        input_sprint: StringName => player.actions.sprint,
        input_crouch: StringName => player.actions.crouch,
        input_attack: StringName => player.actions.attack,
        input_dodge: StringName => player.actions.dodge,
        input_interact: StringName => player.actions.interact,
        input_lock_on: StringName => player.actions.lock_on,
        input_lock_left: StringName => player.actions.lock_left,
        input_lock_right: StringName => player.actions.lock_right,
        sprint_held: bool => intent.sprint_held,
        crouch_held: bool => intent.crouch_held,
        model_glide: f32 => model.step_offset,
        model_squash: f32 => model.squash,
        model_placement: Transform3D => model.placement,
        standing_shape: Option<Gd<Shape3D>> => body.collider.standing_shape,
        crouch_drop: f32 => body.collider.crouch_drop,
    }

    impl {
        /// Emitted when `get_state_name` changes.
        #[signal]
        fn state_changed(from: StringName, to: StringName);
        /// Emitted on the tick that a jump leaves the ground.
        #[signal]
        fn jumped();
        /// Emitted on touching the ground, with the speed toward it in metres per second.
        #[signal]
        fn landed(impact_speed: f32);
        /// Emitted when an attack or another action starts.
        #[signal]
        fn action_started(name: StringName);
        /// Emitted when an action reaches one of its `events`.
        #[signal]
        fn action_event(name: StringName, event: StringName);
        /// Emitted exactly once for each action. `reason` is `finished`, `cancelled`, `combo`, `hit` or `died`.
        #[signal]
        fn action_ended(name: StringName, reason: StringName);
        /// Emitted when it first touches a `RustCharacterWater`.
        #[signal]
        fn entered_water();
        /// Emitted when it is wholly out of the water again.
        #[signal]
        fn exited_water();
        /// Emitted when its head goes under water.
        #[signal]
        fn submerged();
        /// Emitted when its head comes out.
        #[signal]
        fn surfaced();
        /// Emitted on the tick after `lock_target` changes. `target` is null when the lock ends.
        #[signal]
        fn lock_target_changed(target: Option<Gd<Node3D>>);

        #[func]
        fn set_player_controlled(&mut self, enabled: bool) {
            self.player_controlled = enabled;
            self.release_player();
        }

        #[func]
        fn set_input_enabled(&mut self, enabled: bool) {
            self.input_enabled = enabled;
            self.release_player();
        }

        #[func]
        fn set_auto_step(&mut self, enabled: bool) {
            self.auto_step = enabled;
            self.animation.set_paced(!enabled, &self.character);
        }

        #[func]
        fn get_input_device(&self) -> i32 {
            self.player.reader.device.export()
        }

        #[func]
        fn set_input_device(&mut self, device: i32) {
            match checked("input_device", device, Default::default()) {
                Ok(device) => self.player.reader.device = device,
                Err(problem) => self.report(format!("{problem} It keeps its old value.")),
            }
        }

        // gdext's own getters panic on a node that has been freed.
        #[func]
        fn get_model_node(&self) -> Option<Gd<Node3D>> {
            alive(&self.model_node)
        }

        #[func]
        fn get_animator_node(&self) -> Option<Gd<RustCharacterAnimator>> {
            alive(&self.animator_node)
        }

        #[func]
        fn get_camera_node(&self) -> Option<Gd<RustCharacterCamera>> {
            alive(&self.camera_node)
        }

        #[func]
        fn get_movement_camera(&self) -> Option<Gd<Camera3D>> {
            alive(&self.movement_camera)
        }

        #[func]
        fn get_lock_target(&self) -> Option<Gd<Node3D>> {
            alive(&self.lock_target)
        }

        #[func]
        fn set_model_node(&mut self, node: Option<Gd<Node3D>>) {
            (self.model_node, self.are_children_found) = (node, false);
        }

        #[func]
        fn set_animator_node(&mut self, node: Option<Gd<RustCharacterAnimator>>) {
            (self.animator_node, self.are_children_found) = (node, false);
        }

        #[func]
        fn set_camera_node(&mut self, node: Option<Gd<RustCharacterCamera>>) {
            (self.camera_node, self.are_children_found) = (node, false);
        }

        #[func]
        fn get_input_rules(&self) -> Map {
            Map(self.rules_as_dictionary())
        }

        #[func]
        fn set_input_rules(&mut self, cells: Map) {
            self.take_rules_from(&cells.0);
        }

        #[func]
        pub fn get_move_direction(&self) -> Vector3 {
            self.intent.move_direction.to_engine()
        }

        #[func]
        pub fn set_move_direction(&mut self, direction: Vector3) {
            self.intent.move_direction = self.finite("move_direction", direction).unwrap_or_default();
        }

        #[func]
        fn get_aim_direction(&self) -> Vector3 {
            self.intent.aim_direction.to_engine()
        }

        #[func]
        pub fn set_aim_direction(&mut self, direction: Vector3) {
            self.intent.aim_direction = self.finite("aim_direction", direction).unwrap_or_default();
        }

        #[func]
        fn get_jump_held(&self) -> bool {
            self.intent.jump_held
        }

        #[func]
        pub fn set_jump_held(&mut self, held: bool) {
            self.intent.jump_pressed |= !std::mem::replace(&mut self.intent.jump_held, held) && held;
        }

        #[func]
        fn get_resimulating(&self) -> bool {
            self.events.is_resimulating()
        }

        #[func]
        fn set_resimulating(&mut self, on: bool) {
            let ends = !on && self.events.is_resimulating();
            self.switch_resimulating(on).into_iter().for_each(|event| self.animation.show(event, &self.library));
            if ends {
                self.animation.seek_action(&self.character);
            }
        }

        #[func]
        pub fn get_facing(&self) -> Vector3 {
            self.character.motion.facing.to_engine()
        }

        #[func]
        pub fn set_facing(&mut self, direction: Vector3) {
            if let Some(direction) = self.finite("facing", direction) {
                self.take_in_changes();
                self.face(direction);
                self.place_model();
            }
        }
    }
});

impl RustCharacterController {
    fn initial_settings(mut body: Gd<CharacterBody3D>) -> Settings {
        let settings = Settings::default();
        body.set_floor_snap_length(settings.step_height);
        body.set_floor_constant_speed_enabled(true);
        settings
    }

    /// The settings as scripts read them: in a running game, a speed that follows the model shows its value.
    fn shown_settings(&self) -> Settings {
        if !self.has_entered {
            return self.settings;
        }
        let speeds = self.animation.speeds.overridden_by(&self.settings);
        Settings {
            walk_speed: speeds.walk,
            run_speed: speeds.run,
            crouch_speed: speeds.crouch,
            ..self.settings
        }
    }

    pub fn device(&self) -> Device {
        self.player.reader.device
    }

    fn release_player(&mut self) {
        if !self.takes_input() {
            self.player.release(&mut self.intent);
        }
    }

    fn finite(&mut self, name: &str, value: Vector3) -> Option<glam::Vec3> {
        let is_finite = value.length().is_finite();
        if !is_finite {
            self.report(format!(
                "`{name}` was given NaN or infinity, which it ignored. Look for a division by zero."
            ));
        }
        is_finite.then(|| value.to_core())
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

//! `RustCharacterController`: its properties and signals.

mod abilities;
mod anchor;
mod announce;
mod body;
mod casts;
mod changes;
mod choices;
mod commands;
mod contacts;
mod driving;
mod hull;
mod inspector;
mod lifecycle;
mod model;
mod movers;
mod parts;
mod player;
mod queries;
mod repertoire;
mod snapshot;
mod stepping;
mod survey;
mod thrift;
mod tick;
mod tuning;
mod warnings;

use godot::classes::{Camera3D, CharacterBody3D, Shape3D};
use godot::prelude::*;
use rust_character_core::actions::{Footwork, InputTable};
use rust_character_core::body::Physics;
use rust_character_core::character::{Character, Speeds};
use rust_character_core::events::Events;
use rust_character_core::intent::Intent;
use rust_character_core::movement::Thrift;
use rust_character_core::net::Cue;
use rust_character_core::settings::device::Device;
use rust_character_core::settings::movement::{MovementPlane, Settings};
use rust_character_core::with_movement_settings;

pub use self::anchor::Anchor;
use self::anchor::Sway;
pub use self::casts::Cast;
pub use self::driving::Loan;
use self::parts::Parts;
use self::player::Player;
use self::queries::Queries;
pub use self::queries::free_queries;
use self::repertoire::Repertoire;
use self::thrift::Cruising;
use crate::action::RustCharacterAction;
use crate::animator::RustCharacterAnimator;
use crate::camera::RustCharacterCamera;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::alive;
use crate::problems::Problems;
use crate::settings::{Exported, checked, choice_labels, class_with_settings};

const DEFAULT_ATTACK: &str = "slash";

with_movement_settings!(class_with_settings {
    /// A character that walks, runs, jumps, climbs stairs, rides platforms and attacks.
    ///
    /// Give it a CollisionShape3D with the feet at its origin, a model, a `RustCharacterAnimator` and a
    /// `RustCharacterCamera`. It finds them among its children. It moves itself, so do not call `move_and_slide`.
    /// To steer it from a script, turn `player_controlled` off and set `move_direction`.
    pub struct RustCharacterController(CharacterBody3D, Settings) {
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
        /// While set, it faces this node whichever way it moves, and a camera behind it keeps the node in view.
        #[export]
        #[var(get)]
        lock_target: Option<Gd<Node3D>>,

        #[export_group(name = "Input Actions", prefix = "input_")]
        /// Like each action here, it gets default bindings if the Input Map lacks it. An empty name switches it off.
        #[export]
        #[init(val = "move_forward".into())]
        input_move_forward: StringName,
        /// The action that moves toward the camera.
        #[export]
        #[init(val = "move_back".into())]
        input_move_back: StringName,
        /// The action that moves left.
        #[export]
        #[init(val = "move_left".into())]
        input_move_left: StringName,
        /// The action that moves right.
        #[export]
        #[init(val = "move_right".into())]
        input_move_right: StringName,
        /// The action that jumps, or rises when floating.
        #[export]
        #[init(val = "jump".into())]
        input_jump: StringName,
        /// The action that sprints while it is held.
        #[export]
        #[init(val = "sprint".into())]
        input_sprint: StringName,
        /// The action that crouches while it is held, or sinks when floating.
        #[export]
        #[init(val = "crouch".into())]
        input_crouch: StringName,
        /// The action that plays `attack_clip`.
        #[export]
        #[init(val = "attack".into())]
        pub input_attack: StringName,
        /// The action that rolls.
        #[export]
        #[init(val = "dodge".into())]
        input_dodge: StringName,
        /// The action that calls `interact`.
        #[export]
        #[init(val = "interact".into())]
        input_interact: StringName,

        #[export_group(name = "Actions")]
        /// What attack plays: one of `actions`, a clip of the model, or its best `slash`, `punch` or `kick`.
        #[export]
        #[init(val = DEFAULT_ATTACK.into())]
        attack_clip: StringName,
        /// Clips with rules of their own: hit windows, combos, masks and speeds.
        #[export]
        pub actions: Array<Option<Gd<RustCharacterAction>>>,
        /// Changes to what each input means in each state, such as `{"air/attack": "switch"}`. Assign it whole,
        /// or call `set_input_rule`.
        #[export]
        #[var(get, set)]
        input_rules: PhantomVar<VarDictionary>,

        /// The way to go, in world space. Its length, up to 1, is the share of the top speed. Kept until changed.
        #[var(get, set)]
        move_direction: PhantomVar<Vector3>,
        /// The way to face, in world space. At zero it faces the way it goes. Kept until changed.
        #[var(get, set)]
        aim_direction: PhantomVar<Vector3>,
        /// Moves at `run_speed` while true.
        #[var]
        pub sprint_held: bool,
        /// Crouches while true.
        #[var]
        crouch_held: bool,
        /// Jumps when it becomes true. Making it false during the rise gives a short hop.
        #[var(set)]
        jump_held: bool,
        /// The way it faces, in world space. Setting it turns the character at once.
        #[var(get, set)]
        facing: PhantomVar<Vector3>,
        /// Turn it on while a rollback repeats ticks. No signal is emitted, the player's input is not read and
        /// nothing is animated. When it goes off, the model catches up with what changed.
        #[var(set, usage_flags = [NONE])]
        resimulating: bool,
        /// How far the model is held off its place by a step. A duplicate needs it to find that place.
        #[var(usage_flags = [STORAGE])]
        model_glide: f32,
        /// How far the model is squashed by a landing, likewise.
        #[var(usage_flags = [STORAGE])]
        model_squash: f32,
        /// The collider's own shape while a shorter one stands in for it. A duplicate needs it to stand up.
        #[var(usage_flags = [STORAGE])]
        standing_shape: Option<Gd<Shape3D>>,
        /// How much shorter the stand-in is.
        #[var(usage_flags = [STORAGE])]
        crouch_drop: f32,

        character: Character,
        /// What the model has shown since `resimulating` went on.
        shown: Character,
        intent: Intent,
        input_table: InputTable,
        repertoire: Repertoire,
        speed_modifiers: Vec<(StringName, f32)>,
        /// What has happened and is yet to be announced.
        events: Events,
        is_announcing: bool,
        /// What a server has yet to tell onlookers.
        cues: Option<Vec<Cue>>,
        /// The action that a script last pressed, for a recorder or a server to repeat.
        asked_action: Option<StringName>,
        clip_speeds: Speeds,
        parts: Parts,
        player: Player,
        pub device: Device,
        queries: Option<Queries>,
        /// The body's transform as the last tick left it.
        last_transform: Option<Transform3D>,
        locked_plane: Option<MovementPlane>,
        sway: Sway,
        thrift: Thrift,
        cruising: Option<Cruising>,
        ticks: u32,
        ticks_to_review: u32,
        reviews: u32,
        /// The tick before which it takes no shortcuts.
        exact_until: u32,
        has_entered: bool,
        /// The physics frame in which it last entered the tree.
        entry_frame: u64,
        /// In the tree of a running game.
        is_in_tree: bool,
        /// False while the engine has taken a disabled body out of the physics world.
        has_space: bool,
        last_physics: Option<Physics>,
        problems: Problems,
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
        fn get_input_device(&self) -> i32 {
            self.device.export()
        }

        #[func]
        fn set_input_device(&mut self, device: i32) {
            match checked("input_device", device, Default::default()) {
                Ok(device) => self.device = device,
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
            (self.model_node, self.parts.are_found) = (node, false);
        }

        #[func]
        fn set_animator_node(&mut self, node: Option<Gd<RustCharacterAnimator>>) {
            (self.animator_node, self.parts.are_found) = (node, false);
        }

        #[func]
        fn set_camera_node(&mut self, node: Option<Gd<RustCharacterCamera>>) {
            (self.camera_node, self.parts.are_found) = (node, false);
        }

        #[func]
        fn get_input_rules(&self) -> VarDictionary {
            self.rules_as_dictionary()
        }

        #[func]
        fn set_input_rules(&mut self, cells: VarDictionary) {
            self.take_rules_from(&cells);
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
        fn set_jump_held(&mut self, held: bool) {
            self.intent.jump_pressed |= held && !self.jump_held;
            self.jump_held = held;
        }

        #[func]
        fn set_resimulating(&mut self, on: bool) {
            self.switch_resimulating(on).into_iter().for_each(|event| self.animate(event));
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
        let speeds = self.clip_speeds.overridden_by(&self.settings);
        Settings {
            walk_speed: speeds.walk,
            run_speed: speeds.run,
            crouch_speed: speeds.crouch,
            ..self.settings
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

//! `RustCharacterAnimator`: its properties, and what the engine tells it.

mod api;
mod binding;
mod driver;
mod feet;
mod frame;
mod gaze;
mod graph;
mod hands;
mod held;
mod import;
mod instance;
mod layers;
mod loader;
mod lod;
mod model;
mod overrides;
mod posing_api;
mod report;
mod stance;
mod tracks;
mod traversal;

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::notify::NodeNotification;
use godot::classes::{AnimationLibrary, AnimationRootNode, AnimationTree, Engine, IAnimationTree};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

pub use self::driver::{Animator, Movement, SharedAnimator};
pub use self::held::HeldItem;
pub use self::import::RustCharacterSpeedImporter;
pub use self::instance::ModelInstance;
pub use self::model::main_player;
pub use self::report::{Findings, RoleTable};
use self::stance::RustCharacterStance;
use crate::busy::{self, Busy};
use crate::containers::{List, Map};
use crate::ron_resource::RustCharacterRon;
use crate::settings::hide;
use crate::world;

const EDITOR_CHECK_FRAMES: u64 = 30;
/// The AnimationTree's properties that the animator sets itself when the game runs.
const MANAGED: [&str; 4] = ["tree_root", "anim_player", "root_node", "advance_expression_base_node"];

/// Animates any humanoid model with no set-up.
///
/// Put it beside the model. It finds the model's bones and clips, measures them, and builds its graph when the game
/// runs. A `RustCharacterController` drives it by itself. Under your own controller, call `set_speed` on each tick,
/// and `jump`, `fall`, `land` and `back_to_moving` as they happen.
#[derive(GodotClass)]
#[class(base = AnimationTree, init, tool)]
pub struct RustCharacterAnimator {
    /// The model to animate. If empty, it is the sibling that holds a skeleton or an AnimationPlayer.
    #[export]
    #[var(get, set)]
    model_path: PhantomVar<NodePath>,
    /// More clips: models, clip files and AnimationLibrary resources of any humanoid rig, with their default import
    /// settings. They are retargeted to the model.
    #[export]
    #[var(get, set)]
    clip_sources: PhantomVar<List<Option<Gd<Resource>>>>,
    /// Gives a humanoid the addon's own clips for the roles that nothing else fills.
    #[export]
    #[var(get, set)]
    use_built_in_clips: PhantomVar<bool>,
    /// A `.ron` file of corrections to what was found. `save_profile` writes one to start from.
    /// The overrides below win over it.
    #[export]
    #[var(get, set)]
    profile: PhantomVar<Option<Gd<RustCharacterRon>>>,
    /// Poses the character less often when it is small on screen, and not at all while no camera can see it or its
    /// shadow. Events and attacks are not affected. Nor is a character with an area, a marker or a script on a bone.
    /// Turn it off if a script reads the bones of an unseen character.
    #[export]
    #[var(get, set)]
    lod_enabled: PhantomVar<bool>,
    /// Runs the engine's graph in every frame, in place of the blend in Rust that gives the same pose several times
    /// faster. Turn it on if you edit `tree_root`. The graph also runs by itself while a script reads its parameters,
    /// holds its playback or is connected to its signals.
    #[export]
    #[var(get, set)]
    always_run_tree: PhantomVar<bool>,

    #[export_group(name = "Stances")]
    /// Other ways to stand and move, beside those of the profile.
    #[export]
    #[var(get, set)]
    stances: PhantomVar<List<Option<Gd<RustCharacterStance>>>>,
    /// The idle and gaits that play: `standing`, `crouched`, or one of `stances`. It comes back after a crouch.
    #[export]
    #[var(get, set)]
    stance: PhantomVar<StringName>,

    #[export_group(name = "Inverse Kinematics")]
    /// Keeps the feet planted through starts, stops and turns, and puts them on stairs and slopes. It casts up to four rays a tick.
    #[export]
    #[var(get, set)]
    foot_ik: PhantomVar<bool>,
    /// Turns the spine and the head towards `look_target`, or the point given to `look_at_point`.
    #[export]
    #[var(get, set)]
    look_ik: PhantomVar<bool>,
    /// The node to look at while `look_ik` is on. A CharacterBody3D is looked at in the face.
    #[export]
    #[var(get, set)]
    look_target: PhantomVar<Option<Gd<Node3D>>>,
    /// How far the character looks to either side.
    #[export(range = (0.0, 150.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    look_yaw_limit: PhantomVar<f32>,
    /// How far the character looks up or down.
    #[export(range = (0.0, 85.0, 0.1, radians_as_degrees))]
    #[var(get, set)]
    look_pitch_limit: PhantomVar<f32>,

    #[export_group(name = "Overrides")]
    /// Clips by role, such as `{"walk": "Stroll"}`. `get_setup_report` shows the roles.
    #[export]
    #[var(get, set)]
    clip_names: PhantomVar<Map>,
    /// Bones by role, such as `{"Hips": "Pelvis"}`. The roles are those of SkeletonProfileHumanoid.
    #[export]
    #[var(get, set)]
    bone_names: PhantomVar<Map>,
    /// The bone at which an attack on the move takes over from the legs. Found if empty.
    #[export]
    #[var(get, set)]
    upper_body_bone: PhantomVar<StringName>,
    /// The axis of the model's node that the character faces: one of the `MODEL_FACING_` constants.
    #[export]
    #[var(get, set, hint = ENUM, hint_string = "Detect,+Z,-Z,+X,-X")]
    model_facing: PhantomVar<i32>,
    /// The speed at which the walk clip keeps its feet planted. Measured if 0. It does not set how fast the body moves.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    walk_speed: PhantomVar<f32>,
    /// The speed at which the run clip keeps its feet planted. Measured if 0. It does not set how fast the body moves.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    run_speed: PhantomVar<f32>,
    /// When the feet leave the ground in the jump clip. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    jump_takeoff_time: PhantomVar<f32>,
    /// When the jump clip is at its highest. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    jump_top_time: PhantomVar<f32>,
    /// When the feet touch the ground again in the jump clip. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    jump_landing_time: PhantomVar<f32>,

    #[init(val = Rc::new(RefCell::new(Animator::new(base_param.to_init_gd()))))]
    animator: SharedAnimator,
    /// The problems that the editor shows.
    warnings: Vec<String>,
    base: Base<AnimationTree>,
}

/// Declares the accessors of the properties that the animator's parts keep. Properties can only name those of the
/// class's first `godot_api` block.
macro_rules! accessors {
    ([$($name:ident: $type:ty => $($field:ident).+,)*] [$($override:ident: $kind:ty,)*] $($others:tt)*) => { pastey::paste! {
        #[godot_api]
        impl RustCharacterAnimator {
            $(#[func] fn [<get_ $name>](&self) -> $type { self.inner().$($field).+ }
            #[func] fn [<set_ $name>](&self, value: $type) { self.inner().$($field).+ = value; })*
            // A script may change a list or a dictionary in place, after getting it.
            $(#[func] fn [<get_ $override>](&self) -> $kind {
                let inner = self.inner();
                if ["clip_sources", "clip_names", "bone_names", "stances"].contains(&stringify!($override)) { inner.loader.dirty.set(); }
                Clone::clone(&inner.loader.overrides().$override)
            }
            #[func] fn [<set_ $override>](&self, value: $kind) { self.inner().loader.overrides_mut().$override = value; })*
            $($others)*
        }
    }};
}

accessors! {
    [
        lod_enabled: bool => lod.lod_enabled,
        always_run_tree: bool => graph_demand.always_run_tree,
        foot_ik: bool => feet.foot_ik,
        look_ik: bool => gaze.look_ik,
        look_yaw_limit: f32 => gaze.limits.yaw,
        look_pitch_limit: f32 => gaze.limits.pitch,
    ] [
        model_path: NodePath, clip_sources: List<Option<Gd<Resource>>>, clip_names: Map, bone_names: Map, upper_body_bone: StringName,
        stances: List<Option<Gd<RustCharacterStance>>>, model_facing: i32, walk_speed: f32, run_speed: f32, jump_takeoff_time: f32, jump_top_time: f32,
        jump_landing_time: f32,
    ]

    /// Emitted once for each step of a walk or run. `foot` is `left` or `right`, `position` is on the ground under
    /// it in world space, and `collider` is what it stepped on, or null.
    #[signal]
    pub fn footstep(foot: StringName, position: Vector3, collider: Option<Gd<Object>>);

    #[func]
    fn get_stance(&self) -> StringName {
        self.inner().stance.clone()
    }

    /// Changes to the idle and gaits of `standing`, `crouched`, one of `stances`, or a stance from the profile.
    #[func]
    pub fn set_stance(&self, name: StringName) {
        self.inner().set_stance(name);
    }

    #[func]
    fn get_use_built_in_clips(&self) -> bool {
        !self.inner().loader.overrides().borrows_no_clips
    }

    #[func]
    fn set_use_built_in_clips(&self, borrows: bool) {
        self.inner().loader.overrides_mut().borrows_no_clips = !borrows;
    }

    #[func]
    fn get_profile(&self) -> Option<Gd<RustCharacterRon>> {
        self.inner().loader.overrides().file.clone()
    }

    #[func]
    fn set_profile(&self, profile: Option<Gd<RustCharacterRon>>) {
        self.inner().loader.overrides_mut().set_file(profile);
    }

    #[func]
    fn get_look_target(&self) -> Option<Gd<Node3D>> {
        self.inner().gaze.node()
    }

    #[func]
    fn set_look_target(&self, target: Option<Gd<Node3D>>) {
        self.inner().gaze.follow(target);
    }
}

#[godot_api]
impl IAnimationTree for RustCharacterAnimator {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings.iter().map(|problem| GString::from(&format!("Set-up: {problem}"))).collect()
    }

    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as Note;
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        let is_in_editor = || Engine::singleton().is_editor_hint();
        match what {
            Note::POST_ENTER_TREE if is_in_editor() => self.enter_editor(),
            Note::POST_ENTER_TREE => self.enter_game(),
            Note::EXIT_TREE => {
                self.inner().is_running = false;
                world::remove_animator(self.base().instance_id());
            }
            Note::PROCESS
                if is_in_editor()
                    && Engine::singleton().get_process_frames().is_multiple_of(EDITOR_CHECK_FRAMES) =>
            {
                self.check_in_editor()
            }
            Note::PAUSED | Note::DISABLED | Note::UNPAUSED | Note::ENABLED
                if !is_in_editor() && self.base().is_inside_tree() =>
            {
                self.inner().set_running(self.base().can_process());
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        if name == "tree_root" {
            // The graph is built again in every game, so neither a saved scene nor a packed one needs it.
            property.usage = property.usage.without(PropertyUsageFlags::STORAGE);
        }
        let is_idle_look = name.starts_with("look_") && name != "look_ik" && !self.get_look_ik();
        if (is_idle_look || MANAGED.contains(&name.as_str())) && Engine::singleton().is_editor_hint() {
            hide(property);
        }
    }

    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        if property.begins_with("parameters/") {
            let animator = this.bind().shared();
            frame::wake_graph(&animator);
        }
        // The engine stores a tree's libraries whatever their usage, so a packed scene gets an empty one.
        let is_ours = property == "libraries/" && this.bind().inner().binding.is_some();
        is_ours.then(|| AnimationLibrary::new_gd().to_variant())
    }
}

impl RustCharacterAnimator {
    fn enter_game(&mut self) {
        let animator = self.shared();
        world::add_animator(&self.to_gd().upcast(), animator.clone());
        self.base_mut().set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        self.inner().set_running(self.base().can_process());
        self.inner().loader.dirty.set();
        let _let_go = busy::let_go(self);
        frame::rebind(&animator);
        // A character that is added late in a frame must not be drawn in its rest pose.
        animator.borrow_mut().pose_now();
    }

    fn enter_editor(&mut self) {
        self.base_mut().set_process(true);
        // An empty root quiets the engine's warning.
        if self.base().get_tree_root().is_none() {
            self.base_mut().set_tree_root(&AnimationRootNode::new_gd());
        }
    }

    fn check_in_editor(&mut self) {
        self.reload();
        let problems = self.inner().loader.problems.clone();
        if std::mem::replace(&mut self.warnings, problems) != self.warnings {
            self.base_mut().update_configuration_warnings();
        }
    }
}

impl Drop for RustCharacterAnimator {
    /// The controller or the scheduler may hold the parts a little longer, but the model is its own again now.
    fn drop(&mut self) {
        self.animator.borrow_mut().binding = None;
    }
}

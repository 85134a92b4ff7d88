//! `RustCharacterAnimator`: its settings and state.

mod bone_setters;
mod clips;
mod commands;
mod dozing;
mod feet;
mod frame;
mod graph;
mod held;
mod inspector;
mod joints;
mod last_look;
mod link;
mod live;
mod model;
mod overrides;
mod parameter;
mod poser;
mod posing;
mod prepared;
mod report;
mod resume;
mod setup;
mod stage;
mod state_machine;
mod stated_speed;
mod writer;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use godot::classes::AnimationTree;
use godot::prelude::*;
pub use rust_character_core::animation::ActionPlayback;
use rust_character_core::animation::{Ground, Profile, STANDING, Side};
use rust_character_core::detail::Pacer;

pub use self::commands::ActionClip;
pub use self::held::Held;
pub use self::inspector::Casting;
pub use self::link::{Link, Movement};
use self::live::Live;
pub use self::prepared::clear_cache;
use self::setup::Setup;
use self::stage::Stage;
pub use self::stated_speed::RustCharacterSpeedImporter;
use crate::problems::Problems;
use crate::ron_resource::RustCharacterRon;

static ANIMATORS_MADE: AtomicU32 = AtomicU32::new(0);

/// Animates any humanoid model with no set-up.
///
/// Put it beside the model. It finds the model's bones and clips, measures them, and builds its graph when the game
/// runs. A `RustCharacterController` drives it by itself. Under your own controller, call `set_speed` on each tick,
/// and `jump`, `fall`, `land` and `back_to_moving` as they happen.
#[derive(GodotClass)]
#[class(base = AnimationTree, init, tool)]
pub struct RustCharacterAnimator {
    /// The model to animate. If empty, it is the sibling that holds an AnimationPlayer.
    #[export]
    #[var(set)]
    model_path: NodePath,
    /// A `.ron` file of corrections to what was found. `save_profile` writes one to start from.
    /// The overrides below win over it.
    #[export]
    #[var(set)]
    profile: Option<Gd<RustCharacterRon>>,
    /// Poses the character less often when it is small on screen, and not at all while no camera can see it or its
    /// shadow. Events and attacks are not affected. Turn it off if a script reads the bones of an unseen character.
    #[export]
    #[var(set)]
    #[init(val = true)]
    lod_enabled: bool,
    /// Runs the engine's graph in every frame, in place of the shared tables that give the same pose several times
    /// faster. Turn it on if you edit `tree_root`. The graph also runs by itself for clips with method, audio or
    /// property tracks, and while a script reads its parameters, holds its playback or is connected to its signals.
    #[export]
    #[var(set)]
    always_run_tree: bool,

    #[export_group(name = "Inverse Kinematics")]
    /// Puts the feet on stairs and slopes, and lowers the hips so that both reach. It casts up to four rays a tick.
    #[export]
    foot_ik: bool,
    /// Turns the spine and the head towards `look_target`, or the point given to `look_at_point`.
    #[export]
    look_ik: bool,
    /// The node to look at while `look_ik` is on.
    #[export]
    #[var(get, set)]
    look_target: PhantomVar<Option<Gd<Node3D>>>,
    /// How far the character looks to either side.
    #[export(range = (0.0, 150.0, 0.1, radians_as_degrees))]
    #[init(val = 80.0_f32.to_radians())]
    look_yaw_limit: f32,
    /// How far the character looks up or down.
    #[export(range = (0.0, 85.0, 0.1, radians_as_degrees))]
    #[init(val = 55.0_f32.to_radians())]
    look_pitch_limit: f32,

    #[export_group(name = "Overrides")]
    /// Clips by role, such as `{"walk": "Stroll"}`. `get_setup_report` shows the roles.
    #[export]
    #[var(get, set)]
    clip_names: VarDictionary,
    /// Bones by role, such as `{"hips": "Pelvis"}`. `get_setup_report` shows the roles.
    #[export]
    #[var(get, set)]
    bone_names: VarDictionary,
    /// The bone at which an attack on the move takes over from the legs. Found if empty.
    #[export]
    #[var(set)]
    upper_body_bone: StringName,
    /// The axis of the model's node that the character faces: one of the `MODEL_FACING_` constants.
    #[export]
    #[var(set, hint = ENUM, hint_string = "Detect,+Z,-Z,+X,-X")]
    model_facing: i32,
    /// The speed at which the walk clip keeps its feet planted. Measured if 0. It does not set how fast the body moves.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m/s"))]
    #[var(set)]
    walk_speed: f32,
    /// The speed at which the run clip keeps its feet planted. Measured if 0. It does not set how fast the body moves.
    #[export(range = (0.0, 10.0, 0.001, or_greater, suffix = "m/s"))]
    #[var(set)]
    run_speed: f32,
    /// When the feet leave the ground in the jump clip. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    jump_takeoff_time: f32,
    /// When the jump clip is at its highest. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    jump_top_time: f32,
    /// When the feet touch the ground again in the jump clip. Measured if 0.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    jump_landing_time: f32,

    live: Rc<RefCell<Live>>,
    is_dozing: bool,
    #[init(val = Pacer::new(ANIMATORS_MADE.fetch_add(1, Ordering::Relaxed)))]
    pacer: Pacer,
    /// Whether a script or the Remote tab has shown an interest in the tree.
    is_tree_watched: bool,
    /// A read of one of its parameters keeps it so for this many more reviews.
    reviews_watched: u8,
    is_driving_tree: bool,
    frames_to_review: u32,
    #[init(val = "footstep".into())]
    footstep_signal: StringName,
    held: Option<Box<Held>>,
    /// By its id, since the node may be freed.
    looked_at_node: Option<InstanceId>,
    looked_at_point: Option<Vector3>,
    /// What the last physics tick found under the ankle and toe of each foot.
    ground: [[Option<Ground>; 2]; 2],
    feelers: Option<feet::Feelers>,
    /// The foot that came down since the last physics tick.
    step: Option<Side>,
    #[init(val = STANDING.into())]
    stance: StringName,
    /// The last profile that was read without an error.
    saved_profile: Profile,
    profile_problem: Option<String>,
    setup: Option<Rc<Setup>>,
    stage: Option<Stage>,
    link: Rc<Link>,
    staged_setup: u32,
    reported_setup: Option<u32>,
    /// What is wrong with the set-up now. It is reported on the next frame, when scripts have had their say.
    setup_problems: Vec<String>,
    /// Those of them that the editor shows.
    shown_problems: Vec<String>,
    is_in_editor: bool,
    lacks_model: bool,
    seconds_without_model: f32,
    problems: Problems,
    base: Base<AnimationTree>,
}

/// Declares the accessors. Properties can only name those of the class's first `godot_api` block.
macro_rules! accessors {
    ($($setter:ident($field:ident: $type:ty),)* { $($others:tt)* }) => {
        #[godot_api]
        impl RustCharacterAnimator {
            $(#[func]
            fn $setter(&mut self, value: $type) {
                self.$field = value;
                self.link.stale.set();
            })*

            $($others)*
        }
    };
}

accessors! {
    set_model_path(model_path: NodePath),
    set_clip_names(clip_names: VarDictionary),
    set_bone_names(bone_names: VarDictionary),
    set_upper_body_bone(upper_body_bone: StringName),
    set_model_facing(model_facing: i32),
    set_walk_speed(walk_speed: f32),
    set_run_speed(run_speed: f32),
    set_jump_takeoff_time(jump_takeoff_time: f32),
    set_jump_top_time(jump_top_time: f32),
    set_jump_landing_time(jump_landing_time: f32),
    {
        #[func]
        fn set_profile(&mut self, profile: Option<Gd<RustCharacterRon>>) {
            let read = profile.as_ref().map_or_else(|| Ok(Profile::default()), |file| file.bind().parse());
            self.profile_problem = read.map(|profile| self.saved_profile = profile).err().map(|error| {
                format!("the profile was not applied. Correct {error}")
            });
            self.profile = profile;
            self.link.stale.set();
        }

        #[func]
        fn set_lod_enabled(&mut self, enabled: bool) {
            self.lod_enabled = enabled;
            self.wake();
        }

        #[func]
        fn set_always_run_tree(&mut self, always: bool) {
            self.always_run_tree = always;
            self.wake();
        }

        #[func]
        fn get_look_target(&self) -> Option<Gd<Node3D>> {
            Gd::try_from_instance_id(self.looked_at_node?).ok()
        }

        #[func]
        fn set_look_target(&mut self, target: Option<Gd<Node3D>>) {
            self.looked_at_node = target.map(|target| target.instance_id());
            self.looked_at_point = None;
        }

        /// Emitted once for each step of a walk or run. `foot` is `left` or `right`, `position` is on the ground under
        /// it in world space, and `collider` is what it stepped on, or null.
        #[signal]
        pub fn footstep(foot: StringName, position: Vector3, collider: Option<Gd<Object>>);

        // A script changes a dictionary in place, after getting it.
        #[func]
        fn get_clip_names(&self) -> VarDictionary {
            self.link.stale.set();
            self.clip_names.clone()
        }

        #[func]
        fn get_bone_names(&self) -> VarDictionary {
            self.link.stale.set();
            self.bone_names.clone()
        }
    }
}

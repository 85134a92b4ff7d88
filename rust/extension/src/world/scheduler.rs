//! One hidden node under the root runs everything that is not a body's own tick.

use std::collections::BTreeMap;
use std::rc::Rc;

use godot::classes::SceneTree;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::tween::TweenPauseMode;
use godot::prelude::*;

use super::prefetch::{Prefetcher, Span};
use super::storage::with;
use super::{cameras, movers, own_bodies, rays, timers};

/// After the nodes that have the default priority, and before those that ask for a later one.
const PRIORITY: i32 = 1;

/// For the controllers' ticks, which the engine calls one by one.
pub type TickPrefetcher = Prefetcher<1>;

/// A character's animation. Any of its methods may run scripts.
pub trait Animated {
    /// The memory that `update` reads.
    fn spans(&self) -> [Span; 4];
    /// Advances it, and poses it if that is due.
    fn update(&self, dt: f32) -> FollowUp;
    fn emit_events(&self, dt: f32);
    /// Poses it after all if it has come into view since `update`.
    fn update_late(&self);
    fn probe_ground(&self);
}

/// Which of its other methods an update has left work for.
#[derive(Default)]
pub struct FollowUp {
    pub events: bool,
    pub late: bool,
    pub ground: bool,
}

/// Some of one frame's animators. A script may add and remove animators meanwhile, and that makes a new list.
#[derive(Clone, Default)]
struct Animators {
    all: Rc<[Rc<dyn Animated>]>,
    chosen: Vec<usize>,
}

impl Animators {
    fn iter(&self) -> impl Iterator<Item = &Rc<dyn Animated>> {
        self.chosen.iter().map(|&index| &self.all[index])
    }
}

#[derive(Default)]
struct Schedule {
    tree: Option<InstanceId>,
    watches_bodies: bool,
    animators: BTreeMap<InstanceId, Rc<dyn Animated>>,
    /// Those as a list, until they change.
    list: Option<Rc<[Rc<dyn Animated>]>>,
    prefetcher: Prefetcher<4>,
    late: Animators,
    ground: Animators,
}

/// Makes sure that the node's tree has its scheduler.
pub fn start(node: &Node) {
    let tree = node.get_tree();
    if with(|schedule: &mut Schedule| schedule.tree.replace(tree.instance_id())) != Some(tree.instance_id()) {
        if !with(|schedule: &mut Schedule| std::mem::replace(&mut schedule.watches_bodies, true)) {
            own_bodies::watch(tree.clone());
        }
        // The root takes no child while it is adding a scene.
        Callable::from_fn("add_scheduler", move |_| RustCharacterScheduler::add_to(&tree)).call_deferred(&[]);
    }
}

pub fn add_animator(node: &Gd<Node>, animator: Rc<dyn Animated>) {
    start(node);
    with(|schedule: &mut Schedule| {
        (schedule.list.take(), schedule.animators.insert(node.instance_id(), animator))
    });
}

pub fn remove_animator(node: InstanceId) {
    with(|schedule: &mut Schedule| (schedule.list.take(), schedule.animators.remove(&node)));
}

#[derive(GodotClass)]
#[class(base = Node, init, internal)]
struct RustCharacterScheduler;

#[godot_api]
impl INode for RustCharacterScheduler {
    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        cameras::forget();
        let (all, mut prefetcher) = with(|Schedule { list, animators, prefetcher, .. }| {
            (
                list.get_or_insert_with(|| animators.values().cloned().collect()).clone(),
                std::mem::take(prefetcher),
            )
        });
        prefetcher.begin_pass();
        let [mut events, mut late, mut ground] =
            std::array::repeat(Animators { all: all.clone(), chosen: Vec::new() });
        for (index, animator) in all.iter().enumerate() {
            prefetcher.begin_turn(animator.spans());
            let follow_up = animator.update(delta as f32);
            events.chosen.extend(follow_up.events.then_some(index));
            ground.chosen.extend(follow_up.ground.then_some(index));
            late.chosen.extend(follow_up.late.then_some(index));
        }
        if !late.chosen.is_empty() {
            update_at_end_of_frame(this.upcast::<Node>().get_tree());
        }
        with(|schedule: &mut Schedule| {
            (schedule.late, schedule.ground, schedule.prefetcher) = (late, ground, prefetcher)
        });
        events.iter().for_each(|animator| animator.emit_events(delta as f32));
    }

    /// The next character to enter brings another.
    fn exit_tree(&mut self) {
        with(|schedule: &mut Schedule| schedule.tree = None);
        rays::locate_caster();
    }

    /// After the bodies have moved.
    #[func(gd_self)]
    fn physics_process(_this: Gd<Self>, _delta: f64) {
        with(|schedule: &mut Schedule| schedule.ground.clone())
            .iter()
            .for_each(|animator| animator.probe_ground());
    }
}

impl RustCharacterScheduler {
    fn add_to(tree: &Gd<SceneTree>) {
        let Some(mut root) = tree.is_instance_valid().then(|| tree.get_root()).flatten() else { return };
        let mut node = Self::new_alloc().upcast::<Node>();
        node.set_name("RustCharacterScheduler");
        // Each character answers for its own pause.
        node.set_process_mode(ProcessMode::ALWAYS);
        node.set_process_priority(PRIORITY);
        node.set_physics_process_priority(PRIORITY);
        node.add_child(&rays::new_caster());
        root.add_child_ex(&node).internal(InternalMode::FRONT).done();
        let before_bodies = Callable::from_linked_fn("start_tick", &node.clone(), move |_| {
            // A script may have turned processing off on every node.
            node.set_process(true);
            node.set_physics_process(true);
            cameras::forget();
            rays::locate_caster();
            with(TickPrefetcher::begin_pass);
            with(movers::Movers::update);
            timers::advance(root.get_physics_process_delta_time() as f32);
        });
        tree.clone().connect("physics_frame", &before_bodies);
    }
}

/// A timer, a tween or a deferred call may still cut the camera. Timers follow the nodes' turns, and the newest tween is
/// the last thing to run before the engine sends transforms to the renderer.
fn update_at_end_of_frame(mut tree: Gd<SceneTree>) {
    let mut timer = tree.create_timer_ex(0.0).ignore_time_scale(true).done();
    let start_tween = move |_: &[&Variant]| {
        let mut tween = tree.create_tween();
        tween.set_pause_mode(TweenPauseMode::PROCESS);
        tween.set_ignore_time_scale();
        let tree = tree.clone();
        tween.tween_callback(&Callable::from_fn("update_late", move |_| update_late(tree.clone())));
    };
    timer.connect("timeout", &Callable::from_fn("start_late_update", start_tween));
}

fn update_late(tree: Gd<SceneTree>) {
    let late = with(|schedule: &mut Schedule| std::mem::take(&mut schedule.late));
    cameras::have_changed(&tree);
    late.iter().for_each(|animator| animator.update_late());
    // Deferred calls and `queue_free` come later still.
    let again = move |_: &[&Variant]| {
        if cameras::have_changed(&tree) {
            late.iter().for_each(|animator| animator.update_late());
        }
    };
    Callable::from_fn("update_last", again).call_deferred(&[]);
}

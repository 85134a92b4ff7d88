//! Looks again at the characters that were not posed, once the frame's scripts, timers and tweens have had their turn.
//! A camera may have cut to one of them since, or one may have been put in front of a camera.

use std::cell::{Cell, RefCell};

use godot::classes::tween::TweenPauseMode;
use godot::classes::{Engine, SceneTree};
use godot::prelude::*;
use rust_character_core::detail::Sight;

use super::{RustCharacterAnimator, dozing};
use crate::convert::ToCore;
use crate::detail;

pub struct Skipped {
    pub animator: InstanceId,
    pub model: Gd<Node3D>,
    pub height: f32,
    pub sight: Sight,
}

thread_local! {
    /// The frame for which a look has been asked.
    static FRAME: Cell<Option<u64>> = const { Cell::new(None) };
    static SKIPPED: RefCell<Vec<Skipped>> = const { RefCell::new(Vec::new()) };
}

pub fn add(skipped: Skipped) {
    ask_for(&skipped.model.clone().upcast());
    SKIPPED.with_borrow_mut(|list| list.push(skipped));
}

/// Timers follow the nodes' turns, and the newest tween is the last thing to run before the engine sends transforms to
/// the renderer.
pub fn ask_for(node: &Gd<Node>) {
    let frame = Some(Engine::singleton().get_process_frames());
    if FRAME.replace(frame) == frame {
        return;
    }
    SKIPPED.with_borrow_mut(Vec::clear);
    let mut tree = node.get_tree();
    let mut timer = tree.create_timer_ex(0.0).ignore_time_scale(true).done();
    let start_tween = move |_: &[&Variant]| {
        let mut tween = tree.create_tween();
        tween.set_pause_mode(TweenPauseMode::PROCESS);
        tween.set_ignore_time_scale();
        let tree = tree.clone();
        tween.tween_callback(&Callable::from_fn("last_look", move |_| look_twice(tree.clone())));
    };
    timer.connect("timeout", &Callable::from_fn("start_last_look", start_tween));
}

/// Deferred calls and `queue_free` come later still, and may change the camera.
fn look_twice(tree: Gd<SceneTree>) {
    detail::have_cameras_changed(&tree);
    look();
    let look_if_needed = move |_: &[&Variant]| {
        if detail::have_cameras_changed(&tree) {
            look();
        }
    };
    Callable::from_fn("very_last_look", look_if_needed).call_deferred(&[]);
}

fn look() {
    let shows_better = |Skipped { model, height, sight, .. }: &mut Skipped| {
        model.is_instance_valid()
            && model.is_inside_tree()
            && detail::sight_at(model, model.get_global_position().to_core(), *height).is_better_than(sight)
    };
    let mut due = dozing::those_in_play();
    SKIPPED.with_borrow_mut(|list| {
        due.extend(list.extract_if(.., shows_better).map(|skipped| skipped.animator))
    });
    for mut animator in
        due.into_iter().filter_map(|id| Gd::<RustCharacterAnimator>::try_from_instance_id(id).ok())
    {
        animator.bind_mut().catch_up_late();
    }
}

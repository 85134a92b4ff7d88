//! Looks again at the characters that were not posed, once the frame's scripts, timers and tweens have had their turn.
//! A camera may have cut to one of them since, or one may have been put in front of a camera.

use std::cell::{Cell, RefCell};

use godot::classes::SceneTree;
use godot::classes::tween::TweenPauseMode;
use godot::prelude::*;
use rust_character_core::detail::Sight;

use super::RustCharacterAnimator;
use crate::convert::ToCore;
use crate::detail;

pub struct Skipped {
    pub animator: InstanceId,
    pub model: Gd<Node3D>,
    pub height: f32,
    pub sight: Sight,
}

thread_local! {
    static ROUND: Cell<u64> = const { Cell::new(0) };
    static SKIPPED: RefCell<Vec<Skipped>> = const { RefCell::new(Vec::new()) };
}

pub fn add(skipped: Skipped) {
    SKIPPED.with_borrow_mut(|list| {
        // A script may kill every tween, and so leave the last frame's list behind.
        if ROUND.replace(detail::round()) != detail::round() {
            list.clear();
            schedule(skipped.model.get_tree(), look);
        }
        list.push(skipped);
    });
}

/// The newest tween is the last thing to run before the engine sends transforms to the renderer.
pub fn schedule(mut tree: Gd<SceneTree>, look: fn()) {
    let mut tween = tree.create_tween();
    tween.set_pause_mode(TweenPauseMode::PROCESS);
    tween.set_ignore_time_scale();
    tween.tween_callback(&Callable::from_fn("last_look", move |_| {
        detail::forget_cameras();
        look();
    }));
}

fn look() {
    let mut list = SKIPPED.take();
    for Skipped { animator, model, height, sight } in list.drain(..) {
        if model.is_instance_valid()
            && model.is_inside_tree()
            && detail::sight_at(&model, model.get_global_position().to_core(), height).is_better_than(&sight)
            && let Ok(mut animator) = Gd::<RustCharacterAnimator>::try_from_instance_id(animator)
        {
            animator.bind_mut().catch_up();
        }
    }
    SKIPPED.set(list);
}

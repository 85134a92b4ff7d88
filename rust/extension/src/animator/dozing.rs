//! Animators that no camera sees take no turn of their own. One pass in each frame advances them all, and wakes those
//! that are needed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::SceneTree;
use godot::prelude::*;
use rust_character_core::animation::{Side, Surroundings};

use super::live::Live;
use super::posing::REVIEW_FRAMES;
use super::setup::Setup;
use super::{Link, RustCharacterAnimator, last_look};
use crate::convert::ToCore;
use crate::detail::{self, Detail};

struct Dozer {
    animator: Gd<RustCharacterAnimator>,
    live: Rc<RefCell<Live>>,
    setup: Rc<Setup>,
    link: Rc<Link>,
    /// Where the model last was, in world space.
    feet: Vec3,
    frames_to_review: u32,
}

/// Why a dozing animator is called on.
enum Call {
    Wake,
    Step(Side),
    Review,
}

thread_local! {
    static DOZERS: RefCell<Vec<Dozer>> = const { RefCell::new(Vec::new()) };
    static IS_CONNECTED: Cell<bool> = const { Cell::new(false) };
}

impl Dozer {
    fn is_unseen(&self) -> bool {
        !self.link.stale.get()
            && detail::detail_at(&self.setup.model.node, self.feet, self.setup.height()) == Detail::Unseen
    }

    /// One that wakes is advanced by its own turn in this frame.
    fn advance(&mut self, footstep: &StringName, dt: f32) -> Option<Call> {
        let mut live = self.live.borrow_mut();
        live.follow(&self.link);
        if live.movement.is_full_quality || !self.is_unseen() {
            return Some(Call::Wake);
        }
        let step = live.advance(&self.setup, &Surroundings::default(), dt);
        if let Some(side) = step.filter(|_| self.animator.has_connections(footstep)) {
            return Some(Call::Step(side));
        }
        self.frames_to_review = self.frames_to_review.checked_sub(1).unwrap_or(REVIEW_FRAMES - 1);
        (self.frames_to_review == 0).then_some(Call::Review)
    }

    fn has_come_into_play(&mut self) -> bool {
        let Some(placement) = self.setup.placement_unless(&self.link.stale) else { return true };
        self.feet = placement.origin.to_core();
        self.setup.is_rescaled(&placement) || !self.is_unseen()
    }
}

/// The animators are called once the list is let go, as one that wakes takes itself off it.
fn those_to_call<T>(mut ask: impl FnMut(&mut Dozer) -> Option<T>) -> Vec<(Gd<RustCharacterAnimator>, T)> {
    DOZERS.with_borrow_mut(|dozers| {
        dozers.iter_mut().filter_map(|dozer| ask(dozer).map(|why| (dozer.animator.clone(), why))).collect()
    })
}

fn advance_all() {
    let Some(any) = DOZERS.with_borrow(|dozers| Some(dozers.first()?.animator.clone())) else { return };
    let (dt, footstep) = (any.get_process_delta_time() as f32, any.bind().footstep_signal.clone());
    detail::forget_cameras();
    for (mut animator, call) in those_to_call(|dozer| dozer.advance(&footstep, dt)) {
        animator.bind_mut().answer(call);
    }
    last_look::schedule(any.get_tree(), wake_those_in_play);
}

fn wake_those_in_play() {
    for (mut animator, ()) in those_to_call(|dozer| dozer.has_come_into_play().then_some(())) {
        animator.bind_mut().catch_up();
    }
}

fn connect(mut tree: Gd<SceneTree>) {
    if !IS_CONNECTED.replace(true) {
        tree.connect("process_frame", &Callable::from_fn("advance_dozers", |_| advance_all()));
    }
}

impl RustCharacterAnimator {
    /// `feet` is where the model is in the world.
    pub(super) fn doze(&mut self, setup: Rc<Setup>, feet: Vec3) {
        connect(self.base().get_tree());
        self.base_mut().set_process(false);
        self.is_dozing = true;
        let dozer = Dozer {
            animator: self.to_gd(),
            live: self.live.clone(),
            setup,
            link: self.link.clone(),
            feet,
            frames_to_review: self.frames_to_review,
        };
        DOZERS.with_borrow_mut(|dozers| dozers.push(dozer));
    }

    pub(super) fn wake(&mut self) {
        if std::mem::take(&mut self.is_dozing) {
            DOZERS.with_borrow_mut(|dozers| dozers.retain(|dozer| !Rc::ptr_eq(&dozer.live, &self.live)));
            self.base_mut().set_process(true);
        }
    }

    fn answer(&mut self, call: Call) {
        match call {
            Call::Step(side) if self.base().is_active() => {
                self.await_footfall(side);
                self.show_tables();
            }
            Call::Review if self.base().is_active() => self.review(),
            _ => self.wake(),
        }
        if self.is_tree_watched {
            self.wake();
        }
        self.stage.iter_mut().for_each(|stage| stage.is_behind = true);
    }
}

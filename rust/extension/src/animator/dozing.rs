//! Animators that no camera sees take no turn of their own. One pass in each frame advances them all, and wakes those
//! that are needed.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{Engine, SceneTree};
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
    /// A script has turned `active` off.
    Freeze,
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
    fn advance(&mut self, footstep: &StringName, frame: u64, dt: f32) -> Option<Call> {
        if !self.animator.is_active() {
            return Some(Call::Freeze);
        }
        let mut live = self.live.borrow_mut();
        live.follow(&self.link);
        if live.movement.is_full_quality || !self.is_unseen() {
            return Some(Call::Wake);
        }
        live.dozed_frame = Some(frame);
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

fn advance_all() {
    let Some(any) = DOZERS.with_borrow(|dozers| Some(dozers.first()?.animator.clone())) else { return };
    let (dt, footstep) = (any.get_process_delta_time() as f32, any.bind().footstep_signal.clone());
    let frame = Engine::singleton().get_process_frames();
    last_look::ask_for(&any.upcast());
    detail::forget_cameras();
    // They are called once the list is let go, as one that wakes takes itself off it.
    let calls: Vec<_> = DOZERS.with_borrow_mut(|dozers| {
        let call_for = |dozer: &mut Dozer| {
            dozer.advance(&footstep, frame, dt).map(|call| (dozer.animator.clone(), call))
        };
        dozers.iter_mut().filter_map(call_for).collect()
    });
    for (mut animator, call) in calls {
        animator.bind_mut().answer(call);
    }
}

/// The dozing animators that are now seen, or whose model has changed.
pub fn those_in_play() -> Vec<InstanceId> {
    let in_play =
        |dozer: &mut Dozer| dozer.has_come_into_play().then(|| dozer.animator.instance_id_unchecked());
    DOZERS.with_borrow_mut(|dozers| dozers.iter_mut().filter_map(in_play).collect())
}

fn connect(mut tree: Gd<SceneTree>) {
    if !IS_CONNECTED.replace(true) {
        tree.connect("process_frame", &Callable::from_fn("advance_dozers", |_| advance_all()));
    }
}

impl RustCharacterAnimator {
    /// `feet` is where the model is in the world.
    pub(super) fn doze(&mut self, setup: Rc<Setup>, feet: Vec3) {
        self.wake();
        connect(self.base().get_tree());
        last_look::ask_for(&self.to_gd().upcast());
        self.base_mut().set_process_internal(false);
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

    /// The time by which its own turn advances it. One that was woken in this frame has had it already.
    pub(super) fn time_of_turn(&self) -> f32 {
        let dozed_frame = self.live.borrow_mut().dozed_frame.take();
        let has_had_it = dozed_frame.is_some_and(|frame| frame == Engine::singleton().get_process_frames());
        if has_had_it { 0.0 } else { self.base().get_process_delta_time() as f32 }
    }

    pub(super) fn wake(&mut self) {
        if std::mem::take(&mut self.is_dozing) {
            DOZERS.with_borrow_mut(|dozers| dozers.retain(|dozer| !Rc::ptr_eq(&dozer.live, &self.live)));
            self.base_mut().set_process_internal(true);
        }
    }

    fn answer(&mut self, call: Call) {
        match call {
            Call::Wake => self.wake(),
            Call::Freeze => self.catch_up(),
            Call::Step(side) => {
                self.await_footfall(side);
                self.show_tables();
            }
            Call::Review => self.review(),
        }
        if self.is_tree_watched {
            self.wake();
        }
        if let Some(stage) = self.stage.as_mut().filter(|_| self.is_dozing) {
            stage.is_behind = true;
        }
    }
}

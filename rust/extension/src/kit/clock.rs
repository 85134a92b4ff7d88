//! Calls the nodes that act only a few times a second. A notification for each of them on every tick would cost
//! more than their work does.

use std::cell::{Cell, RefCell};

use godot::prelude::*;
use rust_character_core::kit::Metronome;

pub trait Beating {
    /// `dt` is the time since the last beat.
    fn beat(&mut self, dt: f32);
}

struct Member {
    node: DynGd<Node, dyn Beating>,
    interval: f32,
    metronome: Metronome,
}

thread_local! {
    static MEMBERS: RefCell<Vec<Member>> = const { RefCell::new(Vec::new()) };
    static SERIAL: Cell<u32> = const { Cell::new(0) };
    /// The tree whose physics ticks drive the clock.
    static TREE: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Beats every `interval` seconds. The node must be in the tree, and `leave` as it exits.
pub fn join(node: DynGd<Node, dyn Beating>, interval: f32) {
    let metronome = Metronome::new(SERIAL.replace(SERIAL.get().wrapping_add(1)));
    let mut tree = node.get_tree();
    MEMBERS.with_borrow_mut(|members| members.push(Member { node, interval, metronome }));
    if TREE.replace(Some(tree.instance_id())) != Some(tree.instance_id()) {
        let ticking = tree.clone();
        let on_tick = Callable::from_fn("RustCharacterClock", move |_| {
            ticking.get_root().into_iter().for_each(|root| tick(root.get_physics_process_delta_time() as f32))
        });
        tree.connect("physics_frame", &on_tick);
    }
}

pub fn leave(id: InstanceId) {
    MEMBERS.with_borrow_mut(|members| members.retain(|member| member.node.instance_id_unchecked() != id));
}

fn tick(dt: f32) {
    // A beat may add and remove members.
    let due: Vec<_> = MEMBERS.with_borrow_mut(|members| {
        let is_due = |member: &mut Member| {
            member.metronome.beat(member.interval, dt).map(|dt| (member.node.clone(), dt))
        };
        members.iter_mut().filter_map(is_due).collect()
    });
    for (mut node, dt) in due {
        if node.is_instance_valid() && node.is_inside_tree() && node.can_process() {
            node.dyn_bind_mut().beat(dt);
        }
    }
}

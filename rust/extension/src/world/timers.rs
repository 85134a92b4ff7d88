//! Calls the nodes that act only a few times a second. A notification for each of them on every tick would cost
//! more than their work does.

use std::collections::BTreeMap;

use godot::prelude::*;
use rust_character_core::kit::Interval;

use super::storage::with;

pub trait Periodic {
    /// `dt` is the time since the last call.
    fn update(&mut self, dt: f32);
}

struct Timer {
    node: DynGd<Node, dyn Periodic>,
    seconds: f32,
    interval: Interval,
}

#[derive(Default)]
struct Timers {
    by_node: BTreeMap<InstanceId, Timer>,
    started: u32,
}

pub fn add(node: DynGd<Node, dyn Periodic>, seconds: f32) {
    with(|timers: &mut Timers| {
        timers.started = timers.started.wrapping_add(1);
        timers
            .by_node
            .insert(node.instance_id(), Timer { node, seconds, interval: Interval::new(timers.started) });
    });
}

pub fn stop_timer(node: InstanceId) {
    with(|timers: &mut Timers| timers.by_node.remove(&node));
}

pub fn advance(dt: f32) {
    // A call may start and stop timers.
    let is_due =
        |timer: &mut Timer| timer.interval.advance(timer.seconds, dt).map(|dt| (timer.node.clone(), dt));
    let due: Vec<_> = with(|timers: &mut Timers| timers.by_node.values_mut().filter_map(is_due).collect());
    for (mut node, dt) in due {
        if node.is_instance_valid() && node.is_inside_tree() && node.can_process() {
            node.dyn_bind_mut().update(dt);
        }
    }
}

//! The first tick after a spawn or a teleport.

use glam::Vec3;

use super::Motion;
use super::modes::{Grounded, Mode};
use super::platform::Rider;
use super::probe::{Probe, SLACK};
use crate::body::Body;

/// How far below a spawned body a floor counts as touching it, in metres.
const SETTLE_REACH: f32 = 0.02;
/// An engine undoes only most of an overlap at each try.
const UNSTICK_TRIES: usize = 4;

impl Motion {
    /// Frees a body that was put inside the floor, and finds the floor without a landing.
    pub(super) fn settle(&mut self, probe: &mut Probe<impl Body>) {
        let mut position = off_the_middle(probe);
        for _ in 0..UNSTICK_TRIES {
            let push = probe.body.sweep(position, Vec3::ZERO, None).travel;
            let push = probe.safe_push(position, push);
            position += push;
            if push.length() < SLACK {
                break;
            }
        }
        // Along a wall, two that are pushed off a third would come to the very same spot, and then be thrown upward.
        let pushed = probe.physics.flat(position - probe.body.position());
        if pushed.length() > probe.physics.hull.radius {
            let further = pushed.normalize() * probe.own_angle() * SLACK;
            position = probe.sweep_across(position, further);
        }
        probe.body.place(position);
        if let Some((position, ground)) = probe.find_ground(position, SETTLE_REACH, Vec3::ZERO) {
            self.mode = Mode::Ground(Grounded::on(probe.stand(position, ground), Rider::board(probe)));
        }
    }
}

/// A body in the very middle of another starts a little to its own side.
fn off_the_middle(probe: &mut Probe<impl Body>) -> Vec3 {
    let position = probe.body.position();
    let push = probe.body.sweep(position, Vec3::ZERO, None).travel;
    if push.length() < 2.0 * SLACK {
        return position;
    }
    let aside = position + probe.own_side();
    let is_balanced = probe.body.sweep(aside, Vec3::ZERO, None).travel.distance(push) > push.length() / 4.0;
    if is_balanced { aside } else { position }
}

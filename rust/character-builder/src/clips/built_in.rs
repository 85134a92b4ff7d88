//! The set that the addon lends to any humanoid: the sample's clips with empty hands, and some that it lacks.

use super::{actions, dodges, everyday, gaits, items, roll, stances, traversal, unarmed};
use crate::motion::{Clip, Gait};
use crate::rig::Side::{Left, Right};

const OPEN: [f32; 2] = [0.0; 2];
const LOOSE_FISTS: [f32; 2] = [0.55; 2];
const FISTS: [f32; 2] = [1.0; 2];
const HOLDING: [f32; 2] = [0.3, 0.85];

/// A clip that is made only when it is needed.
pub struct Entry {
    pub name: &'static str,
    pub seconds: f32,
    /// A gait's, in metres a second.
    pub speed: Option<f32>,
    /// How far the left and the right hand are closed, from relaxed to a fist.
    pub grips: [f32; 2],
    pub make: Box<dyn Fn() -> Clip + Send + Sync>,
}

fn gait(name: &'static str, gait: Gait, grips: [f32; 2]) -> Entry {
    let make = Box::new(move || unarmed::gait(gait.clip(name)));
    Entry { name, seconds: gait.seconds, speed: Some(gait.velocity.length()), grips, make }
}

fn once(name: &'static str, seconds: f32, grips: [f32; 2], make: fn() -> Clip) -> Entry {
    Entry { name, seconds, speed: None, grips, make: Box::new(make) }
}

/// A clip that fills a role has that role's name. The forward gaits come before the others.
pub fn all() -> Vec<Entry> {
    vec![
        once("idle", 4.0, OPEN, || unarmed::both_arms(stances::idle())),
        once("crouch_idle", 4.0, OPEN, || unarmed::both_arms(stances::crouch_idle())),
        gait("walk", gaits::walk(), OPEN),
        gait("run", gaits::jog(), LOOSE_FISTS),
        gait("walk_back", gaits::walk_back(), OPEN),
        gait("walk_left", gaits::strafe(Left), OPEN),
        gait("walk_right", gaits::strafe(Right), OPEN),
        gait("slow_run", gaits::run(), LOOSE_FISTS),
        gait("run_back", gaits::jog_back(), LOOSE_FISTS),
        gait("run_left", gaits::jog_sideways(Left), LOOSE_FISTS),
        gait("run_right", gaits::jog_sideways(Right), LOOSE_FISTS),
        gait("sprint", gaits::sprint(), LOOSE_FISTS),
        gait("crouch_walk", gaits::crouch_walk(), OPEN),
        gait("crouch_walk_back", gaits::crouch_walk_back(), OPEN),
        gait("crouch_walk_left", gaits::crouch_sideways(Left), OPEN),
        gait("crouch_walk_right", gaits::crouch_sideways(Right), OPEN),
        once("jump", 2.0, OPEN, || unarmed::both_arms(actions::jump())),
        once("land", 0.65, OPEN, || unarmed::both_arms(actions::landing())),
        once("attack", 0.6, FISTS, unarmed::cross),
        once("slash", 0.8, [0.5, 1.0], actions::slash),
        once("punch", 0.6, FISTS, unarmed::jab),
        once("kick", 0.8, FISTS, unarmed::kick),
        once("hit", 0.45, OPEN, || unarmed::both_arms(actions::hit())),
        once("death", 1.6, OPEN, || unarmed::straight_wrist(actions::death())),
        once("dodge", 0.7, LOOSE_FISTS, || unarmed::both_arms(roll::roll())),
        once("dodge_back", 0.5, LOOSE_FISTS, dodges::back),
        once("dodge_left", 0.5, LOOSE_FISTS, || dodges::sideways(Left)),
        once("dodge_right", 0.5, LOOSE_FISTS, || dodges::sideways(Right)),
        once("rifle_hold", 4.0, HOLDING, items::rifle_hold),
        once("rifle_fire", 0.2, HOLDING, items::fire),
        once("rifle_reload", 1.4, HOLDING, items::reload),
        once("gadget_hold", 4.0, HOLDING, items::gadget_hold),
        once("gadget_scan", 1.2, HOLDING, items::scan),
        once("gadget_inject", 1.5, HOLDING, items::inject),
        once("sit_down", 1.0, OPEN, everyday::sit_down),
        once("sit", 4.0, OPEN, everyday::sit),
        once("stand_up", 0.9, OPEN, everyday::stand_up),
        once("torch_hold", 4.0, [0.9, 0.0], everyday::torch_hold),
        once("block", 4.0, FISTS, everyday::block),
        once("drink", 1.5, [0.6, 0.0], everyday::drink),
        once("mantle", 1.2, OPEN, traversal::mantle),
        once("vault", 0.6, OPEN, traversal::vault),
        once("hang", 3.0, LOOSE_FISTS, traversal::hang),
        once("climb", 1.0, LOOSE_FISTS, traversal::climb),
        once("swim", 1.2, OPEN, traversal::swim),
        once("swim_idle", 2.0, OPEN, traversal::swim_idle),
        once("slide", 1.0, OPEN, traversal::slide),
        once("get_up_back", 1.5, OPEN, traversal::get_up_back),
        once("get_up_front", 1.5, OPEN, traversal::get_up_front),
    ]
}

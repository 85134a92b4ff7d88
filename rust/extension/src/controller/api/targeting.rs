//! What the character uses, and what it locks on to.

use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::settings::camera::CameraMode;
use rust_character_core::targeting::Outlook;

use super::RustCharacterController;
use crate::busy::{self, Busy};
use crate::controller::targets::Search;
use crate::convert::ToCore;
use crate::discovery::{alive, children_of_type};
use crate::world;

/// A target is lost at this many times `lock_distance`.
const LOSING_DISTANCE: f32 = 1.25;

#[godot_api(secondary)]
impl RustCharacterController {
    /// Calls `use()` on what is within `interact_distance`: in the middle of the picture, or else near and
    /// ahead of the character, or at its feet. Returns that node, or null.
    #[func]
    pub(super) fn interact(&mut self) -> Option<Gd<Node>> {
        let mut target = self.get_interaction_target()?;
        let (name, let_go) = (target.get_name(), busy::let_go(self));
        let is_refused = target.try_call("use", &[]).is_err();
        drop(let_go);
        if is_refused {
            self.report(format!("it could not use \"{name}\". Let that node's `use()` take no arguments."));
        }
        target.is_instance_valid().then_some(target)
    }

    /// The body or area with a `use()` method that `interact` would use now, or null. Show a prompt with it.
    #[func]
    fn get_interaction_target(&self) -> Option<Gd<Node>> {
        if self.state() == StateName::Dead {
            return None;
        }
        let rig = alive(&self.camera);
        let in_view = rig.as_ref().and_then(|rig| rig.bind().usable_within(self.interact_distance));
        // A first-person player means what is under the crosshair.
        let is_exact = rig.is_some_and(|rig| rig.bind().shown_settings().mode == CameraMode::FirstPerson);
        in_view.or_else(|| {
            (!is_exact).then(|| self.targets.usable(|| self.search()?.usable(self.interact_distance)))?
        })
    }

    /// Sets `lock_target` to the best member of `lock_group`: in sight, near, and toward the middle of a player's view.
    /// Returns it, or null. The lock ends when the target dies, is hidden or freed, leaves the group, or gets too far.
    #[func]
    pub(super) fn lock_on(&mut self) -> Option<Gd<Node3D>> {
        let view = self
            .view()
            .filter(|_| self.player_controlled)
            .map(|view| -view.get_global_basis().col_c().to_core());
        let outlook =
            Outlook { ahead: view.unwrap_or(self.character.motion.facing), up: self.character.motion.up };
        self.choose_target(None, |way| outlook.cost_to_lock(way))
    }

    /// Changes `lock_target` to the next member of `lock_group` on the right, or the left, and returns it.
    #[func]
    pub(super) fn switch_lock(&mut self, #[opt(default = true)] to_right: bool) -> Option<Gd<Node3D>> {
        let target = alive(&self.lock_target).filter(|target| target.is_inside_tree())?;
        let motion = self.character.motion;
        let outlook =
            Outlook { ahead: target.get_global_position().to_core() - motion.position, up: motion.up };
        self.choose_target(Some(target), |way| outlook.cost_to_switch(way, to_right))
    }
}

impl RustCharacterController {
    /// Ends a lock on a target that is lost, and announces any change.
    pub(super) fn review_targets(&mut self) {
        if self.targets.is_usable_wanted() {
            self.targets.usable(|| self.search()?.usable(self.interact_distance));
        }
        if self.lock_target.is_none() && self.targets.announced.is_none() {
            return;
        }
        let is_lost = |target: &Gd<Node3D>| {
            self.targets.chosen == Some(target.instance_id())
                && (self.state() == StateName::Dead
                    || !self.can_lock(target, LOSING_DISTANCE * self.lock_distance))
        };
        self.lock_target = alive(&self.lock_target).filter(|target| !is_lost(target));
        let (target, id) = (self.lock_target.clone(), self.lock_target.as_ref().map(Gd::instance_id));
        self.targets.chosen = self.targets.chosen.filter(|chosen| Some(*chosen) == id);
        if std::mem::replace(&mut self.targets.announced, id) != id {
            let _busy = Busy::new(self);
            self.signals().lock_target_changed().emit(target.as_ref());
        }
    }

    /// It keeps the `present` one if there is no other.
    fn choose_target(
        &mut self,
        present: Option<Gd<Node3D>>,
        cost: impl Fn(glam::Vec3) -> (bool, f32),
    ) -> Option<Gd<Node3D>> {
        if self.lock_group.is_empty() {
            self.report("it has nothing to lock on to. Set `lock_group` to the group of its targets.");
            return present;
        }
        let members = self.base().get_tree_or_null()?.get_nodes_in_group(&self.lock_group);
        let mut candidates: Vec<_> = members
            .iter_shared()
            .filter_map(|member| member.try_cast::<Node3D>().ok())
            .filter(|member| Some(member) != present.as_ref() && self.can_lock(member, self.lock_distance))
            .map(|member| {
                (cost(member.get_global_position().to_core() - self.character.motion.position), member)
            })
            .collect();
        candidates.sort_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let mut search = self.search();
        let best = candidates
            .into_iter()
            .map(|(_, member)| member)
            .find(|member| search.as_mut().is_none_or(|search| search.sees(member)));
        self.targets.chosen = best.as_ref().map(Gd::instance_id).or(self.targets.chosen);
        self.lock_target = best.or(present);
        self.lock_target.clone()
    }

    fn can_lock(&self, target: &Gd<Node3D>, distance: f32) -> bool {
        let is_dead = || {
            target
                .clone()
                .try_cast::<Self>()
                .is_ok_and(|character| character.bind().state() == StateName::Dead)
        };
        target.instance_id() != self.base().instance_id()
            && target.is_inside_tree()
            && target.is_in_group(&self.lock_group)
            && target.is_visible_in_tree()
            && target.get_global_position().to_core().distance(self.character.motion.position) <= distance
            && !is_dead()
            && !children_of_type::<Node>(&target.clone().upcast()).any(|mut part| {
                part.is_class("RustCharacterHealth") && part.call("is_dead", &[]).booleanize()
            })
    }

    /// None while the physics world cannot be asked.
    fn search(&self) -> Option<Search> {
        let space = self.body.is_in_tree.then(|| world::space_of(&self.base()))??;
        Some(Search::new(space, &self.to_gd().upcast(), &self.character.motion, self.body.hull()))
    }
}

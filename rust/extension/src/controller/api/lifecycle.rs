//! What the engine tells the controller, and asks of it.

use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, ICharacterBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use rust_character_core::events::Event;

use super::RustCharacterController;
use crate::busy::Busy;
use crate::world::{self, Span, TickPrefetcher};

#[godot_api]
impl ICharacterBody3D for RustCharacterController {
    // Unlike `ready` and `physics_process`, notifications still arrive when a script defines its own.
    fn on_notification(&mut self, what: Node3DNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            Node3DNotification::PHYSICS_PROCESS if self.body.is_in_tree && self.auto_step => {
                world::with(|prefetcher: &mut TickPrefetcher| prefetcher.begin_turn([Span::of(self)]));
                let dt = self.body.direct().get_physics_process_delta_time();
                self.tick(dt as f32);
            }
            Node3DNotification::PHYSICS_PROCESS if self.body.is_in_tree && self.takes_input() => {
                self.poll_presses()
            }
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => {
                world::start(self.body.node())
            }
            Node3DNotification::POST_ENTER_TREE if !Engine::singleton().is_editor_hint() => self.enter(),
            Node3DNotification::READY if self.has_entered && self.player_controlled => {
                self.player.actions.can_lock = !self.lock_group.is_empty();
                self.player.add_default_bindings()
            }
            Node3DNotification::EXIT_TREE => self.body.exit(),
            Node3DNotification::EXIT_WORLD => self.body.queries = None,
            Node3DNotification::CHILD_ORDER_CHANGED => self.are_children_found = false,
            Node3DNotification::UNPAUSED => self.player.ignores_presses = true,
            Node3DNotification::ENABLED | Node3DNotification::DISABLED => {
                self.player.ignores_presses = true;
                self.body.look_for_space();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
        let follows_clip = [
            ("walk_speed", self.settings.walk_speed),
            ("run_speed", self.settings.run_speed),
            ("crouch_speed", self.settings.crouch_speed),
        ]
        .iter()
        .any(|(name, set)| property.property_name == *name && *set == 0.0);
        if follows_clip && self.has_entered {
            // A duplicate must follow its own model, and not keep the speed that this one shows.
            property.usage = property.usage.without(PropertyUsageFlags::STORAGE);
        }
    }
}

impl RustCharacterController {
    pub(super) fn enter(&mut self) {
        if !std::mem::replace(&mut self.has_entered, true) {
            self.base_mut().set_physics_process(true);
            // A copy of a crouched character starts crouched, as it may be under the same ceiling.
            if self.body.fit_collider(false, &self.settings) {
                self.character.crouched = self.body.fit_collider(true, &self.settings);
                self.events.pending.push(Event::StanceChanged { crouched: true });
            }
        }
        self.body.enter();
        self.registry = world::shared();
        self.are_children_found = false;
        self.take_in_changes();
        self.character.relocate(self.character.motion.position);
    }
}

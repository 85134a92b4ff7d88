//! `RustCharacterMelee`.

use godot::classes::notify::NodeNotification;
use godot::classes::{PhysicsShapeQueryParameters3D, SphereShape3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::kit::melee::{MeleeSettings, Swing};
use rust_character_core::with_melee_settings;

use super::health::RustCharacterHealth;
use super::subscription::Subscription;
use super::{NO_CHARACTER, character_of, is_clear, is_in_game, part_of, plain_settings};
use crate::action::RustCharacterAction;
use crate::busy::{self, Busy};
use crate::controller::RustCharacterController;
use crate::convert::ToCore;
use crate::discovery::alive;
use crate::problems::Problems;
use crate::settings::class_with_settings;

/// A swing passes this many metres above the attacker's feet.
const SWING_HEIGHT: f32 = 1.0;
const MOST_SHAPES: i32 = 128;

with_melee_settings!(class_with_settings {
    /// Makes a character's swings hurt. Put it anywhere under a `RustCharacterController`.
    ///
    /// Between an action's `hit_start` and `hit_end` events, each body in reach that has a `RustCharacterHealth`
    /// is hurt once.
    pub struct RustCharacterMelee(Node, MeleeSettings) {
        /// What `swing` plays, and the only action that hurts. If empty, any action with those events does.
        #[export]
        action: Option<Gd<RustCharacterAction>>,
        /// The layers that it can hit.
        #[export(flags_3d_physics)]
        #[init(val = u32::MAX)]
        target_mask: u32,
        /// The layers that it cannot hit through.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        wall_mask: u32,

        character: Option<Gd<RustCharacterController>>,
        events: Subscription,
        endings: Subscription,
        window: Option<Swing>,
        sphere: Option<Gd<SphereShape3D>>,
        problems: Problems,
    }

    impl {
        /// Emitted for each body that a swing hurts.
        #[signal]
        fn struck(target: Gd<Node3D>);

        /// Presses attack with `action`, which need not be among the controller's. Returns whether it started now.
        #[func]
        fn swing(&mut self) -> bool {
            let (Some(mut character), action) = (alive(&self.character), self.action.clone()) else { return false };
            let name = action.as_ref().map(|action| action.bind().title()).unwrap_or_default();
            let _let_go = busy::let_go(self);
            let mut character = character.bind_mut();
            if action.is_some() && !character.actions.0.iter_shared().any(|listed| listed == action) {
                // Other characters may share the array.
                character.actions.0 = character.actions.0.iter_shared().chain([action]).collect();
            }
            character.attack(name)
        }

        #[func(rename = _on_action_event)]
        fn on_action_event(&mut self, name: StringName, event: StringName) {
            if self.action.as_ref().is_some_and(|action| action.bind().title() != name) {
                return;
            }
            if event == "hit_start" {
                self.window = Some(Swing::default());
                self.base_mut().set_physics_process(true);
                // The window may close again within this tick.
                self.sweep();
            } else if event == "hit_end" {
                self.window = None;
            }
        }

        #[func(rename = _on_action_ended)]
        fn on_action_ended(&mut self, _name: StringName, _reason: StringName) {
            self.window = None;
        }
    }
});

plain_settings!(RustCharacterMelee(Node, MeleeSettings));

#[godot_api]
impl INode for RustCharacterMelee {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::PHYSICS_PROCESS if self.window.is_some() => self.sweep(),
            NodeNotification::PHYSICS_PROCESS if self.base().get_script().is_none() => {
                self.base_mut().set_physics_process(false)
            }
            NodeNotification::POST_ENTER_TREE if is_in_game() => {
                self.attach(character_of(&self.to_gd().upcast()));
                if self.character.is_none() {
                    self.report(NO_CHARACTER);
                }
            }
            NodeNotification::EXIT_TREE => self.attach(None),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
    }
}

impl RustCharacterMelee {
    fn attach(&mut self, character: Option<Gd<RustCharacterController>>) {
        let [on_event, on_end] =
            ["_on_action_event", "_on_action_ended"].map(|name| self.base().callable(name));
        self.events.move_to(character.clone(), "action_event", &on_event);
        self.endings.move_to(character.clone(), "action_ended", &on_end);
        (self.character, self.window) = (character, None);
        self.fitted_sphere();
    }

    fn sweep(&mut self) {
        let _busy = Busy::new(self);
        let Some(character) = alive(&self.character) else { return };
        let (attacker, facing) = (character.clone().upcast::<Node3D>(), character.bind().get_facing());
        let (feet, settings) = (attacker.get_global_position(), self.settings);
        for target in self.bodies_in_reach(&attacker) {
            // A handler of an earlier hit may have ended the swing, or taken either of them away.
            if !(self.window.is_some() && target.is_instance_valid() && target.is_inside_tree()) {
                continue;
            }
            let Some(mut health) = part_of::<RustCharacterHealth>(&target) else { continue };
            let toward = target.get_global_position() - feet;
            let line = [feet, feet + toward].map(|end| end + Vector3::UP * SWING_HEIGHT);
            let id = target.instance_id().to_i64() as u64;
            let strikes =
                |swing: &mut Swing| swing.strikes(id, facing.to_core(), toward.to_core(), &settings);
            if !(is_clear(&character, &target, line, self.wall_mask)
                && self.window.as_mut().is_some_and(strikes))
            {
                continue;
            }
            let let_go = busy::let_go(self);
            if !(health.bind_mut().damage(settings.damage, attacker.to_variant())
                && target.is_instance_valid())
            {
                continue;
            }
            if let Ok(mut pushed) = target.clone().try_cast::<RustCharacterController>() {
                let away = Vector3::new(toward.x, 0.0, toward.z).normalized_or_zero();
                pushed.bind_mut().apply_knockback(away * settings.knockback);
            }
            drop(let_go);
            self.signals().struck().emit(&target);
        }
    }

    /// With physics on its own thread a shape gets its size a tick late, so this is made ahead of the first swing.
    fn fitted_sphere(&mut self) -> Gd<SphereShape3D> {
        let sphere = self.sphere.get_or_insert_with(SphereShape3D::new_gd);
        if sphere.get_radius() != self.settings.reach {
            sphere.set_radius(self.settings.reach);
        }
        sphere.clone()
    }

    fn bodies_in_reach(&mut self, attacker: &Gd<Node3D>) -> Vec<Gd<Node3D>> {
        let Some(mut space) = crate::world::space_of(attacker) else {
            return Vec::new();
        };
        let mut query = PhysicsShapeQueryParameters3D::new_gd();
        query.set_shape(&self.fitted_sphere());
        query.set_transform(
            Transform3D::IDENTITY.translated(attacker.get_global_position() + Vector3::UP * SWING_HEIGHT),
        );
        query.set_collision_mask(self.target_mask);
        let hits = space.intersect_shape_ex(&query).max_results(MOST_SHAPES).done();
        hits.iter_shared()
            .filter_map(|hit| hit.get("collider")?.try_to().ok())
            .filter(|body| body != attacker)
            .collect()
    }
}

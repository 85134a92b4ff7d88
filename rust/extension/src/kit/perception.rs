//! `RustCharacterPerception`, and the noises that all of them hear.

use std::collections::HashMap;

use glam::Vec3;
use godot::classes::Engine;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::actions::StateName;
use rust_character_core::kit::awareness::{Bucket, PerceptionSettings, Stimulus};
use rust_character_core::kit::grid::Grid;
use rust_character_core::with_perception_settings;

use super::{NO_CHARACTER, character_of, is_clear, is_in_game, part_of, plain_settings, position_of};
use crate::busy::Busy;
use crate::controller::RustCharacterController;
use crate::convert::{ToCore, ToEngine};
use crate::discovery::{alive, node_in};
use crate::problems::Problems;
use crate::settings::class_with_settings;
use crate::world::{self, Periodic};

/// Seconds from one look to the next.
const LOOK_INTERVAL: f32 = 0.1;
const HEARING_CELL_METRES: f32 = 8.0;

#[derive(Default)]
struct Targets {
    frame: u64,
    by_group: HashMap<u32, Grid<InstanceId>>,
}

/// Where each living listener is.
struct Listeners(Grid<InstanceId>);

const TARGET_CELL_METRES: f32 = 16.0;

#[derive(Default)]
struct BadNoise(Option<Option<InstanceId>>);

impl Default for Listeners {
    fn default() -> Self {
        Self(Grid::new(HEARING_CELL_METRES))
    }
}

with_perception_settings!(class_with_settings {
    /// A character's eyes and ears. Put it under a `RustCharacterController`.
    ///
    /// Sight, noise and damage fill a bucket, `awareness`. When that overflows it is alarmed, and a
    /// `RustCharacterBrain` goes for the source of the last stimulus. After `grace_time` without any, it drains.
    pub struct RustCharacterPerception(Node, PerceptionSettings) {
        /// It looks for the nodes of this group. Noise from a character that looks for the same group is ignored.
        #[export]
        #[init(val = "player".into())]
        target_group: StringName,
        /// The layers that block its sight.
        #[export(flags_3d_physics)]
        #[init(val = 1)]
        wall_mask: u32,
        /// How full the bucket is, from 0 to 1.
        #[var(get, no_set)]
        awareness: PhantomVar<f32>,

        pub(super) bucket: Bucket,
        /// Where the target was at the last look, if it was in sight.
        pub(super) seen: Option<Vec3>,
        character: Option<Gd<RustCharacterController>>,
        /// Where `Listeners` has it, and in which world.
        ears: Option<Vec3>,
        world: Option<InstanceId>,
        problems: Problems,
    }

    impl {
        /// Emitted whenever `awareness` changes.
        #[signal]
        fn awareness_changed(awareness: f32);
        /// Emitted when the bucket overflows, with the last stimulus. `source` may be null.
        #[signal]
        fn alarmed(position: Vector3, source: Option<Gd<Node>>);

        /// Makes a noise that carries `loudness` metres, through walls too. `source` is who made it, their item, or
        /// null. Returns how many heard it. Call it on the class: `RustCharacterPerception.make_noise(...)`.
        #[func]
        pub fn make_noise(position: Vector3, loudness: f32, source: Variant) -> i32 {
            if !(position.is_finite() && loudness.is_finite() && loudness >= 0.0) {
                let tree = Engine::singleton().get_main_loop().and_then(|tree| tree.try_cast::<SceneTree>().ok());
                let level = tree.and_then(|tree| tree.get_root()?.get_world_3d()).map(|world| world.instance_id());
                if world::with(|BadNoise(reported_in)| reported_in.replace(level)) != Some(level) {
                    godot_warn!("RustCharacterPerception: a noise was ignored. Give it a finite position, and a loudness of 0 or more.");
                }
                return 0;
            }
            let in_earshot: Vec<_> = world::with(|Listeners(grid)| grid.within(position.to_core(), loudness).collect());
            let maker = node_in(&source).map(|node| character_of(&node).map_or(node, Gd::upcast));
            let world = maker.as_ref().and_then(world_of);
            let side = maker.as_ref().and_then(part_of::<Self>).map(|senses| senses.bind().target_group.clone());
            let stimulus = stimulus_from(position, maker.as_ref());
            let mut heard = 0;
            for (id, ears) in in_earshot {
                let Ok(mut listener) = Gd::<Self>::try_from_instance_id(id) else { continue };
                let mut listener = listener.bind_mut();
                let amount = listener.settings.heard(loudness, ears.distance(stimulus.position));
                let is_meant = side.as_ref() != Some(&listener.target_group) && (world.is_none() || world == listener.world);
                if is_meant && amount > 0.0 && listener.ears.is_some() && !listener.is_dead() {
                    listener.fill(amount, stimulus);
                    heard += 1;
                }
            }
            heard
        }

        /// Adds a stimulus of your own. An `amount` of 1 fills the bucket. `source` may be null.
        #[func]
        fn notice(&mut self, position: Vector3, amount: f32, source: Variant) {
            if position.is_finite() && amount >= 0.0 {
                self.fill(amount, stimulus_from(position, node_in(&source).as_ref()));
            } else {
                self.report("`notice` was ignored. Give it a finite position, and an amount of 0 or more.");
            }
        }

        /// Empties the bucket.
        #[func]
        pub fn forget(&mut self) {
            self.seen = None;
            self.change(|bucket, _| *bucket = Bucket::default());
        }

        /// Whether the bucket has overflowed, and not yet run dry.
        #[func]
        fn is_alarmed(&self) -> bool {
            self.bucket.is_alarmed
        }

        /// Whether a target is in sight.
        #[func]
        fn sees_target(&self) -> bool {
            self.seen.is_some()
        }

        /// The source of the last stimulus. Null if it had none, if that was freed, or once the bucket is empty.
        #[func]
        pub fn get_last_source(&self) -> Option<Gd<Node>> {
            Gd::try_from_instance_id(InstanceId::try_from_i64(self.bucket.last?.source? as i64)?).ok()
        }

        /// Where the last stimulus was. Zero once the bucket is empty.
        #[func]
        fn get_last_position(&self) -> Vector3 {
            self.bucket.last.map_or(Vector3::ZERO, |last| last.position.to_engine())
        }

        #[func]
        fn get_awareness(&self) -> f32 {
            self.bucket.level
        }
    }
});

plain_settings!(RustCharacterPerception(Node, PerceptionSettings));

#[godot_api]
impl INode for RustCharacterPerception {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::POST_ENTER_TREE if is_in_game() => self.enter(),
            NodeNotification::EXIT_TREE => {
                world::stop_timer(self.base().instance_id());
                self.listen_at(None);
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
    }
}

#[godot_dyn]
impl Periodic for RustCharacterPerception {
    fn update(&mut self, dt: f32) {
        let Some(character) = alive(&self.character) else { return };
        if self.is_dead() {
            self.listen_at(None);
            return self.forget();
        }
        let feet = character.get_global_position();
        self.listen_at(Some(feet.to_core()));
        let sighting = self.look(&character, feet);
        self.seen = sighting.map(|(_, stimulus)| stimulus.position);
        match sighting {
            Some((rate, stimulus)) => self.fill(rate * dt, stimulus),
            None => self.change(|bucket, settings| bucket.drain(settings, dt)),
        }
    }
}

impl RustCharacterPerception {
    fn enter(&mut self) {
        self.character = character_of(&self.to_gd().upcast());
        let Some(character) = self.character.clone() else { return self.report(NO_CHARACTER) };
        self.world = world_of(&character.clone().upcast());
        self.listen_at(Some(character.get_global_position().to_core()));
        world::start_timer(self.to_gd().into_dyn().upcast(), LOOK_INTERVAL);
    }

    pub(super) fn take_hit(&mut self, attacker: Option<Gd<Node>>) {
        if let Some(position) = attacker.as_ref().and_then(position_of) {
            self.notice(position, 1.0, attacker.to_variant());
        }
    }

    fn is_dead(&self) -> bool {
        alive(&self.character).is_some_and(|character| character.bind().state() == StateName::Dead)
    }

    fn listen_at(&mut self, ears: Option<Vec3>) {
        if ears != self.ears {
            let (id, before) = (self.base().instance_id(), std::mem::replace(&mut self.ears, ears));
            world::with(|Listeners(grid)| grid.shift(id, before, ears));
        }
    }

    /// The target that it sees best, and how fast that fills the bucket.
    fn look(&self, viewer: &Gd<RustCharacterController>, feet: Vector3) -> Option<(f32, Stimulus)> {
        let (settings, is_tracked) = (&self.settings, self.bucket.is_alarmed && self.seen.is_some());
        let (facing, mut targets) = (viewer.bind().get_facing().to_core(), self.targets_near(feet));
        // The nearest are mostly seen best, and a target that cannot beat the best so far needs no ray.
        targets.sort_by(|a, b| {
            a.1.distance_squared(feet.to_core()).total_cmp(&b.1.distance_squared(feet.to_core()))
        });
        let mut best: Option<(f32, Stimulus)> = None;
        for (id, position) in targets {
            let beats = |rate: &f32| best.is_none_or(|(best, _)| *rate > best);
            let rate_if = |crouches| {
                settings.sight_rate(facing, position - feet.to_core(), crouches, is_tracked).filter(beats)
            };
            let target =
                rate_if(false).or(rate_if(true)).and_then(|_| Gd::<Node>::try_from_instance_id(id).ok());
            let Some(target) = target else { continue };
            let body = target.clone().try_cast::<RustCharacterController>().ok();
            let is_game =
                body.as_ref().is_none_or(|body| body != viewer && body.bind().state() != StateName::Dead);
            let crouches = body.is_some_and(|body| body.bind().is_crouching());
            let Some(rate) = rate_if(crouches).filter(|_| is_game && world_of(&target) == self.world) else {
                continue;
            };
            let (eyes, position) = (Vector3::UP * settings.eye_height, position.to_engine());
            if is_clear(
                viewer,
                &target.clone().cast(),
                [feet + eyes, position + eyes * settings.visibility(crouches)],
                self.wall_mask,
            ) {
                best = Some((rate, stimulus_from(position, Some(&target))));
            }
        }
        best
    }

    /// Each group is gathered once in a tick, for all who look for it.
    fn targets_near(&self, feet: Vector3) -> Vec<(InstanceId, Vec3)> {
        let frame = Engine::singleton().get_physics_frames();
        world::with(|targets: &mut Targets| {
            if std::mem::replace(&mut targets.frame, frame) != frame {
                targets.by_group.clear();
            }
            let grid = targets.by_group.entry(self.target_group.hash_u32()).or_insert_with(|| {
                let mut grid = Grid::new(TARGET_CELL_METRES);
                for node in self.base().get_tree().get_nodes_in_group(&self.target_group).iter_shared() {
                    grid.shift(node.instance_id(), None, position_of(&node).map(ToCore::to_core));
                }
                grid
            });
            grid.within(feet.to_core(), self.settings.sight_range).collect()
        })
    }

    fn fill(&mut self, amount: f32, stimulus: Stimulus) {
        let _busy = Busy::new(self);
        if !self.is_dead() && self.change(|bucket, _| bucket.fill(amount, stimulus)) {
            let source = self.get_last_source();
            self.signals().alarmed().emit(stimulus.position.to_engine(), source.as_ref());
        }
    }

    pub(super) fn change<T>(&mut self, run: impl FnOnce(&mut Bucket, &PerceptionSettings) -> T) -> T {
        let _busy = Busy::new(self);
        let before = self.bucket.level;
        let (result, level) = (run(&mut self.bucket, &self.settings), self.bucket.level);
        if level != before {
            self.signals().awareness_changed().emit(level);
        }
        result
    }
}

pub(super) fn stimulus_from(position: Vector3, source: Option<&Gd<Node>>) -> Stimulus {
    Stimulus { position: position.to_core(), source: source.map(|node| node.instance_id().to_i64() as u64) }
}

fn world_of(node: &Gd<Node>) -> Option<InstanceId> {
    Some(node.get_viewport()?.find_world_3d()?.instance_id())
}

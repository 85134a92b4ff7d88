//! `RustCharacterEquipment`: its properties, signals and methods.

mod announce;
mod hotbar;
mod item;
mod player;
mod saving;
mod tick;

use godot::classes::notify::NodeNotification;
use godot::prelude::*;
use rust_character_core::actions::StateName;
use rust_character_core::kit::equipment::{Ammo, Hands, ItemEvent, ItemSettings, Purpose};
use rust_character_core::settings::LARGEST;

use self::item::RustCharacterItem;
use self::player::Player;
use crate::animator::RustCharacterAnimator;
use crate::busy::Busy;
use crate::camera::RustCharacterCamera;
use crate::containers::List;
use crate::controller::RustCharacterController;
use crate::discovery::{alive, children_of_type};
use crate::hooks::ask;
use crate::problems::Problems;

/// A character's hotbar. Put it under a `RustCharacterController`; its `RustCharacterItem` children are the slots.
///
/// The held item is put in the right hand of any rig. A player's character reads the actions below. Any other is
/// worked through `select`, `use_item`, `trigger_held` and `aim_at`.
#[derive(GodotClass)]
#[class(base = Node, init)]
pub struct RustCharacterEquipment {
    /// Hides what the model came with in its hands, such as the sample character's sword.
    #[export]
    #[init(val = true)]
    hide_model_props: bool,

    #[export_group(name = "Input Actions", prefix = "input_")]
    /// The action that uses the held item. A controller that attacks with the same action leaves it to this node.
    #[export]
    #[init(val = "attack".into())]
    input_use: StringName,
    /// The action that reloads. Like each action here, it gets default bindings. An empty name switches it off.
    #[export]
    #[init(val = "reload".into())]
    input_reload: StringName,
    /// The action that selects the next item.
    #[export]
    #[init(val = "next_item".into())]
    input_next_item: StringName,
    /// The actions that select each slot.
    #[export]
    #[init(val = List(["item_1", "item_2", "item_3", "item_4"].into_iter().map(StringName::from).collect()))]
    input_slots: List<StringName>,

    /// While true, the held item is used as often as it can be. For scripted characters.
    #[var(set)]
    trigger_held: bool,

    hands: Hands,
    item: Option<Gd<RustCharacterItem>>,
    /// Whether the children have changed since the hotbar was last put in order.
    is_stale: bool,
    aim_point: Option<Vector3>,
    /// What has happened and is yet to be announced, and the ammunition that was announced last.
    events: Vec<ItemEvent>,
    shown_ammo: Option<Ammo>,
    #[init(val = "equipment".into())]
    speed_modifier: StringName,
    is_flinching: bool,
    player: Player,
    character: Option<Gd<RustCharacterController>>,
    animator: Option<Gd<RustCharacterAnimator>>,
    camera: Option<Gd<RustCharacterCamera>>,
    /// The animator's revision when the model's props were last hidden.
    model_revision: Option<u32>,
    problems: Problems,
    base: Base<Node>,
}

#[godot_api]
impl RustCharacterEquipment {
    /// Emitted when another item is held. It is null when there is none.
    #[signal]
    fn item_changed(item: Option<Gd<RustCharacterItem>>);
    /// Emitted when the held item's ammunition changes, and after `item_changed`.
    #[signal]
    fn ammo_changed(ammo: i64, spare_ammo: i64);
    /// Emitted after each `_use`.
    #[signal]
    fn item_used(item: Gd<RustCharacterItem>);
    /// Emitted when a cast starts. A reload is a cast with the label `Reloading`.
    #[signal]
    fn cast_started(label: GString, duration: f32);
    /// Emitted on each tick of a cast, with the share of it that has passed.
    #[signal]
    fn cast_progressed(share: f32);
    /// Emitted once for each cast. `finished` is false if it was cancelled.
    #[signal]
    fn cast_ended(label: GString, finished: bool);

    /// The items, in the order of their slots.
    #[func]
    fn get_items(&self) -> Array<Gd<RustCharacterItem>> {
        children_of_type::<RustCharacterItem>(&self.to_gd().upcast())
            .filter(|item| !item.is_queued_for_deletion())
            .collect()
    }

    /// The item in the hand, or null.
    #[func]
    fn get_held_item(&mut self) -> Option<Gd<RustCharacterItem>> {
        self.tidy_hotbar();
        alive(&self.item)
    }

    /// Holds the item in a slot, counted from 0. Returns false if there is none, or if the hotbar is locked.
    #[func]
    fn select(&mut self, slot: i64) -> bool {
        let is_locked = self.get_held_item().is_some_and(|item| item.bind().rules().0.locks_hotbar)
            && self.is_using_item();
        let wanted = usize::try_from(slot).ok().and_then(|slot| self.get_items().get(slot));
        let is_held = wanted.is_some() && wanted == alive(&self.item);
        let changes = wanted.is_some() && !is_held && !is_locked;
        if changes {
            self.take_up(wanted);
        }
        is_held || changes
    }

    /// Uses the held item once, or starts its cast. An empty one reloads. Returns whether anything happened.
    #[func]
    fn use_item(&mut self) -> bool {
        let Some(item) = self.get_held_item().filter(|_| !self.is_using_item() && self.is_able()) else {
            return false;
        };
        let (hook, let_go) = (StringName::from("_can_use"), self.base_mut());
        let agrees = !item.has_method(&hook) || ask(&item, &hook, &[]);
        drop(let_go);
        agrees && self.command(Hands::trigger)
    }

    /// Starts to reload. Returns false if that would add nothing.
    #[func]
    fn reload(&mut self) -> bool {
        self.is_able() && self.command(|hands, item, ammo, events| hands.reload(item, ammo, events))
    }

    /// Cancels the cast. Nothing is spent.
    #[func]
    fn cancel_cast(&mut self) {
        self.hands.cancel_cast(&mut self.events);
        self.announce();
    }

    /// Whether a cast is going on, or the last use was less than the item's `use_interval` ago.
    #[func]
    pub fn is_using_item(&self) -> bool {
        self.hands.is_busy()
    }

    /// Aims at a global position, in place of the camera's aim point or straight ahead.
    #[func]
    fn aim_at(&mut self, point: Vector3) {
        if point.is_finite() {
            self.aim_point = Some(point);
        } else {
            self.report("`aim_at` was given NaN or infinity, which it ignored. Look for a division by zero.");
        }
    }

    /// Forgets the point given to `aim_at`.
    #[func]
    fn stop_aiming(&mut self) {
        self.aim_point = None;
    }

    #[func]
    fn set_trigger_held(&mut self, held: bool) {
        self.trigger_held = held;
        self.wake();
    }
}

#[godot_api]
impl INode for RustCharacterEquipment {
    fn on_notification(&mut self, what: NodeNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            NodeNotification::PHYSICS_PROCESS => {
                let dt = self.base().get_physics_process_delta_time() as f32;
                self.tick(dt);
            }
            NodeNotification::POST_ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::CHILD_ORDER_CHANGED => {
                self.is_stale = true;
                self.wake();
            }
            NodeNotification::UNPAUSED | NodeNotification::ENABLED => self.player.ignore_pending_press(),
            _ => {}
        }
    }
}

impl RustCharacterEquipment {
    /// A brain's order.
    pub(super) fn follow_order(&mut self, aim_point: Option<Vector3>, attacks: bool) {
        self.aim_point = aim_point;
        if attacks != self.trigger_held {
            self.set_trigger_held(attacks);
        }
    }

    pub(super) fn take_hit(&mut self) {
        self.hands.take_hit(&mut self.events);
        self.announce();
    }

    pub(super) fn start_cast(
        &mut self,
        item: &Gd<RustCharacterItem>,
        duration: f32,
        label: &GString,
    ) -> bool {
        if !(0.0..=LARGEST).contains(&duration) {
            self.report(format!(
                "the cast \"{label}\" was not started. Give it a duration from 0 to {LARGEST}."
            ));
            return false;
        }
        let purpose = Purpose::Scripted(label.to_string());
        self.get_held_item().as_ref() == Some(item)
            && self.is_able()
            && self.command(|hands, _, _, events| hands.start_cast(purpose, duration, events))
    }

    fn is_able(&self) -> bool {
        alive(&self.character)
            .is_some_and(|character| !matches!(character.bind().state(), StateName::Dodge | StateName::Dead))
    }

    /// Changes the hands and the held item's ammunition, and then announces what happened.
    fn command<T: Default>(
        &mut self,
        run: impl FnOnce(&mut Hands, &ItemSettings, &mut Ammo, &mut Vec<ItemEvent>) -> T,
    ) -> T {
        let Some(mut item) = self.get_held_item() else { return T::default() };
        let (settings, mut ammo) = item.bind().rules();
        let result = run(&mut self.hands, &settings, &mut ammo, &mut self.events);
        if !self.events.is_empty() {
            item.bind_mut().stock = Some(ammo);
            self.wake();
            self.announce();
        }
        result
    }

    fn wake(&mut self) {
        self.base_mut().set_physics_process(true);
    }

    fn report(&mut self, problem: impl Into<String>) {
        let node = self.to_gd().upcast();
        self.problems.report(&node, problem);
    }
}

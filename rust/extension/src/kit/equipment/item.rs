//! `RustCharacterItem`.

use godot::prelude::*;
use godot::register::info::PropertyInfo;
use rust_character_core::animation::post::Grip;
use rust_character_core::animation::rig::Side;
use rust_character_core::kit::equipment::{Ammo, ItemSettings};
use rust_character_core::with_item_settings;

use super::RustCharacterEquipment;
use crate::animator::HeldItem;
use crate::controller::RustCharacterController;
use crate::convert::ToCore;
use crate::discovery::{alive, children_of_type};
use crate::kit::{character_of, plain_settings};
use crate::problems::Problems;
use crate::settings::class_with_settings;

with_item_settings!(class_with_settings {
    /// Something to hold and use. Extend it, write `_use`, and add it under a `RustCharacterEquipment`.
    ///
    /// Model it with its origin in the fist, its barrel along -Z and +Y up. The clips are optional: on a model
    /// that lacks them the item still sits in the hand, and is aimed by IK alone.
    pub struct RustCharacterItem(Node3D, ItemSettings) {
        /// What a HUD calls it.
        #[export]
        title: GString,
        /// What a cast bar calls its use, if `cast_time` is above 0.
        #[export]
        pub(super) cast_label: GString,

        #[export_group(name = "Animation")]
        /// Puts it in the left hand, and makes the right one the off hand.
        #[export]
        left_handed: bool,
        /// The clip that loops on the upper body while it is held.
        #[export]
        hold_clip: StringName,
        /// The clip that plays on the upper body at each use, or stretched over a cast.
        #[export]
        pub(super) use_clip: StringName,
        /// The clip that is stretched over a reload.
        #[export]
        pub(super) reload_clip: StringName,
        /// Turns the chest, arms and head so that the barrel points at the equipment's aim point.
        #[export]
        pub(super) use_look_ik: bool,
        /// A child at the end of the barrel, through which it aims. If empty, it aims through its origin.
        #[export]
        #[var(get)]
        muzzle: Option<Gd<Node3D>>,
        /// A child on which the off hand stays while `use_look_ik` is on.
        #[export]
        #[var(get)]
        off_hand_grip: Option<Gd<Node3D>>,

        /// The uses in its magazine.
        #[var(get, no_set)]
        ammo: PhantomVar<i64>,
        /// The uses that it can reload from.
        #[var(get, no_set)]
        spare_ammo: PhantomVar<i64>,
        /// The equipment that it belongs to: its parent.
        #[var(get, no_set)]
        equipment: PhantomVar<Option<Gd<RustCharacterEquipment>>>,
        /// The character that carries it.
        #[var(get, no_set)]
        character: PhantomVar<Option<Gd<RustCharacterController>>>,

        /// None until it first changes, so that it follows the settings until then.
        pub(super) stock: Option<Ammo>,
        problems: Problems,
    }

    impl {
        #[func]
        fn get_muzzle(&self) -> Option<Gd<Node3D>> {
            alive(&self.muzzle)
        }

        #[func]
        fn get_off_hand_grip(&self) -> Option<Gd<Node3D>> {
            alive(&self.off_hand_grip)
        }

        /// Whether it may be used now. Asked before each use or cast. Without this method it always may.
        #[func(virtual, gd_self)]
        fn can_use(_this: Gd<Self>) -> bool {
            true
        }

        /// Called for each use: at once, or when its cast finishes. The ammunition is already spent.
        #[func(virtual, gd_self, rename = _use)]
        fn use_once(_this: Gd<Self>) {}

        /// Called when a cast from `request_cast` finishes.
        #[func(virtual, gd_self)]
        fn cast_finished(_this: Gd<Self>, _label: GString) {}

        /// Starts a timed cast. Returns false if the item is not held, or during another cast. A hit, a dodge, a change
        /// of item or the equipment's `cancel_cast` cancels it.
        #[func(gd_self)]
        fn request_cast(this: Gd<Self>, duration: f32, label: GString) -> bool {
            let equipment = this.bind().get_equipment();
            equipment.is_some_and(|mut equipment| equipment.bind_mut().start_cast(&this, duration, &label))
        }

        /// Gives it ammunition, and returns how much it took.
        #[func(gd_self)]
        fn add_ammo(mut this: Gd<Self>, count: i64) -> i64 {
            let (settings, mut ammo) = this.bind().rules();
            let taken = ammo.add(count.clamp(0, u32::MAX.into()) as u32, &settings);
            this.bind_mut().stock = Some(ammo);
            let equipment = this.bind().get_equipment();
            equipment.into_iter().for_each(|mut equipment| equipment.bind_mut().announce());
            taken.into()
        }

        #[func]
        fn get_ammo(&self) -> i64 {
            self.rules().1.loaded.into()
        }

        #[func]
        fn get_spare_ammo(&self) -> i64 {
            self.rules().1.spare.into()
        }

        #[func]
        fn get_equipment(&self) -> Option<Gd<RustCharacterEquipment>> {
            self.base().get_parent()?.try_cast().ok()
        }

        #[func]
        fn get_character(&self) -> Option<Gd<RustCharacterController>> {
            character_of(&self.to_gd().upcast())
        }
    }
});

plain_settings!(RustCharacterItem(Node3D, ItemSettings));

#[godot_api]
impl INode3D for RustCharacterItem {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hint_setting(property);
    }
}

impl RustCharacterItem {
    pub(super) fn rules(&self) -> (ItemSettings, Ammo) {
        (self.settings, self.stock.unwrap_or_else(|| Ammo::initial(&self.settings)))
    }

    /// None if it has nothing to show or pose, which spares the animator all work.
    pub(super) fn to_held(&self) -> Option<HeldItem> {
        let node = self.to_gd().upcast::<Node3D>();
        let has_clips =
            [&self.hold_clip, &self.use_clip, &self.reload_clip].iter().any(|clip| !clip.is_empty());
        let shows = has_clips
            || self.use_look_ik
            || children_of_type::<Node3D>(&node.clone().upcast()).next().is_some();
        let [muzzle, off_hand] = [&self.muzzle, &self.off_hand_grip].map(|part| {
            let part = alive(part).filter(|part| part.is_inside_tree() && node.is_inside_tree())?;
            Some(node.to_local(part.get_global_position()).to_core())
        });
        let grip = Grip {
            side: if self.left_handed { Side::Left } else { Side::Right },
            has_clip: false,
            aims: self.use_look_ik,
            muzzle: muzzle.unwrap_or_default(),
            off_hand,
        };
        shows.then(|| HeldItem::new(node, self.hold_clip.to_string(), grip))
    }
}

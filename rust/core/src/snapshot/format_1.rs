//! A snapshot as version 0.1.0 stores it.

use serde::{Deserialize, Serialize};

use super::action::SavedAction;
use super::parts::{SavedFastPath, SavedIntent, SavedJump, SavedMotion};
use super::{Flags, Number, Saved, SavedAbility, Snapshot};
use crate::actions::{ActionId, Running};

#[derive(Serialize, Deserialize)]
pub struct SnapshotV1 {
    motion: SavedMotion,
    jump: SavedJump,
    state: u8,
    action: Option<(String, Number, usize)>,
    waiting_jump: Option<Number>,
    waiting_action: Option<(String, Number)>,
    flinch_left: Number,
    dodge_cooldown: Number,
    flags: Flags<6>,
    intent: SavedIntent,
    gait_phase: u8,
    speed_modifiers: Vec<(String, Number)>,
    abilities: Vec<SavedAbility>,
}

impl Saved for SnapshotV1 {
    const TAG: u8 = Snapshot::TAG;
    const VERSION: u8 = 1;
    type Previous = Self;

    /// It is checked once it has been migrated.
    fn is_possible(&self) -> bool {
        true
    }
}

impl From<SnapshotV1> for Snapshot {
    fn from(old: SnapshotV1) -> Self {
        let [crouched, dead, wants_to_move, airborne, planted, awaits_attack] = old.flags.unpack();
        let action = old.action.map(|(name, Number(elapsed), fired)| {
            SavedAction::of(Running { elapsed, fired, ..Running::of(ActionId(0), planted) }, name)
        });
        Self {
            motion: old.motion,
            jump: old.jump,
            state: old.state,
            action,
            combo: None,
            traversal: None,
            regrab_left: Number(0.0),
            frozen_left: Number(0.0),
            waiting_jump: old.waiting_jump,
            waiting_action: old.waiting_action,
            flinch_left: old.flinch_left,
            dodge_cooldown: old.dodge_cooldown,
            flags: Flags::pack([crouched, dead, wants_to_move, airborne, awaits_attack, false, false]),
            intent: old.intent,
            gait_phase: old.gait_phase,
            speed_modifiers: old.speed_modifiers,
            abilities: old.abilities,
            fast_path: SavedFastPath::Off,
            overlay: None,
        }
    }
}

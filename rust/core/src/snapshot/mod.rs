//! A character as bytes that any later version can load.
//!
//! The stored structs mirror the live ones by hand, so that those are free to change. Nothing stored belongs
//! to one run of the game: actions go by name, and a platform is found again under the feet.

mod action;
mod envelope;
mod format_1;
mod overlay;
mod parts;
mod traversal;
mod values;
mod view;

use serde::{Deserialize, Serialize};

use self::action::SavedAction;
pub use self::envelope::{MAX_BYTES, Refusal, Saved};
pub use self::overlay::{Overlay, SavedLayer};
use self::parts::{SavedFastPath, SavedIntent, SavedJump, SavedMotion, code_in};
pub(crate) use self::parts::{buttons_of, pressing};
use self::traversal::SavedTraversal;
pub use self::values::{Flags, Number, Vector};
pub use self::view::SavedView;
use crate::actions::ActionId;
use crate::actions::StateName::{self, *};
use crate::character::{Character, OpenCombo, Press, Waiting};
use crate::events::Immersion;
use crate::movement::traversal::Traversal;
use crate::movement::{Mode, Motion};
use crate::settings::LARGEST;

const STATES: [StateName; 19] = [
    Idle,
    Move,
    Air,
    Attack,
    Flinch,
    CrouchIdle,
    CrouchMove,
    CrouchAttack,
    CrouchFlinch,
    Dodge,
    Dead,
    Action,
    Mantle,
    Hang,
    Climb,
    Swim,
    Slide,
    Ragdoll,
    GetUp,
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    motion: SavedMotion,
    jump: SavedJump,
    state: u8,
    action: Option<SavedAction>,
    combo: Option<(String, Number)>,
    traversal: Option<SavedTraversal>,
    regrab_left: Number,
    frozen_left: Number,
    waiting_jump: Option<Number>,
    waiting_action: Option<(String, Number)>,
    flinch_left: Number,
    dodge_cooldown: Number,
    flags: Flags<7>,
    pub intent: SavedIntent,
    /// In 256ths of a cycle.
    pub gait_phase: u8,
    pub speed_modifiers: Vec<(String, Number)>,
    pub abilities: Vec<SavedAbility>,
    fast_path: SavedFastPath,
    /// None leaves the animator's as it is.
    pub overlay: Option<Overlay>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedAbility {
    pub name: String,
    pub active: bool,
    /// What its script saved, in the engine's encoding. Empty if nothing.
    pub state: Vec<u8>,
}

impl Snapshot {
    /// The public fields start empty.
    pub fn of(character: &Character, name_of: impl Fn(ActionId) -> String) -> Self {
        let Character {
            ref motion,
            jump,
            air,
            action,
            traversal,
            crouched,
            immersion,
            regrab_left,
            state,
            waiting,
            combo,
            frozen_left,
            flinch_left,
            dodge_cooldown,
            dead,
            wants_to_move,
            airborne,
        } = *character;
        Self {
            motion: SavedMotion::of(motion),
            jump: SavedJump::of(jump, air),
            state: code_in(&STATES, state),
            action: action.map(|running| SavedAction::of(running, name_of(running.id))),
            combo: combo.map(|combo| (name_of(combo.next), Number(combo.seconds_left))),
            traversal: traversal.map(SavedTraversal::of),
            regrab_left: Number(regrab_left),
            frozen_left: Number(frozen_left),
            waiting_jump: waiting.jump.map(Number),
            waiting_action: waiting
                .action
                .map(|(Press::Attack(id) | Press::Dodge(id), waited)| (name_of(id), Number(waited))),
            flinch_left: Number(flinch_left),
            dodge_cooldown: Number(dodge_cooldown),
            flags: Flags::pack([
                crouched,
                dead,
                wants_to_move,
                airborne,
                waiting.has_attack(),
                immersion != Immersion::Dry,
                immersion == Immersion::Submerged,
            ]),
            intent: SavedIntent::default(),
            gait_phase: 0,
            speed_modifiers: Vec::new(),
            abilities: Vec::new(),
            fast_path: SavedFastPath::of(motion),
            overlay: None,
        }
    }

    /// An action that `id_of` does not know is left out.
    pub fn character(&self, mut id_of: impl FnMut(&str) -> Option<ActionId>) -> Character {
        let [crouched, dead, wants_to_move, airborne, awaits_attack, is_wet, is_submerged] =
            self.flags.unpack();
        let (jump, air) = self.jump.restore();
        let press = if awaits_attack { Press::Attack } else { Press::Dodge };
        let waiting = self.waiting_action.as_ref();
        Character {
            motion: self.motion(),
            jump,
            air,
            action: self.action.as_ref().and_then(|action| Some(action.restore(id_of(&action.name)?))),
            combo: self
                .combo
                .as_ref()
                .and_then(|(name, left)| Some(OpenCombo { next: id_of(name)?, seconds_left: left.0 })),
            traversal: self.traversal(),
            immersion: match (is_wet, is_submerged) {
                (_, true) => Immersion::Submerged,
                (true, _) => Immersion::Wet,
                _ => Immersion::Dry,
            },
            regrab_left: self.regrab_left.0,
            frozen_left: self.frozen_left.0,
            crouched,
            state: STATES[usize::from(self.state)],
            waiting: Waiting {
                jump: self.waiting_jump.map(|waited| waited.0),
                action: waiting.and_then(|(name, waited)| Some((press(id_of(name)?), waited.0))),
            },
            flinch_left: self.flinch_left.0,
            dodge_cooldown: self.dodge_cooldown.0,
            dead,
            wants_to_move,
            airborne,
        }
    }

    pub fn motion(&self) -> Motion {
        let mut motion = self.motion.restore();
        self.fast_path.restore(&mut motion);
        if self.traversal().is_some_and(|traversal| traversal.carries_body()) {
            motion.mode = Mode::Floating;
        }
        motion
    }

    pub fn traversal(&self) -> Option<Traversal> {
        self.traversal?.restore()
    }
}

impl Saved for Snapshot {
    const TAG: u8 = b'C';
    const VERSION: u8 = 2;
    type Previous = format_1::SnapshotV1;

    fn is_possible(&self) -> bool {
        self.motion.is_possible()
            && self.jump.is_possible()
            && self.traversal.is_some() == self.traversal().is_some()
            && usize::from(self.state) < STATES.len()
            && self.action.as_ref().is_none_or(SavedAction::is_possible)
            && self.overlay.as_ref().is_none_or(Overlay::is_possible)
            && self.speed_modifiers.iter().all(|(_, factor)| (0.0..=LARGEST).contains(&factor.0))
    }
}

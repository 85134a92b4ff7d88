//! What each input means in each state.

use std::collections::BTreeMap;

use super::state::StateName;
use crate::settings::{Choice, choice};

choice! {
    Input { Move, Sprint, Jump, Attack, Crouch, Dodge }
}

choice! {
    Meaning {
        /// Acts on it, and leaves the state: an action is cancelled.
        Switch,
        /// Acts on it within the state.
        Move,
        Discard,
        /// Remembers a press until a state takes it.
        Buffer,
    }
}

impl Meaning {
    pub fn acts(self) -> bool {
        matches!(self, Self::Switch | Self::Move)
    }
}

/// Changes to the default table.
pub type InputRules = BTreeMap<StateName, BTreeMap<Input, Meaning>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputTable([[Meaning; Input::ALL.len()]; StateName::ALL.len()]);

impl Default for InputTable {
    fn default() -> Self {
        use Meaning::{Buffer as B, Discard as D, Move as M, Switch as S};
        Self([
            // Move, sprint, jump, attack, crouch, dodge.
            [S, M, S, S, S, S], // Idle
            [M, M, S, S, S, S], // Move
            [M, M, B, D, D, D], // Air
            [M, M, D, D, D, D], // Attack
            [M, M, S, B, M, S], // Flinch
            [S, D, S, S, S, S], // CrouchIdle
            [M, D, S, S, S, S], // CrouchMove
            [M, D, D, D, D, D], // CrouchAttack
            [M, D, S, B, M, S], // CrouchFlinch
            [D, D, D, D, D, D], // Dodge
            [D, D, D, D, D, D], // Dead
            [M, M, D, D, D, D], // Action
            [M, M, D, D, D, D], // Mantle
            [M, D, S, D, S, D], // Hang
            [M, M, S, D, S, D], // Climb
            [M, M, M, D, M, D], // Swim
            [M, M, S, D, M, D], // Slide
            [D, D, D, D, D, D], // Ragdoll
            [D, D, D, D, D, D], // GetUp
        ])
    }
}

impl InputTable {
    pub fn with(rules: &InputRules) -> Result<Self, String> {
        let mut table = Self::default();
        for (state, row) in rules {
            for (input, meaning) in row {
                table.set(*state, *input, *meaning)?;
            }
        }
        Ok(table)
    }

    pub fn get(&self, state: StateName, input: Input) -> Meaning {
        self.0[state as usize][input as usize]
    }

    pub fn set(&mut self, state: StateName, input: Input, meaning: Meaning) -> Result<(), String> {
        if state == StateName::Dead && meaning != Meaning::Discard {
            return Err("a dead character takes no input. Call `revive` instead.".into());
        }
        self.0[state as usize][input as usize] = meaning;
        Ok(())
    }

    /// The cells that differ from the default.
    pub fn rules(&self) -> InputRules {
        let (usual, mut rules) = (Self::default(), InputRules::new());
        for &state in StateName::ALL {
            for &input in
                Input::ALL.iter().filter(|input| self.get(state, **input) != usual.get(state, **input))
            {
                rules.entry(state).or_default().insert(input, self.get(state, input));
            }
        }
        rules
    }
}

//! A user's corrections to the analysis. Whatever it leaves out is found or measured.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::roles::{BoneRole, ClipRole, StanceRole, stance_role};
use crate::animation::rig::Facing;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
    /// An empty name leaves the role without a clip.
    pub clips: BTreeMap<ClipRole, String>,
    /// Each gait's own speed, in metres per second with the model's node at a scale of 1.
    pub speeds: BTreeMap<ClipRole, Positive>,
    pub bones: BTreeMap<BoneRole, String>,
    pub jump: JumpTimes,
    pub stances: BTreeMap<String, BTreeMap<StanceRole, String>>,
}

impl Profile {
    /// Every role that is given a clip, those of the user's stances included.
    pub fn named_clips(&self) -> impl Iterator<Item = (String, &str)> {
        let in_stances = self.stances.iter().flat_map(|(stance, clips)| {
            clips.iter().map(move |(part, clip)| (stance_role(stance, &part.0), clip.as_str()))
        });
        self.clips.iter().map(|(role, clip)| (role.0.clone(), clip.as_str())).chain(in_stances)
    }
}

/// Seconds into a clip of one whole jump.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JumpTimes {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub takeoff: Option<Positive>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<Positive>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub landing: Option<Positive>,
}

/// A finite number above zero.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f32", into = "f32")]
pub struct Positive(f32);

impl TryFrom<f32> for Positive {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        if value.is_finite() && value > 0.0 {
            Ok(Self(value))
        } else {
            Err(format!("{value} is not a number above 0"))
        }
    }
}

impl From<Positive> for f32 {
    fn from(value: Positive) -> Self {
        value.0
    }
}

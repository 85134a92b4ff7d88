//! The parts that clips and bones can play, by the names that users write.

use std::f32::consts::TAU;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::animation::math::bearing;
use crate::animation::rig::{Rig, SHORT_NAMES, UPPER_BODY};

pub const STANDING: &str = "standing";
pub const CROUCHED: &str = "crouched";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Walk,
    Run,
    Sprint,
}

impl Pace {
    pub const ALL: [Self; 3] = [Self::Walk, Self::Run, Self::Sprint];

    pub fn name(self) -> &'static str {
        ["walk", "run", "sprint"][self as usize]
    }
}

/// One of eight directions of travel, counted from forward towards the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Heading(usize);

impl Heading {
    const SUFFIXES: [&str; 8] =
        ["", "_forward_left", "_left", "_back_left", "_back", "_back_right", "_right", "_forward_right"];
    const STEP: f32 = TAU / Self::SUFFIXES.len() as f32;
    pub const FORWARD: Self = Self(0);
    pub const BACK: Self = Self(4);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::SUFFIXES.len()).map(Self)
    }

    pub fn nearest(direction: Vec2) -> Self {
        Self((bearing(direction).rem_euclid(TAU) / Self::STEP).round() as usize % Self::SUFFIXES.len())
    }

    pub fn angle(self) -> f32 {
        self.0 as f32 * Self::STEP
    }

    pub fn direction(self) -> Vec2 {
        Vec2::new(self.angle().sin(), self.angle().cos())
    }
}

/// What a stance's roles begin with.
fn prefix(stance: &str) -> String {
    match stance {
        STANDING => String::new(),
        CROUCHED => "crouch_".to_owned(),
        _ => format!("{stance}_"),
    }
}

pub fn stance_role(stance: &str, part: &str) -> String {
    prefix(stance) + part
}

pub fn gait_role(stance: &str, pace: Pace, heading: Heading) -> String {
    prefix(stance) + pace.name() + Heading::SUFFIXES[heading.0]
}

pub const ACTION_ROLES: [&str; 6] = ["attack", "slash", "punch", "kick", "dodge", "hit"];
/// The dodges of a character that does not turn.
pub const DODGE_ROLES: [&str; 3] = ["dodge_back", "dodge_left", "dodge_right"];
pub const TRAVERSAL_ROLES: [&str; 9] =
    ["mantle", "vault", "hang", "climb", "swim", "swim_idle", "slide", "get_up_back", "get_up_front"];
const STATE_ROLES: [&str; 4] = ["jump", "fall", "land", "death"];

fn is_stance_part(name: &str) -> bool {
    let is_gait =
        |pace: &Pace| name.strip_prefix(pace.name()).is_some_and(|rest| Heading::SUFFIXES.contains(&rest));
    name == "idle" || Pace::ALL.iter().any(is_gait)
}

/// Declares a name that is checked as it is read, so that a wrong one is reported with its line.
macro_rules! checked_name {
    ($(#[$doc:meta])* $name:ident, $is_valid:expr, $choices:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String", into = "String")]
        pub struct $name(pub(super) String);

        impl TryFrom<String> for $name {
            type Error = String;

            fn try_from(name: String) -> Result<Self, String> {
                let is_valid: fn(&str) -> bool = $is_valid;
                if is_valid(&name) { Ok(Self(name)) } else { Err(format!("\"{name}\" is not a role; use {}", $choices)) }
            }
        }

        impl From<$name> for String {
            fn from(name: $name) -> Self {
                name.0
            }
        }
    };
}

const STANCE_CHOICES: &str =
    "idle, or walk, run or sprint with or without a direction (walk_left, run_back_right)";

checked_name!(
    /// A role within one stance.
    StanceRole,
    is_stance_part,
    STANCE_CHOICES
);

checked_name!(
    /// Any role but those of the user's own stances.
    ClipRole,
    |name| {
        is_stance_part(name.strip_prefix(&prefix(CROUCHED)).unwrap_or(name))
            || ACTION_ROLES.contains(&name)
            || DODGE_ROLES.contains(&name)
            || TRAVERSAL_ROLES.contains(&name)
            || STATE_ROLES.contains(&name)
    },
    format!(
        "{}, {}, {STANCE_CHOICES}, or those after crouch_",
        STATE_ROLES.join(", "),
        [&ACTION_ROLES[..], &DODGE_ROLES, &TRAVERSAL_ROLES].concat().join(", ")
    )
);

impl ClipRole {
    /// The roles that most models have a clip for.
    pub fn usual() -> Vec<String> {
        let gaits = ["idle", "walk", "run", "sprint", "crouch_idle", "crouch_walk"];
        gaits.into_iter().chain(STATE_ROLES).chain(ACTION_ROLES).map(String::from).collect()
    }
}

/// A part of the rig that a user can name, by its name in the bone map.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BoneRole(pub(super) String);

impl TryFrom<String> for BoneRole {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let full = SHORT_NAMES.iter().find(|(short, _)| *short == name).map_or(&*name, |(_, full)| full);
        Rig::role_names().into_iter().find(|role| role == full).map(Self).ok_or_else(|| {
            format!("\"{name}\" is not a role; use {UPPER_BODY}, or a bone of SkeletonProfileHumanoid such as Hips or LeftFoot")
        })
    }
}

impl From<BoneRole> for String {
    fn from(role: BoneRole) -> Self {
        role.0
    }
}

impl BoneRole {
    pub fn upper_body() -> Self {
        Self(UPPER_BODY.to_owned())
    }
}

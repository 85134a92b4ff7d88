//! Sight and noise fill a bucket. When it overflows, its owner is alarmed.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::is_in_wedge;
use crate::settings::settings_struct;

/// At the limit of its range, sight fills the bucket at this share of `sight_gain`.
const FAINTEST_SIGHT: f32 = 0.25;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_perception_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            ["Sight"]
            /// How far it sees.
            sight_range: f32 = 11.0, 0.0 to 50.0 "m";
            /// How wide it sees. Once alarmed, it keeps track of a target in sight all the way round.
            sight_degrees: f32 = 110.0, 0.0 to 360.0 "°";
            /// The height of its eyes, and of the point that it looks for on a standing target.
            eye_height: f32 = 1.5, 0.0 to 4.0 "m";
            /// The buckets that a target fills in a second from close by. Far away it is a quarter of this.
            sight_gain: f32 = 2.5, 0.0 to 10.0 "/s";
            /// A crouching target has this share of its height, and fills the bucket at this share of the rate.
            crouch_visibility: f32 = 0.5, 0.0 to 1.0 "";
            ["Hearing"]
            /// The share of the bucket that a noise fills for each metre that it would carry further.
            hearing_gain: f32 = 0.15, 0.0 to 1.0 "/m";
            ["Calming Down"]
            /// How long the bucket keeps its level after the last stimulus.
            grace_time: f32 = 2.0, 0.0 to 20.0 "s";
            /// The share of the bucket that drains in each second after that.
            drain_rate: f32 = 0.3, 0.0 to 5.0 "/s";
        }
    };
}

with_perception_settings!(settings_struct { PerceptionSettings });

impl PerceptionSettings {
    /// How fast a target along `toward` fills the bucket, if nothing is in the way. None if it is out of view.
    pub fn sight_rate(&self, facing: Vec3, toward: Vec3, crouches: bool, is_tracked: bool) -> Option<f32> {
        let distance = toward.length();
        let in_view =
            distance < self.sight_range && (is_tracked || is_in_wedge(facing, toward, self.sight_degrees));
        let clarity = 1.0 - (1.0 - FAINTEST_SIGHT) * distance / self.sight_range;
        in_view.then(|| self.sight_gain * clarity * self.visibility(crouches))
    }

    pub fn visibility(&self, crouches: bool) -> f32 {
        if crouches { self.crouch_visibility } else { 1.0 }
    }

    /// `loudness` is the distance that the noise carries.
    pub fn heard(&self, loudness: f32, distance: f32) -> f32 {
        (loudness - distance).max(0.0) * self.hearing_gain
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stimulus {
    pub position: Vec3,
    /// An engine's id means nothing in another run, so it is not saved.
    #[serde(skip)]
    pub source: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    /// From 0 to 1.
    pub level: f32,
    /// From an overflow until it is empty again.
    pub is_alarmed: bool,
    pub last: Option<Stimulus>,
    quiet_for: f32,
}

impl Bucket {
    pub(super) fn is_valid(&self) -> bool {
        (0.0..=1.0).contains(&self.level)
            && self.quiet_for >= 0.0
            && self.last.is_none_or(|last| last.position.is_finite())
    }

    /// Returns whether this raised the alarm.
    pub fn fill(&mut self, amount: f32, stimulus: Stimulus) -> bool {
        if amount <= 0.0 {
            return false;
        }
        let was_alarmed = self.is_alarmed;
        let level = (self.level + amount).min(1.0);
        *self = Self { level, is_alarmed: was_alarmed || level == 1.0, last: Some(stimulus), quiet_for: 0.0 };
        self.is_alarmed && !was_alarmed
    }

    pub fn drain(&mut self, settings: &PerceptionSettings, dt: f32) {
        self.quiet_for += dt;
        self.level -= settings.drain_rate * (self.quiet_for - settings.grace_time).clamp(0.0, dt);
        if self.level <= 0.0 {
            *self = Self::default();
        }
    }
}

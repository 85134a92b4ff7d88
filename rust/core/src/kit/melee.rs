//! A swing, which hurts each target once.

use glam::Vec3;

use super::is_in_wedge;
use crate::settings::settings_struct;

/// Calls `$then! { $extra, the list }`. The comments are the F1 help.
#[macro_export]
macro_rules! with_melee_settings {
    ($then:ident $extra:tt) => {
        $then! { $extra
            /// The health that a hit takes.
            damage: f32 = 20.0, 0.0 to 200.0 "";
            /// How far it reaches, from the middle of the attacker to the surface of the target.
            reach: f32 = 1.2, 0.01 to 5.0 "m";
            /// How wide it sweeps.
            arc_degrees: f32 = 140.0, 0.0 to 360.0 "°";
            /// The speed at which a hit pushes a character away.
            knockback: f32 = 3.0, 0.0 to 20.0 "m/s";
        }
    };
}

with_melee_settings!(settings_struct { MeleeSettings });

/// It exists while the hit window is open.
#[derive(Clone, Debug, Default)]
pub struct Swing {
    struck: Vec<u64>,
}

impl Swing {
    /// Whether a target in reach, which lies along `toward`, is struck now.
    pub fn strikes(&mut self, target: u64, facing: Vec3, toward: Vec3, settings: &MeleeSettings) -> bool {
        let strikes = !self.struck.contains(&target) && is_in_wedge(facing, toward, settings.arc_degrees);
        self.struck.extend(strikes.then_some(target));
        strikes
    }
}

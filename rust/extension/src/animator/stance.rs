//! `RustCharacterStance`.

use godot::prelude::*;

use crate::containers::Map;

/// Another way to stand and move, such as with a sword drawn or a limp.
///
/// Add it to a `RustCharacterAnimator`'s `stances`, and set the animator's `stance` to its name. What it leaves empty is
/// played as in `standing`.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct RustCharacterStance {
    /// What scripts call it.
    #[export]
    pub name: StringName,
    /// The clip for standing still.
    #[export]
    idle_clip: StringName,
    /// The clip for walking ahead.
    #[export]
    walk_clip: StringName,
    /// The clip for running ahead.
    #[export]
    run_clip: StringName,
    /// Further clips by role, such as `{"walk_left": "Sword_Strafe_L", "sprint": "Sword_Charge"}`.
    #[export]
    clip_names: Map,
    base: Base<Resource>,
}

impl RustCharacterStance {
    /// By role.
    pub fn clips(&self) -> VarDictionary {
        let mut clips = self.clip_names.0.duplicate_shallow();
        let usual = [("idle", &self.idle_clip), ("walk", &self.walk_clip), ("run", &self.run_clip)];
        usual.into_iter().filter(|(_, clip)| !clip.is_empty()).for_each(|(role, clip)| clips.set(role, clip));
        clips
    }
}

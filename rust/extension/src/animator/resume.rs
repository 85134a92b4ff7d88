//! Cuts to the middle of a movement, for a character that was loaded.

use rust_character_core::animation::Playback;

use super::RustCharacterAnimator;

/// Time is skipped in this many parts, since a change of state takes a frame to start and another to fade.
const PARTS: u8 = 4;
/// Seconds in which the gait and the stance reach their blend.
const SETTLING_TIME: f32 = 1.0;

impl RustCharacterAnimator {
    pub fn gait_phase(&self) -> f32 {
        self.live.borrow().playback.gait.phase
    }

    /// Forgets what was playing, and is at once in the gait for the velocity and the stance last given.
    pub fn start_afresh(&mut self) {
        self.refresh();
        self.live.borrow_mut().follow(&self.link);
        (self.live.borrow_mut().playback, self.step) = (Playback::default(), None);
        self.skip(SETTLING_TIME);
        self.live.borrow_mut().playback.crossfade = Default::default();
    }

    /// Plays on in silence.
    pub fn skip(&mut self, seconds: f32) {
        let Some(setup) = &self.setup else { return };
        for dt in [0.0].into_iter().chain([seconds / f32::from(PARTS); PARTS as usize]) {
            self.live.borrow_mut().advance_playback(setup, dt);
        }
    }

    /// Poses the model now, `action_time` seconds into the action that was just started.
    pub fn resume(&mut self, gait_phase: f32, action_time: f32) {
        self.wake();
        if let Some(setup) = &self.setup {
            let playback = &mut self.live.borrow_mut().playback;
            playback.gait.resume_at(&setup.stances()[playback.stance], gait_phase);
            for _ in 0..PARTS {
                playback.upper_body.advance(action_time / f32::from(PARTS));
                playback.full_body.advance(action_time / f32::from(PARTS));
            }
        }
        if let Some(stage) = &mut self.stage {
            stage.stop_tree();
        }
        self.pose(0.0, None);
    }
}

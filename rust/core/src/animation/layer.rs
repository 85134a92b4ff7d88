//! A layer that plays one action at a time over what lies beneath it.

use serde::{Deserialize, Serialize};

/// How an action plays.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ActionPlayback {
    /// Whether the legs carry on with what they were doing.
    pub upper_body: bool,
    /// In seconds.
    pub fade_in: f32,
    pub fade_out: f32,
    /// 1 is the clip's own speed.
    pub speed: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    /// The index of the model's clip.
    pub clip: usize,
    /// In the clip's own seconds.
    pub(super) time: f32,
    /// Goes up each time that the slot starts a clip.
    pub starts: u8,
    length: f32,
    speed: f32,
    /// How many frames it has played for, as far as a byte counts.
    frames: u8,
}

impl Slot {
    pub fn is_used(&self) -> bool {
        self.speed > 0.0
    }

    /// A clip's first frame shows its very start, so that a key there fires. It catches up on the next.
    pub fn shown_time(&self) -> f32 {
        if self.frames > 1 { self.time } else { 0.0 }
    }
}

/// It has two slots, so that one action can fade into the next.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub slots: [Slot; 2],
    /// The weight of the second slot against the first.
    pub mix: f32,
    pub weight: f32,
    pub upper_body: bool,
    current: usize,
    is_playing: bool,
    fade_in: f32,
    fade_out: f32,
}

fn fade(value: f32, target: f32, seconds: f32, dt: f32) -> f32 {
    if seconds > 0.0 { super::easing::move_toward(value, target, dt / seconds) } else { target }
}

impl Layer {
    /// False from the moment that it is stopped, though it may still be fading out.
    pub fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub fn shows(&self) -> bool {
        self.is_playing || self.weight > 0.0
    }

    /// The slot that was started last.
    pub fn current(&self) -> &Slot {
        &self.slots[self.current]
    }

    pub fn play(&mut self, clip: usize, length: f32, playback: ActionPlayback) {
        // The new clip takes the slot that shows least.
        self.current = usize::from(self.mix < 0.5);
        if self.weight == 0.0 {
            self.mix = self.current as f32;
            self.upper_body = playback.upper_body;
        }
        let slot = &mut self.slots[self.current];
        *slot = Slot {
            clip,
            time: 0.0,
            starts: slot.starts.wrapping_add(1),
            length,
            speed: playback.speed,
            frames: 0,
        };
        // A short clip must have time to show.
        let longest_fade = length / playback.speed / 2.0;
        self.fade_in = playback.fade_in.min(longest_fade);
        self.fade_out = playback.fade_out.min(longest_fade);
        self.is_playing = true;
    }

    pub fn stop(&mut self) {
        self.is_playing = false;
    }

    pub fn stop_within(&mut self, seconds: f32) {
        self.fade_out = self.fade_out.min(seconds);
        self.stop();
    }

    pub fn advance(&mut self, dt: f32) {
        if !self.shows() {
            return;
        }
        for slot in &mut self.slots {
            slot.time = (slot.time + slot.speed * dt).min(slot.length);
            slot.frames = slot.frames.saturating_add(1);
        }
        let slot = self.slots[self.current];
        let remaining = (slot.length - slot.time) / slot.speed;
        self.is_playing &= remaining > 0.0;
        self.mix = fade(self.mix, self.current as f32, self.fade_in, dt);
        self.weight = if self.is_playing && remaining >= self.fade_out {
            fade(self.weight, 1.0, self.fade_in, dt)
        } else {
            fade(self.weight, 0.0, self.fade_out, dt)
        };
    }
}

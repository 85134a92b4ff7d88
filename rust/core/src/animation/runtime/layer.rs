//! Clips that play over locomotion, each on the joints of its mask.

use std::ops::Range;

use super::blend::{Origin, Sample, Slot};
use super::clip::ClipId;
use super::set::AnimSet;
use crate::animation::math::move_toward;
use crate::animation::rig::Mask;

/// How a layer plays its clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// In seconds.
    pub fade_in: f32,
    pub fade_out: f32,
    /// 1 is the clip's own speed. It must be above 0.
    pub speed: f32,
    pub repeats: bool,
}

impl Playback {
    pub const fn once(fade_in: f32, fade_out: f32) -> Self {
        Self { fade_in, fade_out, speed: 1.0, repeats: false }
    }
}

#[derive(Debug, Clone)]
pub struct Layer {
    pub clip: ClipId,
    pub playback: Playback,
    /// In seconds of play.
    pub elapsed: f32,
    /// The stretch of play that a simulation's last tick covered. While there is one, `elapsed` stays within it.
    pub tick: Option<Range<f32>>,
    slot: Slot,
    mask: Mask,
    length: f32,
    weight: f32,
    /// Where it was stopped, or ended.
    end: Option<f32>,
    /// How far its keys have fired. None once they are all done.
    keyed: Option<f32>,
}

/// What one layer played in a frame.
pub struct Played<'a> {
    pub layer: &'a Layer,
    /// In the clip's own seconds.
    pub span: Range<f64>,
    pub is_interrupted: bool,
}

fn fade(weight: f32, target: f32, seconds: f32, dt: f32) -> f32 {
    if seconds > 0.0 { move_toward(weight, target, dt / seconds) } else { target }
}

impl Layer {
    /// Goes to a moment at once, with the weight that it has there, and fires no key on the way.
    pub fn seek(&mut self, elapsed: f32) {
        (self.elapsed, self.keyed) = (elapsed, Some(elapsed));
        let Playback { fade_in, fade_out, .. } = self.playback;
        self.weight = fade(0.0, 1.0, fade_in, elapsed).min(fade(0.0, 1.0, fade_out, self.remaining()));
    }

    pub fn covers_legs(&self) -> bool {
        self.mask.covers_legs
    }

    fn succeeds(&self, other: &Self) -> bool {
        self.slot == other.slot && self.mask == other.mask
    }

    fn has_faded_in(&self) -> bool {
        self.end.map_or(self.elapsed, |end| end.min(self.elapsed)) >= self.playback.fade_in
    }

    /// In seconds of play.
    fn remaining(&self) -> f32 {
        if self.playback.repeats {
            f32::MAX
        } else {
            (self.length / self.playback.speed - self.elapsed).max(0.0)
        }
    }

    fn clip_time(&self, elapsed: f32) -> f64 {
        // Rounding must not leave it short of a key at the very end.
        let is_over = !self.playback.repeats && elapsed >= self.length / self.playback.speed;
        f64::from(if is_over { self.length } else { elapsed * self.playback.speed })
    }

    /// One that `is_replaced` keeps its weight under its successor, so that locomotion does not show between them.
    fn advance(&mut self, is_muted: bool, is_replaced: bool, dt: f32) {
        let (before, Playback { fade_in, fade_out, .. }) = (self.elapsed, self.playback);
        self.elapsed += dt;
        if let Some(tick) = self.tick.as_ref().filter(|_| self.end.is_none()) {
            self.elapsed = self.elapsed.min(tick.end).max(tick.start).max(before);
        }
        self.end = self.end.or((self.remaining() == 0.0).then_some(self.elapsed));
        if self.end.is_none() && !is_muted {
            let faded_in = fade(self.weight, 1.0, fade_in, self.elapsed - before);
            self.weight = faded_in.min(fade(0.0, 1.0, fade_out, self.remaining()));
        } else if !is_replaced {
            self.weight = fade(self.weight, 0.0, fade_out, dt);
        }
    }
}

/// From the lowest up: by slot, and then by age.
#[derive(Debug, Clone, Default)]
pub struct Layers(Vec<Layer>);

impl Layers {
    pub fn play(
        &mut self,
        set: &AnimSet,
        slot: Slot,
        clip: ClipId,
        mask: &Mask,
        mut playback: Playback,
    ) -> &mut Layer {
        self.stop(slot, f32::MAX);
        let length = set.clip(clip).length;
        if !playback.repeats {
            // A short clip must have time to show.
            let longest = length / playback.speed / 2.0;
            (playback.fade_in, playback.fade_out) =
                (playback.fade_in.min(longest), playback.fade_out.min(longest));
        }
        // One that never played has nothing to fade out or to fire.
        self.0.retain(|layer| layer.slot != slot || layer.end != Some(0.0));
        let (index, mask) = (self.0.partition_point(|layer| layer.slot <= slot), mask.clone());
        let (elapsed, tick, weight, end) = Default::default();
        self.0.insert(
            index,
            Layer { clip, playback, elapsed, tick, slot, mask, length, weight, end, keyed: Some(0.0) },
        );
        &mut self.0[index]
    }

    /// What plays in the slot is gone within `seconds`, or else by its own fade.
    pub fn stop(&mut self, slot: Slot, seconds: f32) {
        for layer in self.0.iter_mut().filter(|layer| layer.slot == slot) {
            layer.playback.fade_out = layer.playback.fade_out.min(seconds);
            // What the simulation has already been through counts as played.
            let simulated = layer.tick.as_ref().map_or(0.0, |tick| tick.end);
            layer.end.get_or_insert(layer.elapsed.max(simulated));
        }
    }

    /// Drops the layers of these slots with no fade.
    pub fn clear(&mut self, slots: &[Slot]) {
        self.0.retain(|layer| !slots.contains(&layer.slot));
    }

    pub fn is_playing(&self, slot: Slot) -> bool {
        self.0.iter().any(|layer| layer.slot == slot && layer.end.is_none())
    }

    pub fn playing(&mut self, slot: Slot) -> Option<&mut Layer> {
        self.0.iter_mut().find(|layer| layer.slot == slot && layer.end.is_none())
    }

    /// The weight that the layers leave to locomotion on the legs, and that actions leave to the arms.
    pub fn free_limbs(&self) -> [f32; 2] {
        self.0.iter().fold([1.0; 2], |[legs, arms], layer| {
            let left = |covers: bool| if covers { 1.0 - layer.weight } else { 1.0 };
            [legs * left(layer.mask.covers_legs), arms * left(layer.slot == Slot::Action)]
        })
    }

    /// While they are muted, all fade out and fire no key.
    pub fn advance(&mut self, is_muted: bool, dt: f32, mut on_played: impl FnMut(Played)) {
        for index in 0..self.0.len() {
            let [layer, above @ ..] = &mut self.0[index..] else { break };
            let is_replaced =
                !is_muted && above.iter().any(|next| next.succeeds(layer) && next.end.is_none());
            layer.advance(is_muted, is_replaced, dt);
            let until = layer.end.unwrap_or(layer.elapsed);
            let from = std::mem::replace(&mut layer.keyed, layer.end.is_none().then_some(until));
            if let Some(from) = from.filter(|_| !is_muted || layer.end.is_some()) {
                let span = layer.clip_time(from)..layer.clip_time(until);
                let is_interrupted = layer.end.is_some() && span.end < layer.length.into();
                on_played(Played { layer, span, is_interrupted });
            }
        }
        for index in 0..self.0.len() {
            let [layer, above @ ..] = &mut self.0[index..] else { break };
            if above.iter().any(|next| next.succeeds(layer) && next.has_faded_in()) {
                layer.weight = 0.0;
            }
        }
        self.0.retain(|layer| layer.end.is_none() || layer.weight > 0.0);
    }

    pub fn add_samples(&self, samples: &mut Vec<Sample>) {
        samples.extend(self.0.iter().filter(|layer| layer.weight > 0.0).map(|layer| {
            let time = layer.clip_time(layer.elapsed);
            Sample {
                clip: layer.clip,
                time: if layer.playback.repeats { time % f64::from(layer.length) } else { time },
                rate: layer.playback.speed,
                weight: layer.weight,
                leads: layer.end.is_none(),
                origin: Origin::Layer(layer.slot, layer.mask.clone()),
            }
        }));
    }
}

//! Clips that play over locomotion, each on the joints of its mask.

use std::ops::Range;

use super::blend::{Origin, Sample, Slot};
use super::clip::ClipId;
use super::layer_effects::Pin;
use super::set::AnimSet;
use crate::animation::math::move_toward;
use crate::animation::rig::Mask;

/// A loop's time is kept below this many laps, where it is still precise.
const MOST_LAPS: f32 = 64.0;

/// What a layer does at the end of its clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Ending {
    /// It has faded out by then.
    FadeOut,
    /// It keeps its last pose until it is stopped, or until it has played for this many seconds.
    Hold(f32),
    Repeat,
}

/// How a layer plays its clip.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Playback {
    /// In seconds.
    pub fade_in: f32,
    pub fade_out: f32,
    /// 1 is the clip's own speed. It must be above 0.
    pub speed: f32,
    pub ending: Ending,
    /// It adds its motion to the pose beneath it.
    pub is_additive: bool,
    /// Its joints point as in the clip, however the body that carries them sways.
    pub is_steady: bool,
    /// The travel that was taken out of the clip moves the model.
    pub keeps_travel: bool,
}

impl Default for Playback {
    fn default() -> Self {
        Self::once(0.0, 0.0)
    }
}

impl Playback {
    pub const fn once(fade_in: f32, fade_out: f32) -> Self {
        Self {
            fade_in,
            fade_out,
            speed: 1.0,
            ending: Ending::FadeOut,
            is_additive: false,
            is_steady: false,
            keeps_travel: false,
        }
    }

    pub fn repeats(&self) -> bool {
        self.ending == Ending::Repeat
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
    /// A script's factors on its weight and its speed. They may change at any time, and be 0.
    pub strength: f32,
    pub rate: f32,
    pub(super) pin: Option<Pin>,
    slot: Slot,
    mask: Mask,
    length: f32,
    weight: f32,
    /// Seconds for which it has faded in.
    age: f32,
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
        (self.elapsed, self.age, self.keyed) = (elapsed, elapsed, Some(elapsed));
        let Playback { fade_in, fade_out, .. } = self.playback;
        self.weight = fade(0.0, 1.0, fade_in, elapsed).min(fade(0.0, 1.0, fade_out, self.remaining()));
    }

    /// For a new layer: it fades in from this moment of its play.
    pub fn start_at(&mut self, elapsed: f32) {
        (self.elapsed, self.keyed) = (elapsed, Some(elapsed));
    }

    /// From now on its time is set from outside. Keys that it passes on the way forward fire.
    pub(super) fn drive_to(&mut self, elapsed: f32) {
        let is_driven = std::mem::replace(&mut self.rate, 0.0) == 0.0;
        self.keyed = self.keyed.map(|keyed| if is_driven { keyed.min(elapsed) } else { elapsed });
        self.elapsed = elapsed;
    }

    /// Ends its fade-in at once.
    pub fn show_fully(&mut self) {
        (self.age, self.weight) =
            (self.playback.fade_in, fade(0.0, 1.0, self.playback.fade_out, self.remaining()));
    }

    pub fn covers_legs(&self) -> bool {
        self.mask.covers_legs && !self.playback.is_additive
    }

    pub fn sample(&self) -> Sample {
        let time = self.clip_time(self.elapsed);
        Sample {
            clip: self.clip,
            time: if self.playback.repeats() { time % f64::from(self.length) } else { time },
            rate: self.playback.speed * self.rate,
            weight: self.weight * self.strength,
            leads: self.end.is_none(),
            origin: Origin::Layer(self.slot, self.mask.clone()),
        }
    }

    /// How much of a joint it takes from what is beneath it.
    pub(super) fn cover(&self, joint: usize) -> f32 {
        if self.playback.is_additive { 0.0 } else { self.weight * self.strength * self.mask.weights[joint] }
    }

    fn succeeds(&self, other: &Self) -> bool {
        self.slot == other.slot
            && self.mask == other.mask
            && self.strength == 1.0
            && !self.playback.is_additive
    }

    fn has_faded_in(&self) -> bool {
        self.age >= self.playback.fade_in
    }

    /// In seconds of play.
    fn remaining(&self) -> f32 {
        if self.playback.ending != Ending::FadeOut {
            f32::MAX
        } else {
            (self.length / self.playback.speed - self.elapsed).max(0.0)
        }
    }

    fn clip_time(&self, elapsed: f32) -> f64 {
        // Rounding must not leave it short of a key at the very end.
        let is_over = !self.playback.repeats() && elapsed >= self.length / self.playback.speed;
        f64::from(if is_over { self.length } else { elapsed * self.playback.speed })
    }

    /// One that `is_replaced` keeps its weight under its successor, so that locomotion does not show between them.
    fn advance(&mut self, is_muted: bool, is_replaced: bool, dt: f32) {
        let Playback { fade_in, fade_out, speed, .. } = self.playback;
        let laps = MOST_LAPS * self.length / speed;
        if self.playback.repeats() && self.tick.is_none() && self.end.is_none() && self.elapsed > laps {
            (self.elapsed, self.keyed) = (self.elapsed - laps, self.keyed.map(|keyed| keyed - laps));
        }
        let (before, mut played) = (self.elapsed, dt);
        self.elapsed += dt * self.rate;
        if let Some(tick) = self.tick.as_ref().filter(|_| self.end.is_none()) {
            self.elapsed = self.elapsed.min(tick.end).max(tick.start).max(before);
            played = self.elapsed - before;
        }
        self.age += if self.end.is_none() && !is_muted { played } else { 0.0 };
        let is_overdue = matches!(self.playback.ending, Ending::Hold(seconds) if self.elapsed > seconds);
        self.end = self.end.or((is_overdue || self.remaining() == 0.0).then_some(self.elapsed));
        if self.end.is_none() && !is_muted {
            let faded_in = fade(self.weight, 1.0, fade_in, played);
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
        if playback.ending == Ending::FadeOut {
            // A short clip must have time to show.
            let longest = length / playback.speed / 2.0;
            (playback.fade_in, playback.fade_out) =
                (playback.fade_in.min(longest), playback.fade_out.min(longest));
        }
        // One that never played has nothing to fade out or to fire.
        self.0.retain(|layer| layer.slot != slot || layer.end != Some(0.0) || layer.weight > 0.0);
        let (index, mask) = (self.0.partition_point(|layer| layer.slot <= slot), mask.clone());
        let (elapsed, tick, weight, age, end) = Default::default();
        self.0.insert(
            index,
            Layer {
                clip,
                playback,
                elapsed,
                tick,
                strength: 1.0,
                rate: 1.0,
                pin: None,
                slot,
                mask,
                length,
                weight,
                age,
                end,
                keyed: Some(0.0),
            },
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

    /// The weight that the layers leave to locomotion on the legs.
    pub fn free_legs(&self) -> f32 {
        self.0
            .iter()
            .filter(|layer| layer.covers_legs())
            .map(|layer| 1.0 - layer.weight * layer.strength)
            .product()
    }

    /// The weight that actions and scripts' layers leave to an item on a joint.
    pub fn left_to_item(&self, joint: usize) -> f32 {
        let takes_arms =
            |layer: &&Layer| matches!(layer.slot, Slot::Script(_) | Slot::Traversal | Slot::Action);
        self.0.iter().filter(takes_arms).map(|layer| 1.0 - layer.cover(joint)).product()
    }

    /// How much of a joint the layers of a slot show, under all that is above them.
    pub(super) fn share_of(&self, slot: Slot, joint: usize) -> f32 {
        let uncovered = |is_above: bool| -> f32 {
            let layers =
                self.0.iter().filter(|layer| if is_above { layer.slot > slot } else { layer.slot == slot });
            layers.map(|layer| 1.0 - layer.cover(joint)).product()
        };
        (1.0 - uncovered(false)) * uncovered(true)
    }

    pub(super) fn all(&self) -> &[Layer] {
        &self.0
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
        let blends = |layer: &&Layer| layer.weight * layer.strength > 0.0 && !layer.playback.is_additive;
        samples.extend(self.0.iter().filter(blends).map(Layer::sample));
    }
}

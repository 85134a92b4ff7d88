//! The layers that scripts play, by name. They outlast a change of model.

use rust_character_core::animation::runtime::{AnimState, Ending, Playback};
use rust_character_core::snapshot::{Number, Overlay, SavedLayer};

use super::instance::ModelInstance;

struct ScriptLayer {
    spec: SavedLayer,
    /// Its place in the animation's state. None while there is no model.
    place: Option<u32>,
}

#[derive(Default)]
pub struct ScriptLayers {
    /// From the lowest up.
    layers: Vec<ScriptLayer>,
    places_used: u32,
}

impl ScriptLayers {
    /// A layer that plays like this already goes on. One that is given another clip keeps its weight and speed.
    pub fn play(
        &mut self,
        mut spec: SavedLayer,
        model: Option<&ModelInstance>,
        state: &mut AnimState,
    ) -> Result<(), String> {
        let index = self.find(&spec.name, state);
        match index.map(|index| &self.layers[index].spec) {
            Some(old) if old.plays_like(&spec) => return Ok(()),
            Some(old) => (spec.weight, spec.speed) = (old.weight, old.speed),
            None if self.layers.len() == Overlay::MOST_LAYERS => {
                return Err(format!(
                    "{} layers are playing, which is the most. Stop one first.",
                    Overlay::MOST_LAYERS
                ));
            }
            None => {}
        }
        self.places_used += 1;
        let place = index.and_then(|index| self.layers[index].place).unwrap_or(self.places_used);
        model.map(|model| start(&spec, place, model, state)).transpose()?;
        let layer = ScriptLayer { spec, place: model.map(|_| place) };
        match index {
            Some(index) => self.layers[index] = layer,
            None => self.layers.push(layer),
        }
        Ok(())
    }

    pub fn stop(&mut self, name: &str, fade: Option<f32>, state: &mut AnimState) {
        let place = self.find(name, state).and_then(|index| self.layers.remove(index).place);
        place.into_iter().for_each(|place| state.stop_layer(place, fade));
    }

    /// Changes a layer's weight or speed, or reads it. None if it is not playing.
    pub fn adjust<T>(
        &mut self,
        name: &str,
        state: &mut AnimState,
        change: impl FnOnce(&mut SavedLayer) -> T,
    ) -> Option<T> {
        let index = self.find(name, state)?;
        let ScriptLayer { spec, place } = &mut self.layers[index];
        let result = change(spec);
        if let Some(layer) = place.and_then(|place| state.layer(place)) {
            (layer.strength, layer.rate) = (spec.weight.0, spec.speed.0);
        }
        Some(result)
    }

    pub fn saved(&mut self, state: &mut AnimState) -> Vec<SavedLayer> {
        self.drop_finished(state);
        let saved = |ScriptLayer { spec, place }: &ScriptLayer| {
            let time =
                place.and_then(|place| state.layer(place)).map(|layer| Number(layer.sample().time as f32));
            SavedLayer { time: time.unwrap_or(spec.time), ..spec.clone() }
        };
        self.layers.iter().map(saved).collect()
    }

    /// Plays just these. With a `cut` they are at once where they were saved. Gives what the model lacks for them.
    pub fn adopt(
        &mut self,
        saved: &[SavedLayer],
        cut: bool,
        model: Option<&ModelInstance>,
        state: &mut AnimState,
    ) -> Vec<String> {
        let is_unwanted =
            |layer: &mut ScriptLayer| cut || !saved.iter().any(|spec| spec.name == layer.spec.name);
        for place in self.layers.extract_if(.., is_unwanted).filter_map(|layer| layer.place) {
            state.stop_layer(place, cut.then_some(0.0));
        }
        let mut problems = Vec::new();
        for spec in saved {
            problems.extend(self.play(spec.clone(), model, state).err());
            self.adjust(&spec.name, state, |own| (own.weight, own.speed) = (spec.weight, spec.speed));
        }
        for place in self.layers.iter().filter_map(|layer| layer.place).filter(|_| cut) {
            state.layer(place).into_iter().for_each(|layer| layer.show_fully());
        }
        problems
    }

    fn find(&mut self, name: &str, state: &mut AnimState) -> Option<usize> {
        self.drop_finished(state);
        self.layers.iter().position(|layer| layer.spec.name == name)
    }

    fn drop_finished(&mut self, state: &mut AnimState) {
        self.layers.retain(|layer| layer.place.is_none_or(|place| state.layer(place).is_some()));
    }
}

fn start(spec: &SavedLayer, place: u32, model: &ModelInstance, state: &mut AnimState) -> Result<(), String> {
    let (clip, mask) = (model.action(&spec.clip)?, model.find_mask(&spec.mask)?);
    let [plays_once, is_additive, is_steady] = spec.flags.unpack();
    let ending = if plays_once { Ending::FadeOut } else { Ending::Repeat };
    let playback = Playback { ending, is_additive, is_steady, ..Playback::once(spec.fade.0, spec.fade.0) };
    let layer = state.play_layer(&model.set, place, clip, &mask, playback);
    (layer.strength, layer.rate) = (spec.weight.0, spec.speed.0);
    layer.start_at(spec.time.0);
    Ok(())
}

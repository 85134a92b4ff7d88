//! Gives the pose that the animation graph would, from tables that all instances of a model share.

use std::collections::BTreeSet;

use super::analysis::Analysis;
use super::crossfade::Shown;
use super::cuts::Cut;
use super::gait_cycle::GaitCycle;
use super::layer::Layer;
use super::playback::{Playback, State};
use super::skeleton::{Skeleton, Trs};
use super::stance::{PACES, Stance};
use super::table::{LEAST_WEIGHT, Table, Weights};

/// Indices of tables.
#[derive(Debug, Clone)]
struct StanceTables {
    idle: usize,
    columns: Vec<[usize; PACES]>,
}

#[derive(Debug, Clone)]
pub struct PoseTables {
    rest: Vec<Trs>,
    /// For each joint. All are in it if the model has none of its own.
    upper_body: Vec<bool>,
    cuts: Vec<Table>,
    /// The index of each state's table, if it is one clip.
    states: [Option<usize>; State::ALL.len()],
    stances: Vec<StanceTables>,
    /// By the index of the model's clip.
    actions: Vec<Option<Table>>,
    moved: [Vec<usize>; 3],
}

fn scaled(weights: Weights, by: f32) -> Weights {
    weights.map(|weight| weight * by)
}

impl PoseTables {
    pub fn new(skeleton: &Skeleton, analysis: &Analysis) -> Self {
        let mut upper_body = vec![analysis.rig.upper_body.is_none(); skeleton.joints.len()];
        analysis.rig.upper_body_joints(skeleton).for_each(|joint| upper_body[joint] = true);
        let find = |name: &str| analysis.cuts.keys().position(|known| known == name);
        let index = |name: &str| find(name).expect("the analysis cuts every clip of its stances");
        let stance = |stance: &Stance| StanceTables {
            idle: index(&stance.idle),
            columns: stance
                .columns
                .iter()
                .map(|column| column.gaits.each_ref().map(|gait| index(&gait.clip)))
                .collect(),
        };
        let mut tables = Self {
            rest: skeleton.rest_pose().locals,
            cuts: analysis.cuts.values().map(|cut| Table::new(skeleton, &upper_body, cut)).collect(),
            states: State::ALL.map(|state| find(state.name()).filter(|_| state != State::Move)),
            stances: analysis.stances.iter().map(stance).collect(),
            actions: Vec::new(),
            moved: Default::default(),
            upper_body,
        };
        tables.list_moved();
        tables
    }

    pub fn add_action(&mut self, skeleton: &Skeleton, clip: usize, cut: &Cut) {
        self.actions.resize(self.actions.len().max(clip + 1), None);
        self.actions[clip] = Some(Table::new(skeleton, &self.upper_body, cut));
        self.list_moved();
    }

    fn list_moved(&mut self) {
        let mut moved: [BTreeSet<usize>; 3] = Default::default();
        for table in self.cuts.iter().chain(self.actions.iter().flatten()) {
            moved.iter_mut().zip(table.joints()).for_each(|(moved, joints)| moved.extend(joints));
        }
        self.moved = moved.map(Vec::from_iter);
    }

    /// The joints whose position, rotation and scale any clip changes.
    pub fn moved(&self) -> &[Vec<usize>; 3] {
        &self.moved
    }

    /// Fills `locals` with every joint. Turns do not commute, so the clips are blended in the graph's order.
    pub fn pose(&self, playback: &Playback, locals: &mut Vec<Trs>) {
        locals.clone_from(&self.rest);
        let layers = playback.layers();
        let (mut beneath, mut shares) = ([1.0; 2], [[0.0; 2]; 3]);
        for (layer, share) in layers.iter().zip(&mut shares).rev() {
            for part in [0, 1].into_iter().filter(|&part| part == 1 || !layer.upper_body) {
                share[part] = beneath[part] * layer.weight;
                beneath[part] -= share[part];
            }
        }
        let fade = &playback.crossfade;
        self.add_state(playback, fade.current, scaled(beneath, fade.weight()), locals);
        if let Some(leaving) = fade.leaving {
            self.add_state(playback, leaving, scaled(beneath, 1.0 - fade.weight()), locals);
        }
        for (layer, share) in layers.into_iter().zip(shares) {
            self.add_layer(layer, share, locals);
        }
    }

    fn add_state(&self, playback: &Playback, shown: Shown, weights: Weights, locals: &mut [Trs]) {
        if let Some(clip) = self.states[shown.state as usize] {
            return add(&self.cuts[clip], shown.time.into(), weights, locals);
        }
        let (fading, moving) = (playback.stance_fade_left / Playback::STANCE_FADE, playback.gait.moving());
        let (left_stance, left_gait) = &playback.left_stance;
        let stances = [(playback.stance, &playback.gait, 1.0 - fading), (*left_stance, left_gait, fading)];
        for (stance, _, share) in stances {
            let idle = &self.cuts[self.stances[stance].idle];
            add(idle, playback.idle_time, scaled(weights, share * (1.0 - moving)), locals);
        }
        for (stance, gait, share) in stances.into_iter().filter(|&(_, _, share)| share * moving > 0.0) {
            let time = playback.gait.clip_time().into();
            for (clip, weight) in self.stances[stance].gaits(gait) {
                add(&self.cuts[clip], time, scaled(weights, share * moving * weight), locals);
            }
        }
    }

    fn add_layer(&self, layer: &Layer, weights: Weights, locals: &mut [Trs]) {
        for (slot, share) in layer.slots.iter().zip([1.0 - layer.mix, layer.mix]) {
            if let Some(Some(action)) = self.actions.get(slot.clip) {
                add(action, slot.shown_time().into(), scaled(weights, share), locals);
            }
        }
    }
}

fn add(table: &Table, time: f64, weights: Weights, locals: &mut [Trs]) {
    if weights.iter().any(|&weight| weight >= LEAST_WEIGHT) {
        table.add_to(locals, time, weights);
    }
}

impl StanceTables {
    /// The table and weight of each gait that plays. One that fills neighbouring points is blended once.
    fn gaits(&self, gait: &GaitCycle) -> [(usize, f32); 3] {
        let clip = |column: usize, pace: usize| {
            self.columns.get(column % self.columns.len().max(1)).map_or(self.idle, |column| column[pace])
        };
        let mut gaits = gait.weights().map(|(column, pace, weight)| (clip(column, pace), weight));
        for index in 1..gaits.len() {
            if gaits[index].0 == gaits[index - 1].0 {
                gaits[index].1 += std::mem::take(&mut gaits[index - 1].1);
            }
        }
        gaits
    }
}

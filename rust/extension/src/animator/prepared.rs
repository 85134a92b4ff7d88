//! What all instances of a model share: its analysis, its prepared clips, its pose tables and its graph.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use glam::Vec3;
use godot::classes::{Animation, AnimationLibrary, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::{
    Analysis, Clip, ClipInfo, ClipSource, Cut, Layer, Playback, PoseTables, Profile, Rig, Skeleton, analyse,
    cut_action,
};

use super::clips::{Clips, list_clips, other_tracks, read_joints};
use super::graph::Graph;
use super::joints::Joints;
use super::model::Model;
use super::state_machine;
use crate::discovery::first_in;

/// Models that no character uses are kept up to this number, so that spawning one again costs nothing.
const MAX_UNUSED: usize = 16;
/// These are prepared at once, because a clip that is added later makes every instance rebuild its caches.
const COMMON_ACTIONS: [&str; 5] = ["attack", "slash", "punch", "dodge", "hit"];

const HEIGHT_IN_LEGS: f32 = 2.0;

thread_local! {
    static CACHE: RefCell<Vec<Rc<Prepared>>> = const { RefCell::new(Vec::new()) };
}

/// Must run while the engine is still up, since the cache holds its resources.
pub fn clear_cache() {
    CACHE.take();
}

pub struct Action {
    /// In the private library.
    pub name: StringName,
    pub length: f32,
    /// In the facing frame, in model space.
    pub travel: Vec<Vec3>,
}

pub struct Prepared {
    identity: u64,
    pub profile: Profile,
    pub joints: Joints,
    pub clips: Vec<ClipInfo>,
    pub analysis: Analysis,
    pub library: Gd<AnimationLibrary>,
    pub graph: Graph,
    pub tables: RefCell<PoseTables>,
    /// In model space.
    pub height: f32,
    /// Whether a stance or a state has tracks that move no joint, and the actions that have.
    states_have_other_tracks: bool,
    actions_with_other_tracks: RefCell<Vec<usize>>,
    reset: Gd<Animation>,
    actions: RefCell<HashMap<usize, Rc<Action>>>,
    item_clips: RefCell<HashMap<StringName, Option<Rc<Clip>>>>,
    unpublished: RefCell<Vec<(usize, StringName, Cut)>>,
}

/// The same for models that have the same clips on the same skeleton.
fn identity_of(model: &Model) -> u64 {
    let mut hasher = DefaultHasher::new();
    for name in model.player.get_animation_list().as_slice() {
        (
            name.hash_u32(),
            model
                .player
                .get_animation(&StringName::from(name))
                .map(|clip| (clip.instance_id(), clip.get_track_count(), clip.get_length().to_bits())),
        )
            .hash(&mut hasher);
    }
    model.root.get_path_to(&model.node).hash_u32().hash(&mut hasher);
    if let Some(bones) = first_in::<Skeleton3D>(&model.node.clone().upcast()) {
        (model.node.get_path_to(&bones).hash_u32(), bones.get_motion_scale().to_bits()).hash(&mut hasher);
        let nodes =
            std::iter::successors(Some(bones.clone().upcast::<Node3D>()), |node| node.get_parent_node_3d());
        let placements = nodes.take_while(|node| *node != model.node).map(|node| node.get_transform());
        for transform in placements.chain((0..bones.get_bone_count()).map(|bone| bones.get_bone_rest(bone))) {
            let [x, y, z] = transform.basis.rows;
            [x, y, z, transform.origin].map(|row| row.to_array().map(f32::to_bits)).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl Prepared {
    pub fn of(model: &Model, profile: Profile) -> Rc<Self> {
        let identity = identity_of(model);
        let is_wanted = |known: &&Rc<Self>| known.identity == identity && known.profile == profile;
        if let Some(known) = CACHE.with_borrow(|cache| cache.iter().find(is_wanted).cloned()) {
            return known;
        }
        let prepared = Rc::new(Self::new(model, identity, profile));
        CACHE.with_borrow_mut(|cache| {
            let is_unused = |known: &Rc<Self>| Rc::strong_count(known) == 1;
            if cache.iter().filter(|known| is_unused(known)).count() >= MAX_UNUSED
                && let Some(oldest) = cache.iter().position(is_unused)
            {
                cache.remove(oldest);
            }
            cache.push(prepared.clone());
        });
        prepared
    }

    fn new(model: &Model, identity: u64, profile: Profile) -> Self {
        let clips = list_clips(&model.player);
        let joints = read_joints(model, &clips);
        let source = Clips { player: &model.player, root: &model.root, joints: &joints, listed: &clips };
        let mut analysis = analyse(&joints.skeleton, &source, &profile);
        if let Some(&foreign) = analysis.roles.values().find(|&&clip| source.is_foreign(clip)) {
            analysis.problems.push(format!(
                "the clip \"{}\" moves bones that the model does not have. Import the model and its clips with bone maps to one skeleton profile.",
                clips[foreign].name
            ));
        }
        let (mut library, mut reset) = (AnimationLibrary::new_gd(), Animation::new_gd());
        let mut states_have_other_tracks = false;
        for (name, cut) in &analysis.cuts {
            let animation = source.write(cut, &mut reset);
            states_have_other_tracks |= other_tracks(&animation).next().is_some();
            library.add_animation(&state_machine::clip_name(name), &animation);
        }
        library.add_animation("RESET", &reset);
        let graph = Graph::new(&analysis.stances);
        for joint in analysis.rig.upper_body_joints(&joints.skeleton) {
            graph.pass_filter(&joints.addresses[joint].track);
        }
        let prepared = Self {
            tables: PoseTables::new(&joints.skeleton, &analysis).into(),
            height: height_of(&joints.skeleton, &analysis.rig),
            states_have_other_tracks,
            actions_with_other_tracks: RefCell::default(),
            identity,
            profile,
            joints,
            clips,
            analysis,
            library,
            graph,
            reset,
            actions: RefCell::default(),
            item_clips: RefCell::default(),
            unpublished: RefCell::default(),
        };
        for &index in COMMON_ACTIONS.iter().filter_map(|role| prepared.analysis.roles.get(*role)) {
            prepared.action(model, index);
        }
        prepared.publish_actions(model);
        prepared
    }

    fn clips_of<'a>(&'a self, model: &'a Model) -> Clips<'a> {
        Clips { player: &model.player, root: &model.root, joints: &self.joints, listed: &self.clips }
    }

    /// One of the model's clips, prepared to play once on the spot. It can be played after `publish_actions`.
    pub fn action(&self, model: &Model, index: usize) -> Rc<Action> {
        let prepare = || {
            let (cut, travel) = cut_action(
                &self.joints.skeleton,
                &self.analysis.rig,
                index,
                self.clips_of(model).read(index),
            );
            let name = state_machine::clip_name(&format!("action {index} {}", self.clips[index].name));
            let action = Action { name: name.clone(), length: cut.clip.length, travel };
            self.unpublished.borrow_mut().push((index, name, cut));
            Rc::new(action)
        };
        self.actions.borrow_mut().entry(index).or_insert_with(prepare).clone()
    }

    /// The clip that an item names, if the model has it.
    pub fn item_clip(&self, model: &Model, name: &StringName) -> Option<Rc<Clip>> {
        let read = || {
            let index = self.analysis.resolve(&self.clips, &name.to_string()).filter(|_| !name.is_empty())?;
            Some(Rc::new(self.clips_of(model).read(index)))
        };
        self.item_clips.borrow_mut().entry(name.clone()).or_insert_with(read).clone()
    }

    pub fn has_unpublished_actions(&self) -> bool {
        !self.unpublished.borrow().is_empty()
    }

    /// Adds the new actions to the library, which makes every tree that uses it emit signals.
    pub fn publish_actions(&self, model: &Model) {
        for (index, name, cut) in self.unpublished.take() {
            let animation = self.clips_of(model).write(&cut, &mut self.reset.clone());
            self.tables.borrow_mut().add_action(&self.joints.skeleton, index, &cut);
            // The action's sounds and method calls have to pass the filter too.
            if other_tracks(&animation).inspect(|track| self.graph.pass_filter(track)).count() > 0 {
                self.actions_with_other_tracks.borrow_mut().push(index);
            }
            self.library.clone().add_animation(&name, &animation);
        }
    }

    /// Whether the tables lack part of what is playing.
    pub fn has_other_tracks(&self, playback: &Playback) -> bool {
        let actions = self.actions_with_other_tracks.borrow();
        let plays_one = |layer: &Layer| {
            layer.shows() && layer.slots.iter().any(|slot| slot.is_used() && actions.contains(&slot.clip))
        };
        self.states_have_other_tracks || playback.layers().into_iter().any(plays_one)
    }
}

/// At least as far as any joint is from the model's origin, which covers a figure of any shape.
fn height_of(skeleton: &Skeleton, rig: &Rig) -> f32 {
    let rest = skeleton.rest_pose();
    skeleton.body().map(|joint| rest.position(joint).length()).fold(HEIGHT_IN_LEGS * rig.leg_length, f32::max)
}

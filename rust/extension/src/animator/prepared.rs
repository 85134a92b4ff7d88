//! What all instances of a model share: its analysis, its prepared clips and its state machine.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use glam::Vec3;

use godot::classes::{Animation, AnimationLibrary, AnimationNodeStateMachine, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::{Analysis, ClipInfo, ClipSource, Cut, Profile, analyse, cut_action};

use super::clips::{Clips, list_clips};
use super::joints::Joints;
use super::model::Model;
use super::state_machine;
use crate::discovery::first_in;

/// Models that no character uses are kept up to this number, so that spawning one again costs nothing.
const MAX_UNUSED: usize = 16;
/// These are prepared at once, because a clip that is added later makes every instance rebuild its caches.
const COMMON_ACTIONS: [&str; 5] = ["attack", "slash", "punch", "dodge", "hit"];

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
    pub state_machine: Gd<AnimationNodeStateMachine>,
    reset: Gd<Animation>,
    actions: RefCell<HashMap<usize, Rc<Action>>>,
    unpublished: RefCell<Vec<(StringName, Cut)>>,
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
        model.node.get_path_to(&bones).hash_u32().hash(&mut hasher);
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
        let (joints, clips) = (Joints::read(&model.node, &model.root), list_clips(&model.player));
        let source = Clips { player: &model.player, root: &model.root, joints: &joints, listed: &clips };
        let mut analysis = analyse(&joints.skeleton, &source, &profile);
        if let Some(&foreign) = analysis.roles.values().find(|&&clip| source.is_foreign(clip)) {
            analysis.problems.push(format!(
                "the clip \"{}\" moves bones that the model does not have. Import the model and its clips with bone maps to one skeleton profile.",
                clips[foreign].name
            ));
        }
        let (mut library, mut reset) = (AnimationLibrary::new_gd(), Animation::new_gd());
        for (name, cut) in &analysis.cuts {
            library.add_animation(&state_machine::clip_name(name), &source.write(cut, &mut reset));
        }
        library.add_animation("RESET", &reset);
        let state_machine = state_machine::build(&analysis.stances);
        let prepared = Self {
            identity,
            profile,
            joints,
            clips,
            analysis,
            library,
            state_machine,
            reset,
            actions: RefCell::default(),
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
            self.unpublished.borrow_mut().push((name, cut));
            Rc::new(action)
        };
        self.actions.borrow_mut().entry(index).or_insert_with(prepare).clone()
    }

    pub fn has_unpublished_actions(&self) -> bool {
        !self.unpublished.borrow().is_empty()
    }

    /// Adds the new actions to the library, which makes every tree that uses it emit signals.
    pub fn publish_actions(&self, model: &Model) {
        for (name, cut) in self.unpublished.take() {
            self.library
                .clone()
                .add_animation(&name, &self.clips_of(model).write(&cut, &mut self.reset.clone()));
        }
    }

    /// The tracks of the upper body. Empty if the model has none.
    pub fn upper_body_tracks(&self) -> impl Iterator<Item = &NodePath> {
        let (skeleton, top) = (&self.joints.skeleton, self.analysis.rig.upper_body);
        let is_included = move |joint: usize| {
            let is_prop = !skeleton.joints[joint].is_body
                && !skeleton.body().any(|bone| skeleton.is_within(bone, joint));
            top.is_some_and(|top| is_prop || skeleton.is_within(joint, top))
        };
        self.joints
            .addresses
            .iter()
            .enumerate()
            .filter(move |(joint, _)| is_included(*joint))
            .map(|(_, address)| &address.track)
    }
}

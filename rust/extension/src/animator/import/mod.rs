//! What all instances of a model share: its analysis, its baked clips and its graph.

mod catalogue;
mod clips;
mod godot_profile;
mod joints;
mod library;
mod skin;
mod stated_speed;

use std::cell::{Cell, OnceCell};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::object::ConnectFlags;
use godot::classes::{Animation, AnimationLibrary, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::import::{Analysis, ClipInfo, ClipSource, Profile, Segment, analyse};
use rust_character_core::animation::rig::{Rig, Skeleton};
use rust_character_core::animation::runtime::{AnimSet, ClipId};

use self::catalogue::Catalogue;
pub use self::catalogue::Sources;
pub use self::clips::clips_of_player;
use self::joints::Joints;
pub use self::joints::node_part;
pub use self::library::PropertyTrack;
use self::library::{EngineClip, add_rest};
pub use self::stated_speed::RustCharacterSpeedImporter;
use super::graph::{Graph, GraphClips, clip_name};
use super::model::ModelNodes;
use crate::discovery::first_in;
use crate::world;

/// Models that no character uses are kept up to this number, so that spawning one again costs nothing.
const MAX_UNUSED: usize = 16;
/// These are baked at once, so that the first attack of a game has no hitch.
const COMMON_ACTIONS: [&str; 5] = ["attack", "slash", "punch", "dodge", "hit"];
const HEIGHT_IN_LEGS: f32 = 2.0;
const EDITED: &str = "edited";

#[derive(Default)]
struct Cache(Vec<Rc<ModelAssets>>);

pub struct ModelAssets {
    pub set: Arc<AnimSet>,
    catalogue: Catalogue,
    pub profile: Profile,
    pub analysis: Analysis,
    pub library: Gd<AnimationLibrary>,
    pub graph: Graph,
    /// In model space.
    pub height: f32,
    identity: u64,
    /// It gets metadata when one of the model's clips is edited. Unlike Rust code, it survives a reload in the editor.
    edits: Gd<RefCounted>,
    /// By `ClipId`.
    engine_clips: Vec<OnceCell<EngineClip>>,
    has_properties: Cell<bool>,
}

/// The same for models that have the same clips on the same skeleton.
fn identity_of(nodes: &ModelNodes, sources: &Sources) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut hash_clip = |name: u32, clip: Option<Gd<Animation>>| {
        (name, clip.map(|clip| (clip.instance_id(), clip.get_track_count(), clip.get_length().to_bits())))
            .hash(&mut hasher);
    };
    for player in nodes.player.iter() {
        player
            .get_animation_list()
            .as_slice()
            .iter()
            .for_each(|name| hash_clip(name.hash_u32(), player.get_animation(&StringName::from(name))));
    }
    for library in sources.files.iter().filter_map(|file| file.clone().try_cast::<AnimationLibrary>().ok()) {
        library
            .get_animation_list()
            .iter_shared()
            .for_each(|name| hash_clip(name.hash_u32(), library.get_animation(&name)));
    }
    sources.files.iter().for_each(|file| file.instance_id().hash(&mut hasher));
    // Two bodies of different bulk may have one skeleton.
    (sources.borrows, nodes.model.get_scene_file_path().hash_u32()).hash(&mut hasher);
    nodes.root.get_path_to(&nodes.model).hash_u32().hash(&mut hasher);
    if let Some(bones) = first_in::<Skeleton3D>(&nodes.model.clone().upcast()) {
        (nodes.model.get_path_to(&bones).hash_u32(), bones.get_motion_scale().to_bits()).hash(&mut hasher);
        bones.get_concatenated_bone_names().hash_u32().hash(&mut hasher);
        let above =
            std::iter::successors(Some(bones.clone().upcast::<Node3D>()), |node| node.get_parent_node_3d());
        let placements = above.take_while(|node| *node != nodes.model).map(|node| node.get_transform());
        for transform in placements.chain((0..bones.get_bone_count()).map(|bone| bones.get_bone_rest(bone))) {
            let [x, y, z] = transform.basis.rows;
            [x, y, z, transform.origin].map(|row| row.to_array().map(f32::to_bits)).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl ModelAssets {
    pub fn of(nodes: &ModelNodes, sources: &Sources, profile: Profile) -> Rc<Self> {
        let identity = identity_of(nodes, sources);
        let known = world::with(|Cache(cache)| {
            cache.retain(|known| known.identity != identity || !known.edits.has_meta(EDITED));
            cache.iter().find(|known| known.identity == identity && known.profile == profile).cloned()
        });
        known.unwrap_or_else(|| {
            // A source's scene is instantiated, which may run a script.
            let assets = Rc::new(Self::new(nodes, sources, identity, profile));
            world::with(|Cache(cache)| {
                let is_unused = |known: &Rc<Self>| Rc::strong_count(known) == 1;
                if cache.iter().filter(|known| is_unused(known)).count() >= MAX_UNUSED
                    && let Some(oldest) = cache.iter().position(is_unused)
                {
                    cache.remove(oldest);
                }
                cache.push(assets.clone());
            });
            assets
        })
    }

    fn new(nodes: &ModelNodes, sources: &Sources, identity: u64, profile: Profile) -> Self {
        let catalogue = Catalogue::new(nodes, sources, &profile);
        let (joints, count) = (&catalogue.joints, catalogue.clips().len());
        let mut analysis = analyse(&joints.skeleton, catalogue.humanoid.as_ref(), &catalogue, &profile);
        analysis.problems.extend(catalogue.problems.iter().cloned());

        let mut engine_clips = Vec::new();
        let set = analysis.bake(&joints.skeleton, count, |name, segment| {
            let source = segment.source.and_then(|index| catalogue.animation(index));
            engine_clips.push(EngineClip::new(clip_name(name), joints, segment, source));
            engine_clips[engine_clips.len() - 1].key_times()
        });
        let (edits, mut library) = (RefCounted::new_gd(), AnimationLibrary::new_gd());
        let on_edit = edits.callable("set_meta").bind(vslice![EDITED, true]);
        let clips = (0..count).filter_map(|index| catalogue.animation(index)).map(Gd::upcast);
        for mut resource in clips.chain(sources.files.iter().cloned()) {
            resource.connect_flags("changed", &on_edit, ConnectFlags::REFERENCE_COUNTED);
        }
        library.add_animation("RESET", &Animation::new_gd());
        let assets = Self {
            set: set.into(),
            graph: Graph::new(&analysis),
            height: height_of(&joints.skeleton, &analysis.rig),
            has_properties: engine_clips.iter().any(|clip| !clip.properties.is_empty()).into(),
            engine_clips: engine_clips
                .into_iter()
                .map(OnceCell::from)
                .chain((0..count).map(|_| OnceCell::new()))
                .collect(),
            catalogue,
            profile,
            analysis,
            library,
            identity,
            edits,
        };
        let common = COMMON_ACTIONS.iter().filter_map(|role| assets.analysis.roles.get(*role));
        let actions = common.filter_map(|&index| assets.action(index).ok());
        (0..assets.analysis.segments.len())
            .map(ClipId)
            .chain(actions)
            .for_each(|clip| _ = assets.publish(clip));
        assets
    }

    pub fn joints(&self) -> &Joints {
        &self.catalogue.joints
    }

    pub fn clips(&self) -> &[ClipInfo] {
        self.catalogue.clips()
    }

    /// Whether the model's own player would fight the animator. One with only expressions is left to play them.
    pub fn rivals_player(&self) -> bool {
        self.catalogue.has_own_moves
    }

    /// One of `clips`, baked to play on the spot, or why it cannot be shown.
    pub fn action(&self, index: usize) -> Result<ClipId, String> {
        let (id, name, skeleton) =
            (self.analysis.action_id(index), &self.clips()[index].name, &self.joints().skeleton);
        if self.engine_clips[id.0].get().is_none() {
            let read = self.catalogue.read(index);
            self.catalogue.fault(index, &read).map_or(Ok(()), Err)?;
            let segment = Segment::action(skeleton, &self.analysis.rig, index, read);
            let title = clip_name(&format!("action {index} {name}"));
            let clip = EngineClip::new(title, self.joints(), &segment, self.catalogue.animation(index));
            self.set.add(id, segment.bake(skeleton, clip.key_times()));
            self.has_properties.update(|has| has || !clip.properties.is_empty());
            self.engine_clips[id.0].get_or_init(|| clip);
        }
        Ok(id)
    }

    pub fn engine_clip(&self, id: ClipId) -> &EngineClip {
        self.engine_clips[id.0].get().expect("a clip is baked before it is played")
    }

    /// Whether any baked clip has a property track.
    pub fn has_properties(&self) -> bool {
        self.has_properties.get()
    }

    /// The paths from the model to the nodes that clips move.
    pub fn moved_nodes(&self) -> impl Iterator<Item = &NodePath> {
        let moved = self.joints().nodes.iter().filter(|&&joint| self.set.is_moved(joint));
        moved
            .map(|&joint| &self.joints().addresses[joint])
            .filter(|address| address.shape.is_none())
            .map(|address| &address.node)
    }
}

impl GraphClips for ModelAssets {
    fn graph(&self) -> &Graph {
        &self.graph
    }

    fn set(&self) -> &AnimSet {
        &self.set
    }

    /// A new clip makes every tree that uses the library emit signals, so it waits until one needs it.
    fn publish(&self, id: ClipId) -> StringName {
        let EngineClip { name, animation, .. } = self.engine_clip(id);
        if let Some(mut reset) =
            (!self.library.has_animation(name)).then(|| self.library.get_animation("RESET")).flatten()
        {
            let moved = self.set.clip(id).channels.iter().flat_map(|channels| channels.joints());
            moved.for_each(|joint| add_rest(&mut reset, self.joints(), joint));
            self.library.clone().add_animation(name, animation);
        }
        name.clone()
    }

    fn name_of(&self, id: ClipId) -> &StringName {
        &self.engine_clip(id).name
    }

    fn track_of(&self, joint: usize) -> &NodePath {
        &self.joints().addresses[joint].track
    }
}

/// At least as far as any joint is from the model's origin, which covers a figure of any shape.
fn height_of(skeleton: &Skeleton, rig: &Rig) -> f32 {
    let rest = skeleton.rest_pose();
    skeleton.body().map(|joint| rest.position(joint).length()).fold(HEIGHT_IN_LEGS * rig.leg_length, f32::max)
}

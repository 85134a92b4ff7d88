//! Every clip that a model can play, from its sources, its own player and the built-in set, as it is on that model.

use std::cell::OnceCell;

use godot::classes::{Animation, AnimationLibrary, AnimationPlayer, PackedScene, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::import::{
    BuiltIn, Clip, ClipInfo, ClipSource, Humanoid, Profile, Transfer,
};

use super::clips::{ClipReader, NamedClip, clips_of_library, clips_of_player};
use super::godot_profile::GodotProfile;
use super::joints::Joints;
use super::skin::{bind_pose, skin_points};
use super::stated_speed::stated_speed;
use crate::animator::model::{ModelNodes, main_player};
use crate::discovery::first_in;

/// A group of clips is judged by up to this many of its clips of standing and walking.
const JUDGED_CLIPS: usize = 3;

/// What the user has chosen besides the model's own clips.
#[derive(Clone, Default)]
pub struct Sources {
    pub files: Vec<Gd<Resource>>,
    pub borrows: bool,
}

/// The clips of one file or library.
struct Group {
    /// How a message names it.
    title: String,
    clips: Vec<NamedClip>,
    /// A scene has a skeleton of its own. A library has none.
    rig: Option<Joints>,
    /// From that skeleton, or else from Godot's humanoid profile.
    transfer: OnceCell<Option<Transfer>>,
    /// Whether its clips of standing and walking, which show a wrong rest pose best, suit the model.
    stands: OnceCell<bool>,
}

pub struct Catalogue {
    pub joints: Joints,
    pub humanoid: Option<Humanoid>,
    pub problems: Vec<String>,
    /// Whether the model's own player has any clip for its body.
    pub has_own_moves: bool,
    listed: Vec<ClipInfo>,
    groups: Vec<Group>,
    /// The group of each listed clip and its place there. The built-in clips come after these.
    places: Vec<(usize, usize)>,
    godot_profile: OnceCell<GodotProfile>,
    /// The file that the model's skeleton is from.
    file: GString,
}

impl Catalogue {
    pub fn new(nodes: &ModelNodes, sources: &Sources, profile: &Profile) -> Self {
        let mut problems = Vec::new();
        let mut groups: Vec<Group> = sources
            .files
            .iter()
            .filter_map(|file| Group::of_file(file).map_err(|problem| problems.push(problem)).ok())
            .collect();
        let first_own = groups.len();
        groups.extend(nodes.player.iter().flat_map(Group::all_of_player));
        for group in &mut groups {
            let too_long = group.clips.extract_if(.., |clip| clip.animation.get_length() > Clip::MAX_SECONDS);
            problems.extend(too_long.map(|NamedClip { name, .. }| {
                format!(
                    "the clip \"{name}\" is left out, as it is over {} minutes long. Split it.",
                    Clip::MAX_SECONDS / 60.0
                )
            }));
        }
        let mut joints = Joints::read(&nodes.model, &nodes.root);
        groups.iter().for_each(|group| joints.take_in_tracks(&nodes.root, &group.clips));

        // Only the clips that came with it can show how it stands.
        let own = groups[first_own..]
            .first()
            .filter(|group| group.clips.iter().all(|clip| !clip.name.contains('/')));
        let own = ClipReader::new(&joints, own.map_or(&[], |group| &group.clips));
        let mut humanoid = Humanoid::find(&joints.skeleton, bind_pose(&nodes.model, &joints), &own, profile);
        humanoid.iter_mut().for_each(|figure| figure.take_skin(&skin_points(&nodes.model, &joints)));

        let places: Vec<_> = groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| (0..group.clips.len()).map(move |clip| (index, clip)))
            .collect();
        let mut listed: Vec<ClipInfo> =
            places.iter().map(|&(group, clip)| groups[group].clips[clip].info()).collect();
        listed.extend(humanoid.iter().filter(|_| sources.borrows).flat_map(BuiltIn::list));
        let mut own_clips = groups[first_own..].iter().flat_map(|group| &group.clips);
        let has_own_moves = humanoid.is_none() || own_clips.any(NamedClip::moves_a_body);
        Self {
            joints,
            humanoid,
            problems,
            has_own_moves,
            listed,
            groups,
            places,
            godot_profile: OnceCell::new(),
            file: first_in::<Skeleton3D>(&nodes.model.clone().upcast())
                .and_then(|bones| Some(bones.get_owner()?.get_scene_file_path()))
                .unwrap_or_default(),
        }
    }

    /// None for a built-in clip.
    pub fn animation(&self, index: usize) -> Option<Gd<Animation>> {
        self.place(index).map(|(_, clip)| clip.animation.clone())
    }

    fn place(&self, index: usize) -> Option<(&Group, &NamedClip)> {
        self.places.get(index).map(|&(group, clip)| (&self.groups[group], &self.groups[group].clips[clip]))
    }

    /// A clip that came with a skeleton is never doubted, as it may contort it on purpose.
    fn is_plausible(&self, index: usize, read: &Clip) -> bool {
        let (Some(figure), Some((group, clip))) = (&self.humanoid, self.place(index)) else { return true };
        let is_doubted = |index: &usize| {
            self.place(*index)
                .is_some_and(|(other, clip)| std::ptr::eq(group, other) && !clip.is_imported_from(&self.file))
        };
        let group_stands = || {
            let judged =
                (0..self.places.len()).filter(is_doubted).filter(|&index| self.listed[index].stands());
            let (good, bad): (Vec<_>, Vec<_>) = judged.take(JUDGED_CLIPS).partition(|&index| {
                let read = self.read(index);
                figure.can_play(&read, true) && figure.stands_naturally(&read)
            });
            good.len() >= bad.len()
        };
        group.rig.is_some()
            || clip.is_imported_from(&self.file)
            || (*group.stands.get_or_init(group_stands) && figure.can_play(read, self.listed[index].stands()))
    }

    /// The skeleton that a clip is read on, and the way from there. None if that is the model's own.
    fn route<'a>(&'a self, group: &'a Group, clip: &NamedClip) -> Option<(&'a Joints, Option<&'a Transfer>)> {
        let (target, humanoid) = (&self.joints.skeleton, self.humanoid.as_ref());
        if let Some(rig) = &group.rig {
            let find = || {
                Humanoid::find(
                    &rig.skeleton,
                    rig.bound.clone(),
                    &ClipReader::new(rig, &group.clips),
                    &Profile::default(),
                )
            };
            let transfer =
                group.transfer.get_or_init(|| Transfer::between(&rig.skeleton, find(), target, humanoid));
            return Some((rig, transfer.as_ref()));
        }
        // A rig may have the profile's names and other axes.
        let is_native = || {
            !self.joints.is_foreign(clip)
                && GodotProfile::has_limbs(&self.joints)
                && humanoid
                    .is_none_or(|figure| figure.can_play(&self.joints.read_clip(clip), clip.info().stands()))
        };
        if humanoid.is_none() || !GodotProfile::names_limbs_of(clip) || is_native() {
            return None;
        }
        let profile = self.godot_profile.get_or_init(GodotProfile::new);
        Some((&profile.joints, group.transfer.get_or_init(|| profile.transfer_for(&group.clips)).as_ref()))
    }
}

impl ClipSource for Catalogue {
    fn clips(&self) -> &[ClipInfo] {
        &self.listed
    }

    fn read(&self, index: usize) -> Clip {
        let at_rest = || Clip::holding(&self.joints.skeleton.rest_pose(), self.listed[index].length);
        let Some((group, clip)) = self.place(index) else {
            return self
                .humanoid
                .as_ref()
                .map_or_else(at_rest, |figure| BuiltIn::read(index - self.places.len(), figure));
        };
        match self.route(group, clip) {
            None => self.joints.read_clip(clip),
            Some((rig, Some(transfer))) => {
                let mut moved =
                    transfer.apply(&rig.read_clip(clip), &self.joints.skeleton, self.humanoid.as_ref());
                self.joints.read_shapes(clip, &mut moved);
                moved
            }
            Some((_, None)) => at_rest(),
        }
    }

    fn stated_speed(&self, index: usize) -> Option<f32> {
        let Some((group, clip)) = self.place(index) else { return self.listed[index].stated_speed };
        let (rig, transfer) = self.route(group, clip).unwrap_or((&self.joints, None));
        let scale = transfer.map_or(1.0, |transfer| transfer.scale(self.humanoid.as_ref()));
        stated_speed(&clip.animation, &rig.skeleton).map(|speed| speed * scale)
    }

    fn fault(&self, index: usize, read: &Clip) -> Option<String> {
        let (group, clip) = self.place(index)?;
        let (route, title) = (self.route(group, clip), &group.title);
        let cause = match route {
            Some((_, None)) => {
                return Some(format!(
                    "the clips of {title} are left out, as they are for another skeleton, and only a humanoid's can be retargeted. If both are humanoids, correct the model's bones in bone_names."
                ));
            }
            None if self.joints.is_foreign(clip) => "move bones that the model does not have",
            _ if !self.is_plausible(index, read) => {
                "were made for another rest pose, and would put the body out of joint"
            }
            _ => return None,
        };
        Some(format!(
            "clips of {title} {cause}, so they are left out. Add the file that they came from to clip_sources, imported as a scene."
        ))
    }
}

impl Group {
    fn new(title: String, clips: Vec<NamedClip>, rig: Option<Joints>) -> Self {
        Self { title, clips, rig, transfer: OnceCell::new(), stands: OnceCell::new() }
    }

    fn all_of_player(player: &Gd<AnimationPlayer>) -> Vec<Self> {
        let group = |name: StringName| {
            let title = if name.is_empty() {
                "the model's AnimationPlayer".to_owned()
            } else {
                format!("the library \"{name}\"")
            };
            Some(Self::new(
                title,
                clips_of_library(&name.to_string(), &player.get_animation_library(&name)?),
                None,
            ))
        };
        let mut names: Vec<StringName> = player.get_animation_library_list().iter_shared().collect();
        names.sort_by_key(ToString::to_string);
        names.into_iter().filter_map(group).collect()
    }

    fn of_file(file: &Gd<Resource>) -> Result<Self, String> {
        let path = Some(file.get_path()).filter(|path| !path.is_empty() && !path.contains("::"));
        let name =
            path.as_ref().map(|path| path.get_file().get_basename()).unwrap_or_else(|| file.get_name());
        let name = if name.is_empty() { "source".to_owned() } else { name.to_string().replace('/', "_") };
        let title = format!("\"{}\"", path.map_or_else(|| name.clone(), |path| path.to_string()));
        let group = match_class! { file.clone(),
            library @ AnimationLibrary => Some(Self::new(title.clone(), clips_of_library(&name, &library), None)),
            scene @ PackedScene => Self::of_scene(title.clone(), &name, &scene),
            _ => return Err(format!("{title} in clip_sources is ignored. Use a model, a clip file or an AnimationLibrary.")),
        };
        group.filter(|group| !group.clips.is_empty()).ok_or_else(|| {
            format!("{title} in clip_sources has no clips. Import it with its animations, or remove it.")
        })
    }

    fn of_scene(title: String, name: &str, scene: &Gd<PackedScene>) -> Option<Self> {
        let root = scene.can_instantiate().then(|| scene.instantiate()).flatten()?;
        let read = |(model, player): (Gd<Node3D>, Gd<AnimationPlayer>)| {
            let start = player.get_node_or_null(&player.get_root_node()).unwrap_or_else(|| root.clone());
            let (clips, mut rig) = (clips_of_player(name, &player), Joints::read(&model, &start));
            rig.take_in_tracks(&start, &clips);
            rig.bound = bind_pose(&model, &rig);
            Self::new(title, clips, Some(rig))
        };
        // A model may be an instance that the scene has placed anywhere.
        let with_model = |player: Gd<AnimationPlayer>| {
            let is_model = |owner: &Gd<Node>| first_in::<Skeleton3D>(owner).is_some();
            Some((
                player.get_owner().filter(is_model).unwrap_or_else(|| root.clone()).try_cast().ok()?,
                player,
            ))
        };
        let group = main_player(&root).and_then(with_model).map(read);
        root.free();
        group
    }
}

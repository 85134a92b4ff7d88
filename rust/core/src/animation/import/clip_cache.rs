//! A model's clips, and what can be told of them before its rig is known.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use super::clip::Clip;
use super::clip_names::{ClipName, Word, Word::*};
use crate::animation::math::{lowest_by, median};
use crate::animation::rig::Skeleton;

/// A clip shorter than this many seconds is a pose.
const POSE_SECONDS: f32 = 0.12;
/// Added to the misfit of a name that the motion contradicts, or of a clip that only its motion speaks for.
pub const DOUBT: f32 = 10.0;
/// Clips with meaningless names are only tried up to this number, since each must be read.
const MAX_UNNAMED: usize = 32;
/// A figure stands upright if it is at least this share as tall as it usually is.
const UPRIGHT: f32 = 0.95;

#[derive(Debug, Clone)]
pub struct ClipInfo {
    /// With its library, as in `moves/Run`.
    pub name: String,
    pub length: f32,
    /// The speed that it was made for, if that is known without reading it.
    pub stated_speed: Option<f32>,
    pub is_built_in: bool,
}

pub trait ClipSource {
    fn clips(&self) -> &[ClipInfo];
    fn read(&self, index: usize) -> Clip;

    /// In model space.
    fn stated_speed(&self, index: usize) -> Option<f32> {
        self.clips()[index].stated_speed
    }

    /// Why what `read` gave must not be shown, with the fix.
    fn fault(&self, _index: usize, _clip: &Clip) -> Option<String> {
        None
    }
}

impl ClipInfo {
    /// The clip with this name. Its library or its armature may be left out, and a nameless one goes by its library.
    pub fn find(clips: &[Self], name: &str) -> Option<usize> {
        let after = |mark: char| {
            clips.iter().position(|clip| clip.name.split_once(mark).is_some_and(|(_, own)| own == name))
        };
        let is_named_by_library = |index: &usize| {
            clips[*index]
                .name
                .split_once('/')
                .is_some_and(|(library, own)| library == name && ClipName::of(own).says_nothing())
        };
        // Exporters put an empty take before the real one.
        let by_library = || (0..clips.len()).rfind(is_named_by_library);
        let exact = clips.iter().position(|clip| clip.name == name);
        [exact, after('/'), after('|'), by_library()]
            .into_iter()
            .flatten()
            .min_by_key(|&index| clips[index].is_built_in)
    }

    /// Whether its name says that the character is on its feet.
    pub fn stands(&self) -> bool {
        let name = ClipName::of(&self.name);
        name.is_plain()
            && [Idle, Walk, Jog, Run].iter().any(|&word| name.misfit(&[word], &[Back, Left, Right]).is_some())
    }
}

/// The model's clips, each read at most once and only if it is needed.
pub struct ClipCache<'a> {
    pub source: &'a dyn ClipSource,
    pub names: Vec<ClipName>,
    clips: Vec<OnceCell<Clip>>,
    /// Those that no search finds.
    pub barred: RefCell<BTreeSet<usize>>,
}

impl<'a> ClipCache<'a> {
    pub fn new(source: &'a dyn ClipSource) -> Self {
        // The built-in clips come last, and are given their roles by another rule.
        let names: Vec<_> = source
            .clips()
            .iter()
            .take_while(|clip| !clip.is_built_in)
            .map(|clip| clip.name.as_str())
            .collect();
        let names = ClipName::of_all(&names);
        Self { source, clips: vec![OnceCell::new(); source.clips().len()], names, barred: RefCell::default() }
    }

    pub fn clip(&self, index: usize) -> &Clip {
        self.clips[index].get_or_init(|| self.source.read(index))
    }

    fn searched(&self) -> impl Iterator<Item = usize> {
        (0..self.names.len()).filter(|index| !self.barred.borrow().contains(index))
    }

    /// Exporters often leave a nameless, motionless take beside the real one.
    pub fn is_pose(&self, index: usize) -> bool {
        self.source.clips()[index].length < POSE_SECONDS
            || (self.names[index].is_borrowed && self.clip(index).is_still())
    }

    /// The clips whose names fit, with their misfits. A pose is a last resort.
    pub fn fitting(&self, wanted: &[Word], allowed: &[Word]) -> Vec<(usize, f32)> {
        let misfit = |index: usize| {
            Some(self.names[index].misfit(wanted, allowed)? + DOUBT * f32::from(self.is_pose(index)))
        };
        self.searched().filter_map(|index| Some((index, misfit(index)?))).collect()
    }

    /// Clips with meaningless names are judged by their motion only on a model whose names say little.
    pub fn unnamed(&self) -> impl Iterator<Item = usize> {
        let names_suffice = self.idle().is_some() && self.forward_gait().is_some();
        let unnamed =
            self.searched().filter(move |&index| !names_suffice && self.names[index].says_nothing());
        unnamed.take(MAX_UNNAMED).filter(|&index| !self.is_pose(index))
    }

    pub fn idle(&self) -> Option<usize> {
        best(self.fitting(&[Idle], &[Weapon, Attack])).or_else(|| best(self.fitting(&[Stand], &[])))
    }

    /// The calmest of the clips that start upright and whose names say nothing.
    pub fn calmest_unnamed(&self, skeleton: &Skeleton) -> Option<usize> {
        let height = |index: usize| {
            let pose = self.clip(index).pose(skeleton, 0);
            skeleton.body().map(|joint| pose.position(joint).y).fold(0.0, f32::max)
        };
        let usual = median(self.unnamed().map(height));
        lowest_by(self.unnamed().filter(|&index| height(index) >= UPRIGHT * usual), |&index| {
            self.clip(index).liveliness()
        })
    }

    pub fn forward_gait(&self) -> Option<usize> {
        best(self.fitting(&[Walk, Run, Jog, Sprint], &[Weapon]))
    }
}

pub fn best(candidates: impl IntoIterator<Item = (usize, f32)>) -> Option<usize> {
    lowest_by(candidates, |candidate| candidate.1).map(|candidate| candidate.0)
}

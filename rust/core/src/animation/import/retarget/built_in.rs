//! The clips that any humanoid can borrow. The sample character's generator makes them, once in each run.

use std::sync::{LazyLock, OnceLock};

use character_builder::clips::built_in::{self, Entry};
use character_builder::motion;
use character_builder::rig::{self, Bone};

use super::{Humanoid, retarget};
use crate::animation::import::clip::Clip;
use crate::animation::import::clip_cache::ClipInfo;
use crate::animation::rig::{Joint, Pose, Rig, Skeleton, Trs};

static SET: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::new);

pub struct BuiltIn {
    figure: Humanoid,
    entries: Vec<(Entry, OnceLock<Clip>)>,
}

impl BuiltIn {
    pub const LIBRARY: &str = "built-in";

    fn new() -> Self {
        let neutral = rig::Skeleton::neutral();
        let joint = |bone: Bone| Joint {
            name: bone.name(),
            parent: bone.parent().map(Bone::index),
            rest: local_of(&neutral, bone),
            is_body: true,
        };
        let skeleton = Skeleton { joints: Bone::ALL.map(joint).into() };
        let rig = Rig::find(&skeleton.rest_pose(), &Default::default(), None, |_| Default::default());
        Self {
            figure: Humanoid::in_pose(&skeleton.rest_pose(), rig)
                .expect("the generator's skeleton is a humanoid"),
            entries: built_in::all().into_iter().map(|entry| (entry, OnceLock::new())).collect(),
        }
    }

    pub fn list(to: &Humanoid) -> Vec<ClipInfo> {
        let describe = |(entry, _): &(Entry, _)| ClipInfo {
            name: format!("{}/{}", Self::LIBRARY, entry.name),
            length: entry.seconds,
            stated_speed: entry.speed.map(|speed| speed * to.leg / SET.figure.leg),
            is_built_in: true,
        };
        SET.entries.iter().map(describe).collect()
    }

    /// `index` is one into `list`.
    pub fn read(index: usize, to: &Humanoid) -> Clip {
        let (entry, clip) = &SET.entries[index];
        retarget(clip.get_or_init(|| SET.convert(&(entry.make)())), &SET.figure, to, entry.grips)
    }

    fn convert(&self, clip: &motion::Clip) -> Clip {
        let pose = |frame| Pose {
            skeleton: &self.figure.skeleton,
            locals: Bone::ALL.map(|bone| local_of(frame, bone)).into(),
        };
        Clip::of_poses(&clip.frames.iter().map(pose).collect::<Vec<_>>(), clip.seconds())
    }
}

fn local_of(frame: &rig::Skeleton, bone: Bone) -> Trs {
    let position = if bone == Bone::Hips { frame.hips } else { bone.offset() };
    Trs { position, rotation: frame.local(bone), ..Trs::IDENTITY }
}

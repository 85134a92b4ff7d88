//! Tests on figures and clips that are built in code, in the shapes that real files have.

mod analysis;
mod pipeline;
mod retargeting;
mod rigs;

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use proptest::test_runner::{Config, RngSeed};

use super::import::*;
use super::post::*;
use super::rig::*;
use super::runtime::*;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), ..Config::default() }
}

/// Each row is a name, its parent's name, and its position in model space. A row with `#` in its name is made twice:
/// with `L`, and mirrored with `R`.
fn figure(rows: &[(&str, &str, [f32; 3])]) -> Skeleton {
    let mut skeleton = Skeleton::default();
    for &(name, parent, at) in rows {
        for (side, mirror) in [("L", 1.0), ("R", -1.0)].into_iter().take(1 + usize::from(name.contains('#')))
        {
            let parent = skeleton.find(&parent.replace('#', side));
            let origin = parent.map_or(Vec3::ZERO, |parent| skeleton.rest_pose().position(parent));
            let rest =
                Trs { position: Vec3::from(at) * Vec3::new(mirror, 1.0, 1.0) - origin, ..Trs::IDENTITY };
            skeleton.joints.push(Joint { name: name.replace('#', side), parent, rest, is_body: true });
        }
    }
    skeleton
}

const TRUNK: [(&str, &str, [f32; 3]); 9] = [
    ("root", "", [0.0, 0.0, 0.0]),
    ("hips", "root", [0.0, 0.92, 0.0]),
    ("spine", "hips", [0.0, 1.05, 0.0]),
    ("chest", "spine", [0.0, 1.3, 0.0]),
    ("neck", "chest", [0.0, 1.5, 0.0]),
    ("head", "neck", [0.0, 1.6, 0.0]),
    ("arm.#", "chest", [0.2, 1.45, 0.0]),
    ("forearm.#", "arm.#", [0.25, 1.15, 0.0]),
    ("hand.#", "forearm.#", [0.25, 0.88, 0.05]),
];

fn with_legs(legs: &[(&str, &str, [f32; 3])]) -> Skeleton {
    figure(&[&TRUNK, legs].concat())
}

fn person() -> Skeleton {
    with_legs(&[
        ("thigh.#", "hips", [0.1, 0.9, 0.0]),
        ("shin.#", "thigh.#", [0.1, 0.5, 0.2]),
        ("foot.#", "shin.#", [0.1, 0.08, 0.0]),
        ("toe.#", "foot.#", [0.1, 0.02, 0.13]),
    ])
}

fn rig_of(skeleton: &Skeleton) -> Rig {
    Rig::find(&skeleton.rest_pose(), &Default::default(), None, |_| Vec3::ZERO)
}

/// One second in which the planted foot moves at `-velocity`.
fn gait(skeleton: &Skeleton, velocity: Vec3, cycles: usize) -> Clip {
    const FRAMES: usize = 120;
    let rig = rig_of(skeleton);
    let pose_at = |frame: usize| {
        let mut pose = skeleton.rest_pose();
        for (leg, offset) in rig.legs.iter().zip([0.0, 0.5]) {
            let phase = ((frame * cycles) as f32 / FRAMES as f32 + offset).fract();
            let lift = (2.0 * PI * (phase - 0.5)).sin().max(0.0) * 0.1;
            let goal = pose.position(leg.foot)
                + velocity / cycles as f32 * ((phase - 0.5).abs() - 0.25)
                + Vec3::Y * lift;
            LegIk::new(*leg, &pose, goal, Quat::IDENTITY).unwrap().solve(&rig, &mut pose);
        }
        pose
    };
    Clip::of_poses(&(0..=FRAMES).map(pose_at).collect::<Vec<_>>(), 1.0)
}

#[derive(Default)]
struct Library {
    listed: Vec<ClipInfo>,
    clips: Vec<Clip>,
}

impl Library {
    fn with(mut self, name: &str, clip: Clip) -> Self {
        self.listed.push(ClipInfo {
            name: name.to_owned(),
            length: clip.length,
            stated_speed: None,
            is_built_in: false,
        });
        self.clips.push(clip);
        self
    }

    fn walking(skeleton: &Skeleton) -> Self {
        Self::default()
            .with("idle", Clip::holding(&skeleton.rest_pose(), 1.0))
            .with("walk", gait(skeleton, Vec3::Z * 1.2, 1))
            .with("run", gait(skeleton, Vec3::Z * 2.8, 2))
    }
}

impl ClipSource for Library {
    fn clips(&self) -> &[ClipInfo] {
        &self.listed
    }

    fn read(&self, index: usize) -> Clip {
        self.clips[index].clone()
    }
}

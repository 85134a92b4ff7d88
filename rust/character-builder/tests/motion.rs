//! How the clips move.

use character_builder::motion::{Clip, FRAMES_PER_SECOND, frame_at};
use character_builder::rig::Bone::{self, Foot, Hand, LowerLeg, Toes};
use character_builder::rig::Side::{self, Left, Right};
use character_builder::rig::Skeleton;
use character_builder::{clips, figure};
use glam::Vec3;
use std::sync::LazyLock;

const MILLIMETRE: f32 = 0.001;

/// The sample's clips, and then the built-in ones.
static CLIPS: LazyLock<Vec<Clip>> = LazyLock::new(|| {
    clips::all().into_iter().chain(clips::built_in::all().iter().map(|entry| (entry.make)())).collect()
});

fn with_sword() -> impl Iterator<Item = &'static Clip> {
    CLIPS[..CLIPS.len() - clips::built_in::all().len()].iter()
}

fn clip(role: &str) -> &'static Clip {
    CLIPS.iter().find(|clip| clip.role == role).expect(role)
}

fn gaits() -> impl Iterator<Item = (&'static Clip, Vec3)> {
    CLIPS.iter().filter_map(|clip| Some((clip, clip.velocity?)))
}

/// How far a joint is above where it is when standing.
fn lift(frame: &Skeleton, bone: Bone) -> f32 {
    frame.position(bone).y - Skeleton::neutral().position(bone).y
}

fn is_flat(frame: &Skeleton, side: Side) -> bool {
    [Foot(side), Toes(side)].into_iter().all(|bone| lift(frame, bone).abs() < 0.1 * MILLIMETRE)
}

fn same_pose(a: &Skeleton, b: &Skeleton) -> bool {
    Bone::ALL.into_iter().all(|bone| a.transform(bone).abs_diff_eq(b.transform(bone), MILLIMETRE))
}

/// Fails with each clip's worst frame, if a measure in metres is ever below a limit.
fn assert_at_least(limit: f32, measure: impl Fn(&Skeleton) -> f32) {
    assert_at_least_in(CLIPS.iter(), limit, measure);
}

fn assert_at_least_in<'a>(
    clips: impl Iterator<Item = &'a Clip>,
    limit: f32,
    measure: impl Fn(&Skeleton) -> f32,
) {
    let worst = |clip: &Clip| {
        let (frame, least) =
            clip.frames.iter().map(&measure).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        (least < limit).then(|| format!("{} reaches {least:.3} in frame {frame}", clip.role))
    };
    assert_eq!(clips.filter_map(worst).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn gaits_plant_the_ankle_and_the_toes_at_their_stated_speed() {
    assert_eq!(gaits().count(), 23);
    for (clip, velocity) in gaits() {
        for side in Side::BOTH {
            let flat: Vec<_> =
                clip.frames.windows(2).filter(|pair| pair.iter().all(|frame| is_flat(frame, side))).collect();
            assert!(flat.len() >= 3, "{}: the {side:?} foot is flat for {} frames", clip.role, flat.len());
            for (pair, bone) in flat.iter().flat_map(|pair| [(pair, Foot(side)), (pair, Toes(side))]) {
                let over_ground =
                    (pair[1].position(bone) - pair[0].position(bone)) * FRAMES_PER_SECOND + velocity;
                assert!(
                    over_ground.length() < 0.01 * velocity.length(),
                    "{} {bone:?}: {over_ground}",
                    clip.role
                );
            }
        }
    }
}

#[test]
fn gaits_share_one_foot_phase() {
    for (clip, _) in gaits() {
        for (side, phase) in [(Left, 0.25), (Right, 0.75)] {
            let frame = &clip.frames[frame_at(clip.seconds() * phase)];
            assert!(lift(frame, Toes(side)).abs() < MILLIMETRE, "{} {side:?}", clip.role);
            assert!(lift(frame, Toes(side).opposite()) > 0.03, "{} {side:?}", clip.role);
        }
    }
}

/// If it holds in each gait, it holds in every blend of them.
#[test]
fn the_left_leg_stays_a_boot_left_of_the_right() {
    assert_at_least(0.135, |frame| {
        let gap = |bone: Bone| frame.position(bone).x - frame.position(bone.opposite()).x;
        gap(LowerLeg(Left)).min(gap(Foot(Left))).min(gap(Toes(Left)))
    });
}

#[test]
fn built_in_clips_are_as_long_as_they_say() {
    for entry in clips::built_in::all() {
        assert!(((entry.make)().seconds() - entry.seconds).abs() < 1e-3, "{}", entry.name);
    }
}

#[test]
fn loops_close() {
    let loops: Vec<_> = CLIPS.iter().filter(|clip| clip.loops).collect();
    assert_eq!(loops.len(), 38);
    for clip in loops {
        assert!(same_pose(&clip.frames[0], clip.frames.last().unwrap()), "{}", clip.role);
    }
}

#[test]
fn actions_end_as_they_began() {
    for role in ["jump", "slash", "punch", "hit", "roll"] {
        assert!(same_pose(&clip(role).frames[0], clip(role).frames.last().unwrap()), "{role}");
    }
}

#[test]
fn standing_clips_keep_the_right_toes_still() {
    for role in ["idle", "crouch_idle", "slash", "punch", "hit"] {
        let toes = |frame: &Skeleton| frame.position(Toes(Right));
        let start = toes(&clip(role).frames[0]);
        assert!(clip(role).frames.iter().all(|frame| toes(frame).distance(start) < MILLIMETRE), "{role}");
    }
}

#[test]
fn the_rifle_points_ahead_before_any_correction() {
    for frame in ["rifle_hold", "rifle_fire"].into_iter().flat_map(|role| &clip(role).frames) {
        let knuckles = frame.rotation(Hand(Right)) * Vec3::NEG_Y;
        assert!(knuckles.angle_between(Vec3::Z).to_degrees() < 10.0, "{knuckles}");
    }
}

#[test]
fn the_jump_keeps_its_times() {
    let frames = &clip("jump").frames;
    let airborne = |frame: &Skeleton| Side::BOTH.into_iter().all(|side| lift(frame, Toes(side)) > MILLIMETRE);
    assert_eq!(frames.iter().position(airborne), Some(frame_at(0.75) + 1));
    assert_eq!(frames.iter().rposition(airborne), Some(frame_at(1.35) - 1));
    let top = (0..frames.len()).max_by(|&a, &b| frames[a].hips.y.total_cmp(&frames[b].hips.y));
    assert_eq!(top, Some(frame_at(1.05)));
}

#[test]
fn the_figure_is_1_8_m_tall_and_crouches_under_1_2_m() {
    let meshes = [figure::body(), figure::sword()];
    let top = |frame: &Skeleton| {
        meshes.iter().flat_map(|mesh| mesh.posed(frame)).map(|point| point.y).fold(0.0, f32::max)
    };
    assert!((top(&Skeleton::bind()) - 1.8).abs() < 0.01);
    for role in ["crouch_idle", "crouch_walk"] {
        let highest = clip(role).frames.iter().map(top).fold(0.0, f32::max);
        assert!(highest < 1.2, "{role} reaches {highest}");
    }
}

#[test]
fn the_body_stays_out_of_the_floor() {
    let body = figure::body();
    assert_at_least(-0.012, |frame| body.lowest(frame));
}

#[test]
fn the_sword_stays_above_the_floor() {
    let sword = figure::sword();
    assert_at_least_in(with_sword(), 0.0, |frame| sword.lowest(frame));
}

/// The limit is more than the blade's half width, and than half the distance between neighbouring vertices.
#[test]
fn the_blade_stays_clear_of_the_body() {
    let body = figure::body();
    // The sword is put away while an item is held.
    let with_items = clips::items::all().map(|clip| clip.role);
    assert_at_least_in(with_sword().filter(|clip| !with_items.contains(&clip.role)), 0.06, |frame| {
        let socket = frame.transform(figure::SWORD_BONE);
        let (guard, along) = (socket.transform_point3(Vec3::Z * 0.1), socket.transform_vector3(Vec3::Z));
        let to_blade =
            |point: Vec3| point.distance(guard + along * (point - guard).dot(along).clamp(0.0, 0.64));
        let points = body.posed(frame).into_iter().zip(&body.vertices);
        let off_the_fist = points.filter(|(_, vertex)| vertex.skin[0].0 != Hand(Right));
        off_the_fist.map(|(point, _)| to_blade(point)).fold(f32::INFINITY, f32::min)
    });
}

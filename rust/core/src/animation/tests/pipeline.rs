//! A frame from the state to the finished pose, with no engine.

use std::sync::LazyLock;

use glam::Vec2;
use proptest::prelude::*;

use super::*;
use crate::animation::runtime::Ending;

const FRAME: f32 = 1.0 / 60.0;
const SWING: Playback = Playback::once(0.1, 0.2);
const KEYS: [f32; 3] = [0.0, 0.5, 1.0];

/// Each cycle of a gait has one key. Two actions have `KEYS`: one turns every joint by 0.3 rad, and one by -0.3.
static SET: LazyLock<(AnimSet, [ClipId; 2])> = LazyLock::new(|| {
    let skeleton = person();
    let library = Library::walking(&skeleton).with("strafe", gait(&skeleton, Vec3::X, 1));
    let analysis = analyse(&skeleton, None, &library, &Profile::default());
    let set = analysis.bake(&skeleton, 2, |_, segment| {
        (0..segment.clip.length as u8).map(|cycle| f32::from(cycle) + 0.25).collect()
    });
    for (index, angle) in [0.3, -0.3].into_iter().enumerate() {
        let mut pose = skeleton.rest_pose();
        pose.locals.iter_mut().for_each(|local| local.rotation = Quat::from_rotation_y(angle));
        let segment = Segment::whole(index, Clip::holding(&pose, 1.0), Looping::Once);
        set.add(analysis.action_id(index), segment.bake(&skeleton, KEYS.to_vec()));
    }
    (set, [0, 1].map(|index| analysis.action_id(index)))
});

#[derive(Clone, Default)]
struct Actor {
    state: AnimState,
    input: AnimInput,
    events: Vec<AnimEvent>,
}

impl Actor {
    fn moving(speed: f32) -> Self {
        let mut actor = Self::default();
        actor.input.velocity = Vec2::Y * speed;
        actor.run(60);
        actor.events.clear();
        actor
    }

    fn advance(&mut self, dt: f32) {
        self.state.advance(&SET.0, self.input, &Surroundings::default(), dt, &mut self.events);
    }

    fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.advance(FRAME));
    }

    fn act(&mut self, action: usize, mask: &Mask, playback: Playback) {
        self.state.play_action(&SET.0, SET.1[action], mask, playback);
    }

    fn samples(&self) -> Vec<Sample> {
        let mut samples = Vec::new();
        self.state.list_samples(&SET.0, &mut samples);
        samples
    }

    fn layers(&self) -> Vec<Sample> {
        self.samples().into_iter().filter(|sample| sample.mask().is_some()).collect()
    }

    fn pose(&mut self) -> Vec<Trs> {
        let mut pose = SET.0.skeleton.rest_pose();
        blend(&SET.0, &self.samples(), 0.0, &mut pose.locals);
        self.state.finish_pose(&SET.0, &mut pose);
        pose.locals
    }

    /// How far a joint is turned about the vertical.
    fn yaw_of(&mut self, joint: &str) -> f32 {
        self.pose()[SET.0.skeleton.find(joint).unwrap()].rotation.to_scaled_axis().y
    }

    fn keys_of(&self, wanted: ClipId) -> Vec<usize> {
        let key = |event: &AnimEvent| match *event {
            AnimEvent::Key(clip, key) if clip == wanted => Some(key),
            _ => None,
        };
        self.events.iter().filter_map(key).collect()
    }

    fn command(&mut self, call: u8) {
        match call {
            0..5 => self.state.enter(MotionState::ALL[usize::from(call)]),
            5 => self.state.revive(),
            6 => self.state.take_hit(&SET.0, Some(SET.1[1]), None),
            7 => self.state.stop_action(),
            8 => self.act(0, &SET.0.masks.upper_body, SWING),
            9 => self.act(0, &SET.0.masks.whole_body, SWING),
            10 | 11 => {
                let playback =
                    Playback { ending: Ending::Repeat, is_additive: call == 11, is_steady: true, ..SWING };
                self.state.play_layer(
                    &SET.0,
                    (call - 10).into(),
                    SET.1[1],
                    &SET.0.masks.lower_body,
                    playback,
                );
            }
            12 | 13 => self.state.stop_layer((call - 12).into(), None),
            _ => self.input.stance = 1 - self.input.stance,
        }
    }
}

/// The largest turn of any joint between two poses, in radians.
fn gap(a: &[Trs], b: &[Trs]) -> f32 {
    a.iter()
        .zip(b)
        .map(|(a, b)| 2.0 * (a.rotation.inverse() * b.rotation).xyz().length().min(1.0).asin())
        .fold(0.0, f32::max)
}

#[test]
fn a_frame_can_run_on_another_thread() {
    let (mut here, mut there) = (Actor::moving(2.0), Actor::moving(2.0));
    assert_eq!(std::thread::spawn(move || there.pose()).join().unwrap(), here.pose());
}

#[test]
fn one_action_fades_into_the_next_at_full_weight() {
    let (mut actor, mask) = (Actor::default(), &SET.0.masks.whole_body);
    actor.act(0, mask, SWING);
    actor.advance(0.5);
    actor.act(1, mask, Playback { speed: 2.0, ..SWING });
    actor.advance(0.05);
    let layers =
        Vec::from_iter(actor.layers().iter().map(|layer| (layer.clip, layer.time as f32, layer.weight)));
    assert_eq!(layers, [(SET.1[0], 0.55, 1.0), (SET.1[1], 0.1, 0.5)]);
    actor.advance(0.46);
    assert!(!actor.state.is_acting() && actor.layers().is_empty());
}

#[test]
fn a_mask_weighs_each_joint() {
    let (mut actor, skeleton) = (Actor::default(), &SET.0.skeleton);
    let mut weights = vec![0.0; skeleton.joints.len()];
    (weights[skeleton.find("head").unwrap()], weights[skeleton.find("chest").unwrap()]) = (1.0, 0.5);
    actor.act(0, &Mask { weights: weights.into(), covers_legs: false }, SWING);
    actor.advance(0.5);
    let turns = Vec3::from(["head", "chest", "hips"].map(|joint| actor.yaw_of(joint)));
    assert!(turns.abs_diff_eq(Vec3::new(0.3, 0.15, 0.0), 1e-4), "{turns}");
}

#[test]
fn any_number_of_layers_play_at_once() {
    let mut actor = Actor::default();
    for index in 0..6 {
        actor.act(index % 2, &SET.0.masks.whole_body, Playback::once(0.5, 0.2));
        actor.run(2);
    }
    assert_eq!(actor.layers().len(), 6);
}

#[test]
fn a_cut_leaves_a_layer_alone() {
    let mut actor = Actor::moving(2.0);
    actor.state.enter(MotionState::Death);
    actor.state.revive();
    actor.run(1);
    actor.act(0, &SET.0.masks.upper_body, SWING);
    actor.run(7);
    assert!(actor.state.transition_weight() > 0.3);
    assert!((actor.yaw_of("arm.L") - 0.3).abs() < 1e-4);
}

#[test]
fn an_action_fires_each_key_once_unless_it_is_interrupted() {
    for (frames, keys, interruptions) in [(90, vec![0, 1, 2], 0), (20, vec![0], 1)] {
        let mut actor = Actor::moving(0.0);
        actor.act(0, &SET.0.masks.whole_body, SWING);
        actor.run(frames);
        actor.state.take_hit(&SET.0, None, None);
        actor.run(90);
        assert_eq!(actor.keys_of(SET.1[0]), keys);
        assert_eq!(
            actor.events.iter().filter(|event| **event == AnimEvent::Interrupted(SET.1[0])).count(),
            interruptions
        );
    }
}

#[test]
fn an_action_waits_for_its_simulation_and_follows_a_rollback() {
    let mut actor = Actor::moving(0.0);
    actor.act(0, &SET.0.masks.whole_body, SWING);
    actor.state.tie_action(Some(0.0));
    actor.state.follow_action(0.2, FRAME);
    actor.run(60);
    assert_eq!(actor.layers()[0].time as f32, 0.2);
    actor.events.clear();
    actor.state.seek_action(0.7);
    actor.run(60);
    assert_eq!((actor.layers()[0].time as f32, actor.keys_of(SET.1[0])), (0.7, vec![]));
}

#[test]
fn a_joint_that_spins_right_round_is_followed_between_frames() {
    let rest = Trs { rotation: Quat::from_rotation_z(0.7), ..Trs::IDENTITY };
    let skeleton =
        Skeleton { joints: vec![Joint { name: "wheel".into(), parent: None, rest, is_body: true }] };
    let turned = |time: f32| rest.rotation * Quat::from_rotation_x(0.05 + 2.0 * PI * time);
    let mut clip = Clip::holding(&skeleton.rest_pose(), 1.0);
    clip.tracks[0].rotations = clip.frames().map(|frame| turned(clip.time_of(frame))).collect();
    let baked = Segment::whole(0, clip, Looping::Repeat).bake(&skeleton, Vec::new());
    for time in (0..2000).map(|step| step as f32 / 997.0) {
        let mut locals = [rest];
        baked.add_to(&mut locals, time.into(), |_| 1.0);
        let (got, wanted) = (locals[0].rotation, turned(time));
        assert!(got.abs_diff_eq(wanted, 1e-5) || got.abs_diff_eq(-wanted, 1e-5), "{got} at {time}");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn the_feet_take_turns_with_two_steps_to_a_cycle(
        legs in prop::collection::vec((0.4_f32..5.0, -PI..PI, 5..60), 1..12),
        dt in 0.004_f32..0.04,
    ) {
        let mut actor = Actor::default();
        for (speed, angle, frames) in legs {
            actor.input.velocity = Vec2::from_angle(angle) * speed;
            for _ in 0..frames {
                actor.advance(dt);
                prop_assert!((actor.samples().iter().map(|sample| sample.weight).sum::<f32>() - 1.0).abs() < 1e-4);
            }
        }
        actor.events.retain(|event| matches!(event, AnimEvent::Footstep(_)));
        prop_assert!(actor.events.windows(2).all(|pair| pair[0] != pair[1]));
        prop_assert!((actor.events.len() as f64 - 2.0 * actor.samples()[1].time).abs() <= 1.0);
    }

    #[test]
    fn a_blend_of_gaits_fires_a_key_once_in_each_cycle(speeds in prop::collection::vec(0.6_f32..4.0, 20)) {
        let mut actor = Actor::moving(speeds[0]);
        let start = actor.samples()[1].time;
        for speed in speeds {
            actor.input.velocity = Vec2::Y * speed;
            actor.run(20);
        }
        let calls = actor.events.iter().filter(|event| matches!(event, AnimEvent::Key(..))).count();
        prop_assert!((calls as f64 - (actor.samples()[1].time - start)).abs() <= 1.0, "{calls} calls");
    }

    #[test]
    fn after_any_calls_no_weight_jumps_and_all_settles(calls in prop::collection::vec((0..14_u8, 0..20), 0..30)) {
        let mut actor = Actor::default();
        let covered = |actor: &Actor| {
            let free = |covers_legs| actor.layers().iter().filter(|layer| layer.mask().unwrap().covers_legs == covers_legs).map(|layer| 1.0 - layer.weight).product();
            1.0 - Vec2::new(free(true), free(false))
        };
        actor.input.velocity = Vec2::Y;
        for (call, frames) in calls {
            let was_dead = actor.state.state() == MotionState::Death;
            actor.command(call);
            prop_assert!(!was_dead || call == 5 || (actor.state.state() == MotionState::Death && !actor.state.is_acting()));
            for _ in 0..frames {
                let before = covered(&actor);
                actor.run(1);
                prop_assert!(covered(&actor).abs_diff_eq(before, 0.34), "{before} to {}", covered(&actor));
            }
        }
        actor.state.revive();
        [12, 13].into_iter().for_each(|call| actor.command(call));
        actor.state.enter(MotionState::Land);
        actor.input.velocity = Vec2::ZERO;
        actor.run(120);
        prop_assert_eq!((actor.state.state(), actor.samples().len()), (MotionState::Move, 1));
        prop_assert!(actor.state.is_pose_final());
    }

    #[test]
    fn no_command_moves_the_pose_before_time_passes(calls in prop::collection::vec((0..15_u8, 1..12_usize), 1..30)) {
        let mut actor = Actor::moving(2.5);
        for (call, frames) in calls {
            let before = actor.pose();
            actor.command(call);
            actor.advance(0.0);
            let jump = gap(&before, &actor.pose());
            prop_assert!(jump < 0.01, "{jump} rad on call {call}");
            actor.run(frames);
        }
    }

    #[test]
    fn a_pose_is_the_same_however_many_were_skipped(calls in prop::collection::vec((0..15_u8, 1..12), 1..20)) {
        let (mut seen, mut unseen) = (Actor::moving(2.5), Actor::moving(2.5));
        for (call, frames) in calls {
            seen.command(call);
            unseen.command(call);
            for _ in 0..frames {
                seen.run(1);
                seen.pose();
                unseen.run(1);
            }
        }
        prop_assert_eq!(seen.pose(), unseen.pose());
    }
}

use proptest::prelude::*;

use super::*;

fn with_hands() -> Skeleton {
    with_legs(&[
        ("thigh.#", "hips", [0.1, 0.9, 0.0]),
        ("shin.#", "thigh.#", [0.1, 0.5, 0.02]),
        ("foot.#", "shin.#", [0.1, 0.08, 0.0]),
        ("toe.#", "foot.#", [0.1, 0.02, 0.13]),
        ("index1.#", "hand.#", [0.25, 0.8, 0.09]),
        ("index2.#", "index1.#", [0.25, 0.76, 0.1]),
        ("index3.#", "index2.#", [0.25, 0.73, 0.105]),
        ("little1.#", "hand.#", [0.25, 0.79, 0.04]),
        ("little2.#", "little1.#", [0.25, 0.76, 0.045]),
    ])
}

fn humanoid(skeleton: &Skeleton) -> Option<Humanoid> {
    Humanoid::find(skeleton, None, &Library::default(), &Profile::default())
}

/// The same figure at another size and facing, with other axes in each joint.
fn rerigged(skeleton: &Skeleton, turns: &[[f32; 3]], scale: f32, quarters: u8) -> Skeleton {
    let facing = Quat::from_rotation_y(f32::from(quarters) * PI / 2.0);
    let axes = |joint: usize| Quat::from_scaled_axis(turns[joint % turns.len()].into());
    let mut other = skeleton.clone();
    for (index, joint) in other.joints.iter_mut().enumerate() {
        let above = joint.parent.map_or(facing, |parent| axes(parent).inverse());
        joint.rest = Trs {
            position: above * joint.rest.position * scale,
            rotation: above * axes(index),
            ..joint.rest
        };
    }
    other
}

#[test]
fn a_creature_is_no_humanoid_and_dies_on_its_side() {
    let dog = figure(&[
        ("hips", "", [0.0, 0.6, -0.4]),
        ("chest", "hips", [0.0, 0.62, 0.3]),
        ("head", "chest", [0.0, 0.8, 0.6]),
        ("thigh.#", "hips", [0.1, 0.58, -0.4]),
        ("shin.#", "thigh.#", [0.1, 0.3, -0.35]),
        ("foot.#", "shin.#", [0.1, 0.03, -0.4]),
        ("arm.#", "chest", [0.1, 0.6, 0.3]),
        ("forearm.#", "arm.#", [0.1, 0.3, 0.28]),
        ("hand.#", "forearm.#", [0.1, 0.04, 0.3]),
    ]);
    assert!(humanoid(&dog).is_none());
    let analysis = analyse(&dog, None, &Library::default(), &Profile::default());
    assert_eq!(analysis.stances[1].squats, [false; 2]);
    let death = &analysis.segments[analysis.find_segment("death").unwrap().0].1.clip;
    let dead = death.pose(&dog, death.intervals);
    assert!(dog.body().all(|joint| (0.0..0.35).contains(&dead.position(joint).y)));
}

#[test]
fn a_rig_that_was_saved_in_mid_stride_is_stood_up() {
    let mut posed = with_hands();
    for (name, turn) in [
        ("thigh.L", Vec3::NEG_X),
        ("shin.L", Vec3::X * 1.2),
        ("thigh.R", Vec3::X * 0.5),
        ("spine", Vec3::X * 0.3),
    ] {
        let joint = posed.find(name).unwrap();
        posed.joints[joint].rest.rotation = Quat::from_scaled_axis(turn);
    }
    let idle = BuiltIn::read(0, &humanoid(&posed).unwrap()).pose(&posed, 0);
    let at = |name| idle.position(posed.find(name).unwrap());
    assert!((at("foot.L").y - 0.09).abs() < 0.02 && (at("foot.R").y - 0.09).abs() < 0.02, "{}", at("foot.L"));
    assert!((at("head") - at("hips")).angle_between(Vec3::Y) < 0.08 && at("toe.L").y < 0.04);
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn axes_size_and_facing_change_no_pose(
        axes in prop::collection::vec(prop::array::uniform3(-2.0_f32..2.0), 5..9),
        turns in prop::collection::vec(prop::array::uniform3(-0.4_f32..0.4), 5..9),
        scale in 0.05_f32..50.0,
        quarters in 0..4_u8,
    ) {
        let source = with_hands();
        let target = rerigged(&source, &axes, scale, quarters);
        let mut pose = source.rest_pose();
        for (index, local) in pose.locals.iter_mut().enumerate().skip(1) {
            local.rotation = Quat::from_scaled_axis(turns[index % turns.len()].into());
        }
        // A knee bends only one way.
        for knee in ["shin.L", "shin.R"] {
            pose.locals[source.find(knee).unwrap()].rotation = Quat::from_rotation_x(0.8);
        }
        let to = humanoid(&target).unwrap();
        let transfer = Transfer::between(&source, humanoid(&source), &target, Some(&to)).unwrap();
        let moved = transfer.apply(&Clip::holding(&pose, 0.1), &target, Some(&to)).pose(&target, 0);
        for joint in source.body().skip(1) {
            let found = to.rig.facing_to_model().inverse() * moved.position(joint) / scale;
            prop_assert!(found.distance(pose.position(joint)) < 0.02, "{}", source.joints[joint].name);
        }
    }
}

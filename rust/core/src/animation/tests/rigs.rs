use proptest::prelude::*;

use super::*;

fn assert_roles(skeleton: &Skeleton, wanted: &[(&str, &str)]) {
    let roles = rig_of(skeleton).roles();
    for &(role, name) in wanted {
        let role = SHORT_NAMES.iter().find(|names| names.0 == role).map_or(role, |names| names.1);
        let found =
            roles.iter().find(|found| found.0 == role).map_or("", |found| &skeleton.joints[found.1].name);
        assert_eq!(found, name, "{role}");
    }
}

#[test]
fn thighs_that_hang_from_the_spine_stay_out_of_the_upper_body() {
    let skeleton = with_legs(&[
        ("Bip01 # Thigh", "spine", [0.1, 0.9, 0.0]),
        ("Bip01 # Calf", "Bip01 # Thigh", [0.1, 0.5, 0.02]),
        ("Bip01 # Foot", "Bip01 # Calf", [0.1, 0.1, 0.0]),
    ]);
    assert_roles(&skeleton, &[("hips", "hips"), ("upper_body", "chest"), ("left_foot", "Bip01 L Foot")]);
}

#[test]
fn split_bones_a_pelvis_a_skirt_and_controls_are_seen_through() {
    let skeleton = with_legs(&[
        ("skirt.#", "hips", [0.15, 0.9, 0.1]),
        ("hem.#", "skirt.#", [0.2, 0.0, 0.1]),
        ("ik_foot.#", "root", [0.1, 0.08, 0.0]),
        ("pelvis.#", "hips", [0.02, 0.92, 0.0]),
        ("thigh.#", "pelvis.#", [0.1, 0.9, 0.0]),
        ("thigh.#.001", "thigh.#", [0.1, 0.7, 0.01]),
        ("shin.#", "thigh.#.001", [0.1, 0.5, 0.02]),
        ("shin.#.001", "shin.#", [0.1, 0.3, 0.01]),
        ("foot.#", "shin.#.001", [0.1, 0.08, 0.0]),
        ("toe.#", "foot.#", [0.1, 0.02, 0.1]),
    ]);
    assert_roles(
        &skeleton,
        &[("right_thigh", "thigh.R"), ("right_knee", "shin.R"), ("right_foot", "foot.R")],
    );
}

#[test]
fn feet_that_hang_from_the_root_win_over_the_ends_of_the_shins() {
    let skeleton = with_legs(&[
        ("Foot.#", "root", [0.1, 0.05, 0.0]),
        ("UpperLeg.#", "hips", [0.1, 0.9, 0.0]),
        ("LowerLeg.#", "UpperLeg.#", [0.1, 0.5, 0.05]),
        ("LowerLeg.#_end", "LowerLeg.#", [0.1, 0.05, 0.0]),
    ]);
    assert_roles(&skeleton, &[("left_knee", "LowerLeg.L"), ("left_foot", "Foot.L")]);
    assert_eq!(rig_of(&skeleton).body_roots(&skeleton).count(), 3);
}

#[test]
fn a_tall_foot_with_no_parent_is_found_and_a_toe_is_not_the_foot() {
    let (thigh, knee) = (("a.#", "hips", [0.1, 0.9, 0.0]), ("b.#", "a.#", [0.1, 0.6, 0.02]));
    assert_roles(&with_legs(&[thigh, knee, ("Foot.#", "", [0.1, 0.3, 0.0])]), &[("left_foot", "Foot.L")]);
    let heeled =
        with_legs(&[thigh, knee, ("c.#", "b.#", [0.1, 0.29, 0.0]), ("d.#", "c.#", [0.1, 0.03, 0.16])]);
    assert_roles(&heeled, &[("left_foot", "c.L"), ("LeftToes", "d.L")]);
}

#[test]
fn a_leg_of_one_joint_touches_the_ground_below_it() {
    let skeleton = with_legs(&[("leg-#", "hips", [0.1, 0.9, 0.0])]);
    let [ankle, _] = rig_of(&skeleton).legs[0].contacts(|joint| skeleton.rest_pose().place(joint));
    assert!(ankle.abs_diff_eq(Vec3::X * 0.1, 1e-5), "{ankle}");
}

#[test]
fn a_bone_is_found_under_another_prefix_only_if_one_fits() {
    let skeleton = figure(&[("rig_Hips", "", [0.0; 3]), ("#_Arm", "rig_Hips", [1.0; 3])]);
    assert_eq!(["rig1_Hips", "Hips", "Arm"].map(|name| skeleton.find_like(name)), [Some(0), Some(0), None]);
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn shape_alone_finds_the_rig_at_any_size_and_facing(scale in 0.01_f32..100.0, quarters in 0..4) {
        let mut skeleton = person();
        let wanted = rig_of(&skeleton).roles();
        let turn = Quat::from_rotation_y(quarters as f32 * PI / 2.0);
        skeleton.joints[0].rest = Trs { position: Vec3::ZERO, rotation: turn, scale: Vec3::splat(scale) };
        skeleton.joints.iter_mut().for_each(|joint| joint.name = "Bone".to_owned());
        let rig = rig_of(&skeleton);
        prop_assert_eq!(wanted.len(), 20);
        prop_assert_eq!(rig.roles(), wanted);
        prop_assert!(rig.forward().abs_diff_eq(turn * Vec3::Z, 1e-5));
    }

    #[test]
    fn any_heap_of_joints_can_be_analysed_and_played(
        rows in prop::collection::vec((any::<prop::sample::Index>(), prop::array::uniform3(-2_i8..3), 0..6_usize), 0..16),
    ) {
        let joint = |(index, (parent, at, name)): (usize, &(prop::sample::Index, [i8; 3], usize))| Joint {
            name: ["leg", "foot", "hips", "head", "arm", "x"][*name].to_owned(),
            parent: parent.index(index + 1).checked_sub(1),
            rest: Trs { position: Vec3::from(at.map(f32::from)), ..Trs::IDENTITY },
            is_body: true,
        };
        let skeleton = Skeleton { joints: rows.iter().enumerate().map(joint).collect() };
        let still = |length| Clip::holding(&skeleton.rest_pose(), length);
        let library = Library::default().with("run", still(0.2)).with("jump", still(0.0)).with("land", still(0.0));
        let analysis = analyse(&skeleton, None, &library, &Profile::default());
        let set = analysis.bake(&skeleton, 0, |_, _| Vec::new());
        let (mut state, mut samples, mut pose) = (AnimState::default(), Vec::new(), skeleton.rest_pose());
        let input = AnimInput { velocity: glam::Vec2::X, turning: 1.0, stance: 1 };
        let look_limits = LookLimits { yaw: 1.0, pitch: 1.0 };
        let around = Surroundings { look_target: Some(Vec3::ZERO), look_limits, ..Surroundings::default() };
        state.advance(&set, input, &around, 0.1, &mut Vec::new());
        state.list_samples(&set, &mut samples);
        blend(&set, &samples, 0.0, &mut pose.locals);
        state.finish_pose(&set, &mut pose);
        prop_assert!(state.gait_phase().is_finite());
        prop_assert!(pose.locals.iter().all(|local| local.position.is_finite() && local.rotation.is_finite()));
    }
}

#[test]
fn sleeves_shared_bones_and_a_long_neck_are_seen_through() {
    let mut skeleton = with_legs(&[
        ("thigh.#", "hips", [0.1, 0.9, 0.0]),
        ("shin.#", "thigh.#", [0.1, 0.5, 0.02]),
        ("foot.#", "shin.#", [0.1, 0.08, 0.0]),
        ("ToeBaseShareBone.#", "foot.#", [0.1, 0.02, 0.1]),
        ("ToeBase.#", "foot.#", [0.1, 0.02, 0.1]),
        ("cuff.#", "forearm.#", [0.25, 0.95, 0.0]),
        ("hem.#", "cuff.#", [0.25, 0.6, -0.1]),
        ("skull", "head", [0.0, 1.7, 0.0]),
    ]);
    let second_neck = skeleton.find("head").unwrap();
    skeleton.joints[second_neck].name = "second".to_owned();
    assert_roles(&skeleton, &[("left_hand", "hand.L"), ("LeftToes", "ToeBase.L"), ("head", "skull")]);
}

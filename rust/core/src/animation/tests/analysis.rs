use proptest::prelude::*;

use super::*;
use crate::ron_file;

fn cast(skeleton: &Skeleton, library: &Library, role: &str) -> String {
    let analysis = analyse(skeleton, None, library, &Profile::default());
    analysis.roles.get(role).map_or(String::new(), |&clip| library.listed[clip].name.clone())
}

#[test]
fn the_plainest_name_gets_the_role() {
    let cases: &[(&str, &str, &[&str])] = &[
        ("idle", "Idle", &["Idle_Talking", "Sitting_Idle", "2H_Melee_Idle", "Idle"]),
        ("idle", "Sword And Shield Idle", &["Falling Idle", "Crouching Idle", "Sword And Shield Idle"]),
        ("idle", "A_Idle_Standing_Masc", &["A_Jump_Idle_Masc", "A_Idle_Standing_Masc"]),
        ("idle", "Armature|IDLE01|Base Layer", &["T-Pose", "Armature|IDLE01|Base Layer"]),
        ("walk", "walkforward", &["Walk_Start", "WalkJump", "walkforward"]),
        ("run", "Runing", &["Run_Shoot", "Run To Stop", "Runing"]),
        ("run", "Jog_Fwd", &["Jog_Fwd", "Sprint", "Swim_Fwd"]),
        ("hit", "RecieveHit", &["Block_Hit", "Sword_Hit", "Get Item", "RecieveHit"]),
        ("hit", "takedamage", &["Hit Death", "takedamage"]),
        ("slash", "Sword_Attack", &["Sword_Idle", "Sword_Attack_RM", "Sword_Attack"]),
        ("attack", "attack-melee-right", &["attack-kick-left", "attack-melee-right"]),
        ("dodge", "Stand To Roll", &["Dodge_Left", "Stand To Roll"]),
        ("land", "Falling To Landing", &["Falling Idle", "Falling To Landing"]),
        ("fall", "Falling Idle", &["Falling", "Falling Idle"]),
        ("death", "Dying", &["Death_Pose", "Dying"]),
        ("hit", "great sword impact", &["great sword slash", "great sword impact"]),
        ("dodge", "A_DodgeRoll_F_Sword", &["A_DodgeRoll_F_Sword"]),
        ("land", "Locomotion--Walk_N_Land", &["Locomotion--Walk_N", "Locomotion--Walk_N_Land"]),
        ("walk", "Melee_Walk", &["Melee_Idle", "Melee_Walk", "Melee_Attack", "T-Pose"]),
        ("idle", "Duck_Idle", &["Duck_Idle", "Duck_Run"]),
        ("crouch_walk", "Crouch_Walk", &["Idle", "Walk", "Crouch_Idle", "Crouch_Walk"]),
        ("walk", "Walk_Fwd", &["Walk_Fwd", "Walk_Start", "Walk_Stop"]),
        ("jump", "Jump", &["Hop", "Jump"]),
        ("attack", "strike", &["combo", "strike"]),
        ("attack", "swordAttackJump", &["Run_swordAttack", "swordAttackJump"]),
        ("hit", "", &["ground_impact"]),
        ("land", "ground_impact", &["ground_impact"]),
        ("fall", "InAir", &["InAir"]),
        ("run", "Gallop", &["Gallop", "Gallop_Jump"]),
        ("land", "Jump_ToIdle", &["Jump_ToIdle"]),
        ("jump", "", &["Hip Hop Dancing", "Jump Attack"]),
    ];
    let skeleton = person();
    let clip = gait(&skeleton, Vec3::Z, 1);
    for &(role, wanted, names) in cases {
        let library = names.iter().fold(Library::default(), |library, name| library.with(name, clip.clone()));
        assert_eq!(cast(&skeleton, &library, role), wanted, "{role} among {names:?}");
    }
}

#[test]
fn motion_gives_a_gait_its_direction_and_an_unnamed_pace() {
    let skeleton = person();
    let library = Library::walking(&skeleton)
        .with("Walk_B", gait(&skeleton, Vec3::NEG_Z, 1))
        .with("Strafe 1", gait(&skeleton, Vec3::X, 1))
        .with("Strafe 2", gait(&skeleton, Vec3::NEG_X * 2.6, 2));
    assert_eq!(
        ["walk_back", "walk_left", "run_right"].map(|role| cast(&skeleton, &library, role)),
        ["Walk_B", "Strafe 1", "Strafe 2"]
    );
}

#[test]
fn motion_overrules_a_name() {
    let skeleton = person();
    let long = Clip { length: 3.6, ..gait(&skeleton, Vec3::Z, 1) };
    let library = Library::default()
        .with("Jumping Jacks", gait(&skeleton, Vec3::X * 1.2, 1))
        .with("strangled", gait(&skeleton, Vec3::NEG_Z, 1))
        .with("Walk", Clip::holding(&skeleton.rest_pose(), 1.0))
        .with("Attack 1", long)
        .with("Attack 2", Clip::holding(&skeleton.rest_pose(), 0.8));
    let roles = ["jump", "walk_back", "walk", "attack"].map(|role| cast(&skeleton, &library, role));
    assert_eq!(roles, ["", "", "", "Attack 2"]);
    let frozen: Profile = ron_file::parse(r#"(clips: {"walk": "Walk"})"#).unwrap();
    assert!(
        analyse(&skeleton, None, &library, &frozen)
            .problems
            .iter()
            .any(|problem| problem.contains("hardly moves"))
    );
}

#[test]
fn default_speeds_are_fair_for_the_body() {
    let skeleton = person();
    let hurried = |length| Clip { length, ..gait(&skeleton, Vec3::Z, 1) };
    let library = Library::default()
        .with("walk", hurried(0.8))
        .with("crouch_walk", hurried(0.5))
        .with("run", hurried(0.125));
    let analysis = analyse(&skeleton, None, &library, &Profile::default());
    let [walk, run, crouch] = analysis.travel_speeds(None, None, 1.0);
    assert!(crouch < walk && (walk - 1.25).abs() < 0.02 && run < 8.0, "{walk} {run} {crouch}");
    assert!(analysis.travel_speeds(None, None, 0.01)[0] > 0.04);
}

#[test]
fn an_eased_and_tilted_stance_is_measured_over_its_whole_length_and_planted() {
    let (skeleton, rig) = (person(), rig_of(&person()));
    let pose_at = |frame: usize| {
        let mut pose = skeleton.rest_pose();
        for (leg, offset) in rig.legs.iter().zip([0.0, PI]) {
            let (up, ahead) = (frame as f32 / 30.0 * PI + offset).sin_cos();
            let goal =
                pose.position(leg.foot) + Vec3::new(0.0, 0.15 * (-up).max(0.0) + 0.012 * ahead, 0.25 * ahead);
            LegIk::new(*leg, &pose, goal, Quat::IDENTITY).unwrap().solve(&rig, &mut pose);
        }
        pose
    };
    let walk = Clip::of_poses(&(0..=60).map(pose_at).collect::<Vec<_>>(), 1.0);
    let analysis = analyse(&skeleton, None, &Library::default().with("walk", walk), &Profile::default());
    let stride = analysis.stances[0].columns[0].gaits[0].stride.y;
    assert!((0.85..1.25).contains(&analysis.speeds["walk"]), "{:?}", analysis.speeds);
    let path =
        analysis.segments[analysis.find_segment("walk").unwrap().0].1.clip.path(&skeleton, rig.legs[0].foot);
    for pair in path[..13].windows(2).chain(path[48..].windows(2)) {
        assert!(((pair[0].z - pair[1].z) * 60.0 / stride - 1.0).abs() < 0.12, "{pair:?}");
    }
}

#[test]
fn a_clip_that_only_says_move_must_show_steps() {
    let skeleton = person();
    let library = Library::walking(&skeleton)
        .with("boat-move-left", Clip::holding(&skeleton.rest_pose(), 1.0))
        .with("knight-move-right", gait(&skeleton, Vec3::NEG_X, 1));
    assert_eq!(
        ["walk_left", "walk_right"].map(|role| cast(&skeleton, &library, role)),
        ["", "knight-move-right"]
    );
}

#[test]
fn a_plain_gait_goes_forward_on_a_rig_that_is_askew() {
    let skeleton = person();
    let library =
        Library::walking(&skeleton).with("Sprint_Fwd", gait(&skeleton, Vec3::new(1.2, 0.0, 2.4), 2));
    assert_eq!(
        ["sprint", "sprint_forward_left"].map(|role| cast(&skeleton, &library, role)),
        ["Sprint_Fwd", ""]
    );
}

#[test]
fn a_walk_whose_feet_mislead_does_not_turn_the_character_round() {
    let skeleton = person();
    let library = Library::default().with("Walk", gait(&skeleton, Vec3::NEG_Z, 1));
    let analysis = analyse(&skeleton, None, &library, &Profile::default());
    assert_eq!(analysis.rig.facing, Facing::PlusZ);
    assert!(analysis.stances[0].columns[0].gaits[0].stride.y > 0.9);
}

#[test]
fn a_loop_without_its_closing_frame_gets_it_back() {
    let whole = gait(&person(), Vec3::Z, 1);
    let frames: Vec<f32> = (0..=whole.intervals - 4).map(|frame| frame as f32).collect();
    for mut clip in [whole.of_frames(&frames, whole.time_of(frames.len() - 1)), whole] {
        clip.close_loop();
        assert!((clip.length - 1.0).abs() < 0.01, "{}", clip.length);
        assert!(clip.turn_between(0, clip.intervals) < 1e-3);
    }
}

#[test]
fn a_whole_jump_is_cut_at_its_flight_and_loses_its_rise() {
    let skeleton = person();
    let hips = skeleton.find("hips").unwrap();
    let mut jump = Clip::holding(&skeleton.rest_pose(), 2.0);
    let height = |frame| Vec3::Y * (0.5 - 8.0 * (jump.time_of(frame) - 1.0).powi(2)).max(0.0);
    let rise: Vec<Vec3> = jump.frames().map(height).collect();
    jump.shift(&skeleton, hips, &rise);
    let analysis =
        analyse(&skeleton, None, &Library::walking(&skeleton).with("jump", jump), &Profile::default());
    let flight = analysis.flight.unwrap();
    let times = Vec3::new(flight.takeoff.unwrap(), flight.top, flight.landing.unwrap());
    assert!(times.abs_diff_eq(Vec3::new(0.75, 1.0, 1.25), 0.02), "{times}");
    for state in ["jump", "fall", "land"] {
        assert!(
            analysis.segments[analysis.find_segment(state).unwrap().0]
                .1
                .clip
                .path(&skeleton, hips)
                .iter()
                .all(|at| at.y < 0.9201),
            "{state}"
        );
    }
}

#[test]
fn root_motion_leaves_an_action_and_is_given_in_the_facing_frame() {
    let mut skeleton = person();
    skeleton.joints[0].rest.rotation = Quat::from_rotation_y(PI);
    let mut lunge = Clip::holding(&skeleton.rest_pose(), 1.0);
    let offsets: Vec<Vec3> =
        lunge.frames().map(|frame| Vec3::NEG_Z * 2.0 * lunge.time_of(frame).powi(2)).collect();
    lunge.shift(&skeleton, 0, &offsets);
    let Segment { clip, root_motion: travel, .. } = Segment::action(&skeleton, &rig_of(&skeleton), 0, lunge);
    assert!(travel[travel.len() / 2].abs_diff_eq(Vec3::Z * 0.5, 1e-4));
    assert!(clip.path(&skeleton, 0).iter().all(|at| at.length() < 1e-4));
}

#[test]
fn a_profile_survives_being_saved_and_can_empty_a_role() {
    let skeleton = person();
    let library = Library::walking(&skeleton);
    let profile: Profile = ron_file::parse(r#"(clips: {"run": ""}, speeds: {"walk": 2})"#).unwrap();
    let saved = analyse(&skeleton, None, &library, &profile).to_profile(&skeleton, &library.listed, &profile);
    let loaded: Profile = ron_file::parse(&ron_file::to_text(&saved).unwrap()).unwrap();
    let analysis = analyse(&skeleton, None, &library, &loaded);
    assert!(!analysis.roles.contains_key("run"));
    assert!((analysis.speeds["walk"] - 2.0).abs() < 1e-5);
    let wrong = ron_file::parse::<Profile>("(\n clips: {\n  \"wlak\": \"walk\",\n })").unwrap_err();
    assert_eq!(
        (wrong.line, wrong.field.starts_with("clips"), wrong.cause.contains("wlak")),
        (3, true, true),
        "{wrong}"
    );
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_gait_is_measured_whether_it_travels_or_not(stride in 0.5_f32..1.4, cycles in 1..4_usize, travels: bool) {
        let skeleton = person();
        let velocity = Vec3::Z * stride * cycles as f32;
        let mut walk = gait(&skeleton, velocity, cycles);
        if travels {
            let offsets: Vec<Vec3> = walk.frames().map(|frame| velocity * walk.time_of(frame)).collect();
            walk.shift(&skeleton, 1, &offsets);
        }
        let analysis = analyse(&skeleton, None, &Library::default().with("walk", walk), &Profile::default());
        prop_assert!((analysis.speeds["walk"] / velocity.z - 1.0).abs() < 0.01);
        prop_assert!((analysis.stances[0].columns[0].gaits[0].stride.y / stride - 1.0).abs() < 0.02);
        prop_assert!(analysis.segments[analysis.find_segment("walk").unwrap().0].1.clip.path(&skeleton, 1).iter().all(|hips| hips.z.abs() < 1e-3));
    }
}

#[test]
fn a_death_that_lost_its_hips_positions_ends_on_the_ground() {
    let skeleton = person();
    let (hips, mut lying) = (skeleton.find("hips").unwrap(), skeleton.rest_pose());
    lying.turn(hips, Quat::from_rotation_x(-PI / 2.0));
    let library =
        Library::walking(&skeleton).with("death", Clip::of_poses(&[skeleton.rest_pose(), lying], 0.5));
    let analysis = analyse(&skeleton, None, &library, &Profile::default());
    let heights = analysis.segments[analysis.find_segment("death").unwrap().0].1.clip.path(&skeleton, hips);
    assert!((heights[0].y - 0.92).abs() < 0.01 && (0.05..0.2).contains(&heights[1].y), "{heights:?}");
}

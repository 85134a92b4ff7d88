extends "animator_scenario.gd"
## Layers, hands, stances and cutscenes.

const RIGS: Array[String] = ["tall.glb", "centimetres.glb", "z_up.glb", "bare.glb", "unreal.glb"]


func test_a_mask_moves_its_own_bones_only() -> void:
	await _stand()
	var moved := {
		&"left_arm": ["LeftHand"],
		&"right_arm": ["RightHand"],
		&"LeftLowerArm": ["LeftHand"],
		&"upper_body": ["LeftHand", "RightHand"],
		&"head": [],
	}
	for mask: StringName in moved:
		var before := ["LeftHand", "RightHand", "LeftFoot"].map(at)
		animator.play_layer(&"guard", &"block", mask)
		await wait(0.5)
		for index in 3:
			var role: String = ["LeftHand", "RightHand", "LeftFoot"][index]
			var has_moved: bool = at(role).distance_to(before[index]) > 0.15
			check_equal(has_moved, role in moved[mask], "%s under %s" % [role, mask])
		animator.stop_layer(&"guard")
		await wait(0.5)
	check_equal(controller.get_state_name(), &"idle", "the state")


func test_layers_play_together_and_under_an_action() -> void:
	await _stand()
	animator.play_layer(0, &"torch_hold", &"left_arm")
	animator.play_layer(1, &"block", &"right_arm")
	await wait(9.0)
	check(at("LeftHand").y > 1.15 and at("RightHand").y > 1.3, "both are still up")
	controller.play_action(&"sit")
	await wait(1.0)
	check(at("LeftHand").y < 0.8, "the action has the arm")
	controller.stop_action()
	await wait(0.5)
	check(at("LeftHand").y > 1.15, "the torch is back")


func test_weight_speed_fade_and_playing_once() -> void:
	await _stand()
	var lowered := at("LeftHand").y
	animator.play_layer(&"arm", &"block", &"left_arm", 0, 0.0)
	await frames(2)
	var raised := at("LeftHand").y
	animator.set_layer_weight(&"arm", 0.5)
	await frames(2)
	check_between(inverse_lerp(lowered, raised, at("LeftHand").y), 0.2, 0.8, "half the weight")
	animator.play_layer(&"arm", &"drink", &"left_arm", RustCharacterAnimator.LAYER_ONCE)
	animator.set_layer_speed(&"arm", 3.0)
	await wait(0.4)
	check_equal(animator.get_layer_clip(&"arm"), &"drink", "before its end")
	await wait(0.2)
	check_equal(animator.get_layer_clip(&"arm"), &"", "after its end")


func test_a_steady_layer_does_not_sway_with_the_hips() -> void:
	await _stand()
	controller.move_direction = Vector3.BACK
	controller.sprint_held = true
	var sways: Array[float] = []
	for flags: int in [0, RustCharacterAnimator.LAYER_STEADY]:
		animator.play_layer(&"torch", &"torch_hold", &"left_arm", flags)
		animator.set_layer_speed(&"torch", 0.0)
		await wait(1.0)
		var first := joint("LeftHand").basis.get_rotation_quaternion()
		var sway := 0.0
		for frame in 60:
			await frame_drawn
			sway = maxf(sway, first.angle_to(joint("LeftHand").basis.get_rotation_quaternion()))
		sways.append(sway)
	check(sways[0] > 0.1 and sways[1] < 0.02, "the hand sways by %s" % [sways])


func test_an_additive_layer_keeps_the_pose_beneath_it() -> void:
	for always_run_tree: bool in [false, true]:
		await _stand()
		animator.always_run_tree = always_run_tree
		controller.crouch_held = true
		await wait(1.0)
		animator.play_layer(
			&"nod", &"hit", &"whole_body", RustCharacterAnimator.LAYER_ADDITIVE, 0.0
		)
		check_between(await reach_of("Head", 0.4), 0.05, 0.4, "the head's recoil")
		check(at("Hips").y < 0.6, "it stays crouched")
		body.free()


func test_layers_and_the_stance_are_saved_and_outlast_a_crouch() -> void:
	build_controlled(SAMPLE)
	var guarded := RustCharacterStance.new()
	guarded.name = &"guarded"
	guarded.idle_clip = &"block"
	animator.stances = [guarded]
	animator.stance = &"guarded"
	add_ground()
	add_child(body)
	animator.play_layer(&"sip", &"drink", &"left_arm")
	for is_crouched: bool in [true, false]:
		controller.crouch_held = is_crouched
		await wait(0.6)
		check_equal(at("RightHand").y > 1.2, not is_crouched, "the guard is up")
	var save := controller.save_state()
	await wait(0.15)
	var hands := [at("LeftHand"), at("RightHand")]
	animator.stop_layer(&"sip")
	animator.play_layer(&"other", &"sit", &"whole_body")
	animator.stance = &"standing"
	await wait(0.7)
	controller.load_state(save)
	await wait(0.15)
	check_equal([animator.stance, animator.get_layer_clip(&"other")], [&"guarded", &""], "loaded")
	check_near(at("LeftHand").distance_to(hands[0]), 0, 0.04, "the layer's hand")
	check_near(at("RightHand").distance_to(hands[1]), 0, 0.04, "the stance's hand")


func test_a_layer_outlasts_a_change_of_model() -> void:
	await _stand()
	animator.play_layer(&"guard", &"block", &"left_arm")
	model.free()
	model = instance_of(VARIANTS + "bare.glb")
	body.add_child(model)
	await wait(0.5)
	check(at("LeftHand").y > at("RightHand").y + 0.3, "the arm is up")


func test_a_bad_layer_is_reported_and_changes_nothing() -> void:
	await _stand()
	animator.play_layer(&"guard", &"block")
	for call: Array in [[&"nothing", &"head", "no clip"], [&"sit", &"tail", "mask"]]:
		animator.play_layer(&"guard", call[0], call[1])
		check_one_warning([call[2]])
		check_equal(animator.get_layer_clip(&"guard"), &"block", "the layer")
		warnings.clear()


func test_either_hand_reaches_a_point_or_a_node_on_any_rig() -> void:
	for file in RIGS:
		await _stand(VARIANTS + file)
		var lever := Node3D.new()
		add_child(lever)
		lever.position = at("RightUpperArm") + model.global_basis.z.normalized() * 0.4
		lever.rotation = Vector3(0.3, PI, 0.2)
		var point := at("LeftUpperArm") + Vector3(0.3, -0.1, 0.3)
		var sockets := [&"left", &"right"].map(animator.get_hand_socket)
		animator.reach_for(&"left", point)
		animator.reach_for(&"right", lever, 1.0, true)
		check_between(await largest_step_of("LeftHand", 0.6), 0.01, 0.12, file + ", a frame's step")
		check_near(sockets[0].global_position.distance_to(point), 0, 0.01, file + ", left")
		check_near(
			sockets[1].global_position.distance_to(lever.position), 0, 0.01, file + ", right"
		)
		var turn: Quaternion = sockets[1].global_basis.get_rotation_quaternion()
		check_near(turn.angle_to(lever.quaternion), 0, 0.02, file + ", the fist's turn")
		check_near(sockets[1].global_basis.get_scale().x, 1, 0.01, file + ", the socket's scale")
		lever.free()
		animator.stop_reaching(&"left")
		await wait(0.5)
		check(maxf(at("LeftHand").y, at("RightHand").y) < at("Hips").y + 0.1, file + ", let go")
		body.free()


func test_it_stoops_for_something_on_the_floor() -> void:
	await _stand()
	var fist := animator.get_hand_socket(&"left")
	var foot := at("LeftFoot")
	animator.reach_for(&"left", Vector3(0.25, 0.08, 0.4))
	await wait(0.6)
	check_near(fist.global_position.distance_to(Vector3(0.25, 0.08, 0.4)), 0, 0.05, "the gap")
	check_near(at("LeftFoot").distance_to(foot), 0, 0.02, "the foot")


func test_the_off_hand_stays_on_a_two_handed_weapon_at_a_run() -> void:
	await _stand()
	var hilt := Node3D.new()
	hilt.position.y = -0.12
	animator.get_hand_socket(&"right").add_child(hilt)
	var fist := animator.get_hand_socket(&"left")
	animator.play_layer(&"guard", &"block", &"right_arm")
	animator.reach_for(&"left", hilt)
	controller.move_direction = Vector3.RIGHT
	controller.sprint_held = true
	await wait(0.6)
	for frame in 30:
		await frame_drawn
		check_near(fist.global_position.distance_to(hilt.global_position), 0, 0.01, "the gap")


func test_a_player_takes_the_skeleton_and_gives_it_back_with_blends() -> void:
	await _stand()
	controller.crouch_held = true
	await wait(1.0)
	animator.release_skeleton(0.4)
	await wait(0.3)
	check(at("Hips").y < 0.6, "with nothing playing, it keeps its own pose")
	player.play(&"idle")
	check_between(await largest_step_of("Head", 0.6), 0.01, 0.08, "a frame's step on the way in")
	check(at("Hips").y > 0.85, "the player's pose")
	animator.reclaim_skeleton(0.4)
	check_between(await largest_step_of("Head", 0.6), 0.01, 0.08, "a frame's step on the way out")
	check(at("Hips").y < 0.6 and not player.active, "its own pose again")


func test_the_legs_walk_under_a_tween_but_not_on_a_moving_parent() -> void:
	await _stand()
	var steps := record(animator.footstep)
	await create_tween().tween_property(body, ^"position:x", 4.0, 3.0).finished
	check_between(steps.size(), 4, 8, "steps under the tween")
	check(controller.facing.is_equal_approx(Vector3.RIGHT), "it faces its way")
	var ship := Node3D.new()
	add_child(ship)
	body.reparent(ship)
	await wait(1.0)
	steps.clear()
	await create_tween().tween_property(ship, ^"position:z", 4.0, 2.0).finished
	check_equal(steps.size(), 0, "steps on the ship")


func _stand(file := SAMPLE) -> void:
	add_ground()
	build_controlled(file)
	add_child(body)
	await wait(0.5)

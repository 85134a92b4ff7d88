extends CharacterScenario
## The ready third-person player, worked by pressing its actions.


func _ready():
	add_ground()


func test_starts_idle_on_the_floor():
	make_player()
	var landings = record(player.landed)
	add_child(player)
	await wait(0.3)
	check(player.is_on_floor(), "on the floor")
	check_equal([player.get_state_name(), animator.current_state()], [&"idle", &"move"], "states")
	check_equal(landings, [], "landings")
	check(bone("LeftHand").y < 1.1, "the arms hang")


func test_walks_and_runs_away_from_the_camera():
	await spawn_player()
	for yaw in [PI, 0.7]:
		rig.yaw = yaw
		var away = Vector3.FORWARD.rotated(Vector3.UP, yaw)
		Input.action_press(&"move_forward")
		await wait(1.0)
		check_near((await measure_velocity(player)).dot(away), 1.32, 0.01, "walk")
		check_near(model.global_basis.z.dot(away), 1.0, 0.001, "the model faces the way")
		Input.action_press(&"sprint")
		await wait(0.5)
		check_near((await measure_velocity(player)).dot(away), 2.57, 0.01, "run")
		Input.action_release(&"sprint")


func test_accelerates_and_turns_at_steady_rates():
	await spawn_player()
	Input.action_press(&"move_back")
	await frames(6)
	check_near(player.velocity.length(), 1.0, 0.01, "speed after 0.1 s")
	check_near(model.global_basis.z.angle_to(AHEAD), 1.0, 0.01, "turn after 0.1 s")


func test_has_less_control_in_the_air():
	await spawn_player(Vector3(0, 10, 0))
	Input.action_press(&"move_forward")
	await frames(12)
	check_near(player.velocity.z, 0.6, 0.01, "speed after 0.2 s")


func test_idles_against_a_wall():
	add_box(Vector3(-3, 0, 1.5), Vector3(3, 3, 2))
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(2.5)
	check_between((await measure_bones(["LeftFoot"], 1.5))[0].size.z, 0.0, 0.02, "foot swing")


func test_the_walk_keeps_looping():
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(4.0)
	check_between((await measure_bones(["LeftFoot"], 1.2))[0].size.z, 0.35, 1.0, "foot swing")


func test_held_jump():
	await spawn_player()
	var standing_hips = bone("Hips").y
	var signals = [record(player.jumped), record(player.landed), record(player.state_changed)]
	var trace = watch(player)
	Input.action_press(&"jump")
	await frames(2)
	check_equal(animator.current_state(), &"jump", "on the second frame")
	check_between(player.velocity.y, 4.0, 4.43, "rising speed")
	var shown = [&"jump"]
	var highest_hips = 0.0
	for frame in 120:
		await frames(1)
		highest_hips = maxf(highest_hips, bone("Hips").y)
		if shown[-1] != animator.current_state():
			shown.append(animator.current_state())
	check_equal(shown, [&"jump", &"fall", &"land", &"move"], "animation states")
	check_near(trace.highest, 1.0, 0.02, "height")
	check_between(highest_hips - standing_hips, -0.1, 0.04, "rise left in the hips")
	check_equal([signals[0].size(), signals[1].size()], [1, 1], "one jump while it is held")
	check_near(signals[1][0][0], 4.43, 0.2, "impact speed")
	check_equal(signals[2], [[&"idle", &"air"], [&"air", &"idle"]], "state changes")


func test_tapped_jump():
	await spawn_player()
	tap(&"jump")
	check_between(await measure_rise(player), 0.3, 0.6, "height")


func test_attack_while_walking_keeps_the_legs_going():
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(1.0)
	var walking = await measure_bones(["RightHand"], 1.2)
	await tap(&"attack")
	check(animator.is_attacking(), "attacking")
	var trace = watch(player)
	var swing = await measure_bones(["LeftFoot", "RightHand", "RightFoot"], 0.6)
	check_near(trace.displacement().z / 0.6, 1.32, 0.01, "speed")
	check_between(minf(swing[0].size.z, swing[2].size.z), 0.3, 1.0, "the lesser foot swing")
	check(swing[1].size.x > walking[0].size.x + 0.3, "the hand slashes")


func test_standing_attack_plants_the_feet():
	await spawn_player()
	var idle = await measure_bones(["Hips"], 0.6)
	var signals = [record(player.action_started), record(player.action_ended)]
	await tap(&"attack")
	Input.action_press(&"move_left")
	var trace = watch(player)
	var swing = await measure_bones(["Hips"], 0.6)
	check_equal(trace.path_length, 0.0, "distance moved")
	check(swing[0].size.length() > idle[0].size.length() + 0.05, "the hips swing too")
	await wait(1.0)
	check_equal(signals, [[[&"slash"]], [[&"slash", &"finished"]]], "signals")
	check(trace.path_length > 0.5, "it walks afterwards")


func test_slash_and_punch_use_different_hands():
	await spawn_player()
	player.attack(&"punch")
	var punch = await measure_bones(["LeftHand", "RightHand"], 0.5)
	await wait(1.0)
	player.attack(&"slash")
	var slash = await measure_bones(["LeftHand", "RightHand"], 0.5)
	check(punch[0].end.z > slash[0].end.z + 0.1, "the punch reaches out with the left")
	check(slash[1].size.length() > punch[1].size.length() + 0.2, "the slash swings the right")


func test_climbs_four_steps_and_the_model_catches_up():
	for step in 4:
		add_box(Vector3(-2, 0, 1 + step * 0.4), Vector3(2, 0.2 * (step + 1), 8))
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(3.0)
	check_near(player.position.y, 0.8, 0.01, "height")
	check_near(model.position.y, 0.0, 0.001, "the model's lag")


func test_walks_up_and_stands_on_a_slope():
	add_ramp(25, 3, Vector3(0, 0, 1))
	await spawn_player()
	await tap(&"move_forward", 3.0)
	await wait(0.5)
	check_between(player.position.y, 1.0, 1.5, "height")
	check_equal(await measure_velocity(player, 1.0), Vector3.ZERO, "sliding")


func test_walking_off_a_ledge_falls_and_lands():
	await _walk_off_ledge()
	check(await wait_until(func(): return animator.current_state() == &"fall", 0.3), "falls")
	check(await wait_until(func(): return animator.current_state() == &"land", 0.5), "lands")
	check(await wait_until(func(): return animator.current_state() == &"move", 0.2), "runs on")


func test_jumps_four_frames_after_a_ledge():
	await _walk_off_ledge()
	await frames(4)
	Input.action_press(&"jump")
	check_near(await measure_rise(player), 1.0, 0.02, "height")


func test_does_not_jump_long_after_a_ledge():
	await _walk_off_ledge()
	await frames(9)
	await tap(&"jump")
	check(player.velocity.y < 0.0, "still falling")


func test_hit_and_death():
	await spawn_player()
	var idle = await measure_bones(["Head"], 0.4)
	player.take_hit()
	var flinch = await measure_bones(["Head"], 0.4)
	check(flinch[0].size.length() > idle[0].size.length() + 0.04, "the head recoils")
	player.die()
	await wait(5.0)
	check_equal(animator.current_state(), &"death", "state")
	check_between(bone("Head").y, 0.0, 0.45, "the head stays down")


func _walk_off_ledge():
	add_box(Vector3(-2, 0, -2), Vector3(2, 1, 1))
	await spawn_player(Vector3.UP)
	Input.action_press(&"move_forward")
	check(await wait_until(func(): return not player.is_on_floor(), 3.0), "leaves the ledge")

extends "genre_scenario.gd"
## The feel of the platformer's jump.


func test_height_follows_the_button() -> void:
	await spawn("platformer")
	send_key(KEY_SPACE, true)
	check_near(await measure_rise(player), 1.8, 0.02, "held")
	send_key(KEY_SPACE, false)
	await wait(0.2)
	var trace := watch(player)
	await tap_key(KEY_SPACE)
	await wait(1.0)
	check_between(trace.highest, 0.4, 0.8, "tapped")


func test_one_weaker_jump_in_the_air_refilled_by_landing() -> void:
	await spawn("platformer")
	var jumps := record(player.jumped)
	for flight in 2:
		var trace := watch(player)
		for press in 3:
			await hold_key(KEY_SPACE, 0.4)
		await wait(1.0)
		check_near(trace.highest, 1.8 * (1.0 + 0.85 * 0.85), 0.05, "height")
	check_equal(jumps.size(), 4, "jumps")


func test_a_late_jump_off_a_ledge_keeps_the_air_jump() -> void:
	add_box(Vector3(-2, 0, -2), Vector3(2, 8, 1))
	await spawn("platformer", Vector3(0, 8, 0))
	var jumps := record(player.jumped)
	send_key(KEY_W, true)
	await wait_until(func() -> bool: return not player.is_on_floor(), 2.0)
	await frames(3)
	for press in 3:
		await tap_key(KEY_SPACE)
	send_key(KEY_W, false)
	check_equal(jumps.size(), 2, "jumps")


func test_falls_faster_than_it_rises_up_to_a_limit() -> void:
	await spawn("platformer")
	send_key(KEY_SPACE, true)
	await frames(2)
	check_near(await _pull(), 9.8 * 2.2, 0.1, "pull on the way up")
	await wait(0.4)
	check_near(await _pull(), 9.8 * 2.2 * 1.6, 0.1, "pull on the way down")
	send_key(KEY_SPACE, false)
	player.teleport(Vector3(0, 100, 0))
	await wait(1.0)
	check_near((await measure_velocity(player)).y, -22.0, 0.01, "terminal speed")


func test_the_squash_stays_out_of_the_physics() -> void:
	await spawn("platformer", Vector3(0, 4, 0))
	var collider: CollisionShape3D = player.get_node("CollisionShape3D")
	await player.landed
	var trace := watch(player)
	await frames(5)
	check_near(model.scale.y, 0.75, 0.03, "the model's height")
	check_equal([player.scale, collider.scale], [Vector3.ONE, Vector3.ONE], "the body's scales")
	check_near(collider.shape.height, 1.8, 0.0001, "the collider's height")
	await wait(0.5)
	check(model.scale.is_equal_approx(Vector3.ONE), "the model recovers")
	check_near(trace.path_length, 0.0, 0.002, "the body's movement")


func test_a_duplicate_made_in_a_squash_is_not_left_flat() -> void:
	await spawn("platformer", Vector3(0, 4, 0))
	await player.landed
	await frames(5)
	var twin: RustCharacterController = player.duplicate()
	add_child(twin)
	await wait(0.5)
	check_near(twin.get_node("Model").scale.y, 1.0, 0.001, "its height")


func test_runs_down_a_slope_without_leaving_it() -> void:
	var run := add_ramp(35.0, 3.0)
	await spawn("platformer", Vector3(0, 3, run + 2.0))
	var trace := watch(player)
	send_key(KEY_SHIFT, true)
	await hold_key(KEY_S, 1.6)
	send_key(KEY_SHIFT, false)
	check_equal(trace.airborne_frames, 0, "frames in the air")
	check_near(player.position.y, 0.0, 0.01, "height at the end")


func _pull() -> float:
	var before := player.velocity.y
	await frames(6)
	return (before - player.velocity.y) / (6 * FRAME)

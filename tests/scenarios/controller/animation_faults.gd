extends CharacterScenario
## The faults that controllers commonly have where movement and animation meet.


func test_attack_then_jump_neither_locks_nor_replays():
	add_ground()
	await spawn_player()
	var started = record(player.action_started)
	for delay in [0.05, 0.3, 0.75]:
		await tap(&"attack")
		await wait(delay)
		await tap(&"jump", 0.3)
		await wait(1.4)
		check(not animator.is_attacking(), "the swing is over")
		check_between((await measure_bones(["RightHand"], 1.0))[0].size.x, 0.0, 0.1, "hand swing")
	check_equal(started.size(), 3, "attacks")
	Input.action_press(&"move_forward")
	await wait(0.3)
	check_near((await measure_velocity(player)).z, WALK_SPEED, 0.01, "speed")


func test_hit_in_the_air_shows_at_once():
	await spawn_player(Vector3(0, 100, 0))
	await wait(1.0)
	var falling = (await measure_bones(["Head"], 1.0))[0].grow(0.03)
	player.take_hit()
	await wait(0.12)
	check(not falling.has_point(bone("Head")), "the head recoils")


func test_hit_interrupts_an_attack():
	add_ground()
	await spawn_player()
	var ended = record(player.action_ended)
	await tap(&"attack")
	player.take_hit()
	check(not animator.is_attacking(), "the swing stops")
	check_equal(player.get_state_name(), &"flinch", "state")
	await wait(2.0)
	check_equal(ended, [[&"slash", &"hit"]], "it ends once")


func test_losing_the_floor_while_landing_falls():
	var ground = add_ground()
	await spawn_player(Vector3(0, 2, 0))
	check(await wait_until(func(): return animator.current_state() == &"land", 1.0), "lands")
	ground.free()
	await wait(0.2)
	check_equal(animator.current_state(), &"fall", "state")


func test_jump_that_never_leaves_a_ramp_does_not_stick():
	add_ground()
	add_ramp(42, 12, Vector3(0, 0, 1))
	await spawn_player()
	player.jump_height = 0.05
	player.run_speed = 6.0
	var jumps = record(player.jumped)
	Input.action_press(&"move_forward")
	Input.action_press(&"sprint")
	await wait(1.0)
	for attempt in 2:
		await tap(&"jump", 0.4)
		check_equal(
			[player.get_state_name(), animator.current_state()], [&"move", &"move"], "states"
		)
		await frames(1)
	check_equal(jumps.size(), 2, "jumps")


func test_no_running_on_the_spot_on_a_platform():
	add_mover(Vector3(6, 1, 6), func(time): return Transform3D(Basis(), Vector3(0, -0.5, 2 * time)))
	await spawn_player()
	await wait(0.5)
	check_between((await measure_bones(["LeftFoot"], 1.5))[0].size.z, 0.0, 0.02, "foot swing")
	check(player.position.z > 3.5, "it was carried")


func test_turned_body_and_parent():
	add_ground()
	var parent = Node3D.new()
	parent.rotation.y = 1.0
	add_child(parent)
	make_player().rotation.y = 0.8
	parent.add_child(player)
	await wait(0.2)
	var ahead = AHEAD.rotated(Vector3.UP, 1.8)
	check_near(model.global_basis.z.dot(ahead), 1.0, 0.001, "it keeps the way it was placed")
	check(-rig.global_basis.z.dot(ahead) > 0.9, "the camera starts behind it")
	Input.action_press(&"move_right")
	await wait(1.0)
	check_near(model.global_basis.z.dot(player.velocity.normalized()), 1.0, 0.001, "facing")


func test_a_script_can_turn_the_body_or_the_model():
	add_ground()
	await spawn_player()
	player.rotate_y(PI / 2.0)
	await frames(3)
	check_near(player.facing.x, 1.0, 0.001, "after turning the body")
	model.rotate_y(PI / 2.0)
	await frames(3)
	check_near(player.facing.z, -1.0, 0.001, "after turning the model")
	player.facing = Vector3.LEFT
	check_near(model.global_basis.z.x, -1.0, 0.001, "after setting facing")


func test_time_scale_of_zero():
	add_ground()
	await spawn_player()
	Input.action_press(&"move_forward")
	await wait(0.5)
	Engine.time_scale = 0.0
	await frames(2)
	check_equal(await measure_velocity(player), Vector3.ZERO, "movement")
	check(player.get_real_velocity().is_finite() and bone("LeftFoot").is_finite(), "finite")
	Engine.time_scale = 1.0
	await frames(2)
	check_near((await measure_velocity(player)).z, WALK_SPEED, 0.01, "speed afterwards")


func test_death_is_final_until_revive():
	add_ground()
	await spawn_player(Vector3(0, 2, 0))
	player.die()
	await wait(1.0)
	var trace = watch(player)
	for action in [&"jump", &"attack", &"move_forward"]:
		await tap(action, 0.3)
	player.take_hit()
	check(not player.attack(), "no attack")
	await wait(1.0)
	check_equal([player.get_state_name(), animator.current_state()], [&"dead", &"death"], "states")
	check_equal(trace.path_length, 0.0, "distance moved")
	player.revive()
	await tap(&"move_forward", 1.0)
	check(trace.path_length > 1.0 and bone("Head").y > 1.4, "it is up and walks")

extends CharacterScenario
## A character far from the camera saves work, and must end up doing the same as one that does not.


func _ready():
	var camera = Camera3D.new()
	camera.position = Vector3(0, 2, -300)
	add_child(camera)


func test_the_same_journey_with_the_same_events():
	add_ground()
	add_box(Vector3(-40, 0, 9), Vector3(40, 3, 9.05))
	for step in 3:
		add_box(Vector3(-40, 0, 3 + step * 0.3), Vector3(40, 0.2 * (step + 1), 5))
	add_ramp(20, 2, Vector3(12, 0, -12))
	var pair = _add_pair()
	var traces = pair.map(watch)
	var logs = pair.map(_log_events)
	var random = RandomNumberGenerator.new()
	random.seed = 3
	for leg in 30:
		var direction = AHEAD.rotated(Vector3.UP, random.randfn(0.0, 1.6)) * float(leg % 5 > 0)
		for body in pair:
			body.move_direction = direction
			body.sprint_held = leg % 3 == 0
			body.jump_held = leg % 7 == 6
			if leg % 4 == 3:
				body.attack()
		await wait(random.randf_range(0.3, 1.5))
		check(pair[1].position.z < 8.71, "it stays on its side of the wall")
	check_near(traces[1].path_length / traces[0].path_length, 1.0, 0.01, "share of the distance")
	check_between(pair[0].position.distance_to(pair[1].position), 0.0, 0.05, "distance apart")
	check(logs[0].size() > 10, "it jumped and attacked")
	check_equal(logs[1], logs[0], "events and their ticks")


func test_a_rested_character_is_pushed_dropped_and_launched():
	var ground = add_ground()
	var pair = _add_pair()
	await wait(2.0)
	var wall = add_mover(
		Vector3(0.4, 3, 6), func(t): return Transform3D(Basis(), Vector3(2 * t - 1, 1.5, 0))
	)
	await wait(1.5)
	for body in pair:
		check_near(body.position.x - wall.position.x, 0.5, 0.03, "gap to a moving wall")
	wall.free()
	await wait(2.0)
	for body in pair:
		body.velocity = Vector3.UP * 3.0
	await frames(1)
	check(pair[1].position.y > 0.04, "a launch acts at once")
	await wait(2.0)
	ground.constant_linear_velocity = AHEAD
	await wait(0.2)
	check_near((await measure_velocity(pair[1])).z, 1.0, 0.01, "a belt that starts")
	ground.constant_linear_velocity = Vector3.ZERO
	await wait(2.0)
	ground.free()
	await frames(1)
	check(not pair[0].is_on_floor(), "at full quality it falls in the next tick")
	await frames(5)
	check(not pair[1].is_on_floor(), "far away it falls within six")


func test_a_change_of_speed_or_target_acts_in_the_next_tick():
	add_ground()
	var pair = _add_pair()
	var target = Node3D.new()
	target.position = Vector3(30, 0, 0)
	add_child(target)
	var changes = [
		func(body): body.move_direction = AHEAD,
		func(body): body.set_speed_modifier(&"mud", 0.5),
		func(body): body.clear_speed_modifiers(),
		func(body): body.walk_speed = 2.0,
		func(body): body.lock_target = target,
	]
	for change in changes:
		pair.map(change)
		await frames(1)
		check_near(pair[1].velocity.distance_to(pair[0].velocity), 0, 0.001, "velocities apart")
		check_near(pair[1].facing.distance_to(pair[0].facing), 0, 0.001, "facings apart")
		await frames(42 + changes.find(change))


func test_the_physics_server_and_scripts_hear_of_each_move():
	add_ground()
	var plain = add_body()
	var scripted = add_body()
	scripted.set_script(load("res://fixtures/listening_controller.gd"))
	for body in [plain, scripted]:
		body.move_direction = AHEAD
	await wait(1.0)
	scripted.moves = 0
	for frame in 20:
		var before = plain.position
		await frames(1)
		var held = PhysicsServer3D.body_get_state(
			plain.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM
		)
		check(plain.position != before and held.origin.is_equal_approx(plain.position), "in step")
	check_equal(scripted.moves, 20, "notifications")


func test_a_fast_thin_wall_pushes_it_whenever_it_comes():
	add_ground()
	for delay in 6:
		var pair = _add_pair()
		await frames(60 + delay)
		var wall = add_mover(
			Vector3(0.2, 3, 6), func(t): return Transform3D(Basis(), Vector3(12 * t - 4, 1.5, 0))
		)
		await wait(1.0)
		check(pair[0].position.x > 7.0, "it is pushed at full quality")
		check_near(pair[1].position.x, pair[0].position.x, 0.01, "pushed as far")
		for node in pair + [wall]:
			node.free()


func test_a_rested_character_soon_feels_an_updraft_or_a_new_mask():
	add_ground()
	var bodies = [add_body(), add_body(Vector3(10, 0, 0))]
	await wait(2.0)
	var updraft = Area3D.new()
	var extent = CollisionShape3D.new()
	extent.shape = SphereShape3D.new()
	extent.shape.radius = 3.0
	updraft.add_child(extent)
	updraft.collision_mask = 2
	updraft.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	updraft.gravity_direction = Vector3.UP
	add_child(updraft)
	bodies[1].collision_mask = 0
	await frames(15)
	check(bodies[0].velocity.y > 0.0, "it rises")
	check(bodies[1].velocity.y < 0.0, "it falls through")


func test_a_gap_is_not_walked_over():
	add_box(Vector3(-5, -1, -5), Vector3(5, 0, 6))
	add_box(Vector3(-5, -1, 6.9), Vector3(5, 0, 20))
	var body = add_body()
	body.move_direction = AHEAD
	await wait(7.0)
	check(body.position.y < -1.0, "it fell in")


func test_the_engines_records_stay_right():
	add_ground()
	var body = add_body()
	body.lod_enabled = false
	var plain: CharacterBody3D = body
	body.move_direction = AHEAD
	await frames(5)
	for frame in 30:
		var velocity = await measure_velocity(body, FRAME)
		check_near(body.get_real_velocity().z, velocity.z, 0.01, "get_real_velocity")
		check_near(body.get_position_delta().z, velocity.z * FRAME, 0.001, "get_position_delta")
	check_near(plain.get_real_velocity().z, 1.3, 0.01, "the engine's own record, once steady")
	check(plain.is_on_floor() and plain.get_floor_normal().y > 0.999, "the floor")


## One at full quality, and one with level of detail.
func _add_pair():
	var pair = [add_body(), add_body()]
	pair[0].lod_enabled = false
	return pair


func _log_events(body):
	var events = []
	for signal_name in [&"jumped", &"action_started", &"action_ended"]:
		body.connect(
			signal_name, func(..._all): events.append([signal_name, Engine.get_physics_frames()])
		)
	return events

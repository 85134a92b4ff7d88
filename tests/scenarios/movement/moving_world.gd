extends CharacterScenario
## Platforms, moving walls, rigid bodies and other characters.

const DECK := Vector3(8, 0.5, 8)
const BELOW := Vector3(0, -0.25, 0)


func test_rides_without_drift():
	var paths = {
		"shuttle": func(t): return Transform3D(Basis(), Vector3(3, 0, 1) * (1 - cos(1.5 * t))),
		"lift": func(t): return Transform3D(Basis(), Vector3.UP * 3 * (1 - cos(1.5 * t))),
		"sudden lift": func(t): return Transform3D(Basis(), Vector3.DOWN * pingpong(4 * t, 4)),
		"turntable": func(t): return Transform3D(Basis(Vector3.UP, 2 * t), Vector3.ZERO),
		"both": func(t): return Transform3D(Basis(Vector3.UP, t), Vector3(2, 0.5, 0) * t),
	}
	for rate in [30, 60, 120]:
		Engine.physics_ticks_per_second = rate
		for title in paths:
			var path = func(t): return paths[title].call(maxf(t - 0.3, 0)).translated(BELOW)
			var platform = add_mover(DECK, path)
			var body = add_body(Vector3(2.5, 0, 0))
			await wait(0.2)
			var trace = watch(body)
			await wait(5.0)
			var case = " on a %s at %d Hz" % [title, rate]
			var place = platform.to_local(body.position) + BELOW
			check_between(place.distance_to(Vector3(2.5, 0, 0)), 0.0, 0.01, "drift" + case)
			check_between(body.facing.angle_to(platform.basis.z), 0.0, 0.01, "facing" + case)
			check_equal(trace.airborne_frames, 0, "frames airborne" + case)
			body.free()
			platform.free()


func test_walks_on_and_off_a_platform():
	add_box(Vector3(-20, -1, -9), Vector3(20, 0, -4))
	add_box(Vector3(-20, -1, 4), Vector3(20, 0, 9))
	_add_slider(Vector3.RIGHT * 0.5)
	var body = add_body(Vector3(0, 0, -5))
	body.walk_speed = 4.0
	body.move_direction = AHEAD
	await wait(1.0)
	check_near((await measure_velocity(body)).x, 0.5, 0.01, "carried")
	await wait(1.2)
	check_near((await measure_velocity(body, 0.3)).x, 0.0, 0.01, "no longer carried")


func test_a_conveyor_belt_carries():
	add_ground().constant_linear_velocity = Vector3.RIGHT * 2.0
	var body = add_body()
	await wait(0.3)
	check_near((await measure_velocity(body)).x, 2.0, 0.01, "speed")


func test_a_child_of_a_platform_is_carried_once():
	var platform = _add_slider(Vector3.RIGHT * 2.0)
	var body = add_body()
	body.reparent(platform)
	await wait(2.0)
	check_near(body.position.x, 0.0, 0.05, "drift")


func test_a_jump_keeps_the_platforms_momentum():
	for velocity in [Vector3(4, 0, 0), Vector3(0, 2, 1), Vector3(1, -2, 0)]:
		var platform = _add_slider(velocity)
		var body = add_body()
		await wait(0.5)
		var before = platform.to_local(body.position)
		body.jump_held = true
		await wait(0.45)
		check_near(platform.to_local(body.position).y - before.y, 1.0, 0.05, "height")
		await wait(1.0)
		check_between(platform.to_local(body.position).distance_to(before), 0.0, 0.08, "miss")
		body.free()
		platform.free()


func test_the_engines_platform_properties_hold():
	_add_slider(Vector3.RIGHT * 2.0)
	var bodies = [add_body(), add_body()]
	bodies[0].platform_floor_layers = 0
	bodies[1].platform_on_leave = CharacterBody3D.PLATFORM_ON_LEAVE_DO_NOTHING
	await wait(0.5)
	check_near(bodies[1].get_platform_velocity().x, 2.0, 0.01, "get_platform_velocity")
	bodies[1].jump_held = true
	await frames(3)
	check_near(bodies[0].position.x, 0.0, 0.01, "with no platform layers")
	check_near(bodies[1].velocity.x, 0.0, 0.01, "with nothing kept on leaving")


func test_a_moving_wall_pushes():
	add_ground()
	for speed in [0.1, 1.0, 4.0]:
		var path = func(t): return Transform3D(Basis(), Vector3(speed * t - 0.6, 1.5, 0))
		var wall = add_mover(Vector3(0.4, 3, 6), path)
		var body = add_body()
		var trace = watch(body)
		await wait(3.0)
		check_near(body.position.x - wall.position.x, 0.5, 0.03, "gap at %s m/s" % speed)
		check(trace.highest < 0.02 and trace.airborne_frames == 0, "it stays on the floor")
		body.free()
		wall.free()


func test_falls_at_once_when_its_floor_goes():
	for removal in [&"free", &"layer", &"move"]:
		var ground = add_ground()
		var body = add_body()
		await wait(1.5)
		match removal:
			&"free":
				ground.free()
			&"layer":
				ground.collision_layer = 0
			&"move":
				ground.position.x = 500.0
		await frames(2)
		check(not body.is_on_floor() and body.velocity.y < 0.0, "it falls after %s" % removal)
		check_near(body.position.x, 0.0, 0.001, "sideways move")


func test_pushes_rigid_bodies_by_mass():
	add_ground()
	var crates = {}
	for mass in [2.0, 25.0, 300.0]:
		var lane = Vector3.RIGHT * crates.size() * 5.0
		crates[mass] = add_crate(lane + Vector3(0, 0.4, 1.5), Vector3(1.5, 0.8, 1.5), mass)
		add_body(lane).move_direction = AHEAD
	await wait(2.0)
	check_between((await measure_velocity(crates[2.0], 1.0)).z, 1.0, 1.35, "a light crate")
	check_between((await measure_velocity(crates[25.0], 1.0)).z, 0.5, 1.35, "a heavier crate")
	check_near(crates[300.0].position.z, 1.5, 0.02, "a crate beyond push_force")


func test_stands_on_a_rigid_body():
	add_ground()
	var crate = add_crate(Vector3(0, 0.4, 0), Vector3(1.2, 0.8, 1.2), 5.0)
	crate.collision_mask = 3
	var body = add_body(Vector3(0.2, 1.2, 0))
	await wait(1.5)
	var trace = watch(body)
	await wait(2.0)
	check_near(body.position.y, 0.8, 0.03, "height")
	check(trace.path_length < 0.02 and trace.airborne_frames == 0, "moved %s" % trace.path_length)


func test_characters_block_each_other_without_jitter():
	add_ground()
	for speeds in [[1.3, 1.3], [6.0, 6.0], [4.0, 0.0]]:
		var bodies = [add_body(-AHEAD * 2.0), add_body(AHEAD * 2.0)]
		for index in 2:
			bodies[index].collision_mask = 3
			bodies[index].walk_speed = speeds[index]
			bodies[index].move_direction = AHEAD * (1 - 2 * index) * signf(speeds[index])
		await wait(2.5)
		var traces = bodies.map(watch)
		await wait(1.0)
		check_near(bodies[1].position.z - bodies[0].position.z, 0.6, 0.02, "distance apart")
		for trace in traces:
			check_between(trace.path_length, 0.0, 0.01, "jitter at %s" % [speeds])
			trace.get_parent().free()


func test_teleporting_off_a_turntable():
	add_mover(DECK, func(t): return Transform3D(Basis(Vector3.UP, 3 * t), BELOW))
	add_box(Vector3(20, -1, -5), Vector3(30, 0, 5))
	for by_method in [true, false]:
		await spawn_player(Vector3(3, 0, 0))
		await wait(0.5)
		var landings = record(player.landed)
		if by_method:
			player.teleport(Vector3(25, 0, 0))
		else:
			player.position = Vector3(25, 0, 0)
		await frames(1)
		check_near(rig.global_position.x, 25.0, 0.01, "the camera cuts")
		await wait(0.5)
		check_between(player.position.distance_to(Vector3(25, 0, 0)), 0.0, 0.01, "miss")
		check_equal(landings, [], "landings")
		player.free()


func test_knockback_and_writes_to_velocity():
	add_ground()
	var bodies = [add_body(), add_body()]
	await wait(0.1)
	bodies[0].velocity = Vector3.RIGHT * 6.0
	bodies[1].apply_knockback(Vector3.RIGHT * 6.0)
	await wait(1.0)
	for body in bodies:
		check_near(body.position.x, 1.8, 0.06, "distance")


func test_spawning_inside_the_floor():
	add_ground()
	for depth in [0.01, 0.1, 0.28]:
		var body = add_body(Vector3.DOWN * depth)
		var trace = watch(body)
		await wait(0.3)
		check(body.position.length() < 0.01 and trace.highest < 0.01, "from %s deep" % depth)


func _add_slider(velocity):
	return add_mover(DECK, func(t): return Transform3D(Basis(), BELOW + velocity * t))

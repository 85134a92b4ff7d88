extends CharacterScenario
## A character far from the camera saves work, and must end up doing the same as one that does not.

const Listening := preload("res://fixtures/listening_controller.gd")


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


func test_the_same_hits_are_dealt_and_taken():
	add_ground()
	var pair = _add_pair()
	var logs = [0, 1].map(func(index): return _arm(pair[index], 16 << index, 64 << index))
	var shot = PhysicsRayQueryParameters3D.new()
	for tick in 600:
		await get_tree().physics_frame
		# A shot that grazes the collider tells of a few centimetres' lag.
		shot.from = Vector3(-5, 1, pair[0].position.z + 0.3 - 0.011 * (tick % 7))
		shot.to = shot.from + Vector3.RIGHT * 10
		for index in 2:
			pair[index].move_direction = AHEAD * float(tick % 200 < 150)
			pair[index].sprint_held = tick > 300
			if tick % 70 == 20:
				pair[index].get_node("Melee").swing()
			shot.collision_mask = 16 << index
			if get_world_3d().direct_space_state.intersect_ray(shot):
				logs[index].append(["shot", tick])
	for kind in ["shot", "trap", "struck"]:
		var hits = logs.map(func(log): return log.filter(func(hit): return hit[0] == kind))
		# The engine lists the bodies of one tick in any order.
		hits.map(func(list): list.sort())
		check(hits[0].size() > 3, "%s happens %d times" % [kind, hits[0].size()])
		check_equal(hits[1], hits[0], kind + " and its ticks")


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
	scripted.set_script(Listening)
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


func test_a_script_hears_of_local_moves_if_it_asks():
	add_ground()
	var body = add_body()
	body.set_script(Listening)
	body.set_notify_local_transform(true)
	body.move_direction = AHEAD
	await wait(1.0)
	body.local_moves = 0
	await frames(20)
	check_equal(body.local_moves, 20, "notifications")
	check(body.is_local_transform_notification_enabled(), "they are still on")


func test_stairs_are_the_same_in_a_world_of_its_own():
	var ends = []
	for has_own_world in [false, true]:
		var viewport = SubViewport.new()
		viewport.own_world_3d = has_own_world
		add_child(viewport)
		var body = add_body()
		var nodes = [body, add_ground()]
		for step in 4:
			nodes.append(add_box(Vector3(-2, 0, 1 + step * 0.3), Vector3(2, 0.2 * (step + 1), 9)))
		nodes.map(func(node): node.reparent(viewport))
		await wait(0.2)
		body.move_direction = AHEAD
		await wait(3.0)
		ends.append(body.position)
		viewport.free()
	check_near(ends[0].y, 0.8, 0.01, "height")
	check_near(ends[1].distance_to(ends[0]), 0.0, 0.001, "distance apart")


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
	var bodies = [add_body(), add_body(Vector3(10, 0, 0)), add_body(), add_body()]
	bodies[2].lod_enabled = false
	bodies[3].player_controlled = true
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
	for index in [0, 2, 3]:
		check(bodies[index].velocity.y > 0.0, "body %d rises" % index)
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


## Gives it a model and a weapon, and lines its way with dummies and traps that only it meets.
func _arm(body, layer, dummy_layer):
	var hits = []
	var melee = RustCharacterMelee.new()
	melee.name = "Melee"
	melee.target_mask = dummy_layer
	melee.action = RustCharacterAction.new()
	melee.action.clip = &"slash"
	melee.action.events = {&"hit_start": 0.2, &"hit_end": 0.5}
	melee.struck.connect(
		func(dummy): hits.append(["struck", dummy.position.z, Engine.get_physics_frames()])
	)
	body.collision_layer = layer
	body.add_child(load("res://addons/rust_character/character/character.glb").instantiate())
	body.add_child(RustCharacterAnimator.new())
	body.add_child(melee)
	for place in range(1, 20):
		var dummy = add_solid(capsule(), Transform3D(Basis(), Vector3(0.4, 0.9, place)))
		dummy.collision_layer = dummy_layer
		dummy.add_child(RustCharacterHealth.new())
		var trap = Area3D.new()
		trap.collision_mask = layer
		trap.add_child(dummy.get_child(0).duplicate())
		trap.body_entered.connect(func(_body): hits.append(["trap", Engine.get_physics_frames()]))
		dummy.add_child(trap)
	return hits


func _log_events(body):
	var events = []
	for signal_name in [&"jumped", &"action_started", &"action_ended"]:
		body.connect(
			signal_name, func(..._all): events.append([signal_name, Engine.get_physics_frames()])
		)
	return events

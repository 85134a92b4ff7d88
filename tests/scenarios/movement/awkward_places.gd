extends CharacterScenario
## Places where two kinds of obstacle meet. A player and a scripted character try each.


func test_stairs_on_a_turning_ship():
	var path = func(t):
		return Transform3D(Basis(Vector3.UP, 0.4 * t), Vector3(3 * t, sin(t) / 2 - 0.25, 0))
	var ship = add_mover(Vector3(12, 0.5, 12), path)
	for step in 5:
		var tread = box_collider(Vector3(4, 0.2, 5 - step * 0.3))
		tread.position = Vector3(0, 0.35 + step * 0.2, 3.5 + step * 0.15)
		ship.add_child(tread)
	var pair = _add_pair(Vector3.ZERO)
	await wait(0.2)
	var traces = pair.map(watch)
	for frame in 180:
		for body in pair:
			body.move_direction = ship.basis.z
		await frames(1)
	for index in 2:
		var place = ship.to_local(pair[index].position)
		check(place.distance_to(Vector3(0, 1.25, 3.82)) < 0.15, "it is at %s" % place)
		check_equal(traces[index].airborne_frames, 0, "frames airborne")


func test_sliding_under_a_sloping_ceiling():
	add_ground()
	for degrees in [10, 25, 44]:
		var ceiling = add_box(Vector3(-30, 1.9, -1), Vector3(30, 2.1, 7))
		ceiling.rotation_degrees.x = degrees
		var pair = _add_pair(Vector3(0, 0, 2))
		for body in pair:
			body.move_direction = Vector3(1, 0, 1).normalized()
		await wait(3.0)
		var traces = pair.map(watch)
		await wait(1.0)
		for trace in traces:
			check_near(trace.displacement().x, 0.92, 0.05, "metres along it at %d" % degrees)
			check_between(trace.path_length, 0.8, 1.05, "the path, with any tremble")
			frame_drawn.disconnect(trace.sample)
		for node in pair + [ceiling]:
			node.free()


func test_the_pole_of_a_sphere_mesh():
	var ball = SphereMesh.new()
	ball.radius = 20.0
	ball.height = 40.0
	add_solid(ball.create_trimesh_shape(), Transform3D(Basis(), Vector3.DOWN * 20.0))
	var pair = _add_pair(Vector3(0, 0.1, 0))
	await wait(0.5)
	for body in pair:
		body.move_direction = Vector3(0.6, 0, 0.8)
	await wait(1.0)
	for body in pair:
		check_between(body.position.length(), 1.0, 1.4, "metres from the pole")


func test_a_box_climbs_along_the_seam_of_a_grid_map():
	add_ground()
	var grid = GridMap.new()
	var cell = BoxShape3D.new()
	cell.size = Vector3(1, 0.25, 0.5)
	grid.cell_size = cell.size
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [cell, Transform3D()])
	for x in range(-2, 2):
		for z in range(3, 16):
			for y in mini(z - 2, 6):
				grid.set_cell_item(Vector3i(x, y, z), 0)
	add_child(grid)
	var hull = BoxShape3D.new()
	hull.size = Vector3(0.6, 1.8, 0.6)
	var body = add_body(Vector3.ZERO, hull)
	body.move_direction = AHEAD
	await wait(4.0)
	check_near(body.position.y, 1.5, 0.02, "height")


func test_characters_that_spawn_on_one_spot_step_apart():
	add_ground()
	add_box(Vector3(-3, 0, -0.41), Vector3(3, 4, -0.31))
	for wave in 12:
		var bodies = [add_body(), add_body(), add_body()]
		for body in bodies:
			body.collision_mask = 3
		await wait(1.0)
		for index in 3:
			var place = bodies[index].position
			check(place.length() < 2.0 and absf(place.y) < 0.01, "it stays near, at %s" % place)
			check(place.z > -0.31, "it is on its own side of the wall")
			check(place.distance_to(bodies[index - 1].position) > 0.5, "they are apart")
		for body in bodies:
			body.free()


func test_it_is_not_shoved_through_a_wall():
	add_ground()
	add_box(Vector3(-3, 0, -0.41), Vector3(3, 4, -0.31))
	var pair = _add_pair(Vector3.ZERO)
	for index in 2:
		pair[index].position.x = index * 2.0
		pair[index].collision_mask = 3
		var bully = add_body(Vector3(index * 2.0, 0, 2))
		bully.walk_speed = 3.0
		bully.move_direction = -AHEAD
	await wait(2.0)
	for body in pair:
		check(body.position.z > -0.31, "it is on its own side")


func test_spiral_stairs():
	add_ground()
	for step in 18:
		var tread = add_box(Vector3(0, 0.18 * step + 0.1, 0), Vector3(2, 0.18 * (step + 1), 0.6))
		tread.transform = tread.transform.rotated(Vector3.UP, -0.3 * step)
	var pair = _add_pair(Vector3(1.2, 0, -0.6))
	await wait(0.1)
	var traces = pair.map(watch)
	for leg in [[1.0, 280, 2.6, 3.3], [-1.0, 330, 0.0, 0.01]]:
		for frame in leg[1]:
			for body in pair:
				var out = body.position.slide(Vector3.UP)
				body.move_direction = (
					(out.cross(Vector3.UP) * leg[0] + out * (1.2 - out.length())).normalized()
				)
			await frames(1)
		for body in pair:
			check_between(body.position.y, leg[2], leg[3], "height")
	for trace in traces:
		check_equal(trace.airborne_frames, 0, "frames airborne")


func test_the_corner_of_a_step_and_a_pipe():
	add_ground()
	var slab = add_box(Vector3(0, 0, 0), Vector3(1.5, 0.27, 1.5))
	slab.transform = slab.transform.rotated(Vector3.UP, -PI / 4.0).translated(AHEAD)
	var pipe = CylinderShape3D.new()
	pipe.radius = 0.12
	pipe.height = 8.0
	add_solid(pipe, Transform3D(Basis(Vector3.BACK, PI / 2.0), Vector3(0, 0.12, 4.5)))
	var pair = _add_pair(Vector3.ZERO, AHEAD)
	await wait(0.1)
	var traces = pair.map(watch)
	await wait(4.5)
	for trace in traces:
		check(
			trace.displacement().z > 5.5 and absf(trace.displacement().x) < 0.1,
			"it goes straight over"
		)
		check_equal(trace.airborne_frames, 0, "frames airborne")


func test_no_tremble_under_a_sloping_ceiling():
	add_ground()
	for degrees in [8.0, 30.0, 60.0]:
		var side = Vector3(degrees - 30.0, 0, 0)
		var run = 1.0 / tan(deg_to_rad(degrees))
		add_prism([Vector2(1, 2.2), Vector2(1 + run, 1.2), Vector2(1 + run, 2.2)], side)
		var pair = _add_pair(side, AHEAD)
		await wait(4.0)
		var traces = pair.map(watch)
		await wait(1.0)
		for trace in traces:
			check_between(trace.path_length, 0.0, 0.02, "tremble at %d degrees" % degrees)
			check(trace.airborne_frames == 0 and trace.lowest > -0.01, "it stays on the floor")
			trace.get_parent().move_direction = -AHEAD
			check((await measure_velocity(trace.get_parent())).z < -1.0, "it walks out")


func test_a_rough_cliff_cannot_be_climbed():
	add_ground()
	var faces = PackedVector3Array()
	for x in range(-12, 12):
		for y in 20:
			for corner in [[0, 0], [1, 0], [0, 1], [1, 0], [1, 1], [0, 1]]:
				var at = Vector2(x + corner[0], y + corner[1]) * 0.5
				faces.append(Vector3(at.x, at.y, 1 + at.y * 0.55 + 0.06 * sin(at.x * 7 + at.y * 5)))
	var cliff = ConcavePolygonShape3D.new()
	cliff.set_faces(faces)
	cliff.backface_collision = true
	add_solid(cliff)
	var pair = _add_pair(Vector3.ZERO)
	var traces = pair.map(watch)
	for press in 80:
		for body in pair:
			body.walk_speed = 5.0
			body.move_direction = Vector3(0.5 * cos(press * 0.7), 0, 1)
			body.jump_held = press % 4 < 3
		await wait(0.15)
	for trace in traces:
		check_between(trace.highest, 0.9, 1.5, "height")


func test_a_turning_bar_sweeps_it_along():
	add_ground()
	var path = func(t): return Transform3D(Basis(Vector3.UP, t), Vector3.UP)
	var bar = add_mover(Vector3(14, 2, 0.3), path)
	var pair = _add_pair(Vector3(2, 0, -1))
	for frame in 100:
		await frames(1)
		for body in pair:
			check(bar.to_local(body.position).z < -0.38 and body.is_on_floor(), "ahead of the bar")


func test_lands_on_a_lift_that_rises_to_meet_it():
	for speed in [2.0, 8.0]:
		var lift = add_mover(
			Vector3(4, 0.2, 4), func(t): return Transform3D(Basis(), Vector3.UP * speed * t)
		)
		var pair = _add_pair(Vector3(0, 3, 0))
		var landings = pair.map(func(body): return record(body.landed))
		await wait(2.0)
		for index in 2:
			check_near(pair[index].position.y - lift.position.y, 0.1, 0.01, "height on the lift")
			check_equal(landings[index].size(), 1, "landings")
		lift.free()


func _add_pair(at, direction = Vector3.ZERO):
	var pair = [add_body(at), add_body(at)]
	pair[0].input_enabled = false
	pair[0].player_controlled = true
	for body in pair:
		body.move_direction = direction
	return pair

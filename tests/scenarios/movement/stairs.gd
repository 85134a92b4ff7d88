extends CharacterScenario
## Sweeps of stairs. Each flight has a lane of its own, so that many are walked at once.

const STEPS := 5
const LANE := 30.0
const DEFAULTS := {
	"riser": 0.18,
	"tread": 0.3,
	"angle": 0.0,
	"speed": 1.3,
	"shape": "capsule",
	"height": 1.8,
	"build": "boxes",
	"start": 1.0,
	"wall": false,
	"ceiling": false,
	"player": false,
}

var _lanes := 0


func test_risers_treads_and_speeds():
	await _walk(
		{"riser": [0.05, 0.12, 0.2, 0.3], "tread": [0.2, 0.3, 0.6], "speed": [0.4, 1.3, 6.0]}
	)


func test_angles():
	await _walk({"angle": [20.0, 45.0, 75.0], "riser": [0.1, 0.2, 0.3], "speed": [1.0, 4.0]})


func test_tick_rates():
	for rate in [30, 120, 240]:
		Engine.physics_ticks_per_second = rate
		await _walk({"riser": [0.15, 0.3], "speed": [0.5, 7.0], "shape": ["capsule", "box"]})


func test_meshes_csg_and_grid_maps():
	await _walk(
		{"build": ["mesh", "csg", "grid", "open"], "riser": [0.16, 0.29], "angle": [0.0, 40.0]}
	)


func test_colliders_and_sizes():
	var shapes = ["capsule", "cylinder", "box"]
	await _walk(
		{"shape": shapes, "height": [0.8, 1.8, 4.0], "riser": [0.12, 0.28], "angle": [0.0, 35.0]}
	)


func test_from_a_standstill_against_the_first_step():
	await _walk(
		{"start": [0.002], "riser": [0.1, 0.3], "shape": ["capsule", "box"], "speed": [0.3]}
	)


func test_along_a_wall_and_under_a_ceiling():
	await _walk(
		{"wall": [true], "angle": [5.0, 30.0, 55.0], "shape": ["capsule", "cylinder", "box"]}
	)
	await _walk({"ceiling": [true], "riser": [0.1, 0.25], "shape": ["capsule", "box"]})


func test_a_step_into_a_doorway_that_just_fits():
	add_ground()
	var bodies = {}
	for riser in [0.08, 0.15, 0.25]:
		var side = Vector3(riser * 100.0, 0, 0)
		add_box(side + Vector3(-2, 0, 1), side + Vector3(2, riser, 9))
		add_box(side + Vector3(-2, riser + 1.83, 1), side + Vector3(2, 4, 9))
		for case in _combinations({"shape": ["capsule", "box"], "speed": [0.7, 4.0]}):
			bodies[case.merged({"riser": riser}, true)] = _send_ahead(side, case)
	await wait(2.2)
	for case in bodies:
		check(bodies[case].position.z > 1.35, "stuck for %s" % [case.values()])


func test_a_step_at_the_top_of_a_ramp():
	add_ground()
	var bodies = {}
	for degrees in [10.0, 25.0, 38.0]:
		var side = Vector3(degrees * 2.0 - 50.0, 0, 0)
		var run = add_ramp(degrees, 0.5, side + AHEAD)
		add_box(side + Vector3(-2, 0, 1 + run), side + Vector3(2, 0.78, 30))
		for case in _combinations({"shape": ["capsule", "box"], "speed": [1.3, 4.0]}):
			bodies[case.merged({"angle": degrees}, true)] = _send_ahead(side, case)
	await wait(4.5)
	for case in bodies:
		check_near(bodies[case].position.y, 0.78, 0.01, "height for %s" % [case.values()])


func test_too_high_a_step_is_refused():
	var traces = {}
	var shapes = ["capsule", "cylinder", "box"]
	var sweep = {
		"riser": [0.32, 0.45], "shape": shapes, "height": [0.8, 1.8, 4.0], "angle": [0.0, 50.0]
	}
	for case in _combinations(sweep.merged({"speed": [1.0, 8.0]})):
		traces[case] = watch(_set_up(case))
		traces[case].get_parent().move_direction = _heading(case)
	await wait(1.8)
	for case in traces:
		check_between(traces[case].highest, 0.0, 0.03, "rise for %s" % [case.values()])


func test_a_wide_capsule_does_not_roll_over_a_step_above_step_height():
	add_ground()
	add_box(Vector3(-20, 0, 2), Vector3(20, 0.2, 9))
	var body = add_body(Vector3.ZERO, capsule(1.0, 4.0))
	body.step_height = 0.1
	body.move_direction = Vector3(0.5, 0, 1)
	check_between(await measure_rise(body, 4.0), 0.0, 0.03, "rise")
	check(body.position.x > 2.0, "it slides along the step")


func test_rails_and_bevels_are_stepped_over_but_slivers_are_not_a_ladder():
	add_ground()
	add_box(Vector3(-6, 0, 1), Vector3(6, 0.25, 1.02))
	add_prism([Vector2(3, 0), Vector2(3.12, 0.25), Vector2(4, 0.25), Vector2(4.12, 0)])
	for level in 6:
		add_box(Vector3(-6, 0, 6 + level * 0.02), Vector3(6, 0.2 * (level + 1), 8))
	var bodies = []
	for shape in ["capsule", "box"]:
		for speed in [0.6, 5.0]:
			bodies.append(add_body(Vector3.ZERO, _shape({"shape": shape, "height": 1.8})))
			bodies[-1].walk_speed = speed
			bodies[-1].move_direction = AHEAD
	await wait(12.0)
	for body in bodies:
		check(body.position.z > 5.6 and body.position.y < 0.03, "it ends at %s" % body.position)


func test_stands_still_on_an_edge_and_jumps_from_it():
	var traces = []
	for distance in [0.1, 0.22, 0.27]:
		var body = _set_up(DEFAULTS.merged({"riser": 0.28, "tread": 1.0}, true))
		body.position += Vector3(0, 0.3, -body.position.z - distance)
		await wait(0.5)
		traces.append(watch(body))
	await wait(2.0)
	for trace in traces:
		check(trace.start.y > 0.05, "it is on the edge")
		check_equal(
			[trace.path_length, trace.airborne_frames], [0.0, 0], "creep and frames airborne"
		)
		trace.get_parent().jump_held = true
		check_near(await measure_rise(trace.get_parent()), 1.0, 0.02, "jump")


## Up and down every combination, at the speed of level ground and never airborne.
func _walk(sweep):
	var walks = {"left": 0}
	for case in _combinations(sweep.merged({"player": [false, true]})):
		_walk_one(case, walks)
	while walks.left > 0:
		await frames(1)


func _walk_one(case, walks):
	walks.left += 1
	var body = _set_up(case)
	await wait(0.1)
	var title = " for %s at %d Hz" % [case.values(), Engine.physics_ticks_per_second]
	var trace = watch(body)
	var clear = case.height * 0.3
	var length = (STEPS - 1) * case.tread
	var pace = case.speed * _heading(case).z
	for way in [1.0, -1.0]:
		body.move_direction = _heading(case) * Vector3(1 if case.wall else way, 0, way)
		var past = func(z): return (body.position.z - z) * way > 0.0
		await wait_until(past.bind(0.0 if way > 0.0 else length), 2.0 + 4.0 / pace)
		var entered = [trace.frames, body.position.z]
		await wait_until(past.bind(length + clear if way > 0.0 else -clear), 6.0 / pace)
		var share = (
			absf(body.position.z - entered[1]) / ((trace.frames - entered[0]) * FRAME) / pace
		)
		check_between(share, 0.9, 1.12, "share of speed going %d" % way + title)
		await wait(0.15)
		check_near(body.position.y, maxf(way, 0) * STEPS * case.riser, 0.015, "height" + title)
	check_equal(trace.airborne_frames, 0, "frames airborne" + title)
	body.free()
	walks.left -= 1


func _send_ahead(from, case):
	var body = add_body(from, _shape(case))
	body.walk_speed = case.speed
	body.move_direction = AHEAD
	return body


func _combinations(sweep):
	var cases = [DEFAULTS]
	for key in sweep:
		var extended = []
		for case in cases:
			for value in sweep[key]:
				extended.append(case.merged({key: value}, true))
		cases = extended
	return cases


func _heading(case):
	return AHEAD.rotated(Vector3.UP, deg_to_rad(case.angle))


func _shape(case):
	var radius = case.height / 6.0
	if case.shape == "capsule":
		return capsule(radius, case.height)
	var shape = BoxShape3D.new() if case.shape == "box" else CylinderShape3D.new()
	shape.set("size", Vector3(2 * radius, case.height, 2 * radius))
	shape.set("radius", radius)
	shape.set("height", case.height)
	return shape


func _set_up(case):
	var origin = Vector3((_lanes % 9 - 4) * LANE, 0, 0)
	var layer = 1 << (2 + floori(_lanes / 9.0) % 30)
	_lanes += 1
	var first = get_child_count()
	add_box(origin + Vector3(-14, -1, -8), origin + Vector3(14, 0, 14))
	_add_flight(case, origin)
	var radius = case.height / 6.0
	if case.wall:
		add_box(origin + Vector3(radius + 0.01, 0, -8), origin + Vector3(1, 8, 14))
	if case.ceiling:
		var ceiling = STEPS * case.riser + case.height + 0.03
		add_box(origin + Vector3(-3, ceiling, -8), origin + Vector3(3, ceiling + 1, 14))
	for solid in get_children().slice(first):
		solid.collision_layer = layer
	var body = add_body(origin + Vector3(0, 0, -radius - case.start), _shape(case))
	body.collision_mask = layer
	# A player takes the engine's move on every tick, and others the fast path where they can.
	body.input_enabled = false
	body.player_controlled = case.player
	body.walk_speed = case.speed
	body.acceleration = 60.0
	return body


func _add_flight(case, origin):
	var holder = {"csg": CSGCombiner3D, "grid": GridMap}.get(case.build, Node3D).new()
	var faces = PackedVector3Array()
	for step in STEPS:
		var top = (step + 1) * case.riser
		var from = Vector3(
			-14, top - (0.04 if case.build == "open" else case.riser), step * case.tread
		)
		var is_short = case.build == "open" and step < STEPS - 1
		var size = Vector3(14, top, from.z + case.tread - 0.03 if is_short else 14.0) - from
		var mesh = BoxMesh.new()
		mesh.size = size
		var placement = Transform3D(Basis.IDENTITY, origin + from + size / 2.0)
		match case.build:
			"mesh":
				faces.append_array(placement * mesh.get_faces())
			"csg":
				var brush = CSGBox3D.new()
				brush.size = size
				brush.transform = placement
				holder.add_child(brush)
				holder.use_collision = true
			"grid":
				_add_grid_step(holder, case, origin, step)
			_:
				add_box(origin + from, origin + from + size)
	if case.build == "mesh":
		var shape = ConcavePolygonShape3D.new()
		shape.set_faces(faces)
		add_solid(shape)
	if case.build in ["csg", "grid"]:
		add_child(holder)
	else:
		holder.free()


func _add_grid_step(grid, case, origin, step):
	if step == 0:
		grid.position = origin
		grid.cell_size = Vector3(1, case.riser, case.tread)
		grid.mesh_library = MeshLibrary.new()
		grid.mesh_library.create_item(0)
		var block = BoxShape3D.new()
		block.size = grid.cell_size
		grid.mesh_library.set_item_shapes(0, [block, Transform3D.IDENTITY])
	for x in range(-3, 4):
		for z in range(step, step + 1 if step < STEPS - 1 else 12):
			grid.set_cell_item(Vector3i(x, step, z), 0)

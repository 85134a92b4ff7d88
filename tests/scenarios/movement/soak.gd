extends "../traversal/traversal_scenario.gd"
## Random input in a cluttered room with moving parts. `-- --soak=TICKS --seed=N` sets the run.

const HALF := 9.0
const TOP_SPEED := 7.0
## A character that stays within a metre for this many ticks of random input is stuck.
const PATIENCE := 1200
## The states that last for as long as the input says.
const AT_WILL := [&"idle", &"move", &"crouch_idle", &"crouch_move", &"swim", &"ragdoll"]

var _random := RandomNumberGenerator.new()
var _ruins := []
var _visits := {}


func test_random_input():
	_random.seed = _argument("seed", 7)
	_build_room()
	await _soak(_add_bodies())


func test_random_input_with_every_traversal():
	_random.seed = _argument("seed", 7)
	_build_room()
	_add_ruins()
	var bodies = _add_bodies()
	for body in bodies:
		body.apply_preset(load("res://addons/rust_character/presets/adventure.ron"))
		body.state_changed.connect(func(_from, to): _visits[to] = _visits.get(to, 0) + 1)
	bodies[1].position = Vector3(0, 1.5, 7)
	bodies[1].move_direction = AHEAD
	await _soak(bodies)
	for state in [&"mantle", &"hang", &"climb", &"swim", &"slide", &"ragdoll", &"get_up"]:
		check(state in _visits, "none was ever in %s: %s" % [state, _visits])


func test_a_pinched_cylinder_gets_out():
	await _leave_nip(7, Vector3(3.21164, 0.196052, -8.654459), Vector3(-0.5, 0, 1))


func test_a_cylinder_backs_out_of_a_narrow_wedge():
	await _leave_nip(8, Vector3(8.65199, 0.090392, 2.159921), Vector3(-0.05, 0, 1))


func test_a_box_that_was_driven_into_a_gap_gets_out():
	var box = BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	_add_ruins()
	await _leave_nip(2, Vector3(0.904332, 0.000942, 4.709131), Vector3.RIGHT, box)


func _leave_nip(room, nip, way, shape = null):
	_random.seed = room
	_build_room()
	var cylinder = CylinderShape3D.new()
	cylinder.radius = 0.35
	var body = add_body(nip, shape if shape else cylinder)
	await frames(5)
	body.position = nip
	body.move_direction = way
	await wait(1.5)
	check(body.position.distance_to(nip) > 0.5, "it is at %s" % body.position)


func _argument(title, usual):
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % title):
			return argument.get_slice("=", 1).to_int()
	return usual


func _soak(bodies):
	var anchors = bodies.map(func(body): return [body.position, 0, 0, 0])
	for tick in _argument("soak", 3000):
		await frames(1)
		for index in bodies.size():
			_decide(bodies[index])
			_inspect(bodies[index], anchors[index], tick)
		if not failures.is_empty():
			return


func _add_bodies():
	var box = BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	var cylinder = CylinderShape3D.new()
	cylinder.radius = 0.35
	var bodies = []
	for shape in [capsule(), capsule(0.2, 0.8), capsule(0.6, 3.0), box, cylinder]:
		bodies.append(add_body(Vector3(bodies.size() * 2.0 - 4.0, 4.0, 0.0), shape))
		bodies[-1].name = "%s%d" % [shape.get_class(), bodies.size()]
		bodies[-1].collision_mask = 3
		bodies[-1].input_enabled = false
		bodies[-1].player_controlled = bodies.size() == 1
		bodies[-1].run_speed = TOP_SPEED
	return bodies


func _decide(body):
	if _random.randf() < 0.03:
		body.move_direction = (
			AHEAD.rotated(Vector3.UP, _random.randf() * TAU) * _random.randf_range(0, 2)
		)
		body.sprint_held = _random.randf() < 0.5
	if _random.randf() < 0.02:
		body.jump_held = not body.jump_held
	if _random.randf() < 0.002:
		body.attack()
	if _random.randf() < 0.002:
		body.take_hit()
		body.apply_knockback(_anywhere().normalized() * 4.0)
	if body.slide_enabled:
		body.crouch_held = _random.randf() < (0.95 if body.crouch_held else 0.01)
		if _random.randf() < 0.001:
			body.start_ragdoll(_anywhere() / 2.0)
		if _random.randf() < 0.02:
			body.get_up()


## `seen` holds where and when it last got somewhere, and when it was last grounded and in control.
func _inspect(body, seen, tick):
	if body.position.distance_to(seen[0]) > 1.0:
		seen[0] = body.position
		seen[1] = tick
	var state = body.get_state_name()
	seen[2] = tick if body.is_on_floor() or state == &"swim" else seen[2]
	seen[3] = tick if state in AT_WILL else seen[3]
	if state in [&"climb", &"hang"] and tick == seen[1]:
		seen[2] = tick
		seen[3] = tick
	var where = "%s at %s, %s m/s, on tick %d" % [body.name, body.position, body.velocity, tick]
	check(body.position.is_finite() and body.velocity.length() < 30.0, "runaway: " + where)
	check(body.position.y > -0.3, "through the floor: " + where)
	check(absf(body.position.x) < HALF and absf(body.position.z) < HALF, "through a wall: " + where)
	if body.slide_enabled:
		where += " in " + state
		check(not _is_in_the_level(body), "inside the level: " + where)
	check(tick - seen[1] < PATIENCE, "stuck: " + where)
	check(tick - mini(seen[2], seen[3]) < PATIENCE / 2.0, "stuck in the air or a state: " + where)


## What moves can press a body into a wall, so this looks only at its middle.
func _is_in_the_level(body):
	var query = PhysicsPointQueryParameters3D.new()
	query.position = body.get_child(0).global_position
	query.collision_mask = 1
	var hits = (
		[]
		if is_physics_threaded()
		else body.get_world_3d().direct_space_state.intersect_point(query)
	)
	return hits.any(func(hit): return hit.collider in _ruins)


func _add_ruins():
	for ledge in 6:
		var corner = Vector3(-HALF + 3 * ledge, 0, -HALF)
		_ruins.append(add_box(corner, corner + Vector3(3, 1.0 + 0.5 * ledge, 1.2)))
	_ruins.append(add_box(Vector3(-HALF, 0, -2), Vector3(-7, 2.8, 3)))
	_ruins.append(add_box(Vector3(-2, 0, 5), Vector3(1, 1, 5.2)))
	_ruins.append(add_box(Vector3(-2, 1.3, -6), Vector3(1, 1.6, -4)))
	add_ladder(Vector3(0, 0, 7.5), 3.0).width = 3.0
	add_water(Vector3(5, 0, -7), Vector3(HALF, 2.6, 1)).current = Vector3(-0.3, 0, 0.2)


func _build_room():
	add_ground()
	for side in 4:
		var wall = add_box(Vector3(-HALF - 2, 0, HALF), Vector3(HALF + 2, 30, HALF + 2))
		wall.transform = wall.transform.rotated(Vector3.UP, side * PI / 2.0)
	for index in 30:
		var mesh = BoxMesh.new()
		mesh.size = Vector3(
			_random.randf_range(0.1, 3), _random.randf_range(0.1, 1.4), _random.randf_range(0.3, 2)
		)
		var tilt = _random.randf_range(0, 1.2) * (index % 3)
		var turn = Basis.from_euler(Vector3(tilt, _random.randf() * TAU, 0))
		var shape = mesh.create_trimesh_shape() if index % 2 else mesh.create_convex_shape()
		add_solid(shape, Transform3D(turn, _anywhere()))
	for step in 6:
		add_box(Vector3(-HALF, 0, 5 + step * 0.3), Vector3(-6, 0.2 * (step + 1), HALF))
	for index in 4:
		var crate = add_crate(_anywhere() + Vector3.UP * 2.0, Vector3.ONE * 0.6, 4.0 + 20.0 * index)
		crate.collision_mask = 3
	add_mover(
		Vector3(4, 0.4, 4), func(t): return Transform3D(Basis(Vector3.UP, t), Vector3(4, 0, 4))
	)
	add_mover(Vector3(2, 4, 2), func(t): return Transform3D(Basis(), Vector3(-5, sin(t) - 1.5, -5)))
	add_mover(
		Vector3(2, 0.5, 2), func(t): return Transform3D(Basis(), Vector3(4 * sin(t / 2), 0, -3))
	)
	add_mover(
		Vector3(0.4, 2, 2), func(t): return Transform3D(Basis(), Vector3(3 * sin(t / 3), 1, 1))
	)


func _anywhere():
	return Vector3(_random.randf_range(-HALF, HALF), 0, _random.randf_range(-HALF, HALF))

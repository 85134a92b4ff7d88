extends "traversal_scenario.gd"
## Mantles, vaults and hangs.


func test_any_ledge_is_climbed_from_any_angle_by_any_collider() -> void:
	add_ground()
	var cylinder := CylinderShape3D.new()
	cylinder.radius = 0.35
	cylinder.height = 1.8
	var box := BoxShape3D.new()
	box.size = Vector3(0.6, 1.8, 0.6)
	var cases := []
	for shape: Shape3D in [capsule(), capsule(0.2, 1.0), capsule(0.5, 3.0), cylinder, box]:
		var tall: float = shape.get_debug_mesh().get_aabb().size.y
		for share: float in [0.35, 0.8, 1.25]:
			for angle: float in [0.0, 0.7]:
				cases.append([shape, tall * share, angle, [0.3, 1.0][cases.size() % 3 % 2]])
	for rate: int in [30, 60, 144]:
		Engine.physics_ticks_per_second = rate
		await _climb_all(cases, rate * 40.0)


func test_a_thin_wall_is_vaulted_at_a_run_and_climbed_at_a_walk() -> void:
	add_ground()
	await spawn_hero()
	for thickness: float in [0.06, 0.3, 0.6]:
		var wall := add_box(Vector3(-2, 0, 4), Vector3(2, 1, 4 + thickness))
		for pace: float in [1.0, 0.3]:
			player.teleport(Vector3.ZERO)
			player.move_direction = AHEAD * pace
			await wait_until(func() -> bool: return player.position.z > 3.7 - pace, 5.0)
			player.jump_held = true
			await until_state(&"mantle", 0.2)
			await wait_until(func() -> bool: return player.get_state_name() != &"mantle", 2.0)
			player.jump_held = false
			var is_over := player.position.z > 4 + thickness and player.velocity.z > 4.0
			check_equal(is_over, pace == 1.0, "vaulted %s m at %s" % [thickness, pace])
			check_near(player.position.y, 1.0, 0.06, "its height")
		wall.free()


func test_it_refuses_what_it_cannot_stand_on() -> void:
	add_ground()
	add_box(Vector3(-1, 0, 1), Vector3(1, 1.2, 3))
	add_box(Vector3(-1, 2, 1), Vector3(1, 6, 3))
	add_prism(
		[Vector2(1, 0), Vector2(1, 1.2), Vector2(3, 6), Vector2(3, 0)], Vector3(10, 0, 0), 2.0
	)
	add_body(Vector3(20, 0, 1), capsule(0.5, 1.3)).collision_layer = 1
	for step in 12:
		add_box(Vector3(29, 0, 0.6 + 0.28 * step), Vector3(31, 0.2 * (step + 1), 6))
	await spawn_hero()
	for lane in 4:
		player.teleport(Vector3(10 * lane, 0, 0))
		player.move_direction = AHEAD
		await wait(0.1)
		player.jump_held = true
		await wait(0.7)
		player.jump_held = false
		check(&"mantle" not in states, "lane %d: %s" % [lane, states])
		states.clear()


func test_it_crouches_onto_a_low_shelf() -> void:
	add_ground()
	add_box(Vector3(-1, 0, 1), Vector3(1, 1.2, 4))
	add_box(Vector3(-1, 2.5, 1), Vector3(1, 6, 4))
	await _jump_at(Vector3(0, 0, 0.4))
	await until_state(&"crouch_move")
	check_near(player.position.y, 1.2, 0.02, "on the shelf")


func test_it_lets_go_when_the_way_is_blocked() -> void:
	add_ground()
	add_box(Vector3(-1, 0, 1), Vector3(1, 1.4, 4))
	await _jump_at(Vector3(0, 0, 0.4))
	await until_state(&"mantle")
	add_box(Vector3(-1, 2.2, -1), Vector3(1, 3, 4))
	await until_state(&"move")
	check(player.position.y < 0.1 and player.position.z < 0.75, "it is at %s" % player.position)


func test_it_climbs_and_hangs_from_what_moves() -> void:
	add_ground()
	for height: float in [1.4, 2.9]:
		var motion := func(time: float) -> Transform3D:
			return Transform3D(Basis(Vector3.UP, 0.1 * time), Vector3(1.5 * time, height / 2, 4))
		var truck := add_mover(Vector3(12, height, 6), motion)
		await _jump_at(Vector3(0, 0, 0.3))
		await until_state(&"mantle")
		player.move_direction = Vector3.ZERO
		await until_state(&"idle")
		check_near(truck.to_local(player.position).z, -2.65, 0.1, "its place on top")
		check_equal(&"hang" in states, height > 2.0, "it hung")
		player.free()
		truck.free()


func test_the_hands_are_on_the_edge_on_any_body() -> void:
	add_ground()
	add_box(Vector3(-3, 0, 1), Vector3(3, 2.9, 4))
	for file in BODIES:
		await _jump_at(Vector3(0, 0, 0.4), file)
		await until_state(&"hang")
		player.jump_held = false
		for stick: Vector3 in [Vector3.ZERO, Vector3.RIGHT]:
			player.move_direction = stick
			await wait(0.7)
			player.move_direction = Vector3.ZERO
			await wait(0.5)
			_check_hands("hanging " + file)
		player.jump_held = true
		for moment in 4:
			await wait(0.1)
			_check_hands("climbing " + file)
		player.free()


func test_it_goes_round_corners_and_drops() -> void:
	add_ground()
	add_box(Vector3(-1, 0, 1), Vector3(1, 2.9, 3))
	add_box(Vector3(-1, 0, 3), Vector3(4, 2.9, 5))
	await _jump_at(Vector3(0, 0, 0.4))
	await until_state(&"hang")
	var facings := []
	for tick in 330:
		await physics_access()
		await frames(1)
		player.move_direction = Vector3.UP.cross(player.facing)
		var side := player.facing.snapped(Vector3.ONE)
		if side.length() == 1.0 and (facings.is_empty() or facings[-1] != side):
			facings.append(side)
	check_equal(
		facings.slice(0, 3), [AHEAD, Vector3.LEFT, AHEAD], "an outer corner and an inner one"
	)
	check_equal(states[-1], &"hang", "all the way")
	player.crouch_held = true
	await until_state(&"crouch_move")


func test_nothing_is_climbed_unless_it_is_set_or_the_table_forbids_it() -> void:
	add_ground()
	add_box(Vector3(-3, 0, 1), Vector3(3, 1.4, 4))
	await spawn_player(Vector3(2, 0, 0.4))
	Input.action_press(&"move_forward")
	await tap(&"jump", 1.5)
	check(player.position.y < 0.1, "the third-person player stays below")
	await spawn_hero(Vector3(0, 0, 0.4))
	player.set_input_rule("idle", "jump", "discard")
	player.jump_held = true
	await wait(0.5)
	check_equal(states, [], "with jump discarded")


func test_it_mantles_with_any_up_direction() -> void:
	var turn := Transform3D(Basis(Vector3.BACK, PI / 2))
	for solid: Node3D in [add_ground(), add_box(Vector3(-3, 0, 1), Vector3(3, 1.4, 9))]:
		solid.transform = turn * solid.transform
	var field := Area3D.new()
	field.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	field.gravity_direction = Vector3.RIGHT
	field.add_child(CollisionShape3D.new())
	field.get_child(0).shape = capsule(30.0, 60.0)
	add_child(field)
	await spawn_hero(Vector3.LEFT)
	player.align_to_gravity = true
	await wait(1.5)
	player.move_direction = AHEAD
	player.jump_held = true
	await until_state(&"mantle")
	await until_state(&"move")
	check_near(player.position.x, -1.4, 0.02, "on top")


func _jump_at(from: Vector3, file := "") -> void:
	await spawn_hero(from, file)
	player.move_direction = AHEAD
	player.jump_held = true


func _check_hands(title: String) -> void:
	for hand: String in ["LeftHand", "RightHand"]:
		var off := at(hand) - Vector3(at(hand).x, 2.9, 1)
		check_between(off.length(), 0, 0.05, "%s, %s" % [title, hand])


## Each case is a shape, the ledge's height, the angle and the pace, and gets a lane of its own.
func _climb_all(cases: Array, row: float) -> void:
	var bodies := []
	for lane in cases.size():
		var start := Vector3(lane * 24.0, 0, row)
		add_box(start + Vector3(-11, -1, -9), start + Vector3(11, 0.0, 30))
		add_box(start + Vector3(-11, 0, 1.5), start + Vector3(11, cases[lane][1], 30))
		bodies.append(add_climber(start, cases[lane][0]))
		bodies[-1].jump_height = 0.6 * cases[lane][0].get_debug_mesh().get_aabb().size.y
	await wait(0.2)
	for tick in 4 * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		for lane in cases.size():
			var body: RustCharacterController = bodies[lane]
			var is_up: bool = body.position.z > row + 1.5
			body.move_direction = AHEAD.rotated(Vector3.UP, cases[lane][2]) * cases[lane][3]
			body.move_direction *= float(not is_up)
			body.jump_held = body.position.z > row + 0.7 and not is_up
			if is_buried(body):
				check(false, "inside the level: %s at %s" % [cases[lane], body.position])
				return
	for lane in cases.size():
		var title := "the height after %s, in row %d" % [cases[lane], row]
		check_near(bodies[lane].position.y, cases[lane][1], 0.03, title)
		bodies[lane].free()

extends "traversal_scenario.gd"
## Ledges, ladders and banks as levels really have them.


func test_what_moves_into_a_climber_dislodges_it() -> void:
	add_ground()
	add_ladder(Vector3(0, 0, 1), 2.9)
	for x: float in [0.0, 1.5]:
		await spawn_hero(Vector3(x, 0, 0.3))
		player.move_direction = AHEAD
		player.jump_held = x > 0.0
		await until_state(&"hang" if x > 0.0 else &"climb")
		await wait(0.3 - x / 5.0)
		player.move_direction = Vector3.ZERO
		var path := func(time: float) -> Transform3D:
			return Transform3D(Basis(), Vector3(x - 1.0 + 0.5 * time, 1.5, 0.4))
		var ram := add_mover(Vector3(1, 3, 1), path)
		await until_state(&"idle")
		check(player.position.x > ram.position.x + 0.7, "it is at %s" % player.position)
		player.free()
		ram.free()


func test_stacked_sections_are_one_ladder() -> void:
	add_ground()
	add_box(Vector3(-9, 0, 1.05), Vector3(9, 6, 30))
	await spawn_hero()
	for length: float in [3.0, 1.0]:
		for section in roundi(6.0 / length):
			add_rungs(Vector3(length * 2.0, section * length, 1), length)
		await _climb_from(Vector3(length * 2.0, 0, 0), 6.0)


func test_a_leaning_ladder_is_climbed_both_ways() -> void:
	add_ground()
	add_box(Vector3(-9, 0, 5), Vector3(9, 4, 30))
	await spawn_hero()
	for degrees: float in [20.0, 30.0, 44.0]:
		for is_solid: bool in [false, true]:
			var lean := deg_to_rad(degrees)
			var ladder := add_rungs(Vector3(0, 0, 4.95 - 4.0 * tan(lean)), 4.0 / cos(lean))
			ladder.rotate_x(lean)
			var plank := add_box(Vector3(-0.3, 0, -0.05), Vector3(0.3, ladder.height, 0))
			plank.transform = ladder.transform * plank.transform
			plank.collision_layer = int(is_solid)
			await _climb_from(Vector3.ZERO, 4.0)
			player.move_direction = -AHEAD
			await wait_until(func() -> bool: return player.position.y < 0.05, 6.0)
			check(&"climb" in states and &"air" not in states, "down %s: %s" % [degrees, states])
			ladder.free()
			plank.free()


func test_a_ladder_in_a_hatch_is_left_sideways() -> void:
	add_ground()
	add_box(Vector3(-9, 0, 1.05), Vector3(9, 9, 3))
	add_box(Vector3(0.6, 3.8, -3), Vector3(9, 4, 1.05))
	add_rungs(Vector3(0, 0, 1), 4.0)
	await spawn_hero()
	await _climb_from(Vector3.ZERO, 4.0)


func test_a_crouched_character_takes_a_ladder() -> void:
	add_ground()
	add_ladder(Vector3(0, 0, 1), 3.0)
	await spawn_hero()
	player.crouch_held = true
	player.move_direction = AHEAD
	await wait(3.5)
	check_near(player.position.y, 3.0, 0.02, "its height after %s" % [states])


func test_it_hangs_from_a_sloping_wall_and_climbs_up() -> void:
	add_ground()
	await spawn_hero()
	for degrees: float in [6.0, 12.0]:
		var edge := Vector2(1.0 + 2.9 * tan(deg_to_rad(degrees)), 2.9)
		var wall := add_prism([Vector2(1, 0), edge, Vector2(9, 2.9), Vector2(9, 0)])
		await _jump_onto(2.9)
		check(&"hang" in states, "at %s degrees: %s" % [degrees, states])
		wall.free()


func test_thin_and_rounded_tops_are_climbed() -> void:
	add_ground()
	await spawn_hero()
	var fence := add_box(Vector3(-2, 0, 1), Vector3(2, 2, 1.01))
	await _jump_onto(2.0)
	fence.free()
	add_box(Vector3(-2, 0, 1), Vector3(2, 2.15, 1.3))
	add_solid(capsule(0.15, 4.0), Transform3D(Basis(Vector3.BACK, PI / 2), Vector3(0, 2.15, 1.15)))
	await _jump_onto(2.3)


func test_it_shimmies_past_cracks_steps_and_blunt_corners() -> void:
	add_ground()
	await spawn_hero()
	# The next block's gap, how far it stands back, and its turn.
	var joints := [[0.01, 0, 0], [0.05, 0, 0], [0, 0.15, 0], [0, -0.15, 0], [0, 0, 60], [0, 0, -60]]
	for joint: Array in joints + [[0, 0, 30], [0, 0, -30]]:
		var first := add_box(Vector3(-2, 0, 1), Vector3(1, 2.9, 4))
		var second := add_box(Vector3.ZERO, Vector3(5, 2.9, 3))
		var corner := Vector3(1 + joint[0], 0, 1 + joint[1])
		second.transform = (
			Transform3D(Basis(Vector3.UP, deg_to_rad(joint[2])), corner) * second.transform
		)
		player.teleport(Vector3(0, 0, 0.4), AHEAD)
		player.jump_held = true
		await until_state(&"hang")
		player.jump_held = false
		for tick in 180:
			player.move_direction = Vector3.UP.cross(player.facing)
			await frames(1)
		player.move_direction = Vector3.ZERO
		var is_past := second.to_local(player.position).x > -1.7
		check(
			is_past and states[-1] == &"hang", "%s: %s at %s" % [joint, states[-1], player.position]
		)
		first.free()
		second.free()


func test_a_slanting_vault_keeps_its_course() -> void:
	add_ground()
	add_box(Vector3(-9, 0, 4), Vector3(9, 1, 4.3))
	await spawn_hero()
	player.move_direction = Vector3(1, 0, 1)
	await wait_until(func() -> bool: return player.position.z > 3.1, 3.0)
	player.jump_held = true
	await until_state(&"mantle")
	await until_state(&"air")
	check_near(player.velocity.x, player.velocity.z, 0.3, "its speed along the wall")


func test_a_wader_climbs_a_bank_without_mantling_turned_on() -> void:
	add_ground()
	await spawn_hero()
	player.mantle_enabled = false
	player.jump_height = 0.5
	for depth: float in [0.7, 1.0, 1.3]:
		var water := add_water(Vector3(-3, 0, -3), Vector3(3, depth, 1))
		var bank := add_box(Vector3(-3, 0, 1), Vector3(3, depth + 0.3, 9))
		await _jump_onto(depth + 0.3)
		water.free()
		bank.free()


func test_getting_up_in_water_does_not_duck_it_twice() -> void:
	add_water(Vector3(-9, -9, -9), Vector3(9, 0, 9))
	await spawn_hero(Vector3.DOWN * 1.4)
	player.start_ragdoll(Vector3.ZERO)
	await wait(4.0)
	var dives := record(player.submerged)
	player.get_up()
	await wait(3.0)
	check(dives.size() <= 1 and not player.is_submerged(), "it went under %d times" % dives.size())


func test_a_navigator_drops_off_a_ledge_that_it_could_climb() -> void:
	add_ground()
	add_box(Vector3(-3, 0, -4), Vector3(3, 3, 1))
	await _cross(Vector3(0, 3, 0.5), Vector3(0, 0, 1.5))


func test_a_navigator_swims_a_gap_that_it_cannot_jump() -> void:
	add_box(Vector3(-3, -4, -4), Vector3(3, 0, 1))
	add_box(Vector3(-3, -4, 11), Vector3(3, 0, 16))
	add_water(Vector3(-3, -4, 1), Vector3(3, -0.4, 11))
	await _cross(Vector3(0, 0, 0.5), Vector3(0, 0, 11.5))


func _cross(from: Vector3, to: Vector3) -> void:
	await spawn_player(from - AHEAD * 2.0)
	player.player_controlled = false
	player.mantle_enabled = true
	player.hang_enabled = true
	await navigate([[from - AHEAD * 3.0, from], [to, to + AHEAD * 3.0]], to + AHEAD * 2.0)


func _climb_from(start: Vector3, height: float) -> void:
	player.teleport(start, AHEAD)
	player.move_direction = AHEAD
	await until_state(&"climb")
	await until_state(&"move", 7.0)
	check_near(player.position.y, height, 0.02, "at the top")
	await wait(0.3)
	states.clear()


func _jump_onto(height: float) -> void:
	player.teleport(Vector3(0, 0, 0.5), AHEAD)
	await wait(0.2)
	states.clear()
	player.move_direction = AHEAD
	player.jump_held = true
	await until_state(&"mantle")
	await wait_until(func() -> bool: return player.get_state_name() != &"mantle", 2.0)
	check_near(player.position.y, height, 0.06, "on top")
	player.move_direction = Vector3.ZERO
	player.jump_held = false

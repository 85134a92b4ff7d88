extends "traversal_scenario.gd"
## Ladders, water, slides and ragdolls, and saves in each mode.

const WAVES := """extends RustCharacterWater
func _get_wave_height(_at: Vector3) -> float: return 0.4"""


func test_a_ladder_is_climbed_from_the_foot_and_from_the_top() -> void:
	add_ground()
	add_ladder(Vector3(0, 0, 2), 4.0)
	await spawn_hero(Vector3(0.2, 0, 0))
	player.move_direction = AHEAD
	await until_state(&"climb")
	await until_state(&"move", 5.0)
	check_near(player.position.y, 4.0, 0.02, "at the top")
	player.move_direction = -AHEAD
	await until_state(&"climb")
	check(player.facing.dot(AHEAD) > 0.99, "it has turned round")
	await until_state(&"move", 5.0)
	check_near(player.position.y, 0.0, 0.02, "at the foot")
	check(&"air" not in states, "it never fell: %s" % [states])


func test_a_ladder_is_caught_in_the_air_and_leapt_from() -> void:
	add_ground()
	add_ladder(Vector3(0, 0, 2), 8.0)
	await spawn_hero(Vector3(0, 5, 1.2))
	player.move_direction = AHEAD
	await until_state(&"climb")
	check(player.position.y > 3.5 and not player.is_on_floor(), "caught at %s" % player.position)
	player.move_direction = Vector3.ZERO
	var jumps := record(player.jumped)
	player.jump_held = true
	await until_state(&"idle")
	check(jumps.size() == 1 and player.position.z < 1.0, "it landed at %s" % player.position)


func test_hands_and_feet_rest_on_rungs_on_any_body() -> void:
	add_ground()
	add_ladder(Vector3(0, 0, 2), 8.0)
	for file in BODIES:
		await spawn_hero(Vector3(0, 0, 1), file)
		for seconds: float in [0.9, 0.37, 0.51]:
			player.move_direction = AHEAD
			await wait(seconds)
			player.move_direction = Vector3.ZERO
			await wait(0.6)
			for role: String in ["LeftHand", "RightHand", "LeftToes", "RightToes"]:
				var off := Vector2(at(role).y - snappedf(at(role).y, 0.3), at(role).z - 2.0)
				check_between(off.length(), 0, 0.05, "%s %s" % [file, role])
		player.free()


func test_it_wades_swims_dives_and_climbs_out() -> void:
	_add_pool()
	await spawn_hero()
	var heard := []
	for event: Signal in [
		player.entered_water, player.submerged, player.surfaced, player.exited_water
	]:
		event.connect(func() -> void: heard.append(event.get_name()))
	player.move_direction = AHEAD
	await wait_until(func() -> bool: return player.position.y < -1.1, 5.0)
	check_between(player.velocity.length(), 2.0, 3.6, "the speed of wading")
	await until_state(&"swim")
	for stick: Vector3 in [AHEAD, Vector3.ZERO]:
		player.move_direction = stick
		await wait(1.5)
		check_between(at("Head").y, -0.2, 0.05, "the head, with the surface at -0.2")
	player.crouch_held = true
	await wait(1.0)
	check(player.is_submerged() and player.position.y < -2.8, "it dives: %s" % player.position)
	player.crouch_held = false
	await wait(4.0)
	player.move_direction = AHEAD
	await until_state(&"mantle", 8.0)
	await until_state(&"move")
	check_equal(heard, [&"entered_water", &"submerged", &"surfaced", &"exited_water"], "signals")


func test_it_walks_out_by_a_beach_or_by_steps() -> void:
	_add_pool()
	for step in 12:
		add_box(Vector3(-8, -4, 13), Vector3(-4.5 + 0.35 * step, -0.2 * step, 19))
	for way: Vector3 in [-AHEAD, Vector3.LEFT]:
		await spawn_hero(Vector3(2, -1.6, 16))
		player.move_direction = way
		await wait_until(func() -> bool: return not player.is_in_water(), 12.0)
		check_equal(states.slice(-2), [&"swim", &"move"], "on the way to %s" % way)
		check(not player.is_in_water(), "it is out")
		player.free()


func test_it_drifts_with_a_current_and_rides_a_wave() -> void:
	var water := _add_pool()
	water.current = Vector3(0.8, 0, 0)
	await spawn_hero(Vector3(-4, 3, 15))
	await wait(4.0)
	check_near((await measure_velocity(player)).x, 0.8, 0.02, "the drift")
	var level := player.position.y
	var waves := GDScript.new()
	waves.source_code = WAVES
	waves.reload()
	water.set_script(waves)
	await wait(2.0)
	check_near(player.position.y, level + 0.4, 0.02, "on the wave")


func test_a_slide_goes_under_things_further_downhill_and_into_a_jump() -> void:
	add_ground()
	add_box(Vector3(-2, 1.25, 7), Vector3(2, 3, 8))
	add_prism([Vector2(-2, 0), Vector2(-2, 5), Vector2(18, 0)], Vector3(10, 0, 0), 4.0)
	var lengths := []
	for start: Vector3 in [Vector3.ZERO, Vector3(10, 4.6, 0), Vector3(20, 0, 0)]:
		await spawn_hero(start)
		player.move_direction = AHEAD
		player.sprint_held = true
		await wait_until(func() -> bool: return player.position.z > 5.5, 3.0)
		player.crouch_held = true
		await until_state(&"slide", 0.1)
		await wait(0.3)
		check(at("Head").y - player.position.y < 1.05, "the head is low")
		player.jump_held = start.x == 20
		await until_state(&"air" if player.jump_held else &"crouch_move", 8.0)
		lengths.append(player.position.z - 5.5)
		check(not player.jump_held or player.velocity.z > 5.0, "a jump keeps the speed")
		player.free()
	check(lengths[0] > 4.0 and lengths[1] > 2.0 * lengths[0], "lengths: %s" % [lengths])


func test_a_ragdoll_flies_lies_down_and_gets_up_on_any_rig() -> void:
	add_ground()
	for file: String in BODIES + ["res://variants/centimetres.glb", "res://variants/z_up.glb"]:
		for way: float in [1.0, -1.0]:
			await spawn_hero(Vector3.ZERO, file)
			check_equal(_bones(), [], "physical bones before")
			var shown := _watch_bones(["Hips", "Head", "LeftFoot", "RightHand"])
			var standing := at("Head").y
			player.start_ragdoll(Vector3(0, 2, 5 * way))
			await wait(2.5)
			check(player.position.z * way > 2.0, "the body flew to %s" % player.position)
			for role: String in shown:
				var off: Vector3 = shown[role] - player.position
				check(
					off.y > -0.05 and off.y < 0.5 and off.length() < 1.7,
					"%s %s: %s" % [file, role, off]
				)
			check(player.get_up(), "it gets up")
			var longest_step := 0.0
			for frame in 110:
				var before: Vector3 = shown.Head
				await frames(1)
				longest_step = maxf(longest_step, before.distance_to(shown.Head))
			check_between(longest_step, 0.01, 0.1, "%s, the head's longest step" % file)
			check_equal([states, _bones()], [[&"ragdoll", &"get_up", &"idle"], []], "afterwards")
			check_near(shown.Head.y, standing, 0.05, "the head, standing")
			player.free()


func test_a_models_own_physical_bones_are_used_and_kept() -> void:
	add_ground()
	await spawn_hero()
	var simulator := PhysicalBoneSimulator3D.new()
	var hips := PhysicalBone3D.new()
	hips.add_child(CollisionShape3D.new())
	hips.get_child(0).shape = capsule(0.15, 0.3)
	hips.set("bone_name", "Hips")
	simulator.add_child(hips)
	model.find_children("*", "Skeleton3D")[0].add_child(simulator)
	player.start_ragdoll(Vector3.ZERO)
	await wait(1.0)
	check(_bones() == [hips] and hips.global_position.y < 0.3, "its own bone has fallen")
	player.get_up()
	await until_state(&"idle")
	check(_bones() == [hips] and not simulator.is_simulating_physics(), "it is kept, and still")


func test_death_is_a_ragdoll_and_it_gets_up_crouched_where_there_is_no_room() -> void:
	add_ground()
	add_box(Vector3(-3, 1.3, 1), Vector3(3, 2, 9))
	await spawn_hero()
	player.die()
	player.apply_knockback(AHEAD * 7.0)
	await wait(2.0)
	check(not _bones().is_empty() and not player.get_up(), "it lies dead")
	player.revive()
	await until_state(&"crouch_idle")
	check_equal(states, [&"dead", &"get_up", &"crouch_idle"], "states")


func test_a_save_in_each_mode_resumes_within_a_centimetre() -> void:
	_add_pool()
	add_box(Vector3(20, -1, -9), Vector3(80, 0, 40))
	add_box(Vector3(28, 0, 2), Vector3(32, 1.4, 9))
	add_box(Vector3(38, 0, 2), Vector3(42, 2.9, 9))
	add_ladder(Vector3(50, 0, 2), 3.0)
	var lanes := {
		&"swim": 0, &"mantle": 30, &"hang": 40, &"climb": 50, &"slide": 60, &"ragdoll": 70
	}
	for state: StringName in lanes:
		await spawn_hero(Vector3(lanes[state], 0, 0))
		player.move_direction = Vector3(0.1, 0, 1)
		player.sprint_held = state == &"slide"
		await wait(0.35)
		player.jump_held = state in [&"mantle", &"hang"]
		player.crouch_held = state == &"slide"
		if state == &"ragdoll":
			player.start_ragdoll(Vector3(2, 4, 0))
		await until_state(state, 6.0)
		await wait(0.1)
		player.auto_step = false
		await physics_access()
		var save := player.save_state()
		var ends := []
		for run in 2:
			for tick in 100:
				player.step(FRAME)
			ends.append([player.position, player.get_state_name()])
			player.load_state(save)
			check_equal(player.get_state_name(), state, "after a load")
		check_near(ends[0][0].distance_to(ends[1][0]), 0, 0.01, state)
		check_equal(ends[0][1], ends[1][1], "the state that follows " + state)
		player.free()


func test_a_navigator_jumps_mantles_climbs_and_drops_along_links() -> void:
	var floors := []
	for slab: Array in [[0, 4, 0.0], [7, 11, 0.0], [11, 15, 2.0], [15, 19, 6.0], [19, 23, 3.0]]:
		add_box(Vector3(-2, -3, slab[0]), Vector3(2, slab[2], slab[1]))
		floors.append([Vector3(0, slab[2], slab[0] + 0.5), Vector3(0, slab[2], slab[1] - 0.5)])
	add_ladder(Vector3(0, 2, 14.95), 4.0)
	await spawn_hero(Vector3(1, 0, 1))
	await navigate(floors, Vector3(-1, 3, 22))
	check(not player.sprint_held and not player.jump_held, "it lets go of the buttons")


## A beach from z = 2 down to 4 m deep, and a bank at z = 20. The surface is at -0.2.
func _add_pool() -> RustCharacterWater:
	add_prism(
		[Vector2(-9, -5), Vector2(-9, 0), Vector2(2, 0), Vector2(12, -4), Vector2(12, -5)],
		Vector3.ZERO,
		16.0
	)
	add_box(Vector3(-8, -5, 12), Vector3(8, -4, 20))
	add_box(Vector3(-8, -5, 20), Vector3(8, 0.2, 30))
	return add_water(Vector3(-8, -4, 2), Vector3(8, -0.2, 20))


func _bones() -> Array:
	return model.find_children("*", "PhysicalBone3D", true, false)


## Modifiers show in the bones only while the skeleton updates.
func _watch_bones(roles: Array[String]) -> Dictionary:
	var shown := {}
	var skeleton: Skeleton3D = model.find_children("*", "Skeleton3D", true, false)[0]
	var bones: Dictionary = animator.get_setup_report().bones
	skeleton.skeleton_updated.connect(
		func() -> void:
			for role in roles:
				var pose := skeleton.get_bone_global_pose(skeleton.find_bone(bones[role]))
				shown[role] = skeleton.global_transform * pose.origin
	)
	return shown

extends "genre_scenario.gd"
## The first-person scene. It starts out looking along -Z.


func test_the_body_yaws_and_only_the_head_pitches() -> void:
	await spawn("first_person")
	move_mouse(Vector2(PI / 2.0, 0.6) / rig.mouse_sensitivity)
	await frames(2)
	check_along(-player.global_basis.z, Vector3.RIGHT, "the body's front")
	check(player.global_basis.y.is_equal_approx(Vector3.UP), "the body stays upright")
	check_near(asin(view().y), -0.6, 0.001, "pitch")
	check_along(model.global_basis.z, Vector3.RIGHT, "the model's front")
	var velocity := await velocity_with(KEY_W)
	check_along(velocity, Vector3.RIGHT, "forward")
	check_near(velocity.length(), player.walk_speed, 0.001, "speed while looking down")
	check_along(await velocity_with(KEY_A), Vector3.FORWARD, "a step to the left")
	check_along(player.facing, Vector3.RIGHT, "facing during it")


func test_pitch_limits_sensitivity_and_inversion() -> void:
	await spawn("first_person")
	for direction: float in [1.0, -1.0]:
		move_mouse(Vector2(0, 5000.0 * direction))
		await frames(1)
		check_near(rig.pitch, -1.55 * direction, 0.001, "the limit")
		check(rig.get_camera().global_basis.y.y > 0.0, "the view does not flip")
	rig.pitch = 0.0
	rig.invert_y = true
	rig.mouse_sensitivity = 0.001
	move_mouse(Vector2(100, 100))
	check_near(rig.pitch, 0.1, 0.001, "inverted pitch")
	check_near(rig.yaw, -0.1, 0.001, "yaw")


func test_acceleration_and_friction_are_separate() -> void:
	await spawn("first_person")
	await hold_key(KEY_W, 2 * FRAME)
	check_near(player.velocity.length(), 2.0, 0.01, "after two ticks at 60 m/s²")
	await hold_key(KEY_W, 0.5)
	await frames(3)
	check_near(player.velocity.length(), 1.5, 0.01, "three ticks after letting go, at 40 m/s²")


func test_the_view_follows_a_scripted_walk() -> void:
	await spawn("first_person")
	player.input_enabled = false
	player.move_direction = Vector3.RIGHT
	await wait(0.5)
	check_along(view(), Vector3.RIGHT, "the view in the cutscene")
	player.input_enabled = true
	await wait(0.2)
	check_along(player.facing, Vector3.RIGHT, "the facing after it")


func test_scripts_and_turntables_turn_the_view() -> void:
	await spawn("first_person")
	player.rotate_y(PI / 2.0)
	await frames(4)
	check_along(view(), Vector3.LEFT, "after rotate_y")
	player.facing = Vector3.BACK
	await frames(4)
	check_along(view(), Vector3.BACK, "after setting facing")
	var spin := func(time: float) -> Transform3D: return Transform3D(Basis(Vector3.UP, time))
	var table := add_mover(Vector3(4, 1, 4), spin)
	player.teleport(Vector3(0, 0.5, 0))
	await wait(0.2)
	var start := view() * table.global_basis
	await wait(1.0)
	check_along(view() * table.global_basis, start, "the view, seen from the turntable")


func test_crouching_lowers_the_eyes() -> void:
	await spawn("first_person")
	await hold_key(KEY_C, 1.0)
	check_near(rig.get_camera().global_position.y, 1.62 * 0.65, 0.01, "eye height")


func test_use_reaches_what_is_in_sight_and_near() -> void:
	var lever := make_usable(add_box(Vector3(-1, 0, -4), Vector3(1, 2, -5)))
	await spawn("first_person")
	await tap_key(KEY_E)
	check_equal(player.get_interaction_target(), null, "the target at 4 m")
	player.teleport(Vector3(0, 0, -2))
	var trigger := Area3D.new()
	trigger.add_child(box_collider(Vector3(4, 4, 0.2)))
	trigger.position.z = -3.0
	add_child(trigger)
	await frames(3)
	await hold_key(KEY_E, 0.5)
	check_equal(lever.get("uses"), 1, "uses by one long press, through a trigger")
	check_equal(player.get_interaction_target(), lever, "the target at 2 m")
	make_usable(trigger)
	await tick_if_threaded()
	check_equal(player.interact(), trigger, "a usable area")
	trigger.free()
	add_box(Vector3(-1, 0, -3), Vector3(1, 2, -3.1))
	await frames(2)
	check_equal(player.interact(), null, "through a wall")


func test_a_usable_area_is_found_behind_a_trigger() -> void:
	var areas: Array[Area3D] = [Area3D.new(), Area3D.new()]
	for index in areas.size():
		areas[index].add_child(box_collider(Vector3(4, 4, 0.2)))
		areas[index].position.z = -1.0 - index
		add_child(areas[index])
	make_usable(areas[1])
	await spawn("first_person")
	check_equal(player.get_interaction_target(), areas[1], "the target")


func test_a_use_that_wants_arguments_is_reported() -> void:
	make_usable(add_box(Vector3(-1, 0, -2), Vector3(1, 2, -3)), "_user: Node").name = "Door"
	await spawn("first_person")
	await tap_key(KEY_E)
	await tap_key(KEY_E)
	check_one_warning(["Door", "no arguments"])


func test_the_model_never_shows_but_keeps_its_shadow() -> void:
	add_child(make_player(scene_of("first_person")))
	var meshes := model.find_children("*", "MeshInstance3D")
	check(not meshes.is_empty() and not meshes.any(_is_seen), "hidden before the first frame")
	var shadows := meshes[0].get_children(true)
	check(shadows.size() == 1 and _is_seen(shadows[0]), "a shadow")
	check_equal(
		shadows[0].cast_shadow, GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY, "it"
	)
	var other := Camera3D.new()
	check(meshes[0].layers & other.cull_mask != 0, "other cameras see it")
	other.free()
	player.apply_preset(preset_of("third_person"))
	await frames(3)
	check(
		meshes.all(func(mesh: MeshInstance3D) -> bool: return mesh.layers == 1), "layers restored"
	)
	check_equal(meshes[0].get_child_count(true), 0, "shadows left")
	check_equal(rig.get_camera().cull_mask, 0xFFFFF, "the camera's mask")


func test_meshes_that_come_and_go() -> void:
	await spawn("first_person")
	var helmet := MeshInstance3D.new()
	var gun := MeshInstance3D.new()
	gun.add_to_group(&"shown_in_first_person")
	for mesh: MeshInstance3D in [helmet, gun]:
		mesh.mesh = BoxMesh.new()
		model.find_child("Skeleton3D").add_child(mesh)
	await frames(1)
	check_equal([_is_seen(helmet), _is_seen(gun)], [false, true], "the helmet and the gun")
	helmet.reparent(self)
	gun.free()
	await frames(1)
	check(_is_seen(helmet), "the dropped helmet shows")


func _is_seen(mesh: MeshInstance3D) -> bool:
	return mesh.layers & rig.get_camera().cull_mask != 0

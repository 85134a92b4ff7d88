extends "genre_scenario.gd"
## Shoulders, zoom, aiming and lock-on. The player starts facing +Z, so its right is -X.


func test_a_lock_target_underfoot_does_not_turn_it() -> void:
	await spawn("third_person")
	var target := Node3D.new()
	add_child(target)
	player.lock_target = target
	var before := [player.facing, rig.yaw]
	for frame in 30:
		target.position = player.position + Vector3(0.1, 1, 0).rotated(Vector3.UP, frame)
		await frames(1)
	check_equal([player.facing, rig.yaw], before, "the facing and the view")


func test_the_mouse_turns_the_camera_and_not_the_character() -> void:
	await spawn("third_person")
	move_mouse(Vector2(PI / 2.0 / rig.mouse_sensitivity, 0))
	await wait(0.3)
	check_along(player.facing, AHEAD, "facing")
	check_along(await velocity_with(KEY_W), Vector3.LEFT, "forward")
	check_along(model.global_basis.z, Vector3.LEFT, "the model's front")
	check_equal(player.global_basis, Basis.IDENTITY, "the body's rotation")


func test_shoulder_swap() -> void:
	await spawn("third_person")
	rig.shoulder_offset = 0.6
	for side: float in [-0.6, 0.6, -0.6]:
		await wait(1.0)
		check_near(rig.get_camera().global_position.x, side, 0.01, "the camera's x")
		await tap_key(KEY_V)


func test_zoom_has_limits_and_passes_a_crosshair() -> void:
	await spawn("third_person")
	var hud := ColorRect.new()
	hud.size = Vector2(50, 50)
	hud.mouse_force_pass_scroll_events = false
	add_child(hud)
	await click(MOUSE_BUTTON_WHEEL_DOWN)
	check_between(rig.distance, 4.5, 5.0, "after one step")
	for limit: Array in [[MOUSE_BUTTON_WHEEL_DOWN, 8.0], [MOUSE_BUTTON_WHEEL_UP, 1.5]]:
		for step in 20:
			send_button(limit[0], true)
			send_button(limit[0], false)
		await wait(1.0)
		check_near(
			rig.get_camera().global_position.distance_to(rig.position), limit[1], 0.01, "arm"
		)


func test_aiming_strafes() -> void:
	await spawn("third_person")
	send_button(MOUSE_BUTTON_RIGHT, true)
	check_along(await velocity_with(KEY_D), Vector3.LEFT, "travel")
	check_along(player.facing, AHEAD, "facing while aiming")
	check_near(rig.to_local(rig.get_camera().global_position).z, 2.0, 0.01, "distance")
	var wall := add_box(Vector3(-20, -5, 3), Vector3(20, 5, 4))
	await frames(2)
	check_near(rig.get_aim_point().z, wall.position.z - 0.5, 0.01, "the aim point")
	send_button(MOUSE_BUTTON_RIGHT, false)
	await velocity_with(KEY_D)
	check_along(player.facing, Vector3.LEFT, "facing afterwards")


func test_a_gamepad_aims_while_the_mouse_is_free() -> void:
	await spawn("third_person")
	await tap_key(KEY_ESCAPE)
	tilt_stick(JOY_AXIS_TRIGGER_LEFT, 1.0)
	await frames(2)
	check(rig.aiming, "it aims")
	tilt_stick(JOY_AXIS_TRIGGER_LEFT, 0.0)


func test_circles_a_locked_target_until_it_is_freed() -> void:
	await spawn("third_person")
	var target := Node3D.new()
	target.position = Vector3(4, 0, 0)
	add_child(target)
	player.lock_target = target
	await wait(1.0)
	check_along(view().slide(Vector3.UP), Vector3.RIGHT, "the view")
	await hold_key(KEY_A, 2.0)
	check_along(player.facing, target.position - player.position, "facing")
	check(player.position.z < -2.0, "it went round")
	target.position = player.position + Vector3.UP * 3.0
	await wait(0.5)
	target.position = player.position + Vector3.UP * 3.0
	var yaw := rig.yaw
	await wait(0.5)
	check_near(angle_difference(rig.yaw, yaw), 0.0, 0.001, "turn with the target overhead")
	target.free()
	check_equal(player.lock_target, null, "the freed target")
	check_along(await velocity_with(KEY_S), player.facing, "travel afterwards")


func test_freed_nodes_read_as_null() -> void:
	await spawn("third_person")
	var spare := Camera3D.new()
	player.movement_camera = spare
	player.model_node = spare
	rig.target = spare
	spare.free()
	check_equal(
		[player.movement_camera, player.model_node, rig.target], [null, null, null], "nodes"
	)
	player.camera_node = rig
	player.animator_node = animator
	rig.free()
	animator.free()
	check_equal([player.camera_node, player.animator_node], [null, null], "parts")
	await frames(3)


func test_movement_follows_another_addons_camera() -> void:
	await spawn("third_person")
	rig.free()
	var camera := Camera3D.new()
	camera.rotation = Vector3(-0.8, PI / 2.0, 0)
	add_child(camera)
	camera.make_current()
	check_along(await velocity_with(KEY_W), Vector3.LEFT, "forward")

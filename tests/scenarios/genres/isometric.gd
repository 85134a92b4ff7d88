extends "genre_scenario.gd"
## Twin-stick aiming, and the camera that is dragged.


func test_faces_the_cursor_at_chest_height_while_it_moves() -> void:
	add_box(Vector3(-9, 0, -9), Vector3(9, 2, 9))
	await spawn("isometric", Vector3(0, 2, 0))
	for offset: Vector3 in [Vector3(2, 0, 0), Vector3(-0.5, 0, 0.5), Vector3(0, 0, -3)]:
		var chest := Vector3(0, 3.2, 0) + offset
		move_mouse(Vector2.ONE, _on_screen(chest))
		await wait(0.3)
		check_along(player.facing, offset, "facing")
		check_near(rig.get_aim_point().distance_to(chest), 0.0, 0.02, "the aim point's error")
	check_along(await velocity_with(KEY_D), Vector3(1, 0, -1), "travel to the right")
	check(player.facing.angle_to(Vector3.FORWARD) < 0.05, "it still faces the cursor")


func test_the_last_of_stick_and_mouse_aims() -> void:
	await spawn("isometric")
	move_mouse(Vector2.ONE, _on_screen(Vector3(0, 1.2, 2)))
	tilt_stick(JOY_AXIS_RIGHT_X, 1.0)
	await wait(0.3)
	tilt_stick(JOY_AXIS_RIGHT_X, 0.0)
	await wait(0.3)
	check_along(player.facing, Vector3(1, 0, -1), "facing after the stick is let go")
	check_near(rig.yaw, 0.7854, 0.001, "the camera's yaw")
	move_mouse(Vector2.ONE, _on_screen(Vector3(0, 1.2, 2)))
	await wait(0.3)
	check_along(player.facing, Vector3.BACK, "facing after the mouse moves")


func test_the_very_first_right_drag_turns_the_camera() -> void:
	await spawn("isometric")
	send_button(MOUSE_BUTTON_RIGHT, true)
	for step in 2:
		move_mouse(Vector2(100, 100))
		await frames(1)
	send_button(MOUSE_BUTTON_RIGHT, false)
	move_mouse(Vector2(100, 0))
	check_near(rig.yaw, 0.7854 - 0.6, 0.001, "yaw")
	check_near(rig.pitch, -0.95, 0.001, "pitch")
	check_along(await velocity_with(KEY_W), view().slide(Vector3.UP), "forward")


func test_a_change_of_genre_ends_a_drag() -> void:
	await spawn("isometric")
	send_button(MOUSE_BUTTON_RIGHT, true)
	player.apply_preset(preset_of("first_person"))
	await frames(2)
	send_button(MOUSE_BUTTON_RIGHT, false)
	var yaw := rig.yaw
	move_mouse(Vector2(100, 0))
	check_near(angle_difference(rig.yaw, yaw), 0.3, 0.001, "turn by the captured mouse")


func test_zoom_and_pan_have_limits() -> void:
	await spawn("isometric")
	var start := rig.get_camera().global_position
	send_button(MOUSE_BUTTON_MIDDLE, true)
	move_mouse(Vector2(-5000, 0))
	send_button(MOUSE_BUTTON_MIDDLE, false)
	await frames(1)
	var moved := rig.get_camera().global_position - start
	check_along(moved, Vector3(1, 0, -1), "the pan")
	check_near(moved.length(), rig.max_pan, 0.01, "its length")
	for limit: Array in [[MOUSE_BUTTON_WHEEL_DOWN, 16.0], [MOUSE_BUTTON_WHEEL_UP, 4.0]]:
		for step in 20:
			await click(limit[0])
		check_equal(rig.distance, limit[1], "distance")


func test_the_first_offset_can_be_set() -> void:
	make_player(scene_of("isometric"))
	rig.initial_yaw = 0.0
	rig.distance = 10.0
	rig.pan = Vector2(2, 0)
	add_child(player)
	var wanted := Vector3(2, 1.0 + 10.0 * sin(0.95), 10.0 * cos(0.95))
	check_near(
		rig.get_camera().global_position.distance_to(wanted), 0.0, 0.01, "the camera's error"
	)


func test_uses_what_it_faces() -> void:
	var chest := make_usable(add_box(Vector3(2, 0, -1), Vector3(3, 1.2, 1)))
	await spawn("isometric")
	await tap_key(KEY_E)
	move_mouse(Vector2.ONE, _on_screen(Vector3(2, 1.2, 0)))
	await wait(0.3)
	await tap_key(KEY_E)
	check_equal(chest.get("uses"), 1, "uses")


func _on_screen(point: Vector3) -> Vector2:
	return get_viewport().get_screen_transform() * rig.get_camera().unproject_position(point)

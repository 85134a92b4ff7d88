extends "genre_scenario.gd"
## Players who share a screen and an Input Map.

const KEYBOARD := RustCharacterController.INPUT_DEVICE_KEYBOARD_AND_MOUSE
const FIRST_PAD := RustCharacterController.INPUT_DEVICE_GAMEPAD_1
const SECOND_PAD := RustCharacterController.INPUT_DEVICE_GAMEPAD_2


func test_each_hears_only_its_own_device() -> void:
	var players: Array[RustCharacterController] = []
	var jumps := []
	for device: int in [KEYBOARD, FIRST_PAD, SECOND_PAD]:
		players.append(_join("side_view", device, self))
		jumps.append(record(player.jumped))
	await wait(0.2)
	tilt_stick(JOY_AXIS_LEFT_X, -1.0, 0)
	send_pad_button(JOY_BUTTON_A, true, 1)
	await hold_key(KEY_D, 0.2)
	var speeds := players.map(func(one: CharacterBody3D) -> float: return one.velocity.x)
	check_equal(speeds, [3.5, -3.5, 0.0], "speeds")
	check_equal(jumps.map(func(own: Array) -> int: return own.size()), [0, 0, 1], "jumps")
	tilt_stick(JOY_AXIS_LEFT_X, 0.0, 0)
	send_pad_button(JOY_BUTTON_A, false, 1)


func test_rebinding_reaches_a_player_with_a_device() -> void:
	_join("side_view", KEYBOARD, self)
	await wait(0.2)
	var key := InputEventKey.new()
	key.physical_keycode = KEY_L
	InputMap.action_erase_events(&"move_right")
	InputMap.action_add_event(&"move_right", key)
	await frames(2)
	check_equal((await velocity_with(KEY_D)).x, 0.0, "speed with the old key")
	check_equal((await velocity_with(KEY_L)).x, 3.5, "speed with the new one")


func test_a_new_dead_zone_reaches_a_player_with_a_device() -> void:
	_join("side_view", FIRST_PAD, self)
	await wait(0.2)
	InputMap.action_set_deadzone(&"move_right", 0.8)
	await frames(2)
	tilt_stick(JOY_AXIS_LEFT_X, 0.5)
	await wait(0.2)
	check_equal(player.velocity.x, 0.0, "speed inside the dead zone")
	tilt_stick(JOY_AXIS_LEFT_X, 0.0)


func test_twin_stick_players_aim_through_a_shared_camera() -> void:
	var camera := Camera3D.new()
	add_child(camera)
	camera.look_at_from_position(Vector3(0, 12, 8), Vector3.ZERO)
	var first := _join("isometric", KEYBOARD, self, camera)
	var second := _join("isometric", FIRST_PAD, self, camera)
	await wait(0.2)
	check(camera.current, "the shared camera keeps the view")
	var cursor := camera.unproject_position(first.position + Vector3(-2, 1.2, 0))
	move_mouse(Vector2.ONE, get_viewport().get_screen_transform() * cursor)
	tilt_stick(JOY_AXIS_RIGHT_X, 1.0)
	await wait(0.3)
	tilt_stick(JOY_AXIS_RIGHT_X, 0.0)
	check_along(first.facing, Vector3.LEFT, "the mouse player")
	check_along(second.facing, Vector3.RIGHT, "the gamepad player")


func test_split_screen() -> void:
	var first := _join("first_person", KEYBOARD, _add_pane(0))
	var first_rig := rig
	var first_mesh: MeshInstance3D = model.find_children("*", "MeshInstance3D")[0]
	var second := _join("first_person", FIRST_PAD, _add_pane(1))
	await wait(0.2)
	move_mouse(Vector2(PI / 2.0 / rig.mouse_sensitivity, 0))
	tilt_stick(JOY_AXIS_LEFT_Y, -1.0)
	await hold_key(KEY_W, 0.5)
	tilt_stick(JOY_AXIS_LEFT_Y, 0.0)
	check_along(first.velocity, Vector3.RIGHT, "the first player's forward")
	check_along(second.velocity, Vector3.FORWARD, "the second's")
	check(
		first_mesh.layers & first_rig.get_camera().cull_mask == 0, "the first does not see itself"
	)
	check(first_mesh.layers & rig.get_camera().cull_mask != 0, "the second sees the first")

	var attacks := [record(first.action_started), record(second.action_started)]
	send_pad_button(JOY_BUTTON_X, true)
	await tap_key(KEY_SPACE)
	send_pad_button(JOY_BUTTON_X, false)
	check(first.velocity.y > 0.0 and second.is_on_floor(), "only the first jumps")
	check_equal([attacks[0].size(), attacks[1].size()], [0, 1], "attacks by the gamepad")
	await wait(1.0)
	await click()
	check_equal([attacks[0].size(), attacks[1].size()], [1, 1], "attacks after a click")


func test_the_cursor_aims_within_a_pane() -> void:
	var pane := _add_pane(1)
	_join("isometric", KEYBOARD, pane)
	await wait(0.2)
	var cursor := rig.get_camera().unproject_position(player.position + Vector3(2, 1.2, 0))
	move_mouse(Vector2.ONE, pane.get_screen_transform() * cursor)
	await wait(0.3)
	check_along(player.facing, Vector3.RIGHT, "facing")


func _join(
	genre: String, device: int, parent: Node, camera: Camera3D = null
) -> RustCharacterController:
	make_player(scene_of(genre)).position.x = device * 2.0
	player.input_device = device
	player.movement_camera = camera
	parent.add_child(player)
	return player


func _add_pane(column: int) -> SubViewport:
	var container := SubViewportContainer.new()
	container.stretch = true
	container.size = get_viewport().get_visible_rect().size * Vector2(0.5, 1.0)
	container.position.x = column * container.size.x
	var pane := SubViewport.new()
	container.add_child(pane)
	add_child(container)
	return pane

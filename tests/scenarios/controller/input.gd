extends CharacterScenario
## Real keyboard, mouse and gamepad events, menus and pauses.


func _ready():
	add_ground()


func test_keyboard_and_mouse():
	await spawn_player()
	var keys = {KEY_W: Vector3.BACK, KEY_DOWN: Vector3.FORWARD, KEY_A: Vector3.RIGHT}
	for key in keys:
		send_key(key, true)
		await wait(0.5)
		check_near(player.velocity.dot(keys[key]), WALK_SPEED, 0.01, OS.get_keycode_string(key))
		send_key(key, false)
	await click()
	check_equal(player.get_state_name(), &"attack", "after a click")


func test_gamepad_is_analogue():
	await spawn_player()
	tilt_stick(JOY_AXIS_LEFT_Y, -0.6, 1)
	await wait(0.5)
	check_near(player.velocity.z, 0.5 * WALK_SPEED, 0.01, "half way past the dead zone")
	tilt_stick(JOY_AXIS_LEFT_Y, 0.0, 1)
	send_pad_button(JOY_BUTTON_A, true, 1)
	check_near(await measure_rise(player), 1.0, 0.02, "jump")
	send_pad_button(JOY_BUTTON_A, false, 1)


func test_a_tap_between_two_ticks_counts():
	await spawn_player()
	send_key(KEY_SPACE, true)
	send_key(KEY_SPACE, false)
	check_between(await measure_rise(player), 0.2, 0.6, "a short hop")


func test_the_projects_own_bindings_win():
	var key = InputEventKey.new()
	key.physical_keycode = KEY_K
	for action in [&"attack", &"hop"]:
		InputMap.add_action(action)
	InputMap.action_add_event(&"hop", key)
	make_player().input_jump = &"hop"
	add_child(player)
	await wait(0.2)
	check_equal(InputMap.action_get_events(&"attack"), [], "bindings added to the user's action")
	check(not InputMap.has_action(&"jump"), "no unused action")
	await tap_key(KEY_K)
	check(player.velocity.y > 0.0, "the user's key jumps")


func test_a_scripted_character_leaves_input_and_camera_alone():
	make_player().player_controlled = false
	add_child(player)
	player.move_direction = Vector3.RIGHT * 5.0
	send_key(KEY_W, true)
	await wait(0.5)
	send_key(KEY_W, false)
	check(
		player.velocity.is_equal_approx(Vector3.RIGHT * player.walk_speed), "it follows the script"
	)
	check(not InputMap.has_action(&"jump") and not InputMap.has_action(&"look_up"), "no actions")
	check_equal(get_viewport().get_camera_3d(), null, "the current camera")
	player.jump_held = true
	check_near(await measure_rise(player), 1.0, 0.02, "jump")


func test_escape_frees_the_mouse_and_the_next_click_only_takes_it_back():
	await spawn_player()
	var attacks = record(player.action_started)
	var yaw = rig.yaw
	await tap_key(KEY_ESCAPE)
	move_mouse(Vector2(100, 0))
	check_equal(rig.yaw, yaw, "yaw with the mouse free")
	await click()
	check_equal(attacks.size(), 0, "attacks by the first click")
	move_mouse(Vector2(100, 0))
	check_near(angle_difference(rig.yaw, yaw), 0.3, 0.001, "turn")
	await click()
	check_equal(attacks.size(), 1, "attacks by the second")


func test_a_click_on_a_button_does_not_attack():
	make_player()
	rig.capture_mouse = false
	add_child(player)
	var button = Button.new()
	button.size = Vector2(30, 30)
	add_child(button)
	await wait(0.2)
	var signals = [record(button.pressed), record(player.action_started)]
	move_mouse(Vector2(100, 0))
	await click()
	check_equal([signals[0].size(), signals[1].size()], [1, 0], "presses and attacks")
	check_near(absf(rig.yaw), PI, 0.001, "the mouse is left to the game")
	await click(MOUSE_BUTTON_LEFT, Vector2(50, 50))
	check_equal(signals[1].size(), 1, "attacks by a click beside it")


func test_the_key_that_closes_a_menu_does_not_jump():
	await spawn_player()
	var jumps = record(player.jumped)
	for pausing in [true, false]:
		var button = Button.new()
		button.process_mode = PROCESS_MODE_ALWAYS
		button.action_mode = BaseButton.ACTION_MODE_BUTTON_PRESS
		button.pressed.connect(func(): get_tree().paused = false)
		button.pressed.connect(button.queue_free)
		add_child(button)
		button.grab_focus()
		get_tree().paused = pausing
		await frames(3)
		await tap_key(KEY_SPACE)
		check(not is_instance_valid(button), "the menu closed")
	get_tree().paused = true
	await frames(3)
	Input.action_press(&"jump")
	get_tree().paused = false
	await frames(3)
	Input.action_release(&"jump")
	check_equal(jumps.size(), 0, "jumps")
	await tap_key(KEY_SPACE)
	check_equal(jumps.size(), 1, "jumps by the next press")


func test_timers_obey_pause_and_time_scale():
	await spawn_player()
	player.attack()
	get_tree().paused = true
	await wait(2.0)
	get_tree().paused = false
	Engine.time_scale = 0.25
	await wait(2.0)
	check_equal(player.get_state_name(), &"attack", "after 0.5 s of game time")
	await wait(2.0)
	check_equal(player.get_state_name(), &"idle", "after 1 s")


func test_locked_input_lets_a_cutscene_steer():
	await spawn_player()
	Input.action_press(&"move_forward")
	Input.action_press(&"look_left")
	await wait(0.5)
	player.input_enabled = false
	await wait(0.5)
	var yaw = rig.yaw
	check_equal(player.velocity, Vector3.ZERO, "it stops")
	player.move_direction = Vector3.RIGHT
	await tap(&"jump", 1.0)
	check(
		player.velocity.x > 1.3 and player.is_on_floor() and rig.yaw == yaw,
		"only the script steers"
	)
	check_near(rig.global_position.x, player.position.x, 0.05, "the camera follows")

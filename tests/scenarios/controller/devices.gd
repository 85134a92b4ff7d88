extends CharacterScenario
## Touch, text boxes, viewports and steps on demand.

const BUTTON := Vector2(30, 30)
const OPEN := Vector2(5, 5)


func test_a_finger_on_a_button_does_only_that_button_s_job() -> void:
	add_ground()
	await spawn_player()
	var started := record(player.action_started)
	var button := _add_button(&"move_forward")
	var yaw := rig.yaw
	await _swipe(BUTTON, Vector2(8, 0))
	check_between(player.position.length(), 0.1, 1.0, "metres walked")
	check_equal([started.size(), rig.yaw], [0, yaw], "attacks and the view")
	button.action = &"attack"
	await _swipe(BUTTON, Vector2.ZERO)
	check_equal(started.size(), 1, "attacks from a button")


func test_a_drag_that_nothing_takes_looks_around() -> void:
	add_ground()
	await spawn_player()
	var started := record(player.action_started)
	var yaw := rig.yaw
	await _swipe(OPEN, Vector2(40, 0))
	check_near(angle_difference(rig.yaw, yaw), 40 * rig.mouse_sensitivity, 0.001, "the turn")
	check_equal(started.size(), 0, "attacks")
	var stick := Panel.new()
	stick.size = Vector2(2000, 2000)
	add_child(stick)
	yaw = rig.yaw
	await _swipe(OPEN, Vector2(40, 0))
	check_equal(rig.yaw, yaw, "the view, under a control")


func test_a_touch_does_not_fire_a_held_item() -> void:
	add_ground()
	var hero: Node3D = load("res://addons/rust_character/kit/player.tscn").instantiate()
	add_child(hero)
	await wait(1.0)
	var shots := record(hero.get_node("Equipment").item_used)
	await _swipe(OPEN, Vector2.ZERO)
	check_equal(shots.size(), 0, "shots from a finger")
	await click()
	check_between(shots.size(), 1, 2, "shots from the mouse")


func test_a_text_box_takes_the_keys_and_leaves_the_gamepad() -> void:
	add_ground()
	await spawn_player()
	var states := record(player.state_changed)
	for box: Control in [LineEdit.new(), TextEdit.new()]:
		add_child(box)
		box.grab_focus()
		await frames(2)
		for key: Key in [KEY_W, KEY_SPACE, KEY_C]:
			await tap_key(key)
		check_equal(states, [], "changes of state")
	send_pad_button(JOY_BUTTON_B, true)
	await frames(3)
	check(player.is_crouching(), "crouches by the gamepad")
	send_pad_button(JOY_BUTTON_B, false)
	get_viewport().gui_release_focus()
	await tap_key(KEY_W)
	check(player.position.length() > 0.005, "walks afterwards")


func test_each_press_is_used_once_however_it_is_stepped() -> void:
	add_ground()
	for steps_in_a_frame: float in [0.3, 1.0, 3.0]:
		for moment: Signal in [get_tree().physics_frame, get_tree().process_frame]:
			await spawn_player()
			player.auto_step = false
			player.air_jumps = 1
			var jumps := record(player.jumped)
			var owed := 0.0
			for frame in 400:
				await moment
				if not Engine.is_in_physics_frame():
					await physics_access()
				owed += steps_in_a_frame
				while owed >= 1.0:
					owed -= 1.0
					player.step(FRAME / steps_in_a_frame)
				if frame % 101 in [20, 30]:
					send_key(KEY_SPACE, frame % 101 == 20)
			check_equal(jumps.size(), 4, "%s steps in %s" % [steps_in_a_frame, moment.get_name()])
			player.free()


func test_pushed_mouse_motion_turns_a_sub_viewport_s_view() -> void:
	add_ground()
	var view := SubViewport.new()
	add_child(view)
	view.add_child(make_player())
	await frames(5)
	var yaw := rig.yaw
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = Vector2(50, 0)
	view.push_input(motion)
	check_near(angle_difference(rig.yaw, yaw), 50 * rig.mouse_sensitivity, 0.001, "the turn")


func test_a_menu_can_add_the_default_actions() -> void:
	for action: StringName in [&"jump", &"reload"]:
		if InputMap.has_action(action):
			InputMap.erase_action(action)
	InputMap.add_action(&"reload")
	RustCharacterController.add_default_actions()
	check_equal(InputMap.action_get_events(&"jump").size(), 2, "bindings of a missing action")
	check_equal(InputMap.action_get_events(&"reload").size(), 0, "bindings of the project's own")
	InputMap.erase_action(&"reload")


func _add_button(action: StringName) -> TouchScreenButton:
	var button := TouchScreenButton.new()
	button.action = action
	button.shape = RectangleShape2D.new()
	button.shape.size = Vector2(30, 30)
	button.position = BUTTON
	add_child(button)
	return button


func _swipe(from: Vector2, by: Vector2) -> void:
	var touch := InputEventScreenTouch.new()
	touch.position = get_viewport().get_screen_transform() * from
	touch.pressed = true
	_send(touch)
	await frames(10)
	var drag := InputEventScreenDrag.new()
	drag.position = touch.position + by
	drag.relative = by
	drag.screen_relative = by
	_send(drag)
	await frames(10)
	touch = touch.duplicate()
	touch.pressed = false
	_send(touch)
	await frames(2)

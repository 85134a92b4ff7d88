extends CharacterScenario
## Clips played as actions: events, cancel windows, combos, masks and root motion.

## What the signals said, in order.
var _heard: Array[String] = []


func _ready() -> void:
	add_ground()


func test_any_clip_plays_and_ends_once() -> void:
	await _spawn([])
	check(player.play_action(&"punch"), "it starts")
	check_equal(player.get_action_name(), &"punch", "the action")
	check((await measure_bones(["LeftHand"], 0.5))[0].size.z > 0.3, "the fist flies")
	await wait(0.5)
	check_equal(_heard, ["punch", "punch finished"], "signals")


func test_events_keep_their_place_in_the_clip_at_any_speed() -> void:
	var swing := _action({"clip": &"slash", "events": {"close": 0.6, "open": 0.4}})
	await _spawn([swing])
	for speed: float in [1.0, 2.0]:
		swing.speed = speed
		_heard.clear()
		player.attack()
		await wait(0.4 / speed - FRAME)
		check_equal(_heard, ["slash"], "just before the window")
		await frames(3)
		check_equal(_heard, ["slash", "open"], "in it")
		await wait(0.4 / speed)
		check_equal(_heard, ["slash", "open", "close", "slash finished"], "at the end")


func test_an_interruption_leaves_nothing_behind() -> void:
	await _spawn([_action({"clip": &"slash", "events": {"strike": 0.4}})])
	var interruptions := {
		"hit": player.take_hit, "cancelled": player.stop_action, "died": player.die
	}
	for reason: String in interruptions:
		_heard.clear()
		await click()
		interruptions[reason].call()
		player.revive()
		Input.action_press(&"move_forward")
		await wait(1.0)
		check_equal(_heard, ["slash", "slash " + reason], "signals")
		check(player.velocity.z > 1.0 and not animator.is_attacking(), "it walks on")
		Input.action_release(&"move_forward")
		await wait(0.5)


func test_input_cancels_only_in_the_window() -> void:
	await _spawn([_action({"clip": &"slash", "cancel_after": 0.4})])
	await click()
	await tap_key(KEY_Q)
	await wait(0.4)
	check_equal(_heard, ["slash"], "after an early press")
	await tap_key(KEY_Q)
	check_equal(_heard, ["slash", "slash cancelled", "dodge"], "after a late one")


func test_a_combo_needs_a_press_for_each_step() -> void:
	var first := _action({"clip": &"slash", "cancel_after": 0.5, "next_action": &"jab"})
	await _spawn([first, _action({"name": &"jab", "clip": &"punch", "next_action": &"slash"})])
	for press in 3:
		await click()
	await wait(0.5)
	check_equal(_heard, ["slash", "slash combo", "jab"], "after three quick clicks")
	await click()
	await wait(1.5)
	check_equal(_heard.slice(3), ["jab combo", "slash", "slash finished"], "after one more")


func test_a_stopped_combo_does_not_go_on() -> void:
	await _spawn([_action({"clip": &"slash", "next_action": &"punch"})])
	await click()
	await click()
	player.stop_action()
	await wait(1.0)
	check_equal(_heard, ["slash", "slash cancelled"], "signals")


func test_a_combo_can_lead_into_a_roll_and_out_of_it() -> void:
	var roll := _action({"name": &"dodge", "clip": &"roll", "next_action": &"punch"})
	await _spawn([_action({"clip": &"slash", "next_action": &"dodge"}), roll])
	for press in 3:
		await click()
		await wait(0.45)
	await wait(1.0)
	var steps := ["slash", "slash combo", "dodge", "dodge combo", "punch", "punch finished"]
	check_equal(_heard, steps, "signals")
	check_near(player.position.z, 3.0, 0.02, "distance")


func test_the_mask_decides_whether_the_legs_play() -> void:
	var wave := _action({"clip": &"run", "length": 0.6})
	await _spawn([wave])
	for mask_and_stride: Array in [
		[RustCharacterAction.MASK_WHOLE_BODY, 0.4, 2.0],
		[RustCharacterAction.MASK_UPPER_BODY, 0.0, 0.05],
	]:
		wave.mask = mask_and_stride[0]
		player.play_action(&"run")
		var stride := (await measure_bones(["LeftFoot"], 0.6))[0].size.z
		check_between(stride, mask_and_stride[1], mask_and_stride[2], "the foot's travel")
		await wait(1.0)


func test_footwork_overrides_or_inherits_the_controllers() -> void:
	var wave := _action({"name": &"wave", "length": 0.5})
	await _spawn([wave])
	player.attack_footwork = RustCharacterAction.FOOTWORK_PLANTED
	Input.action_press(&"move_forward")
	var moves := {
		RustCharacterAction.FOOTWORK_INHERIT: false,
		RustCharacterAction.FOOTWORK_FREE: true,
		RustCharacterAction.FOOTWORK_PLANTED: false,
		RustCharacterAction.FOOTWORK_BY_SPEED: true,
	}
	for footwork: int in moves:
		await wait(0.6)
		wave.footwork = footwork
		player.play_action(&"wave")
		var speed := (await measure_velocity(player, 0.4)).length()
		check_equal(speed > 1.0, moves[footwork], "moving with footwork %d" % footwork)


func test_an_unknown_mask_or_footwork_is_refused() -> void:
	await _spawn([])
	for property: String in ["mask", "footwork"]:
		player.actions = [_action({"clip": &"slash", property: 7})]
		check(not player.play_action(&"slash"), "it does not start")
		check_one_warning([property, property.to_upper() + "_"])


func test_root_motion_moves_the_body_and_walls_stop_it() -> void:
	make_player().remove_child(model)
	model.free()
	model = load("res://variants/root_motion.glb").instantiate()
	player.add_child(model)
	var lunge := _action({"clip": &"walk", "root_motion": true})
	player.actions = [lunge]
	add_child(player)
	await wait(0.2)
	player.facing = Vector3.RIGHT
	player.play_action(&"walk")
	check((await measure_bones(["Hips"], 1.3))[0].size.z < 0.1, "the model stays with the body")
	check_near(player.position.distance_to(Vector3.RIGHT * WALK_SPEED), 0.0, 0.02, "the error")
	add_box(Vector3(2, 0, -2), Vector3(3, 2, 2))
	player.play_action(&"walk")
	await wait(1.3)
	check_near(player.position.x, 1.7, 0.01, "x at the wall")


func test_a_faulty_action_is_reported_and_not_played() -> void:
	await _spawn([null, _action({"clip": &"slash", "events": {"strike": "soon"}})])
	await click()
	await click()
	check_one_warning(["slash", "strike"])
	check_equal(_heard, [], "signals")


func test_a_dodge_has_a_distance_a_safe_window_and_a_cooldown() -> void:
	await _spawn([])
	send_key(KEY_A, true)
	await tap_key(KEY_Q)
	send_key(KEY_A, false)
	check(not player.take_hit(), "a hit misses")
	check((await measure_bones(["Head"], 0.5))[0].position.y < 0.7, "the head goes down")
	check(not player.is_invulnerable(), "the end of the roll is open to hits")
	await wait(0.2)
	check_near(player.position.distance_to(Vector3(3, 0, 0)), 0.0, 0.02, "the error")
	await tap_key(KEY_Q)
	check_equal(_heard, ["dodge", "dodge finished"], "signals during the cooldown")
	await wait(0.4)
	check(player.dodge(), "it can roll again")


func test_a_listed_dodge_gives_its_clip_and_events() -> void:
	await _spawn([_action({"name": &"dodge", "clip": &"punch", "events": {"dust": 0.3}})])
	await tap_key(KEY_Q)
	check_equal(player.get_state_name(), &"dodge", "the state")
	check((await measure_bones(["Head"], 0.8))[0].position.y > 1.2, "the head stays up")
	check_equal(_heard, ["dodge", "dust", "dodge finished"], "signals")
	check_near(player.position.z, 3.0, 0.02, "distance")


func _action(properties: Dictionary) -> RustCharacterAction:
	var action := RustCharacterAction.new()
	for property: String in properties:
		action.set(property, properties[property])
	return action


func _spawn(actions: Array[RustCharacterAction]) -> void:
	await spawn_player()
	player.actions = actions
	player.action_started.connect(func(action: String) -> void: _heard.append(action))
	player.action_event.connect(func(_action: String, event: String) -> void: _heard.append(event))
	player.action_ended.connect(
		func(action: String, reason: String) -> void: _heard.append(action + " " + reason)
	)

extends "genre_scenario.gd"
## The hero who cannot move while attacking.


func test_keeps_to_its_plane() -> void:
	await spawn("side_view", Vector3(0, 0, 2))
	var slanted := add_box(Vector3(2, 0, -2), Vector3(2.2, 3, 6))
	slanted.rotate_y(0.7)
	send_key(KEY_W, true)
	await hold_key(KEY_D, 0.2)
	check_equal(player.velocity, Vector3(3.5, 0, 0), "velocity with up held too")
	player.apply_knockback(Vector3(0, 2, 5))
	await hold_key(KEY_D, 1.5)
	send_key(KEY_W, false)
	check_near(player.position.z, 2.0, 0.001, "z after a push and a slanted wall")


func test_left_and_right_together_stand_still() -> void:
	await spawn("side_view")
	send_key(KEY_A, true)
	await hold_key(KEY_D, 0.2)
	send_key(KEY_A, false)
	check_equal([player.get_state_name(), player.position.x], [&"idle", 0.0], "state and x")


func test_a_mashed_attack_stays_put_and_ends_into_the_held_direction() -> void:
	await spawn("side_view")
	send_key(KEY_A, true)
	await wait(0.5)
	var states := record_states()
	var trace := watch(player)
	send_button(MOUSE_BUTTON_LEFT, true)
	await frames(1)
	send_key(KEY_A, false)
	send_key(KEY_D, true)
	for press in 5:
		await click()
		await tap_key(KEY_SPACE)
	await wait_until(func() -> bool: return player.velocity.x != 0.0, 1.0)
	send_key(KEY_D, false)
	check_near(trace.frames * FRAME, 0.8, 2.1 * FRAME, "the attack's length")
	check_near(trace.path_length, 3.5 * FRAME, 0.0005, "the way covered, which is the last tick's")
	check_equal(states, [&"attack", &"move"], "states")


func test_an_attack_keeps_the_facing() -> void:
	await spawn("side_view")
	await hold_key(KEY_A, 0.5)
	await click()
	await hold_key(KEY_D, 0.5)
	check_along(model.global_basis.z, Vector3.LEFT, "during it")
	await wait(0.5)
	check_along(model.global_basis.z, Vector3.LEFT, "after it")


func test_presses_in_the_air_are_lost_and_landing_goes_straight_to_move() -> void:
	await spawn("side_view")
	var states := record_states()
	await hold_key(KEY_SPACE, 0.7)
	await click()
	send_key(KEY_SPACE, true)
	await hold_key(KEY_D, 1.0)
	send_key(KEY_SPACE, false)
	check_equal(states, [&"air", &"move"], "states")


func test_landing_with_jump_held_does_not_jump_again() -> void:
	await spawn("side_view")
	var states := record_states()
	await hold_key(KEY_SPACE, 2.5)
	check_equal(states, [&"air", &"idle"], "states")


func test_jump_wins_when_pressed_with_attack() -> void:
	await spawn("side_view")
	var states := record_states()
	send_key(KEY_SPACE, true)
	await click()
	send_key(KEY_SPACE, false)
	check_equal(states, [&"air"], "states")


func test_walking_off_an_edge_is_air() -> void:
	add_box(Vector3(-2, 0, -2), Vector3(1, 2, 2))
	await spawn("side_view", Vector3(0, 2, 0))
	var states := record_states()
	await hold_key(KEY_D, 1.5)
	check_equal(states, [&"move", &"air", &"move"], "states")


func test_an_attack_in_the_air_keeps_falling() -> void:
	await spawn("side_view", Vector3(0, 30, 0))
	player.set_input_rule("air", "attack", "switch")
	var states := record_states()
	send_key(KEY_D, true)
	await wait(0.1)
	await click()
	var speed := player.velocity.y
	await wait(0.5)
	check_near(player.velocity.y, speed - 0.5 * 19.6, 0.01, "falling speed")
	check_equal(player.velocity.x, 0.0, "sideways speed")
	await wait(0.4)
	send_key(KEY_D, false)
	check_equal(states, [&"attack", &"air"], "states")


func test_a_jump_can_be_remembered_through_a_swing() -> void:
	await spawn("side_view")
	player.set_input_rule("attack", "jump", "buffer")
	var states := record_states()
	await click()
	await tap_key(KEY_SPACE)
	await wait(0.8)
	check_equal(states, [&"attack", &"air"], "states")


func test_a_hit_ends_the_attack_and_its_clock() -> void:
	await spawn("side_view")
	player.flinch_time = 1.0
	var states := record_states()
	await click()
	player.take_hit()
	await wait(0.9)
	check_equal(states, [&"attack", &"flinch"], "states after the attack's time has passed")
	await wait(0.2)
	check_equal(player.get_state_name(), &"idle", "after the flinch")

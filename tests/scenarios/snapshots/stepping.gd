extends CharacterScenario
## Ticks on demand.


func test_steps_in_one_frame_match_physics_ticks() -> void:
	_add_level()
	var ticked := _add_runner()
	ticked.auto_step = true
	# A player takes none of the shortcuts that a crowd does.
	ticked.input_enabled = false
	ticked.player_controlled = true
	var stepped := _add_runner()
	await frames(90)
	check_equal(stepped.position, Vector3.ZERO, "position before any step")
	await physics_access()
	for tick in 90:
		stepped.step(FRAME)
	check_near(stepped.position.distance_to(ticked.position), 0.0, 0.001, "metres apart")


func test_a_long_step_climbs_as_many_stairs() -> void:
	add_ground()
	for step in 12:
		add_box(Vector3(-2, 0, 1 + step * 0.3), Vector3(2, 0.18 * (step + 1), 20))
	var body := add_body()
	body.auto_step = false
	body.walk_speed = 6.0
	body.move_direction = AHEAD
	await frames(2)
	await physics_access()
	for step in 3:
		body.step(0.5)
	check_near(body.position.y, 2.16, 0.02, "height")


func test_any_delta_at_any_time_scale() -> void:
	_add_level()
	for time_scale: float in [1.0, 0.0, 0.1]:
		Engine.time_scale = time_scale
		await frames(2)
		for rate: int in [20, 60, 240]:
			# In its first frame, too, for which the engine has no gravity.
			var body := _add_runner()
			await physics_access()
			var what := " at %d Hz and a time scale of %s" % [rate, time_scale]
			for tick in 3 * rate:
				body.step(1.0 / rate)
			check_near(body.position.y, 0.4, 0.01, "height on the stairs" + what)
			check_near(body.position.z, 4.7, 0.01, "distance to the wall" + what)
			check(body.is_on_floor(), "on the floor" + what)
			body.jump_held = true
			var highest := 0.0
			for tick in 2 * rate:
				body.step(1.0 / rate)
				highest = maxf(highest, body.position.y - 0.4)
			check_near(highest, body.jump_height, 0.02, "jump" + what)
			check(body.is_on_floor(), "landed" + what)


func test_a_step_signals_and_a_resimulation_does_not() -> void:
	add_ground()
	await spawn_player()
	player.auto_step = false
	await physics_access()
	var changes := record(player.state_changed)
	var start := player.save_state()
	Input.action_press(&"move_forward")
	player.step(FRAME)
	check_equal(changes, [[&"idle", &"move"]], "changes in a step, which reads the input")

	player.resimulating = true
	player.load_state(start)
	var shown := model.transform
	player.move_direction = Vector3.RIGHT
	player.jump_held = true
	for tick in 10:
		player.step(FRAME)
	check(player.position.x > 0.0 and player.position.y > 0.3, "it follows the script's intent")
	check_equal([animator.current_state(), model.transform], [&"move", shown], "what is shown")
	player.resimulating = false
	check_equal(animator.current_state(), &"jump", "what is shown afterwards")
	check_equal(changes.size(), 1, "changes")


func test_a_bad_step_does_nothing() -> void:
	var body := _add_runner()
	await physics_access()
	for delta: float in [NAN, -1.0, INF]:
		body.step(delta)
	check_one_warning(["step", "delta"])
	body.state_changed.connect(func(..._states: Array) -> void: body.step(FRAME))
	body.step(FRAME)
	check_one_warning(["step", "handler"])
	check(body.position.length() < 0.01, "it took one step")


func test_catching_up_gives_each_signal_once() -> void:
	add_ground()
	await spawn_player()
	var source := player
	source.collision_layer = 2
	source.input_enabled = false
	make_player().player_controlled = false
	player.collision_layer = 2
	player.auto_step = false
	add_child(player)
	var names := ["jumped", "landed", "action_started", "action_event", "action_ended"]
	var wanted := names.map(func(title: String) -> Array: return record(source.get(title)))
	var seen := names.map(func(title: String) -> Array: return record(player.get(title)))
	var saves := [source.save_state()]
	for tick in 300:
		source.jump_held = tick % 150 in range(5, 20)
		if tick % 150 == 80:
			source.attack()
		await frame_drawn
		if tick % 3 == 0:
			saves.append(source.save_state())
			player.resimulating = true
			for save: PackedByteArray in saves.slice(-4):
				player.load_state(save)
			player.catch_up()
	check_equal(seen.map(len), wanted.map(len), "signals")
	check_equal([seen[0].size(), seen[4]], [2, wanted[4]], "jumps, and how the attacks ended")
	check_near(seen[1][0][0], wanted[1][0][0], 1.0, "the speed of the landing")


func test_outside_a_tick_only_threaded_physics_refuses_a_step() -> void:
	add_ground()
	var body := _add_runner()
	await frames(2)
	for step in 2:
		body.step(0.1)
	check_equal(body.position == Vector3.ZERO, is_physics_threaded(), "it stayed")
	if is_physics_threaded():
		check_one_warning(["step", "separate thread", "_physics_process"])


func _add_level() -> void:
	add_ground()
	add_box(Vector3(-3, 0, 1), Vector3(3, 0.2, 6))
	add_box(Vector3(-3, 0, 1.4), Vector3(3, 0.4, 6))
	add_box(Vector3(-3, 0, 5), Vector3(3, 4, 6))


func _add_runner() -> RustCharacterController:
	var body := add_body()
	body.auto_step = false
	body.move_direction = AHEAD
	body.sprint_held = true
	return body

extends CharacterScenario
## Recording a character, and playing that back.

const FILE := "user://recording_%d.ron"


func test_a_ghost_repeats_the_players_run_from_a_file() -> void:
	add_ground()
	add_box(Vector3(-3, 0, 1), Vector3(3, 0.2, 6))
	await spawn_player()
	var recorder := _add_recorder(player)
	var actions := record(player.action_started)
	recorder.record()
	Input.action_press(&"move_forward")
	await tap(&"jump", 0.2)
	for frame in 60:
		rig.yaw += 0.01
		await frame_drawn
	player.attack("kick")
	await wait(1.5)
	await tap(&"attack", 1.0)
	recorder.stop()
	var end := player.position
	var path := FILE % OS.get_process_id()
	check_equal(recorder.save_recording(path), OK, "saving")
	check(player.auto_step and player.player_controlled, "the player is its own again")
	player.free()

	await spawn_player(Vector3(5, 0, 5))
	var ghost_actions := record(player.action_started)
	recorder = _add_recorder(player)
	recorder.recording = load(path)
	DirAccess.remove_absolute(path)
	Engine.physics_ticks_per_second = 25
	check_equal(recorder.play(), OK, "playing")
	await recorder.finished
	await frame_drawn
	check(end.length() > 2.0, "it went somewhere")
	check_near(player.position.distance_to(end), 0.0, 0.001, "metres from the player's end")
	check_equal([actions.size(), ghost_actions], [2, actions], "actions")
	check(player.auto_step and player.player_controlled, "the ghost is its own again")


func test_a_written_recording_loops() -> void:
	add_ground()
	var body := add_body()
	var jumps := record(body.jumped)
	var recorder := _add_recorder(body, "(frames: [(ticks: 60, go: (1, 0, 0), press: [Jump])])")
	recorder.autoplay = true
	recorder.looping = true
	await frames(170)
	check_equal(jumps.size(), 3, "jumps")
	check(body.position.x > 2.0, "it goes on from where it is")
	recorder.free()
	check(body.auto_step and body.move_direction == Vector3.ZERO, "it is let go")


func test_a_recording_begun_by_a_signal_handler_starts_with_the_next_tick() -> void:
	add_ground()
	var body := add_body()
	var recorder := _add_recorder(body)
	await frames(5)
	recorder.record()
	body.jumped.connect(recorder.record, CONNECT_ONE_SHOT)
	body.move_direction = AHEAD
	body.jump_held = true
	await frames(20)
	recorder.stop()
	var end := body.position
	recorder.play()
	await wait_until(func() -> bool: return not recorder.is_playing(), 1.0)
	check_near(body.position.distance_to(end), 0.0, 0.001, "metres from the recorded end")


func test_a_faulty_recording_is_refused() -> void:
	var body := add_body()
	var faults := {
		"(frames: [(tiks: 1)])": "tiks",
		"(frames: [(ticks: 1, go: (NaN, 0, 0))])": "frames[0]",
		'(start: "xyz")': "hexadecimal",
		'(start: "00ff")': "damaged",
	}
	for text: String in faults:
		check_equal(_add_recorder(body, text).play(), ERR_INVALID_DATA, text)
		check_one_warning([faults[text]])
	check(body.auto_step, "it still steps itself")
	check_equal(_add_recorder(self).record(), ERR_UNCONFIGURED, "without a character")
	check_one_warning(["RustCharacterController"])


func _add_recorder(parent: Node, text := "") -> RustCharacterRecorder:
	var recorder := RustCharacterRecorder.new()
	recorder.recording = RustCharacterRon.new()
	recorder.recording.text = text
	parent.add_child(recorder)
	return recorder

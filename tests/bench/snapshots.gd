extends CharacterScenario
## Times saving, loading and re-simulating, along a run up a flight of stairs.

const TICKS := 120
const ROUNDS := 21


func _ready() -> void:
	frame_drawn = get_tree().process_frame
	add_ground()
	for stair in 6:
		add_box(Vector3(-3, 0, 2 + 0.3 * stair), Vector3(3, 0.18 * (stair + 1), 9))
	await spawn_player()
	player.player_controlled = false
	player.auto_step = false
	player.move_direction = Vector3(0.2, 0, 1)
	player.sprint_held = true
	var saves: Array[PackedByteArray] = []
	for tick in TICKS:
		saves.append(player.save_state())
		player.step(FRAME)

	var load_one := func(tick: int) -> void: player.load_state(saves[tick])
	var figures := [
		["bytes in a snapshot", saves[TICKS / 2].size()],
		["µs to save", _time(func(_tick: int) -> void: player.save_state())],
		["µs to load and pose", _time(load_one)],
	]
	player.resimulating = true
	figures.append(["µs to load for a rollback", _time(load_one)])
	var step := func(_tick: int) -> void: player.step(FRAME)
	figures.append(["µs a re-simulated tick", _time(step, saves[0])])
	print("RESULT ", JSON.stringify(figures))
	get_tree().quit()


func _time(work: Callable, from := player.save_state()) -> float:
	var times: Array[float] = []
	for turn in ROUNDS:
		player.load_state(from)
		var start := Time.get_ticks_usec()
		for tick in TICKS:
			work.call(tick)
		times.append(float(Time.get_ticks_usec() - start) / TICKS)
	times.sort()
	return times[ROUNDS / 2]

extends CharacterScenario
## A loaded character does again what it did after the save.

const SNAPSHOTS := 500
const REPLAY_TICKS := 10
const TICKS_BETWEEN := 5

var _random := RandomNumberGenerator.new()


func test_random_snapshots_replay_on_stairs_and_slopes() -> void:
	var body := await _add_stepped_body()
	var intents: Array[Array] = []
	var saves: Array[PackedByteArray] = []
	var path: Array[Vector3] = []
	var on_floor: Array[bool] = []
	var ticks_raised := 0
	for tick in SNAPSHOTS * TICKS_BETWEEN + REPLAY_TICKS:
		intents.append(_choose_intent(body) if tick % 12 == 0 else intents[-1].slice(0, 4) + [0])
		saves.append(body.save_state())
		on_floor.append(body.is_on_floor())
		_step(body, intents[tick])
		path.append(body.global_position)
		ticks_raised += int(body.is_on_floor() and body.position.y > 0.05)

	var misses: Array[float] = []
	var wrong_floors := 0
	for snapshot in SNAPSHOTS:
		# Every one once, out of order, so that nothing is left over from the tick before.
		var start := snapshot * 211 % SNAPSHOTS * TICKS_BETWEEN
		body.load_state(saves[start])
		wrong_floors += int(body.is_on_floor() != on_floor[start])
		for tick in range(start, start + REPLAY_TICKS):
			_step(body, intents[tick])
		misses.append(body.global_position.distance_to(path[start + REPLAY_TICKS - 1]) * 1000.0)
	misses.sort()
	var largest: int = saves.map(func(save: PackedByteArray) -> int: return save.size()).max()
	var typical := misses[SNAPSHOTS * 99 / 100]
	print("    99%% within %.3f mm, all %.3f mm, %d bytes" % [typical, misses[-1], largest])
	check_between(ticks_raised, 500, INF, "ticks on stairs and slopes")
	check_between(typical, 0.0, 1.0, "mm off at the 99th percentile")
	check_between(misses[-1], 0.0, 10.0, "mm off at worst")
	check_between(largest, 0, 159, "bytes")
	check_equal(wrong_floors, 0, "loads with another is_on_floor")


func _add_stepped_body() -> RustCharacterController:
	_random.seed = 1
	add_ground()
	for stair in 5:
		add_box(Vector3(-6, 0, 0.5 + 0.3 * stair), Vector3(0, 0.18 * (stair + 1), 6))
	add_prism([Vector2(0.5, 0), Vector2(6, 3), Vector2(6, 0)], Vector3(3, 0, 0), 6.0)
	add_prism([Vector2(-1, 0), Vector2(-6, 0), Vector2(-6, 1.5)])
	var body := add_body()
	body.auto_step = false
	await frames(3)
	return body


func _choose_intent(body: RustCharacterController) -> Array:
	var goal := Vector3(_random.randf_range(-4, 4), body.position.y, _random.randf_range(-4, 6))
	var direction := body.position.direction_to(goal) * float(_random.randf() < 0.9)
	var held := [0.6, 0.15, 0.12].map(func(odds: float) -> bool: return _random.randf() < odds)
	return [direction] + held + [_random.randi_range(0, 24)]


func _step(body: RustCharacterController, intent: Array) -> void:
	body.move_direction = intent[0]
	body.sprint_held = intent[1]
	body.crouch_held = intent[2]
	body.jump_held = intent[3]
	if intent[4] == 1:
		body.attack()
	elif intent[4] == 2:
		body.dodge()
	body.step(FRAME)

extends CharacterScenario
## A loaded character does again what it did after the save.

const SNAPSHOTS := 500
const REPLAY_TICKS := 10
const TICKS_BETWEEN := 5

var _random := RandomNumberGenerator.new()


func test_on_demand() -> void:
	await _replay_on_stairs_and_slopes(false)


func test_in_physics_ticks() -> void:
	await _replay_on_stairs_and_slopes(true)


## Long after its last save, a scripted character is back to taking shortcuts.
func test_saves_far_apart() -> void:
	var body := await _add_body_on_level(true)
	var misses: Array[float] = []
	for snapshot in SNAPSHOTS:
		for tick in 122 + snapshot % 11:
			if tick % 12 == 0:
				await _step(body, _choose_intent(body))
			else:
				await frame_drawn
		var save := body.save_state()
		await frames(REPLAY_TICKS)
		var end := body.global_position
		body.load_state(save)
		await frames(REPLAY_TICKS)
		misses.append(body.global_position.distance_to(end))
	_check_misses(misses)


func _replay_on_stairs_and_slopes(auto_step: bool) -> void:
	var body := await _add_body_on_level(auto_step)
	var intents: Array[Array] = []
	var saves: Array[PackedByteArray] = []
	var path: Array[Vector3] = []
	var on_floor: Array[bool] = []
	var ticks_raised := 0
	for tick in SNAPSHOTS * TICKS_BETWEEN + REPLAY_TICKS:
		intents.append(_choose_intent(body) if tick % 12 == 0 else intents[-1].slice(0, 4) + [0])
		saves.append(body.save_state())
		on_floor.append(body.is_on_floor())
		await _step(body, intents[tick])
		path.append(body.global_position)
		ticks_raised += int(body.is_on_floor() and body.position.y > 0.05)

	var misses: Array[float] = []
	var wrong_floors := 0
	for snapshot in SNAPSHOTS:
		# Every one once, out of order, so that nothing is left over from the tick before.
		var start := snapshot * 211 % SNAPSHOTS * TICKS_BETWEEN
		if auto_step:
			await physics_access()
		body.load_state(saves[start])
		wrong_floors += int(body.is_on_floor() != on_floor[start])
		for tick in range(start, start + REPLAY_TICKS):
			await _step(body, intents[tick])
		misses.append(body.global_position.distance_to(path[start + REPLAY_TICKS - 1]))
	_check_misses(misses)
	var largest: int = saves.map(func(save: PackedByteArray) -> int: return save.size()).max()
	check_between(ticks_raised, 500, INF, "ticks on stairs and slopes")
	check_between(largest, 0, 159, "bytes")
	check_equal(wrong_floors, 0, "loads with another is_on_floor")


func _check_misses(metres: Array[float]) -> void:
	metres.sort()
	var typical := metres[metres.size() * 99 / 100] * 1000.0
	print("    99%% within %.3f mm, all within %.3f mm" % [typical, metres[-1] * 1000.0])
	check_between(typical, 0.0, 1.0, "mm off at the 99th percentile")
	check_between(metres[-1] * 1000.0, 0.0, 10.0, "mm off at worst")


func _add_body_on_level(auto_step: bool) -> RustCharacterController:
	_random.seed = 1
	add_ground()
	for stair in 5:
		add_box(Vector3(-6, 0, 0.5 + 0.3 * stair), Vector3(0, 0.18 * (stair + 1), 6))
	add_prism([Vector2(0.5, 0), Vector2(6, 3), Vector2(6, 0)], Vector3(3, 0, 0), 6.0)
	add_prism([Vector2(-1, 0), Vector2(-6, 0), Vector2(-6, 1.5)])
	var body := add_body()
	body.auto_step = auto_step
	await frames(3)
	await physics_access()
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
	if body.auto_step:
		await frame_drawn
	else:
		body.step(FRAME)

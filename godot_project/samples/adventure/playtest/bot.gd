extends "res://samples/playground/tour/pilot.gd"
## Plays the ruins through input actions alone, one stretch at a time.

const TAP_SECONDS := 0.05
const SWORD_METRES := 2.0
const FIGHT_SECONDS := 40.0


func vault_and_slide() -> void:
	Input.action_press(&"sprint")
	await _run_to(Vector3(0, 0, -4.8))
	await hold(&"jump", TAP_SECONDS)
	await _run_to(Vector3(0, 0, -11.5))
	await hold(&"crouch", 0.9)
	Input.action_release(&"sprint")


func climb_the_terraces() -> void:
	for foot: Vector3 in [Vector3(-1.5, 0, -20.2), Vector3(-3, 0, -24.2)]:
		await _run_to(foot)
		await _jump_up()
	await _run_to(Vector3(-1.8, 0, -28.9))
	steer(Vector3.FORWARD)
	Input.action_press(&"jump")
	await _until_state(&"hang")
	Input.action_release(&"jump")
	await _head(Vector3.RIGHT, func() -> bool: return player.position.x > 1.6)
	await _jump_up()


func climb_the_tower() -> void:
	await _run_to(Vector3(0, 0, -36.5))
	await _head(Vector3.FORWARD, func() -> bool: return player.position.z < -41.5)


func cross_the_pool() -> void:
	await hold(&"jump", 0.3)
	await _head(Vector3.FORWARD, func() -> bool: return player.position.z < -49.0)
	Input.action_press(&"crouch")
	await _head(Vector3.FORWARD, func() -> bool: return player.position.z < -52.6)
	Input.action_release(&"crouch")
	await hold(&"jump", 1.0)
	await _head(Vector3.FORWARD, func() -> bool: return player.position.z < -58.5)


func use(thing: Node3D, from: Vector3) -> void:
	await _run_to(thing.global_position + from * 2.0)
	await walk_to(thing.global_position + from)
	await hold(&"interact", TAP_SECONDS)
	await wait(1.5)


func fight() -> void:
	for swing in roundi(FIGHT_SECONDS / (2.0 * TAP_SECONDS)):
		var foe: Node3D = get_tree().get_first_node_in_group(&"enemies")
		if not foe:
			break
		var way := (player.lock_target if player.lock_target else foe).position - player.position
		var is_near := way.length() < SWORD_METRES
		steer(Vector3.ZERO if is_near else way)
		await hold(&"attack" if is_near else &"sprint", TAP_SECONDS)
		if not player.lock_target:
			await hold(&"lock_on", TAP_SECONDS)
		await wait(TAP_SECONDS)
	steer(Vector3.ZERO)


## Leaves the stick tilted.
func _run_to(point: Vector3) -> void:
	for tick in _ticks_in(LONGEST_WAIT_SECONDS):
		var way := (point - player.position).slide(Vector3.UP)
		if way.length() < 2.0 * ARRIVAL_METRES:
			return
		steer(way)
		await get_tree().physics_frame


func _head(direction: Vector3, is_there: Callable) -> void:
	steer(direction)
	await wait_until(is_there)


func _jump_up() -> void:
	steer(Vector3.FORWARD)
	Input.action_press(&"jump")
	await _until_state(&"mantle")
	Input.action_release(&"jump")
	await _until_state(&"move")


func _until_state(state: StringName) -> void:
	await wait_until(func() -> bool: return player.get_state_name() == state)
